// Turns the values of counter records into counts and ratios, across clears, loads and wraps.
#ifndef SONDE_COUNTS_H
#define SONDE_COUNTS_H

#include "sonde_names.h"
#include "sonde_trust.h"

#ifdef __cplusplus
extern "C" {
#endif

// A task's slice is known if it resumes from one of this many latest copies.
#define SONDE_COUNTS_MAX_SAVED 4096

// Each FIFO has two series of records: its copies and its samples.
#define SONDE_COUNTS_SERIES (2 * SONDE_CAPTURE_MAX_FIFOS)

static inline unsigned sonde_counts_series(const struct sonde_decode_record *record) {
    return 2 * record->fifo + record->sample;
}

// What a counter counted in `cycles` cycles before a record.
struct sonde_counts_interval {
    enum sonde_trust trust;
    uint64_t count;
    uint64_t cycles; // also where the count is unknown; 0 if no record came before
};

// A counter's value in its first record, plus what it counted up to its last.
struct sonde_counts_total {
    uint64_t count;
    uint64_t first, last;   // the times of those records
    uint64_t cycles;        // how much of the time between them `count` covers
    uint64_t doubts;        // steps so far that were not exact
    enum sonde_trust trust; // unknown until a record holds it
    bool waits;     // the last record is left out until a later one, as its order is not known
    bool restarted; // its setting changed, and `count` holds only what came after
};

// Of counts that cover the same time. A partial ratio holds for that time alone, and is no bound.
struct sonde_counts_ratio {
    enum sonde_trust trust; // unknown also where the denominator is zero
    double value;
    uint64_t numerator, denominator, cycles;
};

struct sonde_counts;

// Both return NULL on a failure. `names` gives the ratios, may be NULL, and must outlive the
// result.
//
// A record that is missing from one series can spoil counts of another before its own series shows
// the hole. So the first of these looks through the capture's records beforehand. The second takes
// them as they come: an interval may then be called exact that a later record puts in doubt, which
// the totals show from then on. With one series, or in format 2, both give the same.
struct sonde_counts *sonde_counts_of_capture(struct sonde_capture *capture,
                                             const struct sonde_names *names);
struct sonde_counts *sonde_counts_open(const struct sonde_capture_header *header,
                                       const struct sonde_names *names);
void sonde_counts_close(struct sonde_counts *counts);

// Add every record, in the order of sonde_decode_records_next. False when memory runs out.
bool sonde_counts_add(struct sonde_counts *counts, const struct sonde_decode_record *record);

// By counter number. Intervals reach back to the previous record of the same series, and are
// unknown for counters that the latest record lacks.
const struct sonde_counts_interval *sonde_counts_intervals(const struct sonde_counts *counts);
const struct sonde_counts_total *sonde_counts_totals(const struct sonde_counts *counts);

// By the index of sonde_names_ratio: over the latest interval, and over all records so far.
struct sonde_counts_ratio sonde_counts_interval_ratio(const struct sonde_counts *counts,
                                                      unsigned index);
struct sonde_counts_ratio sonde_counts_total_ratio(const struct sonde_counts *counts,
                                                   unsigned index);

#ifdef __cplusplus
}
#endif
#endif
