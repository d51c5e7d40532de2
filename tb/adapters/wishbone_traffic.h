// Random traffic on a Wishbone bus, for the benches of its monitors. It is played transaction by
// transaction, and tells its listener what it did.
#ifndef WISHBONE_TRAFFIC_H
#define WISHBONE_TRAFFIC_H

#include "sonde_wishbone_adapters.h"

struct wishbone_transaction {
    uint64_t address;
    uint64_t stalled;    // cycles for which a pipelined request waited before it began
    uint64_t begin, end; // an aborted one ends in the first cycle without it
    unsigned bytes;
    bool write, failed, aborted;
};

struct wishbone_traffic {
    struct sonde_wishbone_bus *bus;
    uint32_t *sel;     // four words
    uint64_t *address; // of the request that is on the bus
    bool pipelined;
    unsigned lanes, most_open;
    uint64_t (*choose_address)(void);
    void (*listener)(const struct wishbone_transaction *transaction);

    // Percentages: of cycles in which the slave acts, and of cycles in which the master gives up.
    unsigned answers, aborts;
    uint64_t busy_cycles, stalled_cycles, aborted_cycles;
};

void declare_wishbone_bus(const struct sonde_wishbone_bus *bus);
// Plays one Wishbone cycle, and leaves the bus for a while.
void play_wishbone_cycle(struct wishbone_traffic *traffic);

#endif
