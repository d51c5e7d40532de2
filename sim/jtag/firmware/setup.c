#include "sonde_notes.h"
#include "work.h"

SONDE_EMBED(names, "sim/jtag/names.csv");

void must(enum sonde_error error) {
    if (error != SONDE_OK)
        __builtin_trap();
}

void set_up_sonde(struct sonde *sonde, struct sonde_layout *layout) {
    static const struct sonde_platform platform = {.registers = soc_sonde};
    layout->memory = soc_region;
    layout->address = (uintptr_t)soc_region;
    layout->bytes = 0x10000;
    must(sonde_init(sonde, &platform));
    must(sonde_window_set(sonde, layout->address, layout->bytes));
    must(sonde_region_create(sonde, layout));
    must(sonde_note_names(sonde, names, names_bytes));
    must(sonde_note_gnu_build_id(sonde, 0, soc_build_id));
    for (uint32_t counter = 0; counter < 6; counter++)
        must(sonde_counter_configure(sonde, counter, 0, SONDE_MODE_SUM));
    must(sonde_counters_start(sonde));

    struct sonde_filter filter;
    sonde_filter_all(sonde, &filter);
    filter.dropping = filter.sources;
    must(sonde_trace_set_filter(sonde, &filter));
}
