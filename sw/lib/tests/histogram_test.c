// Histograms from a latency monitor's note, written here as docs/latency.md gives it.
#include "check.h"
#include "sonde_histogram.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST = 5, BINS = 14, UNTIMED = FIRST + BINS, HANGS, LINE = 1, NAME = 44 };
enum { PARAMETERS = 8, CONTROL = 12, LONGEST = 20, READS = 1, LINEAR = 4 };
#define RUNNING (UINT32_C(1) << 31)
#define HUNG (UINT32_C(1) << 31)
#define UNBOUNDED SONDE_HISTOGRAM_UNBOUNDED

static const uint64_t edges[BINS] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96};
static uint8_t data[NAME + 8];
static struct sonde_capture_note note;
static struct sonde_capture_header header;
static struct sonde_counts_total totals[SONDE_CAPTURE_MAX_COUNTERS];
static struct sonde_histogram h;

// A stopped monitor with 990 reads of 12 to 15 cycles, and 10 of 48 to 63, the longest of them 50.
static void begin(void) {
    memset(data, 0, sizeof data);
    store(data, 'S' | 'L' << 8 | 'A' << 16 | 'T' << 24, 4);
    store(data + 4, 0x10000, 4);
    store(data + PARAMETERS, BINS | 16 << 8 | 32 << 16 | 7 << 24, 4);
    store(data + CONTROL, READS, 4);
    store(data + LONGEST, 50, 4);
    store(data + 32, UINT32_MAX, 8);
    store(data + 40, LINE, 4);
    note = (struct sonde_capture_note){SONDE_CAPTURE_NOTE_ADAPTER, FIRST, NAME, data};
    for (unsigned c = FIRST; c <= HANGS; c++) {
        header.counter[c] = (struct sonde_capture_counter){true, LINE, 1};
        totals[c] = (struct sonde_counts_total){.trust = SONDE_EXACT, .last = 1000};
    }
    totals[FIRST + 7].count = 990;
    totals[FIRST + 11].count = 10;
}

static enum sonde_trust analyse(void) {
    CHECK(sonde_histogram_of(&note, &header, totals, &h));
    return h.transactions.trust;
}

static bool is(struct sonde_histogram_range range, enum sonde_trust trust, uint64_t least,
               uint64_t most) {
    return range.trust == trust && range.least == least && range.most == most;
}

static int ascending(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

TEST(each_percentile_is_the_bin_of_the_nearest_rank_cut_at_the_maximum) {
    static uint32_t latency[3000];
    for (uint64_t state = 1; test_case < 300; test_case++) {
        begin();
        totals[FIRST + 7].count = totals[FIRST + 11].count = 0;
        uint32_t count = 1 + draw(&state, test_case % 2 ? 12 : 3000);
        for (uint32_t i = 0; i < count; i++) {
            unsigned bin = BINS - 1;
            for (latency[i] = draw(&state, 1U << draw(&state, 9)); latency[i] < edges[bin];)
                bin--;
            totals[FIRST + bin].count++;
        }
        qsort(latency, count, sizeof *latency, ascending);
        uint32_t longest = latency[count - 1];
        store(data + LONGEST, longest, 4);
        CHECK(analyse() == SONDE_EXACT && h.transactions.value == count);
        CHECK(is(h.maximum, SONDE_EXACT, longest, longest));
        for (unsigned p = 0; p < SONDE_HISTOGRAM_PERCENTILES; p++) {
            uint32_t truth = latency[(count * h.percentile[p].permille + 999) / 1000 - 1];
            unsigned bin = BINS - 1;
            while (truth < edges[bin])
                bin--;
            uint64_t most =
                bin + 1 < BINS && edges[bin + 1] <= longest ? edges[bin + 1] - 1 : longest;
            CHECK(is(h.percentile[p].latency, SONDE_EXACT, edges[bin], most));
        }
    }
}

TEST(bins_follow_the_step_the_start_and_the_longest_that_the_monitor_can_time) {
    begin();
    analyse();
    for (unsigned b = 0; b < BINS; b++)
        CHECK(h.bin[b].least == edges[b] &&
              h.bin[b].most == (b < 13 ? edges[b + 1] - 1 : UNBOUNDED));
    store(data + CONTROL, READS | LINEAR | 2 << 4 | 5 << 8, 4);
    analyse();
    CHECK(h.bin[0].least == 0 && h.bin[0].most == 23 && h.bin[1].most == 27 &&
          h.bin[13].least == 72);
    store(data + PARAMETERS, BINS | 8 << 8, 4);
    store(data + CONTROL, READS | 3 << 4, 4);
    analyse();
    CHECK(h.bins == 11 && h.bin[10].least == 256 && h.bin[10].most == UNBOUNDED);
}

TEST(without_a_stop_the_maximum_is_the_range_of_the_top_bin) {
    begin();
    store(data + CONTROL, RUNNING | READS, 4);
    store(data + LONGEST, 0, 4);
    CHECK(analyse() == SONDE_EXACT && is(h.maximum, SONDE_EXACT, 48, 63));
    CHECK(is(h.percentile[2].latency, SONDE_EXACT, 12, 15));
    CHECK(is(h.percentile[3].latency, SONDE_EXACT, 48, 63));
    totals[HANGS].count = 1;
    CHECK(analyse() == SONDE_EXACT && is(h.maximum, SONDE_PARTIAL, 48, UNBOUNDED));
}

TEST(a_hang_or_a_saturated_register_leaves_only_a_lower_bound_for_the_maximum) {
    begin();
    store(data + LONGEST, HUNG | 50, 4);
    CHECK(analyse() == SONDE_EXACT && is(h.maximum, SONDE_PARTIAL, 50, UNBOUNDED));
    store(data + LONGEST, 65536, 4);
    totals[FIRST + 13].count = 5;
    CHECK(analyse() == SONDE_EXACT && is(h.maximum, SONDE_PARTIAL, 65536, UNBOUNDED));
    CHECK(is(h.percentile[3].latency, SONDE_EXACT, 96, UNBOUNDED));
}

TEST(a_histogram_that_may_lack_transactions_is_partial) {
    for (; test_case < 5; test_case++) {
        begin();
        totals[UNTIMED].count = test_case == 0;
        totals[UNTIMED].trust = test_case == 1 ? SONDE_UNKNOWN : SONDE_EXACT;
        totals[FIRST].trust = test_case == 2 ? SONDE_PARTIAL : SONDE_EXACT;
        totals[FIRST].last -= test_case == 3;
        uint64_t longest = test_case == 4 ? 64 : 50;
        store(data + LONGEST, longest, 4);
        CHECK(analyse() == SONDE_PARTIAL && h.bin[7].count.trust == SONDE_PARTIAL);
        CHECK(is(h.percentile[0].latency, SONDE_PARTIAL, 12, 15));
        CHECK(test_case < 2 ? is(h.maximum, SONDE_PARTIAL, longest, UNBOUNDED)
                            : is(h.maximum, SONDE_EXACT, longest, longest));
    }
}

TEST(a_histogram_of_counters_that_are_absent_or_count_something_else_is_unknown) {
    for (; test_case < 5; test_case++) {
        begin();
        totals[FIRST].trust = test_case == 0 ? SONDE_UNKNOWN : SONDE_EXACT;
        header.counter[FIRST].line += test_case == 1;
        header.counter[FIRST].mode = test_case == 2 ? 4 : 1;
        totals[FIRST + 12].count = test_case == 3;
        totals[FIRST].count = test_case == 4 ? UINT64_MAX : 0;
        CHECK(analyse() == SONDE_UNKNOWN && h.percentile[0].latency.trust == SONDE_UNKNOWN);
        CHECK(h.bin[7].count.trust == SONDE_UNKNOWN && is(h.maximum, SONDE_EXACT, 50, 50));
    }
}

TEST(a_histogram_of_no_transactions_has_no_percentile_and_no_maximum) {
    begin();
    totals[FIRST + 7].count = totals[FIRST + 11].count = 0;
    store(data + LONGEST, 0, 4);
    CHECK(analyse() == SONDE_EXACT && h.transactions.value == 0);
    CHECK(h.percentile[0].latency.trust == SONDE_UNKNOWN && h.maximum.trust == SONDE_UNKNOWN);
}

TEST(any_bytes_are_no_latency_note_or_give_ordered_ranges) {
    for (uint64_t state = 2; test_case < 20000; test_case++) {
        begin();
        note.bytes = NAME - 2 + draw(&state, 11);
        note.index = draw(&state, 8) ? FIRST : draw(&state, 1100);
        for (unsigned changes = draw(&state, 6); changes > 0; changes--)
            data[draw(&state, sizeof data)] = (uint8_t)draw(&state, 256);
        if (!sonde_histogram_of(&note, &header, totals, &h))
            continue;
        CHECK(note.bytes >= NAME && memcmp(data, "SLAT", 4) == 0 && !strchr(h.name, '\33'));
        CHECK(h.first_counter + h.counters <= SONDE_CAPTURE_MAX_COUNTERS);
        for (unsigned p = 0; p < SONDE_HISTOGRAM_PERCENTILES; p++)
            CHECK(h.percentile[p].latency.least <= h.percentile[p].latency.most);
    }
}
