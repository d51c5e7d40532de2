// The histograms of latency monitors, for the views that show them.
#ifndef SONDE_HISTOGRAMS_H
#define SONDE_HISTOGRAMS_H

#include "output.h"
#include "sonde_histogram.h"

// Gives each in turn, starting with `*place` at 0.
bool next_histogram(const struct job *job, const struct sonde_counts *counts, size_t *place,
                    struct sonde_histogram *histogram);
// An unnamed counter that its histogram shows better.
bool is_histogram_counter(const struct job *job, const struct sonde_counts_total *totals,
                          unsigned counter);
// For an unnamed counter of a monitor, such as "bus: 12 to 15 cycles"; for any other, `otherwise`.
struct label bin_label(const struct job *job, unsigned counter, struct label otherwise);
void put_histograms(const struct job *job, struct output *out, const struct sonde_counts *counts);

struct label histogram_name(const struct sonde_histogram *histogram);
// Such as "1,000 reads of 0x40000000 to 0x4fffffff".
struct label histogram_subject(const struct sonde_histogram *histogram);
// Untimed transactions and hangs, or "".
struct label histogram_warning(const struct sonde_histogram *histogram);
// "3", "12 to 15" or "96 or more".
struct label latency_label(uint64_t least, uint64_t most);
// The same with " cycles" and its trust.
struct label latency_range_label(struct sonde_histogram_range range);
struct label percentile_name(unsigned permille); // "p99.9"
// The bins from the first that counted something to the last. Returns the largest count.
uint64_t used_bins(const struct sonde_histogram *histogram, unsigned *first, unsigned *after);

#endif
