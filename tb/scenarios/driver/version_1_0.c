// Today's driver on hardware of version 1.0. Hooks make the block report that version, and fail the
// run at any register or bit that it lacked.
#include "examples.h"
#include "lab.h"
#include "outlet.h"

enum { REGION_BYTES = 0x8000, EVENTS = 1500, VERSION_1_0 = 0x00010000, MODE_BITS_OF_1_0 = 7 };

// Below the FIFOs and the counters, these were all of them.
static bool existed(uint32_t offset) {
    static const struct {
        uint32_t first, last;
    } ranges[] = {{0x000, 0x008},
                  {0x010, 0x038},
                  {0x040, 0x040},
                  {0x048, 0x04C},
                  {0x080, 0x0C0},
                  {0x1000, 0x104C},
                  {0x1060, 0x107C},
                  {0x2000, 0x2004},
                  {SONDE_TRACE_TOTAL, SONDE_TRACE_TOTAL + 16 * SONDE_TRACE_TOTAL_STRIDE - 4}};
    bool found = offset >= 0x3000;
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        found |= offset >= ranges[i].first && offset <= ranges[i].last;
    }
    return found;
}

static uint32_t read_1_0(void *unused, uint32_t offset) {
    (void)unused;
    CHECK_MSG(existed(offset), "version 1.0 refuses a read of %#x", offset);
    return offset == SONDE_VERSION ? VERSION_1_0 : tb_read(offset);
}

static void write_1_0(void *unused, uint32_t offset, uint32_t value) {
    (void)unused;
    CHECK_MSG(existed(offset), "version 1.0 refuses a write of %#x", offset);
    CHECK(offset != SONDE_TRACE_MODE || value <= MODE_BITS_OF_1_0);
    tb_write(offset, value);
}

static void work(void) {
    tb_wait(1500); // for the first snapshot
    lab_add(0, 123);
}

static bool step(void) {
    if (tb_events_taken() == 0) {
        tb_drive_traffic(&(struct tb_traffic){.per_mille = 100, .max_length = 8, .events = EVENTS});
    }
    tb_wait(300);
    return tb_events_taken() < EVENTS;
}

static void check_capture(const struct outlet *outlet, uint64_t copies) {
    struct sonde_capture *capture = decode_whole(outlet->data, outlet->size);
    const struct sonde_capture_header *header = sonde_capture_header(capture);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK(header->format_version == 1 && header->hardware_version == VERSION_1_0);
    CHECK(summary->flushed && summary->samples > 0);
    CHECK_EQ(summary->events + summary->overwritten, EVENTS);
    CHECK_EQ(summary->copies, copies);
    sonde_capture_close(capture);
}

TB_SCENARIO(driver_runs_hardware_of_version_1_0_in_format_1, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE | TB_FORMAT_1 | TB_RECORDER | TB_FULL_COUNTERS |
                     TB_SET_WINDOW) {
    static struct outlet drained, rescued;
    struct sonde_platform platform = *tb_platform();
    platform.register_read = read_1_0;
    platform.register_write = write_1_0;
    uint64_t address = tb_region_address();
    void *memory = tb_memory_map(address, REGION_BYTES);
    CHECK_OK(example_begin(&platform, memory, address, REGION_BYTES));
    CHECK_ERROR(sonde_choose_format(&example_sonde, SONDE_FORMAT_2), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_note_names(&example_sonde, "x", 1), SONDE_ERROR_ABSENT);

    uint64_t cycles_high = 0;
    CHECK_OK(example_count(work, &cycles_high));
    CHECK_EQ(cycles_high, 123);
    CHECK_OK(example_stream(step, outlet_take, &drained));
    check_capture(&drained, 0);
    CHECK_OK(example_rescue(&platform, memory, address, REGION_BYTES, outlet_take, &rescued));
    check_capture(&rescued, 2);
}
