// Reading, loading and clearing counters through their registers.
#include "lab.h"

#define CARRY ((uint64_t)1 << 32)

// Keeps restarting the sweep at a period that drifts against it.
static void disturb(unsigned counter) {
    static struct sonde_area ring;
    ring = lab_ring(lab.scratch, 1, 4);
    struct sonde_sampling sampling = {.area = &ring,
                                      .first = counter,
                                      .period = 2 * lab.sweep - 3,
                                      .options = SONDE_WITH_OVERWRITE};
    CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
}

static void check_timely_read(unsigned c) {
    struct tb_access read = lab_access(false, COUNTER_REG(c, VALUE_LO), 0);
    CHECK_RANGE(read.data, truth_at(c, lab_time_of(read.requested)),
                truth_at(c, lab_time_of(read.answered)));
    CHECK_RANGE(read.answered - read.requested, 1, lab.patience);
}

// The bank zeroes its RAMs in its first sweep.
TB_SCENARIO(setting_in_any_cycle_after_a_reset_is_kept, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS) {
    lab_probe();
    for (unsigned delay = 0; delay < 2 * (lab.sweep + 8); delay++) {
        uint32_t config = COUNTER_REG(delay % 2 * lab.last, CONFIG);
        tb_reset(1);
        tb_wait(delay / 2);
        lab_access(true, config, SONDE_MODE_HIGH);
        tb_wait(lab.sweep);
        CHECK_EQ(tb_read(config), SONDE_MODE_HIGH);
    }
}

TB_SCENARIO(read_gives_a_value_held_during_the_read, ON_EVERY, .icarus = TB_SMALL) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_MAX);
    unsigned trials = lab_trials(10000, 2);
    for (unsigned trial = 0; trial < trials; trial++) {
        if (trial == trials / 2) {
            disturb(0);
        }
        unsigned c = lab_pick(trial % 4);
        tb_wait(tb_below(lab.sweep));
        check_timely_read(c);
    }
}

// A snapshot cuts short the sweep that a read waits for, or keeps it from starting.
TB_SCENARIO(read_outlasts_a_snapshot_at_every_sweep_position, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_COUNTERS) {
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    truth_begin(SONDE_MODE_SUM, TB_LINES_MAX);
    struct sonde_area ring = lab_ring(lab.scratch, 1, 3);
    for (unsigned offset = 0; offset < lab.sweep; offset++) {
        struct sonde_sampling sampling = {
            .area = &ring, .period = 2 * lab.sweep + offset, .records = 3};
        CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
        for (uint64_t end = tb_now() + 3 * (uint64_t)sampling.period; tb_now() < end;) {
            check_timely_read(0);
        }
        CHECK_OK(sonde_sample_wait(&lab.fifo[0]));
    }
}

static void read_against_the_truth(void *context) {
    unsigned c = *(unsigned *)context;
    uint64_t value;
    uint64_t before = lab_time();
    CHECK_OK(sonde_counter_read(&lab.sonde, c, &value));
    CHECK_RANGE(value, truth_at(c, before), truth_at(c, lab_time()));
}

// The carry moves through the whole time that two cores take for their reads.
TB_SCENARIO(read_is_never_torn_by_a_carry_with_two_cores, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    truth_begin(SONDE_MODE_HIGH, TB_LINES_MAX);
    unsigned trials = lab_trials(30000, 24);
    for (unsigned trial = 0; trial < trials; trial++) {
        unsigned counters[2] = {lab_pick(trial), lab_pick(trial + trial % 2)};
        uint64_t value = (tb_random() >> 33 << 32) + CARRY - 1 - 12 * lab.sweep * trial / trials;
        tb_inputs()->freeze = true;
        for (unsigned i = 0; i < 2; i++) {
            value += i * CARRY;
            lab_load(0, counters[i], 1, &value);
            truth_load(counters[i], value, lab_time());
        }
        tb_inputs()->freeze = false;
        struct tb_core *other = tb_spawn(read_against_the_truth, &counters[1]);
        read_against_the_truth(&counters[0]);
        tb_join(other);
    }
}

static const uint64_t old_value = 0x1111111122222222;
static uint64_t new_value;

static void change_last_counter(void *context) {
    unsigned way = *(unsigned *)context;
    tb_wait(tb_below(6 * lab.sweep));
    new_value = way % 2 != 0 ? 0 : ~old_value;
    if (way == 0) {
        CHECK_OK(sonde_counter_load(&lab.sonde, lab.last, new_value));
    } else if (way == 1) {
        CHECK_OK(sonde_counter_clear(&lab.sonde, lab.last));
    } else if (way == 2) {
        lab_load(0, lab.last, 1, &new_value);
    } else {
        CHECK_EQ(lab_copy(0, lab.last, 1, SONDE_WITH_CLEAR)->value[0], old_value);
    }
}

TB_SCENARIO(read_is_never_torn_by_a_load_or_clear, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    for (unsigned trial = 0; trial < 2 + lab_trials(40000, 16); trial++) {
        unsigned way = trial % 4;
        uint64_t value;
        lab_load(0, lab.last, 1, &old_value);
        struct tb_core *other = tb_spawn(change_last_counter, &way);
        CHECK_OK(sonde_counter_read(&lab.sonde, lab.last, &value));
        tb_join(other);
        CHECK_MSG(value == old_value || value == new_value, "read %#" PRIx64, value);
    }
}

// It may lag a sweep behind the value, which only makes a reader repeat.
static unsigned generation(unsigned counter) {
    tb_wait(lab.patience);
    return tb_read(COUNTER_REG(counter, FLAGS)) >> SONDE_COUNTER_FLAGS_GENERATION_LSB;
}

TB_SCENARIO(generation_steps_only_on_a_load_or_a_new_upper_word, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    unsigned c = tb_between(1, lab.last);
    lab_sum(c);
    lab_add(c, 5);
    lab_copy(0, c, 1, SONDE_WITH_CLEAR);
    CHECK_EQ(generation(c), 0);
    CHECK_OK(sonde_counter_load(&lab.sonde, c, CARRY - 2));
    lab_add(c, 1);
    CHECK_EQ(generation(c), 1);
    lab_add(c, 1);
    CHECK_EQ(generation(c), 2);
    lab_copy(0, c, 1, SONDE_WITH_CLEAR);
    CHECK_EQ(generation(c), 3);
    lab_load(0, c, 1, &old_value);
    CHECK_EQ(generation(c), 4);
    CHECK_EQ(generation(c - 1), 0);
}

static uint64_t quiet_from, quiet_until;

static void freeze_during_the_access(void *context, const struct tb_pins *pins) {
    (void)context;
    if (pins->in->s_axil_wvalid && pins->out->s_axil_wready) {
        quiet_from = pins->cycle;
        tb_inputs()->freeze = true;
    }
    if (pins->out->s_axil_bvalid) {
        quiet_until = pins->cycle;
        tb_inputs()->freeze = false;
    }
}

// Events come right up to the request and from the response on, so whichever edge the load takes,
// there is one right answer. The old value has a carry pending.
static void load_between_events(unsigned c, uint32_t address, uint64_t value) {
    tb_observe(freeze_during_the_access, NULL);
    lab_access(true, address, address == COUNTER_REG(c, CLEAR) ? 1 : (uint32_t)(value >> 32));
    tb_unobserve(freeze_during_the_access, NULL);
    CHECK_RANGE(quiet_until - quiet_from, 1, lab.patience);
    truth_load(c, value, lab_time_of(quiet_until));
}

TB_SCENARIO(load_and_clear_keep_exactly_the_later_events, ON_EVERY) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_MAX);
    for (unsigned trial = 0; trial < lab_trials(15000, 8); trial++) {
        unsigned c = lab_pick(trial);
        uint64_t value = tb_random() | (CARRY - 1 - tb_below(2 * lab.sweep));
        if (!lab.plain) {
            tb_write(COUNTER_REG(c, VALUE_LO), (uint32_t)value);
            load_between_events(c, COUNTER_REG(c, VALUE_HI), value);
        }
        if (trial % 3 != 0) {
            load_between_events(c, COUNTER_REG(c, CLEAR), 0);
        }
        truth_check_all();
    }
}

// With an event in every cycle, the value tells which edge the load took.
TB_SCENARIO(load_in_the_cycle_of_an_event_takes_one_edge, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    truth_begin(SONDE_MODE_SUM, TB_LINES_MAX);
    unsigned trials = lab_trials(15000, 6);
    for (unsigned trial = 0; trial < trials; trial++) {
        if (trial == trials / 2) {
            disturb(lab.last);
        }
        unsigned c = lab_pick(trial % 3);
        uint64_t value = tb_random();
        tb_write(COUNTER_REG(c, VALUE_LO), (uint32_t)value);
        tb_wait(tb_below(lab.sweep));
        struct tb_access load = lab_access(true, COUNTER_REG(c, VALUE_HI), (uint32_t)(value >> 32));
        const struct lab_record *record = lab_copy(0, 0, lab.counters, 0);
        uint64_t edge = record->head.time - (record->value[c] - value) / lab.largest_increment;
        CHECK_RANGE(edge, lab_time_of(load.requested), lab_time_of(load.answered));
        truth_load(c, value, edge);
        truth_check(record);
    }
}

// A sampler that clears as fast as it can starts every sweep, so the load shares its edge. The
// value must then survive that clear, and show in exactly one record.
TB_SCENARIO(load_by_software_comes_after_a_clear_on_its_edge, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    static struct lab_record record;
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    struct sonde_area ring = lab_ring(lab.scratch, lab.counters, 64);
    for (unsigned trial = 0; trial < 3; trial++) {
        unsigned c = lab_pick(trial);
        struct sonde_sampling sampling = {.area = &ring, .period = 2, .options = SONDE_WITH_CLEAR};
        CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
        CHECK_OK(sonde_counter_load(&lab.sonde, c, old_value));
        tb_wait(lab.patience);
        CHECK_OK(sonde_sample_stop(&lab.fifo[0]));
        unsigned seen = 0;
        while (sonde_sample_read(&lab.fifo[0], &record.head, record.value, lab.counters) ==
               SONDE_OK) {
            CHECK(record.value[c] == 0 || (record.value[c] == old_value && record.head.loaded));
            seen += record.value[c] != 0;
        }
        CHECK_EQ(seen, 1);
    }
}

TB_SCENARIO(staged_word_and_empty_clear_change_no_counter, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    CHECK_OK(sonde_counter_load(&lab.sonde, 1, old_value));
    tb_write(COUNTER_REG(1, VALUE_LO), 7);
    tb_write(COUNTER_REG(1, THRESHOLD_LO), 9);
    tb_write(COUNTER_REG(1, CLEAR), ~SONDE_COUNTER_CLEAR_CLEAR_MASK);
    CHECK_EQ(tb_read(COUNTER_REG(1, CLEAR)), 0);
    CHECK_EQ(tb_read(COUNTER_REG(1, THRESHOLD_LO)), 0);
    CHECK_EQ(lab_value(1), old_value);
    tb_write(COUNTER_REG(1, THRESHOLD_HI), 5);
    CHECK_EQ(tb_read(COUNTER_REG(1, THRESHOLD_LO)), 9);
    CHECK_EQ(tb_read(COUNTER_REG(1, THRESHOLD_HI)), 5);
    CHECK_EQ(lab_value(1), old_value);
}
