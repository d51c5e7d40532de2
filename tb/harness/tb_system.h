// The pins of `sonde`, its reset, and a way past the time that its counts take to fill.
#ifndef TB_SYSTEM_H
#define TB_SYSTEM_H

#include "sonde_pins.h"
#include "sonde_skip.h"

// The top's pins in one cycle. A handshake is valid and ready both high here.
struct tb_pins {
    uint64_t cycle;
    const struct sonde_inputs *in;
    const struct sonde_outputs *out; // the RTL's; meaningless in cycle 0, before the first edge
};

// The outputs of cycle tb_now() - 1, the latest that a core can know.
const struct sonde_outputs *tb_outputs(void);

// Calls the observer in every cycle, those of a reset too, before any core learns of that cycle.
typedef void tb_observer(void *context, const struct tb_pins *pins);
void tb_observe(tb_observer *observer, void *context);
void tb_unobserve(tb_observer *observer, void *context);

// Holds aresetn low from cycle tb_now(), and returns in the first cycle with it high again. As in
// a real system, the other cores end and all transfers and queued events vanish. Memory, hooks,
// observers and profiles stay. Only the first core may call it.
void tb_reset(unsigned cycles);

// Adds to a count of the RTL and of the model, as of cycle tb_now(). The scoreboard follows the
// time; any other skip ends its checks.
void tb_skip(enum sonde_count count, uint64_t amount);

#endif
