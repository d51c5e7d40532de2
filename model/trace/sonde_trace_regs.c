// The trace's register page.
#include "sonde_regs.h"
#include "sonde_trace_state.h"

// The register's address in sonde_regs.h.
static unsigned address_of(const trace_inputs *in) {
    return SONDE_TRACE_COMMAND + 4U * in->reg_addr;
}

// Which word of TRACE_CHANNEL_ENABLE this is, if any.
static int channel_word(int at) {
    unsigned word = ((unsigned)at - SONDE_TRACE_CHANNEL_ENABLE) / 4;
    return word < SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS ? (int)word : SONDE_NOBODY;
}

static int decode(const trace_inputs *in) {
    int at = (int)address_of(in);
    bool mapped = at <= (int)SONDE_TRACE_CLASS_ENABLE || channel_word(at) != SONDE_NOBODY;
    return mapped ? at : SONDE_NOBODY;
}

void sonde_trace_regs_outputs(trace_model *t, const trace_inputs *in) {
    const struct trace_regs *q = &t->q.regs;
    unsigned source = (address_of(in) - SONDE_TRACE_TOTAL) / SONDE_TRACE_TOTAL_STRIDE;
    t->wires.set_index = in->reg_write && q->page.selected == SONDE_TRACE_INDEX && q->at_rest;
    t->wires.set_age = in->reg_write && q->page.selected == SONDE_TRACE_AGE;
    t->wires.tally_read = in->reg_start && source < t->params.trace_sources;
}

static uint32_t flags(const trace_model *t) {
    return t->q.regs.flags_q | t->q.ring.above_watermark * SONDE_TRACE_FLAGS_WATERMARK_MASK;
}

static uint32_t read_register(trace_model *t, int at) {
    const struct trace_regs *q = &t->q.regs;
    switch (at) {
    case SONDE_NOBODY:
        return t->q.tally.read_valid ? t->q.tally.total : 0;
    case SONDE_TRACE_COMMAND:
        return 0;
    case SONDE_TRACE_STATUS:
        return t->q.control.state | t->wires.flushing * SONDE_TRACE_STATUS_FLUSHING_MASK |
               (uint32_t)t->q.control.trigger_causes << SONDE_TRACE_STATUS_TRIGGER_LSB;
    case SONDE_TRACE_FLAGS:
        return flags(t);
    case SONDE_TRACE_IRQ_ENABLE:
        return q->irq_enable_q;
    case SONDE_TRACE_MODE:
        return q->recorder * SONDE_TRACE_MODE_RECORDER_MASK |
               q->no_byte_limit * SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK |
               q->no_cycle_limit * SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK;
    case SONDE_TRACE_TRIGGERS:
        return q->triggers;
    case SONDE_TRACE_POST_BYTES:
        return q->post_bytes;
    case SONDE_TRACE_POST_CYCLES:
        return q->post_cycles;
    case SONDE_TRACE_BASE_LO:
        return (uint32_t)q->base_q;
    case SONDE_TRACE_BASE_HI:
        return (uint32_t)(q->base_q >> 32);
    case SONDE_TRACE_BLOCKS:
        return q->blocks;
    case SONDE_TRACE_INDEX:
        return t->q.ring.index;
    case SONDE_TRACE_HEAD_LO:
        return (uint32_t)t->q.ring.head;
    case SONDE_TRACE_HEAD_HI:
        return q->head_high_q;
    case SONDE_TRACE_TAIL:
        return q->tail;
    case SONDE_TRACE_WATERMARK:
        return q->watermark;
    case SONDE_TRACE_AGE:
        return q->age;
    case SONDE_TRACE_SOURCE_ENABLE:
        return q->source_enable_q;
    case SONDE_TRACE_SOURCE_DROP:
        return q->source_drop;
    case SONDE_TRACE_CLASS_ENABLE:
        return q->class_enable;
    default:
        return q->channel_enable[channel_word(at)];
    }
}

// False if the command is refused.
static bool write_command(trace_model *t, uint32_t command) {
    const struct trace_regs *q = &t->q.regs;
    struct trace_regs *d = &t->d.regs;
    bool clear = command & SONDE_TRACE_COMMAND_CLEAR_MASK;
    bool start = command & SONDE_TRACE_COMMAND_START_MASK;

    if (((clear || start) && !q->at_rest) || (start && !q->has_blocks_q)) {
        return false;
    }
    d->clear = clear;
    if (!clear) {
        d->start = start;
        d->flush = (command & SONDE_TRACE_COMMAND_FLUSH_MASK) && q->has_blocks_q;
        d->stop = command & SONDE_TRACE_COMMAND_STOP_MASK;
        d->abort = command & SONDE_TRACE_COMMAND_ABORT_MASK;
        d->software_trigger = command & SONDE_TRACE_COMMAND_TRIGGER_MASK;
    }
    return true;
}

static bool needs_rest(int at) {
    return at == SONDE_TRACE_MODE ||
           (at >= (int)SONDE_TRACE_POST_BYTES && at <= (int)SONDE_TRACE_INDEX);
}

static void write_channels(trace_model *t, unsigned word, uint32_t value) {
    if (32 * word < t->params.trace_channels) {
        t->d.regs.channel_enable[word] =
            value & (uint32_t)sonde_mask(t->params.trace_channels - 32 * word);
    }
}

// False if the write is refused.
static bool write_register(trace_model *t, int at, uint32_t value) {
    const struct sonde_model_params *p = &t->params;
    struct trace_regs *d = &t->d.regs;

    if (needs_rest(at) && !t->q.regs.at_rest) {
        return false;
    }
    switch (at) {
    case SONDE_TRACE_COMMAND:
        return write_command(t, value);
    case SONDE_TRACE_FLAGS:
        d->flags_q &= (uint8_t)~value;
        break;
    case SONDE_TRACE_IRQ_ENABLE:
        d->irq_enable_q = value & SONDE_TRACE_IRQ_ENABLE_MASK_MASK;
        break;
    case SONDE_TRACE_MODE:
        d->recorder = value & SONDE_TRACE_MODE_RECORDER_MASK;
        d->no_byte_limit = value & SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK;
        d->no_cycle_limit = value & SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK;
        break;
    case SONDE_TRACE_TRIGGERS:
        d->triggers = value & 0xF;
        break;
    case SONDE_TRACE_POST_BYTES:
        d->post_bytes = value & SONDE_TRACE_POST_BYTES_VALUE_MASK;
        break;
    case SONDE_TRACE_POST_CYCLES:
        d->post_cycles = value;
        break;
    case SONDE_TRACE_BASE_LO:
        d->base_q = (d->base_q >> 32 << 32) | (value & SONDE_TRACE_BASE_LO_PAGE_MASK);
        break;
    case SONDE_TRACE_BASE_HI:
        d->base_q = ((uint64_t)value << 32 | (uint32_t)d->base_q) & sonde_mask(p->axi_addr_width);
        break;
    case SONDE_TRACE_BLOCKS:
        d->blocks = value & t->block_mask;
        break;
    case SONDE_TRACE_TAIL:
        d->tail = value & (2 * t->block_mask + 1);
        break;
    case SONDE_TRACE_WATERMARK:
        d->watermark = value & t->block_mask;
        break;
    case SONDE_TRACE_AGE:
        d->age = value & SONDE_TRACE_AGE_VALUE_MASK;
        break;
    case SONDE_TRACE_SOURCE_ENABLE:
        d->source_enable_q = (uint16_t)(value & sonde_mask(p->trace_sources));
        break;
    case SONDE_TRACE_SOURCE_DROP:
        d->source_drop = (uint16_t)(value & sonde_mask(p->trace_sources));
        break;
    case SONDE_TRACE_CLASS_ENABLE:
        d->class_enable = (uint16_t)(value & sonde_mask(p->trace_classes));
        break;
    default:
        if (channel_word(at) != SONDE_NOBODY) {
            write_channels(t, (unsigned)channel_word(at), value);
        }
    }
    return true;
}

void sonde_trace_regs_step(trace_model *t, const trace_inputs *in) {
    const struct trace_regs *q = &t->q.regs;
    struct trace_regs *d = &t->d.regs;
    const struct trace_wires *w = &t->wires;
    int at = q->page.selected;

    d->clear = d->start = d->flush = d->stop = d->abort = d->software_trigger = false;
    bool refused = at != SONDE_NOBODY && in->reg_write && !write_register(t, at, in->reg_wdata);
    if (at == SONDE_TRACE_HEAD_LO && !in->reg_write) {
        d->head_high_q = (uint16_t)(t->q.ring.head >> 32);
    }
    bool starts = in->reg_start && !w->tally_read;
    sonde_model_reg_page_step(&d->page, false, starts, starts ? decode(in) : SONDE_NOBODY,
                              read_register(t, at), refused);

    d->at_rest = t->q.control.state == STOPPED && !w->flushing;
    d->has_blocks_q = q->blocks != 0;
    d->source_on = (w->running && !q->stop && !q->abort) || q->start ? q->source_enable_q : 0;
    d->flags_q |= w->flush_done * SONDE_TRACE_FLAGS_FLUSHED_MASK |
                  t->q.control.trigger_out * SONDE_TRACE_FLAGS_TRIGGERED_MASK |
                  w->has_stopped * SONDE_TRACE_FLAGS_STOPPED_MASK |
                  (t->q.sources.fates[DROPPED] != 0) * SONDE_TRACE_FLAGS_DROPPED_MASK;
    d->irq = (flags(t) & q->irq_enable_q) != 0;
    if (q->clear) {
        d->tail = 0;
        d->head_high_q = 0;
    }
}
