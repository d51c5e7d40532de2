// Edge-accurate models of the two clock crossings.
//
// Zero a state struct and set its parameters, which come first in it. Call `step` for each instant
// at which either clock rises. Outputs are fields of the state, and mean nothing until aresetn has
// been low for 8 cycles of the slower clock.
#ifndef SONDE_CROSSINGS_H
#define SONDE_CROSSINGS_H

#include "sonde_adapters.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SONDE_CROSSING_MAX_LINES = 64, SONDE_CROSSING_MAX_DEPTH = 256 };

struct sonde_crossing_instant {
    bool source_edge, aclk_edge;
    bool source_resetn, aresetn;
    // A synchroniser that samples now misses what changed in the step before, and sees it an edge
    // later. There is one choice for its pointer and one for its restart signal.
    bool pointer_late, restart_late;
};

// ---- sonde_crossing_queue, without its entries

struct sonde_crossing_news {
    unsigned count; // of entries written, or taken
    bool restart;
};

struct sonde_synchronizer {
    struct sonde_crossing_news before, first, settled;
};

struct sonde_crossing_queue {
    unsigned written, taken; // modulo twice the depth
    bool restart, open;
    struct sonde_synchronizer to_source, from_source;
};

// ---- sonde_line_crossing

struct sonde_line_batch {
    unsigned sum[SONDE_CROSSING_MAX_LINES];
    bool has_counts, overflowed;
};

struct sonde_line_crossing {
    unsigned lines, inc_width, sum_bits;

    struct sonde_line_batch gathering, entry[2], owed;
    struct sonde_crossing_queue queue;
    uint8_t line[SONDE_CROSSING_MAX_LINES], overflows; // the outputs
};

void sonde_line_crossing_step(struct sonde_line_crossing *crossing,
                              const struct sonde_crossing_instant *instant,
                              const uint8_t *source_lines);

// ---- sonde_trace_crossing

struct sonde_trace_crossing {
    unsigned inc_width, depth;

    struct sonde_source_outputs entry[SONDE_CROSSING_MAX_DEPTH];
    struct sonde_crossing_queue queue;
    struct sonde_source_outputs output;
    struct sonde_line_crossing refusals; // its line 0 is refused_events
};

bool sonde_trace_crossing_ready(const struct sonde_trace_crossing *crossing);
void sonde_trace_crossing_step(struct sonde_trace_crossing *crossing,
                               const struct sonde_crossing_instant *instant,
                               const struct sonde_source_outputs *offer, bool trace_ready);

#ifdef __cplusplus
}
#endif
#endif
