#include "examples.h"

struct sonde example_sonde;
struct sonde_fifo example_fifo;
struct sonde_area example_areas[2] = {
    {.use = SONDE_FOR_COPIES, .slots = 8, .counters = 4},
    {.use = SONDE_FOR_SAMPLES, .slots = 16, .counters = 4},
};

enum sonde_error example_begin(const struct sonde_platform *platform, void *memory,
                               uint64_t address, uint64_t bytes) {
    static struct sonde_layout layout = {.timebase_hz = 100000000,
                                         .fifo_slots = 8,
                                         .areas = example_areas,
                                         .area_count = 2,
                                         .trace_blocks = 4};
    layout.memory = memory;
    layout.address = address;
    layout.bytes = bytes;

    TRY(sonde_init(&example_sonde, platform));
    TRY(sonde_reset(&example_sonde));
    TRY(sonde_window_set(&example_sonde, address, bytes));
    sonde_window_lock(&example_sonde);
    TRY(sonde_region_create(&example_sonde, &layout));
    TRY(sonde_counter_configure(&example_sonde, 0, 0, SONDE_MODE_HIGH));
    TRY(sonde_counters_start(&example_sonde));
    return sonde_fifo_open(&example_fifo, &example_sonde, 0);
}
