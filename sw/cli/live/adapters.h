// The adapters that the target file names: PC samplers and bus monitors.
#ifndef SONDE_LIVE_ADAPTERS_H
#define SONDE_LIVE_ADAPTERS_H

#include "remote.h"
#include "sonde_pc_sampling.h"

struct adapters {
    struct remote *remote;
    unsigned samplers;
    struct {
        struct page page;
        struct sonde_pc_sampling driver;
    } sampler[SONDE_TARGET_MAX_ADAPTERS];
    // What the samplers all can do.
    uint32_t last_event, longest_period;
};

// Checks the identity of each, and writes nothing.
void adapters_open(struct adapters *adapters, struct remote *remote);
bool samplers_are_on(struct adapters *adapters);
// The number of the event that --by names.
uint32_t sampled_event(const struct adapters *adapters);
void samplers_start(const struct adapters *adapters, uint32_t event, uint32_t period);
void samplers_stop(const struct adapters *adapters);

#endif
