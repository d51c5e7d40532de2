// Decides which open buffer to close before it is full, and why, and when a report may pass. It
// looks at one buffer at a time, the candidate, and its view of the others is a cycle old.
#include "sonde_trace_state.h"

static unsigned most_ahead(const trace_model *t) {
    return t->params.trace_buffers < 12 ? t->params.trace_buffers / 2 : 6;
}

// One buffer when an event is starved of one, and more ahead of need while the queues back up.
static bool eviction_wanted(const trace_model *t) {
    const struct trace_closer *q = &t->q.closer;
    return (q->starved && q->ahead == 0) || (q->backed_up && q->ahead < most_ahead(t));
}

static void follow_evictions(trace_model *t) {
    const struct trace_closer *q = &t->q.closer;
    struct trace_closer *d = &t->d.closer;
    const struct trace_packer *packer = &t->q.packer;
    bool all_open = packer->open == sonde_mask(t->params.trace_buffers);
    bool evicted_one = q->decision == SONDE_REASON_EVICTED && t->q.pool.ready;
    bool assigned_one = packer->just_assigned && !q->was_assigned;

    d->starved = t->wires.needs_buffer && all_open;
    d->crowded = t->q.sources.crowded != 0;
    d->backed_up =
        (q->backed_up || (q->starved && q->crowded)) && t->wires.backlog && !packer->filled;
    d->was_assigned = packer->just_assigned;

    if (evicted_one && !assigned_one) {
        d->ahead += q->ahead < most_ahead(t);
    } else if (assigned_one && !evicted_one) {
        d->ahead -= q->ahead > 0;
    } else if (q->starved && all_open) {
        d->ahead = 0;
    }
}

static unsigned decide(const trace_model *t) {
    const struct trace_packer *packer = &t->q.packer;
    int candidate = t->q.closer.candidate;
    bool at_mark = packer->waiting.kind == MARK;
    bool flushing = at_mark && t->q.report.mark_reason != SONDE_REASON_NONE;

    // A buffer that was just assigned is empty, and must get its event first.
    if (trace_has(packer->open, candidate) && !packer->just_assigned) {
        if (flushing) {
            return t->q.report.mark_reason;
        }
        if (trace_has(packer->aged, candidate)) {
            return SONDE_REASON_AGED;
        }
        if (eviction_wanted(t)) {
            return SONDE_REASON_EVICTED;
        }
    }
    return at_mark && !(flushing && packer->open != 0) ? SONDE_REASON_REPORT : SONDE_REASON_NONE;
}

void sonde_trace_closer_step(trace_model *t) {
    const struct trace_closer *q = &t->q.closer;
    struct trace_closer *d = &t->d.closer;
    const struct trace_packer *packer = &t->q.packer;

    follow_evictions(t);
    if (q->decision == SONDE_REASON_NONE) {
        d->decision = decide(t);
    } else if (t->q.pool.ready) {
        d->decision = SONDE_REASON_NONE;
    }

    bool better_elsewhere = (q->any_open && !trace_has(packer->open, q->candidate)) ||
                            (q->any_aged && !trace_has(packer->aged, q->candidate));
    if (!trace_closes(d->decision) && (trace_closes(q->decision) || better_elsewhere)) {
        d->candidate = (q->candidate + 1) % (int)t->params.trace_buffers;
    }
    d->any_open = packer->open != 0;
    d->any_aged = (packer->open & packer->aged) != 0;
}
