// The trace: events in, trace packets out to a ring in memory.
//
//   sources -> order -> packer -> pool -> unloader -> ring -> the write port
//      '-> sweep -> report --------^
#include "sonde_trace_state.h"

enum { OVERFLOW_SPARE_SLOTS = 12 }; // at least, beyond TRACE_QUEUE_DEPTH

static void find_ports(trace_model *t) {
    const struct trace_state *q = &t->q;
    const struct sonde_reg_answer *answer = &q->regs.page.answer;
    struct sonde_model_trace_outputs *out = &t->outputs;

    bool passed_on = trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK) || q->regs.accesses_setting;
    out->reg_done = (answer->reg_done && !passed_on) || q->sweep.done;
    out->reg_error = answer->reg_error;
    out->reg_rdata = answer->reg_rdata;

    uint32_t no_room = q->overflow.diverting ? UINT32_MAX : trace_full_queues(t);
    uint32_t stalled = q->regs.source_on & ~q->regs.source_drop & no_room;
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
        .unloader = {.finished = SONDE_NOBODY},
        .sweep = {.wiping = true},
        .idle = true,
    };
    sonde_model_fifo_step(&t->closed, true, NULL, false);
    sonde_model_compressor_reset(&t->compressor);
    t->queue.count = t->overflow.count = 0;
    memset(t->uncounted, 0, sizeof t->uncounted);
    memset(t->queued, 0, sizeof t->queued);
    memset(t->totals, 0, sizeof t->totals);
    memset(t->swept, 0, sizeof t->swept);
}

static bool is_idle(const trace_model *t) {
    const struct trace_state *q = &t->q;
    bool report_due = t->wires.flushing || t->wires.requests != 0 || q->report.unreported ||
                      q->sources.fates[DROPPED] != 0;
    bool packing = q->packer.waiting.kind != NO_TOKEN || q->packer.used != 0;
    return !report_due && !packing && sonde_trace_order_empty(t) && !q->unloader.packet.valid &&
           sonde_model_compressor_empty(&t->compressor) && !q->ring.beat.valid;
}

// Whether the unloader's beat is taken, by the compressor or else by the ring.
static bool pass_beat_on(trace_model *t, const trace_inputs *in) {
    if (t->params.trace_compress == 0) {
        return t->wires.packet_ready;
    }
    return sonde_model_compressor_step(&t->compressor, in->compress, &t->q.unloader.packet,
                                       t->wires.packet_ready);
}

static void run(trace_model *t, const trace_inputs *in) {
    sonde_trace_regs_outputs(t, in);
    sonde_trace_report_outputs(t);
    sonde_trace_control_outputs(t);
    sonde_trace_packer_outputs(t);
    sonde_trace_order_outputs(t);
    t->wires.packet = t->params.trace_compress != 0 ? t->compressor.packet : t->q.unloader.packet;
    sonde_trace_ring_outputs(t, in);
    t->d.idle = is_idle(t);
    t->wires.plain_ready = pass_beat_on(t, in);
    sonde_trace_unloader_outputs(t);

    sonde_trace_regs_step(t, in);
    sonde_trace_control_step(t, in);
    sonde_trace_overflow_step(t, in);
    sonde_trace_order_step(t, in);
    sonde_trace_sources_step(t, in);
    sonde_trace_sweep_step(t, in);
    sonde_trace_report_step(t, in);
    sonde_trace_packer_step(t);
    sonde_trace_closer_step(t);
    sonde_trace_pool_step(t);
    sonde_trace_unloader_step(t);
    sonde_trace_final_step(t, in);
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

// These two return false if memory is short.
static bool allocate_queue(struct trace_queue *queue, unsigned slots, size_t sources) {
    *queue = (struct trace_queue){.cycles = calloc(slots, sizeof *queue->cycles),
                                  .events = calloc(slots * sources, sizeof *queue->events),
                                  .slots = slots};
    if (queue->cycles == NULL || queue->events == NULL) {
        return false;
    }
    for (size_t slot = 0; slot < slots; slot++) {
        queue->cycles[slot].events = &queue->events[slot * sources];
    }
    return true;
}

static bool allocate(trace_model *t) {
    unsigned sources = t->params.trace_sources;
    unsigned depth = t->params.trace_queue_depth;
    size_t buffers = t->params.trace_buffers;

    // The queue has a slot for each event, for a mark, and for the cycle that is arriving.
    t->pool = calloc(buffers * t->buffer_words + 2 * (size_t)t->report_words, sizeof *t->pool);
    if (t->pool == NULL || !allocate_queue(&t->queue, sources * depth + 2, sources) ||
        !allocate_queue(&t->overflow, 1U << sonde_clog2(depth + OVERFLOW_SPARE_SLOTS), sources)) {
        return false;
    }
    uint32_t *word = t->pool;
    for (size_t b = 0; b < buffers; b++, word += t->buffer_words) {
        t->buffers[b].word = word;
    }
    for (int b = TRACE_REPORT_BUFFER; b <= TRACE_FINAL_BUFFER; b++, word += t->report_words) {
        t->buffers[b] = (struct trace_buffer){.words = t->report_words, .word = word};
    }
    return sonde_model_compressor_init(&t->compressor, &t->params) &&
           sonde_model_fifo_init(&t->closed, sizeof(struct trace_closing),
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
    t->sweep_cycles = OTHER_PHASES + 2 * t->total_words;
    t->block_mask = (uint32_t)(sonde_mask(sonde_address_bits(params)) / SONDE_BLOCK_BYTES) &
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
        sonde_model_compressor_free(&trace->compressor);
        sonde_model_fifo_free(&trace->closed);
        free(trace->queue.cycles);
        free(trace->queue.events);
        free(trace->overflow.cycles);
        free(trace->overflow.events);
        free(trace->pool);
        free(trace);
    }
}
