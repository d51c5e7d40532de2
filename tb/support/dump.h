// Decodes a capture with the library, and compares it with what the witness saw go to memory.
//
// The capture must give true packets, events and records only, and every packet that memory has
// acknowledged and that has not been overwritten. After a flush, its losses must add up.
#ifndef DUMP_H
#define DUMP_H

#include "sonde.h"
#include "sonde_capture.h"

// The region as it is in this cycle. Each of these results is valid until the next call.
const struct sonde_capture_summary *dump_check_region(const struct sonde *sonde);

// A chunked capture, gathered in host memory.
void dump_drain_begin(struct sonde_drain *drain, const struct sonde *sonde);
const struct sonde_capture_summary *dump_check_drained(const struct sonde_drain *drain);

#endif
