// Turns the values of counter records into counts.
//
// A clear by one series moves the values of all, so each value is first lifted by what all earlier
// records cleared. The difference of two lifted values is a count, unless something that no record
// accounts for lies between them. Each series has a chain of such steps for its intervals, and one
// chain through all series gives the totals.
#include "counts_internal.h"
#include "doubts.h"

#include <stdlib.h>
#include <string.h>

enum { COUNTERS = SONDE_CAPTURE_MAX_COUNTERS };

struct reading {
    uint64_t lifted, time;
    uint64_t place; // of its record among all, from 1; or 0 before the first reading
    bool unordered; // against a clear of its time
};

struct series {
    bool begun;
    // The places of its latest records that told of a load, and that followed missing ones.
    uint64_t loaded, skipped;
    struct reading reading[COUNTERS];
};

struct counter {
    uint64_t cleared;
    uint64_t doubted[DOUBT_KINDS]; // 1 + the last time that each kind of doubt covers, or 0
    struct reading reading;
    uint64_t breaks; // steps that the total leaves out
    uint64_t preset; // a first value that it leaves out
    bool whole;      // nothing is missing from the total up to `reading`
};

// The totals of a ratio's two counters at the last record that held both.
struct joint {
    uint64_t count[2], breaks[2], time;
    bool begun;
    struct sonde_counts_ratio sum;
};

struct sonde_counts {
    const struct sonde_names *names;
    uint64_t most_per_cycle; // 0 if time is not in cycles
    struct doubts doubts;
    bool foreseen;
    size_t doubts_met;
    uint64_t place;
    bool began_loaded;
    unsigned first, count; // the counters of the last record
    struct counter counter[COUNTERS];
    struct sonde_counts_interval interval[COUNTERS];
    uint64_t since[COUNTERS]; // the place at which each interval begins
    struct sonde_counts_total total[COUNTERS];
    struct joint joint[SONDE_NAMES_MAX_RATIOS];
    struct series series[SONDE_COUNTS_SERIES];
};

struct sonde_counts *sonde_counts_open(const struct sonde_capture_header *header,
                                       const struct sonde_names *names) {
    const struct sonde_capture_parameters *p = &header->parameters;
    struct sonde_counts *counts = calloc(1, sizeof *counts);
    if (!counts)
        return NULL;
    counts->names = names;
    counts->doubts.external_time = p->external_time;
    if (!p->external_time && p->inc_width <= 8)
        counts->most_per_cycle = (1U << p->inc_width) - 1;
    return counts;
}

void sonde_counts_close(struct sonde_counts *counts) {
    if (counts)
        sondelib_doubts_free(&counts->doubts);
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
    if ((summary->copies && summary->samples && !look_through(capture, &counts->doubts, true)) ||
        !look_through(capture, &counts->doubts, false)) {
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
                counter->whole = false;
                counts->total[c].trust = SONDE_PARTIAL;
            }
        }
    }
    if (!counts->foreseen)
        doubts->list.count = counts->doubts_met = 0;
}

static bool is_possible(const struct sonde_counts *counts, uint64_t count, uint64_t cycles) {
    return count <= (counts->most_per_cycle ? cycles * counts->most_per_cycle : INT64_MAX);
}

// From `last` to `now`, which is a reading of `series`.
static struct sonde_counts_interval step(const struct sonde_counts *counts,
                                         const struct series *series, const struct counter *counter,
                                         struct reading last, struct reading now) {
    struct sonde_counts_interval unknown = {.cycles = last.place ? now.time - last.time : 0};
    uint64_t count = now.lifted - last.lifted;
    if (!last.place || series->loaded > last.place || last.unordered || now.unordered ||
        counter->doubted[DOUBT_LOST_CLEAR] > last.time || counter->doubted[DOUBT_ORDER] > last.time)
        return unknown;
    // What no counter can count was a load or a clear whose record is not in the capture.
    if (!is_possible(counts, count, unknown.cycles))
        return unknown;
    // A missing record takes with it the flag that would tell of a clear through the register.
    return (struct sonde_counts_interval){
        series->skipped > last.place ? SONDE_PARTIAL : SONDE_EXACT, count, unknown.cycles};
}

static void begin_total(struct sonde_counts *counts, const struct series *series, unsigned c,
                        struct reading now) {
    struct counter *counter = &counts->counter[c];
    struct sonde_counts_total *total = &counts->total[c];
    // A load before the capture's first record set the counters up. A later one spoils a count.
    bool loaded_late = series->loaded != 0;
    bool counted = !loaded_late && is_possible(counts, now.lifted, now.time);
    total->count = counted ? now.lifted : 0;
    total->first = now.time;
    counter->preset = now.lifted - total->count;
    counter->breaks += !counted;
    counter->whole = counted && !series->skipped && !counter->doubted[DOUBT_LOST_CLEAR] &&
                     !counter->doubted[DOUBT_ORDER];
}

static void add_to_total(struct sonde_counts *counts, const struct series *series, unsigned c,
                         struct reading now) {
    struct counter *counter = &counts->counter[c];
    struct sonde_counts_total *total = &counts->total[c];
    total->last = now.time;
    if (now.unordered) {
        total->trust = SONDE_PARTIAL; // until a later record
        return;
    }
    if (!counter->reading.place) {
        begin_total(counts, series, c, now);
    } else {
        // Of two readings of one time with no clear or load, the higher is the later.
        if (now.time == counter->reading.time && now.lifted < counter->reading.lifted &&
            !series->loaded && counter->doubted[DOUBT_ORDER] <= now.time)
            now.lifted = counter->reading.lifted;
        struct sonde_counts_interval since = step(counts, series, counter, counter->reading, now);
        total->count += since.count;
        total->cycles += since.trust == SONDE_UNKNOWN ? 0 : since.cycles;
        counter->breaks += since.trust == SONDE_UNKNOWN;
        counter->whole &= since.trust == SONDE_EXACT;
    }
    counter->reading = now;
    total->trust = counter->whole ? SONDE_EXACT : SONDE_PARTIAL;
}

// ---------------------------------------------------------------- ratios

static void add_to_ratio(struct sonde_counts *counts, const struct sonde_names_ratio *ratio,
                         struct joint *joint, uint64_t time) {
    const unsigned of[2] = {ratio->numerator, ratio->denominator};
    uint64_t count[2];
    bool unbroken = true;
    for (unsigned i = 0; i < 2; i++)
        if (counts->counter[of[i]].reading.place != counts->place)
            return;
    for (unsigned i = 0; i < 2; i++) {
        count[i] = counts->total[of[i]].count - joint->count[i];
        unbroken &= counts->counter[of[i]].breaks == joint->breaks[i];
        joint->count[i] = counts->total[of[i]].count;
        joint->breaks[i] = counts->counter[of[i]].breaks;
    }
    if (unbroken) {
        joint->sum.numerator += count[0];
        joint->sum.denominator += count[1];
        joint->sum.cycles += joint->begun ? time - joint->time : 0;
    }
    joint->time = time;
    joint->begun = true;
}

static struct sonde_counts_ratio divided(const struct sonde_names_ratio *ratio,
                                         struct sonde_counts_ratio result) {
    if (result.denominator)
        result.value = ratio->scale * (double)result.numerator / (double)result.denominator;
    else
        result.trust = SONDE_UNKNOWN;
    return result;
}

struct sonde_counts_ratio sonde_counts_interval_ratio(const struct sonde_counts *counts,
                                                      unsigned index) {
    const struct sonde_names_ratio *ratio = sonde_names_ratio(counts->names, index);
    if (!ratio)
        return (struct sonde_counts_ratio){0};
    const struct sonde_counts_interval *a = &counts->interval[ratio->numerator];
    const struct sonde_counts_interval *b = &counts->interval[ratio->denominator];
    bool same_time = counts->since[ratio->numerator] == counts->since[ratio->denominator];
    enum sonde_trust trust = sonde_trust_least(a->trust, b->trust);
    if (trust == SONDE_UNKNOWN || !same_time)
        return (struct sonde_counts_ratio){.cycles = min64(a->cycles, b->cycles)};
    return divided(ratio, (struct sonde_counts_ratio){trust, 0, a->count, b->count, b->cycles});
}

struct sonde_counts_ratio sonde_counts_total_ratio(const struct sonde_counts *counts,
                                                   unsigned index) {
    const struct sonde_names_ratio *ratio = sonde_names_ratio(counts->names, index);
    if (!ratio)
        return (struct sonde_counts_ratio){0};
    struct sonde_counts_ratio sum = counts->joint[index].sum;
    const struct sonde_counts_total *a = &counts->total[ratio->numerator];
    const struct sonde_counts_total *b = &counts->total[ratio->denominator];
    bool of_both_totals = counts->counter[ratio->numerator].reading.place ==
                          counts->counter[ratio->denominator].reading.place;
    sum.trust = of_both_totals ? sonde_trust_least(a->trust, b->trust) : SONDE_PARTIAL;
    return divided(ratio, sum);
}

// ---------------------------------------------------------------- records

static struct series *note_record(struct sonde_counts *counts,
                                  const struct sonde_decode_record *record) {
    struct series *series = &counts->series[sonde_counts_series(record)];
    if (++counts->place == 1)
        counts->began_loaded = record->loaded;
    // A series' first record also tells of the loads that set the counters up before the run.
    if (record->loaded && (series->begun || !counts->began_loaded))
        series->loaded = counts->place;
    if ((counts->foreseen ? sondelib_doubts_skips : sondelib_doubts_add)(&counts->doubts, record))
        series->skipped = counts->place;
    series->begun = true;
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
        struct reading now = {counter->cleared + record->values[i], record->time, counts->place,
                              !record->cleared &&
                                  counter->doubted[DOUBT_TIED_CLEAR] > record->time};
        counts->interval[c] = step(counts, series, counter, series->reading[c], now);
        counts->since[c] = series->reading[c].place;
        series->reading[c] = now;
        add_to_total(counts, series, c, now);
        if (record->cleared)
            counter->cleared = now.lifted;
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(counts->names, i)); i++)
        add_to_ratio(counts, ratio, &counts->joint[i], record->time);
    return !counts->doubts.out_of_memory;
}

const struct sonde_counts_interval *sonde_counts_intervals(const struct sonde_counts *counts) {
    return counts->interval;
}

const struct sonde_counts_total *sonde_counts_totals(const struct sonde_counts *counts) {
    return counts->total;
}

uint64_t sondelib_counts_preset(const struct sonde_counts *counts, unsigned counter) {
    return counts->counter[counter].preset;
}
