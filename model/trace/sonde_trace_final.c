// Sends the final report: the totals of a stop or an abort that meets a full ring.
#include "sonde_trace_state.h"

static enum trace_final_state next_state(const trace_model *t, const trace_inputs *in) {
    const struct trace_wires *w = &t->wires;
    bool enabled = in->format_2 && trace_mode(t, SONDE_TRACE_MODE_FINAL_REPORT_MASK);

    switch (t->q.final.state) {
    case FINAL_NOT_OWED:
        return enabled && (w->requests & BY_STOP) ? FINAL_OWED : FINAL_NOT_OWED;
    case FINAL_OWED:
        if (w->ring_is_full) {
            return FINAL_COMPOSING;
        }
        return w->has_stopped ? FINAL_NOT_OWED : FINAL_OWED;
    case FINAL_COMPOSING:
        return w->final_composed ? FINAL_READING : FINAL_COMPOSING;
    case FINAL_READING:
        return FINAL_SENDING;
    case FINAL_SENDING:
        return w->port_is_free && t->q.final.beat.last ? FINAL_ANSWER_DUE : FINAL_SENDING;
    default:
        return w->report_answered ? FINAL_NOT_OWED : FINAL_ANSWER_DUE;
    }
}

void sonde_trace_final_step(trace_model *t, const trace_inputs *in) {
    const struct trace_final *q = &t->q.final;
    struct trace_final *d = &t->d.final;

    d->state = next_state(t, in);
    if (d->state != FINAL_SENDING) {
        d->next_word = 0;
    } else if (q->state == FINAL_READING || t->wires.port_is_free) {
        struct trace_closing report = {SONDE_REASON_REPORT, TRACE_FINAL_BUFFER};
        d->beat = sonde_trace_packet_beat(t, report, q->next_word);
        d->next_word += t->beat_words;
    }
}
