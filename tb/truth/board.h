// The model, with a memory, a timebase and the driver around it.
#ifndef TRUTH_BOARD_H
#define TRUTH_BOARD_H

#include "plan.h"

enum { MAX_CYCLES = 1 << 19, MEMORY_ADDRESS = 0x40000000, MEMORY_BYTES = 1 << 20 };

struct board {
    struct sonde sonde;
    struct sonde_inputs in;
    struct sonde_outputs out;
    uint32_t cycle;
    uint64_t time[MAX_CYCLES]; // of each cycle so far
    uint32_t memory[MEMORY_BYTES / 4];
    uint32_t busy_until;                       // memory takes no write before this cycle
    unsigned failing_records, failing_packets; // writes in 64
};

extern struct board board;

// Resets everything, and leaves the driver ready for a region.
void board_power_on(void);
void board_power_off(void);
void board_run(unsigned cycles);

#endif
