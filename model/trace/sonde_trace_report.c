// Writes one report at a time, and puts its mark among the events in the cycle in which the sweep
// takes its totals. The final report takes the same steps, but has no mark and no drops.
#include "sonde_trace_state.h"

enum {
    TIME_STEP = PHASE_TIME - PHASE_REPORT,
    MARK_STEP = PHASE_CAPTURE - PHASE_REPORT,
    HEAD_CLAIMS = 3,   // for the words before the totals
    DROP_PAUSE = 4096, // cycles, at least, between reports of drops
};

// It ends in the next sweep, with the causes.
static unsigned last_step(const trace_model *t) {
    return t->sweep_cycles + TIME_STEP;
}

// A word comes in every other cycle, but for a gap in which the sweep passes the settings.
static bool claims_pool(const trace_model *t) {
    unsigned phase = PHASE_REPORT + t->q.report.step;
    return phase > PHASE_CAPTURE && phase % 2 == 0 &&
           (phase < PHASE_CAPTURE + 2 * HEAD_CLAIMS || phase >= PHASE_TOTALS);
}

void sonde_trace_report_outputs(trace_model *t) {
    const struct trace_report *q = &t->q.report;
    struct trace_wires *w = &t->wires;

    w->mark = q->step == MARK_STEP && !q->is_final;
    w->final_composed = q->step == last_step(t) && q->is_final;
    w->report_claim = claims_pool(t);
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

static void begin(trace_model *t, bool is_final) {
    struct trace_report *d = &t->d.report;
    d->step = 1;
    d->is_final = is_final;
    d->trigger_causes = t->q.control.trigger_causes;
    if (!is_final) {
        d->busy = true;
        d->causes = d->pending;
        d->pending = 0;
        d->mark_reason = reason_for(d->causes);
    }
}

static uint32_t *room(const trace_model *t) {
    return t->buffers[t->q.report.is_final ? TRACE_FINAL_BUFFER : TRACE_REPORT_BUFFER].word;
}

static uint32_t causes_to_write(const trace_model *t) {
    const struct trace_report *q = &t->q.report;
    bool inexact = t->q.overflow.overflowing && (q->causes & BY_STOP) == 0;
    return q->is_final ? BY_STOP
                       : q->causes | SONDE_IN_FIELD(inexact, SONDE_REPORT_TAIL_CAUSES_OVERFLOW);
}

static void write_head(trace_model *t, uint64_t now) {
    uint32_t *head = room(t);
    bool any_dropped =
        !t->q.report.is_final && (t->q.report.unreported || t->q.sources.fates[DROPPED] != 0);

    t->d.report.causes |= any_dropped ? BY_DROP : 0;
    head[SONDE_REPORT_HEAD_DROP_TIME_WORD] = any_dropped ? t->q.report.drop_time : 0;
    head[SONDE_REPORT_HEAD_TIME_LO_WORD] = (uint32_t)now;
    head[SONDE_REPORT_HEAD_TIME_HI_WORD] = (uint32_t)(now >> 32);
}

static void write_totals_and_tail(trace_model *t) {
    const struct trace_report *q = &t->q.report;
    uint32_t *totals = &room(t)[SONDE_REPORT_HEAD_WORDS];
    uint32_t *tail = &totals[t->total_words];
    uint64_t trigger_time = q->trigger_causes != 0 ? t->q.control.trigger_time : 0;

    for (unsigned word = 0; word < t->total_words; word++) {
        totals[word] = sonde_trace_sweep_word(t, word);
    }
    tail[SONDE_REPORT_TAIL_TRIGGER_TIME_LO_WORD] = (uint32_t)trigger_time;
    tail[SONDE_REPORT_TAIL_TRIGGER_TIME_HI_WORD] = (uint32_t)(trigger_time >> 32);
    tail[SONDE_REPORT_TAIL_CAUSES_WORD] =
        causes_to_write(t) | SONDE_IN_FIELD(q->trigger_causes, SONDE_REPORT_TAIL_CAUSES_TRIGGERS);
}

static void follow_drops(trace_model *t, uint64_t now) {
    const struct trace_report *q = &t->q.report;
    struct trace_report *d = &t->d.report;

    // `drop_time` follows the time until a drop is seen, which is a cycle after its offer. The
    // overflow's drops are seen late, so for those it stays where the overflow began.
    d->unreported = t->q.sources.fates[DROPPED] != 0 || (q->unreported && !t->wires.mark);
    bool takes_drops = q->step == TIME_STEP && !q->is_final;
    if ((takes_drops || !d->unreported) && !t->q.overflow.overflowing) {
        d->drop_time = (uint32_t)now;
    }

    if (trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK)) {
        d->pause = 0;
    } else if (t->wires.mark && q->unreported) {
        d->pause = DROP_PAUSE / t->sweep_cycles + 1;
    } else if (q->pause != 0 && !q->busy && trace_in_phase(t, PHASE_REPORT)) {
        d->pause--;
    }
}

void sonde_trace_report_step(trace_model *t, const trace_inputs *in) {
    const struct trace_report *q = &t->q.report;
    struct trace_report *d = &t->d.report;
    bool wanted = q->pending != 0 || (q->unreported && q->pause == 0);
    bool stop_waits = (q->pending & BY_STOP) && t->q.overflow.overflowing; // for exact totals
    bool final_wanted = t->q.final.state == FINAL_COMPOSING;

    d->busy &= !t->q.ring.report_done;
    if (q->step != 0) {
        d->step = q->step < last_step(t) ? q->step + 1 : 0;
    } else if (trace_in_phase(t, PHASE_REPORT) &&
               (final_wanted || (wanted && !q->busy && !stop_waits))) {
        begin(t, final_wanted);
    }
    d->pending |= t->wires.requests;

    if (q->step == TIME_STEP) {
        write_head(t, in->now);
    } else if (q->step == MARK_STEP) {
        write_totals_and_tail(t);
    }
    follow_drops(t, in->now);
}
