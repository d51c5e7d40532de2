// Random numbers that depend only on SEED=, so that a run repeats exactly on every simulator.
#ifndef TB_RANDOM_H
#define TB_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

extern uint64_t tb_random_state;

// SplitMix64.
static inline uint64_t tb_random(void) {
    uint64_t z = tb_random_state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

// 0 to limit - 1.
static inline uint32_t tb_below(uint32_t limit) {
    return (uint32_t)((tb_random() >> 32) * limit >> 32);
}

// Both ends included.
static inline uint32_t tb_between(uint32_t low, uint32_t high) {
    return low + (uint32_t)((tb_random() >> 32) * ((uint64_t)high - low + 1) >> 32);
}

static inline bool tb_chance(uint32_t times, uint32_t out_of) {
    return times != 0 && tb_below(out_of) < times;
}

void tb_random_fill(void *data, size_t bytes);

#endif
