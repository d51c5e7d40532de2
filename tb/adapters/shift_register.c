#include "shift_register.h"

#include "tb_check.h"

enum { LONGEST = 24 };

static bool gives(unsigned length, unsigned tap, const bool *seen, unsigned count) {
    for (unsigned n = length; n < count; n++)
        if (seen[n] != (seen[n - length] != seen[n - tap]))
            return false;
    return true;
}

struct shift_register shift_register_find(const bool *seen, unsigned count) {
    uint32_t bits = 0;
    for (unsigned n = 0; n < count; n++)
        bits = bits << 1 | seen[n];
    for (unsigned length = 2;; length++) {
        CHECK_MSG(length <= LONGEST, "no shift register gives these bits");
        for (unsigned tap = 1; tap < length; tap++)
            if (gives(length, tap, seen, count))
                return (struct shift_register){length, tap, bits & ((1U << length) - 1)};
    }
}

void shift_register_step(struct shift_register *r) {
    uint32_t fed_back = (r->bits >> (r->length - 1) ^ r->bits >> (r->tap - 1)) & 1;
    r->bits = (r->bits << 1 | fed_back) & ((1U << r->length) - 1);
}

uint32_t shift_register_states(struct shift_register r) {
    uint32_t first = r.bits, states = 0;
    do {
        shift_register_step(&r);
        states++;
    } while (r.bits != first);
    return states;
}
