// Tells whether an event lies in or after a gap, also for a source that had not been seen before.
#ifndef SONDE_GAP_WATCH_H
#define SONDE_GAP_WATCH_H

#include "../common/support.h"
#include "sonde_losses.h"

// Each is the first cycle after the gaps so far, or 0.
struct gap_watch {
    uint64_t all, source[SONDE_CAPTURE_MAX_SOURCES], category[SONDE_CATEGORIES];
};

// In the other kinds of gap nothing was recorded, or what remains of each category is unbroken, or
// nothing is known to be missing.
static inline bool gap_has_holes(const struct sonde_gap *gap) {
    return gap->kind == SONDE_GAP_DROPPED || gap->kind == SONDE_GAP_LOST;
}

static inline void watch_gap(struct gap_watch *watch, const struct sonde_gap *gap) {
    uint64_t *end = gap->source < SONDE_CAPTURE_MAX_SOURCES ? &watch->source[gap->source]
                    : gap->category < SONDE_CATEGORIES      ? &watch->category[gap->category]
                                                            : &watch->all;
    if (gap_has_holes(gap))
        *end = max64(*end, gap->last + (gap->last < UINT64_MAX));
}

static inline unsigned event_category(const struct sonde_decode_event *event) {
    return sonde_category(event->channel, event->event_class);
}

// From this cycle on, no event like this one is known to be missing.
static inline uint64_t whole_from(const struct gap_watch *watch,
                                  const struct sonde_decode_event *event) {
    return max64(watch->all,
                 max64(watch->source[event->source], watch->category[event_category(event)]));
}

#endif
