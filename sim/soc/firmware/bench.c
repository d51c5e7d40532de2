// Core 1: the cycles that a core spends to get 64 counters into memory, with and without the DMA.
#include "setup.h"

enum { COUNTERS = 64, WORDS = 2 * COUNTERS };

// Stands in for registers without wait states, which Sonde's own are not.
static volatile uint32_t ideal_registers[WORDS];

static struct sonde sonde;
static struct sonde_fifo fifo;
static struct sonde_packet packet;

static uint32_t time_nothing(void) {
    uint32_t start = soc_cycles();
    return soc_cycles() - start;
}

// Pointers, since they give the shortest loop: two loads, two stores, two additions and a branch.
__attribute__((noinline)) static uint32_t time_loop(volatile uint32_t *to) {
    const volatile uint32_t *from = ideal_registers;
    uint32_t start = soc_cycles();
    for (; from != ideal_registers + WORDS; from += 2, to += 2) {
        to[0] = from[0];
        to[1] = from[1];
    }
    return soc_cycles() - start;
}

// Its own function, so that nothing of the FIFO or the packet is in a register beforehand.
__attribute__((noinline)) static uint32_t time_injection(void) {
    uint32_t start = soc_cycles();
    enum sonde_error error = sonde_inject(&fifo, &packet);
    uint32_t cycles = soc_cycles() - start;
    TRY(error);
    return cycles;
}

int main(void) {
    static struct sonde_area area = {.use = SONDE_FOR_COPIES, .slots = 1, .counters = COUNTERS};
    static struct sonde_layout layout = {
        .fifo_slots = 4, .areas = &area, .area_count = 1, .trace_blocks = 1};
    set_up_sonde(&sonde, &layout, WATCHING_CORE0);
    TRY(sonde_trace_start(&sonde));
    TRY(sonde_fifo_open(&fifo, &sonde, 0));

    static struct sonde_transfer copy = {.count = COUNTERS};
    copy.address = sonde_area_slot(&area, 0);
    uint32_t start = soc_cycles();
    TRY(sonde_prepare_copy(&sonde, &copy, &packet));
    uint32_t preparation = soc_cycles() - start;

    static uint32_t values[WORDS];
    uint32_t overhead = time_nothing();
    uint32_t cycles[] = {time_loop(values) - overhead, time_injection() - overhead,
                         preparation - overhead};
    TRY(sonde_fifo_wait(&fifo));

    sonde_emit_words(soc_stimulus, 1, CLASS_NOTE, NOTE_BENCH, cycles, 3);
    TRY(sonde_trace_stop(&sonde));
    TRY(sonde_trace_wait(&sonde));
    return 0;
}
