// The parts of a Perfetto export, and the numbers of their tracks.
#ifndef SONDE_PERFETTO_PARTS_H
#define SONDE_PERFETTO_PARTS_H

#include "timeline.h"
#include "track_events.h"

enum {
    PLOTS = SONDE_CAPTURE_MAX_COUNTERS + SONDE_NAMES_MAX_RATIOS,
    TRIGGER_TRACK = 1,
    LOSS_GROUP,
    LOSS_TOTALS,
    LOSS_SLICES = LOSS_TOTALS + LOSS_LANES,
    SOURCE_GROUPS = LOSS_SLICES + LOSS_LANES,
    SERIES_GROUPS = SOURCE_GROUPS + SONDE_CAPTURE_MAX_SOURCES,
    SERIES_DOUBTS = SERIES_GROUPS + SONDE_COUNTS_SERIES,
    PLOT_TRACKS = SERIES_DOUBTS + SONDE_COUNTS_SERIES
};
enum { PERFETTO_MAX_DEPTH = 500 }; // Perfetto closes no slice that lies deeper than 512

// The tracks of events and spans have this bit.
#define LANE_TRACKS (UINT64_C(1) << 62)

void perfetto_events(struct trace *t, const struct selection *selection);
void perfetto_program(struct trace *t, const struct selection *selection);
void perfetto_counters(struct trace *t, const struct selection *selection);

#endif
