// What the benches of the three blocks share. Each has its block alone in lockstep, and plays its
// neighbours by the interface that the block's header comment describes.
//
// After tb_wait(1), `expected` and the inputs both still show the cycle that has just ended.
#ifndef BLOCK_H
#define BLOCK_H

#include "sonde_blocks.h"
#include "sonde_regs.h"
#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

extern struct sonde_block_outputs expected;

// The register bus of sonde_control_port.
struct block_port {
    bool *start, *write;
    uint16_t *address;
    uint32_t *wdata;
    const bool *done, *error;
    const uint32_t *rdata;
    unsigned address_bits;
};

// Declares the block's outputs from signals.def, and its reset and register bus.
#define BLOCK_DESCRIBE(block, in, params, bits)                                                    \
    do {                                                                                           \
        (in).rst = true;                                                                           \
        TB_INPUT(in, rst, 1);                                                                      \
        TB_INPUT(in, reg_start, 1);                                                                \
        TB_INPUT(in, reg_write, 1);                                                                \
        TB_INPUT(in, reg_addr, bits);                                                              \
        TB_INPUT(in, reg_wdata, 32);                                                               \
        block_describe(#block, params,                                                             \
                       (struct block_port){&(in).reg_start, &(in).reg_write, &(in).reg_addr,       \
                                           &(in).reg_wdata, &expected.block.reg_done,              \
                                           &expected.block.reg_error, &expected.block.reg_rdata,   \
                                           bits});                                                 \
    } while (0)

void block_describe(const char *name, const struct sonde_model_params *p, struct block_port bus);

// Compares the outputs, and checks that the block answers each access once and is silent otherwise.
void block_compare(const void *rtl);

// These take addresses of the register map, and fail the run if the access is refused.
uint32_t block_read(uint32_t address);
void block_write(uint32_t address, uint32_t data);

#endif
