// A link reaches a running target. Each kind is one file with an `open` function.
#ifndef SONDE_LINK_H
#define SONDE_LINK_H

#include "sonde_target.h"

// Registers are those of Sonde and of its adapters.
enum link_space { LINK_REGISTERS, LINK_MEMORY };

// What an operating system keeps for itself. The commands leave those registers alone.
enum link_kept {
    LINK_KEEPS_WINDOW = 1,  // and the attributes, the interrupt enables and so `sonde_reset`
    LINK_KEEPS_COUNTERS = 2 // and the FIFOs: the commands see a build without counters
};

struct link;

// A call that returns false has used link_fail. None may block for longer than the link's timeout
// without hearing from the target.
struct link_calls {
    // Any number of aligned words, in rising order. Addresses are those of the target file:
    // `registers`, `region_on_link` or an adapter's, plus an offset. A write may be answered before
    // it has arrived, but no later access may pass it.
    bool (*read)(struct link *link, enum link_space space, uint64_t address, uint32_t *words,
                 size_t count);
    bool (*write)(struct link *link, enum link_space space, uint64_t address, const uint32_t *words,
                  size_t count);
    // Optional. Sleeps until the trace's interrupt, a signal, or the time. With this call, the
    // commands set a watermark and enable it in TRACE_IRQ_ENABLE, and they drain before each wait.
    bool (*wait)(struct link *link, double seconds);
    // In place of the three above, on a link that only listens to firmware's drain. Sets `*bytes`
    // to the number that came, which is 0 after a signal or the time.
    bool (*listen)(struct link *link, void *to, size_t *bytes, double seconds);
    // Frees `state`.
    void (*close)(struct link *link);
};

struct link {
    // Set before `open`.
    const char *place; // the option's value
    double timeout;    // seconds
    uint64_t baud;     // or 0 to leave it
    bool wants_counters;
    // Set by `open`, as needed.
    const struct link_calls *calls;
    void *state;
    unsigned kept;  // a sum of enum link_kept
    bool exclusive; // the link itself makes sure that nobody else has a run
    // Set by link_fail. The first cause stays.
    bool failed;
    char failure[512];
};

// Returns false. The cause is shown after the option and its value, as in "--uio /dev/uio0: ".
__attribute__((format(printf, 2, 3))) bool link_fail(struct link *link, const char *format, ...);

// Seconds since some fixed moment.
double link_now(void);

// `target` holds what the target file gave, or nothing. A link that knows better fills it in.
typedef bool link_open(struct link *link, struct sonde_target *target);
link_open openocd_open, litex_open, serial_open, uio_open;

#endif
