// Finds each event's buffer, or assigns one, and gives the pool its place. Each cycle does one
// thing: place an event, assign a buffer, close one, or pass a report on.
#include "sonde_trace_state.h"

// The fifth tick comes four to five periods after the assignment.
enum { TIME_ENTRY_WORDS = 2, AGED_TICKS = 5 };

static bool has_turn(const trace_model *t) {
    return t->q.pool.go && !t->q.closer.close;
}

void sonde_trace_packer_outputs(trace_model *t) {
    const struct trace_packer *q = &t->q.packer;
    struct trace_wires *w = &t->wires;

    bool vacant = !q->event_q && !q->mark_q && !q->epoch_q;
    w->hit = trace_bit(q->open, q->match_q);
    w->next_ready = vacant || (has_turn(t) && w->hit);
    w->filled = q->place_event && !trace_bit(q->open, q->place_buffer);
    w->time_read = t->q.pool.go && q->event_q;
    w->stages_empty = vacant && !q->place_event;
}

// ---- sonde_trace_buffer. `words` is the RTL's level without its reserve.

static void age_buffers(trace_model *t) {
    for (uint32_t left = t->q.packer.open & ~t->q.packer.aged; left != 0; left &= left - 1) {
        int b = trace_lowest_bit(left);
        if (++t->buffers[b].age_q == AGED_TICKS) {
            t->d.packer.aged |= trace_one_hot(b);
        }
    }
}

static void assign_buffer(trace_model *t, int b) {
    struct trace_packer *d = &t->d.packer;
    t->buffers[b] = (struct trace_buffer){.category = t->q.packer.head_q.category, .words = 1};
    d->used |= trace_one_hot(b);
    d->open |= trace_one_hot(b);
    d->needs_time |= trace_one_hot(b);
    d->aged &= ~trace_one_hot(b);
    d->match_q = b;
}

static void place_event(trace_model *t, int b) {
    const struct trace_packer *q = &t->q.packer;
    struct trace_packer *d = &t->d.packer;
    struct trace_buffer *buffer = &t->buffers[b];

    d->place_buffer = b;
    d->place_word = buffer->words;
    d->place_timed = trace_bit(q->needs_time, b);
    d->place_source = q->source_q;
    d->place_head = q->head_q;

    buffer->words += d->place_timed * TIME_ENTRY_WORDS + 1 + q->head_q.length;
    buffer->events++;
    d->needs_time &= ~trace_one_hot(b);

    // The last word is the checksum's.
    unsigned reserve = TIME_ENTRY_WORDS + 1 + t->params.trace_payload_words;
    if (buffer->words + reserve >= t->buffer_words) {
        d->open &= ~trace_one_hot(b);
    }
}

// ---- The packer

static int open_buffer_of(const trace_model *t, unsigned category) {
    for (int b = 0; b < (int)t->params.trace_buffers; b++) {
        if (t->buffers[b].category == category && trace_bit(t->q.packer.open, b)) {
            return b;
        }
    }
    return SONDE_NOBODY;
}

static void take_next(trace_model *t) {
    const struct trace_order *order = &t->q.order;
    struct trace_packer *d = &t->d.packer;

    d->event_q = order->next_event;
    d->mark_q = order->next_mark;
    d->epoch_q = order->next_epoch;
    d->last_q = order->next_last;
    d->source_q = order->next_source;
    d->head_q = order->next_head;
    d->match_q = order->next_event ? open_buffer_of(t, order->next_head.category) : SONDE_NOBODY;
}

void sonde_trace_packer_step(trace_model *t) {
    const struct trace_packer *q = &t->q.packer;
    struct trace_packer *d = &t->d.packer;
    const struct trace_closer *closer = &t->q.closer;
    const struct trace_wires *w = &t->wires;

    bool turn = has_turn(t);
    bool places = turn && w->hit;
    bool assigns = turn && q->event_q && !w->hit && q->spare_q != SONDE_NOBODY;

    if (w->next_ready) {
        take_next(t);
    }
    if (t->q.control.age.tick) {
        age_buffers(t);
    }
    if (places) {
        place_event(t, q->match_q);
    }
    if (assigns) {
        assign_buffer(t, q->spare_q);
    }
    if (assigns || q->spare_q == SONDE_NOBODY) {
        d->spare_q = trace_lowest_bit(~d->used & (uint32_t)sonde_mask(t->params.trace_buffers));
    }
    d->used &= ~trace_one_hot(t->q.unloader.unloaded);
    if (q->epoch_q) {
        d->needs_time = UINT32_MAX;
    }

    d->assigned_q = assigns || (q->assigned_q && !turn);
    d->filled_q = w->filled;
    d->time_popped = places && q->last_q;
    d->payload_popped = places ? q->source_q : SONDE_NOBODY;

    if (t->q.pool.go) {
        d->place_event = places;
        d->closing_q = closer->report || (closer->close && trace_bit(q->open, closer->hand));
        d->reason_q = closer->reason;
        if (closer->close) {
            d->place_buffer = closer->hand;
            d->open &= ~trace_one_hot(closer->hand);
        }
        if (closer->report) {
            d->mark_q = false;
        }
        // The events of the old epoch leave the pool's writer first.
        if (q->epoch_q && !q->place_event) {
            d->epoch_q = false;
        }
    }
}
