// What the tally needs of the counts beyond their public face.
#ifndef SONDE_COUNTS_INTERNAL_H
#define SONDE_COUNTS_INTERNAL_H

#include "sonde_counts.h"

// The counter's first value if it was loaded and not counted, and else 0.
uint64_t sondelib_counts_preset(const struct sonde_counts *counts, unsigned counter);

#endif
