#include "chunks.h"

#include <string.h>

enum { CHECKPOINT_BYTES = 4096 };

// The bytes of a whole header at `offset`, with its kind, or NULL.
static const uint8_t *header_at(struct sonde_capture *capture, struct window *window,
                                uint64_t offset, unsigned *kind) {
    const uint8_t *p = sondelib_window(capture, window, offset, SONDE_CHUNK_HEAD_BYTES);
    if (!p)
        return NULL;
    *kind = CHUNK_PREAMBLE;
    if (offset == capture->header_offset)
        return p;
    if (p[0] == (uint8_t)SIGNATURE[0] && is_format_2(capture)) {
        size_t table = 4 * (size_t)capture->header.parameters.counters;
        size_t length = capture->header_end - capture->header_offset - table;
        p = sondelib_window(capture, window, offset, length);
        return p && header_bytes(p) == length && header_is_whole(p) &&
                       load32(p + SONDE_HEADER_RUN_ID) == capture->header.run_id
                   ? p
                   : NULL;
    }
    *kind = FIELD(p, SONDE_CHUNK_HEAD_CONTENT, KIND);
    return chunk_header_is_whole(p, capture->header.run_id) ? p : NULL;
}

static uint64_t find_header(struct sonde_capture *capture, struct window *window, uint64_t offset) {
    unsigned kind;
    for (const uint8_t *p; (p = sondelib_window(capture, window, offset, 1)); offset++) {
        if ((*p == (uint8_t)SONDE_CHUNK_HEAD_MAGIC_VALUE || *p == (uint8_t)SIGNATURE[0]) &&
            header_at(capture, window, offset, &kind))
            return offset;
        if (offset == window->offset)
            offset = max64(offset + 1, sondelib_next_data(capture, offset)) - 1;
    }
    return capture->size;
}

static void place_trace(struct chunk_cursor *cursor, struct chunk *chunk) {
    uint64_t ahead = (chunk->position - cursor->position) % POSITION_RANGE;
    if (ahead >= POSITION_RANGE / 2 && cursor->position) {
        uint64_t repeated = min64(POSITION_RANGE - ahead, chunk->length);
        uint64_t present = min64(repeated, chunk->bytes);
        chunk->offset += present;
        chunk->bytes -= present;
        chunk->length -= repeated;
        ahead = 0;
    }
    if (cursor->position + ahead > UINT64_MAX / 4)
        chunk->kind = CHUNK_UNKNOWN;
    chunk->position = cursor->position + ahead;
    if (chunk->length && chunk->kind == SONDE_CHUNK_KIND_TRACE)
        cursor->position = chunk->position + chunk->length;
}

static void read_chunk_header(const struct sonde_capture *capture, const uint8_t *header,
                              struct chunk *chunk) {
    chunk->area = FIELD(header, SONDE_CHUNK_HEAD_CONTENT, AREA);
    chunk->position = load64(header + SONDE_CHUNK_HEAD_POSITION);
    chunk->length = load32(header + SONDE_CHUNK_HEAD_LENGTH);
    chunk->offset += SONDE_CHUNK_HEAD_BYTES;
    if (chunk->kind == SONDE_CHUNK_KIND_RECORDS && chunk->area >= capture->header.areas)
        chunk->kind = CHUNK_UNKNOWN;
}

bool sondelib_next_chunk(struct sonde_capture *capture, struct window *window,
                         struct chunk_cursor *cursor, struct chunk *chunk) {
    if (cursor->offset >= capture->size || capture->error)
        return false;
    *chunk = (struct chunk){.offset = cursor->offset};
    const uint8_t *header = header_at(capture, window, cursor->offset, &chunk->kind);
    if (!header) {
        chunk->kind = CHUNK_LEAD_IN;
    } else if (chunk->kind == CHUNK_PREAMBLE) {
        chunk->length = 4 * (uint64_t)capture->header.parameters.counters;
        chunk->offset += capture->header_end - capture->header_offset - chunk->length;
    } else {
        read_chunk_header(capture, header, chunk);
    }
    unsigned kind;
    chunk->next = chunk->offset + chunk->length;
    if (chunk->next != capture->size && !header_at(capture, window, chunk->next, &kind))
        chunk->next = find_header(capture, window, chunk->offset);
    chunk->bytes = min64(chunk->length, chunk->next - chunk->offset);
    cursor->offset = chunk->next;
    if (chunk->kind == SONDE_CHUNK_KIND_TRACE)
        place_trace(cursor, chunk);
    return true;
}

static bool is_control(uint8_t byte) {
    return byte < ' ' && (byte < '\a' || byte > '\r') && byte != '\033';
}

// A line glitches as its sender reboots, but any chunk's header has more control characters.
static bool stray_is_text(struct sonde_capture *capture, struct window *window,
                          const struct chunk *chunk) {
    uint64_t bytes = chunk->next - stray_offset(chunk), controls = 0;
    uint64_t allowed = bytes < SONDE_CHUNK_HEAD_BYTES ? 0 : 3;
    for (uint64_t at = stray_offset(chunk); at < chunk->next && controls <= allowed; at++) {
        const uint8_t *p = sondelib_window(capture, window, at, 1);
        controls += !p || is_control(*p);
    }
    return controls <= allowed;
}

bool sondelib_chunk_fits(struct sonde_capture *capture, struct window *window,
                         const struct chunk *chunk) {
    return chunk->bytes == chunk->length && stray_is_text(capture, window, chunk);
}

static bool ends_within_header(struct sonde_capture *capture, struct window *window,
                               const struct chunk *chunk) {
    uint8_t magic[4];
    store32(magic, SONDE_CHUNK_HEAD_MAGIC_VALUE);
    uint64_t bytes = chunk->next - stray_offset(chunk);
    size_t compared = min64(bytes, sizeof magic);
    const uint8_t *p = sondelib_window(capture, window, stray_offset(chunk), compared);
    return chunk->next == capture->size && bytes < SONDE_CHUNK_HEAD_BYTES && p &&
           memcmp(p, magic, compared) == 0;
}

static void explain_length(struct sonde_capture *capture, struct window *window,
                           const struct chunk *chunk, bool fits) {
    uint64_t stray = chunk->next - stray_offset(chunk), missing = chunk->length - chunk->bytes;
    if (missing)
        sondelib_finding(
            capture, chunk->next == capture->size ? SONDE_CAPTURE_TRUNCATED : SONDE_CAPTURE_SHIFTED,
            chunk->next, missing);
    else if (!stray || chunk->kind == CHUNK_LEAD_IN)
        return;
    else if (ends_within_header(capture, window, chunk))
        sondelib_finding(capture, SONDE_CAPTURE_TRUNCATED, capture->size, 0);
    else if (fits)
        sondelib_finding_once(capture, SONDE_CAPTURE_TEXT, stray_offset(chunk), stray);
    else
        sondelib_finding(capture, SONDE_CAPTURE_BAD_CHUNK, stray_offset(chunk), 0);
}

static void read_format_2(struct sonde_capture *capture, const struct chunk *chunk, bool fits) {
    if (chunk->kind == CHUNK_PREAMBLE && fits)
        sondelib_read_counter_table(capture, chunk->offset, true);
    if (chunk->kind == SONDE_CHUNK_KIND_NOTE &&
        !sondelib_find_notes(capture, chunk->offset, chunk->next))
        sondelib_finding(capture, SONDE_CAPTURE_BAD_NOTE, chunk->offset, 0);
    if (chunk->kind == SONDE_CHUNK_KIND_FINAL_REPORT)
        sondelib_find_final_report(capture, chunk->offset, chunk->next);
    else if (!fits)
        sondelib_find_final_report(capture, stray_offset(chunk), chunk->next);
}

// Chunks can be as small as one packet, so only some are indexed.
void sondelib_scan_chunks(struct sonde_capture *capture) {
    struct window window = {0};
    struct chunk_cursor cursor = {0};
    struct chunk chunk;
    uint64_t next_checkpoint = 0;
    bool explained = false; // a gap in the trace would come as no news
    for (struct chunk_cursor before = cursor;
         sondelib_next_chunk(capture, &window, &cursor, &chunk); before = cursor) {
        if (chunk.kind == SONDE_CHUNK_KIND_TRACE && chunk.length) {
            if (!before.position)
                capture->trace.start = chunk.position;
            else if (chunk.position > before.position && !explained)
                sondelib_finding(capture, SONDE_CAPTURE_MISSING_CHUNK, before.offset,
                                 chunk.position - before.position);
            explained = false;
            if (before.offset >= next_checkpoint &&
                CAPTURE_APPEND(capture, capture->checkpoints, before))
                next_checkpoint = before.offset + CHECKPOINT_BYTES;
        }
        bool fits = sondelib_chunk_fits(capture, &window, &chunk);
        explained |= !fits;
        explain_length(capture, &window, &chunk, fits);
        if (is_format_2(capture))
            read_format_2(capture, &chunk, fits);
    }
    // The driver drains only what memory has acknowledged, so nothing is in flight.
    capture->trace.end = cursor.position;
    capture->trace.settled_until = UINT64_MAX;
}
