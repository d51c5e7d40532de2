// The trace's register page. A register is named by its address in sonde_regs.h.
#include "sonde_trace_state.h"

enum {
    PAGE = SONDE_TRACE_COMMAND,
    CLEAR = SONDE_TRACE_COMMAND_CLEAR_MASK,
    START = SONDE_TRACE_COMMAND_START_MASK,
    FLUSH = SONDE_TRACE_COMMAND_FLUSH_MASK,
    STOPS = SONDE_TRACE_COMMAND_STOP_MASK | SONDE_TRACE_COMMAND_ABORT_MASK,
    RECORDER_MODES = SONDE_TRACE_MODE_RECORDER_MASK | SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK |
                     SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK,
    TRIGGERS = SONDE_TRACE_STATUS_TRIGGER_MASK >> SONDE_TRACE_STATUS_TRIGGER_LSB,
};

// A register that only holds what is written to some of its bits.
struct setting {
    uint32_t *value;
    uint64_t bits;
};

static struct setting channel_setting(trace_model *t, unsigned address) {
    unsigned word = (address - SONDE_TRACE_CHANNEL_ENABLE) / 4;
    if (word >= SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS || 32 * word >= t->params.trace_channels) {
        return (struct setting){0};
    }
    return (struct setting){&t->d.regs.channel_enable[word],
                            sonde_mask(t->params.trace_channels - 32 * word)};
}

// `value` is NULL if the address is of no setting.
static struct setting setting_at(trace_model *t, unsigned address) {
    struct trace_regs *d = &t->d.regs;
    uint32_t recorder = t->params.no_recorder != 0 ? 0 : UINT32_MAX;
    switch (address) {
    case SONDE_TRACE_IRQ_ENABLE:
        return (struct setting){&d->irq_enable, SONDE_TRACE_IRQ_ENABLE_MASK_MASK};
    case SONDE_TRACE_MODE:
        return (struct setting){&d->mode,
                                (RECORDER_MODES & recorder) | SONDE_TRACE_MODE_FINAL_REPORT_MASK};
    case SONDE_TRACE_TRIGGERS:
        return (struct setting){&d->triggers, TRIGGERS & recorder};
    case SONDE_TRACE_POST_BYTES:
        return (struct setting){&d->swept.post_bytes, SONDE_TRACE_POST_BYTES_VALUE_MASK & recorder};
    case SONDE_TRACE_POST_CYCLES:
        return (struct setting){&d->swept.post_cycles,
                                SONDE_TRACE_POST_CYCLES_VALUE_MASK & recorder};
    case SONDE_TRACE_BLOCKS:
        return (struct setting){&d->swept.blocks, t->block_mask};
    case SONDE_TRACE_TAIL:
        return (struct setting){&d->swept.tail, 2 * t->block_mask + 1};
    case SONDE_TRACE_WATERMARK:
        return (struct setting){&d->swept.watermark, t->block_mask};
    case SONDE_TRACE_AGE:
        return (struct setting){&d->age, SONDE_TRACE_AGE_VALUE_MASK};
    case SONDE_TRACE_SOURCE_ENABLE:
        return (struct setting){&d->source_enable, sonde_mask(t->params.trace_sources)};
    case SONDE_TRACE_SOURCE_DROP:
        return (struct setting){&d->source_drop, sonde_mask(t->params.trace_sources)};
    case SONDE_TRACE_CLASS_ENABLE:
        return (struct setting){&d->class_enable, sonde_mask(t->params.trace_classes)};
    default:
        return channel_setting(t, address);
    }
}

static bool is_selected(const trace_model *t, unsigned address) {
    return t->q.regs.page.selected == (int)(address - PAGE);
}

void sonde_trace_regs_outputs(trace_model *t, const trace_inputs *in) {
    unsigned source = (PAGE + 4U * in->reg_addr - SONDE_TRACE_TOTAL) / SONDE_TRACE_TOTAL_STRIDE;
    t->wires.set_index = in->reg_write && is_selected(t, SONDE_TRACE_INDEX) && t->q.regs.at_rest;
    t->wires.set_age = in->reg_write && is_selected(t, SONDE_TRACE_AGE);
    t->wires.reads_total = in->reg_start && source < t->params.trace_sources;
}

static uint32_t flags(const trace_model *t) {
    return t->q.regs.flags | SONDE_IN_FIELD(t->q.room.above_watermark, SONDE_TRACE_FLAGS_WATERMARK);
}

uint32_t sonde_trace_regs_read(trace_model *t, unsigned address) {
    switch (address) {
    case SONDE_TRACE_STATUS:
        return SONDE_IN_FIELD(t->q.control.state, SONDE_TRACE_STATUS_STATE) |
               SONDE_IN_FIELD(t->wires.flushing, SONDE_TRACE_STATUS_FLUSHING) |
               SONDE_IN_FIELD(t->q.control.trigger_causes, SONDE_TRACE_STATUS_TRIGGER);
    case SONDE_TRACE_FLAGS:
        return flags(t);
    case SONDE_TRACE_BASE_LO:
    case SONDE_TRACE_BASE_HI:
        return sonde_half(sonde_window_base(&t->params) | t->q.regs.base, address);
    case SONDE_TRACE_INDEX:
        return t->q.ring.index;
    case SONDE_TRACE_HEAD_LO:
        return (uint32_t)t->q.room.head;
    case SONDE_TRACE_HEAD_HI:
        return t->params.no_format_1 != 0 ? (uint32_t)(t->q.room.head >> 32)
                                          : t->q.regs.latched_head;
    default: {
        struct setting setting = setting_at(t, address);
        return setting.value != NULL ? *setting.value : 0;
    }
    }
}

static bool is_refused(const trace_model *t, unsigned address, uint32_t value) {
    const struct trace_regs *q = &t->q.regs;
    switch (address) {
    case SONDE_TRACE_COMMAND:
        return ((value & (CLEAR | START)) && !q->at_rest) ||
               ((value & START) && q->swept.blocks == 0);
    case SONDE_TRACE_MODE:
    case SONDE_TRACE_POST_BYTES:
    case SONDE_TRACE_POST_CYCLES:
    case SONDE_TRACE_BASE_LO:
    case SONDE_TRACE_BASE_HI:
    case SONDE_TRACE_BLOCKS:
    case SONDE_TRACE_INDEX:
        return !q->at_rest;
    default:
        return false;
    }
}

static void write_register(trace_model *t, unsigned address, uint32_t value) {
    struct trace_regs *d = &t->d.regs;
    struct setting setting = setting_at(t, address);

    if (setting.value != NULL) {
        *setting.value = (uint32_t)(value & setting.bits);
    } else if (address == SONDE_TRACE_COMMAND) {
        // CLEAR comes alone, and FLUSH does nothing without a ring.
        d->command = value & CLEAR ? CLEAR : value;
        d->command &= t->q.regs.swept.blocks != 0 ? UINT32_MAX : ~(uint32_t)FLUSH;
    } else if (address == SONDE_TRACE_FLAGS) {
        d->flags &= ~value;
    } else if (address == SONDE_TRACE_BASE_LO || address == SONDE_TRACE_BASE_HI) {
        d->base =
            sonde_with_half(d->base, address, value) & sonde_mask(sonde_address_bits(&t->params));
        d->base -= d->base % SONDE_BLOCK_BYTES;
    }
}

// The sweep answers an access to these.
static bool is_swept(unsigned address) {
    return address == SONDE_TRACE_POST_BYTES || address == SONDE_TRACE_POST_CYCLES ||
           address == SONDE_TRACE_BLOCKS || address == SONDE_TRACE_TAIL ||
           address == SONDE_TRACE_WATERMARK || address == SONDE_TRACE_AGE;
}

static void serve_access(trace_model *t, const trace_inputs *in) {
    uint32_t value = sonde_trace_sweep_answer(t, in);
    bool refused = false;

    if (t->q.regs.page.selected != SONDE_NOBODY) {
        unsigned address = PAGE + (unsigned)t->q.regs.page.selected;
        value = is_swept(address) ? 0 : sonde_trace_regs_read(t, address);
        refused = in->reg_write && is_refused(t, address, in->reg_wdata);
        t->d.regs.accesses_setting = is_swept(address) && !refused;
        if (in->reg_write && !refused) {
            write_register(t, address, in->reg_wdata);
        }
    }
    int offset = sonde_model_reg_page_decode(SONDE_TRACE_MAPPED, 4U * in->reg_addr, in->reg_write);
    sonde_model_reg_page_step(&t->d.regs.page, false, in->reg_start && !t->wires.reads_total,
                              offset, value, refused);
}

void sonde_trace_regs_step(trace_model *t, const trace_inputs *in) {
    const struct trace_regs *q = &t->q.regs;
    struct trace_regs *d = &t->d.regs;
    const struct trace_wires *w = &t->wires;

    d->command = 0;
    d->accesses_setting = false;
    serve_access(t, in);
    if (in->format_2 || (is_selected(t, SONDE_TRACE_HEAD_LO) && !in->reg_write)) {
        d->latched_head = (uint32_t)(t->q.room.head >> 32);
    }
    if (q->command & CLEAR) {
        d->swept.tail = d->latched_head = 0;
    }

    // Commands switch the sources a cycle ahead of the state, so that it is done by the response.
    bool sources_run = (q->command & START) || (w->running && !(q->command & STOPS));
    d->source_on = sources_run ? q->source_enable : 0;
    d->at_rest = t->q.control.state == SONDE_TRACE_STATE_STOPPED && !w->flushing;
    d->flags |= SONDE_IN_FIELD(w->flush_done, SONDE_TRACE_FLAGS_FLUSHED) |
                SONDE_IN_FIELD(t->q.control.trigger_out, SONDE_TRACE_FLAGS_TRIGGERED) |
                SONDE_IN_FIELD(w->has_stopped, SONDE_TRACE_FLAGS_STOPPED) |
                SONDE_IN_FIELD(t->q.sources.fates[DROPPED] != 0, SONDE_TRACE_FLAGS_DROPPED);
    d->irq = (flags(t) & q->irq_enable) != 0;
}
