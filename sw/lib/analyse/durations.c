// Sums up spans by name. The first pass counts durations in bins, and each further pass narrows the
// range in which a percentile lies, so memory does not grow with the spans.
#define _XOPEN_SOURCE 700
#include "../common/support.h"
#include "sonde_spans.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { SLICES = 256, PERCENTILES = 2 };

// The duration that is number `rank`, from 1, among those from `low` to `high`.
struct quest {
    uint64_t low, high, rank;
    uint64_t slice[SLICES];
};

struct key {
    uint64_t name, task;
};

struct row {
    struct key key; // first, for compare_keys
    struct sonde_durations_row shown;
    struct quest quest[PERCENTILES];
};

struct sonde_durations {
    const struct sonde_names *names;
    bool counted; // the first pass is over
    uint64_t left_out;
    void *tree;
    size_t rows;
    struct row *row[SONDE_SPANS_MAX_NAMES];
};

static unsigned bin_of(uint64_t duration) {
    unsigned shift = 0;
    while (duration >> shift >= 8)
        shift++;
    return 4 * shift + (unsigned)(duration >> shift);
}

uint64_t sonde_durations_bin_start(unsigned bin) {
    if (bin >= SONDE_DURATIONS_BINS)
        return UINT64_MAX;
    return bin < 8 ? bin : (uint64_t)(4 + bin % 4) << (bin / 4 - 1);
}

static int compare_keys(const void *left, const void *right) {
    const struct key *a = left, *b = right;
    return a->name != b->name ? compare64(a->name, b->name) : compare64(a->task, b->task);
}

struct sonde_durations *sonde_durations_open(const struct sonde_names *names) {
    struct sonde_durations *durations = calloc(1, sizeof *durations);
    if (durations)
        durations->names = names;
    return durations;
}

void sonde_durations_close(struct sonde_durations *durations) {
    for (size_t i = 0; durations && i < durations->rows; i++) {
        tdelete(durations->row[i], &durations->tree, compare_keys);
        free(durations->row[i]);
    }
    free(durations);
}

static struct key key_of(const struct sonde_durations *durations, const struct sonde_span *span) {
    const struct sonde_span_lane *lane = &span->lane;
    uint64_t number = lane->interrupts
                          ? UINT64_C(1) << 32 | span->word
                          : sonde_names_event(durations->names, lane->event_class, span->id).number;
    return (struct key){(uint64_t)lane->event_class << 40 | number,
                        (uint64_t)lane->has_task << 32 | lane->task};
}

static void count_span(struct sonde_durations_row *row, const struct sonde_span *span) {
    uint64_t duration = span->end - span->begin;
    row->spans[span->status]++;
    if (span->status != SONDE_SPAN_WHOLE && span->status != SONDE_SPAN_CLIPPED)
        return;
    row->count.value++;
    row->total.value += duration;
    if (span->status == SONDE_SPAN_CLIPPED)
        return;
    bool first = row->spans[SONDE_SPAN_WHOLE] == 1;
    row->minimum =
        (struct sonde_figure){first ? duration : min64(row->minimum.value, duration), SONDE_EXACT};
    row->maximum = (struct sonde_figure){max64(row->maximum.value, duration), SONDE_EXACT};
    row->bin[bin_of(duration)]++;
}

static uint64_t slice_width(const struct quest *quest) {
    return (quest->high - quest->low) / SLICES + 1;
}

static void slice_span(struct row *row, const struct sonde_span *span) {
    uint64_t duration = span->end - span->begin;
    for (struct quest *q = row->quest; q < row->quest + PERCENTILES; q++)
        if (span->status == SONDE_SPAN_WHOLE && duration >= q->low && duration <= q->high)
            q->slice[(duration - q->low) / slice_width(q)]++;
}

bool sonde_durations_add(struct sonde_durations *durations, const struct sonde_span *span) {
    struct key key = key_of(durations, span);
    struct row **found = tfind(&key, &durations->tree, compare_keys);
    struct row *row = found ? *found : NULL;
    if (durations->counted) {
        if (row)
            slice_span(row, span);
        return true;
    }
    if (!row && durations->rows == SONDE_SPANS_MAX_NAMES) {
        durations->left_out++;
        return true;
    }
    if (!row) {
        if (!(row = calloc(1, sizeof *row)))
            return false;
        durations->row[durations->rows++] = row;
        row->key = key;
        row->shown.example = *span;
        if (!tsearch(row, &durations->tree, compare_keys))
            return false;
    }
    count_span(&row->shown, span);
    return true;
}

// Returns the place that holds number `*rank`, and leaves its number within that place.
static unsigned find_rank(const uint64_t *counts, unsigned places, uint64_t *rank) {
    unsigned place = 0;
    for (; place + 1 < places && counts[place] < *rank; place++)
        *rank -= counts[place];
    return place;
}

static void begin_quest(struct quest *quest, const struct sonde_durations_row *row,
                        unsigned percent) {
    quest->rank = (row->spans[SONDE_SPAN_WHOLE] * percent + 99) / 100;
    unsigned bin = find_rank(row->bin, SONDE_DURATIONS_BINS, &quest->rank);
    quest->low = max64(sonde_durations_bin_start(bin), row->minimum.value);
    quest->high = min64(sonde_durations_bin_start(bin + 1) - 1, row->maximum.value);
}

static void narrow_quest(struct quest *quest) {
    uint64_t width = slice_width(quest);
    quest->low =
        min64(quest->high, quest->low + width * find_rank(quest->slice, SLICES, &quest->rank));
    quest->high = min64(quest->high, quest->low + width - 1);
    memset(quest->slice, 0, sizeof quest->slice);
}

static struct sonde_figure quest_figure(const struct quest *quest) {
    return (struct sonde_figure){quest->low,
                                 quest->low == quest->high ? SONDE_EXACT : SONDE_PARTIAL};
}

// A bit for each class that may lack spans within the window. An earlier gap may hide the begin of
// one that lasts beyond the window.
static unsigned classes_with_gaps(const struct sonde_gap *gaps, size_t count,
                                  struct sonde_period window) {
    unsigned classes = 0;
    for (size_t i = 0; i < count; i++)
        if (gaps[i].first <= window.last)
            classes |= gaps[i].category == SONDE_GAP_ANY
                           ? ~0U
                           : 1U << gaps[i].category % SONDE_CAPTURE_MAX_CLASSES;
    return classes;
}

static int by_falling_total(const void *left, const void *right) {
    const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
    int order = compare64(b->shown.total.value, a->shown.total.value);
    return order ? order : compare_keys(a, b);
}

static void end_counting(struct sonde_durations *durations, unsigned doubtful_classes) {
    qsort((void *)durations->row, durations->rows, sizeof(struct row *), by_falling_total);
    for (size_t i = 0; i < durations->rows; i++) {
        struct row *row = durations->row[i];
        struct sonde_durations_row *shown = &row->shown;
        bool exact = !(doubtful_classes >> shown->example.lane.event_class & 1);
        for (unsigned status = SONDE_SPAN_CLIPPED; status < SONDE_SPAN_STATUSES; status++)
            exact &= !shown->spans[status];
        shown->count.trust = shown->total.trust = exact ? SONDE_EXACT : SONDE_PARTIAL;
        begin_quest(&row->quest[0], shown, 50);
        begin_quest(&row->quest[1], shown, 99);
    }
}

bool sonde_durations_again(struct sonde_durations *durations, const struct sonde_gap *gaps,
                           size_t count, struct sonde_period window) {
    if (!durations->counted)
        end_counting(durations, classes_with_gaps(gaps, count, window));
    bool again = false;
    for (size_t i = 0; i < durations->rows; i++) {
        struct row *row = durations->row[i];
        if (!row->shown.spans[SONDE_SPAN_WHOLE])
            continue;
        for (struct quest *q = row->quest; q < row->quest + PERCENTILES; q++) {
            if (durations->counted)
                narrow_quest(q);
            again |= q->low < q->high;
        }
        row->shown.median = quest_figure(&row->quest[0]);
        row->shown.percentile_99 = quest_figure(&row->quest[1]);
    }
    durations->counted = true;
    return again;
}

const struct sonde_durations_row *sonde_durations_row(const struct sonde_durations *durations,
                                                      size_t index) {
    return index < durations->rows ? &durations->row[index]->shown : NULL;
}

uint64_t sonde_durations_left_out(const struct sonde_durations *durations) {
    return durations->left_out;
}
