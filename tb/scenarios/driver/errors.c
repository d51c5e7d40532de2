// The driver's answers to nonsense, to missing parts and to hardware that does not finish.
#include "lab.h"

#include <string.h>

static unsigned writes;

static void count_register_write(void *context, uint32_t offset, uint32_t value) {
    writes++;
    tb_platform()->register_write(context, offset, value);
}

static void count_memory_write(void *context, uint64_t address, uint32_t value) {
    writes++;
    tb_platform()->memory_write(context, address, value);
}

static struct sonde *begin(void) {
    lab_begin();
    lab.sonde.platform.register_write = count_register_write;
    lab.sonde.platform.memory_write = count_memory_write;
    return &lab.sonde;
}

static uint64_t window_start(void) {
    return tb_params()->fixed_window_pages != 0 ? tb_lowest_address() : lab.window;
}

static uint64_t window_end(void) {
    uint64_t fixed_bytes = (uint64_t)tb_params()->fixed_window_pages * LAB_PAGE;
    return fixed_bytes != 0 ? window_start() + fixed_bytes : lab.window_end;
}

// A refusal writes nothing.
#define REFUSED(call, error)                                                                       \
    (writes = 0, CHECK_ERROR(call, SONDE_ERROR_##error), CHECK_EQ(writes, 0))

TB_SCENARIO(driver_refuses_a_nonsensical_window_or_attributes, .verilator = TB_NAMED,
            .needs = TB_SET_WINDOW) {
    struct sonde *sonde = begin();
    uint64_t top = UINT64_MAX >> (64 - tb_params()->axi_addr_width);
    REFUSED(sonde_window_set(sonde, 2048, LAB_PAGE), BAD_ALIGNMENT);
    REFUSED(sonde_window_set(sonde, 0, LAB_PAGE + 1), BAD_ALIGNMENT);
    REFUSED(sonde_window_set(sonde, top - 4095, 2 * (uint64_t)LAB_PAGE), BAD_ADDRESS);
    CHECK_OK(sonde_window_set(sonde, top - 4095, LAB_PAGE));
    CHECK_OK(sonde_window_set(sonde, 0, 0));
    CHECK_EQ(tb_read(SONDE_WINDOW_CONTROL), 0);
    REFUSED(sonde_attributes_set(sonde, SONDE_MASTER_TRACE + 1, 2, 0, 0), ARGUMENT);
    REFUSED(sonde_attributes_set(sonde, SONDE_MASTER_DMA, 18, 0, 0), ARGUMENT);
    REFUSED(sonde_attributes_set(sonde, SONDE_MASTER_DMA, 4, 0, 0), ARGUMENT);
    REFUSED(sonde_attributes_set(sonde, SONDE_MASTER_DMA, 2, 8, 0), ARGUMENT);
    REFUSED(sonde_attributes_set(sonde, SONDE_MASTER_DMA, 2, 0, 16), ARGUMENT);
    REFUSED(sonde_irq_enable(sonde, SONDE_ON_FIFO0 << lab.fifos), ARGUMENT);
}

#define BAD_LAYOUT(error, ...)                                                                     \
    (layout = good, area = good_area, __VA_ARGS__,                                                 \
     REFUSED(sonde_region_create(sonde, &layout), error))

TB_SCENARIO(driver_refuses_a_nonsensical_layout, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde *sonde = begin();
    const struct sonde_area good_area = {.use = SONDE_FOR_SAMPLES, .slots = 4, .counters = 1};
    struct sonde_area area;
    struct sonde_layout layout, good = {.address = lab.scratch,
                                        .bytes = 3 * (uint64_t)LAB_PAGE,
                                        .fifo_slots = 4,
                                        .areas = &area,
                                        .area_count = 1,
                                        .trace_blocks = 2};
    BAD_LAYOUT(BUSY, (void)0);
    CHECK_OK(sonde_halt(sonde));
    BAD_LAYOUT(BAD_ALIGNMENT, layout.address += 2048);
    BAD_LAYOUT(BAD_ADDRESS, layout.address = window_end() - 2 * (uint64_t)LAB_PAGE);
    BAD_LAYOUT(BAD_ADDRESS, layout.address = window_start() - LAB_PAGE);
    BAD_LAYOUT(NO_SPACE, layout.bytes--);
    BAD_LAYOUT(NO_SPACE, area.use = SONDE_FOR_COPIES, area.slots = UINT32_MAX);
    BAD_LAYOUT(BAD_RING, layout.fifo_slots = 3);
    BAD_LAYOUT(BAD_RING, layout.fifo_slots = 256);
    BAD_LAYOUT(BAD_RING, layout.trace_first_block = 2);
    BAD_LAYOUT(BAD_RING, layout.trace_blocks = 0x80000000);
    if (tb_params()->no_recorder == 0) {
        BAD_LAYOUT(BAD_RING, layout.trace_blocks = 1, layout.recorder = true);
    }
    BAD_LAYOUT(BAD_RING, area.slots = 0);
    BAD_LAYOUT(BAD_RING, area.slots = 65536);
    BAD_LAYOUT(BAD_RANGE, area.counters = 0);
    BAD_LAYOUT(BAD_RANGE, area.counters = lab.counters + 1);
    BAD_LAYOUT(ARGUMENT, area.use = 0);
    BAD_LAYOUT(ARGUMENT, layout.areas = NULL);
    BAD_LAYOUT(ARGUMENT, layout.area_count = 65);
    CHECK_EQ(sonde->region.address, lab.window);
    lab_trace(0);
    BAD_LAYOUT(BUSY, (void)0);
    CHECK_OK(sonde_halt(sonde));
    CHECK_OK(sonde_region_create(sonde, &good));
}

TB_SCENARIO(driver_refuses_counters_that_do_not_exist, .verilator = TB_EVERY) {
    struct sonde *sonde = begin();
    uint64_t value = 0;
    uint32_t flags;
    REFUSED(sonde_counter_configure(sonde, lab.counters, 0, SONDE_MODE_SUM), BAD_RANGE);
    REFUSED(sonde_counter_read(sonde, lab.counters, &value), BAD_RANGE);
    REFUSED(sonde_counter_load(sonde, lab.counters, 0), BAD_RANGE);
    REFUSED(sonde_counter_clear(sonde, lab.counters), BAD_RANGE);
    REFUSED(sonde_counter_set_threshold(sonde, lab.counters, 0, 0), BAD_RANGE);
    REFUSED(sonde_counter_take_flags(sonde, lab.counters, &flags), BAD_RANGE);
    REFUSED(sonde_values_write(sonde, lab.scratch, &value, lab.counters + 1), BAD_RANGE);
    REFUSED(sonde_fifo_open(&(struct sonde_fifo){0}, sonde, lab.fifos), ABSENT);
    CHECK(!sonde_counter_take_alert(sonde, &flags, &flags));
    if (lab.counters == 0) {
        REFUSED(sonde_counters_start(sonde), ABSENT);
        REFUSED(sonde_region_create(sonde, &(struct sonde_layout){.fifo_slots = 1}), ABSENT);
    } else {
        unsigned lines = tb_params()->events_per_counter;
        REFUSED(sonde_counter_configure(sonde, 0, lines, SONDE_MODE_SUM), ARGUMENT);
        REFUSED(sonde_counter_configure(sonde, 0, 0, SONDE_MODE_FALL + 1), ARGUMENT);
        REFUSED(sonde_counter_set_threshold(sonde, 0, 0, SONDE_COUNTER_REACHED), ARGUMENT);
    }
    CHECK_OK(sonde_halt(sonde));
}

#define TRANSFER(...) (&(struct sonde_transfer){__VA_ARGS__})
#define SAMPLING(...) (&(struct sonde_sampling){__VA_ARGS__})

TB_SCENARIO(driver_refuses_a_nonsensical_packet, ON_NAMED) {
    struct sonde *sonde = begin();
    struct sonde_packet packet;
    uint64_t at = lab.scratch;
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(0, 0, at, 0, 0), &packet), BAD_RANGE);
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(1, lab.counters, at, 0, 0), &packet), BAD_RANGE);
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(UINT32_MAX, 2, at, 0, 0), &packet), BAD_RANGE);
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(0, 0x10001, at, 0, 0), &packet), BAD_RANGE);
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(0, 1, at + 8, 0, 0), &packet), BAD_ALIGNMENT);
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(0, 1, window_end() - 32, 0, 0), &packet),
            BAD_ADDRESS);
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(0, 1, at, SONDE_WITH_OVERWRITE, 0), &packet),
            BAD_OPERATION);
    if (tb_params()->plain_counters == 0) {
        REFUSED(sonde_prepare_load(sonde, TRANSFER(0, 3, window_end() - 16, 0, 0), &packet),
                BAD_ADDRESS);
        REFUSED(sonde_prepare_load(sonde, TRANSFER(0, 1, at, SONDE_WITH_CLEAR, 0), &packet),
                BAD_OPERATION);
    }

    struct sonde_fifo *fifo = &lab.fifo[0];
    struct sonde_area ring = lab_ring(window_end() - 96, 2, 2);
    REFUSED(sonde_prepare_copy(sonde, TRANSFER(0, 1, sonde_area_slot(&ring, 2), 0, 0), &packet),
            BAD_ALIGNMENT);
    REFUSED(sonde_sample_start(fifo, SAMPLING(.area = &ring, .period = 0)), BAD_PERIOD);
    REFUSED(sonde_sample_start(fifo, SAMPLING(.area = &ring, .period = 1)), BAD_PERIOD);
    REFUSED(sonde_sample_start(fifo, SAMPLING(.period = 2)), BAD_RING);
    REFUSED(sonde_sample_start(fifo, SAMPLING(.area = &ring, .first = lab.last, .period = 2)),
            BAD_RANGE);
    ring.slots++;
    REFUSED(sonde_sample_start(fifo, SAMPLING(.area = &ring, .period = 2)), BAD_ADDRESS);
    REFUSED(sonde_sample_read(fifo, NULL, NULL, 0), ARGUMENT);
    REFUSED(sonde_fifo_irq_enable(fifo, 32), ARGUMENT);
    REFUSED(sonde_fifo_result(fifo, 0), ARGUMENT);
    REFUSED(sonde_fifo_result(fifo, UINT32_MAX), ARGUMENT);
    REFUSED(sonde_inject_words(fifo, (uint32_t[9]){0}, 9), ARGUMENT);
    CHECK_OK(sonde_fifo_wait(fifo));

    CHECK_OK(sonde_fifo_close(fifo));
    CHECK_OK(sonde_fifo_close(fifo));
    REFUSED(sonde_inject(fifo, &(struct sonde_packet){{0}}), ARGUMENT);
    REFUSED(sonde_fifo_wait(fifo), ARGUMENT);
    REFUSED(sonde_sample_start(fifo, SAMPLING(.area = &ring, .period = 2)), ARGUMENT);
    REFUSED(sonde_sample_stop(fifo), ARGUMENT);
    CHECK_EQ(sonde_fifo_take_flags(fifo), 0);
}

TB_SCENARIO(driver_passes_no_damaged_or_stale_record, .verilator = TB_SMALL, .needs = TB_COUNTERS) {
    struct sonde *sonde = begin();
    struct sonde_snapshot head;
    uint64_t values[4] = {0, 0, 7, 7};
    REFUSED(sonde_snapshot_read(sonde, lab.scratch, &head, values, 4), NO_RECORD);
    REFUSED(sonde_snapshot_read(sonde, lab.scratch + 8, &head, values, 4), BAD_ALIGNMENT);
    REFUSED(sonde_snapshot_read(sonde, window_end(), &head, values, 4), BAD_ADDRESS);
    REFUSED(sonde_values_write(sonde, window_end() - 16, values, 3), BAD_ADDRESS);
    lab_post_copy(0, (struct sonde_transfer){.count = 3, .address = lab.scratch});
    CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
    REFUSED(sonde_snapshot_read(sonde, lab.scratch, &head, values, 2), NO_SPACE);
    CHECK_EQ(values[2], 7);
    uint32_t *words = lab_words(lab.scratch, 64);
    for (unsigned bit = 0; bit < 8 * 64; bit++) {
        words[bit / 32] ^= 1U << bit % 32;
        REFUSED(sonde_snapshot_read(sonde, lab.scratch, &head, values, 3), NO_RECORD);
        words[bit / 32] ^= 1U << bit % 32;
    }
    CHECK_OK(sonde_snapshot_read(sonde, lab.scratch, &head, values, 3));
    CHECK_EQ(values[3], 7);
    CHECK_OK(sonde_halt(sonde));
    lab_begin();
    CHECK_ERROR(sonde_snapshot_read(sonde, lab.scratch, &head, values, 3), SONDE_ERROR_NO_RECORD);
}

static void check_trace_is_absent(struct sonde *sonde) {
    struct sonde_trace_progress progress;
    REFUSED(sonde_region_create(sonde, &(struct sonde_layout){.trace_blocks = 1}), ABSENT);
    REFUSED(sonde_trace_set_filter(sonde, &(struct sonde_filter){0}), ABSENT);
    REFUSED(sonde_trace_set_triggers(sonde, 0, 0, 0), ABSENT);
    REFUSED(sonde_trace_set_age(sonde, 0), ABSENT);
    REFUSED(sonde_trace_start(sonde), ABSENT);
    REFUSED(sonde_trace_trigger(sonde), ABSENT);
    REFUSED(sonde_trace_wait(sonde), ABSENT);
    REFUSED(sonde_trace_get_progress(sonde, &progress), ABSENT);
    REFUSED(sonde_counter_set_threshold(sonde, 0, 1, SONDE_ALERT_TRIGGER), ABSENT);
    CHECK_EQ(sonde_trace_take_flags(sonde), 0);
}

TB_SCENARIO(driver_refuses_nonsensical_trace_settings, .verilator = TB_EVERY) {
    const struct sonde_model_params *p = tb_params();
    struct sonde *sonde = begin();
    struct sonde_source_totals totals;
    REFUSED(sonde_trace_get_totals(sonde, p->trace_sources, &totals), ABSENT);
    if (p->trace_sources == 0) {
        check_trace_is_absent(sonde);
        return;
    }
    struct sonde_filter filters[4] = {{.sources = 1U << p->trace_sources},
                                      {.dropping = 1U << p->trace_sources},
                                      {.classes = 1U << p->trace_classes}};
    filters[3].channels[p->trace_channels / 32 % 8] = 1U << p->trace_channels % 32;
    for (unsigned i = 0; i < (p->trace_channels < 256 ? 4U : 3U); i++) {
        REFUSED(sonde_trace_set_filter(sonde, &filters[i]), ARGUMENT);
    }
    REFUSED(sonde_trace_set_age(sonde, 0xFFFFF9), ARGUMENT);
    REFUSED(sonde_trace_set_watermark(sonde, LAB_TRACE_BLOCKS + 1), ARGUMENT);
    REFUSED(sonde_trace_irq_enable(sonde, 32), ARGUMENT);
    CHECK_OK(sonde_trace_set_age(sonde, 1));
    CHECK_EQ(tb_read(SONDE_TRACE_AGE), 8);
    lab_trace(0);
    REFUSED(sonde_trace_start(sonde), BUSY);
}

TB_SCENARIO(driver_refuses_nonsensical_triggers, .verilator = TB_EVERY,
            .needs = TB_TRACE | TB_RECORDER) {
    struct sonde *sonde = begin();
    REFUSED(sonde_trace_set_triggers(sonde, 16, 0, 0), ARGUMENT);
    REFUSED(sonde_trace_set_triggers(sonde, 0, 0xFFFFFFF1, 0), ARGUMENT);
    if (tb_params()->counters == 0 || tb_params()->plain_counters != 0) {
        REFUSED(sonde_trace_set_triggers(sonde, SONDE_BY_COUNTER, 0, 0), ABSENT);
    }
    CHECK_OK(sonde_trace_set_triggers(sonde, SONDE_BY_INPUT, 17, SONDE_NO_LIMIT));
    CHECK_EQ(tb_read(SONDE_TRACE_POST_BYTES), 32);
    CHECK_EQ(tb_read(SONDE_TRACE_MODE) & ~SONDE_TRACE_MODE_FINAL_REPORT_MASK,
             SONDE_TRACE_MODE_NO_CYCLE_LIMIT_MASK);
    lab_trace(0);
    REFUSED(sonde_trace_trigger(sonde), BAD_OPERATION);
    REFUSED(sonde_trace_set_triggers(sonde, 0, 0, 0), BUSY);
}

static bool lacks_every_feature(const struct sonde_model_params *p) {
    return p->no_format_1 != 0 && p->no_recorder != 0 && p->plain_counters != 0 &&
           p->fixed_window_pages != 0;
}

TB_SCENARIO(driver_answers_that_a_feature_left_out_is_absent, .verilator = TB_TINY,
            .applies = lacks_every_feature) {
    struct sonde *sonde = begin();
    struct sonde_packet packet;
    uint32_t flags;
    REFUSED(sonde_choose_format(sonde, SONDE_FORMAT_1), ABSENT);
    REFUSED(sonde_region_create(sonde, &(struct sonde_layout){.trace_blocks = 2, .recorder = true}),
            ABSENT);
    REFUSED(sonde_trace_set_triggers(sonde, SONDE_BY_INPUT, 0, 0), ABSENT);
    REFUSED(sonde_trace_trigger(sonde), ABSENT);
    REFUSED(sonde_counter_configure(sonde, 0, 0, SONDE_MODE_LOW), ABSENT);
    REFUSED(sonde_counter_load(sonde, 0, 0), ABSENT);
    REFUSED(sonde_counter_set_threshold(sonde, 0, 1, SONDE_ALERT_IRQ), ABSENT);
    REFUSED(sonde_counter_take_flags(sonde, 0, &flags), ABSENT);
    REFUSED(sonde_prepare_load(sonde, TRANSFER(0, 1, lab.scratch, 0, 0), &packet), ABSENT);
    REFUSED(sonde_attributes_set(sonde, SONDE_MASTER_DMA, 2, 0, 0), ABSENT);
    REFUSED(sonde_window_set(sonde, window_start(), 0), ABSENT);
    REFUSED(sonde_window_set(sonde, window_start() - LAB_PAGE, 2 * (uint64_t)LAB_PAGE), ABSENT);
    REFUSED(sonde_window_set(sonde, window_end() - LAB_PAGE, 2 * (uint64_t)LAB_PAGE), ABSENT);
    CHECK_OK(sonde_window_set(sonde, window_start(), window_end() - window_start()));
}

// The guard lets Sonde write only the ring's own blocks.
TB_SCENARIO(nonsensical_trace_ring_written_directly_neither_hangs_nor_escapes,
            .verilator = TB_SMALL | TB_DEFAULT, .needs = TB_TRACE) {
    lab_begin();
    tb_memory_permit(lab.window, lab.window_end - lab.window, TB_NO_ACCESS);
    tb_write(SONDE_TRACE_MODE, 0); // with no final report
    tb_write(SONDE_TRACE_BLOCKS, 0);
    CHECK_EQ(tb_try_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_START_MASK), TB_SLVERR);
    tb_try_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_FLUSH_MASK);
    CHECK_OK(sonde_trace_wait(&lab.sonde));

    tb_memory_permit(lab.sonde.region.trace_address, LAB_PAGE, TB_WRITES);
    const uint32_t indexes_and_tails[][2] = {{1, 0}, {UINT32_MAX, 0}, {0, 5}, {0, UINT32_MAX}};
    for (unsigned i = 0; i < COUNT_OF(indexes_and_tails); i++) {
        uint64_t before = tb_memory_totals()->write_bursts;
        tb_write(SONDE_TRACE_BLOCKS, 1);
        tb_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_CLEAR_MASK);
        tb_write(SONDE_TRACE_INDEX, indexes_and_tails[i][0]);
        tb_write(SONDE_TRACE_TAIL, indexes_and_tails[i][1]);
        lab_trace(1000);
        tb_wait(2500);
        CHECK_OK(sonde_halt(&lab.sonde));
        CHECK_EQ(tb_memory_totals()->write_bursts != before, indexes_and_tails[i][1] == 0);
    }
}

static unsigned relaxed;

static void relax(void *context) {
    (void)context;
    relaxed++;
}

#define TIMES_OUT(call)                                                                            \
    (relaxed = 0, CHECK_ERROR(call, SONDE_ERROR_TIMEOUT), CHECK_EQ(relaxed, 20 - 1))

static bool discard(void *context, const void *data, size_t bytes) {
    (void)context, (void)data, (void)bytes;
    return true;
}

TB_SCENARIO(driver_waits_are_bounded_and_can_be_repeated, .verilator = TB_SMALL,
            .needs = TB_COUNTERS | TB_TRACE) {
    struct sonde *sonde = begin();
    struct sonde_fifo *fifo = &lab.fifo[0];
    struct sonde_drain drain;
    struct sonde_area ring = lab_ring(lab.scratch, 1, 4);
    CHECK_OK(sonde_drain_begin(&drain, sonde, discard, NULL));
    lab_trace(0);
    tb_memory_stall(TB_B, UINT32_MAX);
    CHECK_OK(sonde_sample_start(fifo, SAMPLING(.area = &ring, .period = 2)));
    tb_wait(lab.patience);
    lab_post_copy(0, (struct sonde_transfer){.count = 1, .address = lab.scratch + LAB_PAGE});
    CHECK_OK(sonde_trace_stop(sonde));
    sonde->platform.poll_limit = 20;
    sonde->platform.relax = relax;
    TIMES_OUT(sonde_fifo_wait(fifo));
    TIMES_OUT(sonde_sample_stop(fifo));
    TIMES_OUT(sonde_sample_start(fifo, SAMPLING(.area = &ring, .period = 2)));
    TIMES_OUT(sonde_trace_wait(sonde));
    TIMES_OUT(sonde_drain_finish(&drain));
    TIMES_OUT(sonde_fifo_close(fifo));
    TIMES_OUT(sonde_halt(sonde));
    tb_memory_stall(TB_B, 0);
    sonde->platform.poll_limit = 0;
    CHECK_OK(sonde_fifo_close(fifo));
    CHECK_OK(sonde_halt(sonde));
    CHECK_EQ(tb_memory_totals()->writes_in_flight, 0);
}

TB_SCENARIO(every_error_has_its_own_text, .verilator = TB_SMALL) {
    const char *unknown = sonde_error_text(SONDE_ERROR_SINK + 1);
    for (int a = SONDE_OK; a <= SONDE_ERROR_SINK; a++) {
        bool exists = a <= SONDE_ERROR_WRITE || a >= SONDE_ERROR_NO_DEVICE;
        CHECK_EQ(strcmp(sonde_error_text(a), unknown) != 0, exists);
        for (int b = SONDE_OK; b < a && exists; b++) {
            CHECK(strcmp(sonde_error_text(a), sonde_error_text(b)) != 0);
        }
    }
}
