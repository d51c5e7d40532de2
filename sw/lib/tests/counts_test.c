// Counts from records of format 2, as they come.
#include "check.h"
#include "sonde_counts.h"

#include <string.h>

enum { COUNTERS = 3, SLOT_BYTES_OF_THREE = 64, FIRST_SLOT = 0x1010 };

static struct sonde_capture_header header;
static struct sonde_counts *counts;
static struct sonde_names *names;
static struct sonde_decode_record next; // the numbers that the hardware would give its next record
static uint32_t sequence[2];

static void open_counts(void) {
    static const char table[] =
        "kind,number,name,definition\ncounter,0,a\ncounter,1,b\nratio,,r,b / a\n";
    sonde_counts_close(counts);
    sonde_names_free(names);
    CHECK((names = sonde_names_parse("names", table, strlen(table), NULL)));
    CHECK((counts = sonde_counts_open(&header, names)));
    next = (struct sonde_decode_record){0};
    sequence[0] = sequence[1] = 0;
}

static void begin_run(void) {
    header = (struct sonde_capture_header){.format_version = 2,
                                           .parameters = {.counters = COUNTERS, .inc_width = 4}};
    open_counts();
}

// `kind` has s for a sample, c for cleared, and m for a record that is missing from the capture.
// Set the other fields of `next` before.
static void add(const char *kind, uint64_t time, uint64_t a, uint64_t b, uint64_t c) {
    const uint64_t values[COUNTERS] = {a, b, c};
    struct sonde_decode_record record = next;
    record.time = time;
    record.sample = strchr(kind, 's');
    record.cleared = strchr(kind, 'c');
    record.loaded |= record.changed != 0;
    record.fifo = record.sample;
    record.sequence = sequence[record.sample]++;
    record.values_address = record.sample ? 0 : FIRST_SLOT + SLOT_BYTES_OF_THREE * record.sequence;
    record.count = COUNTERS;
    record.values = values;
    CHECK(strchr(kind, 'm') || sonde_counts_add(counts, &record));
    next = (struct sonde_decode_record){
        .order = (uint16_t)(record.order + 1),
        .era = record.era + (record.era < 31 && (record.cleared || record.changed))};
}

static void load(unsigned counters) {
    next.changed = counters;
    next.replaced = true;
}

static void resume(unsigned slot, bool discarded) {
    next.resumed = true;
    next.discarded = discarded;
    next.source = FIRST_SLOT + SLOT_BYTES_OF_THREE * slot;
}

static bool total_is(unsigned c, uint64_t count, enum sonde_trust trust) {
    const struct sonde_counts_total *total = &sonde_counts_totals(counts)[c];
    return total->count == count && total->trust == trust;
}

static bool interval_is(unsigned c, uint64_t count, enum sonde_trust trust) {
    const struct sonde_counts_interval *interval = &sonde_counts_intervals(counts)[c];
    return interval->count == count && interval->trust == trust;
}

TEST(clearing_two_counters_leaves_the_one_between_exact) {
    begin_run();
    add("s", 100, 100, 100, 100);
    next.changed = 5;
    add("s", 200, 30, 200, 140);
    CHECK(interval_is(0, 0, SONDE_UNKNOWN) && interval_is(1, 100, SONDE_EXACT));
    add("s", 300, 130, 300, 240);
    CHECK(total_is(0, 200, SONDE_PARTIAL) && total_is(1, 300, SONDE_EXACT));
    CHECK(total_is(2, 200, SONDE_PARTIAL));
}

TEST(a_clear_before_the_first_record_is_set_up_and_a_load_is_left_out) {
    begin_run();
    next.changed = 1;
    add("s", 100, 40, 100, 100);
    CHECK(total_is(0, 40, SONDE_EXACT));
    begin_run();
    load(1);
    add("s", 100, 540, 100, 100);
    add("s", 200, 640, 200, 200);
    CHECK(total_is(0, 100, SONDE_PARTIAL) && total_is(1, 200, SONDE_EXACT));
}

TEST(records_of_one_time_count_in_their_order) {
    begin_run();
    header.parameters.external_time = 1;
    open_counts();
    add("s", 4, 100, 0, 0);
    add("s", 7, 200, 0, 0);
    add("c", 7, 210, 0, 0);
    add("s", 7, 5, 0, 0);
    CHECK(interval_is(0, 15, SONDE_EXACT) && total_is(0, 215, SONDE_EXACT));
}

TEST(missing_records_that_changed_nothing_leave_counts_exact) {
    begin_run();
    add("sm", 100, 100, 0, 0);
    add("s", 200, 200, 0, 0);
    add("sm", 300, 300, 0, 0);
    add("s", 400, 400, 0, 0);
    CHECK(interval_is(0, 200, SONDE_EXACT) && total_is(0, 400, SONDE_EXACT));
}

TEST(a_missing_clear_of_another_series_makes_a_count_partial) {
    begin_run();
    add("s", 100, 10, 0, 0);
    add("cm", 110, 11, 0, 0);
    add("s", 300, 19, 0, 0);
    CHECK(interval_is(0, 9, SONDE_PARTIAL) && total_is(0, 19, SONDE_PARTIAL));
}

TEST(a_missing_record_that_may_hide_a_load_leaves_no_count) {
    for (; test_case < 2; test_case++) {
        begin_run();
        next.era = test_case ? 31 : 0;
        add("s", 100, 0, 0, 0);
        load(1);
        add("sm", 200, 900, 0, 0);
        add("s", 300, 910, 0, 0);
        CHECK(interval_is(0, 0, SONDE_UNKNOWN) && total_is(0, 0, SONDE_PARTIAL));
    }
}

TEST(a_ratio_leaves_out_counts_that_a_missing_clear_may_have_cut) {
    begin_run();
    add("s", 100, 100, 100, 0);
    add("cm", 110, 110, 110, 0);
    add("s", 300, 300, 190, 0);
    CHECK(sonde_counts_interval_ratio(counts, 0).trust == SONDE_UNKNOWN);
    struct sonde_counts_ratio ratio = sonde_counts_total_ratio(counts, 0);
    CHECK(ratio.trust == SONDE_PARTIAL && ratio.numerator == 100 && ratio.denominator == 100);
}

TEST(a_missing_clear_just_below_a_wrap_adds_no_counts) {
    begin_run();
    load(1);
    add("s", 100, UINT64_MAX - 99, 0, 0);
    add("cm", 110, UINT64_MAX - 99, 0, 0);
    add("s", 300, 0, 0, 0);
    CHECK(interval_is(0, 0, SONDE_UNKNOWN) && total_is(0, 0, SONDE_PARTIAL));
}

TEST(a_sampler_armed_anew_may_have_lost_the_record_of_a_load) {
    begin_run();
    add("s", 100, 0, 0, 0);
    load(1);
    add("sm", 200, 900, 0, 0);
    sequence[1] = 0;
    add("s", 300, 910, 0, 0);
    CHECK(interval_is(0, 0, SONDE_UNKNOWN) && total_is(0, 0, SONDE_PARTIAL));
}

// Two tasks take turns, and each slice counts 1,000 and 500.
static void switch_tasks(bool with_samples, bool discarded) {
    for (unsigned slice = 0; slice < 10; slice++) {
        uint64_t time = 1200 * (uint64_t)(slice + 1), count = 1000 * (uint64_t)(slice / 2 + 1);
        if (slice >= 2)
            load(7);
        if (with_samples)
            add("s", time - 400, count - 400, count / 2 - 200, 0);
        if (slice >= 2)
            resume(slice - 2, discarded);
        add("c", time, count, count / 2, 0);
    }
}

TEST(the_slices_of_a_context_switch_add_up) {
    for (; test_case < 2; test_case++) {
        begin_run();
        switch_tasks(test_case, false);
        CHECK(interval_is(0, 1000, SONDE_EXACT) && total_is(0, 10000, SONDE_EXACT));
        struct sonde_counts_ratio ratio = sonde_counts_total_ratio(counts, 0);
        CHECK(ratio.trust == SONDE_EXACT && ratio.numerator == 5000 && ratio.denominator == 10000);
    }
}

TEST(counts_that_a_load_discards_make_the_slices_partial) {
    begin_run();
    switch_tasks(false, true);
    CHECK(interval_is(0, 1000, SONDE_PARTIAL) && total_is(0, 10000, SONDE_PARTIAL));
    struct sonde_counts_ratio ratio = sonde_counts_total_ratio(counts, 0);
    CHECK(ratio.trust == SONDE_PARTIAL && ratio.denominator == 10000);
}

TEST(a_slice_whose_source_is_missing_is_unknown) {
    begin_run();
    add("cm", 1000, 1000, 0, 0);
    add("c", 2000, 1000, 0, 0);
    load(7);
    resume(0, false);
    add("c", 3000, 2000, 0, 0);
    CHECK(interval_is(0, 0, SONDE_UNKNOWN) && sonde_counts_totals(counts)->count <= 2000);
    CHECK(sonde_counts_totals(counts)->trust == SONDE_PARTIAL);
}

TEST(a_total_holds_only_the_counts_of_its_last_setting) {
    begin_run();
    header.reconfigured[0] = true;
    open_counts();
    add("s", 1000, 5000, 1000, 0);
    next.changed = 1;
    next.reconfigured = true;
    add("s", 2000, 7000, 2000, 0);
    add("s", 3000, 7080, 3000, 0);
    CHECK(total_is(0, 80, SONDE_PARTIAL) && sonde_counts_totals(counts)->restarted);
    CHECK(total_is(1, 3000, SONDE_EXACT));
    struct sonde_counts_ratio ratio = sonde_counts_total_ratio(counts, 0);
    CHECK(ratio.trust == SONDE_PARTIAL && ratio.numerator == 1000 && ratio.denominator == 80);
}

TEST(in_format_1_a_hole_that_shows_late_still_makes_the_total_partial) {
    begin_run();
    header.format_version = 1;
    open_counts();
    add("c", 100, 100, 0, 0);
    add("s", 110, 10, 0, 0);
    add("cm", 120, 20, 0, 0);
    add("s", 200, 80, 0, 0);
    CHECK(sonde_counts_totals(counts)->trust == SONDE_EXACT);
    add("c", 300, 180, 0, 0);
    CHECK(total_is(0, 180, SONDE_PARTIAL));
}
