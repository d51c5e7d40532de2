// Thresholds, wraps, their flags, and what those raise.
#include "lab.h"

static uint32_t take_flags(unsigned counter) {
    uint32_t flags;
    CHECK_OK(sonde_counter_take_flags(&lab.sonde, counter, &flags));
    return flags;
}

// The value goes first, by DMA, which is quicker than two more sweeps.
static void arm(unsigned counter, uint64_t value, uint64_t threshold, uint32_t alerts) {
    lab_sum(counter);
    lab_load(0, counter, 1, &value);
    CHECK_OK(sonde_counter_set_threshold(&lab.sonde, counter, threshold, alerts));
}

static void begin_with_irq(void) {
    lab_begin();
    CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_COUNTER));
}

static void check_alert(unsigned wanted_counter, uint32_t wanted_flags) {
    uint32_t counter, flags;
    CHECK(sonde_counter_take_alert(&lab.sonde, &counter, &flags));
    CHECK_EQ(counter, wanted_counter);
    CHECK_EQ(flags, wanted_flags);
}

static void check_no_irq(void) {
    tb_wait(lab.patience);
    CHECK(!tb_outputs()->irq);
}

TB_SCENARIO(threshold_flag_is_set_once_at_the_exact_value, ON_EVERY_WITH(TB_FULL_COUNTERS),
            .icarus = TB_SMALL) {
    begin_with_irq();
    for (unsigned trial = 0; trial < lab_trials(25000, 20); trial++) {
        unsigned c = lab_pick(trial);
        unsigned distance = tb_between(1, 20);
        // Some thresholds lie just past a carry.
        uint64_t threshold = (tb_random() | 1) << (trial % 3 * 16) | (trial % 3 == 0 ? 64 : 0);
        arm(c, threshold - distance, threshold, SONDE_ALERT_IRQ);
        lab_add(c, distance - 1);
        check_no_irq();
        lab_add(c, 1);
        TB_AWAIT(tb_outputs()->irq, lab.patience);
        check_alert(c, SONDE_COUNTER_REACHED);
        lab_add(c, 2);
        check_no_irq();
    }
}

// All counters at once: each passes a value that differs from its threshold in one bit, and some
// pass the threshold itself in a stride.
TB_SCENARIO(threshold_compares_all_64_bits, .verilator = TB_SMALL | TB_DEFAULT,
            .needs = TB_FULL_COUNTERS | TB_COUNTERS) {
    static uint64_t values[LAB_MAX_COUNTERS], thresholds[LAB_MAX_COUNTERS];
    lab_begin();
    unsigned stride = 4 * lab.largest_increment;
    for (unsigned first_bit = 0; first_bit < 64; first_bit += lab.counters) {
        for (unsigned c = 0; c < lab.counters; c++) {
            values[c] = (tb_random() & ~(uint64_t)0x1FF) | 0x40;
            thresholds[c] = (values[c] + tb_between(1, stride)) ^ (uint64_t)1
                                                                      << (first_bit + c) % 64;
            CHECK_OK(sonde_counter_configure(&lab.sonde, c, 0, SONDE_MODE_SUM));
            tb_write(COUNTER_REG(c, THRESHOLD_LO), (uint32_t)thresholds[c]);
            tb_write(COUNTER_REG(c, THRESHOLD_HI), (uint32_t)(thresholds[c] >> 32));
        }
        lab_load(0, 0, lab.counters, values);
        CHECK_OK(sonde_counters_start(&lab.sonde));
        tb_drive_lines(TB_LINES_MAX);
        tb_wait(4);
        tb_drive_lines(TB_LINES_LOW);
        for (unsigned c = 0; c < lab.counters; c++) {
            CHECK_EQ(take_flags(c), thresholds[c] - values[c] - 1 < stride);
        }
    }
}

TB_SCENARIO(threshold_is_met_anywhere_in_a_sweep_of_largest_increments,
            ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    unsigned cycles = 2 * lab.sweep;
    uint64_t total = (uint64_t)cycles * lab.largest_increment;
    const uint64_t distances[] = {0, 1, total / 3, total - 1, total, total + 1};
    for (unsigned i = 0; i < COUNT_OF(distances); i++) {
        uint64_t start = ((uint64_t)1 << 32) - total / 4;
        arm(lab.last - i, start, start + distances[i], 0);
    }
    tb_drive_lines(TB_LINES_MAX);
    tb_wait(cycles);
    tb_drive_lines(TB_LINES_LOW);
    for (unsigned i = 0; i < COUNT_OF(distances); i++) {
        CHECK_EQ(take_flags(lab.last - i), distances[i] != 0 && distances[i] <= total);
    }
}

TB_SCENARIO(wrap_sets_its_flag_and_reaches_a_threshold_of_zero, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    begin_with_irq();
    const struct {
        uint64_t threshold;
        uint32_t flags;
    } cases[] = {{0, SONDE_COUNTER_WRAPPED | SONDE_COUNTER_REACHED}, {1, SONDE_COUNTER_WRAPPED}};
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        unsigned c = lab_pick(i);
        arm(c, UINT64_MAX - 3, cases[i].threshold, SONDE_ALERT_IRQ);
        lab_add(c, 3);
        check_no_irq();
        lab_add(c, 1);
        TB_AWAIT(tb_outputs()->irq, lab.patience);
        check_alert(c, cases[i].flags);
        CHECK_EQ(lab_value(c), 0);
    }
}

TB_SCENARIO(each_counter_flag_is_sticky_and_cleared_alone, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    for (uint32_t flag = 1; flag <= 2; flag++) {
        arm(2, UINT64_MAX - 1, 1, 0);
        lab_add(2, 3);
        CHECK_OK(sonde_counter_clear(&lab.sonde, 2));
        tb_write(COUNTER_REG(2, FLAGS), 0);
        tb_write(COUNTER_REG(3, FLAGS), 3);
        tb_write(COUNTER_REG(2, FLAGS), flag);
        CHECK_EQ(take_flags(2), 3 - flag);
    }
}

TB_SCENARIO(load_never_sets_a_flag, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    const uint64_t values[] = {1000, 999, 1001, UINT64_MAX, 0, UINT64_MAX};
    arm(lab.last, 999, 1000, 0);
    for (unsigned i = 0; i < COUNT_OF(values); i++) {
        CHECK_OK(sonde_counter_load(&lab.sonde, lab.last, values[i]));
    }
    CHECK_OK(sonde_counter_clear(&lab.sonde, lab.last));
    for (unsigned i = 0; i < COUNT_OF(values); i++) {
        lab_load(0, lab.last, 1, &values[i]);
    }
    lab_copy(0, lab.last, 1, SONDE_WITH_CLEAR);
    // Nor does a threshold that moves onto the value.
    CHECK_OK(sonde_counter_set_threshold(&lab.sonde, lab.last, 0, 0));
    CHECK_EQ(take_flags(lab.last), 0);
}

static void clear_in_some_way(void *context) {
    static const uint64_t zero;
    unsigned way = *(unsigned *)context;
    if (way == 0) {
        lab_copy(0, lab.last, 1, SONDE_WITH_CLEAR);
    } else if (way == 1) {
        CHECK_OK(sonde_counter_clear(&lab.sonde, lab.last));
    } else {
        lab_load(0, lab.last, 1, &zero);
    }
}

// One event races the clear. If the clear swallowed it, it came first, and it crossed.
TB_SCENARIO(crossing_survives_a_clear_that_follows_at_once, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    *tb_memory_profile() = tb_memory_fixed(0);
    tb_control_max_delay(0);
    arm(lab.last, 99, 100, 0);
    unsigned swallowed = 0;
    for (unsigned trial = 0; trial < 1 + lab_trials(30000, 9); trial++) {
        unsigned way = trial % 3;
        lab_load(0, lab.last, 1, &(uint64_t){99});
        struct tb_core *other = tb_spawn(clear_in_some_way, &way);
        tb_wait(trial < 3 ? 0 : tb_below(2 * lab.sweep));
        lab_add(lab.last, 1);
        tb_join(other);
        uint64_t left = lab_value(lab.last);
        CHECK_RANGE(left, 0, 1);
        CHECK_EQ(take_flags(lab.last), left == 0);
        swallowed += left == 0;
    }
    CHECK(swallowed >= 3);
}

static void clear_both_flags(void *context) {
    (void)context;
    lab_access(true, COUNTER_REG(lab.last, FLAGS), 3 | SONDE_ALERT_IRQ);
}

TB_SCENARIO(crossing_wins_over_a_write_that_clears_its_flag, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    begin_with_irq();
    arm(lab.last, 0, 0, SONDE_ALERT_IRQ);
    for (unsigned trial = 0; trial < lab_trials(20000, 8); trial++) {
        lab_load(0, lab.last, 1, &(uint64_t){UINT64_MAX});
        struct tb_core *other = tb_spawn(clear_both_flags, NULL);
        tb_wait(4 + (uint64_t)tb_below(trial % 2 != 0 ? lab.patience : 8));
        lab_add(lab.last, 1);
        tb_join(other);
        TB_AWAIT(tb_outputs()->irq, lab.patience);
        check_alert(lab.last, SONDE_COUNTER_REACHED | SONDE_COUNTER_WRAPPED);
    }
}

TB_SCENARIO(alert_names_every_flagged_counter_that_may_interrupt, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    lab_begin();
    const unsigned flagged[] = {0, lab.last / 3, lab.last};
    const unsigned silent = 1;
    arm(silent, 0, 1, SONDE_ALERT_TRIGGER);
    lab_add(silent, 1);
    for (unsigned i = 0; i < COUNT_OF(flagged); i++) {
        arm(flagged[i], 0, 1, SONDE_ALERT_IRQ);
    }
    CHECK_EQ(sonde_irq_pending(&lab.sonde), 0);
    for (unsigned i = 0; i < COUNT_OF(flagged); i++) {
        lab_add(flagged[i], 1);
    }
    check_no_irq();
    CHECK_EQ(sonde_irq_pending(&lab.sonde), SONDE_ON_COUNTER);
    CHECK_OK(sonde_irq_enable(&lab.sonde, SONDE_ON_COUNTER));

    uint32_t counter, flags;
    unsigned unseen = 7;
    for (unsigned alerts = 0; alerts < COUNT_OF(flagged); alerts++) {
        TB_AWAIT(tb_outputs()->irq, lab.patience);
        CHECK(sonde_counter_take_alert(&lab.sonde, &counter, &flags));
        for (unsigned i = 0; i < COUNT_OF(flagged); i++) {
            unseen &= ~((unsigned)(counter == flagged[i]) << i);
        }
        tb_wait(2);
    }
    CHECK_EQ(unseen, 0);
    check_no_irq();
    CHECK(!sonde_counter_take_alert(&lab.sonde, &counter, &flags));
    CHECK_EQ(take_flags(silent), SONDE_COUNTER_REACHED);
}

TB_SCENARIO(threshold_and_wrap_trigger_the_trace_if_enabled, .verilator = TB_NAMED,
            .needs = TB_FULL_COUNTERS | TB_RECORDER | TB_COUNTERS | TB_TRACE) {
    lab_begin();
    CHECK_OK(sonde_trace_set_triggers(&lab.sonde, SONDE_BY_COUNTER, 0, 0));
    for (unsigned trial = 0; trial < 3; trial++) {
        unsigned c = lab_pick(trial);
        arm(c, trial == 1 ? UINT64_MAX : 6, 7, trial < 2 ? SONDE_ALERT_TRIGGER : SONDE_ALERT_IRQ);
        // Flags that the trials before left set must not trigger it again.
        lab_trace(0);
        tb_wait(lab.patience);
        CHECK_EQ(sonde_trace_take_flags(&lab.sonde) & SONDE_TRACE_TRIGGERED, 0);
        lab_add(c, 1);
        tb_wait(lab.patience);
        struct sonde_trace_progress progress;
        CHECK_OK(sonde_trace_get_progress(&lab.sonde, &progress));
        CHECK_EQ(progress.triggers, trial < 2 ? SONDE_BY_COUNTER : 0);
        CHECK_OK(sonde_trace_stop(&lab.sonde));
        CHECK_OK(sonde_trace_wait(&lab.sonde));
        sonde_trace_take_flags(&lab.sonde);
    }
}
