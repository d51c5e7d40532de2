// Runs the library's analysis over the job's capture. A failure ends the command.
#ifndef SONDE_ANALYSIS_H
#define SONDE_ANALYSIS_H

#include "filter.h"
#include "sonde_shares.h"
#include "sonde_spans.h"

bool has_tasks(const struct job *job);

// Found on the first call.
const struct sonde_losses_found *losses_of(const struct job *job);

// Calls `take`, which may be NULL, after each record is added. The caller closes the result.
struct sonde_counts *for_each_record(const struct job *job,
                                     void (*take)(void *context,
                                                  const struct sonde_decode_record *record,
                                                  const struct sonde_counts *counts),
                                     void *context);

// Pairs the spans of the selected sources and categories. `sink.ended` sees only those whose begin
// or end has a selected id. `take_event` may be NULL, and sees each event after the sink has.
void for_each_span(const struct selection *selection, struct sonde_spans_sink sink,
                   void (*take_event)(void *context, const struct sonde_decode_event *event));

// The caller closes these results.
struct sonde_shares *shares_of(const struct job *job);
struct sonde_durations *durations_of(const struct selection *selection);

#endif
