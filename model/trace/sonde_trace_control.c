// The trace's state, its trigger and its timers.
#include "sonde_trace_state.h"

enum { TICKS_AN_AGE = 4 };

static bool at_limit(const trace_model *t) {
    const struct trace_control *q = &t->q.control;
    return trace_mode(t, SONDE_TRACE_MODE_RECORDER_MASK) &&
           ((q->cycles.tick && !trace_mode(t, SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK)) ||
            (q->bytes.tick && !trace_mode(t, SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK)));
}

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
    if (w->running && (told_to_stop || at_limit(t))) {
        w->requests |= BY_STOP;
    }
}

static void step_timers(trace_model *t) {
    struct trace_control *d = &t->d.control;
    const struct trace_regs *regs = &t->q.regs;
    bool untriggered = t->q.control.state != SONDE_TRACE_STATE_TRIGGERED;

    sonde_model_timer_step(&d->cycles, untriggered, true, regs->post_cycles);
    sonde_model_timer_step(&d->bytes, untriggered, t->q.ring.wrote_beat,
                           untriggered ? 0 : regs->post_bytes / (4 * t->beat_words));
    sonde_model_timer_step(&d->age, t->wires.set_age || !t->q.control.ageing, true,
                           regs->age / TICKS_AN_AGE);
    d->ageing = regs->age != 0;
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

    step_timers(t);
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
