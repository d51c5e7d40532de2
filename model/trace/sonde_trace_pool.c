// The entries that an event becomes, and the time that it takes to write them. Here the words go in
// at once, so an RTL that read one too early would differ.
#include "sonde_trace_state.h"

unsigned sonde_trace_pool_append(struct trace_buffer *buffer, const struct trace_event *event,
                                 bool timed) {
    unsigned words_before = buffer->words;
    if (timed) {
        uint64_t epoch = event->time >> SONDE_ENTRY_TIME_WIDTH;
        buffer->word[buffer->words++] = SONDE_IN_FIELD(SONDE_ENTRY_KIND_TIME, SONDE_ENTRY_KIND) |
                                        SONDE_IN_FIELD(epoch, SONDE_TIME_ENTRY_LO_EPOCH);
        buffer->word[buffer->words++] =
            SONDE_IN_FIELD(epoch >> SONDE_TIME_ENTRY_LO_EPOCH_WIDTH, SONDE_TIME_ENTRY_HI_EPOCH);
    }
    buffer->word[buffer->words++] = SONDE_IN_FIELD(event->length, SONDE_ENTRY_KIND) |
                                    SONDE_IN_FIELD(event->source, SONDE_ENTRY_SOURCE) |
                                    SONDE_IN_FIELD(event->id, SONDE_ENTRY_ID) |
                                    SONDE_IN_FIELD(event->time, SONDE_ENTRY_TIME);
    for (unsigned i = 0; i < event->length; i++) {
        buffer->word[buffer->words++] = event->payload[i];
    }
    buffer->events++;
    return buffer->words - words_before;
}

// It is ready for the next order in the cycle that writes the last words. A report goes first.
void sonde_trace_pool_step(trace_model *t) {
    const struct trace_pool *q = &t->q.pool;
    struct trace_pool *d = &t->d.pool;
    unsigned words_a_cycle = t->beat_words == 1 ? 1 : 4;

    if (q->ready) {
        d->words = t->d.packer.placing.words;
    } else if (!q->reporting) {
        d->words -= q->words < words_a_cycle ? q->words : words_a_cycle;
    }
    d->reporting = t->wires.report_claim;
    d->ready = !d->reporting && d->words <= words_a_cycle;
}
