// What records of format 2 tell beyond their values. See "Order and changes" in docs/format.md.
#include "counts_state.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_ERA = 31 };

// Counts under two settings do not add up, so the total begins anew.
static void restart_total(struct sonde_counts *counts, unsigned c) {
    struct sonde_counts_total *total = &counts->total[c];
    total->count = total->cycles = 0;
    total->restarted = total->trust != SONDE_UNKNOWN;
    total->doubts++;
    counts->counter[c].anchor = (struct anchor){0};
    sondelib_restart_ratios(counts, c);
}

void sondelib_note_changes(struct sonde_counts *counts, const struct sonde_decode_record *record,
                           bool skips) {
    struct changes *changes = &counts->changes;
    // ORDER wraps, so a first sample's own number has to agree with it.
    bool gap =
        record->order != changes->next_order || (counts->place == 1 && skips && record->sample);
    if (gap)
        changes->gap = counts->place;
    if (gap && (record->era != changes->next_era || record->era == LAST_ERA))
        changes->blind = counts->place;
    changes->next_order = (uint16_t)(record->order + 1);
    changes->next_era =
        (unsigned)min64(record->era + (record->cleared || record->changed), LAST_ERA);

    bool only_clears = !record->replaced && !record->reconfigured;
    bool is_set_up = counts->place == 1 && !gap && only_clears;
    for (unsigned c = 0; record->changed && !is_set_up && c < COUNTERS; c++) {
        struct counter *counter = &counts->counter[c];
        if (!sonde_decode_record_changed(record, c))
            continue;
        counter->changed = counts->place;
        counter->replaced = only_clears ? counter->replaced : counts->place;
        if (!counter->anchor.first_change)
            counter->anchor.first_change = counts->place;
        if (record->reconfigured && counter->in_table_as_reconfigured)
            restart_total(counts, c);
    }
}

enum sonde_trust sondelib_trust_by_notes(const struct sonde_counts *counts,
                                         const struct series *series, unsigned c, uint64_t from) {
    const struct counter *counter = &counts->counter[c];
    // A first value that was only cleared is still all counted.
    if ((from ? counter->changed : counter->replaced) > from)
        return SONDE_UNKNOWN;
    // The series' own flags may rule out a load in the missing records. A clear only takes away.
    if (counts->changes.blind > from)
        return series->loaded > from || series->skipped > from ? SONDE_UNKNOWN : SONDE_PARTIAL;
    return counter->changed > from ? SONDE_PARTIAL : SONDE_EXACT;
}

// The copy whose values a slice began with, or NULL. A dump holds each slot's last record, but
// chunks may lack one that came later.
static const struct saved_copy *source_of(const struct changes *changes,
                                          const struct sonde_decode_record *record) {
    for (uint64_t n = changes->copies; n-- > excess(changes->copies, SONDE_COUNTS_MAX_SAVED);) {
        const struct saved_copy *copy = &changes->saved[n % SONDE_COUNTS_MAX_SAVED];
        if (copy->address != record->source)
            continue;
        bool may_be_stale = changes->chunked && changes->gap > copy->place;
        return copy->count >= record->count && !may_be_stale ? copy : NULL;
    }
    return NULL;
}

// Replaces the steps since the counter's anchor, which the load broke, by the slice's count.
static void add_slice(struct sonde_counts *counts, const struct sonde_decode_record *record,
                      unsigned c, uint64_t count) {
    struct counter *counter = &counts->counter[c];
    const struct anchor *anchor = &counter->anchor;
    struct sonde_counts_total *total = &counts->total[c];
    uint64_t cycles = record->time - anchor->time;
    if (!can_count(counts, count, cycles))
        return;
    uint64_t cleared_before =
        counter->cleared - (record->cleared ? record->values[c - record->first] : 0);
    bool exact = anchor->place && anchor->zero && !record->discarded &&
                 anchor->cleared == cleared_before && counts->changes.blind <= anchor->place &&
                 anchor->first_change > counts->changes.last_copy;
    if (anchor->place && counter->since == anchor->place)
        counts->interval[c] =
            (struct sonde_counts_interval){exact ? SONDE_EXACT : SONDE_PARTIAL, count, cycles};
    if (!exact) {
        counter->earlier_slice = counter->slice;
        counter->slice = counts->place;
    }
    if (!exact && anchor->total.count + count <= total->count)
        return;
    total->count = anchor->total.count + count;
    total->cycles = anchor->place ? anchor->total.cycles + cycles : total->cycles;
    total->doubts = anchor->total.doubts + !exact;
    total->trust = total->doubts ? SONDE_PARTIAL : SONDE_EXACT;
    // A ratio takes the slice in, if no sample has split it.
    if (counter->previous == anchor->place)
        counter->breaks = anchor->breaks;
    else
        counter->breaks++;
}

static bool save_copy(struct changes *changes, const struct sonde_decode_record *record,
                      uint64_t place) {
    if (!record->values_address || !record->count)
        return true;
    struct saved_copy *copy = &changes->saved[changes->copies % SONDE_COUNTS_MAX_SAVED];
    uint64_t *values = realloc(copy->values, record->count * sizeof *values);
    if (!values)
        return false;
    memcpy(values, record->values, record->count * sizeof *values);
    *copy = (struct saved_copy){(uint32_t)record->values_address, place, record->count, values};
    changes->copies++;
    return true;
}

bool sondelib_add_copy(struct sonde_counts *counts, const struct sonde_decode_record *record) {
    const struct saved_copy *source = record->resumed ? source_of(&counts->changes, record) : NULL;
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        struct counter *counter = &counts->counter[c];
        if (source)
            add_slice(counts, record, c, record->values[i] - source->values[i]);
        counter->anchor = (struct anchor){.place = counts->place,
                                          .time = record->time,
                                          .cleared = counter->cleared,
                                          .breaks = counter->breaks,
                                          .zero = record->cleared || !record->values[i],
                                          .total = counts->total[c]};
    }
    counts->changes.last_copy = counts->place;
    return save_copy(&counts->changes, record, counts->place);
}
