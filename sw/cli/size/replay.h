// Replays a workload on the golden model, which the driver programs, with a memory that is always
// ready. `make sim EVENTS=FILE LATENCY=n` does the same on the RTL with code of its own, and a test
// compares the two.
#ifndef SONDE_REPLAY_H
#define SONDE_REPLAY_H

#include "sonde_pins.h"
#include "sonde_workload.h"

struct replay {
    const struct sonde_workload *workload; // at least one event, all within `params`
    struct sonde_model_params params;
    unsigned latency; // cycles added before each write response
    bool drop;
    double progress_from, progress_share;

    // The results.
    uint64_t stall_cycles; // summed over the sources
    uint64_t events, dropped, packets, evicted, ring_bytes;
};

void run_replay(struct replay *replay);

// The RAM of the whole of `sonde`, with at least one trace source.
uint64_t ram_bits(const struct sonde_model_params *params);

#endif
