// The writer of the buffers' RAM. An event's words go in at once here, and `left_q` counts the
// cycles that the RTL takes over them, so a read that came too early in the RTL would differ.
#include "sonde_trace_state.h"

#define TIME_ENTRY 0xF0000000U

// Returns the number of words.
static unsigned write_event(trace_model *t) {
    const struct trace_packer *packer = &t->q.packer;
    const struct trace_head *head = &packer->place_head;
    uint32_t *words =
        &t->pool[(unsigned)packer->place_buffer * t->buffer_words + packer->place_word];
    uint64_t time = t->q.order.event_time;
    unsigned count = 0;

    if (packer->place_timed) {
        words[count++] = TIME_ENTRY | (uint32_t)(time >> 16 & 0xFFFFFF);
        words[count++] = (uint32_t)(time >> 40);
    }
    words[count++] = (uint32_t)head->length << 28 | (uint32_t)packer->place_source << 24 |
                     (uint32_t)head->id << 16 | (uint16_t)time;
    for (unsigned i = 0; i < head->length; i++) {
        words[count++] = t->q.sources.payload[i];
    }
    return count;
}

void sonde_trace_pool_step(trace_model *t) {
    const struct trace_pool *q = &t->q.pool;
    struct trace_pool *d = &t->d.pool;
    const struct trace_packer *packer = &t->q.packer;
    unsigned lanes = t->beat_words == 1 ? 1 : 4;

    if (q->go) {
        d->left_q = packer->place_event ? write_event(t) : 0;
        d->close_q = packer->closing_q || t->wires.filled;
        d->closing.reason = packer->place_event ? FULL : packer->reason_q;
        d->closing.buffer = packer->place_buffer;
    } else if (!q->held_q) {
        d->left_q = q->left_q > lanes ? q->left_q - lanes : 0;
    }
    d->held_q = t->wires.hold;
    d->go = !t->wires.hold && d->left_q <= lanes;
}
