// The trace's state, its trigger and its timers.
#include "sonde_regs.h"
#include "sonde_trace_state.h"

void sonde_trace_control_outputs(trace_model *t) {
    const struct trace_control *q = &t->q.control;
    const struct trace_regs *regs = &t->q.regs;
    struct trace_wires *w = &t->wires;

    w->running = q->state == RUNNING || q->state == TRIGGERED;
    w->has_stopped = q->state == STOPPING && w->stop_done;

    bool over = regs->recorder && ((q->cycles.tick && !regs->no_cycle_limit) ||
                                   (q->bytes.tick && !regs->no_byte_limit));
    bool halt = w->running && (regs->stop || regs->abort || over);
    bool fire = q->state == RUNNING && q->fired_q != 0;
    bool error = w->running && q->error_rose_q;
    w->request =
        (uint8_t)(regs->flush * BY_FLUSH | error * BY_ERROR | fire * BY_TRIGGER | halt * BY_STOP);
}

void sonde_trace_control_step(trace_model *t, const trace_inputs *in) {
    const struct trace_control *q = &t->q.control;
    struct trace_control *d = &t->d.control;
    const struct trace_regs *regs = &t->q.regs;
    const struct trace_wires *w = &t->wires;

    bool untriggered = q->state != TRIGGERED;
    sonde_model_timer_step(&d->cycles, untriggered, true, regs->post_cycles);
    sonde_model_timer_step(&d->bytes, untriggered, t->q.ring.wrote_beat,
                           untriggered ? 0 : regs->post_bytes / (4 * t->beat_words));
    sonde_model_timer_step(&d->age, w->set_age || !q->ageing_q, true, regs->age / 4);
    d->ageing_q = regs->age != 0;

    bool error_rises = in->error_in && !q->error_was_q;
    bool trigger_rises = in->trigger_in && !q->trigger_was_q;
    d->error_was_q = in->error_in;
    d->trigger_was_q = in->trigger_in;
    d->error_rose_q = error_rises;
    d->fired_q = regs->triggers & (trigger_rises * SONDE_TRACE_TRIGGERS_INPUT_MASK |
                                   error_rises * SONDE_TRACE_TRIGGERS_ERROR_MASK |
                                   in->counter_trigger * SONDE_TRACE_TRIGGERS_COUNTER_MASK |
                                   regs->software_trigger * SONDE_TRACE_TRIGGERS_SOFTWARE_MASK);
    d->trigger_out = w->request & BY_TRIGGER;

    if (regs->start || (q->state == RUNNING && q->fired_q == 0)) {
        d->trigger_time = in->now;
    }
    if (q->state == RUNNING) {
        d->trigger_causes = q->fired_q;
    }
    if (regs->clear || regs->start) {
        d->trigger_causes = 0;
    }

    if (regs->start) {
        d->state = RUNNING;
    } else if (w->request & BY_STOP) {
        d->state = STOPPING;
    } else if (w->request & BY_TRIGGER) {
        d->state = TRIGGERED;
    } else if (w->has_stopped) {
        d->state = STOPPED;
    }
    d->discard = regs->abort || (q->discard && (q->state != STOPPED || w->flushing));
}
