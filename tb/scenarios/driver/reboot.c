// A core that starts again while Sonde runs, and what it still holds of the run before.
#include "examples.h"
#include "lab.h"
#include "outlet.h"

#include <string.h>

enum { REGION_BYTES = 0x8000, MAX_REGISTERS = 4096 };

static struct { uint32_t offset, value; } after_reset[MAX_REGISTERS];
static unsigned registers;

static void note_registers(uint32_t first, uint32_t bytes) {
    for (uint32_t offset = first; offset < first + bytes; offset += 4) {
        after_reset[registers].offset = offset;
        registers += tb_try_read(offset, &after_reset[registers].value) == TB_OKAY;
    }
}

// Whatever answers, so that a register which the driver does not know fails the test.
static void note_all_registers(void) {
    note_registers(SONDE_ID, 0x100);
    note_registers(SONDE_TRACE_COMMAND, 0x240);
    note_registers(SONDE_COUNTER_CONTROL, 0x40);
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        note_registers(FIFO_REG(fifo, DOORBELL), 0x220);
    }
    note_registers(SONDE_COUNTER, 4 * SONDE_COUNTER_STRIDE);
}

// The manual lists these as what only a true reset restores.
static uint32_t lasting_bits(uint32_t offset) {
    if (offset >= SONDE_COUNTER) {
        bool is_flags = offset % SONDE_COUNTER_STRIDE == SONDE_COUNTER_FLAGS;
        return is_flags ? SONDE_COUNTER_FLAGS_GENERATION_MASK : 0;
    }
    if (offset >= SONDE_FIFO) {
        return offset % SONDE_FIFO_STRIDE == SONDE_FIFO_SAMPLE_HEAD ? UINT32_MAX : 0;
    }
    if (offset == SONDE_COUNTER_ALERT) {
        return SONDE_COUNTER_ALERT_INDEX_MASK;
    }
    return offset == SONDE_TIME_LO ? UINT32_MAX : 0;
}

static void disturb_counters(void) {
    static struct sonde_area ring;
    tb_drive_lines(TB_LINES_MAX);
    for (unsigned c = 0; c < 4; c++) {
        lab_sum(c);
        if (tb_params()->plain_counters == 0) {
            CHECK_OK(sonde_counter_set_threshold(&lab.sonde, c, 1000, SONDE_ALERT_IRQ));
            CHECK_OK(sonde_counter_load(&lab.sonde, c, c == 0 ? 990 : UINT64_MAX - 5));
        }
    }
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        CHECK_OK(sonde_fifo_irq_enable(&lab.fifo[fifo], 0x1F));
        lab_copy(fifo, 0, 1, SONDE_WITH_IRQ);
    }
    ring = lab_ring(lab.scratch, 1, 4);
    tb_memory_fail(lab.scratch, 16, TB_WRITES, TB_SLVERR, 1);
    CHECK_OK(sonde_sample_start(
        &lab.fifo[0],
        &(struct sonde_sampling){.area = &ring, .period = 50, .options = SONDE_WITH_OVERWRITE}));
    tb_write(FIFO_REG(0, SAMPLE_TAIL), 1);
}

static void disturb_trace(void) {
    enum sonde_error for_triggers = tb_params()->no_recorder != 0 ? SONDE_ERROR_ABSENT : SONDE_OK;
    CHECK_ERROR(sonde_trace_set_triggers(&lab.sonde, SONDE_BY_SOFTWARE, 64, SONDE_NO_LIMIT),
                for_triggers);
    tb_write(SONDE_TRACE_POST_CYCLES, 7);
    CHECK_OK(sonde_trace_set_age(&lab.sonde, 80));
    CHECK_OK(sonde_trace_set_watermark(&lab.sonde, 1));
    CHECK_OK(sonde_trace_irq_enable(&lab.sonde, 0x1F));
    lab_trace(500);
    tb_write(SONDE_TRACE_SOURCE_DROP, 1);
    CHECK_ERROR(sonde_trace_trigger(&lab.sonde), for_triggers);
}

TB_SCENARIO(reset_call_restores_every_register_while_all_runs, .verilator = TB_SMALL | TB_CORNERS,
            .max_cycles = 10000000) {
    lab_probe();
    note_all_registers();
    lab_begin();
    if (tb_params()->fixed_window_pages == 0) {
        CHECK_OK(sonde_attributes_set(&lab.sonde, SONDE_MASTER_DMA, 3, 1, 1));
        CHECK_OK(sonde_attributes_set(&lab.sonde, SONDE_MASTER_TRACE, 3, 1, 1));
    }
    CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_BUS_ERROR | SONDE_ON_COUNTER | SONDE_ON_TRACE));
    if (lab.counters != 0) {
        disturb_counters();
    }
    if (tb_params()->trace_sources != 0) {
        disturb_trace();
    }
    tb_wait(3000 + lab.patience);
    CHECK(tb_outputs()->irq);

    lab_probe();
    lab.sonde.parameter[SONDE_PARAM_COUNTERS] = lab.counters > 32 ? 4 : lab.counters; // for speed
    CHECK_OK(sonde_reset(&lab.sonde));
    tb_drive_traffic(NULL);
    for (unsigned i = 0; i < registers; i++) {
        uint32_t offset = after_reset[i].offset, value = tb_read(offset);
        // Sources go on offering, and a stopped trace counts that as filtered.
        bool counts_offers = offset >= SONDE_TRACE_TOTAL && offset < SONDE_COUNTER_CONTROL &&
                             (offset % SONDE_TRACE_TOTAL_STRIDE == SONDE_TRACE_TOTAL_OFFERED_LO ||
                              offset % SONDE_TRACE_TOTAL_STRIDE == SONDE_TRACE_TOTAL_FILTERED_LO);
        CHECK_MSG(counts_offers || ((value ^ after_reset[i].value) & ~lasting_bits(offset)) == 0,
                  "register %#x is %#x, not %#x", offset, value, after_reset[i].value);
    }
    CHECK(!tb_outputs()->irq && tb_outputs()->fifo_irq == 0);
}

TB_SCENARIO(locked_window_can_be_set_again_only_as_it_is, .verilator = TB_SMALL,
            .needs = TB_SET_WINDOW) {
    const uint64_t page = LAB_PAGE;
    struct sonde *sonde = &lab.sonde;
    lab_probe();
    CHECK_OK(sonde_window_set(sonde, lab.window, 2 * page));
    sonde_window_lock(sonde);
    CHECK_OK(sonde_reset(sonde));
    CHECK_OK(sonde_window_set(sonde, lab.window, 2 * page));
    CHECK_ERROR(sonde_window_set(sonde, lab.window, page), SONDE_ERROR_LOCKED);
    CHECK_ERROR(sonde_window_set(sonde, lab.window + page, page), SONDE_ERROR_LOCKED);
    CHECK_ERROR(sonde_window_set(sonde, lab.window, 0), SONDE_ERROR_LOCKED);
    tb_reset(1);
    sonde_window_lock(sonde);
    CHECK_OK(sonde_window_set(sonde, lab.window, 0));
    CHECK_ERROR(sonde_window_set(sonde, 0, page), SONDE_ERROR_LOCKED);
}

static void offer(unsigned events) {
    tb_drive_traffic(&(struct tb_traffic){.per_mille = 20, .max_length = 2, .events = events});
    tb_wait_events();
}

static void offer_30(void) {
    offer(30);
}

static void check_reboot(const struct sonde_platform *platform) {
    uint64_t address = tb_region_address();
    void *memory = tb_memory_map(address, REGION_BYTES);
    struct outlet old = {0};
    tb_random_fill(memory, REGION_BYTES);
    CHECK_OK(example_rescue(platform, memory, address, REGION_BYTES, outlet_take, &old));
    CHECK_EQ(old.size, 0);

    CHECK_OK(example_begin(platform, memory, address, REGION_BYTES));
    uint64_t region_bytes = example_sonde.region.bytes;
    struct sonde_filter filter;
    sonde_filter_all(&example_sonde, &filter);
    CHECK_OK(sonde_trace_set_filter(&example_sonde, &filter));
    if (tb_params()->no_recorder == 0 && tb_params()->plain_counters == 0) {
        CHECK_OK(sonde_trace_set_triggers(&example_sonde, SONDE_BY_COUNTER, 0, 0));
        CHECK_OK(sonde_counter_set_threshold(&example_sonde, 0, 1500, SONDE_ALERT_TRIGGER));
    }
    CHECK_OK(sonde_trace_start(&example_sonde));
    CHECK_OK(sonde_sample_start(
        &example_fifo, &(struct sonde_sampling){.area = &example_areas[1], .period = 100}));
    offer(50);

    memset(&example_sonde, 0xA5, sizeof example_sonde);
    CHECK_OK(example_rescue(platform, memory, address, REGION_BYTES, outlet_take, &old));
    CHECK_EQ(old.size, region_bytes);
    struct sonde_capture *capture = decode_whole(old.data, old.size);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK(summary->flushed && summary->events == 50 && summary->samples > 0);
    sonde_capture_close(capture);

    CHECK_OK(example_begin(platform, memory, address, REGION_BYTES));
    tb_set_line(0, 1);
    tb_wait(2000); // past the old threshold
    CHECK_OK(example_trace(offer_30));
    capture = decode_region(&example_sonde);
    summary = sonde_capture_summary(capture);
    CHECK(summary->events == 30 && summary->samples == 0 && summary->report.trigger_time == 0);
    sonde_capture_close(capture);
}

TB_SCENARIO(rebooted_core_rescues_the_old_capture_and_starts_again, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde_platform platform = *tb_platform();
    platform.memory_read = NULL;
    platform.memory_write = NULL;
    check_reboot(&platform);
}

TB_SCENARIO(rebooted_core_rescues_the_old_capture_through_a_cache, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde_platform platform = lab_cached_platform(tb_region_address());
    check_reboot(&platform);
}

TB_SCENARIO(rescue_sends_no_region_that_is_damaged_or_too_large, .verilator = TB_SMALL,
            .needs = TB_TRACE) {
    struct sonde sonde;
    struct outlet old = {0};
    struct sonde_layout layout = {.trace_blocks = 2};
    tb_open(&sonde, &layout);
    layout.bytes = sonde.region.bytes - 1;
    CHECK_ERROR(sonde_rescue(&sonde, &layout, NULL, NULL), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_rescue(&sonde, &layout, outlet_take, &old), SONDE_ERROR_NO_SPACE);
    layout.bytes++;
    for (unsigned word = 0; word < 33; word++) {
        lab_words(layout.address, LAB_PAGE)[word] ^= 0x100;
        CHECK_ERROR(sonde_rescue(&sonde, &layout, outlet_take, &old), SONDE_ERROR_NO_RECORD);
        lab_words(layout.address, LAB_PAGE)[word] ^= 0x100;
    }
    CHECK_EQ(old.size, 0);
    tb_reset(1); // memory outlives it
    CHECK_OK(sonde_rescue(&sonde, &layout, outlet_take, &old));
    CHECK_EQ(old.size, layout.bytes);
}

static struct sonde sonde;
static struct sonde_fifo fifo;
static struct sonde_drain drain;
static struct sonde_packet packet;
static struct sonde_area area = {.use = SONDE_FOR_SAMPLES, .slots = 4, .counters = 1};
static struct sonde_layout layout = {
    .bytes = REGION_BYTES, .fifo_slots = 4, .areas = &area, .area_count = 1, .trace_blocks = 1};
static struct sonde_platform by_pointer;
static struct outlet output;

static void open_everything(void) {
    by_pointer = *tb_platform();
    by_pointer.memory_read = NULL;
    by_pointer.memory_write = NULL;
    layout.address = tb_region_address();
    layout.memory = tb_memory_map(layout.address, layout.bytes);
    CHECK_OK(sonde_init(&sonde, &by_pointer));
    CHECK_OK(sonde_window_set(&sonde, layout.address, layout.bytes));
    CHECK_OK(sonde_region_create(&sonde, &layout));
    CHECK_OK(sonde_fifo_open(&fifo, &sonde, 0));
    CHECK_OK(sonde_drain_begin(&drain, &sonde, outlet_take, &output));
    CHECK_OK(sonde_prepare_copy(
        &sonde, &(struct sonde_transfer){.count = 1, .address = area.address}, &packet));
    CHECK_OK(sonde_sample_start(&fifo, &(struct sonde_sampling){&area, 0, 2, 1, 0, 0}));
    CHECK_OK(sonde_sample_wait(&fifo));
}

static void check_packets_are_refused(void) {
    static uint8_t before[REGION_BYTES];
    memcpy(before, layout.memory, REGION_BYTES);
    CHECK_ERROR(sonde_inject(&fifo, &packet), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_sample_start(&fifo, &(struct sonde_sampling){.area = &area, .period = 2}),
                SONDE_ERROR_ARGUMENT);
    CHECK(memcmp(before, layout.memory, REGION_BYTES) == 0);
}

static void check_everything_is_refused(enum sonde_error for_the_trace) {
    struct sonde_snapshot snapshot;
    uint64_t value;
    size_t sent = output.size;
    check_packets_are_refused();
    CHECK_ERROR(sonde_fifo_wait(&fifo), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_sample_read(&fifo, &snapshot, &value, 1), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_sample_stop(&fifo), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_drain_samples(&drain, &fifo), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_drain_slots(&drain, &area, 0, 1), SONDE_ERROR_ARGUMENT);
    CHECK_ERROR(sonde_drain_trace(&drain), for_the_trace);
    CHECK_EQ(output.size, sent);
}

TB_SCENARIO(second_init_leaves_fifos_and_drains_only_to_close, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    open_everything();
    CHECK_OK(sonde_init(&sonde, &by_pointer));
    check_everything_is_refused(SONDE_ERROR_ABSENT);
    CHECK_OK(sonde_fifo_close(&fifo));
    CHECK_EQ(tb_read(FIFO_REG(0, CONTROL)), 0);
}

TB_SCENARIO(halted_fifo_takes_no_packet_and_leaves_the_next_run_alone, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde_fifo successor;
    open_everything();
    CHECK_OK(sonde_halt(&sonde));
    check_packets_are_refused();
    CHECK_OK(sonde_region_create(&sonde, &layout));
    CHECK_OK(sonde_fifo_open(&successor, &sonde, 0));
    check_everything_is_refused(SONDE_ERROR_BAD_RING);
    CHECK_OK(sonde_fifo_close(&fifo));
    CHECK_OK(sonde_inject(&successor, &packet));
    CHECK_OK(sonde_fifo_wait(&successor));
}
