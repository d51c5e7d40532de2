#include "chunks.h"

#include <string.h>

enum { HEADER_BYTES = 24, CHECKPOINT_BYTES = 4096 };

// Block numbers wrap at 2^32, and positions with them.
#define POSITION_RANGE (UINT64_C(1) << 44)

static bool header_is_valid(const struct sonde_capture *capture, const uint8_t *header) {
    return memcmp(header, "CHNK", 4) == 0 &&
           checksum_holds(capture->header.run_id, header, HEADER_BYTES);
}

static uint64_t find_header(struct sonde_capture *capture, struct window *window, uint64_t offset) {
    for (const uint8_t *p; (p = sondelib_window(capture, window, offset, HEADER_BYTES)); offset++)
        if (header_is_valid(capture, p))
            return offset;
    return capture->reader.size;
}

static void place_trace(struct chunk_cursor *cursor, struct chunk *chunk, uint64_t position) {
    uint64_t ahead = (position - cursor->position) % POSITION_RANGE;
    if (ahead >= POSITION_RANGE / 2 && cursor->position) {
        uint64_t repeated = min64(POSITION_RANGE - ahead, chunk->bytes);
        chunk->offset += repeated;
        chunk->bytes -= repeated;
        ahead = 0;
    }
    if (cursor->position + ahead > UINT64_MAX / 4)
        chunk->bytes = 0;
    chunk->position = cursor->position + ahead;
    if (chunk->bytes)
        cursor->position = chunk->position + chunk->bytes;
}

bool sondelib_next_chunk(struct sonde_capture *capture, struct window *window,
                         struct chunk_cursor *cursor, struct chunk *chunk) {
    const uint8_t *header = sondelib_window(capture, window, cursor->offset, HEADER_BYTES);
    if (!header)
        return false;
    unsigned kind = load16(header + 4);
    uint64_t position = load64(header + 8), bytes = load32(header + 16);
    *chunk = (struct chunk){.guessed = !header_is_valid(capture, header),
                            .area = load16(header + 6),
                            .offset = cursor->offset + HEADER_BYTES};
    if (chunk->guessed) {
        // The data behind a damaged header may still be whole. A wrong guess invents nothing,
        // since every packet is valid at one position only.
        uint64_t next = find_header(capture, window, cursor->offset + 1);
        chunk->offset = min64(chunk->offset, next);
        bytes = next - chunk->offset;
        if (kind != CHUNK_RECORDS && position == cursor->position)
            kind = CHUNK_TRACE;
        position = cursor->position;
    }
    chunk->bytes = min64(bytes, capture->reader.size - chunk->offset);
    chunk->cut = bytes - chunk->bytes;
    cursor->offset = chunk->offset + chunk->bytes;
    if (kind == CHUNK_TRACE) {
        chunk->kind = CHUNK_TRACE;
        place_trace(cursor, chunk, position);
    } else if (kind == CHUNK_RECORDS && chunk->area < capture->header.areas) {
        chunk->kind = CHUNK_RECORDS;
    }
    return true;
}

// Chunks can be as small as one packet, so only some are indexed.
void sondelib_scan_chunks(struct sonde_capture *capture) {
    struct window window = {0};
    struct chunk_cursor cursor = {capture->header_end, 0};
    struct chunk chunk;
    uint64_t next_checkpoint = 0;
    for (struct chunk_cursor before = cursor;
         sondelib_next_chunk(capture, &window, &cursor, &chunk); before = cursor) {
        if (chunk.guessed)
            sondelib_finding(capture, SONDE_CAPTURE_BAD_CHUNK, before.offset, 0);
        if (chunk.cut)
            sondelib_finding(capture, SONDE_CAPTURE_TRUNCATED, cursor.offset, chunk.cut);
        if (chunk.kind != CHUNK_TRACE || !chunk.bytes)
            continue;
        if (!before.position)
            capture->trace.start = chunk.position;
        else if (chunk.position > before.position)
            sondelib_finding(capture, SONDE_CAPTURE_MISSING_CHUNK, before.offset,
                             chunk.position - before.position);
        if (before.offset >= next_checkpoint) {
            if (!CAPTURE_APPEND(capture, capture->checkpoints, before))
                return;
            next_checkpoint = before.offset + CHECKPOINT_BYTES;
        }
    }
    if (cursor.offset < capture->reader.size)
        sondelib_finding(capture, SONDE_CAPTURE_TRUNCATED, capture->reader.size, 0);
    // The driver drains only what memory has acknowledged, so nothing is in flight.
    capture->trace.end = cursor.position;
    capture->trace.settled_until = UINT64_MAX;
}
