// Core 1: arms the flight recorder, starts core 0 and exits. No software helps after the crash.
#include "setup.h"

SONDE_EMBED(core0_build_id, "crash.build-id");

int main(void) {
    static struct sonde sonde;
    static struct sonde_layout layout = {.trace_blocks = 3, .recorder = true};
    set_up_sonde(&sonde, &layout, WATCHING_CORE0);
    note_program(&sonde, 0, core0_build_id);
    // The call trace pulses the input after the trap's last event. Nothing of interest follows.
    TRY(sonde_trace_set_triggers(&sonde, SONDE_BY_INPUT, SONDE_NO_LIMIT, 0));
    TRY(sonde_trace_start(&sonde));
    soc_core0 = 1;
    return 0;
}
