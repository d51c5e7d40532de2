// Flushes by software and by the error input.
#include "rig.h"

// Puts an event into each buffer that a category can be found for. Returns how many.
static unsigned open_buffers(void) {
    unsigned count = tb_params()->trace_buffers;
    count = count < rig_categories() ? count : rig_categories();
    for (unsigned category = 0; category < count; category++) {
        rig_offer(0, category, 0, 1);
    }
    tb_wait_events();
    return count;
}

TRACE_SCENARIO(error_input_flushes_every_buffer_on_its_rising_edge_only, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    unsigned opened = open_buffers();
    tb_inputs()->error_in = true;
    TB_AWAIT(witness_count(SCOREBOARD_REPORT) == 1, RIG_PATIENCE);
    CHECK_EQ(witness_count(SCOREBOARD_ERROR), opened);
    CHECK_EQ(witness_report(UINT32_MAX)->causes, SONDE_CAPTURE_CAUSE_ERROR);

    open_buffers();
    rig_settle();
    tb_inputs()->error_in = false;
    rig_settle();
    CHECK_EQ(witness_packets(), opened + 1);
    CHECK_EQ(rig_phase(), SONDE_PHASE_RUNNING);
    CHECK_EQ(rig_finish()->packets[SONDE_CAPTURE_FLUSHED], opened);
}

TRACE_SCENARIO(error_input_does_nothing_unless_the_trace_runs, .verilator = TB_NAMED) {
    rig_open(RIG_ROOMY, RIG_STREAM);
    rig_pulse(&tb_inputs()->error_in);
    tb_inputs()->error_in = true;
    rig_command(RIG_START);
    rig_settle();
    CHECK_EQ(witness_packets(), 0);
    tb_inputs()->error_in = false;
    rig_finish();
    rig_pulse(&tb_inputs()->error_in);
    rig_settle();
    CHECK_EQ(witness_packets(), 1);
}

// One event comes in each cycle around the edge.
TRACE_SCENARIO(error_flush_covers_the_event_of_its_own_cycle, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned before = 0; before < 8; before++) {
        rig_offer(0, 0, 0, 1);
        tb_wait(before);
        rig_pulse(&tb_inputs()->error_in);
        TB_AWAIT(witness_count(SCOREBOARD_REPORT) > before, RIG_PATIENCE);
        CHECK_EQ(witness_events(), before + 1);
        rig_settle();
    }
    CHECK_EQ(rig_finish()->packets[SONDE_CAPTURE_ERROR], 8);
}

TRACE_SCENARIO(flush_covers_events_that_are_still_queued, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned by_error = 0; by_error < 2; by_error++) {
        rig_jam();
        for (unsigned source = 1; source < tb_params()->trace_sources; source++) {
            rig_offer(source, tb_below(rig_categories()), 1, tb_params()->trace_queue_depth);
        }
        rig_settle();
        uint64_t accepted = tb_events_taken();
        if (by_error) {
            rig_pulse(&tb_inputs()->error_in);
        } else {
            rig_command(RIG_FLUSH);
        }
        tb_wait(20);
        rig_release();
        TB_AWAIT(witness_count(SCOREBOARD_REPORT) > by_error, RIG_PATIENCE);
        CHECK_RANGE(witness_events(), accepted, tb_events_taken());
        rig_settle();
    }
    rig_finish();
}

TRACE_SCENARIO(flush_ends_while_sources_stay_saturated, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, rig_best_mode());
    rig_saturate(0);
    for (unsigned round = 0; round < 3; round++) {
        tb_wait(tb_below(300));
        uint64_t accepted = tb_events_taken();
        rig_command(RIG_FLUSH);
        CHECK_OK(sonde_trace_wait(&rig));
        CHECK(witness_report(SONDE_CAPTURE_CAUSE_FLUSH)->all.offered >= accepted);
    }
    tb_drive_traffic(NULL);
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK_EQ(summary->events + summary->overwritten, tb_events_taken());
}

// Memory makes each beat visible as late as it may.
TRACE_SCENARIO(flush_is_done_only_when_all_of_it_is_in_memory, .verilator = TB_EVERY,
               .icarus = TB_DEFAULT) {
    tb_memory_profile()->posts_writes = true;
    rig_start(RIG_ROOMY, RIG_STREAM);
    CHECK_OK(sonde_trace_irq_enable(&rig, SONDE_TRACE_FLUSHED));
    CHECK_OK(sonde_irq_enable(&rig, SONDE_ON_TRACE));
    for (unsigned round = 1; round <= tb_scaled(3); round++) {
        rig_offer(0, 0, 0, 1);
        tb_wait_events();
        uint64_t head = rig_head();
        tb_memory_stall(TB_B, UINT32_MAX);
        rig_command(RIG_FLUSH);
        rig_settle();
        CHECK(rig_flushing() && rig_flags() == 0 && rig_head() == head);
        CHECK(!tb_outputs()->irq && !tb_outputs()->idle);
        rig_release();
        TB_AWAIT(tb_outputs()->irq, RIG_PATIENCE);
        const struct sonde_capture_summary *summary = dump_check_region(&rig);
        CHECK(summary->flushed && summary->events == round);
        CHECK(!rig_flushing() && rig_head() == witness_sent());
        CHECK_EQ(sonde_trace_take_flags(&rig), SONDE_TRACE_FLUSHED);
    }
}

TRACE_SCENARIO(requests_during_a_report_share_the_next_one, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    tb_memory_stall(TB_ALL_CHANNELS, UINT32_MAX);
    rig_command(RIG_FLUSH);
    rig_settle();
    rig_offer(0, 0, 0, 1);
    rig_command(RIG_FLUSH);
    rig_pulse(&tb_inputs()->error_in);
    rig_command(RIG_FLUSH);
    rig_release();
    CHECK_OK(sonde_trace_wait(&rig));
    CHECK_EQ(witness_packets(), 3);
    CHECK_EQ(witness_packet(0)->causes, SONDE_CAPTURE_CAUSE_FLUSH);
    CHECK_EQ(witness_packet(1)->reason, SCOREBOARD_ERROR);
    CHECK_EQ(witness_packet(2)->causes, SONDE_CAPTURE_CAUSE_FLUSH | SONDE_CAPTURE_CAUSE_ERROR);
    rig_finish();
}

// The second request comes at each distance from the first, until that one is over.
TRACE_SCENARIO(no_request_is_lost_in_any_cycle_of_a_flush, .verilator = TB_SMALL | TB_DEFAULT) {
    *tb_memory_profile() = tb_memory_fixed(3);
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned delay = 0; delay < 60 + 24 * tb_params()->trace_sources; delay++) {
        rig_pulse(&tb_inputs()->error_in);
        tb_wait(delay);
        rig_offer(0, 0, 0, 1);
        rig_pulse(&tb_inputs()->error_in);
        TB_AWAIT(witness_events() == delay + 1 && tb_outputs()->idle, RIG_PATIENCE);
    }
    rig_finish();
}

TRACE_SCENARIO(flush_of_a_stopped_trace_writes_only_a_report, .verilator = TB_EVERY) {
    rig_command(RIG_FLUSH);
    rig_settle();
    CHECK(tb_read(SONDE_TRACE_STATUS) == 0 && tb_read(SONDE_BUS_ERROR) == 0);

    rig_open(RIG_ROOMY, RIG_STREAM);
    rig_offer(0, 0, 0, 5);
    rig_flush();
    CHECK_EQ(witness_packets(), 1);
    CHECK_EQ(rig_phase(), SONDE_PHASE_STOPPED);
    CHECK_EQ(dump_check_region(&rig)->report.all.filtered, 5);
}
