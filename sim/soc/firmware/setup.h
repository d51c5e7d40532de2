// The part of Sonde's setup that all of core 1's programs share.
#ifndef SETUP_H
#define SETUP_H

#include "soc.h"
#include "sonde.h"

#define TRY(call) REQUIRE((call) == SONDE_OK)

// Makes the shared memory the capture region, and starts the counters. It fills in where the
// layout lies; the caller says what it holds. The trace is ready to start.
void set_up_sonde(struct sonde *sonde, struct sonde_layout *layout);

#endif
