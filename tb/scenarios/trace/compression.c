// The compressor. The scoreboard expands every packet and compares its events with those offered,
// and each dump goes through the library's decoder too, so these check sizes and seek rare codes.
#include "rig.h"
#include "time_leap.h"

static bool has_compressor(const struct sonde_model_params *params) {
    return params->trace_compress != 0;
}

#define COMPRESSION(id, ...)                                                                       \
    TB_SCENARIO(id, .verilator = TB_EVERY, .applies = has_compressor, __VA_ARGS__)

static void start(enum sonde_format format, uint32_t blocks) {
    tb_choose_format(format);
    rig_start(blocks, RIG_STREAM);
}

// Of all packets but the reports.
static uint64_t stored_words(void) {
    uint64_t words = 0;
    for (uint64_t i = 0; i < witness_packets(); i++) {
        const struct witness_packet *packet = witness_packet(i);
        words += packet->reason != SCOREBOARD_REPORT ? packet->stored_words : 0;
    }
    return words;
}

// A number of 0 to `most` nibbles.
static uint32_t of_any_size(unsigned most) {
    return (uint32_t)(tb_random() & ((UINT64_C(1) << 4 * tb_between(0, most)) - 1));
}

// Much as the event before, so that every size of every difference occurs.
static void vary(struct tb_event *event, const uint32_t *favourites, unsigned count) {
    const struct sonde_model_params *p = tb_params();
    event->id ^= tb_chance(1, 3) ? 1 : (uint8_t)of_any_size(2);
    if (tb_chance(1, 4)) {
        event->source = (uint8_t)tb_below(p->trace_sources);
    }
    if (tb_chance(1, 4)) {
        event->length = (uint8_t)tb_between(0, p->trace_payload_words);
    }
    for (unsigned w = 0; w < event->length; w++) {
        event->payload[w] =
            tb_chance(1, 3) ? favourites[tb_below(count)] : event->payload[w] ^ of_any_size(8);
    }
}

COMPRESSION(compression_loses_nothing_at_any_size_of_difference, .icarus = TB_LARGE,
            .needs = TB_TRACE | TB_SKIPS) {
    uint32_t favourites[6] = {0};
    start(SONDE_FORMAT_2, RIG_ROOMY);
    struct tb_event event = rig_event(0, 0, 1);
    uint64_t count = tb_scaled(3000);
    for (uint64_t i = 0; i < count; i++) {
        if (i % 50 == 0) {
            tb_random_fill(&favourites[1], sizeof favourites - sizeof favourites[0]);
        }
        vary(&event, favourites, sizeof favourites / sizeof favourites[0]);
        tb_offer(&event);
        if (tb_chance(1, 3)) {
            time_leap((uint64_t)of_any_size(tb_chance(1, 4) ? 8 : 4)
                      << (tb_chance(1, 20) ? 12 : 0));
        }
    }
    CHECK_EQ(rig_finish()->events, count);
}

// Header, time entry and event take 8 + 3 + 6 nibbles or so, which fit in one beat of 128 bits.
COMPRESSION(shortest_compressed_packets_cross_blocks, .needs = TB_TRACE) {
    if (!rig_has_spare_categories(tb_params())) {
        tb_write(SONDE_TRACE_AGE, 8);
    }
    start(SONDE_FORMAT_2, RIG_ROOMY);
    unsigned count = 3 * RIG_BLOCK / 16;
    for (unsigned i = 0; i < count; i++) {
        struct tb_event event = rig_event(0, i % rig_categories(), 0);
        event.id = 0;
        event.cycle = rig_has_spare_categories(tb_params()) ? 0 : tb_now() + 40 * (uint64_t)i;
        tb_offer(&event);
    }
    CHECK_EQ(rig_finish()->events, count);
    CHECK(witness_packets() > count / 2);
    CHECK_RANGE(stored_words(), 0, 3 * witness_packets());
}

static uint64_t words_of_a_loop(enum sonde_format format) {
    start(format, RIG_ROOMY);
    for (unsigned i = 0; i < 600; i++) {
        struct tb_event call = {.length = 1, .id = i % 2, .payload = {0x40001230 + i % 2 * 0x454}};
        call.cycle = tb_now() + 20 * (uint64_t)i;
        tb_offer(&call);
    }
    CHECK_EQ(rig_finish()->events, 600);
    return stored_words();
}

COMPRESSION(software_chooses_whether_a_loop_of_calls_shrinks, .needs = TB_TRACE) {
    uint64_t plain = words_of_a_loop(SONDE_FORMAT_2_UNCOMPRESSED);
    CHECK(plain > 2 * UINT64_C(600));
    CHECK(words_of_a_loop(SONDE_FORMAT_1) > 2 * UINT64_C(600));
    // A short packet ends before the table has paid for itself.
    uint64_t most = tb_params()->trace_buffer_bytes >= 128 ? plain * 2 / 3 : plain - 1;
    CHECK_RANGE(words_of_a_loop(SONDE_FORMAT_2), 1, most);
}

// Random words grow, and so fill the compressor's store sooner than any others.
COMPRESSION(compressor_waits_for_a_jammed_bus_with_packets_that_grow, .needs = TB_TRACE) {
    start(SONDE_FORMAT_2, RIG_ROOMY);
    for (unsigned round = 0; round < 4; round++) {
        rig_jam();
        tb_wait(tb_below(200));
        rig_command(RIG_FLUSH);
        rig_release();
        rig_offer(0, 0, tb_params()->trace_payload_words, 200);
        tb_wait_events();
    }
    const struct sonde_capture_summary *summary = rig_finish();
    CHECK_EQ(summary->events, tb_events_taken());
}
