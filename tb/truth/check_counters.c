#include "checks.h"

#include "command.h"
#include "counters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// As in the names file.
static const struct ratio {
    const char *name;
    unsigned above, below;
} ratios[] = {{"twins", 0, 1}, {"mixed", 2, 4}};
enum { RATIOS = sizeof ratios / sizeof *ratios };

static struct {
    bool has_value[MAX_RECORDS][COUNTERS_USED];
    // The latest record so far, in each series and in any.
    const struct true_record *previous[FIFOS][2][COUNTERS_USED], *last[COUNTERS_USED];
    const struct true_record *interval_from[COUNTERS_USED], *total_to[COUNTERS_USED];
} shown;

static uint64_t counted(const struct true_record *record, unsigned counter) {
    return counting.counted[record->cycle][counter] - counting.counted[counting.origin][counter];
}

static bool holds(const struct true_record *record, unsigned counter) {
    return counter - record->first < record->count;
}

// In format 2 records of one time have an order, and within one group of 32 a change costs only its
// own counter.
static bool is_undisturbed(unsigned counter) {
    if (plan_loses_records())
        return false;
    if (plan.format != SONDE_FORMAT_1)
        return plan.params.counters > 32 ? !memchr(counting.is_changed, true, COUNTERS_USED)
                                         : !counting.is_changed[counter];
    return !reached[CLEARS] && !reached[LOADS] && !reached[SWITCHES] && !plan.has[SLOW_TIME];
}

// Counts of two settings add up to a number, but it is no count of anything.
static void refuse_mixture(enum trust trust, unsigned counter, uint32_t from, uint32_t to) {
    for (unsigned i = 0; i < counting.new_setting_count && trust == EXACT; i++) {
        const struct new_setting *change = &counting.new_settings[i];
        REQUIRE(change->counter != counter || change->from < from || change->to > to ||
                    counting.counted[change->from][counter] == counting.counted[from][counter],
                "an exact count mixes two settings");
    }
}

static const struct true_record *record_of_row(void) {
    uint64_t time = cell_number("cycle"), fifo = cell_number("fifo"), tag = cell_number("tag");
    uint64_t sequence = cell_number("sequence");
    bool is_sample = strcmp(cell("kind"), "sample") == 0;
    for (unsigned r = 0; r < counting.record_count; r++) {
        const struct true_record *record = &counting.records[r];
        if (board.time[record->cycle] == time && record->fifo == fifo && record->tag == tag &&
            record->sequence == sequence && record->is_sample == is_sample)
            return record;
    }
    fail("no such record was written");
}

static struct figure figure_of_row(const char *column, const char *trust_column) {
    enum trust trust = cell_trust(trust_column);
    REQUIRE((trust == UNKNOWN) == !*cell(column), "%s is empty but not unknown, or the reverse",
            column);
    return (struct figure){trust == UNKNOWN ? 0 : cell_number(column), trust};
}

// Format 1 has no order among records of one time, so a total up to one may be that up to another.
static const struct true_record *record_of_total(const struct true_record *record, unsigned counter,
                                                 struct figure total) {
    const struct true_record *best = record;
    for (unsigned r = 0; r < counting.record_count && plan.format == SONDE_FORMAT_1; r++) {
        const struct true_record *other = &counting.records[r];
        if (board.time[other->cycle] == board.time[record->cycle] && holds(other, counter) &&
            (total.trust != EXACT || counted(other, counter) == total.value))
            best = other;
    }
    return best;
}

static void check_counter_row(const struct true_record *record) {
    unsigned counter = (unsigned)cell_number("counter") - plan.first_counter;
    REQUIRE(holds(record, counter), "the record has no such counter");
    bool *has_value = &shown.has_value[record - counting.records][counter];
    REQUIRE(!*has_value, "the row comes twice");
    *has_value = true;

    const struct true_record **previous = &shown.previous[record->fifo][record->is_sample][counter];
    struct figure delta = figure_of_row("delta", "trust");
    if (*previous) {
        REQUIRE(*previous < record, "the records of a series are out of order");
        // The manual promises the totals of a context switch, and not each interval.
        judge(ABOUT_COUNTS, "the delta", delta,
              counted(record, counter) - counted(*previous, counter),
              is_undisturbed(counter) && !reached[SWITCHES]);
        refuse_mixture(delta.trust, counter, (*previous)->cycle, record->cycle);
        REQUIRE(!*cell("interval") || cell_number("interval") == board.time[record->cycle] -
                                                                     board.time[(*previous)->cycle],
                "the interval is not the time since the previous record");
    } else {
        REQUIRE(delta.trust == UNKNOWN, "the first record of a series has a delta");
    }
    shown.interval_from[counter] = *previous;
    *previous = record;

    if (!shown.last[counter] || shown.last[counter] < record)
        shown.last[counter] = record;
    REQUIRE(shown.last[counter] == record || plan.format == SONDE_FORMAT_1,
            "the records are out of order");
    struct figure total = figure_of_row("total", "total_trust");
    shown.total_to[counter] = record_of_total(record, counter, total);
    // Only the copy that ends a task's slice tells what was loaded.
    judge(ABOUT_COUNTS, "the total", total, counted(shown.total_to[counter], counter),
          is_undisturbed(counter) && !(reached[SWITCHES] && record->is_sample));
    refuse_mixture(total.trust, counter, 0, record->cycle);
}

// A partial ratio is no bound. It still divides counts of the same time.
static void judge_ratio(const struct ratio *ratio, const char *text, enum trust trust,
                        uint32_t from, uint32_t to, double tolerance) {
    judged[ABOUT_RATIOS][trust]++;
    if (trust == UNKNOWN || (trust == PARTIAL && ratio->below >= TWINS))
        return;
    const uint32_t *first = counting.counted[from], *last = counting.counted[to];
    double above = last[ratio->above] - first[ratio->above];
    double below = last[ratio->below] - first[ratio->below];
    REQUIRE(below != 0, "a ratio has a value, though its denominator is zero");
    REQUIRE(fabs(strtod(text, NULL) - above / below) <= tolerance * fmax(1, above / below),
            "a ratio is %g, but the truth is %g", strtod(text, NULL), above / below);
}

static const struct ratio *ratio_named(const char *text) {
    for (unsigned i = 0; i < RATIOS; i++)
        if (strstr(text, ratios[i].name))
            return &ratios[i];
    fail("there is no such ratio");
}

// Each is the latest record that fits its counter's total, so only the earlier can fit both.
static uint32_t end_of_ratio(const struct ratio *ratio) {
    uint32_t above = shown.total_to[ratio->above]->cycle,
             below = shown.total_to[ratio->below]->cycle;
    return above < below ? above : below;
}

// The rows of a record's ratios follow those of its counters.
static void check_ratio_row(const struct true_record *record) {
    const struct ratio *ratio = ratio_named(cell("name"));
    REQUIRE(holds(record, ratio->above) && holds(record, ratio->below),
            "the record lacks a counter of the ratio");
    const struct true_record *from = shown.interval_from[ratio->above];
    if (*cell("value")) {
        REQUIRE(from && from == shown.interval_from[ratio->below],
                "a ratio divides counts of different times");
        judge_ratio(ratio, cell("value"), cell_trust("trust"), from->cycle, record->cycle, 1e-5);
        REQUIRE(cell_trust("trust") == EXACT || !is_undisturbed(ratio->above) ||
                    !is_undisturbed(ratio->below),
                "a ratio is not exact, though nothing disturbed it");
    }

    judge_ratio(ratio, cell("total"), cell_trust("total_trust"), counting.origin,
                end_of_ratio(ratio), 1e-5);
}

static void check_rows(void) {
    command_run("counters --csv");
    while (command_row()) {
        if (*cell("counter"))
            check_counter_row(record_of_row());
        else
            check_ratio_row(record_of_row());
    }
    for (unsigned r = 0; r < counting.record_count; r++) {
        const struct true_record *record = &counting.records[r];
        for (unsigned c = record->first; c < record->first + record->count; c++)
            REQUIRE(shown.has_value[r][c] || plan_loses_records(), "record %u has no row", r);
        reached[SLOW_TIME] |= r && board.time[record->cycle] == board.time[record[-1].cycle];
    }
}

static void check_ratio_line(const char *line) {
    const struct ratio *ratio = ratio_named(line);
    const char *text = line + 1;
    text += strspn(text, " ");
    enum trust trust = *text < '0' || *text > '9' ? UNKNOWN
                       : strstr(line, "partial")  ? PARTIAL
                                                  : EXACT;
    const struct true_record *above = shown.last[ratio->above], *below = shown.last[ratio->below];
    REQUIRE(trust == UNKNOWN || (above && below), "a ratio's counter is in no record");
    REQUIRE(trust != EXACT || board.time[above->cycle] == board.time[below->cycle],
            "an exact ratio divides totals of different times");
    char digits[32] = "";
    for (size_t n = 0; *text && *text != ' ' && n + 1 < sizeof digits; text++)
        if (*text != ',')
            digits[n++] = *text;
    judge_ratio(ratio, digits, trust, counting.origin, trust == UNKNOWN ? 0 : end_of_ratio(ratio),
                1e-3);
}

static void check_text(void) {
    bool has_total[COUNTERS_USED] = {false};
    command_run("counters");
    for (const char *line; (line = command_line());) {
        const char *name = strstr(line, " tally");
        char *ratio = strchr(line, '#');
        if (ratio) {
            check_ratio_line(ratio);
            *ratio = '\0';
        }
        if (name) {
            unsigned counter = (unsigned)take_number(&name);
            REQUIRE(counter < COUNTERS_USED, "there is no such counter");
            struct figure total = {.trust = strstr(line, "unknown")   ? UNKNOWN
                                            : strstr(line, "partial") ? PARTIAL
                                                                      : EXACT};
            REQUIRE(shown.last[counter] || total.trust == UNKNOWN, "a total rests on no record");
            if (!shown.last[counter])
                continue;
            total.value = take_number(&line);
            judge(ABOUT_COUNTS, "the total", total,
                  counted(record_of_total(shown.last[counter], counter, total), counter),
                  is_undisturbed(counter));
            refuse_mixture(total.trust, counter, 0, shown.last[counter]->cycle);
            has_total[counter] = true;
        }
    }
    for (unsigned c = 0; c < COUNTERS_USED; c++)
        REQUIRE(has_total[c] || !shown.last[c], "counter %u has no total", plan.first_counter + c);
}

void check_counters(void) {
    memset(&shown, 0, sizeof shown);
    check_rows();
    check_text();
}
