// Firmware that sends the whole region: its own, or the one that it finds after a reboot.
#include "sonde_io.h"

enum { MAX_HEADER_BYTES = AREAS_OFFSET + (MAX_AREAS * AREA_ENTRY_BYTES) + 4 };

enum sonde_error sonde_region_refresh(const struct sonde *sonde) {
    if (sonde->region.bytes == 0) {
        return SONDE_ERROR_ABSENT;
    }
    sonde_io_publish_notes(sonde);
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

static uint64_t header_pair(const struct sonde *sonde, uint32_t offset) {
    uint32_t low = header_word(sonde, offset);
    return join_words(low, header_word(sonde, offset + 4));
}

static bool has_header(const struct sonde *sonde, uint64_t room) {
    if (room < AREAS_OFFSET || header_pair(sonde, 0) != HEADER_SIGNATURE) {
        return false;
    }
    uint32_t bytes = header_word(sonde, HEADER_BYTES_OFFSET);
    if (bytes > MAX_HEADER_BYTES || bytes > room || bytes % 4 != 0) {
        return false;
    }
    uint32_t sum = HEADER_SEED;
    for (uint32_t offset = 0; offset < bytes; offset += 4) {
        sum = sonde_io_checksum(sum, header_word(sonde, offset));
    }
    return sum == 0; // the checksum cancels the sum of the words before it
}

static enum sonde_error send_old_region(const struct sonde *sonde, uint64_t room, sonde_sink sink,
                                        void *context) {
    sonde_io_refresh(sonde, sonde->region.address, room);
    if (!has_header(sonde, room)) {
        return SONDE_ERROR_NO_RECORD;
    }
    uint64_t bytes = header_pair(sonde, REGION_BYTES_OFFSET);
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
    sonde_io_publish_notes(sonde);
    forget_region(sonde);
    sonde->region.address = layout->address;
    sonde->region.memory = layout->memory;
    // This core may have used the rest of the memory on offer, and must not lose its writes.
    sonde_io_publish(sonde, layout->address, layout->bytes);
    return send_old_region(sonde, layout->bytes, sink, context);
}
