// Firmware of release 1, as the accesses that it made, on today's hardware.
#include "lab.h"
#include "outlet.h"

#include <string.h>

// As the firmware had them.
enum { REGION = 0x40000000, REGION_BYTES = 0x3000, SAMPLES = 6, PERIOD = 500 };
enum { FIRST_TAG = 10, LAST_TAG = 11, SAMPLE_TAG = 20 };
// What happens while it measures.
enum { EVENTS = 200, PULSES = 40, PULSE_CYCLES = 3, EVENT_GAP = 9 };

enum action { DO_READ, DO_WRITE, DO_STORE, DO_AWAIT, DO_WORK };

static const struct step {
    enum action action;
    uint32_t offset, value;
} steps[] = {
#define READ(offset, value) {DO_READ, offset, value},
#define WRITE(offset, value) {DO_WRITE, offset, value},
#define STORE(offset, value) {DO_STORE, offset, value},
#define AWAIT(offset, value) {DO_AWAIT, offset, value},
#define WORK() {DO_WORK, 0, 0},
#include "release1.def"
};

static struct tb_event event_number(unsigned n) {
    return (struct tb_event){.source = n % 2,
                             .channel = n % 3,
                             .class_id = n / 100,
                             .id = (uint8_t)n,
                             .length = n % 3,
                             .payload = {0x01010101 * n, ~n}};
}

static uint64_t work_began;

// Counter 0 counts the cycles in which its line 0 is high, and counter 1 the rises of its line 1.
static void work(void) {
    work_began = lab_time() + 1;
    for (unsigned n = 0; n < EVENTS; n++) {
        struct tb_event event = event_number(n);
        event.cycle = tb_now() + 1 + (uint64_t)n * EVENT_GAP;
        tb_offer(&event);
    }
    for (unsigned cycle = 0; cycle < 2 * PULSES * PULSE_CYCLES; cycle++) {
        unsigned level = cycle / PULSE_CYCLES % 2 == 0;
        tb_set_line(0, level);
        tb_set_line(3, level);
        tb_wait(1);
    }
    tb_wait_events();
}

// The bits of an answer that the firmware relied on.
static uint32_t bits_that_matter(uint32_t offset, bool is_first) {
    if (!is_first && (offset == SONDE_WINDOW_CONTROL || offset == SONDE_TRACE_MODE ||
                      offset == SONDE_TRACE_FLAGS)) {
        return 0; // it copes with what an earlier run left there
    }
    if (offset == SONDE_VERSION) {
        return SONDE_VERSION_MAJOR_MASK;
    }
    return offset == SONDE_TIME_LO || offset == SONDE_RUN_ID ? 0 : UINT32_MAX;
}

static void run_old_firmware(bool is_first) {
    for (const struct step *step = steps; step < steps + COUNT_OF(steps); step++) {
        switch (step->action) {
        case DO_READ:
            CHECK_MSG(((tb_read(step->offset) ^ step->value) &
                       bits_that_matter(step->offset, is_first)) == 0,
                      "register %#x no longer reads %#x", step->offset, step->value);
            break;
        case DO_WRITE:
            tb_write(step->offset, step->value);
            break;
        case DO_STORE:
            *lab_words(REGION + step->offset, 4) = step->value;
            break;
        case DO_AWAIT:
            TB_AWAIT(tb_read(step->offset) == step->value, 10000);
            break;
        case DO_WORK:
            work();
            break;
        }
    }
}

static void check_events(struct sonde_capture *capture) {
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    for (unsigned n = 0; n < EVENTS; n++) {
        const struct sonde_decode_event *got = sonde_decode_events_next(events);
        struct tb_event wanted = event_number(n);
        CHECK(got != NULL);
        CHECK_EQ(got->time, work_began + (uint64_t)n * EVENT_GAP);
        CHECK(got->source == wanted.source && got->channel == wanted.channel &&
              got->event_class == wanted.class_id && got->id == wanted.id);
        CHECK(got->words == wanted.length &&
              memcmp(got->payload, wanted.payload, sizeof(uint32_t) * got->words) == 0);
    }
    CHECK(sonde_decode_events_next(events) == NULL);
    sonde_decode_events_close(events);
}

// A copy, the samples and a copy. The pulses are over before the first sample.
static void check_records(struct sonde_capture *capture) {
    struct sonde_decode_records *records = sonde_decode_records_open(capture);
    for (unsigned n = 0; n < SAMPLES + 2; n++) {
        const struct sonde_decode_record *got = sonde_decode_records_next(records);
        CHECK(got != NULL && got->first == 0 && got->count == 2);
        CHECK_EQ(got->tag, n == 0 ? FIRST_TAG : n <= SAMPLES ? SAMPLE_TAG : LAST_TAG);
        CHECK_EQ(got->cleared, n == 0);
        CHECK_EQ(got->values[0], n == 0 ? 0 : PULSES * PULSE_CYCLES);
        CHECK_EQ(got->values[1], n == 0 ? 0 : PULSES);
    }
    CHECK(sonde_decode_records_next(records) == NULL);
    sonde_decode_records_close(records);
}

static void check_old_firmware(bool is_first) {
    *tb_memory_profile() = tb_memory_fixed(2);
    run_old_firmware(is_first);
    struct sonde_capture *capture = decode_whole(lab_words(REGION, REGION_BYTES), REGION_BYTES);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK_EQ(sonde_capture_header(capture)->format_version, 1);
    CHECK(summary->flushed && summary->findings == 0);
    CHECK_EQ(summary->report.all.offered, EVENTS);
    check_events(capture);
    check_records(capture);
    sonde_capture_close(capture);
}

static bool is_small(const struct sonde_model_params *p) {
    return p->counters == 32 && p->trace_sources == 2 && p->axi_data_width == 32;
}

TB_SCENARIO(firmware_of_release_1_leaves_the_same_capture, .verilator = TB_SMALL,
            .applies = is_small) {
    tb_memory_map(REGION, REGION_BYTES);
    check_old_firmware(true);
}

// The newer run leaves its format, its mode and its data, in the same memory.
TB_SCENARIO(firmware_of_release_1_runs_after_a_run_in_format_2, .verilator = TB_SMALL,
            .applies = is_small) {
    struct sonde sonde;
    struct sonde_filter filter;
    tb_choose_format(SONDE_FORMAT_2);
    tb_open(&sonde,
            &(struct sonde_layout){.address = REGION, .bytes = REGION_BYTES, .trace_blocks = 2});
    sonde_filter_all(&sonde, &filter);
    filter.dropping = filter.sources;
    CHECK_OK(sonde_trace_set_filter(&sonde, &filter));
    CHECK_OK(sonde_trace_start(&sonde));
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 100, .max_length = 2, .events = 2000});
    tb_wait_events();
    CHECK_OK(sonde_halt(&sonde));
    tb_memory_permit(REGION, REGION_BYTES, TB_READS | TB_WRITES);
    check_old_firmware(false);
}
