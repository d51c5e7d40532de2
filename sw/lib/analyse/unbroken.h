// A recorder of format 2 drops none of the last events before its trigger. See docs/trace.md.
#ifndef SONDE_UNBROKEN_H
#define SONDE_UNBROKEN_H

#include "gap_list.h"

// Cuts those times out of the gaps of drops, and notes them in the triggers. The trace must have no
// hole. False on a failure.
bool sondelib_cut_unbroken(struct sonde_capture *capture, struct sonde_trigger *triggers,
                           size_t count, gap_list *gaps);

#endif
