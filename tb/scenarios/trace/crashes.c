// What format 2 keeps when memory falls behind: a recorder's newest events, and a stop's totals.
#include "rig.h"
#include "sonde_format.h"

#include <string.h>

// The packer takes any event in this many cycles, with a new buffer and a time entry.
enum { PACE = 16, FOREVER = INT32_MAX };

static uint32_t numbered; // events so far

static void open_recorder(uint32_t dropping, uint32_t cycles_after) {
    tb_choose_format(SONDE_FORMAT_BEST);
    rig_open(RIG_ROOMY, RIG_RECORDER);
    tb_write(SONDE_TRACE_SOURCE_DROP, dropping);
    CHECK_OK(sonde_trace_set_triggers(&rig, SONDE_BY_INPUT | SONDE_BY_ERROR, SONDE_NO_LIMIT,
                                      cycles_after));
    CHECK_OK(sonde_trace_start(&rig));
    numbered = 0;
}

// More than the queue, the overflow and the buffers hold together.
static unsigned flood(void) {
    return 6 * tb_params()->trace_queue_depth + 64 +
           (tb_params()->trace_buffers + 2) * rig_capacity(tb_params()->trace_payload_words);
}

// Each event's first word is its number. `sources` take turns.
static void offer_numbered(unsigned count, unsigned sources, unsigned most_apart) {
    for (unsigned i = 0; i < count; i++) {
        struct tb_event event = rig_event(numbered % sources, tb_below(rig_categories()),
                                          tb_params()->trace_payload_words);
        event.payload[0] = numbered++;
        tb_offer(&event);
        tb_wait(1 + tb_below(most_apart));
    }
}

// Of the events with numbers from `first` up to `end`.
static unsigned in_stream(uint32_t first, uint32_t end) {
    unsigned found = 0;
    for (uint64_t n = 0; n < witness_events(); n++) {
        found += witness_event(n)->payload[0] >= first && witness_event(n)->payload[0] < end;
    }
    return found;
}

static const struct sonde_capture_summary *await_stop(void) {
    TB_AWAIT(rig_phase() == SONDE_PHASE_STOPPED, 10 * (uint64_t)RIG_PATIENCE);
    const struct sonde_capture_summary *summary = dump_check_region(&rig);
    CHECK(summary->flushed && summary->lost == 0 && summary->overwritten == 0);
    return summary;
}

RECORDER_SCENARIO(recorder_keeps_the_events_before_its_trigger_however_slow_memory_is,
                  .verilator = TB_EVERY, .icarus = TB_SMALL) {
    unsigned depth = tb_params()->trace_queue_depth;
    for (unsigned round = 0; round < 2 + tb_scaled(10); round++) {
        unsigned sources = round % 2 ? tb_params()->trace_sources : 1;
        unsigned most_apart = round % 3 ? PACE : 1;
        open_recorder(UINT16_MAX, round % 4 < 2 ? 0 : PACE * flood());
        tb_memory_stall(round % 5 ? TB_ALL_CHANNELS : TB_W, FOREVER);
        offer_numbered(flood() + tb_below(64), sources, most_apart);
        uint32_t before = numbered;
        uint64_t time = rig_pulse(round % 2 ? &tb_inputs()->error_in : &tb_inputs()->trigger_in);
        offer_numbered(flood(), sources, most_apart);
        rig_release();

        const struct sonde_capture_summary *summary = await_stop();
        CHECK_EQ(summary->report.trigger_time, time);
        CHECK_EQ(in_stream(before - depth, before), depth);
        CHECK(in_stream(0, before) < before);
        CHECK_EQ(summary->events + summary->report.all.dropped + summary->report.all.filtered,
                 numbered);
    }
}

// The trigger meets each phase of an overflow: its start, its replay, and the start of the next.
RECORDER_SCENARIO(recorder_keeps_the_events_before_its_trigger_while_memory_comes_and_goes,
                  .verilator = TB_EVERY) {
    unsigned depth = tb_params()->trace_queue_depth;
    for (unsigned round = 0; round < tb_scaled(20); round++) {
        open_recorder(UINT16_MAX, tb_below(200));
        tb_memory_stall(TB_W, FOREVER);
        offer_numbered(flood(), tb_params()->trace_sources, 2);
        for (unsigned spells = 1 + tb_below(8); spells != 0; spells--) {
            tb_memory_stall(TB_W, tb_below(100));
            offer_numbered(tb_below(60), tb_params()->trace_sources, 1 + tb_below(PACE));
        }
        uint32_t before = numbered;
        rig_pulse(&tb_inputs()->error_in);
        offer_numbered(200, tb_params()->trace_sources, 1);
        rig_release();
        await_stop();
        CHECK_EQ(in_stream(before - depth, before), depth);
    }
}

RECORDER_SCENARIO(stalling_source_loses_nothing_while_older_events_give_way, .verilator = TB_EVERY,
                  .applies = rig_has_two_sources) {
    unsigned depth = tb_params()->trace_queue_depth;
    unsigned stalled = 3 * depth + 5;
    open_recorder(1, SONDE_NO_LIMIT);
    tb_memory_stall(TB_ALL_CHANNELS, FOREVER);
    for (unsigned i = 0; i < stalled; i++) {
        struct tb_event event = rig_event(1, 0, 1);
        event.payload[0] = UINT32_MAX - 1;
        tb_offer(&event);
        offer_numbered(flood() / stalled + 1, 1, 2);
    }
    CHECK(tb_events_waiting() != 0);
    uint32_t before = numbered;
    rig_pulse(&tb_inputs()->trigger_in);
    rig_release();
    rig_finish();
    CHECK_EQ(in_stream(UINT32_MAX - 1, UINT32_MAX), stalled);
    CHECK_EQ(in_stream(before - depth, before), depth);
    CHECK(rig_totals(0).dropped != 0 && rig_totals(1).dropped == 0);
}

RECORDER_SCENARIO(events_keep_their_time_when_a_change_of_epoch_gives_way, .verilator = TB_NAMED) {
    open_recorder(1, 0);
    tb_wait(0x10000 - (rig_time() + 2 * (uint64_t)flood()) % 0x10000);
    tb_memory_stall(TB_ALL_CHANNELS, FOREVER);
    offer_numbered(4 * flood(), 1, 1);
    rig_pulse(&tb_inputs()->trigger_in);
    rig_release();
    const struct sonde_capture_summary *summary = await_stop();
    CHECK_EQ(summary->last_time >> 16, (summary->first_time >> 16) + 1);
}

TB_SCENARIO(format_1_recorder_still_drops_the_newest_events, .verilator = TB_SMALL,
            .needs = TB_TRACE | TB_RECORDER | TB_FORMAT_1) {
    tb_choose_format(SONDE_FORMAT_1);
    rig_start(RIG_ROOMY, RIG_RECORDER);
    tb_write(SONDE_TRACE_SOURCE_DROP, 1);
    tb_memory_stall(TB_ALL_CHANNELS, FOREVER);
    offer_numbered(flood(), 1, PACE);
    rig_release();
    uint32_t kept = (uint32_t)rig_finish()->events;
    CHECK(kept < numbered && in_stream(0, kept) == kept);
}

// ---- The final report

static void fill_stream_ring(void) {
    tb_choose_format(SONDE_FORMAT_2_UNCOMPRESSED);
    rig_start(1, RIG_STREAM);
    tb_write(SONDE_TRACE_SOURCE_DROP, UINT16_MAX);
    rig_saturate(1 + tb_below(rig_categories()));
    TB_AWAIT(rig_head() == RIG_BLOCK, RIG_PATIENCE);
    tb_wait(tb_below(400));
    tb_drive_traffic(NULL);
    tb_wait_events();
}

static const uint32_t *final_report(void) {
    return tb_memory_at(rig.region.trace_address - rig_report_bytes(), rig_report_bytes());
}

// Samples compete for the memory port meanwhile.
static void start_sampler(struct sonde_fifo *fifo) {
    CHECK_OK(sonde_fifo_open(fifo, &rig, 0));
    CHECK_OK(sonde_sample_start(fifo, &(struct sonde_sampling){.area = &rig_samples,
                                                               .period = 2,
                                                               .options = SONDE_WITH_OVERWRITE}));
}

TRACE_SCENARIO(stop_and_abort_leave_their_totals_before_a_full_ring, .verilator = TB_EVERY,
               .icarus = TB_SMALL) {
    static uint8_t unread[RIG_BLOCK];
    for (unsigned round = 0; round < 2 + tb_scaled(6); round++) {
        struct sonde_fifo fifo;
        uint64_t earlier = tb_events_taken();
        fill_stream_ring();
        memcpy(unread, tb_memory_at(rig.region.trace_address, RIG_BLOCK), RIG_BLOCK);
        if (tb_params()->counters != 0) {
            start_sampler(&fifo);
        }
        tb_memory_profile()->w_stall = round % 4 < 2 ? 80 : 10;
        uint32_t stale = final_report()[SONDE_REPORT_HEAD_TIME_LO_WORD];
        rig_command(round % 2 ? RIG_ABORT : RIG_STOP);
        TB_AWAIT(final_report()[SONDE_REPORT_HEAD_TIME_LO_WORD] != stale, RIG_PATIENCE);
        if (tb_params()->counters != 0) {
            CHECK_OK(sonde_sample_stop(&fifo));
        }
        rig_settle();

        const struct sonde_capture_summary *summary = dump_check_region(&rig);
        const struct sonde_capture_totals *all = &summary->report.all;
        CHECK_EQ(all->offered, tb_events_taken() - earlier);
        CHECK(summary->lost != 0 && summary->events + summary->lost + all->dropped == all->offered);
        CHECK(memcmp(unread, tb_memory_at(rig.region.trace_address, RIG_BLOCK), RIG_BLOCK) == 0);
        CHECK_EQ(rig_head(), RIG_BLOCK);
        CHECK_OK(sonde_halt(&rig));
    }
}

TB_SCENARIO(final_report_has_every_bit_of_the_time, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_SKIPS | TB_TRACE) {
    const uint64_t time_bits = (UINT64_C(1) << 56) - 1, first = tb_random();
    for (unsigned round = 0; round < 2; round++) {
        tb_reset(1);
        tb_wait(1);
        tb_skip(SONDE_COUNT_TIME, (round ? ~first : first) & time_bits & ~UINT64_C(0xFFFF));
        fill_stream_ring();
        uint64_t before = rig_time();
        rig_command(RIG_ABORT);
        CHECK_OK(sonde_trace_wait(&rig));
        CHECK_RANGE(dump_check_region(&rig)->report.time, before, rig_time());
    }
}

TRACE_SCENARIO(stream_goes_on_unharmed_after_the_final_report, .verilator = TB_EVERY) {
    for (unsigned round = 0; round < tb_scaled(16); round++) {
        struct sonde_drain drain;
        fill_stream_ring();
        tb_memory_profile()->w_stall = round % 2 ? 80 : 10;
        rig_command(RIG_STOP);
        tb_wait(tb_below(100 + 40 * tb_params()->trace_sources));
        dump_drain_begin(&drain, &rig);
        CHECK_OK(sonde_drain_finish(&drain));
        const struct sonde_capture_summary *summary = dump_check_drained(&drain);
        CHECK(summary->flushed && !summary->damaged && summary->lost == 0);
    }
}

TRACE_SCENARIO(stop_that_finds_room_writes_no_final_report, .verilator = TB_SMALL) {
    tb_choose_format(SONDE_FORMAT_BEST);
    rig_start(2, RIG_STREAM);
    rig_offer(0, 0, 1, 20);
    CHECK_EQ(rig_finish()->events, 20);
    CHECK_EQ(final_report()[0], 0);
}

RECORDER_SCENARIO(flush_of_a_recorder_that_is_behind_leaves_its_totals_open,
                  .verilator = TB_DEFAULT) {
    tb_choose_format(SONDE_FORMAT_BEST);
    for (unsigned round = 0;; round++) {
        CHECK_MSG(round < 1000, "no ring has ended with the report of a flush that has OVERFLOW");
        if (round % 8 == 0) {
            rig_start(4, RIG_RECORDER);
            tb_write(SONDE_TRACE_SOURCE_DROP, UINT32_MAX);
        }
        rig_saturate(0);
        tb_wait(tb_between(20, 200));
        tb_drive_traffic(NULL);
        tb_wait(tb_below(20));
        rig_pulse(&tb_inputs()->error_in);
        tb_wait(8);
        TB_AWAIT(tb_outputs()->idle, RIG_PATIENCE);
        uint32_t wanted = SONDE_CAPTURE_CAUSE_ERROR | SONDE_CAPTURE_CAUSE_OVERFLOW;
        if ((witness_packet(witness_packets() - 1)->causes & wanted) == wanted) {
            break;
        }
        if (round % 8 == 7) {
            rig_finish();
        }
    }
    CHECK(!dump_check_region(&rig)->flushed);
    rig_finish();
}
