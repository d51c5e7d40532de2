// Gaps of any length between two events of a running trace, in a few cycles of simulation.
#ifndef TIME_LEAP_H
#define TIME_LEAP_H

#include <stdint.h>

// Waits until Sonde has taken all offered events, and lets about so much time pass. A scenario
// that calls it needs TB_SKIPS.
void time_leap(uint64_t cycles);

#endif
