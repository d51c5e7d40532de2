// Each task's share of the counters, from the copies that a scheduler makes after its switches.
// See "Tasks" in docs/events.md.
#ifndef SONDE_SHARES_H
#define SONDE_SHARES_H

#include "sonde_counts.h"
#include "sonde_feed.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_SHARES_MAX_TASKS 1024 // further ones count as no task

// What was counted between a core's first such copy and its last, while one task ran.
struct sonde_share {
    unsigned core;
    bool has_task; // or else these are the slices that belong to no task
    uint32_t task;
    uint64_t slices, cycles;
    const struct sonde_figure *count; // by counter number; unknown if no slice holds it
};

struct sonde_shares;

// `names` must outlive the result. NULL or false when memory runs out.
struct sonde_shares *sonde_shares_open(const struct sonde_capture_header *header,
                                       const struct sonde_names *names);
// Add the events, records and narrow gaps of a feed. `counts` must have had each record just
// before.
bool sonde_shares_add(struct sonde_shares *shares, const struct sonde_feed_item *item,
                      const struct sonde_counts *counts);
bool sonde_shares_finish(struct sonde_shares *shares);
// After the finish: by core, then by falling cycles. NULL after the last.
const struct sonde_share *sonde_shares_get(const struct sonde_shares *shares, size_t index);
// Partial unless both counts are exact.
struct sonde_counts_ratio sonde_shares_ratio(const struct sonde_shares *shares, size_t index,
                                             unsigned ratio);
void sonde_shares_close(struct sonde_shares *shares);

#ifdef __cplusplus
}
#endif
#endif
