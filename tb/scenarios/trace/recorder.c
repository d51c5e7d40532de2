// Triggers, and the flight recorder's stop.
#include "rig.h"

enum { CAUSE_LSB = 8, ALL_TRIGGERS = 15, LATE = 8 };

static unsigned pulses;

static void count_pulses(void *unused, const struct tb_pins *pins) {
    (void)unused;
    pulses += pins->out->trigger_out;
}

static void arm(enum rig_mode mode, uint32_t triggers, uint32_t bytes, uint32_t cycles) {
    tb_unobserve(count_pulses, NULL);
    tb_observe(count_pulses, NULL);
    pulses = 0;
    rig_open(4, mode);
    CHECK_OK(sonde_trace_set_triggers(&rig, triggers & ~(uint32_t)SONDE_BY_COUNTER, bytes, cycles));
    tb_write(SONDE_TRACE_TRIGGERS, triggers);
    sonde_trace_take_flags(&rig);
    rig_command(RIG_START);
}

struct times {
    uint64_t first, last;
};

// Returns when the trigger can have been.
static struct times fire(uint32_t cause) {
    uint64_t first = rig_time();
    if (cause == SONDE_BY_INPUT || cause == SONDE_BY_ERROR) {
        rig_pulse(cause == SONDE_BY_INPUT ? &tb_inputs()->trigger_in : &tb_inputs()->error_in);
        return (struct times){first, first};
    }
    if (cause == SONDE_BY_SOFTWARE) {
        rig_command(RIG_TRIGGER);
        return (struct times){first, rig_time()};
    }
    CHECK_OK(sonde_counter_clear(&rig, 0));
    CHECK_OK(sonde_counter_set_threshold(&rig, 0, 1, SONDE_ALERT_TRIGGER));
    CHECK_OK(sonde_counter_configure(&rig, 0, 0, SONDE_MODE_LOW));
    first = rig_time();
    CHECK_OK(sonde_counters_start(&rig));
    tb_wait(6 * (uint64_t)tb_params()->counters + 40);
    CHECK_OK(sonde_counters_stop(&rig));
    return (struct times){first, rig_time()};
}

static const struct sonde_capture_summary *await_stop(void) {
    TB_AWAIT(rig_phase() == SONDE_PHASE_STOPPED, RIG_PATIENCE);
    const struct sonde_capture_summary *summary = dump_check_region(&rig);
    CHECK(summary->flushed && (summary->report.causes & SONDE_CAPTURE_CAUSE_STOP) != 0);
    return summary;
}

static uint32_t causes_in_status(void) {
    return tb_read(SONDE_TRACE_STATUS) >> SONDE_TRACE_STATUS_TRIGGER_LSB;
}

static uint32_t next_cause(uint32_t cause) {
    return 2 * cause == SONDE_BY_COUNTER && tb_params()->counters == 0 ? 4 * cause : 2 * cause;
}

RECORDER_SCENARIO(each_trigger_stops_the_recorder_and_is_recorded, .verilator = TB_EVERY,
                  .icarus = TB_SMALL) {
    for (uint32_t cause = 1; cause < ALL_TRIGGERS; cause = next_cause(cause)) {
        arm(RIG_RECORDER, cause, SONDE_NO_LIMIT, 0);
        rig_offer(0, 0, 1, 5);
        tb_wait_events();
        struct times when = fire(cause);
        const struct sonde_capture_summary *summary = await_stop();
        CHECK_EQ(summary->report.causes >> CAUSE_LSB, cause);
        CHECK_RANGE(summary->report.trigger_time, when.first, when.last);
        CHECK(summary->events == 5 && pulses == 1 && causes_in_status() == cause);
        CHECK_EQ(rig_flags() & ~(uint32_t)SONDE_TRACE_FLUSHED,
                 SONDE_TRACE_TRIGGERED | SONDE_TRACE_ENDED);
    }
}

RECORDER_SCENARIO(trigger_that_is_not_enabled_does_nothing, .verilator = TB_NAMED) {
    for (uint32_t cause = 1; cause < ALL_TRIGGERS; cause = next_cause(cause)) {
        arm(RIG_RECORDER, ALL_TRIGGERS - cause, 0, 0);
        fire(cause);
        rig_settle();
        CHECK_EQ(tb_read(SONDE_TRACE_STATUS), SONDE_PHASE_RUNNING);
        CHECK(rig_finish()->report.trigger_time == 0 && pulses == 0);
    }
}

RECORDER_SCENARIO(trigger_needs_a_rising_edge_while_the_trace_runs, .verilator = TB_NAMED) {
    arm(RIG_RECORDER, ALL_TRIGGERS, 0, 0);
    rig_finish();
    fire(SONDE_BY_SOFTWARE);
    tb_inputs()->trigger_in = tb_inputs()->error_in = true;
    rig_command(RIG_START);
    rig_settle();
    tb_inputs()->trigger_in = tb_inputs()->error_in = false;
    rig_settle();
    CHECK(rig_phase() == SONDE_PHASE_RUNNING && pulses == 0);
    tb_inputs()->error_in = true;
    fire(SONDE_BY_INPUT);
    CHECK_EQ(await_stop()->report.causes >> CAUSE_LSB, SONDE_BY_INPUT | SONDE_BY_ERROR);
}

RECORDER_SCENARIO(only_the_first_trigger_after_each_start_counts, .verilator = TB_EVERY) {
    arm(RIG_RECORDER, ALL_TRIGGERS, SONDE_NO_LIMIT, 200);
    for (unsigned run = 1; run <= 6; run++) {
        uint32_t first = run % 2 ? SONDE_BY_INPUT : SONDE_BY_ERROR;
        bool *second = run % 2 ? &tb_inputs()->error_in : &tb_inputs()->trigger_in;
        uint64_t time = rig_time();
        *(run % 2 ? &tb_inputs()->trigger_in : &tb_inputs()->error_in) = true;
        tb_wait((run + 1) / 2);
        rig_pulse(second);
        tb_inputs()->trigger_in = tb_inputs()->error_in = false;
        fire(SONDE_BY_SOFTWARE);
        const struct sonde_capture_report *report = &await_stop()->report;
        CHECK(report->trigger_time == time && report->causes >> CAUSE_LSB == first);
        CHECK_EQ(pulses, run);
        rig_command(RIG_START);
        CHECK_EQ(tb_read(SONDE_TRACE_STATUS), SONDE_PHASE_RUNNING);
    }
    CHECK_EQ(rig_finish()->report.trigger_time, 0);
}

// Source 0 offers in every cycle and never waits, so the capture shows where it was turned off.
static uint64_t cycles_until_stop(uint32_t bytes, uint32_t cycles) {
    *tb_memory_profile() = tb_memory_fixed(0);
    arm(RIG_RECORDER, SONDE_BY_INPUT, bytes, cycles);
    tb_write(SONDE_TRACE_SOURCE_DROP, 1);
    tb_drive_traffic(&(struct tb_traffic){.sources = 1, .per_mille = 1000, .categories = 1});
    fire(SONDE_BY_INPUT);
    const struct sonde_capture_totals *all = &await_stop()->report.all;
    tb_drive_traffic(NULL);
    return all->offered - all->filtered;
}

RECORDER_SCENARIO(recorder_stops_so_many_cycles_after_its_trigger, .verilator = TB_EVERY) {
    static const uint32_t limits[] = {0,   1,   2,   7,   15,   16,   17,  255,
                                      256, 511, 512, 513, 1365, 2048, 4097};
    for (unsigned i = 0; i < sizeof limits / sizeof *limits; i++) {
        CHECK_RANGE(cycles_until_stop(i % 2 ? SONDE_NO_LIMIT : 1 << 20, limits[i]), limits[i],
                    limits[i] + LATE + 1);
    }
}

// The sweep keeps a limit's upper bits, as two half words.
RECORDER_SCENARIO(cycle_limit_borrows_across_bit_16, .verilator = TB_SMALL | TB_DEFAULT) {
    enum { LIMIT = 0x10123 };
    arm(RIG_RECORDER, SONDE_BY_INPUT, SONDE_NO_LIMIT, LIMIT);
    uint64_t fired = fire(SONDE_BY_INPUT).first;
    tb_wait(LIMIT - 100);
    CHECK_EQ(rig_phase(), SONDE_PHASE_TRIGGERED);
    CHECK_RANGE(await_stop()->report.time - fired, LIMIT, LIMIT + LATE + 2 * rig_sweep_cycles());
}

// Saturated sources are all ready at once only when they are off.
static void note_beats_while_on(void *beats, const struct tb_pins *pins) {
    if (pins->out->trace_ready != (1U << tb_params()->trace_sources) - 1) {
        *(uint64_t *)beats = tb_memory_totals()->write_beats;
    }
}

RECORDER_SCENARIO(recorder_stops_so_many_bytes_after_its_trigger, .verilator = TB_NAMED) {
    static const uint32_t limits[] = {0, 16, 256, 1008, 4096, 10912, 0x10120};
    uint64_t beat = tb_params()->axi_data_width / 8;
    static uint64_t beats_at_stop;
    tb_observe(note_beats_while_on, &beats_at_stop);
    *tb_memory_profile() = tb_memory_fixed(0);
    for (unsigned i = 0; i < sizeof limits / sizeof *limits; i++) {
        arm(RIG_RECORDER, SONDE_BY_INPUT, limits[i], i % 2 ? SONDE_NO_LIMIT : 1 << 20);
        rig_saturate(1);
        TB_AWAIT(witness_packets() > 4, RIG_PATIENCE);
        uint64_t beats = tb_memory_totals()->write_beats;
        fire(SONDE_BY_INPUT);
        await_stop();
        tb_drive_traffic(NULL);
        // The pins are some beats behind the ring's count, both at the trigger and at the stop.
        uint64_t slack = 2 * (uint64_t)LATE * beat;
        CHECK_RANGE((beats_at_stop - beats) * beat + slack, limits[i], limits[i] + 2 * slack);
    }
}

RECORDER_SCENARIO(recorder_stops_at_whichever_limit_comes_first, .verilator = TB_NAMED) {
    rig_without_compression();
    CHECK_RANGE(cycles_until_stop(8000, 100), 100, 100 + LATE + 1);
    CHECK_RANGE(cycles_until_stop(1600, 5000), 100, 1000);
}

RECORDER_SCENARIO(recorder_heeds_every_bit_of_its_limits_or_has_none, .verilator = TB_SMALL) {
    for (unsigned bit = 12; bit <= 32; bit++) {
        uint32_t limit = bit < 32 ? 1U << bit | 16 : SONDE_NO_LIMIT;
        arm(RIG_RECORDER, SONDE_BY_INPUT, limit, limit);
        if (bit == 32) {
            rig_finish();
            tb_write(SONDE_TRACE_POST_BYTES, 0);
            tb_write(SONDE_TRACE_POST_CYCLES, 0);
            rig_command(RIG_START);
        }
        fire(SONDE_BY_INPUT);
        rig_offer(0, 0, 1, 60);
        tb_wait_events();
        rig_settle();
        CHECK_EQ(rig_phase(), SONDE_PHASE_TRIGGERED);
        CHECK_EQ(rig_finish()->events, 60);
    }
}

RECORDER_SCENARIO(trigger_survives_when_the_ring_wraps_after_it, .verilator = TB_NAMED) {
    arm(RIG_RECORDER, SONDE_BY_INPUT, 6 * RIG_BLOCK, SONDE_NO_LIMIT);
    rig_saturate(0);
    struct times when = fire(SONDE_BY_INPUT);
    const struct sonde_capture_summary *summary = await_stop();
    CHECK(summary->first_time > when.first);
    CHECK_EQ(summary->report.trigger_time, when.first);
    CHECK_EQ(summary->report.causes >> CAUSE_LSB, SONDE_BY_INPUT);
}

RECORDER_SCENARIO(trigger_in_stream_mode_is_reported_and_stops_nothing, .verilator = TB_EVERY) {
    arm(RIG_STREAM, SONDE_BY_INPUT, 0, 0);
    rig_offer(0, 0, 0, 1);
    struct times when = fire(SONDE_BY_INPUT);
    rig_settle();
    CHECK_EQ(witness_packets(), 1);
    CHECK_EQ(witness_packet(0)->causes, SONDE_CAPTURE_CAUSE_TRIGGER | SONDE_CAPTURE_TRIGGER_INPUT);
    CHECK_EQ(rig_phase(), SONDE_PHASE_TRIGGERED);
    rig_offer(0, 0, 0, 1);
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK(summary->events == 2 && summary->report.trigger_time == when.first);

    rig_command(RIG_CLEAR);
    CHECK_EQ(causes_in_status(), 0);
}

RECORDER_SCENARIO(driver_fires_the_software_trigger, .verilator = TB_SMALL) {
    arm(RIG_RECORDER, SONDE_BY_SOFTWARE, SONDE_NO_LIMIT, 0);
    CHECK_OK(sonde_trace_trigger(&rig));
    CHECK_EQ(await_stop()->report.causes >> CAUSE_LSB, SONDE_BY_SOFTWARE);
}
