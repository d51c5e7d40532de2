// Walks the chunks of a chunked capture.
#ifndef SONDE_CHUNKS_H
#define SONDE_CHUNKS_H

#include "capture_internal.h"

// Beside the kinds of the format: a capture header with its counter table, and the bytes before
// the first header of any kind.
enum { CHUNK_UNKNOWN = 0, CHUNK_PREAMBLE = 0x10000, CHUNK_LEAD_IN };

struct chunk {
    unsigned kind, area;
    // Of trace data, where bytes that an earlier chunk holds too are left out. Of records, their
    // offset in the region.
    uint64_t position;
    uint64_t offset;
    uint64_t length; // as its header says
    uint64_t bytes;  // of those, the ones that the file has before `next`
    uint64_t next;   // the next whole header, or the end of the file
};

// Reads the chunk at `cursor`, which starts as zero, and moves past it. False at the end.
bool sondelib_next_chunk(struct sonde_capture *capture, struct window *window,
                         struct chunk_cursor *cursor, struct chunk *chunk);

// *Stray* bytes lie between a chunk and the next header: text, a chunk whose header is damaged, or
// the end of a chunk to which bytes were added.
static inline uint64_t stray_offset(const struct chunk *chunk) {
    return chunk->offset + chunk->bytes;
}

// Whether the chunk has its length, with at most text behind it.
bool sondelib_chunk_fits(struct sonde_capture *capture, struct window *window,
                         const struct chunk *chunk);

#endif
