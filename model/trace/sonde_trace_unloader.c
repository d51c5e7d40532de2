// Reads closed buffers, in the order in which they closed, as packets. All stages move together.
#include "sonde_trace_state.h"

#define PACKET_MAGIC 0xA0000000U

// The next packet stays here until its header has been used.
static void take_closed(trace_model *t) {
    const struct trace_closing *closed = t->closed.data;
    struct trace_unloader *d = &t->d.unloader;

    d->next_q = d->waiting_q = t->closed.valid;
    if (t->closed.valid) {
        struct trace_buffer report = {.words = (uint16_t)t->report_words};
        const struct trace_buffer *buffer =
            closed->reason == REPORT ? &report : &t->buffers[closed->buffer];
        d->buffer_q = closed->buffer;
        d->reason_q = closed->reason;
        d->category_q = buffer->category;
        d->events_q = buffer->events;
        d->words_q = buffer->words;
    }
}

static void advance_stage1(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    struct trace_unloader *d = &t->d.unloader;

    if (q->stage1.valid && !q->stage1.last) {
        d->addr1_q += t->beat_words;
        d->stage1.more--;
        d->stage1.first = false;
        d->stage1.last = d->stage1.more == 0;
    } else if (q->waiting_q) {
        bool report = q->reason_q == REPORT;
        d->waiting_q = false;
        d->buffer1_q = q->buffer_q;
        d->addr1_q = (uint16_t)(report ? t->report_addr : (unsigned)q->buffer_q * t->buffer_words);
        d->keep1_q = (uint8_t)(q->words_q % t->beat_words);
        d->stage1 = (struct trace_beat){.valid = true,
                                        .first = true,
                                        .report = report,
                                        .more = (uint16_t)(q->words_q / t->beat_words)};
    } else {
        d->stage1 = (struct trace_beat){0};
    }
}

static void advance_stage2(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    struct trace_unloader *d = &t->d.unloader;

    d->stage2 = q->stage1;
    if (q->stage1.valid) {
        unsigned keep = q->stage1.last ? q->keep1_q : t->beat_words;
        for (unsigned i = 0; i < SONDE_PIN_BEAT_WORDS; i++) {
            d->pool_data[i] = i < keep ? t->pool[q->addr1_q + i] : 0;
        }
        if (q->stage1.last && !q->stage1.report) {
            d->unloaded = q->buffer1_q;
        }
    }
}

static void advance_packet(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    struct trace_unloader *d = &t->d.unloader;

    d->packet = q->stage2;
    memcpy(d->packet_data, q->pool_data, sizeof d->packet_data);
    d->packet_events = q->stage2.first ? q->events_q : 0;
    if (q->stage2.first) {
        d->packet_data[0] =
            PACKET_MAGIC | (uint32_t)q->category_q << 16 | (uint32_t)q->reason_q << 12 | q->words_q;
    }
}

void sonde_trace_unloader_step(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    const struct trace_pool *pool = &t->q.pool;

    bool advance = !q->packet.valid || t->wires.packet_ready;
    bool refill = !q->next_q || (advance && q->stage2.first);

    t->d.unloader.unloaded = SONDE_NOBODY;
    if (advance && (q->waiting_q || q->stage1.valid || q->stage2.valid || q->packet.valid)) {
        advance_stage1(t);
        advance_stage2(t);
        advance_packet(t);
    }
    if (refill) {
        take_closed(t);
    }
    sonde_model_fifo_step(&t->closed, false, pool->go && pool->close_q ? &pool->closing : NULL,
                          refill);
}
