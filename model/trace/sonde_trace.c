// The trace packer:
//
//   sources -> order -> packer -> pool -> unloader -> ring -> the write port
//      '-> tally -> report --------^
#include "sonde_trace_state.h"

static void find_ports(trace_model *t) {
    const struct trace_registers *q = &t->q;
    const struct sonde_reg_answer *answer = &q->regs.page.answer;
    struct sonde_model_trace_outputs *out = &t->outputs;

    // CLEAR is answered by the tally.
    out->reg_done = (answer->reg_done && !q->regs.clear) || q->tally.done;
    out->reg_error = answer->reg_error;
    out->reg_rdata = answer->reg_rdata;

    unsigned stalled = q->regs.source_on & ~q->regs.source_drop & q->sources.full;
    out->trace_ready = (uint16_t)(sonde_mask(t->params.trace_sources) & ~stalled);
    out->trigger_out = q->control.trigger_out;
    out->irq = q->regs.irq;
    out->idle = q->idle;
    sonde_trace_ring_ports(t);
}

// The RTL resets fewer registers, but nothing that it shows depends on the others.
static void reset(trace_model *t) {
    t->d = (struct trace_registers){
        .regs = {.page.selected = SONDE_NOBODY},
        .tally = {.zero_q = true},
        .report = {.pause_q = TRACE_DROP_PAUSE},
        .order = {.read_q = SONDE_NOBODY},
        .packer = {.match_q = SONDE_NOBODY,
                   .spare_q = SONDE_NOBODY,
                   .payload_popped = SONDE_NOBODY},
        .unloader = {.unloaded = SONDE_NOBODY},
        .ring = {.sync_q = SONDE_NOBODY,
                 .between_q = true,
                 .offset_q = (uint16_t)(TRACE_BLOCK_BYTES - 4 * t->beat_words)},
        .idle = true,
    };
    sonde_model_timer_init(&t->d.control.cycles, 32, 0);
    sonde_model_timer_init(&t->d.control.bytes, 32 - sonde_clog2(t->params.axi_data_width / 8), 0);
    sonde_model_timer_init(&t->d.control.age, 22, 2);
    sonde_model_fifo_step(&t->order_queue, true, NULL, false);
    sonde_model_fifo_step(&t->closed, true, NULL, false);
    for (size_t s = 0; s < t->params.trace_sources; s++) {
        t->queues[s] = (struct trace_queue){.events = &t->events[s * t->params.trace_queue_depth]};
    }
}

static bool is_idle(const trace_model *t) {
    const struct trace_registers *q = &t->q;
    const struct trace_wires *w = &t->wires;
    bool report_idle =
        !w->flushing && !q->report.dropped_q && q->sources.fates[DROPPED] == 0 && w->request == 0;
    return w->order_empty && w->stages_empty && q->packer.used == 0 && report_idle &&
           !q->unloader.packet.valid && !q->ring.write_valid;
}

static void run(trace_model *t, const trace_inputs *in) {
    sonde_trace_regs_outputs(t, in);
    sonde_trace_tally_outputs(t);
    sonde_trace_report_outputs(t);
    sonde_trace_control_outputs(t);
    sonde_trace_packer_outputs(t);
    sonde_trace_order_outputs(t);
    sonde_trace_ring_outputs(t, in);

    sonde_trace_regs_step(t, in);
    sonde_trace_control_step(t, in);
    sonde_trace_sources_step(t, in);
    sonde_trace_tally_step(t, in);
    sonde_trace_report_step(t, in);
    sonde_trace_order_step(t, in);
    sonde_trace_packer_step(t);
    sonde_trace_closer_step(t);
    sonde_trace_pool_step(t);
    sonde_trace_unloader_step(t);
    sonde_trace_ring_step(t, in);
    t->d.idle = is_idle(t);
}

void sonde_model_trace_step(struct sonde_model_trace *trace,
                            const struct sonde_model_trace_inputs *in) {
    if (in->rst) {
        reset(trace);
    } else {
        run(trace, in);
    }
    trace->q = trace->d;
    find_ports(trace);
}

const struct sonde_model_trace_outputs *
sonde_model_trace_outputs(const struct sonde_model_trace *trace) {
    return &trace->outputs;
}

struct sonde_model_trace *sonde_model_trace_create(const struct sonde_model_params *params) {
    trace_model *t = calloc(1, sizeof *t);
    if (t == NULL) {
        return NULL;
    }
    t->params = *params;
    t->beat_words = params->axi_data_width / 32;
    t->buffer_words = params->trace_buffer_bytes / 4;
    t->report_addr = params->trace_buffers * t->buffer_words;
    t->report_words = 7 + 2 * FATES * params->trace_sources;
    t->block_mask = (uint32_t)sonde_mask(params->axi_addr_width - 12) & INT32_MAX;

    unsigned events = params->trace_sources * params->trace_queue_depth;
    t->events = calloc(events, sizeof *t->events);
    t->pool = calloc(t->report_addr + t->report_words + 1, sizeof *t->pool);
    bool queues =
        sonde_model_fifo_init(&t->order_queue, sizeof(uint32_t), events + 1) &&
        sonde_model_fifo_init(&t->closed, sizeof(struct trace_closing), params->trace_buffers + 1);
    t->times = calloc(t->order_queue.depth, sizeof *t->times);
    if (!queues || t->events == NULL || t->pool == NULL || t->times == NULL) {
        sonde_model_trace_destroy(t);
        return NULL;
    }
    sonde_model_trace_step(t, &(trace_inputs){.rst = true});
    return t;
}

void sonde_model_trace_destroy(struct sonde_model_trace *trace) {
    if (trace != NULL) {
        sonde_model_fifo_free(&trace->order_queue);
        sonde_model_fifo_free(&trace->closed);
        free(trace->events);
        free(trace->times);
        free(trace->pool);
        free(trace);
    }
}
