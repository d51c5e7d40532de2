#include "software_profilers.h"

#include "board.h"

enum { RING_WORDS = 1 << 18 }; // as large as Sonde's

static volatile uint32_t ring[RING_WORDS] __attribute__((section(".noinit")));
static uint32_t records, samples_a_tick, samples_until_tick;

uint32_t software_records(void) {
    return records;
}

// ---------------------------------------------------------------- -finstrument-functions

// This VexRiscv has no cycle CSR, so the time is one load from a counter on the bus.
static inline void record(uintptr_t word) {
    volatile uint32_t *entry = &ring[(2 * records++) % RING_WORDS];
    entry[0] = word;
    entry[1] = testbench_cycle_read();
}

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls these
void __cyg_profile_func_enter(void *function, void *caller) {
    (void)caller;
    record((uintptr_t)function);
}

void __cyg_profile_func_exit(void *function, void *caller) {
    (void)caller;
    record((uintptr_t)function | 1);
}
// NOLINTEND(bugprone-reserved-identifier)

// ---------------------------------------------------------------- a timer interrupt

extern void trap_entry(void); // LiteX's, which saves 16 registers and calls `isr`

// The trap vector itself, so that it saves only the registers that it uses. For a tick it leaves
// the interrupt pending, and lets LiteX's handler take it.
__attribute__((interrupt, aligned(4))) static void sample(void) {
    ring[records++ % RING_WORDS] = csrr(mepc);
    if (--samples_until_tick != 0) {
        timer0_ev_pending_write(1);
    } else {
        csrw(mtvec, trap_entry);
    }
}

void resume_interrupt_sampling(void) {
    if (samples_a_tick != 0) {
        samples_until_tick = samples_a_tick;
        csrw(mtvec, sample);
    }
}

void start_interrupt_sampling(uint32_t period) {
    samples_a_tick = TICK_CYCLES / period;
    resume_interrupt_sampling();
    start_timer(period);
}
