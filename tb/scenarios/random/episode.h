// What the actors of one episode of the random scenario share.
#ifndef EPISODE_H
#define EPISODE_H

#include "sonde_regs.h"
#include "tb.h"

enum { COPY_AREA, VALUE_AREA, FIRST_SAMPLE_AREA, MAX_FIFOS = 8 };

struct episode {
    struct sonde sonde;
    struct sonde_layout layout; // its address and bytes are the window
    struct sonde_area area[FIRST_SAMPLE_AREA + MAX_FIFOS];
    struct sonde_fifo fifo[MAX_FIFOS];
    struct sonde_drain drain;
    unsigned fifos;    // 0 without counters
    unsigned counters; // how many, from `first_counter` on, get most of the attention
    unsigned first_counter;
    uint64_t end; // the cycle in which the cores begin to return
    bool bus_errors;
    bool nonsense; // software also writes settings that make no sense, so captures are void
};

extern struct episode episode;

static inline bool episode_goes_on(void) {
    return tb_now() < episode.end;
}

// From 1 to `most`, with each order of magnitude about as likely.
uint32_t random_scale(uint32_t most);
// Waits for so many cycles, but not past the episode's end.
void episode_pause(uint64_t cycles);

static inline uint32_t fifo_register(unsigned fifo, uint32_t offset) {
    return SONDE_FIFO + fifo * SONDE_FIFO_STRIDE + offset;
}

#endif
