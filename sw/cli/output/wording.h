// The words for the results of the analysis, which all views share.
#ifndef SONDE_WORDING_H
#define SONDE_WORDING_H

#include "cli.h"
#include "sonde_shares.h"
#include "sonde_spans.h"

// The number, or `unknown`.
struct label figure_label(struct sonde_figure figure, const char *unknown);
// " (partial)" or "".
const char *partial_mark(enum sonde_trust trust);

struct label span_name(const struct job *job, const struct sonde_span *span);
// Such as "frame (no end)".
struct label marked_span_name(const struct job *job, const struct sonde_span *span,
                              enum sonde_span_status status);
struct label task_name(const struct job *job, uint32_t task);
struct label share_name(const struct job *job, const struct sonde_share *share);
// "partial: 1 no_end, 2 gap", or "" if the row is exact.
struct label durations_note(const struct sonde_durations_row *row);

struct label loss_name(const struct job *job, const struct sonde_gap *loss);  // "dropped by core 0"
struct label loss_label(const struct job *job, const struct sonde_gap *loss); // with its count
// With its line and mode, unless it has a name.
struct label counter_label(const struct job *job, unsigned counter);
// Counters that are off, unnamed and zero would only fill the screen.
bool counter_is_in_use(const struct job *job, unsigned counter, uint64_t count);

// What became of the offered events, in the order in which it is shown.
struct fate {
    const char *name, *meaning;
    struct sonde_figure events;
};
enum { FATES = 6 };
void list_fates(const struct job *job, struct fate fates[FATES]);

// How full the buffers were, from 0 to 1, that were unloaded for this reason.
double mean_fill(const struct job *job, enum sonde_capture_reason reason);

#endif
