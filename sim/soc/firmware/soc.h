// The example SoC as its firmware sees it.
#ifndef SOC_H
#define SOC_H

#include "soc_capture.h"
#include "sonde_stimulus.h"

// Each core has its own of these, and 64 KiB of memory at 0. link.ld gives the addresses.
struct soc_core_registers {
    uint32_t exit;    // a store reports the program's end, and its exit code
    uint32_t pause;   // a store is answered that many cycles late
    uint32_t options; // SOC_SAMPLING
};
extern volatile struct soc_core_registers soc_core;
extern volatile uint32_t soc_stimulus[];

// Only core 1 reaches these.
extern uint32_t soc_shared[];
extern volatile uint32_t soc_sonde[];
extern volatile uint32_t soc_core0; // a store starts core 0; a load tells whether it has exited

enum { SOC_SHARED_BYTES = 256 * 1024, SOC_SAMPLING = 1 };

// Ends the program with the line's number as its exit code.
#define REQUIRE(condition) ((condition) ? (void)0 : soc_exit(__LINE__))

// In start.S. A program that unmasks the interrupt defines soc_interrupt.
__attribute__((noreturn)) void soc_exit(int code);
void soc_interrupt_unmask(void);
void soc_interrupt(void);

static inline uint32_t soc_cycles(void) {
    uint32_t cycles;
    __asm__ volatile("rdcycle %0" : "=r"(cycles) : : "memory");
    return cycles;
}

#endif
