// The adapters that the target file names: PC samplers and latency monitors.
#ifndef SONDE_LIVE_ADAPTERS_H
#define SONDE_LIVE_ADAPTERS_H

#include "choice.h"
#include "sonde_latency.h"
#include "sonde_pc_sampling.h"

struct adapters {
    struct remote *remote;
    unsigned samplers;
    struct {
        struct page page;
        struct sonde_pc_sampling driver;
    } sampler[SONDE_TARGET_MAX_SAMPLERS];
    // What the samplers all can do.
    uint32_t last_event, longest_period;

    unsigned monitors;
    struct monitor {
        struct page page;
        struct sonde_latency driver;
        unsigned first_counter;
        bool chosen;
    } monitor[SONDE_TARGET_MAX_MONITORS];
};

// Checks the identity of each, and writes nothing.
void adapters_open(struct adapters *adapters, struct remote *remote);
bool adapters_are_on(struct adapters *adapters);
// Without a note, as for a reset.
void adapters_turn_off(struct adapters *adapters);

// The number of the event that --by names.
uint32_t sampled_event(const struct adapters *adapters);
void samplers_start(const struct adapters *adapters, uint32_t event, uint32_t period);
void samplers_stop(const struct adapters *adapters);

// Chooses the monitors that feed a counter in the choice's range, or all, and widens the range to
// hold their counters.
void choose_monitors(struct adapters *adapters, struct counter_choice *choice, bool all);
// These set their own counters up, and note their settings and maxima.
void monitors_start(struct adapters *adapters);
void monitors_stop(struct adapters *adapters);
bool is_monitors_counter(const struct adapters *adapters, unsigned counter);

#endif
