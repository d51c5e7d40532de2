// Puts each event into its category's buffer, or assigns one first. Each cycle in which the pool is
// ready does one thing: place an event, assign a buffer, close one, or pass a report on.
#include "sonde_trace_state.h"

// The first tick may come at once, so only the fifth is sure to be a whole age later.
enum { AGED_TICKS = 5 };

// A closing goes first.
static bool event_may_act(const trace_model *t) {
    return t->q.pool.ready && !trace_closes(t->q.closer.decision);
}

void sonde_trace_packer_outputs(trace_model *t) {
    const struct trace_packer *q = &t->q.packer;
    bool has_buffer = trace_has(q->open, q->target);
    t->wires.needs_buffer = q->waiting.kind == EVENT && !has_buffer;
    t->wires.next_ready = q->waiting.kind == NO_TOKEN || (event_may_act(t) && has_buffer);
}

static int open_buffer_of(const trace_model *t, uint32_t category) {
    for (int b = 0; b < (int)t->params.trace_buffers; b++) {
        if (t->buffers[b].category == category && trace_has(t->q.packer.open, b)) {
            return b;
        }
    }
    return SONDE_NOBODY;
}

static void age_buffers(trace_model *t) {
    for (int b = 0; b < (int)t->params.trace_buffers; b++) {
        if (trace_has(t->q.packer.open & ~t->q.packer.aged, b) &&
            ++t->buffers[b].ticks == AGED_TICKS) {
            t->d.packer.aged |= trace_only(b);
        }
    }
}

static void assign_buffer(trace_model *t, int b) {
    struct trace_packer *d = &t->d.packer;
    t->buffers[b] = (struct trace_buffer){.category = t->q.packer.event.category,
                                          .words = 1, // the header's
                                          .word = t->buffers[b].word};
    d->used |= trace_only(b);
    d->open |= trace_only(b);
    d->needs_time |= trace_only(b);
    d->aged &= ~trace_only(b);
    d->target = b;
    d->just_assigned = true;
}

// It has no room for a time entry, the longest event and the checksum.
static bool is_full(const trace_model *t, const struct trace_buffer *buffer) {
    unsigned reserve = SONDE_TIME_ENTRY_WORDS + 1 + t->params.trace_payload_words;
    return buffer->words + reserve + 1 > t->buffer_words;
}

static void close_buffer(trace_model *t, int b, unsigned reason) {
    t->d.packer.open &= ~trace_only(b);
    t->d.packer.placing.closing = (struct trace_closing){reason, b};
}

static void place_event(trace_model *t, int b) {
    const struct trace_packer *q = &t->q.packer;
    struct trace_packer *d = &t->d.packer;

    d->placing.words =
        sonde_trace_pool_append(&t->buffers[b], &q->event, trace_has(q->needs_time, b));
    d->needs_time &= ~trace_only(b);
    d->placed_source = q->event.source;
    d->placed_diverted = q->waiting.diverted;
    if (is_full(t, &t->buffers[b])) {
        close_buffer(t, b, SONDE_REASON_FULL);
    }
}

static void act(trace_model *t) {
    const struct trace_packer *q = &t->q.packer;
    struct trace_packer *d = &t->d.packer;
    const struct trace_closer *closer = &t->q.closer;

    d->placing = (struct trace_placing){0};
    if (event_may_act(t)) {
        d->just_assigned = false;
    }
    if (trace_closes(t->q.closer.decision)) {
        if (trace_has(q->open, closer->candidate)) { // it may have filled since it was chosen
            close_buffer(t, closer->candidate, closer->decision);
        }
    } else if (closer->decision == SONDE_REASON_REPORT) {
        d->placing.closing = (struct trace_closing){SONDE_REASON_REPORT, TRACE_REPORT_BUFFER};
        d->waiting.kind = NO_TOKEN;
    } else if (trace_has(q->open, q->target)) {
        place_event(t, q->target);
    } else if (t->wires.needs_buffer && q->spare != SONDE_NOBODY) {
        assign_buffer(t, q->spare);
    }
    if (q->waiting.kind == EPOCH) {
        d->waiting.kind = NO_TOKEN;
    }
}

static void take_next(trace_model *t) {
    struct trace_packer *d = &t->d.packer;
    d->waiting = t->q.order.next;
    d->target = SONDE_NOBODY;
    if (d->waiting.kind == EVENT) {
        d->event = *d->waiting.event;
        d->target = open_buffer_of(t, d->event.category);
    }
}

void sonde_trace_packer_step(trace_model *t) {
    const struct trace_packer *q = &t->q.packer;
    struct trace_packer *d = &t->d.packer;

    d->placed_source = SONDE_NOBODY;
    d->filled = q->placing.closing.reason == SONDE_REASON_FULL;
    if (t->q.control.age.tick) {
        age_buffers(t);
    }
    if (t->q.pool.ready) {
        act(t);
    }
    if (q->waiting.kind == EPOCH) {
        d->needs_time = UINT32_MAX;
    }
    if (t->wires.next_ready) {
        take_next(t);
    } else if (q->gave_way && !d->just_assigned) { // an event that has a new buffer must fill it
        d->waiting.kind = NO_TOKEN;
        d->target = SONDE_NOBODY;
    }
    d->gave_way = t->q.overflow.gives_way && d->waiting.diverted;
    if (q->spare == SONDE_NOBODY || trace_has(d->used, q->spare)) {
        d->spare = trace_first(~d->used & (uint32_t)sonde_mask(t->params.trace_buffers));
    }
    d->used &= ~trace_only(t->wires.unloaded);
}
