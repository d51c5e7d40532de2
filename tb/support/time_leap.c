#include "time_leap.h"

#include "tb.h"

enum { EPOCH = 1 << 16, MARGIN = 8, PACKING = 100 };

static uint64_t time_now(void) {
    return tb_outputs()->time_out + 1;
}

// The timebase finds its carries ahead, so it cannot skip near the ends of an epoch.
static void leave_the_edge(void) {
    do {
        tb_wait(1);
    } while ((time_now() + MARGIN) % EPOCH < 2 * (uint64_t)MARGIN);
}

static void skip_to(uint64_t time) {
    uint64_t last_safe = time - time % EPOCH + EPOCH - MARGIN;
    time = time < last_safe ? time : last_safe;
    if (time > time_now()) {
        tb_skip(SONDE_COUNT_TIME, time - time_now());
    }
    leave_the_edge();
}

void time_leap(uint64_t cycles) {
    tb_wait_events();
    if (tb_params()->external_time != 0) {
        tb_inputs()->time_in += cycles;
        return;
    }
    uint64_t target = time_now() + cycles;
    leave_the_edge();
    // The timebase notices a new epoch only by counting into it, and the trace must have packed
    // the events of the old one.
    if (target / EPOCH > time_now() / EPOCH) {
        tb_wait(PACKING);
        leave_the_edge();
        skip_to(target - target % EPOCH - 1);
        while (time_now() / EPOCH < target / EPOCH) { // a skip may fall a few cycles short
            leave_the_edge();
        }
    }
    skip_to(target);
}
