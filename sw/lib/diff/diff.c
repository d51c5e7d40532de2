// Pairs the figures of two captures by name.
#define _POSIX_C_SOURCE 200809L
#include "limit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// All measures of one counter, ratio, span or function.
struct subject {
    enum sonde_diff_kind kind;
    char *name;
    bool present[SONDE_DIFF_SIDES];
    struct sonde_diff_value value[SONDE_DIFF_SIDES][MOST_MEASURES];
};

struct sonde_diff {
    VECTOR(struct subject) subjects;
    // What a side's figures are for a name that it lacks. Unknown, unless it traced such things.
    struct sonde_diff_value absent[SONDE_DIFF_KINDS][SONDE_DIFF_SIDES][MOST_MEASURES];
    VECTOR(struct limit) limits;
    VECTOR(struct sonde_diff_row) rows;
    bool sampled;
};

enum { SPAN_TOTAL, SPAN_COUNT, SPAN_MIN, SPAN_MEDIAN, SPAN_P99, SPAN_MAX };
enum { FUNCTION_SELF, FUNCTION_TOTAL, FUNCTION_CALLS };

struct sonde_diff *sonde_diff_open(void) {
    return calloc(1, sizeof(struct sonde_diff));
}

void sonde_diff_close(struct sonde_diff *diff) {
    if (!diff)
        return;
    for (size_t i = 0; i < diff->subjects.count; i++)
        free(diff->subjects.items[i].name);
    for (size_t i = 0; i < diff->limits.count; i++)
        sondelib_limit_free(&diff->limits.items[i]);
    free(diff->subjects.items);
    free(diff->limits.items);
    free(diff->rows.items);
    free(diff);
}

// A partial sum lacks at most `slack`.
static struct sonde_diff_value sum(enum sonde_trust trust, long double value, long double slack) {
    return (struct sonde_diff_value){trust, value, value,
                                     trust == SONDE_EXACT ? value : value + slack};
}

// A partial ratio or percentile is no bound on the truth.
static struct sonde_diff_value statistic(enum sonde_trust trust, long double value) {
    struct sonde_diff_value result = sum(trust, value, INFINITY);
    result.least = trust == SONDE_EXACT ? value : 0;
    return result;
}

// Returns the side's values to fill, or NULL when memory runs out.
static struct sonde_diff_value *add(struct sonde_diff *diff, enum sonde_diff_kind kind,
                                    enum sonde_diff_side side, const char *name) {
    struct subject subject = {.kind = kind, .name = strdup(name)};
    subject.present[side] = true;
    if (subject.name && VECTOR_APPEND(diff->subjects, subject))
        return diff->subjects.items[diff->subjects.count - 1].value[side];
    free(subject.name);
    return NULL;
}

bool sonde_diff_add_counts(struct sonde_diff *diff, enum sonde_diff_side side,
                           const struct sonde_counts *counts, const struct sonde_names *names) {
    const struct sonde_counts_total *totals = sonde_counts_totals(counts);
    struct sonde_diff_value *value;
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_COUNTERS; i++) {
        if (totals[i].trust == SONDE_UNKNOWN)
            continue;
        char number[24];
        snprintf(number, sizeof number, "counter %u", i);
        const char *name = sonde_names_get(names, SONDE_NAMES_COUNTER, i);
        if (!(value = add(diff, SONDE_DIFF_COUNTER, side, name ? name : number)))
            return false;
        *value = sum(totals[i].trust, totals[i].count, INFINITY);
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(names, i)); i++) {
        struct sonde_counts_ratio total = sonde_counts_total_ratio(counts, i);
        if (!(value = add(diff, SONDE_DIFF_RATIO, side, ratio->name)))
            return false;
        *value = statistic(total.trust, total.value);
    }
    return true;
}

bool sonde_diff_add_span(struct sonde_diff *diff, enum sonde_diff_side side, const char *name,
                         const struct sonde_durations_row *row) {
    struct sonde_diff_value *value = add(diff, SONDE_DIFF_SPAN, side, name);
    if (!value)
        return false;
    value[SPAN_TOTAL] = sum(row->total.trust, row->total.value, INFINITY);
    value[SPAN_COUNT] = sum(row->count.trust, row->count.value, INFINITY);
    value[SPAN_MIN] = statistic(row->minimum.trust, row->minimum.value);
    value[SPAN_MEDIAN] = statistic(row->median.trust, row->median.value);
    value[SPAN_P99] = statistic(row->percentile_99.trust, row->percentile_99.value);
    value[SPAN_MAX] = sum(row->maximum.trust, row->maximum.value, INFINITY);
    // A name that is absent never ran, unless spans are missing from the capture.
    struct sonde_diff_value *absent = diff->absent[SONDE_DIFF_SPAN][side];
    if (absent[SPAN_TOTAL].trust != SONDE_PARTIAL)
        absent[SPAN_TOTAL] = absent[SPAN_COUNT] =
            sum(row->count.trust == SONDE_EXACT ? SONDE_EXACT : SONDE_PARTIAL, 0, INFINITY);
    return true;
}

static void set_function(struct sonde_diff_value *value, const struct sonde_profile_result *profile,
                         const struct sonde_profile_cost *cost) {
    // That cost is just what it says, and lacks none of itself.
    long double slack = cost->kind == SONDE_PROFILE_UNATTRIBUTED ? 0 : profile->unattributed;
    value[FUNCTION_SELF] =
        sum(profile->self_trust, cost->self, profile->self_bounded ? slack : INFINITY);
    value[FUNCTION_TOTAL] =
        sum(profile->total_trust, cost->total, profile->total_bounded ? slack : INFINITY);
    value[FUNCTION_CALLS] =
        sum(profile->self_trust, cost->count, profile->self_bounded ? slack : INFINITY);
}

bool sonde_diff_add_profile(struct sonde_diff *diff, enum sonde_diff_side side,
                            const struct sonde_profile_result *profile, bool sampled) {
    diff->sampled |= sampled;
    set_function(diff->absent[SONDE_DIFF_FUNCTION][side], profile, &(struct sonde_profile_cost){0});
    for (size_t i = 0; i < profile->rows; i++) {
        const struct sonde_profile_cost *cost = &profile->row[i].cost;
        struct sonde_diff_value *value = add(diff, SONDE_DIFF_FUNCTION, side, cost->name);
        if (!value)
            return false;
        set_function(value, profile, cost);
    }
    return true;
}

bool sonde_diff_add_limit(struct sonde_diff *diff, const char *text,
                          struct sonde_decode_error *error) {
    struct limit limit;
    if (sondelib_limit_parse(&limit, text, error) &&
        (VECTOR_APPEND(diff->limits, limit) || sondelib_fail(error, "%s", strerror(ENOMEM))))
        return true;
    sondelib_limit_free(&limit);
    return false;
}

static int by_name(const void *left, const void *right) {
    const struct subject *a = left, *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static long double main_change(const struct subject *subject) {
    long double change =
        subject->value[SONDE_DIFF_NEW][0].value - subject->value[SONDE_DIFF_OLD][0].value;
    return change < 0 ? -change : change;
}

static int by_change(const void *left, const void *right) {
    const struct subject *a = left, *b = right;
    if (a->kind != b->kind || main_change(a) == main_change(b))
        return by_name(a, b);
    return main_change(a) > main_change(b) ? -1 : 1;
}

static bool adds_up(enum sonde_diff_kind kind, unsigned measure) {
    return kind != SONDE_DIFF_RATIO && (kind != SONDE_DIFF_SPAN || measure <= SPAN_COUNT);
}

static void join(struct subject *to, const struct subject *from, enum sonde_diff_side side) {
    for (unsigned m = 0; m < MOST_MEASURES; m++) {
        struct sonde_diff_value *a = &to->value[side][m], b = from->value[side][m];
        if (!to->present[side])
            *a = b;
        else if (adds_up(to->kind, m))
            *a = (struct sonde_diff_value){sonde_trust_least(a->trust, b.trust), a->value + b.value,
                                           a->least + b.least, a->most + b.most};
        else
            a->trust = SONDE_UNKNOWN;
    }
    to->present[side] = true;
}

static void pair_up(struct sonde_diff *diff) {
    struct subject *all = diff->subjects.items, *last = all;
    qsort(all, diff->subjects.count, sizeof *all, by_name);
    for (struct subject *next = all + 1; next < all + diff->subjects.count; next++) {
        if (by_name(last, next) != 0) {
            *++last = *next;
            continue;
        }
        join(last, next, next->present[SONDE_DIFF_OLD] ? SONDE_DIFF_OLD : SONDE_DIFF_NEW);
        free(next->name);
    }
    diff->subjects.count = (size_t)(last - all) + 1;
    qsort(all, diff->subjects.count, sizeof *all, by_change);
}

static bool add_rows(struct sonde_diff *diff, const struct subject *subject) {
    const char *const *measures = sondelib_measures[subject->kind];
    for (unsigned m = 0; measures[m]; m++) {
        if (subject->kind == SONDE_DIFF_FUNCTION && m == FUNCTION_CALLS && diff->sampled)
            continue;
        struct sonde_diff_row row = {.kind = subject->kind,
                                     .name = subject->name,
                                     .measure = measures[m],
                                     .main_measure = !m};
        for (enum sonde_diff_side side = 0; side < SONDE_DIFF_SIDES; side++) {
            row.side[side] =
                subject->present[side] ? subject->value[side][m] : diff->absent[row.kind][side][m];
            if (row.side[side].trust == SONDE_UNKNOWN)
                row.side[side] = statistic(SONDE_UNKNOWN, 0);
        }
        if (!VECTOR_APPEND(diff->rows, row))
            return false;
    }
    return true;
}

static bool apply(struct sonde_diff *diff, const struct limit *limit) {
    bool applied = false;
    for (size_t i = 0; i < diff->rows.count; i++) {
        struct sonde_diff_row *row = &diff->rows.items[i];
        enum sonde_diff_verdict verdict = sondelib_limit_judge(limit, row);
        applied |= verdict != SONDE_DIFF_NO_LIMIT;
        if (verdict > row->verdict) {
            row->verdict = verdict;
            row->limit = limit->text;
        }
    }
    return applied;
}

bool sonde_diff_finish(struct sonde_diff *diff, struct sonde_decode_error *error) {
    if (diff->subjects.count)
        pair_up(diff);
    for (size_t i = 0; i < diff->subjects.count; i++)
        if (!add_rows(diff, &diff->subjects.items[i]))
            return sondelib_fail(error, "%s", strerror(ENOMEM));
    for (size_t i = 0; i < diff->limits.count; i++)
        if (!apply(diff, &diff->limits.items[i]))
            return sondelib_fail(error, "the limit \"%.200s\" applies to nothing in either capture",
                                 diff->limits.items[i].text);
    return true;
}

const struct sonde_diff_row *sonde_diff_row(const struct sonde_diff *diff, size_t index) {
    return index < diff->rows.count ? &diff->rows.items[index] : NULL;
}
