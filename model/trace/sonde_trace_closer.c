// Decides which open buffer to close before it is full, and why.
#include "sonde_trace_state.h"

void sonde_trace_closer_step(trace_model *t) {
    const struct trace_closer *q = &t->q.closer;
    struct trace_closer *d = &t->d.closer;
    const struct trace_packer *packer = &t->q.packer;
    enum trace_reason mark_reason = t->q.report.mark_reason;
    unsigned buffers = t->params.trace_buffers;
    unsigned most_ahead = buffers < 12 ? buffers / 2 : 6;
    bool go = t->q.pool.go;

    bool all_open = packer->open == sonde_mask(buffers);
    bool on_open = trace_bit(packer->open, q->hand);
    bool on_aged = trace_bit(packer->aged, q->hand);
    bool flushing = packer->mark_q && mark_reason != NO_REASON;
    bool evicting =
        (q->starving_q && q->ahead_q == 0) || (q->pressure_q && q->ahead_q < most_ahead);
    bool vacant = !q->close && !q->report;
    bool choose = vacant && !packer->assigned_q && on_open && (flushing || on_aged || evicting);

    d->starving_q = packer->event_q && !t->wires.hit && all_open;
    d->pressure_q =
        (q->pressure_q || (q->starving_q && q->crowded_q)) && t->wires.backlog && !packer->filled_q;
    d->crowded_q = t->q.sources.crowded != 0;
    d->any_open_q = packer->open != 0;
    d->any_aged_q = (packer->open & packer->aged) != 0;
    d->was_assigned_q = packer->assigned_q;

    bool used_one = packer->assigned_q && !q->was_assigned_q;
    bool evicted_one = q->close && go && q->reason == EVICTED;
    if (evicted_one && !used_one) {
        d->ahead_q += q->ahead_q < most_ahead;
    } else if (used_one && !evicted_one) {
        d->ahead_q -= q->ahead_q > 0;
    } else if (q->starving_q && all_open) {
        d->ahead_q = 0;
    }

    bool searching = !choose && q->any_open_q && (!on_open || (q->any_aged_q && !on_aged));
    if (q->close ? go : searching) {
        d->hand = q->hand + 1 == (int)buffers ? 0 : q->hand + 1;
    }

    if (!vacant) {
        d->close = q->close && !go;
        d->report = q->report && !go;
    } else if (choose) {
        d->close = true;
        d->reason = flushing ? mark_reason : on_aged ? AGED : EVICTED;
    } else {
        d->report = packer->mark_q && !(flushing && packer->open != 0);
        d->reason = REPORT;
    }
}
