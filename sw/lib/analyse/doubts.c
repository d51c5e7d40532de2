#include "doubts.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DOUBTS = 65536, MAX_ARMINGS = 4096 };

static int by_time(const void *left, const void *right) {
    return compare64(((const struct doubt *)left)->first, ((const struct doubt *)right)->first);
}

static int by_kind(const void *left, const void *right) {
    int order = compare64(((const struct doubt *)left)->kind, ((const struct doubt *)right)->kind);
    return order ? order : by_time(left, right);
}

static void join(struct doubt *doubt, const struct doubt *later) {
    doubt->last = max64(doubt->last, later->last);
    doubt->first_counter = (uint16_t)min64(doubt->first_counter, later->first_counter);
    doubt->end_counter = (uint16_t)max64(doubt->end_counter, later->end_counter);
}

static void add_doubt(struct doubts *doubts, struct doubt doubt) {
    if (doubts->list.count == MAX_DOUBTS) {
        struct doubt *items = doubts->list.items;
        qsort(items, MAX_DOUBTS, sizeof *items, by_kind);
        doubts->list.count = 0;
        for (size_t i = 0; i < MAX_DOUBTS; i++) {
            struct doubt *kept = &items[doubts->list.count++];
            *kept = items[i];
            if (i + 1 < MAX_DOUBTS && items[i + 1].kind == kept->kind)
                join(kept, &items[++i]);
        }
    }
    doubts->out_of_memory |= !VECTOR_APPEND(doubts->list, doubt);
}

void sondelib_doubts_sort(struct doubts *doubts) {
    if (doubts->list.count)
        qsort(doubts->list.items, doubts->list.count, sizeof(struct doubt), by_time);
}

void sondelib_doubts_rewind(struct doubts *doubts) {
    memset(doubts->series, 0, sizeof doubts->series);
    memset(&doubts->tie, 0, sizeof doubts->tie);
    for (size_t i = 0; i < doubts->armings.count; i++)
        doubts->armings.items[i].used = false;
}

void sondelib_doubts_free(struct doubts *doubts) {
    free(doubts->list.items);
    free(doubts->armings.items);
}

static void pass_record(struct numbering *series, const struct sonde_decode_record *record) {
    series->begun = true;
    series->cleared = record->cleared;
    series->next = record->sequence + 1;
    series->time = record->time;
}

// A sampler's first tick comes one period after its arming. A sample may be up to a period later
// than its tick, so it takes three samples to bound the period.
void sondelib_doubts_find_arming(struct doubts *doubts, const struct sonde_decode_record *record) {
    struct numbering *series = &doubts->series[sonde_counts_series(record)];
    if (!record->sample)
        return;
    bool armed_anew = !series->begun || record->sequence < series->next;
    if (armed_anew)
        series->arming = 0;
    if (series->arming && record->sequence - series->arming_sequence > 1) {
        struct arming *arming = &doubts->armings.items[series->arming - 1];
        double period = (double)(record->time - arming->latest + 1) /
                        (record->sequence - series->arming_sequence - 1);
        double before = period * (series->arming_ticks + 1.0);
        if (before < (double)arming->latest)
            arming->earliest = max64(arming->earliest, arming->latest - (uint64_t)before - 1);
    }
    if (armed_anew && doubts->armings.count < MAX_ARMINGS) {
        struct arming arming = {(uint8_t)record->fifo, false, series->time, record->time};
        doubts->out_of_memory |= !VECTOR_APPEND(doubts->armings, arming);
        series->arming = doubts->armings.count;
        series->arming_sequence = record->sequence;
        series->arming_ticks = record->sequence + record->missed + 1;
    }
    pass_record(series, record);
}

// Copies are numbered among all packets of their FIFO, from 0 each time that it is enabled.
static uint32_t copies_skipped(struct doubts *doubts, const struct numbering *series,
                               const struct sonde_decode_record *record) {
    uint32_t skipped =
        (uint16_t)min64((uint16_t)(record->sequence - series->next), record->sequence);
    if (skipped && record->loaded)
        skipped--;
    for (size_t i = 0; skipped && i < doubts->armings.count; i++) {
        struct arming *arming = &doubts->armings.items[i];
        if (!arming->used && arming->fifo == record->fifo && arming->earliest <= record->time &&
            arming->latest >= series->time) {
            arming->used = true;
            skipped--;
        }
    }
    return skipped;
}

bool sondelib_doubts_skips(struct doubts *doubts, const struct sonde_decode_record *record) {
    struct numbering *series = &doubts->series[sonde_counts_series(record)];
    bool skips = record->sample ? record->sequence && record->sequence != series->next
                                : copies_skipped(doubts, series, record) != 0;
    pass_record(series, record);
    return skips;
}

bool sondelib_doubts_jumps(struct doubts *doubts, const struct sonde_decode_record *record) {
    struct numbering *series = &doubts->series[sonde_counts_series(record)];
    bool jumps = record->sequence != (record->sample ? series->next : (uint16_t)series->next);
    pass_record(series, record);
    return jumps;
}

// Records of one time come by series, which need not be the order in which they were taken.
static void add_to_tie(struct doubts *doubts, const struct sonde_decode_record *record) {
    if (!doubts->tie.series || doubts->tie.time != record->time) {
        memset(&doubts->tie, 0, sizeof doubts->tie);
        doubts->tie.time = record->time;
        doubts->tie.first_counter = SONDE_CAPTURE_MAX_COUNTERS;
    }
    unsigned bit = 1U << sonde_counts_series(record);
    doubts->tie.series |= bit;
    doubts->tie.loaded |= record->loaded;
    if (record->cleared) {
        doubts->tie.clearing |= bit;
        doubts->tie.first_counter = (uint16_t)min64(doubts->tie.first_counter, record->first);
        doubts->tie.end_counter =
            (uint16_t)max64(doubts->tie.end_counter, record->first + record->count);
    }
    if (doubts->tie.series == bit || (!doubts->tie.loaded && !doubts->tie.clearing))
        return;
    struct doubt doubt = {DOUBT_TIED_CLEAR, doubts->tie.first_counter, doubts->tie.end_counter,
                          record->time, record->time};
    if (doubts->tie.clearing & (doubts->tie.clearing - 1))
        doubt.kind = DOUBT_ORDER;
    if (doubts->tie.loaded)
        doubt = (struct doubt){DOUBT_ORDER, 0, SONDE_CAPTURE_MAX_COUNTERS, doubt.first, doubt.last};
    add_doubt(doubts, doubt);
}

bool sondelib_doubts_add(struct doubts *doubts, const struct sonde_decode_record *record) {
    struct numbering before = doubts->series[sonde_counts_series(record)];
    bool skips = sondelib_doubts_skips(doubts, record);
    // A missing record is taken to clear if one beside it does. A copy may be of any counters.
    if (skips && (before.cleared || record->cleared)) {
        bool same_sampler = record->sample && record->sequence > before.next;
        add_doubt(doubts,
                  (struct doubt){DOUBT_LOST_CLEAR, same_sampler ? (uint16_t)record->first : 0,
                                 same_sampler ? (uint16_t)(record->first + record->count)
                                              : SONDE_CAPTURE_MAX_COUNTERS,
                                 before.begun ? before.time + !doubts->external_time : 0,
                                 excess(record->time, !doubts->external_time)});
    }
    if (doubts->external_time)
        add_to_tie(doubts, record);
    return skips;
}
