// Writes one report at a time, and puts its mark among the events in the cycle in which the tally
// takes its totals.
#include "sonde_trace_state.h"

enum {
    FIRST_CLAIM = 2, // the steps in which the report claims the pool, takes its time, and is marked
    TIME_STEP = 3,
    MARK_STEP = 4,
    OTHER_STEPS = 9,   // all steps, but for one for each word of the totals
    DROP_PAUSE = 4096, // cycles between reports of drops
};

void sonde_trace_report_outputs(trace_model *t) {
    const struct trace_report *q = &t->q.report;
    struct trace_wires *w = &t->wires;

    w->mark = q->step == MARK_STEP;
    w->report_claim = q->step >= FIRST_CLAIM && q->step < OTHER_STEPS + t->total_words;
    w->flushing = q->busy || q->pending != 0;
    w->flush_done = t->q.ring.report_done && q->mark_reason != SONDE_REASON_NONE;
    w->stop_done = t->q.ring.report_done && (q->causes & BY_STOP) != 0;
}

static unsigned reason_for(unsigned causes) {
    if (causes & BY_ERROR) {
        return SONDE_REASON_ERROR;
    }
    return causes & (BY_FLUSH | BY_STOP) ? SONDE_REASON_FLUSHED : SONDE_REASON_NONE;
}

static void begin(trace_model *t) {
    struct trace_report *d = &t->d.report;
    d->step = 1;
    d->busy = true;
    d->causes = d->pending;
    d->pending = 0;
    d->mark_reason = reason_for(d->causes);
    d->trigger_causes = t->q.control.trigger_causes;
}

static void write_head(trace_model *t, uint64_t now) {
    uint32_t *head = t->buffers[TRACE_REPORT_BUFFER].word;
    bool any_dropped = t->q.report.unreported || t->q.sources.fates[DROPPED] != 0;

    t->d.report.causes |= any_dropped ? BY_DROP : 0;
    head[SONDE_REPORT_HEAD_DROP_TIME_WORD] = any_dropped ? t->q.report.drop_time : 0;
    head[SONDE_REPORT_HEAD_TIME_LO_WORD] = (uint32_t)now;
    head[SONDE_REPORT_HEAD_TIME_HI_WORD] = (uint32_t)(now >> 32);
}

static void write_totals_and_tail(trace_model *t) {
    const struct trace_report *q = &t->q.report;
    uint32_t *totals = &t->buffers[TRACE_REPORT_BUFFER].word[SONDE_REPORT_HEAD_WORDS];
    uint32_t *tail = &totals[t->total_words];
    uint64_t trigger_time = q->trigger_causes != 0 ? t->q.control.trigger_time : 0;

    for (unsigned word = 0; word < t->total_words; word++) {
        totals[word] = sonde_trace_tally_word(t, word);
    }
    tail[SONDE_REPORT_TAIL_TRIGGER_TIME_LO_WORD] = (uint32_t)trigger_time;
    tail[SONDE_REPORT_TAIL_TRIGGER_TIME_HI_WORD] = (uint32_t)(trigger_time >> 32);
    tail[SONDE_REPORT_TAIL_CAUSES_WORD] =
        q->causes | TRACE_FIELD(SONDE_REPORT_TAIL_CAUSES_TRIGGERS, q->trigger_causes);
}

static void follow_drops(trace_model *t, uint64_t now) {
    const struct trace_report *q = &t->q.report;
    struct trace_report *d = &t->d.report;

    // `drop_time` follows the time until a drop is seen, which is a cycle after its offer.
    d->unreported = t->q.sources.fates[DROPPED] != 0 || (q->unreported && !t->wires.mark);
    if (q->step == TIME_STEP || !d->unreported) {
        d->drop_time = (uint32_t)now;
    }

    if (trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK)) {
        d->pause = 0;
    } else if (t->wires.mark && q->unreported) {
        d->pause = DROP_PAUSE;
    } else if (q->pause != 0 && !q->busy) {
        d->pause--;
    }
}

void sonde_trace_report_step(trace_model *t, const trace_inputs *in) {
    const struct trace_report *q = &t->q.report;
    struct trace_report *d = &t->d.report;
    bool wanted = q->pending != 0 || (q->unreported && q->pause == 0);

    if (q->step != 0) {
        d->step = q->step < OTHER_STEPS + t->total_words ? q->step + 1 : 0;
    }
    if (wanted && !q->busy && sonde_trace_tally_sweep_due(t)) {
        begin(t);
    } else if (t->q.ring.report_done) {
        d->busy = false;
    }
    d->pending |= t->wires.requests;

    if (q->step == TIME_STEP) {
        write_head(t, in->now);
    } else if (q->step == MARK_STEP) {
        write_totals_and_tail(t);
    }
    follow_drops(t, in->now);
}
