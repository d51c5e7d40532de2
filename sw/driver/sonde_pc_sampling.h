// Drives a PC sampler (rtl/adapters/sonde_pc_sampler.v). See docs/profiling.md.
//
// sonde_pc_sampling.c needs no other file of the driver.
#ifndef SONDE_PC_SAMPLING_H
#define SONDE_PC_SAMPLING_H

#include "sonde.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SONDE_PC_SAMPLING_CYCLES = 0 }; // event n + 1 is bit n of the sampler's `lines`

struct sonde_pc_sampling {
    const struct sonde_platform *platform; // null unless sonde_pc_sampling_init succeeded
    uint32_t last_event, longest_period;
};

// `platform` reaches the sampler's own registers, and must outlive `sampling`. Only its
// `registers`, or its register hooks, and its `barrier` are used. This checks the sampler's
// identity and version, and writes no register.
enum sonde_error sonde_pc_sampling_init(struct sonde_pc_sampling *sampling,
                                        const struct sonde_platform *platform);
// Takes a sample every `period` occurrences of the event, on average. Call it after the trace has
// started, and again at any time to change the settings.
enum sonde_error sonde_pc_sampling_start(const struct sonde_pc_sampling *sampling, uint32_t event,
                                         uint32_t period);
// Call it before the trace stops, so that the count of missed samples reaches the capture.
enum sonde_error sonde_pc_sampling_stop(const struct sonde_pc_sampling *sampling);

#ifdef __cplusplus
}
#endif
#endif
