// Sends closed buffers and the report as trace packets, in the order in which they closed. A beat
// passes three stages, which move together.
#include "sonde_trace_state.h"

// The beat at a word of a buffer. Zeros fill the last one, whose top word is for the checksum.
static struct trace_beat beat_at(const trace_model *t, int b, unsigned word) {
    const struct trace_buffer *buffer = &t->buffers[b];
    unsigned more = (buffer->words - word) / t->beat_words;
    struct trace_beat beat = {.valid = true,
                              .first = word == 0,
                              .last = more == 0,
                              .report = b == TRACE_REPORT_BUFFER,
                              .more = (uint16_t)more,
                              .events = (uint16_t)(word == 0 ? buffer->events : 0)};
    for (unsigned i = 0; i < t->beat_words && word + i < buffer->words; i++) {
        beat.data[i] = buffer->word[word + i];
    }
    return beat;
}

static void begin_packet(trace_model *t, struct trace_closing closing) {
    struct trace_buffer *buffer = &t->buffers[closing.buffer];
    buffer->word[0] = TRACE_FIELD(SONDE_PACKET_MAGIC, SONDE_PACKET_MAGIC) | buffer->category |
                      TRACE_FIELD(SONDE_PACKET_REASON, closing.reason) |
                      TRACE_FIELD(SONDE_PACKET_WORDS, buffer->words);
    t->d.unloader.reading = closing.buffer;
    t->d.unloader.next_word = 0;
    t->d.unloader.next_started = true;
}

static void advance(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    struct trace_unloader *d = &t->d.unloader;
    bool goes_on = q->stage1.valid && !q->stage1.last;
    bool begins = !goes_on && q->next.reason != SONDE_REASON_NONE && !q->next_started;

    d->packet = q->stage2;
    d->stage2 = q->stage1;
    d->stage1 = (struct trace_beat){0};
    if (q->stage1.last && !q->stage1.report) {
        d->unloaded = q->reading;
    }
    if (begins) {
        begin_packet(t, q->next);
    }
    if (begins || goes_on) {
        d->stage1 = beat_at(t, d->reading, d->next_word);
        d->next_word += t->beat_words;
    }
}

void sonde_trace_unloader_step(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    struct trace_unloader *d = &t->d.unloader;
    const struct trace_closing *closing = &t->q.pool.writing.closing;
    const struct trace_closing *oldest = t->closed.data;
    bool advances = !q->packet.valid || t->wires.packet_ready;

    d->unloaded = SONDE_NOBODY;
    if (advances) {
        advance(t);
    }

    // `next` stays until its first beat leaves stage 2.
    bool refills = q->next.reason == SONDE_REASON_NONE || (advances && q->stage2.first);
    if (refills) {
        d->next = t->closed.valid ? *oldest : (struct trace_closing){0};
        d->next_started = false;
    }
    bool closes = t->q.pool.ready && closing->reason != SONDE_REASON_NONE;
    sonde_model_fifo_step(&t->closed, false, closes ? closing : NULL, refills);
}
