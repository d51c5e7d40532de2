// Why a RISC-V instruction trapped.
#include "sonde_crash.h"

static const char *from_code(uint64_t code) {
    static const char *const texts[] = {"misaligned instruction address",
                                        "instruction access fault",
                                        "illegal instruction",
                                        "breakpoint",
                                        "misaligned load",
                                        "load access fault",
                                        "misaligned store",
                                        "store access fault",
                                        "environment call from user mode",
                                        "environment call from supervisor mode",
                                        [11] = "environment call from machine mode",
                                        "instruction page fault",
                                        "load page fault",
                                        [15] = "store page fault"};
    return code < sizeof texts / sizeof *texts ? texts[code] : NULL;
}

static const char *from_instruction(uint32_t instruction) {
    enum { ECALL = 0x73, EBREAK = 0x100073, C_EBREAK = 0x9002 };
    const uint32_t unimp = 0xC0001073;
    enum { LOAD = 0x03, STORE = 0x23 };
    enum { C_KIND = 0xE001, C_LW = 0x4000, C_SW = 0xC000 }; // also from the stack pointer
    if ((instruction & 3) != 3)
        instruction &= 0xFFFF;
    if (instruction == ECALL)
        return "environment call";
    if (instruction == EBREAK || instruction == C_EBREAK)
        return "breakpoint";
    if (instruction == 0 || instruction == UINT32_MAX || instruction == unimp)
        return "illegal instruction";
    if ((instruction & 0x7F) == LOAD || (instruction & C_KIND) == C_LW)
        return "a load failed";
    if ((instruction & 0x7F) == STORE || (instruction & C_KIND) == C_SW)
        return "a store failed";
    return NULL;
}

const char *sonde_crash_cause_text(const struct sonde_crash_core *core) {
    if (core->cause.trust == SONDE_EXACT)
        return from_code(core->cause.value);
    return core->instruction.trust == SONDE_EXACT
               ? from_instruction((uint32_t)core->instruction.value)
               : NULL;
}
