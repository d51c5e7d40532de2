// Each runs the command on the capture, and holds what it prints against the truth.
#ifndef TRUTH_CHECKS_H
#define TRUTH_CHECKS_H

#include "tracing.h"

// What `sonde events` and `sonde info` said, once it has been checked.
struct shown_trace {
    bool has_event[MAX_EVENTS];
    bool has_category[CHANNELS][CLASSES];
    unsigned horizon; // the capture speaks of the events before this one
    struct {
        uint64_t from, to;
        int source; // or -1 for all
    } gaps[4096];
    unsigned gap_count;
};

void check_counters(void);
void check_losses(struct shown_trace *shown);
void check_spans(const struct shown_trace *shown);

// Whether a loss that may hold events of this source touches these times.
bool has_gap(const struct shown_trace *shown, unsigned source, uint64_t from, uint64_t to);

#endif
