// Runs a flight recorder with no trigger, and crashes. Its last events stay on the chip.
#include "work.h"

static __attribute__((noinline)) void run_into_data(void) {
    __asm__ volatile(".word 0");
}

int main(void) {
    static struct sonde sonde;
    static struct sonde_layout layout = {.trace_blocks = 2, .recorder = true};
    set_up_sonde(&sonde, &layout);
    must(sonde_trace_start(&sonde));
    for (int round = 0; round < 3; round++)
        work();
    run_into_data();
    return 0;
}
