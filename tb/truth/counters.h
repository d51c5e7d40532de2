// The counters' lines and settings, and what they truly counted. Counters are numbered from the
// plan's first.
#ifndef TRUTH_COUNTERS_H
#define TRUTH_COUNTERS_H

#include "board.h"

enum { LINES = 2, MAX_RECORDS = 8192, MAX_NEW_SETTINGS = 256 };

// A record as Sonde sent it, whether or not it stayed in memory.
struct true_record {
    uint32_t cycle; // it holds the events of all cycles before this one
    uint32_t fifo, tag, sequence, first, count;
    bool is_sample;
};

// It took effect in one of these cycles, in which nothing was counted.
struct new_setting {
    uint32_t counter, from, to;
};

struct counting {
    // All that was counted before each cycle, whatever became of the counter's value.
    uint32_t counted[MAX_CYCLES + 1][COUNTERS_USED];
    struct true_record records[MAX_RECORDS];
    struct new_setting new_settings[MAX_NEW_SETTINGS];
    unsigned density[COUNTERS_USED]; // of high lines, in quarters
    bool is_running;
    unsigned snapshots, record_count, new_setting_count;
    uint32_t origin;                // the cycle from which totals count
    bool is_changed[COUNTERS_USED]; // in a way that may cost counts
};

extern struct counting counting;

// Counters 0 and 1 always count alike, so their ratio is 1 over any time.
enum { TWINS = 2 };

void counters_forget(void);
void counters_configure(unsigned counter, unsigned line, enum sonde_mode mode);
void counters_set_running(bool runs);

// For the board.
void counters_drive(void);
void counters_see_snapshot(uint32_t cycle);
void counters_see_write(uint32_t word);

#endif
