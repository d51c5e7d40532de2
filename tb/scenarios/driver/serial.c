// The driver's notes and its drain, through a serial line to the decoder.
#include "examples.h"
#include "lab.h"
#include "outlet.h"
#include "sonde_names.h"

#include <stdlib.h>
#include <string.h>

enum { REGION_BYTES = 0x8000, EVENTS = 6000, FAULTS = 300, LISTENERS = 40 };
// From docs/programming.md.
enum { JOIN_BYTES = 20 * 1024, MAX_CHUNK_BYTES = 24 + 4096 };

#define ON_BOTH_ENDS .verilator = TB_SMALL | TB_LARGE, .needs = TB_COUNTERS | TB_TRACE

static const uint8_t build_id_section[] = {4, 0, 0,   0,   3,   0, 0,    0,    3,   0,
                                           0, 0, 'G', 'N', 'U', 0, 0xB1, 0x1D, 0x1D};

static struct outlet line;
static const char *console_text; // printed between the drain's calls
static struct sonde_capture *clean;

static void begin(void) {
    uint64_t address = tb_region_address();
    CHECK_OK(
        example_begin(tb_platform(), tb_memory_map(address, REGION_BYTES), address, REGION_BYTES));
    CHECK_OK(example_notes(build_id_section));
}

static void check_notes(const struct sonde_capture *capture) {
    const struct sonde_capture_note *id =
        sonde_capture_note(capture, SONDE_CAPTURE_NOTE_BUILD_ID, SONDE_CAPTURE_ANY_CORE);
    CHECK(id != NULL && id->bytes == 3 && memcmp(id->data, "\xB1\x1D\x1D", 3) == 0);
    const struct sonde_capture_note *text =
        sonde_capture_note(capture, SONDE_CAPTURE_NOTE_NAMES, 0);
    CHECK(text != NULL);
    struct sonde_decode_error error;
    struct sonde_names *names = sonde_names_parse("note", text->data, text->bytes, &error);
    CHECK_MSG(names != NULL, "%s", error.message);
    CHECK(strcmp(sonde_names_get(names, SONDE_NAMES_COUNTER, 0), "busy cycles") == 0);
    sonde_names_free(names);
}

TB_SCENARIO(notes_reach_a_dump_and_stay_within_the_memory_on_offer, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    static const char large[REGION_BYTES];
    begin();
    size_t room = REGION_BYTES - example_sonde.region.bytes - 12;
    CHECK_ERROR(sonde_note_names(&example_sonde, large, room + 1), SONDE_ERROR_NO_SPACE);
    CHECK_ERROR(sonde_note_gnu_build_id(&example_sonde, 0, large), SONDE_ERROR_ARGUMENT);
    CHECK_OK(sonde_note(&example_sonde, SONDE_NOTE_ADAPTER, 0, large, room));
    CHECK_EQ(example_sonde.region.bytes, REGION_BYTES);
    struct sonde_capture *capture = decode_region(&example_sonde);
    check_notes(capture);
    CHECK_EQ(sonde_capture_note(capture, SONDE_CAPTURE_NOTE_ADAPTER, 0)->bytes, room);
    sonde_capture_close(capture);
}

static bool step(void) {
    if (tb_events_taken() == 0) {
        tb_drive_traffic(&(struct tb_traffic){
            .per_mille = 200, .categories = 4, .max_length = 2, .events = EVENTS});
    }
    if (console_text != NULL) {
        outlet_take(&line, console_text, strlen(console_text));
    }
    tb_wait(tb_between(10, 600));
    return tb_events_taken() < EVENTS;
}

static const struct sonde_capture_summary *drain_a_run(void) {
    begin();
    CHECK_OK(example_stream(step, outlet_take, &line));
    clean = decode_whole(line.data, line.size);
    const struct sonde_capture_summary *summary = sonde_capture_summary(clean);
    CHECK(summary->flushed && summary->samples > 2 && line.size > 2 * (size_t)JOIN_BYTES);
    CHECK_EQ(summary->events, tb_events_taken());
    CHECK_EQ(summary->samples, tb_read(FIFO_REG(0, SAMPLE_HEAD)));
    check_notes(clean);
    return summary;
}

static bool is_same_event(const struct sonde_decode_event *a, const struct sonde_decode_event *b) {
    return a->time == b->time && a->source == b->source && a->channel == b->channel &&
           a->event_class == b->event_class && a->id == b->id && a->words == b->words &&
           memcmp(a->payload, b->payload, sizeof(uint32_t) * a->words) == 0;
}

// Opens what a listener heard, which must have its notes and only events that were sent.
static struct sonde_capture *decode_heard(const uint8_t *bytes, size_t size) {
    struct sonde_decode_error error;
    struct sonde_capture *heard = sonde_capture_open_memory(bytes, size, &error);
    CHECK_MSG(heard != NULL, "%s", error.message);
    check_notes(heard);
    struct sonde_decode_events *all = sonde_decode_events_open(clean);
    struct sonde_decode_events *some = sonde_decode_events_open(heard);
    const struct sonde_decode_event *next = sonde_decode_events_next(some);
    for (const struct sonde_decode_event *sent; next && (sent = sonde_decode_events_next(all));) {
        next = is_same_event(next, sent) ? sonde_decode_events_next(some) : next;
    }
    CHECK_MSG(next == NULL, "no event like that of time %" PRIu64 " was sent", next->time);
    sonde_decode_events_close(some);
    sonde_decode_events_close(all);
    return heard;
}

static uint64_t packets_and_records(const struct sonde_capture *capture) {
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    uint64_t count = summary->samples;
    for (unsigned reason = 0; reason < SONDE_CAPTURE_REASONS; reason++) {
        count += summary->packets[reason];
    }
    return count;
}

TB_SCENARIO(byte_that_a_line_loses_adds_or_changes_costs_one_packet_or_record, ON_BOTH_ENDS) {
    enum { LOSE, ADD, CHANGE, KINDS };
    drain_a_run();
    uint8_t *bytes = tb_resize(NULL, line.size + 1);
    unsigned costly = 0;
    for (unsigned fault = 0; fault < tb_scaled(FAULTS); fault++) {
        size_t at = tb_below((uint32_t)line.size);
        size_t added = fault % KINDS != LOSE, removed = fault % KINDS != ADD;
        memcpy(bytes, line.data, at);
        bytes[at] = (uint8_t)(line.data[at] ^ tb_between(1, 255));
        memcpy(bytes + at + added, line.data + at + removed, line.size - at - removed);
        struct sonde_capture *heard = decode_heard(bytes, line.size + added - removed);
        uint64_t cost = packets_and_records(clean) - packets_and_records(heard);
        CHECK_MSG(cost <= sonde_capture_summary(heard)->damaged,
                  "fault %u at byte %zu costs %" PRIu64, fault % KINDS, at, cost);
        costly += cost;
        sonde_capture_close(heard);
    }
    CHECK(costly > 0);
    free(bytes);
    sonde_capture_close(clean);
}

TB_SCENARIO(console_text_between_the_drains_calls_costs_nothing, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    console_text = "CHNK \033[1mok\033[0m\r\n";
    const struct sonde_capture_summary *summary = drain_a_run();
    CHECK(summary->findings == 1 && summary->finding[0].kind == SONDE_CAPTURE_TEXT);
    sonde_capture_close(clean);
}

TB_SCENARIO(listener_that_joins_late_decodes_within_the_stated_distance, ON_BOTH_ENDS) {
    enum { PREAMBLE_BYTES = 2048 };
    drain_a_run();
    for (unsigned listener = 0; listener < LISTENERS; listener++) {
        size_t missed = tb_below((uint32_t)line.size - JOIN_BYTES - PREAMBLE_BYTES);
        struct sonde_capture *heard = decode_heard(line.data + missed, JOIN_BYTES + PREAMBLE_BYTES);
        CHECK(sonde_capture_summary(heard)->events > 0);
        sonde_capture_close(heard);

        heard = decode_heard(line.data + missed, line.size - missed);
        const struct sonde_capture_summary *summary = sonde_capture_summary(heard);
        CHECK(summary->flushed && !summary->damaged && summary->captures == 1);
        CHECK_EQ(summary->events + summary->overwritten, tb_events_taken());
        CHECK(sonde_capture_summary(clean)->stream_bytes - summary->stream_bytes <=
              missed + MAX_CHUNK_BYTES);
        sonde_capture_close(heard);
    }
    sonde_capture_close(clean);
}
