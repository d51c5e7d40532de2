// The state of sonde_counts.h, which counts.c, changes.c and ratios.c share.
#ifndef SONDE_COUNTS_STATE_H
#define SONDE_COUNTS_STATE_H

#include "doubts.h"

enum { COUNTERS = SONDE_CAPTURE_MAX_COUNTERS };

// A record's *place* is its number among those that were added, from 1. 0 stands for none.
struct reading {
    uint64_t lifted, time, place;
    bool unordered; // against a clear of its time
    bool near_wrap; // the counter goes on from a value in its upper half
};

struct series {
    bool begun;
    uint64_t loaded, skipped; // the latest places that told of a load, and that followed a hole
    struct reading reading[COUNTERS];
};

// A counter as it was after the latest copy that held it, from where a task's slice is counted.
struct anchor {
    uint64_t place, time, cleared, breaks;
    uint64_t first_change; // the place of the first record since then that noted one
    bool zero;
    struct sonde_counts_total total;
};

struct counter {
    uint64_t cleared;       // what all records so far have cleared
    struct reading reading; // the last one in the total
    uint64_t previous;      // the place of the one before
    uint64_t breaks;        // steps of which the total may leave some or all out
    uint64_t preset;        // a first value that it leaves out
    uint64_t since;         // the place at which the latest interval begins

    // Format 1: for each kind of doubt, 1 + the last time that it covers, or 0.
    uint64_t doubted[DOUBT_KINDS];

    // Format 2: the latest places that noted any change, and one that was no mere clear.
    uint64_t changed, replaced;
    bool in_table_as_reconfigured;
    struct anchor anchor;
    // The latest two places that ended a task's slice which was not exact.
    uint64_t slice, earlier_slice;
};

// The totals of a ratio's two counters at the last record that held both.
struct joint {
    uint64_t count[2], breaks[2], time, place;
    struct sonde_counts_ratio sum;
};

// A copy that a load may read back.
struct saved_copy {
    uint32_t address;
    uint64_t place;
    unsigned count;
    uint64_t *values;
};

struct changes {
    bool chunked;
    uint16_t next_order;
    unsigned next_era;
    // The latest places that followed missing records, and missing ones that may have mattered.
    uint64_t gap, blind;
    uint64_t last_copy;
    uint64_t copies;
    struct saved_copy saved[SONDE_COUNTS_MAX_SAVED];
};

struct sonde_counts {
    const struct sonde_names *names;
    bool has_notes;          // the records are of format 2
    uint64_t most_per_cycle; // 0 if time is not in cycles
    struct doubts doubts;
    bool foreseen;
    size_t doubts_met;
    struct changes changes;
    uint64_t place;
    bool began_loaded;
    unsigned first, count; // the counters of the last record
    struct counter counter[COUNTERS];
    struct sonde_counts_interval interval[COUNTERS];
    struct sonde_counts_total total[COUNTERS];
    struct joint joint[SONDE_NAMES_MAX_RATIOS];
    struct series series[SONDE_COUNTS_SERIES];
};

static inline bool can_count(const struct sonde_counts *counts, uint64_t count, uint64_t cycles) {
    return count <= (counts->most_per_cycle ? cycles * counts->most_per_cycle : INT64_MAX);
}

// changes.c: the notes of format 2. The first two come before a record's values are counted.
void sondelib_note_changes(struct sonde_counts *counts, const struct sonde_decode_record *record,
                           bool skips);
// How far the notes vouch for a step of `series` that begins at the place `from`.
enum sonde_trust sondelib_trust_by_notes(const struct sonde_counts *counts,
                                         const struct series *series, unsigned c, uint64_t from);
// False when memory runs out.
bool sondelib_add_copy(struct sonde_counts *counts, const struct sonde_decode_record *record);

// ratios.c
void sondelib_add_to_ratios(struct sonde_counts *counts, uint64_t time);
// Fills in the value, or makes it unknown.
struct sonde_counts_ratio sondelib_divided(const struct sonde_names_ratio *ratio,
                                           struct sonde_counts_ratio result);
void sondelib_restart_ratios(struct sonde_counts *counts, unsigned c);

#endif
