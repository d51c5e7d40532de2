// Pairs the events that begin and end spans, and sums up the durations of each name.
//
// A span belongs to a lane: its source, its category and, where tasks are traced, its task. An end
// that carries a span's number closes the innermost open span of that number in its lane. Any other
// end closes the innermost span that has no number.
#ifndef SONDE_SPANS_H
#define SONDE_SPANS_H

#include "sonde_feed.h"
#include "sonde_names.h"

#ifdef __cplusplus
extern "C" {
#endif

// Beyond either limit, the oldest quarter of a lane's open spans is given up as without an end.
#define SONDE_SPANS_MAX_OPEN_IN_LANE 4096
#define SONDE_SPANS_MAX_OPEN 65536
#define SONDE_SPANS_MAX_NAMES 1024

enum sonde_span_status {
    SONDE_SPAN_WHOLE,
    SONDE_SPAN_CLIPPED,  // whole, but cut to the window
    SONDE_SPAN_GAP,      // events may be missing within it, so its ends may be those of two spans
    SONDE_SPAN_NO_END,   // `end` is the last time at which it is known to be open
    SONDE_SPAN_NO_BEGIN, // `begin` is set to `end`
    SONDE_SPAN_STATUSES
};

// "whole", "clipped", "gap", "no_end" or "no_begin".
const char *sonde_span_status_name(enum sonde_span_status status);

#define SONDE_SPANS_CUT_TRACK 63 // of spans that are only known up to a gap
#define SONDE_SPANS_NO_TRACK 255

struct sonde_span_lane {
    uint8_t source, channel, event_class;
    bool interrupts; // these spans are the core's, and `word` is their number
    bool has_task;
    uint32_t task;
};

// Equal for equal lanes only. Bits 39:34 and 63:56 are zero.
static inline uint64_t sonde_span_lane_key(const struct sonde_span_lane *lane) {
    return (uint64_t)lane->source << 52 | (uint64_t)lane->channel << 44 |
           (uint64_t)lane->event_class << 40 | (uint64_t)lane->interrupts << 33 |
           (uint64_t)lane->has_task << 32 | lane->task;
}

struct sonde_span {
    struct sonde_span_lane lane;
    uint8_t id;     // of its begin, or else of its end
    uint8_t end_id; // of its end, or else of its begin
    uint32_t word;  // the first payload word of the event that `id` is from, or 0
    enum sonde_span_status status;
    uint64_t begin, end;
    uint64_t serial; // counts the begins from 0; not defined without one
    // For drawing. Spans of one lane and track nest, and are deeper than those around them.
    uint8_t track;
    uint16_t depth;
};

// Told of each begin, with a span whose status, end, track and depth are not known yet; and of each
// span that reaches into the window, as soon as all of it is known. Either may be NULL.
struct sonde_spans_sink {
    void *context;
    void (*began)(void *context, const struct sonde_span *span);
    void (*ended)(void *context, const struct sonde_span *span);
};

struct sonde_spans;

// `names` must outlive the result. Add the events and the narrow gaps of a feed, and then finish
// with the time at which the trace ends. NULL or false when memory runs out.
struct sonde_spans *sonde_spans_open(const struct sonde_names *names, struct sonde_period window,
                                     struct sonde_spans_sink sink);
bool sonde_spans_add(struct sonde_spans *spans, const struct sonde_feed_item *item);
void sonde_spans_finish(struct sonde_spans *spans, uint64_t time);
void sonde_spans_close(struct sonde_spans *spans);

// Whether the names make any event the begin or end of a span.
bool sonde_spans_defined(const struct sonde_names *names);

// ---------------------------------------------------------------- durations

// Durations below 8 have a bin each, and from there each doubling has four.
#define SONDE_DURATIONS_BINS 252
uint64_t sonde_durations_bin_start(unsigned bin);

// The spans of one name and task, in all sources and channels.
struct sonde_durations_row {
    struct sonde_span example;
    uint64_t spans[SONDE_SPAN_STATUSES];
    struct sonde_figure count, total; // of the whole and the clipped spans
    // Of the whole spans, and unknown if there is none. A percentile is the least duration that its
    // share of them does not exceed. Until the last pass it is partial, and at most the truth.
    struct sonde_figure minimum, median, percentile_99, maximum;
    uint64_t bin[SONDE_DURATIONS_BINS];
};

struct sonde_durations;

// Add every span. For exact percentiles, add them all again for as long as `again` returns true,
// which is at most 7 times. `gaps` are the narrow ones, and tell where whole spans may be missing.
struct sonde_durations *sonde_durations_open(const struct sonde_names *names);
bool sonde_durations_add(struct sonde_durations *durations, const struct sonde_span *span);
bool sonde_durations_again(struct sonde_durations *durations, const struct sonde_gap *gaps,
                           size_t count, struct sonde_period window);
// Rows come by falling total, and hold from the first `again`. NULL after the last.
const struct sonde_durations_row *sonde_durations_row(const struct sonde_durations *durations,
                                                      size_t index);
// Spans of names beyond SONDE_SPANS_MAX_NAMES, which are in no row.
uint64_t sonde_durations_left_out(const struct sonde_durations *durations);
void sonde_durations_close(struct sonde_durations *durations);

#ifdef __cplusplus
}
#endif
#endif
