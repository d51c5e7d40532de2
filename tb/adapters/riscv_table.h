// RISC-V instructions, each with what it is, so that a check decodes nothing.
#ifndef RISCV_TABLE_H
#define RISCV_TABLE_H

#include <stdint.h>

enum {
    IS_LOAD = 1,
    IS_STORE = 2,
    IS_BRANCH = 4,
    IS_CALL = 8,
    IS_RETURN = 16,
    IS_JUMP = 32, // neither call nor return
    IS_TRAP_RETURN = 64,
    LEAVES_LINE = IS_CALL | IS_RETURN | IS_JUMP | IS_TRAP_RETURN,
};

struct instruction {
    uint32_t bits;
    unsigned bytes, is;
};

struct instruction random_instruction(unsigned xlen);

#endif
