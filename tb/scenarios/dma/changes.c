// What records of format 2 tell of loads, clears and new settings. The fields are read here as
// docs/format.md lays them out, without the driver.
#include "lab.h"

enum { RECONFIGURED = 1 << 11, REPLACED = 1 << 15, SLOT_BYTES = 0x2100 };

struct record {
    const uint32_t *word;
    uint32_t flags, changed, source;
    unsigned order, era, group;
    bool all_groups, resumed, discarded;
};

static uint64_t slot(unsigned number) {
    return lab.scratch + (uint64_t)number * SLOT_BYTES;
}

static struct record read_record(uint64_t address, unsigned count) {
    const uint32_t *word = lab_words(address, lab_record_bytes(count));
    const uint32_t *tail = word + lab_record_bytes(count) / 4 - 4;
    return (struct record){.word = word,
                           .flags = word[0] & (RECONFIGURED | REPLACED),
                           .changed = tail[2],
                           .source = (tail[0] & 0xFFFF0000) | (tail[1] & 0xFFF0),
                           .order = word[3] >> 24 | tail[1] >> 24 << 8,
                           .era = word[1] >> 27,
                           .group = word[1] >> 10 & 31,
                           .all_groups = word[1] >> 15 & 1,
                           .resumed = tail[1] & 1,
                           .discarded = tail[1] & 2};
}

static struct record copy_to(uint64_t address, unsigned first, unsigned count, uint32_t options) {
    lab_post_copy(0, (struct sonde_transfer){first, count, address, options, 0});
    CHECK_OK(sonde_fifo_wait(&lab.fifo[0]));
    return read_record(address, count);
}

static struct record copy(void) {
    return copy_to(slot(0), 0, 1, 0);
}

static void load_from(uint64_t record, unsigned first, unsigned count) {
    lab_post_load(lab.fifos - 1,
                  (struct sonde_transfer){first, count, record + SONDE_VALUES_OFFSET, 0, 0});
    CHECK_OK(sonde_fifo_wait(&lab.fifo[lab.fifos - 1]));
}

static void begin(void) {
    tb_choose_format(SONDE_FORMAT_2);
    lab_begin();
}

static void check_names(struct record record, unsigned counter, uint32_t flags) {
    CHECK_EQ(record.changed, 1U << counter % 32);
    CHECK_EQ(record.group, counter / 32);
    CHECK(!record.all_groups);
    CHECK_EQ(record.flags, flags);
}

static void check_no_change(struct record record) {
    CHECK(record.changed == 0 && record.group == 0 && !record.all_groups && record.flags == 0);
}

TB_SCENARIO(record_names_the_one_counter_that_was_changed, ON_EVERY, .icarus = TB_SMALL) {
    begin();
    for (unsigned trial = 0; trial < 3; trial++) {
        unsigned counter = lab_pick(trial);
        tb_write(COUNTER_REG(counter, CLEAR), 1);
        check_names(copy(), counter, 0);
        if (!lab.plain) {
            tb_write(COUNTER_REG(counter, VALUE_HI), 7);
            check_names(copy(), counter, REPLACED);
            load_from(slot(0), counter, 1);
            check_names(copy(), counter, REPLACED);
        }

        // Switching a counter on is no change, and nor is a write that alters nothing.
        tb_write(COUNTER_REG(counter, CONFIG), SONDE_MODE_HIGH);
        tb_write(COUNTER_REG(counter, CONFIG), SONDE_MODE_HIGH);
        tb_write(COUNTER_REG(counter, CLEAR), 0);
        tb_write(COUNTER_REG(counter, THRESHOLD_HI), 1);
        check_no_change(copy());
        tb_write(COUNTER_REG(counter, CONFIG), SONDE_MODE_OFF);
        check_names(copy(), counter, RECONFIGURED);
    }
}

TB_SCENARIO(record_leaves_out_the_counters_between_two_that_were_changed, ON_EVERY) {
    begin();
    tb_write(COUNTER_REG(1, CLEAR), 1);
    tb_write(COUNTER_REG(3, CLEAR), 1);
    struct record record = copy();
    CHECK(record.changed == 0xA && record.group == 0 && !record.all_groups);

    tb_write(COUNTER_REG(0, CLEAR), 1);
    tb_write(COUNTER_REG(lab.last, CLEAR), 1);
    record = copy();
    CHECK_EQ(record.changed, 1U | 1U << lab.last % 32);
    CHECK_EQ(record.all_groups, lab.counters > 32);
}

// The write moves a cycle at a time across the load's sweep, whose reports it must not displace.
TB_SCENARIO(new_setting_during_a_load_is_noted_with_it, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    begin();
    lab_hurry();
    tb_write(COUNTER_REG(0, CONFIG), SONDE_MODE_HIGH);
    copy_to(slot(1), 1, 3, 0);
    for (unsigned delay = 0; delay < 60; delay++) {
        lab_post_load(0, (struct sonde_transfer){1, 3, slot(1) + SONDE_VALUES_OFFSET, 0, 0});
        tb_wait(delay);
        lab_access(true, COUNTER_REG(0, CONFIG), delay % 2 ? SONDE_MODE_HIGH : SONDE_MODE_LOW);
        struct record record = copy();
        CHECK_EQ(record.changed, 0xF);
        CHECK_EQ(record.flags, RECONFIGURED | REPLACED);
    }
}

// A write moves a cycle at a time across a sampler's snapshots. The counter adds 1 in each cycle
// before it and `rate` after it, in every interval but the one with the note.
static void race_the_sampler(uint32_t address, uint32_t data, uint32_t rate) {
    enum { RECORDS = 8 };
    begin();
    unsigned period = lab.sweep + 24;
    struct sonde_area ring = lab_ring(slot(1), 1, RECORDS);
    struct sonde_sampling sampling = {&ring, 0, period, RECORDS, 0, 0};
    lab_hurry();
    tb_set_line(0, 1);
    CHECK_OK(sonde_counters_start(&lab.sonde));
    for (unsigned delay = 0; delay < period; delay++) {
        tb_write(COUNTER_REG(0, CONFIG), SONDE_MODE_HIGH);
        CHECK_OK(sonde_sample_start(&lab.fifo[0], &sampling));
        tb_wait(2 * period + delay);
        lab_access(true, address, data);
        TB_AWAIT(tb_outputs()->idle, RECORDS * (uint64_t)period);

        unsigned notes = 0;
        for (unsigned n = 1; n < RECORDS; n++) {
            struct record before = read_record(sonde_area_slot(&ring, n - 1), 1);
            struct record record = read_record(sonde_area_slot(&ring, n), 1);
            uint32_t cycles = record.word[2] - before.word[2];
            if (record.changed == 0) {
                CHECK_EQ(record.word[4] - before.word[4], notes == 0 ? cycles : rate * cycles);
            }
            notes += record.changed;
        }
        CHECK_EQ(notes, 1);
    }
}

#define ON_TWO_WIDTHS .verilator = TB_SMALL | TB_DEFAULT, .needs = TB_COUNTERS

TB_SCENARIO(clear_is_noted_in_the_interval_that_it_disturbs, ON_TWO_WIDTHS) {
    race_the_sampler(COUNTER_REG(0, CLEAR), 1, 1);
}

TB_SCENARIO(new_setting_is_noted_in_the_interval_that_it_disturbs, ON_TWO_WIDTHS) {
    race_the_sampler(COUNTER_REG(0, CONFIG),
                     tb_params()->plain_counters ? SONDE_MODE_OFF : SONDE_MODE_LOW, 0);
}

TB_SCENARIO(records_of_all_series_share_one_order, ON_NAMED) {
    enum { SAMPLES = 260 };
    begin();
    struct sonde_area ring = lab_ring(slot(1), 1, SAMPLES);
    struct sonde_sampling sampling = {&ring, 0, 2, SAMPLES, 0, 0};
    lab_hurry();
    CHECK_EQ(copy().order, 0);
    CHECK_OK(sonde_sample_start(&lab.fifo[lab.fifos - 1], &sampling));
    tb_wait(10 * (uint64_t)lab.sweep);
    unsigned among_them = copy().order;
    TB_AWAIT(tb_outputs()->idle, SAMPLES * (uint64_t)(lab.sweep + 100));
    CHECK_RANGE(among_them, 2, SAMPLES - 1);
    for (unsigned n = 0; n < SAMPLES; n++) {
        unsigned order = read_record(sonde_area_slot(&ring, n), 1).order;
        CHECK_EQ(order, n + 1 < among_them ? n + 1 : n + 2);
    }
}

TB_SCENARIO(era_counts_disturbed_records_until_the_format_is_selected_again, ON_NAMED) {
    begin();
    for (unsigned era = 0; era < 34; era++) {
        CHECK_EQ(copy().era, era < 31 ? era : 31);
        if (era % 2 != 0) {
            tb_write(COUNTER_REG(lab.last, CLEAR), 1);
        }
        CHECK_EQ(copy_to(slot(0), 0, 1, era % 2 != 0 ? 0 : SONDE_WITH_CLEAR).era,
                 era < 31 ? era : 31);
    }
    tb_write(COUNTER_REG(0, CLEAR), 1);
    tb_write(SONDE_FORMAT, 2);
    struct record record = copy();
    CHECK(record.order == 0 && record.era == 0);
    check_no_change(record);
}

// Two tasks, as in docs/programming.md. The total comes from the records alone.
TB_SCENARIO(context_switch_adds_up_from_its_records, ON_EVERY_WITH(TB_FULL_COUNTERS)) {
    enum { SLICES = 10, EVENTS = 100 };
    begin();
    lab_sum(lab.last);
    uint32_t total = 0;
    for (unsigned n = 0; n < SLICES; n++) {
        if (n >= 2) {
            load_from(slot(n - 2), lab.last, 1);
        }
        lab_add(lab.last, EVENTS);
        struct record record = copy_to(slot(n), lab.last, 1, SONDE_WITH_CLEAR);
        CHECK(record.resumed == (n >= 2) && !record.discarded);
        total += record.word[4];
        if (record.resumed) {
            CHECK_EQ(record.source, (uint32_t)slot(n - 2) + SONDE_VALUES_OFFSET);
            total -= read_record(slot(n - 2), 1).word[4];
        }
    }
    CHECK_EQ(total, SLICES * EVENTS);
}

TB_SCENARIO(slice_tells_that_its_load_overwrote_any_bit, ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    begin();
    copy_to(slot(1), 0, 2, 0);
    for (unsigned bit = 0; bit < 128; bit += tb_between(1, 6)) {
        CHECK_OK(sonde_counter_load(&lab.sonde, bit / 64, UINT64_C(1) << bit % 64));
        copy();
        load_from(slot(1), 0, 2);
        struct record record = copy_to(slot(0), 0, 2, 0);
        CHECK(record.resumed && record.discarded);
    }
}

static void sample_once(uint32_t options) {
    struct sonde_area ring = lab_ring(slot(2), 2, 1);
    CHECK_OK(
        sonde_sample_start(&lab.fifo[0], &(struct sonde_sampling){&ring, 0, 2, 1, options, 0}));
    TB_AWAIT(!tb_outputs()->idle, 100);
    TB_AWAIT(tb_outputs()->idle, 10000);
}

static bool resumes(unsigned first, unsigned count) {
    struct record record = copy_to(slot(0), first, count, 0);
    CHECK(record.resumed || (record.source == 0 && !record.discarded));
    return record.resumed;
}

TB_SCENARIO(only_one_load_of_the_copys_own_counters_makes_a_slice,
            ON_NAMED_WITH(TB_FULL_COUNTERS)) {
    begin();
    copy_to(slot(1), 0, 2, 0);
    load_from(slot(1), 0, 2);
    sample_once(0);
    CHECK(resumes(0, 2));
    CHECK(!resumes(0, 2));

    load_from(slot(1), 0, 2);
    CHECK(!resumes(0, 1));
    load_from(slot(1), 0, 2);
    CHECK(!resumes(1, 2));
    load_from(slot(1), 0, 2);
    load_from(slot(1), 0, 2);
    CHECK(!resumes(0, 2));
    load_from(slot(1), 0, 2);
    tb_write(COUNTER_REG(1, CLEAR), 1);
    CHECK(!resumes(0, 2));
    load_from(slot(1), 0, 2);
    sample_once(SONDE_WITH_CLEAR);
    CHECK(!resumes(0, 2));
}
