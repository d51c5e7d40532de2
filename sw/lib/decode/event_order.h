// How events come out in time order, in little memory.
//
// Packets are written when their buffer closes, so the stream is nearly in the order of their
// first events. Reading LOOK_AHEAD packets ahead sorts all but those whose buffer stayed open for
// longer than that. Opening the capture lists these stragglers, and the merge fetches each one out
// of turn. At most 32 buffers are open at once, so at most one packet in 32 is a straggler.
#ifndef SONDE_EVENT_ORDER_H
#define SONDE_EVENT_ORDER_H

#include "trace_format.h"

enum { LOOK_AHEAD = 1024 };

struct look_ahead {
    uint64_t floor; // only stragglers are still to come with a smaller key
    uint64_t packets;
    uint64_t key[LOOK_AHEAD];
};

// Takes the key of each packet's first event, in stream order.
static inline bool is_straggler(struct look_ahead *ahead, uint64_t key) {
    uint64_t *slot = &ahead->key[ahead->packets++ % LOOK_AHEAD];
    ahead->floor = max64(ahead->floor, *slot);
    *slot = key;
    return key < ahead->floor;
}

// An external timebase can stand still, and a packet is then not sorted by source within one time.
// Its key leaves the source out, and events.c sorts the ties afterwards.
static inline uint64_t event_key(const struct sonde_capture *capture, const struct entries *e) {
    return e->time << 4 | (capture->header.parameters.external_time ? 0 : entries_source(e));
}

#endif
