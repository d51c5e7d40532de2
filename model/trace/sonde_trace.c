// The trace: events in, trace packets out to a ring in memory.
//
//   sources -> order -> packer -> pool -> unloader -> ring -> the write port
//      '-> tally -> report --------^
#include "sonde_trace_state.h"

static void find_ports(trace_model *t) {
    const struct trace_state *q = &t->q;
    const struct sonde_reg_answer *answer = &q->regs.page.answer;
    struct sonde_model_trace_outputs *out = &t->outputs;

    // CLEAR is answered by the tally.
    bool clears = trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK);
    out->reg_done = (answer->reg_done && !clears) || sonde_trace_tally_done(t);
    out->reg_error = answer->reg_error;
    out->reg_rdata = answer->reg_rdata;

    uint32_t stalled = q->regs.source_on & ~q->regs.source_drop & q->sources.full;
    out->trace_ready = (uint16_t)(sonde_mask(t->params.trace_sources) & ~stalled);
    out->trigger_out = q->control.trigger_out;
    out->irq = q->regs.irq;
    out->idle = q->idle;
    sonde_trace_ring_ports(t);
}

// The RTL resets less, but nothing that it shows depends on the rest.
static void reset(trace_model *t) {
    t->d = (struct trace_state){
        .regs = {.page.selected = SONDE_NOBODY},
        .packer = {.target = SONDE_NOBODY, .spare = SONDE_NOBODY, .placed_source = SONDE_NOBODY},
        .unloader = {.unloaded = SONDE_NOBODY},
        .idle = true,
    };
    sonde_model_timer_init(&t->d.control.cycles, 32, 0);
    sonde_model_timer_init(&t->d.control.bytes, 32 - sonde_clog2(4ULL * t->beat_words), 0);
    sonde_model_timer_init(&t->d.control.age, 22, 2);
    sonde_model_fifo_step(&t->closed, true, NULL, false);
    t->queue.count = 0;
    t->queue.has_head = false;
    memset(t->queued, 0, sizeof t->queued);
    memset(t->totals, 0, sizeof t->totals);
}

static bool is_idle(const trace_model *t) {
    const struct trace_state *q = &t->q;
    bool report_due = t->wires.flushing || t->wires.requests != 0 || q->report.unreported ||
                      q->sources.fates[DROPPED] != 0;
    bool packing = q->packer.waiting.kind != NO_TOKEN || q->packer.used != 0;
    return !report_due && !packing && sonde_trace_order_empty(t) && !q->unloader.packet.valid &&
           !q->ring.beat.valid;
}

static void run(trace_model *t, const trace_inputs *in) {
    sonde_trace_regs_outputs(t, in);
    sonde_trace_report_outputs(t);
    sonde_trace_control_outputs(t);
    sonde_trace_packer_outputs(t);
    sonde_trace_order_outputs(t);
    sonde_trace_ring_outputs(t, in);
    t->d.idle = is_idle(t);

    sonde_trace_regs_step(t, in);
    sonde_trace_control_step(t, in);
    sonde_trace_order_step(t, in);
    sonde_trace_sources_step(t, in);
    sonde_trace_tally_step(t, in);
    sonde_trace_report_step(t, in);
    sonde_trace_packer_step(t);
    sonde_trace_closer_step(t);
    sonde_trace_pool_step(t);
    sonde_trace_unloader_step(t);
    sonde_trace_room_step(t, in);
    sonde_trace_ring_step(t, in);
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

// False if memory is short.
static bool allocate(trace_model *t) {
    size_t sources = t->params.trace_sources;
    size_t buffers = t->params.trace_buffers;

    // A slot for each event that may be queued, for a mark, and for the cycle that is arriving.
    t->queue.slots = t->params.trace_sources * t->params.trace_queue_depth + 2;
    t->queue.cycles = calloc(t->queue.slots, sizeof *t->queue.cycles);
    t->queue.events = calloc(t->queue.slots * sources, sizeof *t->queue.events);
    t->pool = calloc(buffers * t->buffer_words + t->report_words, sizeof *t->pool);
    if (t->queue.cycles == NULL || t->queue.events == NULL || t->pool == NULL) {
        return false;
    }
    for (size_t b = 0; b < buffers; b++) {
        t->buffers[b].word = &t->pool[b * t->buffer_words];
    }
    t->buffers[TRACE_REPORT_BUFFER] = (struct trace_buffer){
        .words = t->report_words, .word = &t->pool[buffers * t->buffer_words]};
    return sonde_model_fifo_init(&t->closed, sizeof(struct trace_closing),
                                 t->params.trace_buffers + 1);
}

struct sonde_model_trace *sonde_model_trace_create(const struct sonde_model_params *params) {
    trace_model *t = calloc(1, sizeof *t);
    if (t == NULL) {
        return NULL;
    }
    t->params = *params;
    t->beat_words = params->axi_data_width / 32;
    t->buffer_words = params->trace_buffer_bytes / 4;
    t->total_words = SONDE_REPORT_SOURCE_WORDS * params->trace_sources;
    t->report_words = SONDE_REPORT_HEAD_WORDS + t->total_words + SONDE_REPORT_TAIL_WORDS;
    t->block_mask = (uint32_t)(sonde_mask(params->axi_addr_width) / SONDE_BLOCK_BYTES) &
                    SONDE_TRACE_BLOCKS_VALUE_MASK;
    if (!allocate(t)) {
        sonde_model_trace_destroy(t);
        return NULL;
    }
    sonde_model_trace_step(t, &(trace_inputs){.rst = true});
    return t;
}

void sonde_model_trace_destroy(struct sonde_model_trace *trace) {
    if (trace != NULL) {
        sonde_model_fifo_free(&trace->closed);
        free(trace->queue.cycles);
        free(trace->queue.events);
        free(trace->pool);
        free(trace);
    }
}
