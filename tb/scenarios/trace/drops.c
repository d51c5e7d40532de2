// Dropping sources, and the totals that account for every event.
#include "rig.h"

enum { REPORT_SPACING = 4096 };

// Drops so many events at source 0, which rig_jam has filled. Returns the time of the first.
static uint64_t drop_events(unsigned count) {
    tb_write(SONDE_TRACE_SOURCE_ENABLE, 0); // takes the event that is waiting
    tb_write(SONDE_TRACE_SOURCE_DROP, 1);
    tb_write(SONDE_TRACE_SOURCE_ENABLE, 1);
    uint64_t time = rig_time();
    rig_offer(0, 0, 0, count);
    tb_wait(count);
    CHECK_EQ(tb_events_waiting(), 0);
    tb_write(SONDE_TRACE_SOURCE_DROP, 0);
    return time;
}

TRACE_SCENARIO(drop_is_marked_with_its_time_without_a_later_event, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    uint64_t dropped = 0;
    for (unsigned count = 1; count < 20; count += 9) {
        rig_jam();
        CHECK_EQ(rig_flags() & SONDE_TRACE_DROPPED, 0);
        uint64_t time = drop_events(count);
        uint64_t packets = witness_packets();
        CHECK_EQ(sonde_trace_take_flags(&rig), SONDE_TRACE_DROPPED);
        rig_release();
        dropped += count;
        const struct witness_packet *report = NULL;
        TB_AWAIT((report = witness_report(SONDE_CAPTURE_CAUSE_DROP)) != NULL &&
                     report->all.dropped == dropped,
                 RIG_PATIENCE);
        while (witness_packet(packets)->reason != SCOREBOARD_REPORT) {
            packets++;
        }
        CHECK_EQ(witness_packet(packets)->causes, SONDE_CAPTURE_CAUSE_DROP);
        CHECK_EQ(witness_packet(packets)->first_drop, (uint32_t)time);
        rig_settle();
        CHECK_EQ(dump_check_region(&rig)->report.all.dropped, dropped);
    }
    CHECK_EQ(witness_count(SCOREBOARD_FLUSHED), 0);
    CHECK_EQ(rig_finish()->report.all.dropped, dropped);
}

// The second drop comes too soon after the first one's report, and buffers age out meanwhile.
TRACE_SCENARIO(idle_is_low_while_a_drop_waits_for_its_report, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    CHECK_OK(sonde_trace_set_age(&rig, 64));
    for (uint64_t dropped = 1; dropped <= 2; dropped++) {
        rig_jam();
        drop_events(1);
        rig_release();
        TB_AWAIT(tb_outputs()->idle, RIG_PATIENCE);
        CHECK_EQ(witness_count(SCOREBOARD_REPORT), dropped);
    }
}

// The sources overload the trace from before START until after STOP.
TRACE_SCENARIO(drops_at_the_very_start_and_end_of_a_run_are_counted, .verilator = TB_EVERY) {
    rig_open(RIG_ROOMY, RIG_STREAM);
    tb_write(SONDE_TRACE_SOURCE_DROP, UINT32_MAX);
    tb_memory_stall(TB_ALL_CHANNELS, UINT32_MAX);
    rig_saturate(0);
    rig_command(RIG_START);
    TB_AWAIT((rig_flags() & SONDE_TRACE_DROPPED) != 0, RIG_PATIENCE);
    tb_wait(200);
    rig_command(RIG_STOP);
    tb_drive_traffic(NULL);
    rig_release();
    CHECK_OK(sonde_trace_wait(&rig));
    rig_flush();
    const struct sonde_capture_summary *summary = dump_check_region(&rig);
    CHECK(summary->flushed && summary->report.all.dropped > 0);
    CHECK_EQ(summary->report.all.offered, tb_events_taken());
    for (unsigned source = 0; source < tb_params()->trace_sources; source++) {
        CHECK_EQ(rig_totals(source).dropped, summary->report.source[source].dropped);
    }
}

TRACE_SCENARIO(reports_of_steady_drops_keep_their_distance, .verilator = TB_SMALL | TB_DEFAULT) {
    *tb_memory_profile() = tb_memory_fixed(2);
    rig_start(RIG_ROOMY, rig_best_mode());
    tb_write(SONDE_TRACE_SOURCE_DROP, UINT32_MAX);
    rig_saturate(2);
    tb_wait((uint64_t)4 * REPORT_SPACING);
    CHECK_EQ(witness_count(SCOREBOARD_REPORT), 4);
    uint64_t previous = 0;
    for (uint64_t n = 0; n < witness_packets(); n++) {
        const struct witness_packet *report = witness_packet(n);
        if (report->reason == SCOREBOARD_REPORT && previous != 0) {
            CHECK_RANGE(report->time - previous, REPORT_SPACING, REPORT_SPACING * 5 / 4);
        }
        previous = report->reason == SCOREBOARD_REPORT ? report->time : previous;
    }
    tb_drive_traffic(NULL);
    CHECK(rig_finish()->report.all.dropped > 0);
}

// Each total in turn counts in every cycle, for long enough to carry out of 16 bits.
TRACE_SCENARIO(totals_count_at_full_rate_and_carry, .verilator = TB_SMALL) {
    enum { CYCLES = 66000 };
    rig_start(1, RIG_STREAM);
    tb_write(SONDE_TRACE_SOURCE_DROP, UINT32_MAX);
    for (unsigned fate = 0; fate < 3; fate++) {
        tb_write(SONDE_TRACE_CLASS_ENABLE, fate == 0);
        tb_drive_traffic(&(struct tb_traffic){
            .per_mille = 1000, .categories = 1, .bad_per_mille = fate / 2 * 1000});
        for (uint64_t end = tb_now() + CYCLES + 1000; tb_now() < end; tb_wait(tb_below(4000))) {
            rig_totals(tb_below(tb_params()->trace_sources));
        }
    }
    tb_drive_traffic(NULL);
    tb_write(SONDE_TRACE_TAIL, 1);
    rig_settle();
    struct sonde_source_totals totals = rig_totals(0);
    CHECK(totals.dropped > CYCLES && totals.filtered > CYCLES && totals.out_of_range > CYCLES);
    CHECK_EQ(totals.offered * tb_params()->trace_sources, tb_events_taken());
    rig_flush();
    CHECK_EQ(witness_report(SONDE_CAPTURE_CAUSE_FLUSH)->all.offered, tb_events_taken());
}

// All five ways to go missing, at once.
RECORDER_SCENARIO(capture_alone_accounts_for_every_offered_event, .verilator = TB_EVERY) {
    rig_start(4, RIG_RECORDER);
    tb_write(SONDE_TRACE_SOURCE_DROP, UINT32_MAX);
    tb_drive_traffic(&(struct tb_traffic){
        .per_mille = 1000, .max_length = SONDE_PIN_PAYLOAD_WORDS, .bad_per_mille = 50});
    TB_AWAIT(witness_answered() > 6 * RIG_BLOCK + 200, RIG_PATIENCE);
    uint64_t next_block = rig.region.trace_address + 3 * RIG_BLOCK;
    tb_memory_fail(next_block + 512, 1024, TB_WRITES, TB_SLVERR, 8);
    TB_AWAIT(witness_answered() > 8 * RIG_BLOCK, RIG_PATIENCE);
    rig_command(RIG_STOP);
    tb_wait(10);
    tb_drive_traffic(NULL);
    CHECK_OK(sonde_trace_wait(&rig));
    rig_flush();

    const struct sonde_capture_summary *s = dump_check_region(&rig);
    const struct sonde_capture_totals *all = &s->report.all;
    CHECK(s->flushed && all->dropped > 0 && all->filtered > 0 && all->out_of_range > 0);
    CHECK(s->overwritten > 0 && (s->lost > 0 || witness_sent() > 11 * RIG_BLOCK));
    CHECK_EQ(s->events + all->dropped + all->filtered + all->out_of_range + s->overwritten +
                 s->lost,
             tb_events_taken());
}
