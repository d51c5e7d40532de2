// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// Counter records in memory: reading one, following a sample ring, and writing values to load.
#include "sonde_io.h"

struct record_reader {
    const struct sonde *sonde;
    uint64_t address;
    uint32_t sum;
};

bool sonde_io_is_reachable(const struct sonde *sonde, uint64_t address, uint32_t bytes) {
    const struct sonde_region *region = &sonde->region;
    if (region->bytes == 0) {
        return false;
    }
    uint64_t offset = address - region->address;
    if (offset < region->bytes && bytes <= region->bytes - offset) {
        return true;
    }
    return sonde->platform.memory_read != NULL && sonde_io_in_window(sonde, address, bytes);
}

static enum sonde_error check_address(const struct sonde *sonde, uint64_t address, uint32_t bytes) {
    if (address % SONDE_UNIT_BYTES != 0) {
        return SONDE_ERROR_BAD_ALIGNMENT;
    }
    return sonde_io_is_reachable(sonde, address, bytes) ? SONDE_OK : SONDE_ERROR_BAD_ADDRESS;
}

// Each word is read once, so the checksum vouches for exactly what the caller gets.
static uint32_t next(struct record_reader *reader) {
    uint32_t word = sonde_io_load(reader->sonde, reader->address);
    reader->address += 4;
    reader->sum = sonde_io_checksum(reader->sum, word);
    return word;
}

static uint64_t next_wide(struct record_reader *reader) {
    uint32_t low = next(reader);
    return join_words(low, next(reader));
}

// The bytes of the record that these words begin, or 0 if they begin none.
static uint32_t claimed_bytes(const struct sonde *sonde, uint64_t address, uint32_t head,
                              uint32_t range) {
    uint32_t count = FIELD_OF(range, SONDE_RECORD_HEAD_RANGE_COUNT);
    bool is_possible =
        FIELD_OF(head, SONDE_RECORD_HEAD_FLAGS_MAGIC) == SONDE_RECORD_HEAD_FLAGS_MAGIC &&
        count != 0 && count <= sonde->parameter[SONDE_PARAM_COUNTERS] &&
        sonde_io_is_reachable(sonde, address, record_bytes(count));
    return is_possible ? record_bytes(count) : 0;
}

// The length is in the record. What the cache says of it is mostly right, which saves a hook call.
static void refresh_record(const struct sonde *sonde, uint64_t address) {
    uint32_t refreshed = 0;
    sonde_io_barrier(sonde);
    while (sonde->platform.cache_invalidate != NULL) {
        uint32_t head = sonde_io_load(sonde, address);
        uint32_t bytes = claimed_bytes(sonde, address, head, sonde_io_load(sonde, address + 4));
        bytes = bytes != 0 ? bytes : record_bytes(1);
        if (bytes <= refreshed) {
            return;
        }
        sonde_io_refresh(sonde, address, bytes);
        refreshed = bytes;
    }
}

static enum sonde_error read_record(const struct sonde *sonde, uint64_t address,
                                    struct sonde_snapshot *snapshot, uint64_t *values,
                                    uint32_t capacity) {
    struct record_reader reader = {sonde, address, sonde->region.run_id};
    uint32_t head = next(&reader);
    uint32_t range = next(&reader);
    uint32_t count = FIELD_OF(range, SONDE_RECORD_HEAD_RANGE_COUNT);
    if (claimed_bytes(sonde, address, head, range) == 0) {
        return SONDE_ERROR_NO_RECORD;
    }
    snapshot->cleared = (head & SONDE_RECORD_HEAD_FLAGS_CLEARED_MASK) != 0;
    snapshot->loaded = (head & SONDE_RECORD_HEAD_FLAGS_LOADED_MASK) != 0;
    snapshot->sampled = (head & SONDE_RECORD_HEAD_FLAGS_SAMPLE_MASK) != 0;
    snapshot->fifo = (uint8_t)FIELD_OF(head, SONDE_RECORD_HEAD_FLAGS_FIFO);
    snapshot->tag = (uint16_t)FIELD_OF(head, SONDE_RECORD_HEAD_FLAGS_TAG);
    snapshot->first = (uint16_t)FIELD_OF(range, SONDE_RECORD_HEAD_RANGE_FIRST);
    snapshot->count = (uint16_t)count;
    snapshot->time = next_wide(&reader) & (((uint64_t)1 << SONDE_TIME_BITS) - 1);
    for (uint32_t i = 0; i < count + (count & 1); i++) {
        uint64_t value = next_wide(&reader);
        if (i < count && i < capacity) {
            values[i] = value;
        }
    }
    uint32_t sequence = next(&reader);
    uint32_t missed = next(&reader) & SONDE_RECORD_TAIL_MISSED_COUNT_MASK;
    snapshot->sequence =
        snapshot->sampled ? sequence : FIELD_OF(sequence, SONDE_COPY_TAIL_SEQUENCE_NUMBER);
    snapshot->missed = snapshot->sampled ? missed : 0;
    next(&reader); // the changed counters
    uint32_t checksum = reader.sum ^ seal_of(&sonde->region);
    if (next(&reader) != checksum) {
        return SONDE_ERROR_NO_RECORD;
    }
    return count <= capacity ? SONDE_OK : SONDE_ERROR_NO_SPACE;
}

enum sonde_error sonde_snapshot_read(const struct sonde *sonde, uint64_t address,
                                     struct sonde_snapshot *snapshot, uint64_t *values,
                                     uint32_t capacity) {
    enum sonde_error error = check_address(sonde, address, record_bytes(1));
    if (error != SONDE_OK) {
        return error;
    }
    refresh_record(sonde, address);
    return read_record(sonde, address, snapshot, values, capacity);
}

static void advance(struct sonde_fifo *fifo, uint32_t records) {
    uint32_t slots = fifo->sample_area->slots;
    fifo->samples_read += records;
    fifo->samples_refreshed -= smaller(records, fifo->samples_refreshed);
    fifo->sample_slot += records < slots ? records : sonde_io_remainder(records, slots);
    if (fifo->sample_slot >= slots) {
        fifo->sample_slot -= slots;
    }
}

uint32_t sonde_io_samples_unread(struct sonde_fifo *fifo) {
    uint32_t head = sonde_io_read(fifo->sonde, fifo_register(fifo->index, SONDE_FIFO_SAMPLE_HEAD));
    uint32_t slots = fifo->sample_area->slots;
    if (head - fifo->samples_read > slots) {
        advance(fifo, head - fifo->samples_read - slots);
    }
    return head - fifo->samples_read;
}

void sonde_io_samples_release(struct sonde_fifo *fifo, uint32_t records) {
    advance(fifo, records);
    sonde_io_barrier(fifo->sonde);
    sonde_io_write(fifo->sonde, fifo_register(fifo->index, SONDE_FIFO_SAMPLE_TAIL),
                   fifo->samples_read);
}

// Refreshes all unread records that lie in one piece, so that the next reads need no hook call.
static bool refresh_samples(struct sonde_fifo *fifo, uint64_t address, uint32_t unread) {
    const struct sonde_area *area = fifo->sample_area;
    if (fifo->samples_refreshed == 0) {
        uint32_t records = smaller(unread, area->slots - fifo->sample_slot);
        uint32_t bytes = (uint32_t)sonde_io_multiply(area->stride, records);
        if (!sonde_io_is_reachable(fifo->sonde, address, bytes)) {
            // The window has shrunk into the ring.
            records = 1;
            bytes = area->stride;
        }
        if (!sonde_io_is_reachable(fifo->sonde, address, bytes)) {
            return false;
        }
        sonde_io_refresh(fifo->sonde, address, bytes);
        fifo->samples_refreshed = records;
    }
    sonde_io_barrier(fifo->sonde);
    return true;
}

enum sonde_error sonde_sample_read(struct sonde_fifo *fifo, struct sonde_snapshot *snapshot,
                                   uint64_t *values, uint32_t capacity) {
    if (!fifo_is_open(fifo) || fifo->sample_area == NULL) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (capacity < fifo->sample_area->counters) {
        return SONDE_ERROR_NO_SPACE;
    }
    uint32_t unread = sonde_io_samples_unread(fifo);
    if (unread == 0) {
        return SONDE_ERROR_PENDING;
    }
    uint64_t address = sonde_area_slot(fifo->sample_area, fifo->sample_slot);
    // A failed write may leave a whole record of an earlier lap, or of an earlier sampler.
    bool is_due = refresh_samples(fifo, address, unread) &&
                  read_record(fifo->sonde, address, snapshot, values, capacity) == SONDE_OK &&
                  snapshot->sequence == fifo->samples_read && snapshot->time >= fifo->sample_epoch;
    sonde_io_samples_release(fifo, 1);
    return is_due ? SONDE_OK : SONDE_ERROR_NO_RECORD;
}

enum sonde_error sonde_values_write(const struct sonde *sonde, uint64_t address,
                                    const uint64_t *values, uint32_t count) {
    if (count == 0 || count > sonde->parameter[SONDE_PARAM_COUNTERS]) {
        return SONDE_ERROR_BAD_RANGE;
    }
    uint32_t bytes = 8 * count;
    enum sonde_error error = check_address(sonde, address, bytes);
    if (error != SONDE_OK) {
        return error;
    }
    // Cleaning writes whole lines back, so their other bytes must be current.
    sonde_io_refresh(sonde, address, bytes);
    for (uint32_t offset = 0; offset < bytes; offset += 8, values++) {
        sonde_io_store(sonde, address + offset, (uint32_t)*values);
        sonde_io_store(sonde, address + offset + 4, (uint32_t)(*values >> 32));
    }
    sonde_io_publish(sonde, address, bytes);
    return SONDE_OK;
}
