// Sends closed buffers and the report as trace packets, in the order in which they closed. A beat
// passes two or three stages, which move together.
#include "sonde_trace_state.h"

// Zeros fill the last beat, whose top word is for the checksum.
struct trace_beat sonde_trace_packet_beat(const trace_model *t, struct trace_closing closed,
                                          unsigned word) {
    const struct trace_buffer *buffer = &t->buffers[closed.buffer];
    unsigned more = (buffer->words - word) / t->beat_words;
    struct trace_beat beat = {.valid = true,
                              .first = word == 0,
                              .last = more == 0,
                              .report = closed.reason == SONDE_REASON_REPORT,
                              .more = (uint16_t)more};
    for (unsigned i = 0; i < t->beat_words && word + i < buffer->words; i++) {
        beat.data[i] = buffer->word[word + i];
    }
    if (beat.first) {
        beat.events = (uint16_t)buffer->events;
        beat.data[0] = SONDE_IN_FIELD(SONDE_PACKET_MAGIC, SONDE_PACKET_MAGIC) | buffer->category |
                       SONDE_IN_FIELD(closed.reason, SONDE_PACKET_REASON) |
                       SONDE_IN_FIELD(buffer->words, SONDE_PACKET_WORDS);
    }
    return beat;
}

// The final report has the pool's port. Afterwards the RTL takes a cycle to read its beat again.
static bool is_lent(const trace_model *t) {
    return t->q.final.state == FINAL_READING || t->q.final.state == FINAL_SENDING;
}

static bool advances(const trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    return (!q->packet.valid || t->wires.plain_ready) && !is_lent(t) && !q->was_lent;
}

void sonde_trace_unloader_outputs(trace_model *t) {
    bool may_read_again = trace_mode(t, SONDE_TRACE_MODE_FINAL_REPORT_MASK) && !advances(t);
    t->wires.unloaded = may_read_again ? SONDE_NOBODY : t->q.unloader.finished;
}

static void advance(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    struct trace_unloader *d = &t->d.unloader;
    bool goes_on = q->stage1.valid && !q->stage1.last;
    bool unfinished = q->next.reason == SONDE_REASON_REPORT && t->q.report.step != 0;
    bool begins =
        !goes_on && q->next.reason != SONDE_REASON_NONE && !q->next_started && !unfinished;

    d->packet = q->stage2;
    d->stage2 = q->stage1;
    d->stage1 = (struct trace_beat){0};
    if (q->stage1.last && !q->stage1.report) {
        d->finished = q->reading.buffer;
    }
    if (begins) {
        d->reading = q->next;
        d->next_word = 0;
        d->next_started = true;
    }
    if (begins || goes_on) {
        d->stage1 = sonde_trace_packet_beat(t, d->reading, d->next_word);
        d->next_word += t->beat_words;
    }
}

void sonde_trace_unloader_step(trace_model *t) {
    const struct trace_unloader *q = &t->q.unloader;
    struct trace_unloader *d = &t->d.unloader;
    const struct trace_closing *closing = &t->q.packer.placing.closing;
    const struct trace_closing *oldest = t->closed.data;

    d->was_lent = is_lent(t);
    d->packet.valid &= !t->wires.plain_ready;
    if (t->wires.unloaded != SONDE_NOBODY) {
        d->finished = SONDE_NOBODY;
    }
    if (advances(t)) {
        advance(t);
    }
    if (t->beat_words == 1 && t->params.trace_compress == 0) { // there is no third stage
        d->packet = d->stage2;
    }

    // `next` stays until its first beat leaves stage 2.
    bool refills = q->next.reason == SONDE_REASON_NONE || (advances(t) && q->stage2.first);
    if (refills) {
        d->next = t->closed.valid ? *oldest : (struct trace_closing){0};
        d->next_started = false;
    }
    bool closes = t->q.pool.ready && closing->reason != SONDE_REASON_NONE;
    sonde_model_fifo_step(&t->closed, false, closes ? closing : NULL, refills);
}
