// The example SoC as its firmware sees it.
#ifndef SOC_H
#define SOC_H

#include "soc_capture.h"

#define SONDE_LOG_PORT soc_stimulus
#define SONDE_LOG_CLASS CLASS_LOG
#include "sonde_log.h"

// Each core has its own of these, and 64 KiB of memory at 0. link.ld gives the addresses.
struct soc_core_registers {
    uint32_t exit;    // a store reports the program's end, and its exit code
    uint32_t pause;   // a store is answered that many cycles late
    uint32_t options; // bits of enum soc_option
};
extern volatile struct soc_core_registers soc_core;
extern volatile uint32_t soc_stimulus[];
extern const uint32_t soc_build_id[]; // this program's section .note.gnu.build-id

// Only core 1 reaches these.
extern uint32_t soc_shared[];
extern volatile uint32_t soc_sonde[];
extern volatile uint32_t soc_core0; // a store starts core 0; a load tells whether it has exited
extern volatile uint32_t soc_samplers[][64]; // the registers of each core's PC sampler

enum { SOC_SHARED_BYTES = 256 * 1024 };

enum soc_option {
    SOC_SAMPLING = 1,     // the DMA samples and copies counters
    SOC_ONE_PORT = 2,     // for the hardware: core 0 shares its memory port with Sonde
    SOC_PC_BY_CYCLES = 4, // core 0's PC is sampled by cycles
    SOC_PC_BY_LOADS = 8,  // or by loads
};

// Ends the program with the line's number as its exit code.
#define REQUIRE(condition) ((condition) ? (void)0 : soc_exit(__LINE__))

// ---- In start.S

__attribute__((noreturn)) void soc_exit(int code);

// A program that allows an interrupt defines soc_interrupt. The core's other interrupts stay
// masked, so a fault halts it and raises `trap`.
enum { SOC_TIMER_INTERRUPT = 1, SOC_SONDE_INTERRUPT = 8 };
void soc_interrupts_allow(uint32_t interrupts);
void soc_interrupt(void);
// The timer interrupts once, after this many cycles.
void soc_timer_set(uint32_t cycles);

// What soc_switch leaves on the stack of a task. A new task returns to soc_first_resume.
struct soc_context {
    void (*return_address)(void);
    void (*interrupted_address)(void);
    uint32_t saved[14];
};
// Only for soc_interrupt.
void soc_switch(struct soc_context **from, struct soc_context *to);
void soc_first_resume(void);

static inline uint32_t soc_cycles(void) {
    uint32_t cycles;
    __asm__ volatile("rdcycle %0" : "=r"(cycles) : : "memory");
    return cycles;
}

#endif
