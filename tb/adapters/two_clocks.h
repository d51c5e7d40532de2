// Two unrelated clocks for the crossings' benches, on a grid of ticks, which are the bench's
// cycles.
#ifndef TWO_CLOCKS_H
#define TWO_CLOCKS_H

#include "sonde_crossings.h"

// A period is in 256ths of a tick, so edges drift through every phase of each other.
enum { TICK = 256, RESET_CYCLES = 8, RESTART_CYCLES = 12 };

struct two_clocks {
    struct sonde_crossing_instant *instant; // the bench's inputs
    unsigned source_period, aclk_period, source_phase, aclk_phase;
    bool source_stopped;
    bool defined;         // the first reset has passed
    uint64_t aclk_cycles; // edges so far
};

void two_clocks_declare(struct two_clocks *clocks, struct sonde_crossing_instant *instant);
// Draws the periods: from 24 times as fast to 24 times as slow, and now and then equal.
void two_clocks_choose(struct two_clocks *clocks);
// Sets the edges of the next tick, and which synchronisers are late in it.
void two_clocks_drive(struct two_clocks *clocks);

// These block.
void two_clocks_wait(const struct two_clocks *clocks, unsigned aclk_cycles, unsigned source_cycles);
void two_clocks_wait_slower(const struct two_clocks *clocks, unsigned cycles);
// The reset that power-up needs, until the crossing carries again.
void two_clocks_power_up(struct two_clocks *clocks);
// One edge of aresetn.
void two_clocks_pulse_aresetn(struct two_clocks *clocks);

#endif
