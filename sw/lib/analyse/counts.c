// Turns the values of counter records into counts.
//
// A clear by one series moves the values of all, so each value is first lifted by what all earlier
// records cleared. The difference of two lifted values is a count, unless something that no record
// accounts for lies between them. Each series has a chain of such steps for its intervals, and one
// chain through all series gives the totals.
#include "counts_state.h"

#include <stdlib.h>
#include <string.h>

struct sonde_counts *sonde_counts_open(const struct sonde_capture_header *header,
                                       const struct sonde_names *names) {
    const struct sonde_capture_parameters *p = &header->parameters;
    struct sonde_counts *counts = calloc(1, sizeof *counts);
    if (!counts)
        return NULL;
    counts->names = names;
    counts->has_notes = header->format_version >= 2;
    counts->changes.chunked = header->chunked;
    for (unsigned c = 0; c < COUNTERS; c++)
        counts->total[c].doubts = counts->counter[c].in_table_as_reconfigured =
            header->reconfigured[c];
    counts->doubts.external_time = p->external_time;
    if (!p->external_time && p->inc_width <= 8)
        counts->most_per_cycle = (1U << p->inc_width) - 1;
    return counts;
}

void sonde_counts_close(struct sonde_counts *counts) {
    if (!counts)
        return;
    sondelib_doubts_free(&counts->doubts);
    for (unsigned i = 0; i < SONDE_COUNTS_MAX_SAVED; i++)
        free(counts->changes.saved[i].values);
    free(counts);
}

static bool look_through(struct sonde_capture *capture, struct doubts *doubts, bool for_armings) {
    struct sonde_decode_records *records = sonde_decode_records_open(capture);
    if (!records)
        return false;
    for (const struct sonde_decode_record *r; (r = sonde_decode_records_next(records));) {
        if (for_armings)
            sondelib_doubts_find_arming(doubts, r);
        else
            sondelib_doubts_add(doubts, r);
    }
    sonde_decode_records_close(records);
    sondelib_doubts_rewind(doubts);
    return !doubts->out_of_memory && !sonde_capture_failure(capture);
}

struct sonde_counts *sonde_counts_of_capture(struct sonde_capture *capture,
                                             const struct sonde_names *names) {
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    struct sonde_counts *counts = sonde_counts_open(sonde_capture_header(capture), names);
    if (!counts)
        return NULL;
    if (!counts->has_notes &&
        ((summary->copies && summary->samples && !look_through(capture, &counts->doubts, true)) ||
         !look_through(capture, &counts->doubts, false))) {
        sonde_counts_close(counts);
        return NULL;
    }
    sondelib_doubts_sort(&counts->doubts);
    counts->foreseen = true;
    return counts;
}

// ---------------------------------------------------------------- counts

static void meet_doubts(struct sonde_counts *counts, uint64_t time) {
    struct doubts *doubts = &counts->doubts;
    for (; counts->doubts_met < doubts->list.count; counts->doubts_met++) {
        const struct doubt *doubt = &doubts->list.items[counts->doubts_met];
        if (doubt->first > time)
            break;
        for (unsigned c = doubt->first_counter; c < doubt->end_counter; c++) {
            struct counter *counter = &counts->counter[c];
            counter->doubted[doubt->kind] = max64(counter->doubted[doubt->kind], doubt->last + 1);
            // Unforeseen, it may reach back into what the total already holds.
            if (!counts->foreseen && counter->reading.place &&
                counter->reading.time >= doubt->first) {
                counts->total[c].doubts++;
                counts->total[c].trust = SONDE_PARTIAL;
            }
        }
    }
    if (!counts->foreseen)
        doubts->list.count = counts->doubts_met = 0;
}

// Format 1 has only the flags and numbers of each series.
static enum sonde_trust trust_by_flags(const struct series *series, const struct counter *counter,
                                       struct reading last) {
    bool doubted =
        counter->doubted[DOUBT_LOST_CLEAR] > last.time || counter->doubted[DOUBT_ORDER] > last.time;
    // Whatever cleared it before, a first value is all counted.
    if (series->loaded > last.place || (doubted && last.place))
        return SONDE_UNKNOWN;
    // A missing record takes with it the flag that would tell of a clear through the register.
    return doubted || series->skipped > last.place ? SONDE_PARTIAL : SONDE_EXACT;
}

// From `last`, or from zero at time 0 if that has no place, to a reading of `series`.
static struct sonde_counts_interval step(const struct sonde_counts *counts,
                                         const struct series *series, unsigned c,
                                         struct reading last, struct reading now) {
    uint64_t count = now.lifted - last.lifted, cycles = now.time - last.time;
    enum sonde_trust trust = counts->has_notes
                                 ? sondelib_trust_by_notes(counts, series, c, last.place)
                                 : trust_by_flags(series, &counts->counter[c], last);
    // An unseen clear only takes away, unless it cuts the way to a wrap short.
    if (trust == SONDE_PARTIAL && last.near_wrap)
        trust = SONDE_UNKNOWN;
    // What no counter can count was a load or a clear whose record is not in the capture.
    if (trust == SONDE_UNKNOWN || last.unordered || now.unordered ||
        !can_count(counts, count, cycles))
        return (struct sonde_counts_interval){.cycles = cycles};
    return (struct sonde_counts_interval){trust, count, cycles};
}

static void add_to_total(struct sonde_counts *counts, const struct series *series, unsigned c,
                         struct reading now) {
    struct counter *counter = &counts->counter[c];
    struct sonde_counts_total *total = &counts->total[c];
    struct reading last = counter->reading;
    total->last = now.time;
    total->waits = now.unordered;
    if (total->waits) {
        total->trust = SONDE_PARTIAL;
        return;
    }
    // Of two readings of one time with no clear or load, the higher is the later.
    bool is_earlier = !counts->has_notes && now.time == last.time && now.lifted < last.lifted &&
                      series->loaded <= last.place && counter->doubted[DOUBT_ORDER] <= now.time;
    if (is_earlier)
        now.lifted = last.lifted;
    struct sonde_counts_interval since = step(counts, series, c, last, now);
    if (!last.place) {
        total->first = now.time;
        counter->preset = now.lifted - since.count;
    } else if (since.trust != SONDE_UNKNOWN) {
        total->cycles += since.cycles;
    }
    total->count += since.count;
    total->doubts += since.trust != SONDE_EXACT;
    total->trust = total->doubts ? SONDE_PARTIAL : SONDE_EXACT;
    counter->breaks += since.trust != SONDE_EXACT;
    // The total is still that of the other record, which may lack a ratio's second counter.
    if (is_earlier)
        return;
    counter->previous = last.place;
    counter->reading = now;
}

static struct series *note_record(struct sonde_counts *counts,
                                  const struct sonde_decode_record *record) {
    struct series *series = &counts->series[sonde_counts_series(record)];
    if (++counts->place == 1)
        counts->began_loaded = record->loaded && !counts->has_notes;
    // A series' first record also tells of the loads that set the counters up before the run.
    if (record->loaded && (series->begun || !counts->began_loaded))
        series->loaded = counts->place;
    // In format 2 ORDER tells whether records are missing, so no jump needs to be explained away.
    bool skips = counts->has_notes  ? sondelib_doubts_jumps(&counts->doubts, record)
                 : counts->foreseen ? sondelib_doubts_skips(&counts->doubts, record)
                                    : sondelib_doubts_add(&counts->doubts, record);
    series->skipped = skips ? counts->place : series->skipped;
    series->begun = true;
    if (counts->has_notes)
        sondelib_note_changes(counts, record, skips);
    else
        meet_doubts(counts, record->time);
    return series;
}

bool sonde_counts_add(struct sonde_counts *counts, const struct sonde_decode_record *record) {
    struct series *series = note_record(counts, record);
    memset(counts->interval + counts->first, 0, counts->count * sizeof *counts->interval);
    counts->first = record->first;
    counts->count = record->count;
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        struct counter *counter = &counts->counter[c];
        bool unordered = !record->cleared && counter->doubted[DOUBT_TIED_CLEAR] > record->time;
        struct reading now = {counter->cleared + record->values[i], record->time, counts->place,
                              unordered, !record->cleared && record->values[i] > INT64_MAX};
        counter->since = series->reading[c].place;
        if (counter->since)
            counts->interval[c] = step(counts, series, c, series->reading[c], now);
        series->reading[c] = now;
        add_to_total(counts, series, c, now);
        if (record->cleared)
            counter->cleared = now.lifted;
    }
    bool saved = !counts->has_notes || record->sample || sondelib_add_copy(counts, record);
    sondelib_add_to_ratios(counts, record->time);
    return saved && !counts->doubts.out_of_memory;
}

const struct sonde_counts_interval *sonde_counts_intervals(const struct sonde_counts *counts) {
    return counts->interval;
}

const struct sonde_counts_total *sonde_counts_totals(const struct sonde_counts *counts) {
    return counts->total;
}
