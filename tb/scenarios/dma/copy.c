// Copies and loads.
#include "lab.h"

#include <string.h>

static struct lab_record record;
static uint64_t values[LAB_MAX_COUNTERS];

// Lets Sonde touch nothing of the scratch memory but this.
static void permit_only(uint64_t address, uint64_t bytes, unsigned accesses) {
    tb_memory_permit(lab.scratch, LAB_SCRATCH_BYTES, TB_NO_ACCESS);
    tb_memory_permit(address, bytes, accesses);
}

static void permit_all(void) {
    tb_memory_permit(lab.scratch, LAB_SCRATCH_BYTES, TB_READS | TB_WRITES);
}

static void copy_to(uint64_t address, unsigned first, unsigned count) {
    permit_only(address, lab_record_bytes(count), TB_WRITES);
    lab_post_copy(0, (struct sonde_transfer){.first = first, .count = count, .address = address});
    CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
    lab_read(address, &record);
    CHECK_EQ(record.head.count, count);
    truth_check(&record);
}

// Word for word as docs/format.md has it, without the driver's reader.
static void check_layout(bool format_2) {
    const uint64_t loaded[3] = {0x0102030405060708, 0x1112131415161718, 0x2122232425262728};
    tb_choose_format(format_2 ? SONDE_FORMAT_2 : SONDE_FORMAT_1);
    lab_begin();
    unsigned fifo = lab.fifos - 1;
    uint64_t array = lab.scratch + 0x1230;
    uint32_t source = format_2 ? (uint32_t)array : 0;
    memcpy(lab_words(array, sizeof loaded), loaded, sizeof loaded);
    lab_post_load(fifo, (struct sonde_transfer){.first = 1, .count = 3, .address = array});
    uint32_t *words = memset(lab_words(lab.scratch, 80), 0xFF, 80);
    uint64_t before = lab_time();
    lab_post_words(fifo, (uint32_t[8]){0xBEEF0101, 0x00030001, (uint32_t)lab.scratch,
                                       (uint32_t)(lab.scratch >> 32)});
    CHECK_OK(sonde_fifo_wait(&lab.fifo[fifo]));

    CHECK_EQ(words[0], (format_2 ? 0xBEEF83C5 : 0xBEEF03C5) | fifo << 12);
    CHECK_EQ(words[1], 0x00030001);
    CHECK_RANGE(words[2] | (uint64_t)words[3] << 32, before, lab_time());
    CHECK(memcmp(&words[4], loaded, sizeof loaded) == 0);
    CHECK_EQ(words[10] | words[11], 0);             // padding
    CHECK_EQ(words[12], (source & 0xFFFF0000) | 1); // the second injection packet
    CHECK_EQ(words[13], format_2 ? (source & 0xFFF0) | 1 : 0);
    CHECK_EQ(words[14], format_2 ? 0xE : 0);
    uint32_t run_id = tb_read(SONDE_RUN_ID);
    uint32_t sum = lab_checksum(run_id, words, 15);
    CHECK_EQ(words[15], format_2 ? sum ^ run_id : sum);
    CHECK_EQ(words[16], UINT32_MAX);
}

TB_SCENARIO(record_has_the_published_layout, ON_EVERY_WITH(TB_FULL_COUNTERS | TB_FORMAT_1),
            .icarus = TB_SMALL) {
    check_layout(false);
}

TB_SCENARIO(record_of_format_2_has_the_published_layout, ON_EVERY_WITH(TB_FULL_COUNTERS),
            .icarus = TB_SMALL) {
    check_layout(true);
}

TB_SCENARIO(copy_writes_any_range_and_nothing_else, ON_EVERY) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    copy_to(lab.scratch, 0, lab.counters);
    for (unsigned count = 1; count <= 3; count++) {
        copy_to(lab.scratch, 0, count);
        copy_to(lab.scratch, 1, count);
        copy_to(lab.scratch, lab.counters - count, count);
    }
    for (unsigned trial = 0; trial < lab_trials(8000, 3); trial++) {
        unsigned first = tb_below(lab.counters);
        copy_to(lab.scratch + 16 * (uint64_t)tb_below(4096), first,
                tb_between(1, lab.counters - first));
    }
}

// On a wide address bus this boundary is also one of 4 GiB.
TB_SCENARIO(record_crosses_a_4_kib_boundary_at_any_point, ON_NAMED) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    uint64_t boundary = lab.scratch + LAB_SCRATCH_BYTES / 2;
    for (unsigned before = 0; before <= lab_record_bytes(7); before += 16) {
        copy_to(boundary - before, 1, 7);
    }
    uint32_t whole = lab_record_bytes(lab.counters);
    const uint64_t starts[] = {boundary - 16, boundary - whole + 16, lab.window_end - whole};
    for (unsigned i = 0; i < COUNT_OF(starts); i++) {
        copy_to(starts[i], 0, lab.counters);
    }
}

TB_SCENARIO(copy_and_clear_loses_no_event, ON_EVERY) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_PHASES);
    for (unsigned round = 0; round < lab_trials(12000, 12); round++) {
        enum { COPIES = 4, ROOM = 0x4000 };
        for (unsigned i = 0; i < COPIES; i++) {
            unsigned first = i == 0 ? 0 : tb_below(lab.counters);
            unsigned count = i == 0 ? lab.counters : tb_between(1, lab.counters - first);
            lab_post_copy(0, (struct sonde_transfer){first, count, lab.scratch + (uint64_t)i * ROOM,
                                                     SONDE_WITH_CLEAR, 0});
        }
        CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
        for (unsigned i = 0; i < COPIES; i++) {
            lab_read(lab.scratch + (uint64_t)i * ROOM, &record);
            CHECK(record.head.cleared);
            truth_check(&record);
        }
        truth_check_all();
    }
}

TB_SCENARIO(copy_completes_only_after_memory_has_answered, ON_NAMED) {
    lab_begin();
    CHECK_OK(sonde_fifo_irq_enable(&lab.fifo[0], SONDE_FIFO_COMPLETED));
    tb_memory_stall(TB_B, UINT32_MAX);
    lab_post_copy(0, (struct sonde_transfer){0, lab.counters, lab.scratch, SONDE_WITH_IRQ, 0});
    // A packet that needs no write must not overtake it.
    lab_post_words(0, (uint32_t[8]){0});
    tb_wait(4 * (uint64_t)lab.patience);
    CHECK(tb_memory_totals()->writes_in_flight != 0);
    CHECK_ERROR(sonde_fifo_result(&lab.fifo[0], 0), SONDE_ERROR_PENDING);
    CHECK_EQ(tb_read(FIFO_REG(0, FLAGS)), 0);
    CHECK_EQ(tb_read(FIFO_REG(0, STATUS)), SONDE_FIFO_STATUS_BUSY_MASK);
    CHECK(tb_outputs()->fifo_irq == 0 && !tb_outputs()->idle);
    tb_memory_stall(TB_B, 0);
    CHECK_ERROR(sonde_fifo_wait(&lab.fifo[0]), SONDE_ERROR_BAD_OPERATION);
    CHECK_OK(sonde_fifo_result(&lab.fifo[0], 0));
}

// The interrupt pin is the earliest sign, and memory shows each beat as late as it may.
TB_SCENARIO(data_is_in_memory_when_software_sees_done, ON_NAMED) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    *tb_memory_profile() = (struct tb_memory_profile){
        .b_stall = 80, .min_latency = 20, .max_latency = 100, .posts_writes = true};
    CHECK_OK(sonde_fifo_irq_enable(&lab.fifo[0], SONDE_FIFO_COMPLETED));
    for (unsigned trial = 0; trial < lab_trials(6000, 4); trial++) {
        uint64_t address = lab.scratch + LAB_PAGE - 16 * (uint64_t)(1 + trial % 8);
        lab_post_copy(
            0, (struct sonde_transfer){0, lab.counters, address, SONDE_WITH_IRQ, (uint16_t)trial});
        TB_AWAIT(tb_outputs()->fifo_irq != 0, 10000);
        CHECK_EQ(tb_memory_totals()->writes_in_flight, 0);
        memcpy(lab_words(lab.window_end - 0x4000, 0x4000), lab_words(address, 0x4000), 0x4000);
        lab_read(lab.window_end - 0x4000, &record);
        CHECK_EQ(record.head.tag, trial);
        truth_check(&record);
        CHECK_EQ(sonde_fifo_take_flags(&lab.fifo[0]), SONDE_FIFO_COMPLETED);
    }
}

TB_SCENARIO(copy_progresses_when_the_slave_waits_for_both_valids, ON_EVERY) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    for (unsigned stall = 0; stall <= 60; stall += 30) {
        *tb_memory_profile() =
            (struct tb_memory_profile){.aw_stall = stall, .w_stall = stall, .waits_for_both = true};
        copy_to(lab.scratch + LAB_PAGE - 16, 0, lab.counters);
    }
}

// Finds the one edge on which all loaded counters took their values, which no other would explain.
static void check_loaded_on_one_edge(unsigned first, unsigned count, uint64_t from, uint64_t to) {
    permit_all();
    const struct lab_record *after = lab_copy(0, 0, lab.counters, 0);
    for (uint64_t edge = from; edge <= to; edge++) {
        unsigned c = first;
        for (; c < first + count; c++) {
            truth_load(c, values[c - first], edge);
            if (truth_at(c, after->head.time) != after->value[c]) {
                break;
            }
        }
        if (c == first + count) {
            truth_check(after);
            return;
        }
    }
    tb_fail("no edge explains the load of %u counters from %u", count, first);
}

static void load_from(uint64_t address, unsigned first, unsigned count) {
    tb_random_fill(values, sizeof values);
    CHECK_OK(sonde_values_write(&lab.sonde, address, values, count));
    permit_only(address, 8 * (uint64_t)(count + count % 2), TB_READS);
    uint64_t before = lab_time();
    lab_post_load(0, (struct sonde_transfer){.first = first, .count = count, .address = address});
    CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
    check_loaded_on_one_edge(first, count, before, lab_time());
}

TB_SCENARIO(load_changes_its_range_on_one_edge, ON_EVERY_WITH(TB_FULL_COUNTERS),
            .icarus = TB_SMALL) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    load_from(lab.scratch, 0, lab.counters);
    load_from(lab.scratch, lab.last, 1);
    load_from(lab.scratch, 1, 2);
    // Long loads of the largest bank cost the scoreboard seconds each.
    unsigned trials = lab.counters < LAB_MAX_COUNTERS ? lab_trials(10000, 8) : 0;
    for (unsigned trial = 0; trial < trials; trial++) {
        unsigned first = tb_below(lab.counters);
        *tb_memory_profile() = tb_memory_random();
        load_from(lab.scratch + 16 * (uint64_t)tb_below(4096), first,
                  tb_between(1, lab.counters - first));
    }
}

TB_SCENARIO(load_crosses_a_4_kib_boundary_at_any_point, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    uint64_t boundary = lab.scratch + LAB_SCRATCH_BYTES / 2;
    for (unsigned before = 0; before <= 48; before += 16) {
        load_from(boundary - before, 3, 5);
    }
    load_from(boundary - 16, 0, lab.counters);
    load_from(lab.window_end - 8 * (uint64_t)lab.counters, 0, lab.counters);
}

// A context switch and back, submitted in one go to a memory that is slow to show writes.
TB_SCENARIO(load_sees_the_earlier_copy_of_its_fifo, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    tb_random_fill(values, sizeof values);
    lab_load(0, 0, lab.counters, values);
    *tb_memory_profile() = (struct tb_memory_profile){.b_stall = 97, .posts_writes = true};
    for (unsigned count = 1; count <= lab.counters; count = 5 * count + 2) {
        struct sonde_transfer save = {0, count, lab.scratch + 64 * (uint64_t)count,
                                      SONDE_WITH_CLEAR, 0};
        struct sonde_transfer restore = {0, count, save.address + SONDE_VALUES_OFFSET, 0, 0};
        struct sonde_packet packets[2];
        CHECK_OK(sonde_prepare_copy(&lab.sonde, &save, &packets[0]));
        CHECK_OK(sonde_prepare_load(&lab.sonde, &restore, &packets[1]));
        tb_memory_stall(TB_B, 2 * (uint64_t)lab.patience);
        CHECK_OK(sonde_inject(&lab.fifo[0], &packets[0]));
        CHECK_OK(sonde_inject(&lab.fifo[0], &packets[1]));
        CHECK(memcmp(lab_copy(0, 0, count, 0)->value, values, count * sizeof *values) == 0);
    }
}

static bool next_sample_says_loaded(unsigned fifo) {
    struct sonde_area ring = lab_ring(lab.scratch, 1, 1);
    CHECK_OK(sonde_sample_start(
        &lab.fifo[fifo], &(struct sonde_sampling){.area = &ring, .period = 2, .records = 1}));
    CHECK_OK(sonde_sample_wait(&lab.fifo[fifo]));
    lab_read(ring.address, &record);
    return record.head.loaded;
}

static void check_each_series_says_loaded(bool loaded) {
    for (unsigned fifo = 0; fifo < lab.fifos; fifo++) {
        CHECK_EQ(lab_copy(fifo, 0, 1, SONDE_WITH_CLEAR)->head.loaded, loaded);
        CHECK_EQ(next_sample_says_loaded(fifo), loaded);
    }
}

TB_SCENARIO(each_series_tells_of_a_load_once, ON_NAMED) {
    lab_begin();
    check_each_series_says_loaded(false);
    CHECK_OK(sonde_counter_clear(&lab.sonde, 1));
    check_each_series_says_loaded(true);
    if (lab.plain) {
        check_each_series_says_loaded(false);
        return;
    }
    CHECK_OK(sonde_counter_set_threshold(&lab.sonde, 0, 5, 0));
    check_each_series_says_loaded(false);
    CHECK_OK(sonde_counter_load(&lab.sonde, lab.last, 5));
    check_each_series_says_loaded(true);
    check_each_series_says_loaded(false);
    lab_load(lab.fifos - 1, 2, 1, values);
    check_each_series_says_loaded(true);
    check_each_series_says_loaded(false);
}

TB_SCENARIO(reset_in_any_cycle_of_a_copy_leaves_nothing_for_the_next, .verilator = TB_SMALL,
            .needs = TB_COUNTERS) {
    lab_begin();
    for (unsigned cycles = 1; cycles < 64; cycles++) {
        lab_hurry();
        lab_post_copy(0, (struct sonde_transfer){.count = 3, .address = lab.scratch});
        tb_wait(cycles);
        tb_reset(1);
        lab_begin();
        lab_set(0, cycles);
        CHECK_EQ(lab_value(0), cycles);
    }
}
