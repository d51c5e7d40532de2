// The trace's state, its trigger and its timers.
#include "sonde_trace_state.h"

enum { TICKS_AN_AGE = 4 };

void sonde_trace_control_outputs(trace_model *t) {
    const struct trace_control *q = &t->q.control;
    struct trace_wires *w = &t->wires;
    bool armed = q->state == SONDE_TRACE_STATE_RUNNING;
    bool told_to_stop =
        trace_commanded(t, SONDE_TRACE_COMMAND_STOP_MASK | SONDE_TRACE_COMMAND_ABORT_MASK);

    w->running = armed || q->state == SONDE_TRACE_STATE_TRIGGERED;
    w->has_stopped = q->state == SONDE_TRACE_STATE_STOPPING && w->stop_done;
    w->requests = trace_commanded(t, SONDE_TRACE_COMMAND_FLUSH_MASK) ? BY_FLUSH : 0;
    if (w->running && (q->causes & SONDE_TRACE_TRIGGERS_ERROR_MASK)) {
        w->requests |= BY_ERROR;
    }
    if (armed && q->fired != 0) {
        w->requests |= BY_TRIGGER;
    }
    if (w->running && (told_to_stop || q->at_limit)) {
        w->requests |= BY_STOP;
    }
}

// Each sweep loads them, until the trigger.
static void step_countdowns(trace_model *t) {
    const struct trace_control *q = &t->q.control;
    struct trace_control *d = &t->d.control;
    bool triggered = q->state == SONDE_TRACE_STATE_TRIGGERED;

    d->at_limit = triggered && trace_mode(t, SONDE_TRACE_MODE_RECORDER_MASK) &&
                  ((q->cycles_left == 0 && !trace_mode(t, SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK)) ||
                   (q->beats_left == 0 && !trace_mode(t, SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK)));
    if (triggered) {
        d->cycles_left--;
        d->beats_left -= t->q.ring.wrote_beat;
    } else if (trace_in_phase(t, PHASE_POST_CYCLES)) {
        d->cycles_left = t->q.sweep.settings.post_cycles;
    } else if (trace_in_phase(t, PHASE_POST_BYTES)) {
        d->beats_left = t->q.sweep.settings.post_bytes / (4 * t->beat_words);
    }
}

static void step_trigger(trace_model *t, const trace_inputs *in) {
    const struct trace_control *q = &t->q.control;
    struct trace_control *d = &t->d.control;
    bool armed = q->state == SONDE_TRACE_STATE_RUNNING;

    d->causes = SONDE_IN_FIELD(in->trigger_in && !q->trigger_in, SONDE_TRACE_TRIGGERS_INPUT) |
                SONDE_IN_FIELD(in->error_in && !q->error_in, SONDE_TRACE_TRIGGERS_ERROR) |
                SONDE_IN_FIELD(in->counter_trigger, SONDE_TRACE_TRIGGERS_COUNTER) |
                SONDE_IN_FIELD(trace_commanded(t, SONDE_TRACE_COMMAND_TRIGGER_MASK),
                               SONDE_TRACE_TRIGGERS_SOFTWARE);
    d->fired = d->causes & t->q.regs.triggers;
    d->error_in = in->error_in;
    d->trigger_in = in->trigger_in;
    d->trigger_out = t->wires.requests & BY_TRIGGER;

    // The time is followed until a trigger is seen, which is a cycle after it came.
    if (trace_commanded(t, SONDE_TRACE_COMMAND_START_MASK) || (armed && q->fired == 0)) {
        d->trigger_time = in->now;
    }
    if (trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK | SONDE_TRACE_COMMAND_START_MASK)) {
        d->trigger_causes = 0;
    } else if (armed) {
        d->trigger_causes = q->fired;
    }
}

void sonde_trace_control_step(trace_model *t, const trace_inputs *in) {
    const struct trace_control *q = &t->q.control;
    struct trace_control *d = &t->d.control;
    const struct trace_wires *w = &t->wires;

    sonde_model_timer_step(&d->age, w->set_age || t->q.regs.age == 0, t->q.regs.age / TICKS_AN_AGE);
    step_countdowns(t);
    step_trigger(t, in);
    if (trace_commanded(t, SONDE_TRACE_COMMAND_START_MASK)) {
        d->state = SONDE_TRACE_STATE_RUNNING;
    } else if (w->requests & BY_STOP) {
        d->state = SONDE_TRACE_STATE_STOPPING;
    } else if (w->requests & BY_TRIGGER) {
        d->state = SONDE_TRACE_STATE_TRIGGERED;
    } else if (w->has_stopped) {
        d->state = SONDE_TRACE_STATE_STOPPED;
    }

    bool winding_down = q->state != SONDE_TRACE_STATE_STOPPED || w->flushing;
    d->aborting =
        trace_commanded(t, SONDE_TRACE_COMMAND_ABORT_MASK) || (q->aborting && winding_down);
}
