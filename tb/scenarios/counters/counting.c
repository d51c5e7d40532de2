// Counting: modes, lines, starting and stopping, and snapshots.
#include "lab.h"

static void check_all_are(uint64_t value) {
    const struct lab_record *record = lab_copy(0, 0, lab.counters, 0);
    for (unsigned c = 0; c < lab.counters; c++) {
        CHECK_EQ(record->value[c], value);
    }
}

TB_SCENARIO(counters_read_zero_after_reset, ON_EVERY, .icarus = TB_SMALL) {
    static uint64_t junk[LAB_MAX_COUNTERS];
    lab_begin();
    tb_drive_lines(TB_LINES_MAX);
    check_all_are(0);

    if (!lab.plain) {
        tb_random_fill(junk, sizeof junk);
        lab_load(0, 0, lab.counters, junk);
        CHECK_OK(
            sonde_counter_set_threshold(&lab.sonde, lab.last, junk[lab.last] + 1, SONDE_ALERT_IRQ));
    }
    for (unsigned c = 0; c < lab.last; c += 1 + lab.counters / 64) {
        lab_sum(c);
    }
    lab_sum(lab.last);
    tb_wait(lab.patience);
    tb_reset(1);
    CHECK_EQ(tb_read(COUNTER_REG(lab.last, VALUE_HI)), 0);
    CHECK_EQ(tb_read(COUNTER_REG(lab.last, THRESHOLD_LO)), 0);
    CHECK_EQ(tb_read(COUNTER_REG(lab.last, FLAGS)), 0);
    lab_begin();
    CHECK_OK(sonde_counters_start(&lab.sonde));
    check_all_are(0);
    tb_drive_lines(TB_LINES_RANDOM);
    tb_wait(100);
    check_all_are(0);
}

static void freeze_at_random(void *context, struct sonde_inputs *in) {
    (void)context;
    in->freeze = tb_chance(1, in->freeze ? 2 : 8);
}

TB_SCENARIO(counters_count_each_mode_on_each_line, ON_EVERY, .icarus = TB_SMALL) {
    lab_begin();
    for (unsigned round = 0; round < lab_trials(15000, 8); round++) {
        truth_begin(TRUTH_ANY_MODE, round % 2 != 0 ? TB_LINES_PHASES : TB_LINES_RANDOM);
        tb_stimulate(freeze_at_random, NULL);
        tb_wait(200);
        truth_check_all();
        tb_unstimulate(freeze_at_random, NULL);
    }
}

TB_SCENARIO(every_counter_has_every_mode, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS | TB_FULL_COUNTERS) {
    lab_begin();
    for (int mode = SONDE_MODE_OFF; mode <= SONDE_MODE_FALL; mode++) {
        truth_begin(mode, TB_LINES_RANDOM);
        tb_wait(200);
        truth_check_all();
    }
}

// Each snapshot restarts the sweep, which must not keep it from the last counters for so long
// that their low parts overflow.
TB_SCENARIO(counters_take_the_largest_increment_between_any_snapshots, ON_EVERY) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_MAX);
    struct sonde_area ring = lab_ring(lab.scratch, 1, 4);
    const unsigned periods[] = {2,
                                lab.sweep / 2,
                                lab.sweep - 1,
                                lab.sweep,
                                lab.sweep + 1,
                                lab.sweep + 5,
                                2 * lab.sweep - 1,
                                2 * lab.sweep + 3};
    for (unsigned i = 0; i < COUNT_OF(periods); i++) {
        struct sonde_sampling sampling = {
            .area = &ring, .period = periods[i], .options = SONDE_WITH_OVERWRITE};
        *tb_memory_profile() = tb_memory_fixed(0);
        CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
        tb_wait(6 * (uint64_t)lab.sweep);
        CHECK_OK(sonde_sample_stop(&lab.fifo[0]));
    }
    truth_check_all();
}

TB_SCENARIO(counters_start_and_stop_on_one_edge, ON_EVERY) {
    lab_begin();
    tb_drive_lines(TB_LINES_MAX);
    for (unsigned c = 0; c < lab.counters; c++) {
        CHECK_OK(sonde_counter_configure(&lab.sonde, c, 0, SONDE_MODE_HIGH));
    }
    check_all_are(0);
    struct tb_access start = lab_access(true, SONDE_COUNTER_CONTROL, 1);
    tb_wait(100);
    struct tb_access stop = lab_access(true, SONDE_COUNTER_CONTROL, 0);
    uint64_t cycles = lab_value(0);
    CHECK_EQ(cycles, stop.answered - start.answered);
    check_all_are(cycles);
}

TB_SCENARIO(freeze_pauses_counting_and_hides_edges, ON_NAMED) {
    lab_begin();
    unsigned lines = tb_params()->events_per_counter;
    lab_sum(0);
    CHECK_OK(
        sonde_counter_configure(&lab.sonde, 1, 0, lab.plain ? SONDE_MODE_OFF : SONDE_MODE_RISE));
    tb_wait(2);
    tb_set_line(0, 1);
    tb_wait(3);
    tb_inputs()->freeze = true;
    tb_set_line(lines, 1);
    tb_wait(1);
    tb_inputs()->freeze = false;
    tb_wait(4);
    tb_inputs()->freeze = true;
    const struct lab_record *record = lab_copy(0, 0, 2, 0);
    CHECK_EQ(record->value[0], 3 + 4);
    CHECK_EQ(record->value[1], 0);
}

TB_SCENARIO(changing_the_line_counts_no_false_edge, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    unsigned lines = tb_params()->events_per_counter;
    CHECK_OK(sonde_counters_start(&lab.sonde));
    for (unsigned trial = 0; trial < 4; trial++) {
        unsigned c = lab_pick(trial);
        for (unsigned line = 0; line < lines; line++) {
            tb_set_line(c * lines + line, line % 3 == trial % 2);
        }
        tb_wait(2);
        for (unsigned i = 0; i < 32; i++) {
            CHECK_OK(sonde_counter_configure(&lab.sonde, c, tb_below(lines),
                                             tb_chance(1, 2) ? SONDE_MODE_RISE : SONDE_MODE_FALL));
        }
        CHECK_OK(sonde_counter_configure(&lab.sonde, c, 0, SONDE_MODE_OFF));
    }
    check_all_are(0);
}

// The line in use cannot be read, but shows in what a first setting takes for the last level.
TB_SCENARIO(first_setting_after_reset_counts_no_false_edge, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    for (unsigned c = 0; c < lab.counters; c++) {
        CHECK_OK(sonde_counter_configure(&lab.sonde, c, tb_params()->events_per_counter - 1,
                                         SONDE_MODE_FALL));
        tb_set_line(c * tb_params()->events_per_counter, 1);
    }
    tb_reset(1);
    lab_begin();
    CHECK_OK(sonde_counters_start(&lab.sonde));
    for (unsigned c = 0; c < lab.counters; c++) {
        CHECK_OK(sonde_counter_configure(&lab.sonde, c, 0, SONDE_MODE_RISE));
    }
    check_all_are(0);
}

TB_SCENARIO(rewriting_a_setting_loses_no_event, ON_NAMED) {
    lab_begin();
    truth_begin(TRUTH_ANY_MODE, TB_LINES_RANDOM);
    for (unsigned c = 0; c < lab.counters; c += 1 + lab.counters / 64) {
        tb_write(COUNTER_REG(c, CONFIG), tb_read(COUNTER_REG(c, CONFIG)));
        CHECK_OK(sonde_counters_start(&lab.sonde));
    }
    truth_check_all();
}

// Each snapshot restarts the sweep, so the period sets where the next one meets it.
TB_SCENARIO(snapshot_holds_one_edge_at_every_sweep_position, ON_NAMED) {
    static struct lab_record record;
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    tb_control_max_delay(0);
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    struct sonde_area ring = lab_ring(lab.scratch, lab.counters, 2);
    // In a long sweep, every position near its ends and a sample of the others.
    for (unsigned offset = 0; offset < lab.sweep; offset++) {
        if (lab.sweep > 64 && offset > 8 && offset < lab.sweep - 8 && offset % 37 != 0) {
            continue;
        }
        struct sonde_sampling sampling = {
            .area = &ring, .period = 3 * lab.sweep + offset, .records = 2};
        CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
        CHECK_OK(sonde_sample_wait(&lab.fifo[0]));
        lab_read(sonde_area_slot(&ring, 0), &record);
        truth_check(&record);
        uint64_t first = record.head.time;
        lab_read(sonde_area_slot(&ring, 1), &record);
        truth_check(&record);
        CHECK_EQ(record.head.time - first, sampling.period);
    }
}

TB_SCENARIO(counting_goes_on_while_the_bus_stalls, ON_NAMED) {
    static struct lab_record record;
    const unsigned channels[] = {TB_AW, TB_W, TB_B};
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_MAX);
    for (unsigned i = 0; i < COUNT_OF(channels); i++) {
        uint64_t stall = 12 * (uint64_t)lab.sweep + 100;
        tb_memory_stall(channels[i], stall);
        uint64_t end_of_stall = lab_time() + stall;
        lab_post_copy(0, (struct sonde_transfer){.count = lab.counters, .address = lab.scratch});
        uint64_t value;
        CHECK_OK(sonde_counter_read(&lab.sonde, lab.last, &value));
        CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
        lab_read(lab.scratch, &record);
        CHECK(record.head.time < end_of_stall - 8 * (uint64_t)lab.sweep);
        truth_check(&record);
    }
    truth_check_all();
}

// Counter c starts just below a power of two, and in later rounds below the other powers.
TB_SCENARIO(counters_carry_through_all_64_bits, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    static uint64_t values[LAB_MAX_COUNTERS];
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_RANDOM);
    for (unsigned round = 0; round < 4; round++) {
        tb_inputs()->freeze = true;
        for (unsigned c = 0; c < lab.counters; c++) {
            values[c] = (UINT64_MAX >> (c + 33 * round) % 64) - tb_below(2);
        }
        lab_load(0, 0, lab.counters, values);
        for (unsigned c = 0; c < lab.counters; c++) {
            truth_load(c, values[c], lab_time());
        }
        tb_inputs()->freeze = false;
        tb_wait(30);
        truth_check_all();
    }
}
