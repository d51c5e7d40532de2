// A capture's events, gaps and counter records, merged by time.
#ifndef SONDE_FEED_H
#define SONDE_FEED_H

#include "sonde_losses.h"

#ifdef __cplusplus
extern "C" {
#endif

// Items of one time come in this order.
enum sonde_feed_kind {
    SONDE_FEED_GAP = 1,     // at the gap's first cycle
    SONDE_FEED_RECORD = 2,  // it holds the counts of all cycles before its time
    SONDE_FEED_EVENT = 4,   //
    SONDE_FEED_GAP_END = 8, // at the gap's last cycle; gaps may overlap
};

struct sonde_feed_item {
    enum sonde_feed_kind kind;
    uint64_t time;
    // Only the one of this kind is defined.
    const struct sonde_gap *gap;
    const struct sonde_decode_record *record;
    const struct sonde_decode_event *event;
};

struct sonde_feed;

// `kinds` is the sum of those that are wanted. `gaps` is either list of sonde_losses_found, and
// must outlive the feed. Otherwise these behave as the iterators of sonde_decode.h.
struct sonde_feed *sonde_feed_open(struct sonde_capture *capture, unsigned kinds,
                                   const struct sonde_gap *gaps, size_t count);
const struct sonde_feed_item *sonde_feed_next(struct sonde_feed *feed);
void sonde_feed_close(struct sonde_feed *feed);

#ifdef __cplusplus
}
#endif
#endif
