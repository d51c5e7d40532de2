#include "examples.h"

enum sonde_error example_count(void (*work)(void), uint64_t *cycles_high) {
    static struct sonde_transfer copy = {.first = 0, .count = 1, .options = SONDE_WITH_CLEAR};
    struct sonde_packet packets[2];
    for (uint32_t i = 0; i < 2; i++) {
        copy.address = sonde_area_slot(&example_areas[0], i);
        TRY(sonde_prepare_copy(&example_sonde, &copy, &packets[i]));
    }

    TRY(sonde_inject(&example_fifo, &packets[0]));
    work();
    TRY(sonde_inject(&example_fifo, &packets[1]));

    struct sonde_snapshot snapshot;
    TRY(sonde_fifo_wait(&example_fifo));
    return sonde_snapshot_read(&example_sonde, copy.address, &snapshot, cycles_high, 1);
}
