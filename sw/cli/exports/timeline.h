// What the exports share: their clock, and a lane for each kind of loss.
#ifndef SONDE_TIMELINE_H
#define SONDE_TIMELINE_H

#include "analysis.h"

// The rate at which exports show time: the capture's, or 1 GHz where that is unknown or where the
// times would overflow the nanoseconds of other tools.
uint64_t export_rate(const struct job *job);

// Each source's drops, and then the other kinds in their order.
enum { LOSS_LANES = SONDE_CAPTURE_MAX_SOURCES + SONDE_GAP_KINDS - 1 };

// The losses of a lane come in time order. One that would overlap begins where the one before ends.
void for_each_loss(const struct job *job,
                   void (*take)(void *context, unsigned lane, const struct sonde_gap *loss),
                   void *context);

#endif
