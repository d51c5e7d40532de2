// The counters' half of a program: copies, samplers, clears, loads and context switches.
#ifndef TRUTH_COUNTING_H
#define TRUTH_COUNTING_H

#include "counters.h"

// Before the board is on, once the region exists, any number of times, and last. Without a drain,
// that argument is null.
void counting_prepare(struct sonde_layout *layout);
void counting_begin(void);
void counting_step(struct sonde_drain *drain);
void counting_drain(struct sonde_drain *drain);
void counting_end(struct sonde_drain *drain);

// Whether the address is that of a record.
bool counting_owns(uint64_t address);

#endif
