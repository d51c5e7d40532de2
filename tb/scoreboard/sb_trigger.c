#include "sb_trigger.h"

#include <string.h>

enum {
    INPUT = SONDE_TRACE_TRIGGERS_INPUT_MASK,
    ERROR = SONDE_TRACE_TRIGGERS_ERROR_MASK,
    COUNTER = SONDE_TRACE_TRIGGERS_COUNTER_MASK,
    SOFTWARE = SONDE_TRACE_TRIGGERS_SOFTWARE_MASK,
    CAUSES = 4,
    REPORT_DELAY = 2, // a report that began before the pulse may have a time this much later
    STOP_DELAY = 8,   // by which the recorder may stop late
};

static uint64_t *cause_bin(unsigned bit) {
    static const char *const names[CAUSES] = {"input", "error", "counter", "software"};
    return tb_bin("trigger.%s", names[bit]);
}

void sb_trigger_declare_bins(void) {
    for (unsigned bit = 0; bit < CAUSES; bit++) {
        cause_bin(bit);
    }
}

static void plan_stop(struct scoreboard *sb, const struct sb_trigger *trigger) {
    struct sb_span stop = {SB_NEVER, SB_NEVER};
    if ((trigger->mode & SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK) == 0) {
        uint64_t cycle = sb->cycle + trigger->post_cycles;
        stop = (struct sb_span){cycle - sb_min(cycle, SB_TRIGGER_DELAY), cycle + STOP_DELAY + 1};
    }
    if ((trigger->mode & SONDE_TRACE_MODE_NO_BYTE_LIMIT_MASK) == 0) {
        stop.first = sb->cycle;
    }
    sb_sources_stop_within(sb, stop);
}

static void fire(struct scoreboard *sb, struct sb_trigger *trigger) {
    unsigned causes = 0;
    for (unsigned i = 0; i < SB_TRIGGER_DELAY; i++) {
        causes |= trigger->recent[i].causes;
    }
    bool starting = sb_is_writing(sb, SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_START_MASK);
    SB_REQUIRE(causes != 0, "trigger_out is high without an enabled trigger");
    SB_REQUIRE(trigger->armed || starting, "trigger_out is high, but the trigger is not armed");
    if (trigger->firing.fired) {
        trigger->earlier = trigger->firing;
    }
    trigger->armed = false;
    trigger->due = 0;
    trigger->firing = (struct sb_firing){.fired = true, .pulse_cycle = sb->cycle};
    memcpy(trigger->firing.moment, trigger->recent, sizeof trigger->recent);
    sb_sources_set_triggered(sb, true);
    if (sb_stream_state(sb)->recorder) {
        plan_stop(sb, trigger);
    }
}

static void expect_pulse(struct scoreboard *sb, struct sb_trigger *trigger, unsigned causes) {
    if ((causes & trigger->enabled) != 0 && trigger->armed && trigger->due == 0 &&
        sb_sources_surely_running(sb)) {
        trigger->due = sb->cycle + SB_TRIGGER_DELAY;
    }
}

bool sb_trigger_cycle(struct scoreboard *sb, struct sb_trigger *trigger, const struct tb_pins *pins,
                      bool error_rose) {
    unsigned rose =
        (pins->in->trigger_in && !trigger->trigger_in ? INPUT : 0) | (error_rose ? ERROR : 0);
    trigger->trigger_in = pins->in->trigger_in;
    bool changing = sb->writing != NULL && sb->writing->address == SONDE_TRACE_TRIGGERS;
    unsigned causes = rose | (sb->params.counters != 0 ? COUNTER : 0);
    if (sb_is_writing(sb, SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_TRIGGER_MASK)) {
        causes |= SOFTWARE;
    }
    causes &= trigger->enabled | (changing ? sb->writing->data : 0);
    trigger->recent[sb->cycle % SB_TRIGGER_DELAY] = (struct sb_moment){sb->time, (uint8_t)causes};
    if (rose != 0) {
        sb->stirred = sb->cycle;
        expect_pulse(sb, trigger, changing ? 0 : rose);
    }
    if (pins->out->trigger_out) {
        fire(sb, trigger);
    }
    if (sb->cycle <= trigger->firing.pulse_cycle + REPORT_DELAY) {
        trigger->firing.named_after = sb->time;
    }
    SB_REQUIRE(sb->cycle != trigger->due, "an enabled trigger did not pulse trigger_out");
    return pins->out->trigger_out;
}

static void command(struct scoreboard *sb, struct sb_trigger *trigger,
                    const struct sb_access *access) {
    bool fired_meanwhile =
        trigger->firing.fired && trigger->firing.pulse_cycle >= access->span.first;
    if ((access->data & SONDE_TRACE_COMMAND_CLEAR_MASK) != 0) {
        trigger->firing.fired = trigger->earlier.fired = trigger->armed = false;
    }
    if ((access->data & SONDE_TRACE_COMMAND_START_MASK) != 0 && !fired_meanwhile) {
        trigger->earlier = trigger->firing;
        trigger->firing.fired = false;
        trigger->armed = true;
        sb_sources_set_triggered(sb, false);
        sb_sources_stop_within(sb, (struct sb_span){SB_NEVER, SB_NEVER});
    }
    if ((access->data & SONDE_TRACE_COMMAND_TRIGGER_MASK) != 0) {
        expect_pulse(sb, trigger, SOFTWARE);
    }
}

void sb_trigger_write(struct scoreboard *sb, struct sb_trigger *trigger,
                      const struct sb_access *access) {
    if (access->address == SONDE_TRACE_COMMAND) {
        command(sb, trigger, access);
    } else if (access->address == SONDE_TRACE_TRIGGERS) {
        trigger->enabled = sb->params.no_recorder ? 0 : access->data;
    } else if (access->address == SONDE_TRACE_MODE) {
        trigger->mode = access->data;
    } else if (access->address == SONDE_TRACE_POST_CYCLES) {
        trigger->post_cycles = access->data;
    }
}

// The first report to name a firing fixes what all later ones must repeat.
static bool names(struct sb_firing *firing, const struct sb_report *report) {
    if (firing->fired && !firing->reported) {
        unsigned causes = 0;
        for (unsigned i = 0; i < SB_TRIGGER_DELAY; i++) {
            causes |= firing->moment[i].time == report->trigger_time ? firing->moment[i].causes : 0;
        }
        firing->reported = (report->trigger_causes & ~causes) == 0;
        firing->time = report->trigger_time;
        firing->causes = report->trigger_causes;
        for (unsigned bit = 0; bit < CAUSES && firing->reported; bit++) {
            *cause_bin(bit) += firing->causes >> bit & 1;
        }
    }
    return firing->fired && firing->reported && firing->time == report->trigger_time &&
           firing->causes == report->trigger_causes;
}

void sb_trigger_check_report(struct sb_trigger *trigger, const struct sb_report *report) {
    if (report->trigger_causes != 0) {
        SB_REQUIRE(names(&trigger->firing, report) ||
                       (!trigger->firing.reported && names(&trigger->earlier, report)),
                   "a report has trigger causes 0x%x at time %" PRIu64 ", which did not fire then",
                   report->trigger_causes, report->trigger_time);
        return;
    }
    bool after = trigger->firing.fired && report->time > trigger->firing.named_after;
    SB_REQUIRE(report->trigger_time == 0 && (report->causes & SB_CAUSE_TRIGGER) == 0 && !after,
               "the report of time %" PRIu64 " does not name the trigger's cause", report->time);
}
