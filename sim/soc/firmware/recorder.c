// Core 1: arms the flight recorder, starts core 0 and exits. No software helps after the crash.
#include "setup.h"

int main(void) {
    static struct sonde sonde;
    static struct sonde_layout layout = {.trace_blocks = 3, .recorder = true};
    set_up_sonde(&sonde, &layout);
    // PicoRV32 reports the trapped instruction just after it raises `trap`, so record a little on.
    TRY(sonde_trace_set_triggers(&sonde, SONDE_BY_ERROR, SONDE_NO_LIMIT, 16));
    TRY(sonde_trace_start(&sonde));
    soc_core0 = 1;
    return 0;
}
