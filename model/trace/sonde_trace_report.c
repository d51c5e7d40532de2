// Writes one report at a time into the pool, and puts its mark among the events at the edge at
// which the tally's totals are taken.
#include "sonde_trace_state.h"

void sonde_trace_report_outputs(trace_model *t) {
    const struct trace_report *q = &t->q.report;
    struct trace_wires *w = &t->wires;

    w->mark = q->step_q == TIME_LO;
    w->hold = q->step_q >= HOLDING && q->step_q < CAUSES;
    w->flushing = q->busy_q || q->pending_q != 0;
    w->flush_done = t->q.ring.report_done && q->mark_reason != NO_REASON;
    w->stop_done = t->q.ring.report_done && (q->causes_q & BY_STOP);
}

static bool any_dropped(const trace_model *t) {
    return t->q.report.dropped_q || t->q.sources.fates[DROPPED] != 0;
}

static uint32_t report_word(const trace_model *t) {
    const struct trace_report *q = &t->q.report;
    uint64_t trigger_time = q->trigger_causes_q != 0 ? t->q.control.trigger_time : 0;

    switch (q->step_q) {
    case DROP_TIME:
        return any_dropped(t) ? q->drop_time_q : 0;
    case TIME_LO:
        return (uint32_t)q->time_q;
    case TIME_HI:
        return (uint32_t)(q->time_q >> 32);
    case TOTALS:
        return t->q.tally.total;
    case TRIGGER_LO:
        return (uint32_t)trigger_time;
    case TRIGGER_HI:
        return (uint32_t)(trigger_time >> 32);
    default:
        return (uint32_t)(q->trigger_causes_q << 8 | q->causes_q | q->drop_cause_q * BY_DROP);
    }
}

static enum trace_reason reason_for(unsigned causes) {
    if (causes & BY_ERROR) {
        return ERROR;
    }
    return causes & (BY_FLUSH | BY_STOP) ? FLUSHED : NO_REASON;
}

void sonde_trace_report_step(trace_model *t, const trace_inputs *in) {
    const struct trace_report *q = &t->q.report;
    struct trace_report *d = &t->d.report;
    const struct trace_wires *w = &t->wires;

    bool paused = q->pause_q < TRACE_DROP_PAUSE;
    if (w->soon && !q->busy_q && (q->pending_q != 0 || (q->dropped_q && !paused))) {
        d->step_q = STARTED;
        d->busy_q = true;
        d->pending_q = 0;
        d->causes_q = q->pending_q;
        d->mark_reason = reason_for(q->pending_q);
        d->trigger_causes_q = t->q.control.trigger_causes;
        d->report_addr = (uint16_t)(t->report_addr + 1);
    } else if (t->q.ring.report_done) {
        d->busy_q = false;
    }
    d->pending_q |= w->request;

    if (q->step_q >= DROP_TIME && q->step_q != GAP) {
        t->pool[d->report_addr++] = report_word(t);
    }
    if (q->step_q != NO_STEP && (q->step_q != TOTALS || w->total_last)) {
        d->step_q = q->step_q == CAUSES ? NO_STEP : q->step_q + 1;
    }

    // `drop_time_q` follows the time until a drop is seen, which is a cycle after its offer.
    bool dropped = t->q.sources.fates[DROPPED] != 0;
    d->dropped_q = dropped || (q->dropped_q && !w->mark);
    if (q->step_q == DROP_TIME || !d->dropped_q) {
        d->drop_time_q = (uint32_t)in->now;
    }
    if (q->step_q == DROP_TIME) {
        d->time_q = in->now;
        d->drop_cause_q = any_dropped(t);
    }

    if (t->q.regs.clear) {
        d->pause_q = TRACE_DROP_PAUSE;
    } else if (w->mark && q->dropped_q) {
        d->pause_q = 0;
    } else if (paused && !q->busy_q) {
        d->pause_q++;
    }
}
