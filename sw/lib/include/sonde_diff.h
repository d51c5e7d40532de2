// Compares the counters, ratios, spans and functions of two captures, and holds them to limits.
#ifndef SONDE_DIFF_H
#define SONDE_DIFF_H

#include "sonde_counts.h"
#include "sonde_profile.h"
#include "sonde_spans.h"

#ifdef __cplusplus
extern "C" {
#endif

enum sonde_diff_side { SONDE_DIFF_OLD, SONDE_DIFF_NEW, SONDE_DIFF_SIDES };
enum sonde_diff_kind {
    SONDE_DIFF_COUNTER,
    SONDE_DIFF_RATIO,
    SONDE_DIFF_SPAN,
    SONDE_DIFF_FUNCTION,
    SONDE_DIFF_KINDS
};
// In rising order of concern.
enum sonde_diff_verdict {
    SONDE_DIFF_NO_LIMIT,
    SONDE_DIFF_WITHIN,
    SONDE_DIFF_UNDECIDED, // the truth may lie on either side of the limit
    SONDE_DIFF_EXCEEDED
};

// "counter", "ratio", "span" or "function"; "", "within", "undecided" or "exceeded".
const char *sonde_diff_kind_name(enum sonde_diff_kind kind);
const char *sonde_diff_verdict_name(enum sonde_diff_verdict verdict);

// A long double holds any count of 64 bits.
struct sonde_diff_value {
    enum sonde_trust trust;
    long double value;
    long double least, most; // the truth lies between these; `most` may be infinite
};

struct sonde_diff_row {
    enum sonde_diff_kind kind;
    const char *name;
    // A counter has "total" and a ratio "value". A span has "total", "count", "min", "median",
    // "p99" and "max", and a function "self", "total" and "calls". The first of each is its main
    // measure.
    const char *measure;
    bool main_measure;
    struct sonde_diff_value side[SONDE_DIFF_SIDES];
    enum sonde_diff_verdict verdict; // the worst under all limits
    const char *limit;               // the one that gave it, or NULL
};

struct sonde_diff;

// NULL or false when memory runs out. Names are copied.
struct sonde_diff *sonde_diff_open(void);
void sonde_diff_close(struct sonde_diff *diff);

// Figures pair up by name. Sums of one name add up, as do the spans of one name in several tasks.
bool sonde_diff_add_counts(struct sonde_diff *diff, enum sonde_diff_side side,
                           const struct sonde_counts *counts, const struct sonde_names *names);
bool sonde_diff_add_span(struct sonde_diff *diff, enum sonde_diff_side side, const char *name,
                         const struct sonde_durations_row *row);
bool sonde_diff_add_profile(struct sonde_diff *diff, enum sonde_diff_side side,
                            const struct sonde_profile_result *profile, bool sampled);

// Adds a limit of the form [KIND[.MEASURE][:NAME]=]CHANGE, which docs/profiling.md explains.
bool sonde_diff_add_limit(struct sonde_diff *diff, const char *text,
                          struct sonde_decode_error *error);

// Call this once, after all was added. It fails if a limit applies to no figure.
bool sonde_diff_finish(struct sonde_diff *diff, struct sonde_decode_error *error);
// By kind, then by the falling change of the main measure. NULL after the last.
const struct sonde_diff_row *sonde_diff_row(const struct sonde_diff *diff, size_t index);

#ifdef __cplusplus
}
#endif
#endif
