// Opens the job's capture, with its names and ELF files, and tells what is amiss with it.
#ifndef SONDE_OPEN_H
#define SONDE_OPEN_H

#include "cli.h"

// What a command tells on standard error, because its result does not show it.
enum notes {
    NOTE_EVENTS = 1,       // events that are not in the capture
    NOTE_SAMPLES = 2,      // likewise, counter samples
    NOTE_ALL_FINDINGS = 4, // every damaged place, and not only the first ten
};

// close_inputs closes what this opens.
void open_capture(struct job *job, unsigned notes);
// Those of the job's capture, if it has any.
void take_own_names(struct job *job);

#endif
