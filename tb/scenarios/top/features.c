// Builds that leave a feature out: what the hardware and the driver do in its place.
#include "lab.h"
#include "rig.h"

static bool has_only_format_2(const struct sonde_model_params *params) {
    return params->no_format_1 != 0;
}

static bool has_no_recorder(const struct sonde_model_params *params) {
    return params->no_recorder != 0;
}

static bool has_plain_counters(const struct sonde_model_params *params) {
    return params->plain_counters != 0;
}

static bool has_fixed_window(const struct sonde_model_params *params) {
    return params->fixed_window_pages != 0;
}

TB_SCENARIO(build_without_format_1_is_always_in_format_2, ON_EVERY, .applies = has_only_format_2) {
    CHECK_EQ(tb_read(SONDE_FORMAT), 2);
    CHECK_EQ(tb_try_write(SONDE_FORMAT, 1), TB_SLVERR);
    lab_begin();
    CHECK_ERROR(sonde_choose_format(&lab.sonde, SONDE_FORMAT_1), SONDE_ERROR_ABSENT);

    // A new run id begins the records' order again.
    const uint32_t *record = lab_words(lab.scratch, lab_record_bytes(1));
    for (unsigned n = 0; n < 4; n++) {
        if (n == 2) {
            tb_write(SONDE_RUN_ID, tb_read(SONDE_RUN_ID));
        }
        lab_post_copy(0, (struct sonde_transfer){.count = 1, .address = lab.scratch});
        CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
        CHECK_EQ(record[3] >> 24, n % 2);
    }
    CHECK_EQ(tb_read(SONDE_FORMAT), 2);
}

TB_SCENARIO(driver_answers_absent_for_the_recorder_and_the_triggers, .verilator = TB_EVERY,
            .needs = TB_TRACE, .applies = has_no_recorder) {
    lab_begin();
    struct sonde_layout layout = {
        .address = lab.window, .bytes = 0x10000, .trace_blocks = 2, .recorder = true};
    CHECK_ERROR(sonde_region_create(&lab.sonde, &layout), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_trace_set_triggers(&lab.sonde, SONDE_BY_INPUT, 0, 0), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_trace_trigger(&lab.sonde), SONDE_ERROR_ABSENT);
}

// Only a stream waits at a full ring, and then writes a final report for the scoreboard to judge.
TRACE_SCENARIO(trace_streams_whatever_its_mode_without_a_recorder, .verilator = TB_EVERY,
               .applies = has_no_recorder) {
    tb_choose_format(SONDE_FORMAT_BEST);
    rig_open(1, RIG_STREAM);
    uint32_t mode = tb_read(SONDE_TRACE_MODE);
    tb_write(SONDE_TRACE_MODE, mode | SONDE_TRACE_MODE_RECORDER_MASK);
    CHECK_EQ(tb_read(SONDE_TRACE_MODE), mode);
    rig_command(RIG_START);
    rig_saturate(0);
    rig_settle();
    tb_drive_traffic(NULL);
    CHECK_EQ(rig_head(), RIG_BLOCK);
    uint64_t beats = tb_memory_totals()->write_beats;
    rig_command(RIG_ABORT);
    CHECK_OK(sonde_trace_wait(&rig));
    CHECK(rig_head() == RIG_BLOCK && tb_memory_totals()->write_beats > beats);
}

TB_SCENARIO(plain_counters_keep_their_counts_through_all_that_they_lack, ON_EVERY,
            .applies = has_plain_counters) {
    struct sonde_transfer load = {.count = 1};
    struct sonde_packet packet;
    uint32_t flags;
    lab_begin();
    lab_set(0, 42);
    load.address = lab.scratch;
    CHECK_ERROR(sonde_counter_load(&lab.sonde, 0, 1), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_prepare_load(&lab.sonde, &load, &packet), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_counter_set_threshold(&lab.sonde, 0, 1, 0), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_counter_take_flags(&lab.sonde, 0, &flags), SONDE_ERROR_ABSENT);
    for (enum sonde_mode mode = SONDE_MODE_LOW; mode <= SONDE_MODE_FALL; mode++) {
        CHECK_ERROR(sonde_counter_configure(&lab.sonde, 0, 0, mode), SONDE_ERROR_ABSENT);
        CHECK_EQ(tb_try_write(COUNTER_REG(0, CONFIG), mode), TB_SLVERR);
    }

    tb_write(COUNTER_REG(0, VALUE_LO), 7);
    tb_write(COUNTER_REG(0, VALUE_HI), 7);
    lab_post_words(
        0, (uint32_t[8]){LAB_LOAD, 1 << 16, (uint32_t)lab.scratch, (uint32_t)(lab.scratch >> 32)});
    CHECK_ERROR(sonde_fifo_wait(&lab.fifo[0]), SONDE_ERROR_BAD_OPERATION);

    lab_add(0, 1);
    const struct lab_record *record = lab_copy(0, 0, 1, 0);
    CHECK(record->value[0] == 43 && !record->head.loaded);
    uint64_t value;
    CHECK_OK(sonde_counter_read(&lab.sonde, 0, &value));
    CHECK_EQ(value, 43);
}

TB_SCENARIO(fixed_window_is_locked_and_takes_any_range_inside_it, .verilator = TB_EVERY,
            .applies = has_fixed_window) {
    lab_probe();
    uint64_t bytes = lab.window_end - lab.lowest;
    for (uint32_t offset = SONDE_WINDOW_FIRST_LO; offset <= SONDE_WINDOW_CONTROL; offset += 4) {
        CHECK_EQ(tb_try_write(offset, 0), TB_SLVERR);
    }
    CHECK_OK(sonde_window_set(&lab.sonde, lab.lowest, bytes));
    CHECK_OK(sonde_window_set(&lab.sonde, lab.window, LAB_PAGE));
    CHECK_ERROR(sonde_window_set(&lab.sonde, lab.lowest, bytes + LAB_PAGE), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_window_set(&lab.sonde, lab.window_end, LAB_PAGE), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_window_set(&lab.sonde, lab.window, 0), SONDE_ERROR_ABSENT);
    CHECK_ERROR(sonde_attributes_set(&lab.sonde, SONDE_MASTER_DMA, 3, 0, 0), SONDE_ERROR_ABSENT);
}

// The memory's guard fails the run at any burst outside what is mapped.
TB_SCENARIO(no_base_or_ring_leads_out_of_a_fixed_window, ON_EVERY_WITH(TB_TRACE),
            .applies = has_fixed_window) {
    lab_probe();
    const uint32_t *first_page = tb_memory_map(lab.lowest, LAB_PAGE);
    tb_write(FIFO_REG(0, BASE_LO), (uint32_t)lab.window_end);
    tb_write(FIFO_REG(0, BASE_HI), UINT32_MAX);
    tb_write(FIFO_REG(0, CONTROL), 1);
    tb_write(FIFO_REG(0, DOORBELL), 1);
    TB_AWAIT(tb_memory_totals()->read_bursts == 1, 1000);

    tb_write(SONDE_TRACE_BASE_LO, (uint32_t)lab.window_end - LAB_PAGE);
    tb_write(SONDE_TRACE_BLOCKS, 2);
    tb_write(SONDE_TRACE_INDEX, 1);
    tb_write(SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_FLUSH_MASK);
    TB_AWAIT(first_page[2] != 0, 10000); // the magic of a sync record
    CHECK_EQ(tb_read(SONDE_BUS_ERROR), 0);
}
