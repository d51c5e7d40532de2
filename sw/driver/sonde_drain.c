// Drains the rings into a chunked capture (docs/format.md).
#include "sonde_io.h"

// In format 1, these keep a chunk within MAX_SPAN.
enum { MAX_CHUNK_BLOCKS = MAX_SPAN / PAGE_BYTES, MAX_CHUNK_SLOTS = MAX_SAMPLE_SLOTS };
// Repeating the preamble takes at most about one part in this of the line.
enum { PREAMBLE_SHARE_SHIFT = 3 };

#define POSITION_MASK join_words(UINT32_MAX, SONDE_TRACE_HEAD_HI_VALUE_MASK)

static const struct sonde_region *region_of(const struct sonde_drain *drain) {
    return &drain->sonde->region;
}

static bool emit_memory(const struct sonde_drain *drain, uint64_t address, uint32_t bytes) {
    return sonde_io_send(drain->sonde, address, bytes, drain->sink, drain->context);
}

static bool emit_chunk(struct sonde_drain *drain, uint32_t content, uint64_t position,
                       uint64_t address, uint32_t bytes) {
    uint32_t head[SONDE_CHUNK_HEAD_WORDS];
    head[SONDE_CHUNK_HEAD_MAGIC_WORD] = SONDE_CHUNK_HEAD_MAGIC_VALUE;
    head[SONDE_CHUNK_HEAD_CONTENT_WORD] = content;
    head[SONDE_CHUNK_HEAD_POSITION_WORD] = (uint32_t)position;
    head[SONDE_CHUNK_HEAD_POSITION_WORD + 1] = (uint32_t)(position >> 32);
    head[SONDE_CHUNK_HEAD_LENGTH_WORD] = bytes;
    uint32_t sum = drain->run_id;
    for (uint32_t i = 0; i < SONDE_CHUNK_HEAD_CHECKSUM_WORD; i++) {
        sum = sonde_io_checksum(sum, head[i]);
    }
    head[SONDE_CHUNK_HEAD_CHECKSUM_WORD] = sum;

    if (!drain->sink(drain->context, head, sizeof head) || !emit_memory(drain, address, bytes)) {
        return false;
    }
    drain->bytes += sizeof head + bytes;
    return true;
}

// ---------------------------------------------------------------- the preamble

// The region's header, with CHUNKED set and the checksum that follows from that, and the table.
static bool emit_header(struct sonde_drain *drain) {
    const struct sonde_region *region = region_of(drain);
    uint32_t sum = SONDE_HEADER_SEED;
    for (uint32_t offset = 0; offset < region->header_bytes; offset += 4) {
        uint32_t word = sonde_io_load(drain->sonde, region->address + offset);
        if (offset == SONDE_HEADER_FORMAT) {
            word |= SONDE_HEADER_FORMAT_CHUNKED_MASK;
        } else if (offset == region->header_bytes - 4) {
            word = sum;
        }
        sum = sonde_io_checksum(sum, word);
        if (!drain->sink(drain->context, &word, sizeof word)) {
            return false;
        }
    }
    uint32_t table_bytes = counter_table_bytes(drain->sonde);
    if (!emit_memory(drain, region->address + region->header_bytes, table_bytes)) {
        return false;
    }
    drain->bytes += region->header_bytes + table_bytes;
    return true;
}

static bool emit_notes(struct sonde_drain *drain) {
    uint64_t address = notes_address(region_of(drain));
    for (uint32_t rest = region_of(drain)->notes_bytes; rest != 0;) {
        uint32_t length = sonde_io_load(drain->sonde, address + SONDE_NOTE_HEAD_LENGTH);
        // A stray store to the length must not lead out of the region.
        uint32_t bytes = smaller(note_bytes(smaller(length, rest)), rest);
        if (!emit_chunk(drain, SONDE_CHUNK_KIND_NOTE, 0, address, bytes)) {
            return false;
        }
        address += bytes;
        rest -= bytes;
    }
    return true;
}

static bool emit_preamble(struct sonde_drain *drain) {
    uint64_t before = drain->bytes;
    sonde_io_barrier(drain->sonde);
    if (!emit_header(drain) || !emit_notes(drain)) {
        return false;
    }
    uint64_t distance = (drain->bytes - before) << PREAMBLE_SHARE_SHIFT;
    drain->preamble_due =
        drain->bytes + (distance > SONDE_DRAIN_REPEAT_BYTES ? distance : SONDE_DRAIN_REPEAT_BYTES);
    return true;
}

static bool repeat_preamble_if_due(struct sonde_drain *drain) {
    return region_of(drain)->format == 1 || drain->bytes < drain->preamble_due ||
           emit_preamble(drain);
}

enum sonde_error sonde_drain_preamble(struct sonde_drain *drain) {
    if (!is_current_run(drain->sonde, drain->run_id)) {
        return SONDE_ERROR_ARGUMENT;
    }
    drain->preamble_due = 0;
    return repeat_preamble_if_due(drain) ? SONDE_OK : SONDE_ERROR_SINK;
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

    sonde_io_table_publish(sonde);
    sonde_io_refresh(sonde, region->address, region->header_bytes + counter_table_bytes(sonde));
    // Twice in format 2, so that damage to one costs nothing.
    if (!emit_preamble(drain) || sonde_drain_preamble(drain) != SONDE_OK) {
        drain->bytes = 0; // a repeated call starts from nothing
        return SONDE_ERROR_SINK;
    }
    return SONDE_OK;
}

// ---------------------------------------------------------------- the trace

static uint64_t ring_address(const struct sonde_drain *drain) {
    return region_of(drain)->trace_address + blocks_to_bytes(drain->block) +
           ((uint32_t)drain->position % PAGE_BYTES);
}

// How much of `unread` lies in one piece within so many blocks.
static uint32_t piece_of(const struct sonde_drain *drain, uint64_t unread, uint32_t blocks) {
    blocks = smaller(blocks, region_of(drain)->trace_blocks - drain->block);
    uint32_t bytes = (blocks * PAGE_BYTES) - ((uint32_t)drain->position % PAGE_BYTES);
    return unread < bytes ? (uint32_t)unread : bytes;
}

// Emits the next bytes of the stream, and frees the blocks that this completes.
static bool emit_stream(struct sonde_drain *drain, uint32_t bytes) {
    if (!repeat_preamble_if_due(drain) ||
        !emit_chunk(drain, SONDE_CHUNK_KIND_TRACE, drain->position, ring_address(drain), bytes)) {
        return false;
    }
    drain->block += (((uint32_t)drain->position % PAGE_BYTES) + bytes) / PAGE_BYTES;
    if (drain->block == region_of(drain)->trace_blocks) {
        drain->block = 0;
    }
    drain->position = (drain->position + bytes) & POSITION_MASK;
    sonde_io_barrier(drain->sonde);
    sonde_io_write(drain->sonde, SONDE_TRACE_TAIL, (uint32_t)(drain->position / PAGE_BYTES));
    return true;
}

enum sonde_error sonde_drain_trace(struct sonde_drain *drain) {
    const struct sonde_region *region = region_of(drain);
    if (region->trace_blocks == 0) {
        return SONDE_ERROR_ABSENT;
    }
    uint64_t unread = (sonde_io_trace_head(drain->sonde) - drain->position) & POSITION_MASK;
    // More than the ring holds: someone has cleared the trace behind the driver's back.
    if (region->recorder || !is_current_run(drain->sonde, drain->run_id) ||
        unread > blocks_to_bytes(region->trace_blocks)) {
        return SONDE_ERROR_BAD_RING;
    }
    uint32_t refreshed = 0;
    while (unread != 0) {
        if (refreshed == 0) {
            refreshed = piece_of(drain, unread, MAX_CHUNK_BLOCKS);
            sonde_io_refresh(drain->sonde, ring_address(drain), refreshed);
        }
        uint32_t bytes = region->format == 1 ? refreshed : piece_of(drain, refreshed, 1);
        if (!emit_stream(drain, bytes)) {
            return SONDE_ERROR_SINK;
        }
        refreshed -= bytes;
        unread -= bytes;
    }
    return SONDE_OK;
}

// There is one only if a stop or abort found the ring full.
static bool emit_final_report(struct sonde_drain *drain) {
    const struct sonde *sonde = drain->sonde;
    if (!sonde->region.final_report) {
        return true;
    }
    uint32_t bytes = report_bytes(sonde);
    uint64_t address = sonde->region.trace_address - bytes;
    sonde_io_refresh(sonde, address, bytes);
    uint32_t sum = sonde_io_checksum_memory(sonde, drain->run_id, address, bytes - 4);
    bool is_there = sonde_io_load(sonde, address + bytes - 4) == (sum ^ seal_of(&sonde->region));
    return !is_there || emit_chunk(drain, SONDE_CHUNK_KIND_FINAL_REPORT, 0, address, bytes);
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
        if (error != SONDE_OK) {
            return error;
        }
        if (is_settled) {
            return emit_final_report(drain) ? sonde_drain_preamble(drain) : SONDE_ERROR_SINK;
        }
    } while (sonde_io_poll_again(drain->sonde, &polls));
    return SONDE_ERROR_TIMEOUT;
}

// ---------------------------------------------------------------- counter records

// Emits as many of `count` slots as one chunk takes, and returns that number, or 0 if the sink
// failed.
static uint32_t emit_slots(struct sonde_drain *drain, const struct sonde_area *area, uint32_t first,
                           uint32_t count) {
    const struct sonde_region *region = region_of(drain);
    uint32_t slots = count;
    if (region->format != 1) {
        slots = 1;
        while (slots < count &&
               sonde_io_multiply(area->stride, slots + 1) <= SONDE_DRAIN_CHUNK_BYTES) {
            slots++;
        }
    }
    uint32_t bytes = (uint32_t)sonde_io_multiply(area->stride, slots);
    uint64_t address = sonde_area_slot(area, first);
    uint32_t content =
        SONDE_CHUNK_KIND_RECORDS | AS_FIELD(area->index, SONDE_CHUNK_HEAD_CONTENT_AREA);
    bool is_taken = repeat_preamble_if_due(drain) &&
                    emit_chunk(drain, content, region->format == 1 ? 0 : address - region->address,
                               address, bytes);
    return is_taken ? slots : 0;
}

// With a FIFO, these are its sampler's oldest unread slots, and each chunk frees its own.
static enum sonde_error drain_slots(struct sonde_drain *drain, const struct sonde_area *area,
                                    uint32_t first, uint32_t count, struct sonde_fifo *fifo) {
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
    sonde_io_refresh(drain->sonde, address, bytes);
    while (count != 0) {
        uint32_t emitted = emit_slots(drain, area, first, count);
        if (emitted == 0) {
            return SONDE_ERROR_SINK;
        }
        if (fifo != NULL) {
            sonde_io_samples_release(fifo, emitted);
        }
        first += emitted;
        count -= emitted;
    }
    return SONDE_OK;
}

enum sonde_error sonde_drain_slots(struct sonde_drain *drain, const struct sonde_area *area,
                                   uint32_t first, uint32_t count) {
    return drain_slots(drain, area, first, count, NULL);
}

enum sonde_error sonde_drain_samples(struct sonde_drain *drain, struct sonde_fifo *fifo) {
    if (!fifo_is_open(fifo) || fifo->sample_area == NULL) {
        return SONDE_ERROR_ARGUMENT;
    }
    uint32_t status = sonde_io_read(fifo->sonde, fifo_register(fifo->index, SONDE_FIFO_STATUS));
    if (fifo->sample_overwrites && (status & SONDE_FIFO_STATUS_SAMPLING_MASK) != 0) {
        return SONDE_ERROR_BUSY;
    }
    enum sonde_error error = SONDE_OK;
    for (uint32_t unread = sonde_io_samples_unread(fifo); unread != 0 && error == SONDE_OK;) {
        uint32_t count = smaller(unread, fifo->sample_area->slots - fifo->sample_slot);
        error = drain_slots(drain, fifo->sample_area, fifo->sample_slot, count, fifo);
        unread -= count;
    }
    return error;
}
