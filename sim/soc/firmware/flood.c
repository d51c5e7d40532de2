// Core 1 alone: fills a ring that only it drains, from a source that stalls. Without the stimulus
// port's timeout, this would hang.
#include "setup.h"

enum { EVENTS = 1800 };

static bool discard(void *context, const void *data, size_t bytes) {
    (void)context, (void)data, (void)bytes;
    return true;
}

int main(void) {
    static struct sonde sonde;
    static struct sonde_drain drain;
    static struct sonde_layout layout = {.trace_blocks = 2};
    set_up_sonde(&sonde, &layout, 1 << SOURCE_CORE1);
    TRY(sonde_trace_start(&sonde));
    for (uint32_t i = 0; i < EVENTS; i++)
        sonde_emit_word(soc_stimulus, 1, CLASS_NOTE, NOTE_INJECTED, i);
    uint32_t given_up = sonde_stimulus_given_up(soc_stimulus);
    REQUIRE(given_up > 0);

    TRY(sonde_drain_begin(&drain, &sonde, discard, NULL));
    TRY(sonde_trace_flush(&sonde));
    TRY(sonde_drain_finish(&drain));
    static struct sonde_source_totals totals;
    TRY(sonde_trace_get_totals(&sonde, SOURCE_CORE1, &totals));
    REQUIRE(totals.offered == EVENTS && totals.out_of_range == given_up);
    TRY(sonde_trace_stop(&sonde));
    TRY(sonde_drain_finish(&drain));
    return 0;
}
