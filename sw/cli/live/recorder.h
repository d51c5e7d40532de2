// `sonde record`, when the run is the host's own.
#ifndef SONDE_RECORDER_H
#define SONDE_RECORDER_H

#include "recording.h"
#include "run.h"

struct recorder {
    const struct job *job;
    struct run *run;
    struct recording file;
    struct run_plan plan;
    struct sonde_filter filter;
    uint32_t event, pc_period, counter_period;
    uint32_t triggers, after;
    uint64_t threshold[SONDE_CAPTURE_MAX_COUNTERS];

    double stop_at, turn_ends;
    bool stopped, dropping;
    unsigned interruptions_at_stop;
};

// recorder_plan.c. What the options leave open is fitted to the link, once that is measured.
void recorder_read_options(struct recorder *r);
void recorder_fit_to_link(struct recorder *r);

// recorder.c. The file is open.
void record_own_run(struct recorder *r, struct session *session);

static inline double clamped(double value, double least, double most) {
    return value < least ? least : value > most ? most : value;
}

#endif
