#include "setup.h"

SONDE_EMBED(names, "sim/soc/names.csv");

void note_program(struct sonde *sonde, uint32_t core, const void *build_id_section) {
    TRY(sonde_note_gnu_build_id(sonde, core, build_id_section));
}

void set_up_sonde(struct sonde *sonde, struct sonde_layout *layout, uint32_t sources) {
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
    TRY(sonde_note_names(sonde, names, names_bytes));
    note_program(sonde, 1, soc_build_id);

    for (uint32_t counter = 0; counter < USED_COUNTERS; counter++)
        TRY(sonde_counter_configure(sonde, counter, 0, SONDE_MODE_SUM));
    TRY(sonde_counters_start(sonde));

    // A probe cannot stall its core, so it drops.
    struct sonde_filter filter;
    sonde_filter_all(sonde, &filter);
    filter.sources = sources;
    filter.dropping = sources & ~(1U << SOURCE_CORE0 | 1U << SOURCE_CORE1);
    TRY(sonde_trace_set_filter(sonde, &filter));
}

void set_up_sampler(struct sonde_pc_sampling *sampling, uint32_t core) {
    static const struct sonde_platform platforms[] = {{.registers = soc_samplers[0]},
                                                      {.registers = soc_samplers[1]}};
    TRY(sonde_pc_sampling_init(sampling, &platforms[core]));
}
