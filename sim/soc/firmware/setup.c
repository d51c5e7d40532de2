#include "setup.h"

void set_up_sonde(struct sonde *sonde, struct sonde_layout *layout) {
    // These cores have no caches and keep their accesses in order, so the driver needs no hooks.
    static const struct sonde_platform platform = {.registers = soc_sonde};
    TRY(sonde_init(sonde, &platform));

    layout->memory = soc_shared;
    layout->address = (uintptr_t)soc_shared;
    layout->bytes = SOC_SHARED_BYTES;
    layout->timebase_hz = 50000000; // nominal: the simulation has no clock rate
    TRY(sonde_window_set(sonde, layout->address, layout->bytes));
    sonde_window_lock(sonde);
    TRY(sonde_region_create(sonde, layout));

    for (uint32_t counter = 0; counter < USED_COUNTERS; counter++)
        TRY(sonde_counter_configure(sonde, counter, 0, SONDE_MODE_SUM));
    TRY(sonde_counters_start(sonde));

    // A probe cannot stall its core, so it drops. Core 1's own calls are of no interest.
    struct sonde_filter filter;
    sonde_filter_all(sonde, &filter);
    filter.sources = 1 << SOURCE_CORE0 | 1 << SOURCE_CORE0_PROBE | 1 << SOURCE_CORE1;
    filter.dropping = 1 << SOURCE_CORE0_PROBE;
    TRY(sonde_trace_set_filter(sonde, &filter));
}
