// A PCI device for QEMU, made of Sonde's model, a PC sampler's, and a made-up core that they watch.
//
// Simulated time passes only during the guest's accesses, so a run does not depend on the load of
// the machine.
#ifndef SONDE_LINUX_DEVICE_H
#define SONDE_LINUX_DEVICE_H

#include "../board.h"
#include "sonde_adapters.h"
#include "sonde_model.h"

#include <stddef.h>

enum { GUEST_RANGES = 8, WRITE_BURSTS = 128, BURST_BYTES = 4096 };

__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

// ---- memory.c: the guest's RAM, as a slave of Sonde's memory port

struct guest_range {
    uint64_t address, bytes;
    uint8_t *memory;
};

struct write_burst {
    uint64_t address;
    size_t bytes;
    uint8_t data[BURST_BYTES];
};

struct guest_memory {
    struct guest_range range[GUEST_RANGES];
    unsigned beat_bytes;
    uint32_t writes, writes_to_fail;
    // Counts of the write bursts whose address has come, whose data has, and that were answered.
    uint64_t addressed, filled, answered;
    struct write_burst burst[WRITE_BURSTS];
    uint64_t read_address;
    unsigned read_beats;
};

// Takes the transfers of the cycle that `in` and `out` describe, and sets `in` for the next.
void guest_memory_step(struct guest_memory *memory, struct sonde_inputs *in,
                       const struct sonde_outputs *out);

// ---- workload.c: the core

struct workload {
    uint32_t random, pc;
    unsigned miss_left;   // cycles
    bool retires, waited; // in the latest cycle
    uint32_t total[BOARD_TOTALS];
};

// Sets the event lines and trace source 0 for one cycle.
void workload_step(struct workload *workload, bool is_working,
                   const struct sonde_model_params *params, struct sonde_inputs *in);

// ---- soc.c: all of it, behind the two BARs

struct soc {
    char **builds; // each a list of NAME=VALUE
    unsigned build_count;
    struct sonde_model_params params;
    struct sonde_model *model;
    struct sonde_inputs in;
    struct sonde_outputs out; // of the cycle that ended last
    struct sonde_pc_sampler sampler;
    struct sonde_pc_sampler_inputs sampler_in;
    struct sonde_pc_sampler_outputs sampler_out;
    struct workload workload;
    struct guest_memory memory;
    uint32_t refused, irq_pin;
};

void soc_build(struct soc *soc, unsigned number);
uint32_t soc_read(struct soc *soc, unsigned bar, uint32_t offset);
void soc_write(struct soc *soc, unsigned bar, uint32_t offset, uint32_t value);

#endif
