// What the runs for users have in common: the main job, a replay, the benchmarks and the pictures.
#ifndef RUN_H
#define RUN_H

#include "sonde_decode.h"
#include "tb.h"

enum { RUN_COPIES, RUN_SAMPLES };

struct run {
    struct sonde sonde;
    struct sonde_area areas[2];
    struct sonde_fifo fifo;
    uint32_t copies;               // injected so far
    struct sonde_capture *capture; // once it has ended
};

struct run_plan {
    uint32_t copies, samples; // records of all counters to make room for; 0 copies: no DMA
    uint64_t events;          // to make room for, however badly they pack; 0: no trace
    bool drop;                // sources drop instead of stalling
};

// Lays out the region, and starts the halves that the plan uses and the build has.
void run_begin(struct run *run, struct run_plan plan);

// Both do nothing without the DMA. The first waits only while the FIFO is full.
void run_inject_copy(struct run *run);
void run_start_sampling(struct run *run, uint32_t period, uint32_t records);

// Stops everything, checks that the region decodes whole, and saves it if CAPTURE is set.
const struct sonde_capture_summary *run_end(struct run *run);

// Tells a newcomer what happened, and what to try next.
void run_print_summary(const struct run *run);

#endif
