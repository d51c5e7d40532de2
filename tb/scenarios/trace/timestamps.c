// Events carry 16 bits of their time, so these put gaps and carries wherever that could go wrong.
#include "rig.h"

enum { EPOCH = 1 << 16, TIME_BITS = 56 };

static bool has_external_time(const struct sonde_model_params *params) {
    return params->external_time != 0;
}

static void offer_at(uint64_t time, unsigned category) {
    tb_wait(time - rig_time());
    rig_offer(0, category, 1, 1);
}

// Category 0 keeps one buffer open throughout. Category 1 skips the first wrap.
TRACE_SCENARIO(time_is_exact_after_one_wrap_and_after_several, .verilator = TB_SMALL) {
    static const uint64_t times[] = {2000,         EPOCH - 1,        EPOCH,
                                     EPOCH + 2000, 2 * EPOCH + 2000, 4 * EPOCH + 1999};
    enum { EVENTS = sizeof times / sizeof *times };
    rig_start(RIG_ROOMY, RIG_STREAM);
    offer_at(1500, 1);
    for (unsigned n = 0; n < EVENTS; n++) {
        offer_at(times[n], 0);
    }
    offer_at(4 * EPOCH + 2500, 1);
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK(summary->events == EVENTS + 2 && summary->first_time == 1500);
    CHECK_EQ(summary->last_time, 4 * EPOCH + 2500);
    CHECK_EQ(witness_count(SCOREBOARD_FLUSHED), 2);
    const struct witness_packet *packet = witness_packet(witness_packet(0)->category == 0 ? 0 : 1);
    for (unsigned n = 0; n < EVENTS; n++) {
        CHECK_EQ(witness_event(packet->first_event + n)->time, times[n]);
    }
    // A header, an event of two words each, and a time entry for each of the four epochs.
    CHECK_EQ(packet->words, 1 + 2 * EVENTS + 2 * 4);
}

// The queues hold events of three epochs when memory comes back.
TRACE_SCENARIO(time_is_exact_when_events_wait_in_their_queues_across_wraps, .verilator = TB_SMALL,
               .applies = rig_has_two_sources) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    rig_jam();
    uint64_t first = rig_time();
    for (unsigned n = 0; n < 3; n++) {
        rig_offer(1, n % 2, 0, 1);
        tb_wait(n < 2 ? EPOCH : 10);
    }
    rig_release();
    rig_finish();
    uint64_t found = 0;
    for (uint64_t n = 0; n < witness_events(); n++) {
        const struct scoreboard_event *event = witness_event(n);
        found += event->source == 1 && (event->time - first) % EPOCH == 0;
    }
    CHECK_EQ(found, 3);
}

static bool has_one_source(const struct sonde_model_params *params) {
    return params->trace_sources == 1;
}

// The buffers are full and the queue is not, so it has room for an event of each later epoch.
TRACE_SCENARIO(time_is_exact_when_one_source_falls_silent_behind_waiting_events,
               .verilator = TB_EVERY, .applies = has_one_source) {
    unsigned length = tb_params()->trace_payload_words;
    rig_start(RIG_ROOMY, RIG_STREAM);
    tb_memory_stall(TB_ALL_CHANNELS, UINT32_MAX);
    rig_offer(0, 0, length, tb_params()->trace_buffers * rig_capacity(length) + 4);
    offer_at(EPOCH + 100, 0);
    offer_at(3 * EPOCH + 100, 0);
    tb_wait(100);
    rig_release();
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK_EQ(summary->events, tb_events_taken());
    CHECK_RANGE(summary->last_time, 3 * EPOCH + 100, rig_time());
}

// Consecutive events differ in one bit of their time, or are on both sides of a carry into it.
TRACE_SCENARIO(external_time_is_exact_in_every_bit, .verilator = TB_CORNERS,
               .applies = has_external_time) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    uint64_t last = 0;
    for (unsigned bit = 16; bit < TIME_BITS; bit++) {
        tb_inputs()->time_in = (UINT64_C(1) << bit) - 2;
        rig_offer(0, 0, 0, 4);
        tb_wait_events();
        for (unsigned lower = 16; lower < bit; lower++) {
            last = tb_inputs()->time_in += (UINT64_C(1) << lower) - 1;
            rig_offer(0, 0, tb_below(2), 1);
            tb_wait(1);
            tb_wait_events();
        }
        if (bit % 4 == 0) {
            rig_flush();
        }
    }
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK_EQ(summary->events, tb_events_taken());
    CHECK_RANGE(summary->last_time, last, last + 1000);
}

static void hold_time(void *time, struct sonde_inputs *in) {
    in->time_in = *(const uint64_t *)time;
}

TRACE_SCENARIO(events_keep_their_order_while_external_time_pauses, .verilator = TB_CORNERS,
               .applies = has_external_time) {
    enum { EVENTS = 100 };
    rig_start(RIG_ROOMY, RIG_STREAM);
    uint64_t time = rig_time();
    tb_stimulate(hold_time, &time);
    for (unsigned n = 0; n < EVENTS; n++) {
        tb_offer(&(struct tb_event){.id = (uint8_t)n});
    }
    rig_flush();
    CHECK_EQ(witness_events(), EVENTS);
    tb_unstimulate(hold_time, &time);
    for (unsigned n = 0; n < EVENTS; n++) {
        CHECK(witness_event(n)->id == n && witness_event(n)->time == time);
    }
    CHECK_EQ(rig_finish()->events, EVENTS);
}

TRACE_SCENARIO(freeze_stops_neither_time_nor_the_trace, .verilator = TB_NAMED) {
    tb_inputs()->freeze = true;
    rig_start(RIG_ROOMY, RIG_STREAM);
    uint64_t time = rig_time() + 100;
    offer_at(time, 0);
    CHECK_EQ(rig_finish()->last_time, time);
}
