// Drains the rings into a chunked capture (docs/format.md).
#include "sonde_io.h"

enum {
    CHUNK_MAGIC = 0x4B4E4843, // "CHNK"
    CHUNK_TRACE = 1,
    CHUNK_RECORDS = 2,
    CHUNK_HEADER_WORDS = 6,
    // These keep a chunk within MAX_SPAN.
    MAX_CHUNK_BLOCKS = MAX_SPAN / PAGE_BYTES,
    MAX_CHUNK_SLOTS = MAX_SAMPLE_SLOTS
};

#define POSITION_MASK (((uint64_t)1 << 44) - 1)

static bool emit_memory(const struct sonde_drain *drain, uint64_t address, uint32_t bytes) {
    return sonde_io_send(drain->sonde, address, bytes, drain->sink, drain->context);
}

static bool emit_chunk(struct sonde_drain *drain, uint32_t kind_and_area, uint64_t position,
                       uint64_t address, uint32_t bytes) {
    uint32_t header[CHUNK_HEADER_WORDS];
    header[0] = CHUNK_MAGIC;
    header[1] = kind_and_area;
    header[2] = (uint32_t)position;
    header[3] = (uint32_t)(position >> 32);
    header[4] = bytes;
    uint32_t sum = drain->sonde->region.run_id;
    for (uint32_t i = 0; i < CHUNK_HEADER_WORDS - 1; i++) {
        sum = sonde_io_checksum(sum, header[i]);
    }
    header[CHUNK_HEADER_WORDS - 1] = sum;

    sonde_io_refresh(drain->sonde, address, bytes);
    if (!drain->sink(drain->context, header, sizeof header) ||
        !emit_memory(drain, address, bytes)) {
        return false;
    }
    drain->bytes += sizeof header + bytes;
    return true;
}

// The region's header, with CHUNKED set and the checksum that follows from that.
static bool emit_header(const struct sonde_drain *drain) {
    const struct sonde_region *region = &drain->sonde->region;
    uint32_t words = region->header_bytes / 4;
    uint32_t sum = HEADER_SEED;
    for (uint32_t i = 0; i < words; i++) {
        uint32_t word = sonde_io_load(drain->sonde, region->address + (i << 2));
        if (i == HEADER_FLAGS_WORD) {
            word |= HEADER_CHUNKED;
        } else if (i == words - 1) {
            word = sum;
        }
        sum = sonde_io_checksum(sum, word);
        if (!drain->sink(drain->context, &word, sizeof word)) {
            return false;
        }
    }
    return true;
}

enum sonde_error sonde_drain_begin(struct sonde_drain *drain, const struct sonde *sonde,
                                   sonde_sink sink, void *context) {
    const struct sonde_region *region = &sonde->region;
    if (sink == NULL) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (region->bytes == 0) {
        return SONDE_ERROR_ABSENT;
    }
    if (region->trace_blocks != 0 && sonde_io_read(sonde, SONDE_TRACE_TAIL) != 0) {
        return SONDE_ERROR_BUSY; // another drain has taken the start of the stream
    }
    drain->sonde = sonde;
    drain->run_id = region->run_id;
    drain->sink = sink;
    drain->context = context;
    drain->bytes = 0;
    drain->position = 0;
    drain->block = region->trace_first_block;

    uint32_t table_bytes = counter_table_bytes(sonde);
    sonde_io_publish_notes(sonde);
    sonde_io_refresh(sonde, region->address, region->header_bytes + table_bytes);
    if (!emit_header(drain) ||
        !emit_memory(drain, region->address + region->header_bytes, table_bytes)) {
        return SONDE_ERROR_SINK;
    }
    drain->bytes = region->header_bytes + table_bytes;
    return SONDE_OK;
}

// Emits as much of `unread` as lies in one piece, and frees the blocks that this completes.
static bool drain_span(struct sonde_drain *drain, uint64_t *unread) {
    const struct sonde_region *region = &drain->sonde->region;
    uint32_t offset = (uint32_t)drain->position % PAGE_BYTES;
    uint32_t blocks = smaller(region->trace_blocks - drain->block, MAX_CHUNK_BLOCKS);
    uint32_t bytes = (blocks << PAGE_SHIFT) - offset;
    if (*unread < bytes) {
        bytes = (uint32_t)*unread;
    }
    uint64_t address = region->trace_address + ((uint64_t)drain->block << PAGE_SHIFT) + offset;
    if (!emit_chunk(drain, CHUNK_TRACE, drain->position, address, bytes)) {
        return false;
    }
    *unread -= bytes;
    drain->position = (drain->position + bytes) & POSITION_MASK;
    drain->block += (offset + bytes) >> PAGE_SHIFT;
    if (drain->block == region->trace_blocks) {
        drain->block = 0;
    }
    sonde_io_barrier(drain->sonde);
    sonde_io_write(drain->sonde, SONDE_TRACE_TAIL, (uint32_t)(drain->position >> PAGE_SHIFT));
    return true;
}

enum sonde_error sonde_drain_trace(struct sonde_drain *drain) {
    const struct sonde_region *region = &drain->sonde->region;
    if (region->trace_blocks == 0) {
        return SONDE_ERROR_ABSENT;
    }
    uint64_t head = sonde_io_trace_head(drain->sonde);
    uint64_t unread = (head - drain->position) & POSITION_MASK;
    // More than the ring holds: someone has cleared the trace behind the driver's back.
    if (region->recorder || !is_current_run(drain->sonde, drain->run_id) ||
        unread > (uint64_t)region->trace_blocks << PAGE_SHIFT) {
        return SONDE_ERROR_BAD_RING;
    }
    while (unread != 0) {
        if (!drain_span(drain, &unread)) {
            return SONDE_ERROR_SINK;
        }
    }
    return SONDE_OK;
}

enum sonde_error sonde_drain_finish(struct sonde_drain *drain) {
    if (!has_trace(drain->sonde)) {
        return SONDE_ERROR_ABSENT;
    }
    uint32_t polls = 0;
    do {
        // Asked first, so that the drain after it covers everything.
        bool is_settled = sonde_io_trace_is_settled(drain->sonde);
        enum sonde_error error = sonde_drain_trace(drain);
        if (error != SONDE_OK || is_settled) {
            return error;
        }
    } while (sonde_io_poll_again(drain->sonde, &polls));
    return SONDE_ERROR_TIMEOUT;
}

enum sonde_error sonde_drain_slots(struct sonde_drain *drain, const struct sonde_area *area,
                                   uint32_t first, uint32_t count) {
    if (!is_current_run(drain->sonde, drain->run_id) || count > area->slots ||
        first > area->slots - count || count > MAX_CHUNK_SLOTS) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (count == 0) {
        return SONDE_OK;
    }
    uint64_t address = sonde_area_slot(area, first);
    uint32_t bytes = (uint32_t)sonde_io_multiply(area->stride, count);
    if (!sonde_io_is_reachable(drain->sonde, address, bytes)) {
        return SONDE_ERROR_BAD_ADDRESS; // an area of an earlier run
    }
    bool is_taken = emit_chunk(drain, CHUNK_RECORDS | (area->index << 16), 0, address, bytes);
    return is_taken ? SONDE_OK : SONDE_ERROR_SINK;
}

enum sonde_error sonde_drain_samples(struct sonde_drain *drain, struct sonde_fifo *fifo) {
    if (!fifo_is_open(fifo) || fifo->sample_area == NULL) {
        return SONDE_ERROR_ARGUMENT;
    }
    uint32_t status = sonde_io_read(fifo->sonde, fifo_register(fifo->index, SONDE_FIFO_STATUS));
    if (fifo->sample_overwrites && (status & SONDE_FIFO_STATUS_SAMPLING_MASK) != 0) {
        return SONDE_ERROR_BUSY;
    }
    for (uint32_t unread = sonde_io_samples_unread(fifo); unread != 0;) {
        uint32_t count = smaller(unread, fifo->sample_area->slots - fifo->sample_slot);
        enum sonde_error error =
            sonde_drain_slots(drain, fifo->sample_area, fifo->sample_slot, count);
        if (error != SONDE_OK) {
            return error;
        }
        sonde_io_samples_release(fifo, count);
        unread -= count;
    }
    return SONDE_OK;
}
