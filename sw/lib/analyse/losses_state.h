// The state of sonde_losses.h. losses.c follows the holes in the stream, and reports.c its reports.
#ifndef SONDE_LOSSES_STATE_H
#define SONDE_LOSSES_STATE_H

#include "gap_list.h"

enum {
    SOURCES = SONDE_CAPTURE_MAX_SOURCES,
    REPORT_PAUSE = 4096, // cycles between reports of drops
    REPORT_DELAY = 256,  // at most this many from a drop to its report otherwise
    FLUSH_CAUSES = SONDE_CAPTURE_CAUSE_FLUSH | SONDE_CAPTURE_CAUSE_ERROR | SONDE_CAPTURE_CAUSE_STOP,
    TRIGGER_CAUSES = SONDE_CAPTURE_TRIGGER_INPUT | SONDE_CAPTURE_TRIGGER_ERROR |
                     SONDE_CAPTURE_TRIGGER_COUNTER | SONDE_CAPTURE_TRIGGER_SOFTWARE
};

struct category {
    bool seen;
    uint64_t first, last; // of its events
    uint64_t holes;       // before its latest packet
    // The holes before its first packet, and the last time of an event that they may have held.
    uint64_t early_holes, early_until;
};

struct horizon {
    uint64_t time;    // it holds once `packets` is 0, and grows until then
    unsigned packets; // still to be seen
};

struct sonde_losses {
    unsigned buffers;
    bool external_time, out_of_memory;
    bool gives_way;       // old events do, so a drop may be older than the report before its own
    bool may_end_outside; // with a final report, which does not tell of its first drop
    gap_list losses, gaps;
    VECTOR(struct sonde_trigger) triggers;
    struct sonde_losses_found found;

    bool begun;
    uint64_t newest;  // of all events and reports so far
    uint64_t flushed; // the time of the latest flush, before which later packets hold nothing
    uint64_t holes;   // the missing start of a stream is one
    bool start_missing;
    struct horizon horizon; // of the latest hole
    uint64_t start_horizon;

    struct {
        bool open;
        uint64_t first, flushed;    // the first time for the categories so far, and for any
        uint64_t events, overtaken; // not yet listed; the second by a recorder's next lap
        bool in_start;              // its events went into the count of the overwritten start
    } lost;
    // The losses since the latest new category: as they are if no other comes, and if one does.
    gap_list narrow, wide;
    uint64_t flushed_at_first_hole;
    uint64_t lost_total, overwritten_total, overwritten_at_start;

    struct sonde_capture_report report; // the latest, or all zero
    uint64_t holes_at_report;
    uint64_t untold_from; // the stream so far tells of every drop before this time
    // The same for the stream since its latest hole, which may hide a report.
    uint64_t tail_from;
    // While `report` has OVERFLOW: the first time of a drop that may not be counted yet.
    uint64_t overflow_from;
    uint64_t paused_until; // reports of drops are, by one that came before `report`
    uint64_t packets_since_report;
    uint64_t report_written; // a time by which `report` has surely reached memory, or 0

    struct {
        bool open;
        uint64_t first, resumed;
        uint64_t filtered[SOURCES]; // as reported before the stop
    } stop;
    uint64_t newest_event;

    unsigned categories;
    uint16_t seen[SONDE_CATEGORIES];
    struct category category[SONDE_CATEGORIES];
};

static inline void add_gap(struct sonde_losses *l, enum sonde_gap_kind kind, unsigned source,
                           unsigned category, uint64_t first, uint64_t last) {
    l->out_of_memory |= !sondelib_gap_add(
        &l->gaps, (struct sonde_gap){kind, (uint16_t)source, (uint16_t)category, first, last, {0}});
}

static inline void add_loss(struct sonde_losses *l, enum sonde_gap_kind kind, unsigned source,
                            uint64_t first, uint64_t last, uint64_t events) {
    struct sonde_figure count = {events, events ? SONDE_EXACT : SONDE_UNKNOWN};
    l->out_of_memory |= !sondelib_gap_add(
        &l->losses, (struct sonde_gap){kind, (uint16_t)source, SONDE_GAP_ANY, first, last, count});
}

// A source offers one event a cycle, but an external time may last for many cycles.
static inline uint64_t just_after(const struct sonde_losses *l, uint64_t time) {
    return time + !l->external_time;
}

static inline uint64_t just_before(const struct sonde_losses *l, uint64_t time) {
    return excess(time, !l->external_time);
}

// The horizon of the latest hole, if it is known and earlier.
static inline uint64_t horizon_or(const struct sonde_losses *l, uint64_t otherwise) {
    return l->horizon.packets ? otherwise : min64(l->horizon.time, otherwise);
}

void sondelib_add_report(struct sonde_losses *l, const struct sonde_capture_report *report);
// The last time at which no category so far can lack an event that was still in its buffer.
uint64_t sondelib_whole_until(const struct sonde_losses *l);
// After each packet.
void sondelib_advance_untold(struct sonde_losses *l);
void sondelib_end_reports(struct sonde_losses *l, bool flushed, struct sonde_period period);

#endif
