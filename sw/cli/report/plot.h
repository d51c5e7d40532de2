// Small SVG plots over a shared time axis.
#ifndef SONDE_PLOT_H
#define SONDE_PLOT_H

#include "output.h"

// Time is cut into equal bins, so a page has the same size for any length of capture.
enum { BINS = 200 };

struct axis {
    uint64_t first, rate_hz;
    double cycles; // at least 1
    const struct sonde_losses_found *found;
};

static inline double axis_place(const struct axis *axis, uint64_t time) {
    double place = time > axis->first ? (double)(time - axis->first) / axis->cycles * BINS : 0;
    return place < BINS ? place : BINS;
}

static inline unsigned axis_bin(const struct axis *axis, uint64_t time) {
    unsigned bin = (unsigned)axis_place(axis, time);
    return bin < BINS ? bin : BINS - 1;
}

// A quotient for each bin. A bin whose `below` is zero has no value.
struct curve {
    double above[BINS], below[BINS];
};

// Shares both amounts among the bins that the time from `first` to `last` touches.
void curve_spread(struct curve *curve, const struct axis *axis, uint64_t first, uint64_t last,
                  double above, double below);
struct label short_number(double value);

// A row has a name and a note on the left, and a plot on the right.
void plot_row_begin(struct output *out, const char *name, const char *note, unsigned height);
void plot_row_end(struct output *out);
void plot_curve(struct output *out, const struct curve *curve, const char *style);

// The bins in which something may be missing.
struct hatching {
    bool bin[BINS];
};
void hatching_add(struct hatching *hatching, const struct axis *axis, uint64_t first,
                  uint64_t last);
// For the events of a source and a category, either of which may be SONDE_GAP_ANY.
struct hatching hatching_of_gaps(const struct axis *axis, unsigned source, unsigned category);
void plot_hatching(struct output *out, const struct hatching *hatching);

// Shades each bin by its count, on a logarithmic scale up to `most`.
void plot_heat(struct output *out, const uint64_t *counts, uint64_t most);
void plot_axis(struct output *out, const struct axis *axis);

#endif
