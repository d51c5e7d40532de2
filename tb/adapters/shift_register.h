// A feedback shift register with one tap, as found from the bits that it gave.
#ifndef SHIFT_REGISTER_H
#define SHIFT_REGISTER_H

#include <stdbool.h>
#include <stdint.h>

struct shift_register {
    unsigned length, tap;
    uint32_t bits; // the newest is bit 0
};

// The shortest one that gives these bits, as it is after the last. The run fails if there is none.
struct shift_register shift_register_find(const bool *seen, unsigned count);
void shift_register_step(struct shift_register *r);
// The steps after which it repeats.
uint32_t shift_register_states(struct shift_register r);

#endif
