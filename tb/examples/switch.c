#include "examples.h"

// A task keeps the address of its latest record, or 0 before it has run.
enum sonde_error example_switch(uint64_t *leaving, uint64_t entering, uint64_t free_slot) {
    static struct sonde_transfer save = {.count = 4, .options = SONDE_WITH_CLEAR};
    static struct sonde_transfer restore = {.count = 4};
    struct sonde_packet packet;

    save.address = *leaving = free_slot;
    TRY(sonde_prepare_copy(&example_sonde, &save, &packet));
    TRY(sonde_inject(&example_fifo, &packet));
    if (entering == 0) {
        return SONDE_OK;
    }
    restore.address = entering + SONDE_VALUES_OFFSET;
    TRY(sonde_prepare_load(&example_sonde, &restore, &packet));
    return sonde_inject(&example_fifo, &packet);
}
