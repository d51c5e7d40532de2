// Starting, stopping and clearing, the trace's flags, `idle`, and reset.
#include "rig.h"

static void check_ring_settings(enum tb_response response) {
    static const uint32_t settings[] = {
        SONDE_TRACE_MODE,    SONDE_TRACE_POST_BYTES, SONDE_TRACE_POST_CYCLES, SONDE_TRACE_BASE_LO,
        SONDE_TRACE_BASE_HI, SONDE_TRACE_BLOCKS,     SONDE_TRACE_INDEX};
    for (unsigned i = 0; i < sizeof settings / sizeof *settings; i++) {
        uint32_t value = tb_read(settings[i]);
        CHECK_EQ(tb_try_write(settings[i], response == TB_OKAY ? value : ~value), response);
        CHECK_EQ(tb_read(settings[i]), value);
    }
}

static void check_all_refused(enum sonde_phase phase) {
    CHECK_EQ(rig_phase(), phase);
    check_ring_settings(TB_SLVERR);
    CHECK_EQ(tb_try_write(SONDE_TRACE_COMMAND, RIG_CLEAR), TB_SLVERR);
    CHECK_EQ(tb_try_write(SONDE_TRACE_COMMAND, RIG_START), TB_SLVERR);
    CHECK_EQ(rig_phase(), phase);
}

// This is also why the hardware never sees half of a new 64-bit base.
TRACE_SCENARIO(ring_settings_clear_and_start_are_refused_unless_stopped, .verilator = TB_EVERY) {
    CHECK_EQ(tb_try_write(SONDE_TRACE_COMMAND, RIG_START), TB_SLVERR);
    rig_start(RIG_ROOMY, RIG_STREAM);
    tb_memory_stall(TB_ALL_CHANNELS, UINT32_MAX);
    rig_offer(0, 0, 0, 1);
    check_all_refused(SONDE_PHASE_RUNNING);
    tb_write(SONDE_TRACE_TRIGGERS, SONDE_BY_SOFTWARE);
    rig_command(RIG_TRIGGER);
    check_all_refused(tb_params()->no_recorder ? SONDE_PHASE_RUNNING : SONDE_PHASE_TRIGGERED);
    rig_command(RIG_STOP);
    check_all_refused(SONDE_PHASE_STOPPING);
    rig_release();
    CHECK_OK(sonde_trace_wait(&rig));

    tb_memory_stall(TB_B, UINT32_MAX);
    rig_command(RIG_FLUSH);
    check_ring_settings(TB_SLVERR);
    rig_release();
    CHECK_OK(sonde_trace_wait(&rig));
    check_ring_settings(TB_OKAY);
    CHECK_EQ(dump_check_region(&rig)->events, 1);
}

TRACE_SCENARIO(start_continues_the_stream_and_clear_begins_a_new_one, .verilator = TB_EVERY) {
    enum { EVENTS = 400 };
    rig_open(RIG_ROOMY, RIG_STREAM);
    for (unsigned run = 1; run <= 3; run++) {
        rig_command(RIG_START);
        rig_offer(0, 0, 1, EVENTS);
        CHECK_EQ(rig_finish()->events, run * EVENTS);
    }
    tb_write(SONDE_TRACE_TAIL, 1);
    rig_open(RIG_ROOMY, RIG_STREAM);
    CHECK(rig_head() == 0 && tb_read(SONDE_TRACE_TAIL) == 0 && rig_totals(0).offered == 0);
    rig_command(RIG_START);
    rig_offer(0, 0, 1, 3);
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK(summary->events == 3 && summary->overwritten == 0 && !summary->damaged);
}

TRACE_SCENARIO(clear_zeroes_every_total_while_sources_offer, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, rig_best_mode());
    tb_write(SONDE_TRACE_SOURCE_DROP, UINT32_MAX);
    tb_drive_traffic(&(struct tb_traffic){
        .per_mille = 1000, .max_length = SONDE_PIN_PAYLOAD_WORDS, .bad_per_mille = 200});
    tb_wait(600);
    rig_finish();
    for (unsigned round = 0; round < 8; round++, tb_wait(tb_below(40))) {
        rig_command(RIG_CLEAR);
        uint64_t cleared = tb_now();
        struct sonde_source_totals totals = rig_totals(tb_below(tb_params()->trace_sources));
        CHECK(totals.dropped == 0 && totals.out_of_range == 0);
        CHECK(totals.filtered <= tb_now() - cleared + 40 * (uint64_t)tb_params()->trace_sources);
    }
    tb_drive_traffic(NULL);
    for (unsigned source = 0; source < tb_params()->trace_sources; source++) {
        struct sonde_source_totals totals = rig_totals(source);
        CHECK_EQ(totals.filtered, totals.offered);
    }
}

TRACE_SCENARIO(trace_stopped_in_mid_burst_finishes_it_and_restarts_clean, .verilator = TB_EVERY) {
    static const unsigned channels[] = {TB_AW, TB_W, TB_B};
    for (unsigned round = 0; round < 6; round++) {
        rig_start(RIG_ROOMY, RIG_STREAM);
        rig_saturate(1);
        TB_AWAIT(witness_packets() > 1, RIG_PATIENCE);
        tb_wait(tb_below(20));
        tb_memory_stall(channels[round % 3], UINT32_MAX);
        tb_wait(tb_below(50));
        rig_command(round < 3 ? RIG_STOP : RIG_ABORT);
        tb_drive_traffic(NULL);
        rig_settle();
        check_all_refused(SONDE_PHASE_STOPPING);
        CHECK_EQ(rig_flags() & SONDE_TRACE_ENDED, 0);
        rig_release();
        TB_AWAIT(rig_phase() == SONDE_PHASE_STOPPED, RIG_PATIENCE);
        CHECK_EQ(tb_memory_totals()->writes_in_flight, 0);
        CHECK_EQ(rig_head(), witness_sent());
        CHECK(dump_check_region(&rig)->flushed);
        CHECK((sonde_trace_take_flags(&rig) & SONDE_TRACE_ENDED) != 0);
    }
}

TRACE_SCENARIO(abort_ends_a_stop_or_flush_that_waits_for_room, .verilator = TB_EVERY) {
    static const uint32_t waiting[] = {0, RIG_FLUSH, RIG_STOP};
    for (unsigned i = 0; i < 3; i++) {
        rig_start(1, RIG_STREAM);
        rig_saturate(0);
        rig_settle();
        tb_drive_traffic(NULL);
        rig_command(waiting[i]);
        rig_settle();
        CHECK(rig_phase() != SONDE_PHASE_STOPPED && rig_head() == RIG_BLOCK);
        uint64_t beats = tb_memory_totals()->write_beats;
        rig_command(RIG_ABORT);
        CHECK_OK(sonde_trace_wait(&rig));
        CHECK_EQ(tb_read(SONDE_TRACE_STATUS), 0);
        bool final_was_due = rig.region.final_report && waiting[i] != RIG_STOP;
        CHECK_EQ((tb_memory_totals()->write_beats - beats) * tb_params()->axi_data_width / 8,
                 final_was_due ? rig_report_bytes() : 0);
        CHECK(dump_check_region(&rig)->events > 0);
    }
    rig_start(1, RIG_STREAM);
    rig_offer(0, 0, 1, 10);
    CHECK_EQ(rig_finish()->events, 10);
}

// The ring is full, and memory has not answered the end of its one block.
TRACE_SCENARIO(abort_waits_for_the_answers_that_are_due, .verilator = TB_EVERY) {
    rig_start(1, RIG_STREAM);
    rig_saturate(1);
    TB_AWAIT(witness_sent() + tb_params()->trace_buffer_bytes >= RIG_BLOCK, RIG_PATIENCE);
    tb_memory_stall(TB_B, UINT32_MAX);
    rig_settle();
    tb_drive_traffic(NULL);
    rig_command(RIG_ABORT);
    tb_wait(3000);
    CHECK(rig_phase() == SONDE_PHASE_STOPPING && rig_head() < RIG_BLOCK);
    rig_release();
    CHECK_OK(sonde_trace_wait(&rig));
    CHECK_EQ(rig_head(), RIG_BLOCK);
}

static void check_interrupt(uint32_t flag) {
    tb_write(SONDE_TRACE_IRQ_ENABLE, ~flag & ~rig_flags());
    CHECK(sonde_irq_pending(&rig) == 0 && !tb_outputs()->irq);
    tb_write(SONDE_TRACE_IRQ_ENABLE, flag);
    CHECK(sonde_irq_pending(&rig) == SONDE_ON_TRACE && tb_outputs()->irq);
    tb_write(SONDE_IRQ_ENABLE, ~(uint32_t)SONDE_ON_TRACE);
    CHECK(sonde_irq_pending(&rig) == SONDE_ON_TRACE && !tb_outputs()->irq);
    tb_write(SONDE_IRQ_ENABLE, SONDE_ON_TRACE);
}

TRACE_SCENARIO(each_trace_flag_is_sticky_interrupts_and_is_cleared_alone, .verilator = TB_EVERY) {
    uint32_t triggered = tb_params()->no_recorder ? 0 : SONDE_TRACE_TRIGGERED;
    rig_start(RIG_ROOMY, RIG_STREAM);
    tb_write(SONDE_IRQ_ENABLE, SONDE_ON_TRACE);
    rig_flush();
    CHECK_EQ(rig_flags(), SONDE_TRACE_FLUSHED);
    tb_write(SONDE_TRACE_TRIGGERS, SONDE_BY_SOFTWARE);
    rig_command(RIG_TRIGGER);
    CHECK_EQ(rig_flags(), SONDE_TRACE_FLUSHED | triggered);
    rig_jam();
    tb_write(SONDE_TRACE_SOURCE_DROP, 1);
    rig_release();
    CHECK_EQ(rig_flags(), SONDE_TRACE_FLUSHED | triggered | SONDE_TRACE_DROPPED);
    rig_finish();
    uint32_t flags = SONDE_TRACE_FLUSHED | triggered | SONDE_TRACE_ENDED | SONDE_TRACE_DROPPED;
    for (uint32_t flag = 0; flags != 0; flags -= flag) {
        flag = flags & -flags;
        tb_write(SONDE_TRACE_FLAGS, ~flags);
        CHECK_EQ(rig_flags(), flags);
        check_interrupt(flag);
        tb_write(SONDE_TRACE_FLAGS, flag);
        CHECK(rig_flags() == flags - flag && !tb_outputs()->irq);
    }
}

static void require_irq(void *unused, const struct tb_pins *pins) {
    (void)unused;
    CHECK(pins->out->irq);
}

// An event is dropped in every cycle, so also in the cycle of each write.
TRACE_SCENARIO(drop_in_the_cycle_that_clears_its_flag_keeps_the_interrupt, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    CHECK_OK(sonde_trace_irq_enable(&rig, SONDE_TRACE_DROPPED));
    CHECK_OK(sonde_irq_enable(&rig, SONDE_ON_TRACE));
    rig_jam();
    tb_write(SONDE_TRACE_SOURCE_DROP, 1);
    rig_offer(0, 0, 0, 400);
    tb_wait(10);
    tb_observe(require_irq, NULL);
    while (tb_events_waiting() > 50) {
        tb_write(SONDE_TRACE_FLAGS, SONDE_TRACE_DROPPED);
    }
    tb_unobserve(require_irq, NULL);
    rig_release();
    rig_finish();
}

TRACE_SCENARIO(idle_is_low_from_an_event_until_memory_has_it, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    TB_AWAIT(tb_outputs()->idle, RIG_PATIENCE);
    CHECK_OK(sonde_trace_set_age(&rig, 200));
    rig_offer(0, 0, 0, 1);
    tb_wait(4);
    while (witness_packets() == 0 || witness_answered() < witness_sent()) {
        CHECK(!tb_outputs()->idle);
        tb_wait(1);
    }
    TB_AWAIT(tb_outputs()->idle, 16);
    CHECK_EQ(rig_phase(), SONDE_PHASE_RUNNING);
}

TRACE_SCENARIO(reset_in_any_cycle_leaves_a_trace_that_starts_afresh, .verilator = TB_EVERY) {
    for (unsigned round = 0; round < tb_scaled(12); round++) {
        rig_start(2, round % 2 ? rig_best_mode() : RIG_STREAM);
        tb_write(SONDE_TRACE_SOURCE_DROP, (uint32_t)tb_random());
        tb_write(SONDE_TRACE_TRIGGERS, SONDE_BY_ERROR);
        rig_saturate(0);
        tb_wait(tb_below(300));
        rig_pulse(&tb_inputs()->error_in);
        tb_wait(tb_below(200));
        tb_drive_traffic(NULL);
        tb_reset(1);
        dump_check_region(&rig);

        uint64_t beats = tb_memory_totals()->write_beats;
        CHECK(tb_read(SONDE_TRACE_STATUS) == 0 && rig_flags() == 0 && rig_head() == 0);
        CHECK_EQ(rig_totals(tb_below(tb_params()->trace_sources)).offered, 0);
        CHECK_EQ(tb_memory_totals()->write_beats, beats);
    }
    rig_start(2, RIG_STREAM);
    rig_offer(0, 0, 1, 20);
    CHECK_EQ(rig_finish()->events, 20);
}
