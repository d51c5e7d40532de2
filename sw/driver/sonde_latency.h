/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */
// Drives a latency monitor: sonde_axi_latency or sonde_wishbone_latency. See docs/latency.md.
//
// sonde_latency.c also needs sonde_notes.c.
#ifndef SONDE_LATENCY_H
#define SONDE_LATENCY_H

#include "sonde.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_LATENCY_NAME_BYTES 64

// What is left at zero has its default.
struct sonde_latency_settings {
    const char *name; // of the histogram, in UTF-8; it must outlive sonde_latency_stop
    // Where the monitor's `lines` are wired: to this line of consecutive counters.
    uint32_t first_counter, line;
    bool reads, writes; // what to time. On AXI4, only one of them
    bool linear;        // bins of one step each, instead of two bins for each power of two
    uint32_t step;      // cycles: a power of two up to 128; default 1
    uint32_t from;      // cycles at which the bins begin: up to 255 steps
    uint64_t first_address, last_address; // both included; both 0 for all addresses
    uint32_t hang_cycles;                 // a longer wait is a hang; default: none is
};

struct sonde_latency {
    const struct sonde_platform *platform; // null unless sonde_latency_init succeeded
    uint32_t counters;                     // that the monitor feeds
    uint32_t parameters;
    // Of the latest start.
    bool noted;
    uint32_t run_id, first_counter, line;
    const char *name;
};

// `platform` reaches the monitor's own registers, and must outlive `latency`. Only its `registers`,
// or its register hooks, and its `barrier` are used. This checks the monitor's identity and
// version, and writes no register.
enum sonde_error sonde_latency_init(struct sonde_latency *latency,
                                    const struct sonde_platform *platform);
// Sets the monitor and its counters up, from zero, and starts it. In a region of format 2 it notes
// the settings, which makes the counters a histogram. Call it after sonde_region_create, once in a
// run: a second time would mix two histograms, and is SONDE_ERROR_BUSY. With a null `sonde`, it
// sets up the monitor alone.
enum sonde_error sonde_latency_start(struct sonde_latency *latency, struct sonde *sonde,
                                     const struct sonde_latency_settings *settings);
// Stops the monitor, and notes the longest latency. Copy the counters once more after it.
enum sonde_error sonde_latency_stop(const struct sonde_latency *latency, struct sonde *sonde);
// Since the start: the longest latency, where 2^LATENCY_BITS means that or more, and whether
// anything hung.
enum sonde_error sonde_latency_longest(const struct sonde_latency *latency, uint32_t *cycles,
                                       bool *hung);

#ifdef __cplusplus
}
#endif
#endif
