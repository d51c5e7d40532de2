#include "examples.h"

enum sonde_error example_rescue(const struct sonde_platform *platform, void *memory,
                                uint64_t address, uint64_t bytes, sonde_sink sink, void *context) {
    static struct sonde_layout old;
    old.memory = memory;
    old.address = address;
    old.bytes = bytes;

    TRY(sonde_init(&example_sonde, platform));
    enum sonde_error rescued = sonde_rescue(&example_sonde, &old, sink, context);
    return rescued == SONDE_ERROR_NO_RECORD ? SONDE_OK : rescued; // as after power-on
}
