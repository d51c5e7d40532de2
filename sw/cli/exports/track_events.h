// Writes Perfetto's track events. A track's number is its uuid, and is not 0.
#ifndef SONDE_TRACK_EVENTS_H
#define SONDE_TRACK_EVENTS_H

#include "output.h"
#include "protobuf.h"

enum event_type { SLICE_BEGIN = 1, SLICE_END, INSTANT, COUNTER };

struct trace {
    struct output *out;
    uint64_t rate;
    void *declared; // a tree of track numbers
    struct message argument, body, packet, framed;
};

bool track_exists(const struct trace *t, uint64_t track);
// Each does nothing if the track exists. `parent` may be 0.
void track_of_slices(struct trace *t, uint64_t track, uint64_t parent, struct label name);
void track_of_values(struct trace *t, uint64_t track, uint64_t parent, struct label name);
void trace_free(struct trace *t);

// These describe the next event, which trace_event then writes.
void trace_name(struct trace *t, const char *name);
void trace_category(struct trace *t, const char *category);
void trace_argument(struct trace *t, const char *name, uint64_t value);
void trace_event(struct trace *t, uint64_t track, enum event_type type, uint64_t cycle);

void trace_value(struct trace *t, uint64_t track, uint64_t cycle, double value);
void trace_slice(struct trace *t, uint64_t track, const char *name, uint64_t first, uint64_t last);

#endif
