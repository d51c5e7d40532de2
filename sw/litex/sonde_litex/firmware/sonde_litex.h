// One run of Sonde in a LiteX SoC, in three calls: start, stop and send. See docs/litex.md.
//
// Include <generated/sonde_soc.h>, which declares the SoC's own `sonde_soc`.
#ifndef SONDE_LITEX_H
#define SONDE_LITEX_H

#include "sonde.h"
#include "sonde_latency.h"
#include "sonde_pc_sampling.h"

#ifdef __cplusplus
extern "C" {
#endif

// What add_sonde built. An adapter that it left out has no `registers`.
struct sonde_litex_soc {
    struct sonde_platform control, sampler, monitor;
    void *region; // at the same address for the core and for Sonde
    uint32_t region_bytes, clock_hz;
    uint32_t first_named, counters; // those before the named ones are the monitor's
    uint32_t call_sources;          // a bit for each
    const char *names;
    uint32_t names_bytes;
};

// Every run has the counters, the latency histogram, and the events of firmware and of signals.
struct sonde_litex_settings {
    bool calls;
    uint32_t sample_period; // 0 for no PC samples
    uint32_t sample_event;  // SONDE_SOC_SAMPLE_*, or 0 for cycles
    // Records of all counters, `counter_period` cycles apart. 0 leaves only their totals.
    uint32_t counter_records, counter_period;
    bool recorder; // keep the end of the trace, up to a crash or a trigger, not its beginning
    const struct sonde_latency_settings *latency; // or null, to time all reads
    const void *build_id;                         // the section .note.gnu.build-id, or null
};

// The driver's calls work on `sonde` once the run has started.
struct sonde_litex {
    struct sonde sonde;
    struct sonde_fifo fifo;
    struct sonde_area totals_and_records[2];
    struct sonde_pc_sampling sampling;
    struct sonde_latency latency;
    const struct sonde_litex_soc *soc;
};

// Ends whatever ran before, and overwrites its capture. SONDE_ERROR_ABSENT: the settings ask for
// something that this SoC does not have.
enum sonde_error sonde_litex_start(struct sonde_litex *run, const struct sonde_litex_soc *soc,
                                   const struct sonde_litex_settings *settings);
// After this, the region is a whole capture.
enum sonde_error sonde_litex_stop(struct sonde_litex *run);
// Passes the capture of a stopped run to the sink, once. Only a recorder sends all of its region.
enum sonde_error sonde_litex_send(struct sonde_litex *run, sonde_sink sink, void *context);

#ifdef __cplusplus
}
#endif
#endif
