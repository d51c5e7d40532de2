// What the numbers and times of counter records reveal about records that are missing, or whose
// order is not known.
#ifndef SONDE_DOUBTS_H
#define SONDE_DOUBTS_H

#include "../common/support.h"
#include "sonde_counts.h"

enum doubt_kind {
    DOUBT_LOST_CLEAR, // a missing record may have cleared the counters
    DOUBT_TIED_CLEAR, // a clear shares its time with records of other series, which do not clear
    DOUBT_ORDER,      // a load, or clears of several series, share a time with other records
    DOUBT_KINDS
};

struct doubt {
    enum doubt_kind kind;
    uint16_t first_counter, end_counter;
    uint64_t first, last; // both included
};

// A sampler's packet takes a number among the copies of its FIFO, and writes no copy.
struct arming {
    uint8_t fifo;
    bool used;
    uint64_t earliest, latest;
};

struct numbering {
    bool begun, cleared;
    uint32_t next;
    uint64_t time;
    size_t arming; // 1 + the index of the one whose `earliest` later samples refine, or 0
    uint32_t arming_sequence, arming_ticks; // at its first sample in the capture
};

struct doubts {
    bool external_time, out_of_memory;
    VECTOR(struct doubt) list;
    VECTOR(struct arming) armings;
    struct numbering series[SONDE_COUNTS_SERIES];
    struct {
        uint64_t time;
        unsigned series, clearing; // a bit for each
        bool loaded;
        uint16_t first_counter, end_counter; // of the clears
    } tie;
};

// An optional first pass over all records, which finds the armings.
void sondelib_doubts_find_arming(struct doubts *doubts, const struct sonde_decode_record *record);
// Starts the next pass, and keeps what was found.
void sondelib_doubts_rewind(struct doubts *doubts);
// Returns whether records of this one's series are missing just before it.
bool sondelib_doubts_skips(struct doubts *doubts, const struct sonde_decode_record *record);
// Returns whether its number is other than the next of its series.
bool sondelib_doubts_jumps(struct doubts *doubts, const struct sonde_decode_record *record);
// Does as sondelib_doubts_skips, and adds what the record puts in doubt to the list.
bool sondelib_doubts_add(struct doubts *doubts, const struct sonde_decode_record *record);
void sondelib_doubts_sort(struct doubts *doubts);
void sondelib_doubts_free(struct doubts *doubts);

#endif
