// Which events are missing from a trace, and when; and the triggers that its reports tell of.
#ifndef SONDE_LOSSES_H
#define SONDE_LOSSES_H

#include "sonde_decode.h"
#include "sonde_trust.h"

#ifdef __cplusplus
extern "C" {
#endif

// Beyond this many, neighbouring gaps or losses are joined. They then cover more time, never less.
#define SONDE_LOSSES_MAX_GAPS 32768
#define SONDE_LOSSES_MAX_TRIGGERS 4096

enum sonde_gap_kind {
    SONDE_GAP_DROPPED,      // a source's queue was full
    SONDE_GAP_LOST,         // packets are missing from the middle of the stream
    SONDE_GAP_OVERWRITTEN,  // its start is missing; each category is unbroken from its first event
    SONDE_GAP_STOPPED,      // the trace stood still between a stop and a start, and filtered events
    SONDE_GAP_UNREPORTED,   // no flush ends the trace, so its last drops and events are untold
    SONDE_GAP_OUT_OF_RANGE, // a source offered such events, which is also how a port gives one up
    SONDE_GAP_KINDS
};

#define SONDE_GAP_ANY 0xFFFF

// A time in which events may be missing.
struct sonde_gap {
    enum sonde_gap_kind kind;
    uint16_t source, category; // each may be SONDE_GAP_ANY
    uint64_t first, last;      // both included
    struct sonde_figure events;
};

#define SONDE_CATEGORIES (SONDE_CAPTURE_MAX_CHANNELS * SONDE_CAPTURE_MAX_CLASSES)

static inline unsigned sonde_category(unsigned channel, unsigned event_class) {
    return channel * SONDE_CAPTURE_MAX_CLASSES + event_class;
}

// Whether events of this source and category may be missing in the gap.
static inline bool sonde_gap_touches(const struct sonde_gap *gap, unsigned source,
                                     unsigned category) {
    return (gap->source == SONDE_GAP_ANY || gap->source == source) &&
           (gap->category == SONDE_GAP_ANY || gap->category == category);
}

// "dropped", "lost", "overwritten", "stopped", "unreported" or "out of range".
const char *sonde_gap_name(enum sonde_gap_kind kind);

struct sonde_trigger {
    uint64_t time;
    uint32_t causes; // SONDE_CAPTURE_TRIGGER_*
    // 0, or a time within a loss from which a recorder of format 2 has dropped nothing up to the
    // trigger. Only sonde_losses_read finds it, and leaves it out of the narrow gaps.
    uint64_t unbroken_from;
};

// What became of the offered events.
struct sonde_fates {
    struct sonde_figure offered, decoded, dropped, filtered, out_of_range, overwritten, lost;
    struct sonde_figure missing; // dropped, out of range or lost
};
struct sonde_fates sonde_losses_fates(const struct sonde_capture_summary *summary);

// From the first to the last of all events, records and reports.
struct sonde_period {
    uint64_t first, last;
};
struct sonde_period sonde_losses_period(const struct sonde_capture_summary *summary);

// Each list is in the order of `first`, or of time.
struct sonde_losses_found {
    // For showing: each missing event is counted in one of these, and none has a category.
    const struct sonde_gap *loss;
    size_t losses;
    // For analysing: the same times, as narrow as each source and category allows, with no counts.
    const struct sonde_gap *gap;
    size_t gaps;
    const struct sonde_trigger *trigger; // the last SONDE_LOSSES_MAX_TRIGGERS or more
    size_t triggers;
    struct sonde_figure all_triggers; // partial if a report may be missing
};

struct sonde_losses;

// Reads what it needs of a capture. NULL on a failure; see sonde_capture_failure.
struct sonde_losses *sonde_losses_read(struct sonde_capture *capture);

// Or step by step: add every packet in the order of the stream, and then finish, once. These return
// NULL or false when memory runs out.
struct sonde_losses *sonde_losses_open(const struct sonde_capture_header *header);
bool sonde_losses_add(struct sonde_losses *losses, const struct sonde_decode_packet *packet);
bool sonde_losses_finish(struct sonde_losses *losses, const struct sonde_capture_summary *summary);

// Valid from the finish to the close.
const struct sonde_losses_found *sonde_losses_found(const struct sonde_losses *losses);
void sonde_losses_close(struct sonde_losses *losses);

#ifdef __cplusplus
}
#endif
#endif
