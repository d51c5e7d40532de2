// The AXI4-Lite side of the APB and Wishbone benches: a slave that stalls and answers at random,
// checks the protocol, and demands exactly the accesses that the bench's master announced.
#ifndef AXIL_TARGET_H
#define AXIL_TARGET_H

#include "sonde_bus_adapters.h"

struct access {
    bool write;
    uint8_t prot, strobes;
    uint32_t address, wdata;
    // Filled in when the adapter has taken the slave's answer.
    bool answered, failed;
    uint32_t rdata;
};

struct access random_access(void);

// Declares the m_axil_* ports.
void target_describe(struct sonde_axil_inputs *in, struct sonde_axil_outputs *out);
void target_check(bool aresetn);
void target_drive(void);

// Whether the slave is always ready, and answers in the next cycle.
void target_set_prompt(bool prompt);

// The record stays valid for the next few announcements.
const struct access *target_announce(const struct access *access);
bool target_served_all(void);

// Checks what the adapter told its master about an announced access.
void check_answer(const struct access *access, bool failed, uint32_t rdata);

#endif
