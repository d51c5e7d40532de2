// The random scenario is a series of episodes. Each lays out a new region, lets many cores and the
// surroundings act at random, and ends in one of several ways. The scoreboard is the judge.
#ifndef EPISODE_H
#define EPISODE_H

#include "sonde_regs.h"
#include "tb.h"

enum { COPY_AREA, VALUE_AREA, FIRST_SAMPLE_AREA, MAX_FIFOS = 8 };

struct episode {
    struct sonde sonde;
    struct sonde_layout layout;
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

// A value that will soon carry far, or any other.
uint64_t random_counter_value(void);

// Memory, event lines, trace sources, time and the other inputs.
void surroundings_begin(void);
void surroundings_change(void);
void surroundings_calm(void);

void counters_set_up(void);
void counters_writer_core(void *unused);
void counters_reader_core(void *unused);
void injector_core(void *context); // its struct sonde_fifo
void samplers_core(void *unused);

void trace_set_up(void);
void trace_control_core(void *unused);
void trace_drain_core(void *unused);

void stray_access_core(void *unused);
void nonsense_core(void *unused);

#endif
