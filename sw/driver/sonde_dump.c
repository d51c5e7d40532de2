// Firmware that sends the whole region: its own, or the one that it finds after a reboot.
#include "sonde_io.h"

enum { MAX_HEADER_BYTES = SONDE_HEADER_BYTES + (SONDE_MAX_AREAS * SONDE_AREA_BYTES) + 4 };

enum sonde_error sonde_region_refresh(const struct sonde *sonde) {
    if (sonde->region.bytes == 0) {
        return SONDE_ERROR_ABSENT;
    }
    sonde_io_table_publish(sonde);
    sonde_io_refresh(sonde, sonde->region.address, sonde->region.bytes);
    return SONDE_OK;
}

static enum sonde_error send(const struct sonde *sonde, uint64_t bytes, sonde_sink sink,
                             void *context) {
    return sonde_io_send(sonde, sonde->region.address, bytes, sink, context) ? SONDE_OK
                                                                             : SONDE_ERROR_SINK;
}

enum sonde_error sonde_region_send(const struct sonde *sonde, sonde_sink sink, void *context) {
    enum sonde_error error = sink == NULL ? SONDE_ERROR_ARGUMENT : sonde_region_refresh(sonde);
    return error != SONDE_OK ? error : send(sonde, sonde->region.bytes, sink, context);
}

static uint32_t header_word(const struct sonde *sonde, uint32_t offset) {
    return sonde_io_load(sonde, sonde->region.address + offset);
}

static bool has_header(const struct sonde *sonde, uint64_t room) {
    if (room < SONDE_HEADER_BYTES ||
        header_word(sonde, SONDE_HEADER_SIGNATURE_LO) != SONDE_HEADER_SIGNATURE_LO_VALUE) {
        return false;
    }
    uint32_t bytes = header_word(sonde, SONDE_HEADER_LENGTH);
    // The checksum cancels the sum of the words before it.
    return bytes <= MAX_HEADER_BYTES && bytes <= room && bytes % 4 == 0 &&
           sonde_io_checksum_memory(sonde, SONDE_HEADER_SEED, sonde->region.address, bytes) == 0;
}

static enum sonde_error send_old_region(const struct sonde *sonde, uint64_t room, sonde_sink sink,
                                        void *context) {
    sonde_io_refresh(sonde, sonde->region.address, room);
    if (!has_header(sonde, room)) {
        return SONDE_ERROR_NO_RECORD;
    }
    uint64_t bytes = join_words(header_word(sonde, SONDE_HEADER_REGION_BYTES),
                                header_word(sonde, SONDE_HEADER_REGION_BYTES + 4));
    return bytes > room ? SONDE_ERROR_NO_SPACE : send(sonde, bytes, sink, context);
}

enum sonde_error sonde_rescue(struct sonde *sonde, const struct sonde_layout *layout,
                              sonde_sink sink, void *context) {
    enum sonde_error error =
        sink == NULL ? SONDE_ERROR_ARGUMENT : sonde_io_check_memory(sonde, layout);
    if (error == SONDE_OK) {
        error = sonde_halt(sonde);
    }
    if (error != SONDE_OK) {
        return error;
    }
    sonde_io_table_publish(sonde);
    forget_region(sonde);
    sonde->region.address = layout->address;
    sonde->region.memory = layout->memory;
    // This core may have used the rest of the memory on offer, and must not lose its writes.
    sonde_io_publish(sonde, layout->address, layout->bytes);
    return send_old_region(sonde, layout->bytes, sink, context);
}
