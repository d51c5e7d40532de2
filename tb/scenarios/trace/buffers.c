// Packing, and the unloads that need no request: full, evicted and aged.
#include "rig.h"

enum { OPENING_WORDS = 3, MOST_EVICTED_AHEAD = 6 };

static unsigned buffers(void) {
    return tb_params()->trace_buffers;
}

static unsigned at_most(unsigned value, unsigned limit) {
    return value < limit ? value : limit;
}

static void offer_slowly(unsigned category) {
    rig_offer(tb_below(tb_params()->trace_sources), category, 0, 1);
    tb_wait(40);
}

static bool buffer_holds_several_events(const struct sonde_model_params *params) {
    return params->trace_buffer_bytes / 4 >= params->trace_payload_words + 12;
}

static bool can_crowd_buffers(const struct sonde_model_params *params) {
    return rig_has_spare_categories(params) && buffer_holds_several_events(params);
}

TRACE_SCENARIO(buffer_is_packed_without_gaps_and_unloaded_when_full, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned length = 0; length <= tb_params()->trace_payload_words; length++) {
        unsigned events = rig_capacity(length);
        rig_offer(0, 0, length, events - 1);
        tb_wait_events();
        rig_settle();
        CHECK_EQ(witness_packets(), length);
        rig_offer(0, 0, length, 1);
        TB_AWAIT(witness_packets() > length, RIG_PATIENCE);
        CHECK_EQ(witness_packet(length)->reason, SCOREBOARD_FULL);
        CHECK_EQ(witness_packet(length)->words, OPENING_WORDS + events * (1 + length));
    }
    CHECK_EQ(rig_finish()->packets[SONDE_CAPTURE_FLUSHED], 0);
}

TRACE_SCENARIO(partly_filled_buffer_costs_only_its_used_bytes, .verilator = TB_EVERY) {
    rig_without_compression();
    rig_start(RIG_ROOMY, RIG_STREAM);
    uint64_t bytes = 0;
    for (unsigned events = 1; events < at_most(rig_capacity(0), 14); events++) {
        rig_offer(0, 0, 0, events);
        rig_flush();
        bytes += rig_packet_bytes(OPENING_WORDS + events) + rig_report_bytes();
        uint64_t blocks = (bytes + RIG_BLOCK - RIG_SYNC - 1) / (RIG_BLOCK - RIG_SYNC);
        CHECK_EQ(rig_head(), bytes + blocks * RIG_SYNC);
        CHECK_EQ(tb_memory_totals()->write_beats * tb_params()->axi_data_width / 8, rig_head());
    }
    rig_finish();
}

TRACE_SCENARIO(nothing_is_evicted_while_categories_do_not_outnumber_buffers,
               .verilator = TB_EVERY) {
    static const unsigned rates[] = {10, 1000};
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned i = 0; i < 2; i++) {
        tb_drive_traffic(&(struct tb_traffic){.per_mille = rates[i],
                                              .categories = buffers(),
                                              .max_length = SONDE_PIN_PAYLOAD_WORDS,
                                              .events = i == 0 ? 40 : rig_capacity(0) * buffers()});
        tb_wait_events();
    }
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK(summary->packets[SONDE_CAPTURE_FULL] > 0);
    CHECK_EQ(summary->packets[SONDE_CAPTURE_EVICTED], 0);
}

// Categories 0 and 2^k differ in one bit of their channel or class.
TRACE_SCENARIO(categories_that_differ_in_one_bit_never_share_a_buffer, .verilator = TB_EVERY,
               .applies = buffer_holds_several_events) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned other = 1; other < rig_categories(); other *= 2) {
        uint64_t before = witness_packets();
        for (unsigned n = 0; n < 4; n++) {
            rig_offer(0, n % 2 * other, 0, 1);
        }
        rig_flush();
        CHECK_EQ(witness_packets(), before + 3);
        CHECK_EQ(witness_packet(before)->category + witness_packet(before + 1)->category, other);
    }
    CHECK_EQ(rig_finish()->events, tb_events_taken());
}

TRACE_SCENARIO(each_new_category_evicts_one_buffer_in_rotation, .verilator = TB_EVERY,
               .applies = can_crowd_buffers) {
    rig_without_compression();
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned category = 0; category < buffers(); category++) {
        offer_slowly(category);
    }
    CHECK_EQ(witness_packets(), 0);
    uint64_t victims = 0;
    for (unsigned n = 0; n < buffers(); n++) {
        offer_slowly(buffers() + n);
        CHECK_EQ(witness_packets(), n + 1);
        CHECK_EQ(witness_packet(n)->reason, SCOREBOARD_EVICTED);
        victims |= UINT64_C(1) << witness_packet(n)->category;
    }
    CHECK_EQ(victims, (UINT64_C(1) << buffers()) - 1);
    CHECK_EQ(rig_finish()->packets[SONDE_CAPTURE_FLUSHED], buffers());
}

TRACE_SCENARIO(buffers_are_evicted_ahead_of_need_only_under_pressure, .verilator = TB_NAMED,
               .applies = rig_has_spare_categories) {
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_start(RIG_ROOMY, RIG_STREAM);
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 1000, .events = 20 * (uint64_t)buffers()});
    tb_wait_events();
    rig_settle();
    rig_flush();
    unsigned ahead = at_most(buffers() / 2, MOST_EVICTED_AHEAD);
    CHECK_RANGE(witness_count(SCOREBOARD_FLUSHED), buffers() - ahead, buffers());

    uint64_t evicted = witness_count(SCOREBOARD_EVICTED);
    for (unsigned category = 0; category < buffers() + 2; category++) {
        offer_slowly(category);
    }
    CHECK_EQ(rig_finish()->packets[SONDE_CAPTURE_EVICTED], evicted + 2);
}

TRACE_SCENARIO(packing_goes_on_while_an_unload_waits_for_memory, .verilator = TB_EVERY) {
    rig_start(RIG_ROOMY, RIG_STREAM);
    rig_jam();
    unsigned pool = buffers() * rig_capacity(tb_params()->trace_payload_words);
    CHECK(tb_events_taken() >= pool + tb_params()->trace_queue_depth);
    CHECK_EQ(tb_memory_totals()->write_beats, 0);
    rig_release();
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK_EQ(summary->events, tb_events_taken());
}

// The pool starts empty and does not fill, so only the packer holds the source up.
TRACE_SCENARIO(packer_takes_the_documented_cycles_for_each_length, .verilator = TB_NAMED) {
    const struct sonde_model_params *p = tb_params();
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned length = 0; length <= p->trace_payload_words; length++) {
        unsigned cycles = p->axi_data_width == 32 ? 1 + length : 1 + length / 4;
        unsigned packets = buffers() - 1;
        unsigned events = packets * rig_capacity(length);
        uint64_t began = tb_now();
        rig_offer(0, 0, length, events);
        tb_wait_events();
        unsigned opening = p->axi_data_width == 32 ? OPENING_WORDS : 2;
        CHECK_RANGE(tb_now() - began, events, events * cycles + packets * opening);
        rig_flush();
    }
    CHECK_EQ(rig_finish()->events, tb_events_taken());
}

// From the unload's cause to its last beat, for a short packet and memory without delay.
enum { UNLOAD_CYCLES = 40 };

TRACE_SCENARIO(buffer_is_unloaded_when_it_reaches_its_age, .verilator = TB_EVERY,
               .applies = buffer_holds_several_events) {
    static const uint32_t ages[] = {8, 16, 104, 400, 400, 400, 2728};
    rig_without_compression();
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_start(RIG_ROOMY, RIG_STREAM);
    for (unsigned n = 0; n < sizeof ages / sizeof *ages; n++) {
        CHECK_OK(sonde_trace_set_age(&rig, ages[n]));
        tb_wait(tb_between(n == 0 ? 0 : ages[n - 1], ages[n == 0 ? 0 : n - 1] + ages[n]));
        uint64_t assigned = tb_now();
        rig_offer(0, 0, 0, 1);
        tb_wait(ages[n] / 2); // a later event does not make the buffer younger
        rig_offer(0, 0, 0, 1);
        TB_AWAIT(witness_packets() > n, 2 * (uint64_t)ages[n] + UNLOAD_CYCLES);
        CHECK(witness_packet(n)->reason == SCOREBOARD_AGED && witness_packet(n)->events == 2);
        CHECK_RANGE(witness_packet(n)->cycle - assigned, ages[n], ages[n] * 5 / 4 + UNLOAD_CYCLES);
    }
    CHECK_EQ(rig_finish()->packets[SONDE_CAPTURE_FLUSHED], 0);
}

TRACE_SCENARIO(each_buffer_ages_from_its_own_first_event, .verilator = TB_NAMED) {
    enum { SPACING = 60 };
    uint32_t age = 64 * buffers();
    *tb_memory_profile() = tb_memory_fixed(0);
    rig_start(RIG_ROOMY, RIG_STREAM);
    CHECK_OK(sonde_trace_set_age(&rig, age));
    uint64_t first = tb_now();
    for (unsigned category = 0; category < buffers(); category++, tb_wait(SPACING)) {
        rig_offer(0, category, 0, 1);
    }
    TB_AWAIT(witness_packets() == buffers(), 2 * (uint64_t)age);
    for (unsigned n = 0; n < buffers(); n++) {
        const struct witness_packet *packet = witness_packet(n);
        CHECK_RANGE(packet->cycle - first - (uint64_t)SPACING * packet->category, age,
                    age * 5 / 4 + UNLOAD_CYCLES + 4 * buffers());
    }
    CHECK_EQ(rig_finish()->packets[SONDE_CAPTURE_AGED], buffers());
}
