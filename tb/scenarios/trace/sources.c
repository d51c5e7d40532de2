// Handing events over: fields, queues, filters and totals.
#include "rig.h"

#include <string.h>

static uint32_t all_sources(void) {
    return (1U << tb_params()->trace_sources) - 1;
}

static void check_totals(unsigned source, struct sonde_source_totals wanted) {
    struct sonde_source_totals totals = rig_totals(source);
    CHECK_EQ(totals.offered, wanted.offered);
    CHECK_EQ(totals.dropped, wanted.dropped);
    CHECK_EQ(totals.filtered, wanted.filtered);
    CHECK_EQ(totals.out_of_range, wanted.out_of_range);
}

TRACE_SCENARIO(event_keeps_its_fields_and_the_cycle_of_its_handshake, .verilator = TB_EVERY,
               .icarus = TB_SMALL) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned source = 0; source < tb_params()->trace_sources; source++) {
        for (unsigned length = 0; length <= tb_params()->trace_payload_words; length++) {
            struct tb_event event = rig_event(source, tb_below(rig_categories()), length);
            uint64_t time = rig_time();
            tb_offer(&event);
            rig_flush();
            const struct scoreboard_event *seen = witness_event(witness_events() - 1);
            CHECK_EQ(seen->time, time);
            CHECK(seen->source == source && seen->channel == event.channel &&
                  seen->class_id == event.class_id && seen->id == event.id &&
                  seen->length == length);
            CHECK(memcmp(seen->payload, event.payload, sizeof(uint32_t) * length) == 0);
        }
    }
    CHECK_EQ(rig_finish()->events, tb_events_taken());
}

// The events fit every named configuration, and are the same in each.
TRACE_SCENARIO(every_bus_width_decodes_to_the_same_events, .verilator = TB_NAMED & ~TB_TINY,
               .applies = rig_has_two_sources) {
    enum { EVENTS = 600, SPACING = 16 };
    *tb_memory_profile() = tb_memory_fixed(4);
    rig_start(RIG_ROOMY, RIG_STREAM);
    uint64_t first_cycle = tb_now();
    uint64_t first_time = rig_time();
    for (unsigned n = 0; n < EVENTS; n++) {
        tb_offer(&(struct tb_event){first_cycle + (uint64_t)SPACING * n,
                                    n % 2,
                                    n % 3,
                                    n / 7 % 4,
                                    (uint8_t)n,
                                    n % 5 % 3,
                                    {n, ~n}});
    }
    CHECK_EQ(rig_finish()->events, EVENTS);
    for (unsigned i = 0; i < EVENTS; i++) {
        const struct scoreboard_event *seen = witness_event(i);
        unsigned n = (unsigned)(seen->time - first_time) / SPACING;
        CHECK_EQ(seen->time, first_time + (uint64_t)SPACING * n);
        CHECK(seen->id == (uint8_t)n && seen->length == n % 5 % 3);
        CHECK(seen->length < 2 || (seen->payload[0] == n && seen->payload[1] == ~n));
    }
}

TRACE_SCENARIO(all_sources_hand_over_in_every_cycle_while_their_queues_have_room,
               .verilator = TB_EVERY) {
    const struct sonde_model_params *p = tb_params();
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned source = 0; source < p->trace_sources; source++) {
        rig_offer(source, 0, p->trace_payload_words, p->trace_queue_depth);
    }
    tb_wait(p->trace_queue_depth);
    CHECK_EQ(tb_events_waiting(), 0);
    CHECK_EQ(rig_finish()->events, p->trace_sources * p->trace_queue_depth);
    uint64_t n = 0;
    for (unsigned cycle = 0; cycle < p->trace_queue_depth; cycle++) {
        for (unsigned source = 0; source < p->trace_sources; source++) {
            CHECK_EQ(witness_event(n++)->source, source);
        }
    }
}

TRACE_SCENARIO(each_queue_holds_exactly_its_depth, .verilator = TB_EVERY,
               .applies = rig_has_two_sources) {
    enum { EXTRA = 3 };
    const struct sonde_model_params *p = tb_params();
    for (unsigned drop = 0; drop < 2; drop++) {
        rig_start(RIG_ROOMY, RIG_STREAM);
        tb_write(SONDE_TRACE_SOURCE_DROP, drop ? all_sources() - 1 : 0);
        rig_jam();
        for (unsigned source = 1; source < p->trace_sources; source++) {
            rig_offer(source, 0, 0, p->trace_queue_depth + EXTRA);
        }
        rig_settle();
        CHECK_EQ(tb_outputs()->trace_ready, drop ? all_sources() - 1 : 0);
        CHECK_EQ(tb_events_waiting(), 1 + (drop ? 0 : EXTRA * (p->trace_sources - 1)));
        rig_release();
        rig_finish();
        for (unsigned source = 1; source < p->trace_sources; source++) {
            check_totals(source, (struct sonde_source_totals){p->trace_queue_depth + EXTRA,
                                                              drop ? EXTRA : 0, 0, 0});
        }
    }
}

TRACE_SCENARIO(stalling_sources_lose_nothing_under_overload, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    tb_memory_profile()->long_stalls_ppm = 1000;
    tb_memory_profile()->max_long_stall = 600;
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 900,
                                          .max_length = SONDE_PIN_PAYLOAD_WORDS,
                                          .withdraw_per_mille = 100,
                                          .events = 1500});
    CHECK_EQ(rig_finish()->events, 1500);
    CHECK_EQ(rig_flags() & SONDE_TRACE_DROPPED, 0);
}

// Source 0 always has a backlog of long events, which the others' short ones could overtake.
TRACE_SCENARIO(time_never_runs_backwards_when_sources_race, .verilator = TB_EVERY,
               .applies = rig_has_two_sources) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    rig_offer(0, 0, tb_params()->trace_payload_words, 400);
    tb_drive_traffic(&(struct tb_traffic){
        .sources = all_sources() - 1, .per_mille = 60, .categories = 1, .events = 300});
    CHECK_EQ(rig_finish()->events, 700);
    for (unsigned n = 1; n < witness_events(); n++) {
        const struct scoreboard_event *a = witness_event(n - 1);
        const struct scoreboard_event *b = witness_event(n);
        CHECK(a->time < b->time || (a->time == b->time && a->source < b->source));
    }
}

static void offer_raw(unsigned source, unsigned channel, unsigned class_id, unsigned length) {
    struct tb_event event = rig_event(source, 0, length);
    event.channel = (uint8_t)channel;
    event.class_id = (uint8_t)class_id;
    tb_offer(&event);
}

TRACE_SCENARIO(event_out_of_range_is_discarded_and_counted, .verilator = TB_EVERY) {
    const struct sonde_model_params *p = tb_params();
    unsigned refused =
        (256 - p->trace_channels) + (16 - p->trace_classes) + (15 - p->trace_payload_words);
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned source = 0; source < p->trace_sources; source++) {
        for (unsigned channel = p->trace_channels - 1; channel < 256; channel++) {
            offer_raw(source, channel, 0, 0);
        }
        for (unsigned class_id = p->trace_classes - 1; class_id < 16; class_id++) {
            offer_raw(source, 0, class_id, 0);
        }
        for (unsigned length = p->trace_payload_words; length < 16; length++) {
            offer_raw(source, 0, 0, length);
        }
    }
    CHECK_EQ(rig_finish()->events, 3 * p->trace_sources);
    for (unsigned source = 0; source < p->trace_sources; source++) {
        check_totals(source, (struct sonde_source_totals){refused + 3, 0, 0, refused});
    }
}

static void offer_at_all_sources(unsigned channel, unsigned class_id) {
    for (unsigned source = 0; source < tb_params()->trace_sources; source++) {
        offer_raw(source, channel, class_id, 0);
    }
    tb_wait_events();
}

// With only that bit off, and then with only that bit on.
TRACE_SCENARIO(each_source_channel_and_class_is_switched_alone, .verilator = TB_EVERY) {
    const struct sonde_model_params *p = tb_params();
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_start(RIG_ROOMY, RIG_STREAM);
    uint64_t passed = 0;
    for (unsigned on = 0; on < 2; on++) {
        uint32_t others = on ? 0 : UINT32_MAX;
        for (unsigned source = 0; source < p->trace_sources; source++) {
            tb_write(SONDE_TRACE_SOURCE_ENABLE, others ^ 1U << source);
            offer_at_all_sources(0, 0);
            passed += on ? 1 : p->trace_sources - 1;
        }
        tb_write(SONDE_TRACE_SOURCE_ENABLE, UINT32_MAX);
        for (unsigned class_id = 0; class_id < p->trace_classes; class_id++) {
            tb_write(SONDE_TRACE_CLASS_ENABLE, others ^ 1U << class_id);
            offer_at_all_sources(0, class_id);
            passed += (uint64_t)on * p->trace_sources;
        }
        tb_write(SONDE_TRACE_CLASS_ENABLE, UINT32_MAX);
        for (unsigned channel = 0; channel < p->trace_channels; channel++) {
            uint32_t word = SONDE_TRACE_CHANNEL_ENABLE + channel / 32 * 4;
            tb_write(word, others ^ 1U << channel % 32);
            offer_at_all_sources(channel, 0);
            passed += (uint64_t)on * p->trace_sources;
            tb_write(word, UINT32_MAX);
        }
    }
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK_EQ(summary->events, passed);
    CHECK_EQ(summary->report.all.filtered, tb_events_taken() - passed);
}

// The scoreboard requires all events to agree on the edge.
TRACE_SCENARIO(trace_setting_takes_effect_on_one_edge, .verilator = TB_EVERY) {
    static const uint32_t masks[] = {SONDE_TRACE_SOURCE_ENABLE, SONDE_TRACE_CLASS_ENABLE,
                                     SONDE_TRACE_CHANNEL_ENABLE};
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned round = 0; round < 12; round++) {
        uint32_t mask = masks[round % 3];
        tb_write(mask, 0);
        tb_drive_traffic(&(struct tb_traffic){.per_mille = 1000, .categories = 1});
        tb_write(mask, UINT32_MAX);
        tb_write(mask, 0);
        tb_drive_traffic(NULL);
        tb_write(mask, UINT32_MAX);
        rig_flush();
    }
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK(summary->events > 0 && summary->report.all.filtered > 0);
}

TRACE_SCENARIO(event_meets_the_first_fate_that_applies, .verilator = TB_EVERY) {
    rig_open(RIG_ROOMY, RIG_STREAM);
    offer_raw(0, 0, 0, 15);
    tb_wait_events();
    check_totals(0, (struct sonde_source_totals){1, 0, 1, 0});

    rig_command(RIG_START);
    tb_write(SONDE_TRACE_SOURCE_ENABLE, 0);
    offer_raw(0, 0, 0, 15);
    tb_wait_events();
    check_totals(0, (struct sonde_source_totals){2, 0, 2, 0});

    tb_write(SONDE_TRACE_SOURCE_ENABLE, 1);
    rig_jam();
    tb_write(SONDE_TRACE_CLASS_ENABLE, 0);
    tb_write(SONDE_TRACE_SOURCE_DROP, 1);
    offer_raw(0, 0, 0, 15);
    tb_wait_events();
    tb_write(SONDE_TRACE_CLASS_ENABLE, 1);
    offer_raw(0, 0, 0, 15);
    offer_raw(0, 0, 0, 0);
    tb_wait_events();
    check_totals(0, (struct sonde_source_totals){tb_events_taken(), 1, 3, 2});
    rig_release();
    rig_finish();
}

TRACE_SCENARIO(source_that_is_off_never_stalls, .verilator = TB_EVERY, .icarus = TB_SMALL) {
    rig_saturate(1);
    tb_wait(50);
    CHECK_EQ(tb_events_taken(), 50 * tb_params()->trace_sources);
    tb_drive_traffic(NULL);
    CHECK_EQ(tb_read(SONDE_TRACE_TOTAL + SONDE_TRACE_TOTAL_FILTERED_LO), 50);

    rig_start(RIG_ROOMY, RIG_STREAM);
    rig_jam();
    tb_write(SONDE_TRACE_SOURCE_ENABLE, 0);
    CHECK_EQ(tb_outputs()->trace_ready, all_sources());
    tb_write(SONDE_TRACE_SOURCE_ENABLE, 1);
    CHECK_EQ(tb_outputs()->trace_ready & 1, 0);
    rig_command(RIG_STOP);
    CHECK_EQ(tb_outputs()->trace_ready, all_sources());
    rig_release();
    CHECK_OK(sonde_trace_wait(&rig));
    CHECK_EQ(dump_check_region(&rig)->report.all.filtered, 1);
}

static bool has_no_trace(const struct sonde_model_params *params) {
    return params->trace_sources == 0;
}

TB_SCENARIO(build_without_a_trace_takes_events_and_stays_idle, .verilator = TB_CORNERS,
            .applies = has_no_trace) {
    rig_offer(0, 0, 0, 20);
    rig_pulse(&tb_inputs()->error_in);
    rig_pulse(&tb_inputs()->trigger_in);
    for (unsigned cycle = 0; cycle < 16; cycle++, tb_wait(1)) {
        CHECK(!tb_outputs()->trigger_out && tb_outputs()->idle);
    }
    CHECK_EQ(tb_events_taken(), 20);
    CHECK_EQ(tb_try_write(SONDE_TRACE_COMMAND, RIG_START), TB_SLVERR);
}
