// Walks the chunks of a chunked capture.
#ifndef SONDE_CHUNKS_H
#define SONDE_CHUNKS_H

#include "capture_internal.h"

enum chunk_kind { CHUNK_UNKNOWN, CHUNK_TRACE, CHUNK_RECORDS };

struct chunk {
    enum chunk_kind kind;
    bool guessed; // its header is damaged
    unsigned area;
    uint64_t position;      // of trace data; bytes that an earlier chunk holds too are left out
    uint64_t offset, bytes; // the data that the file really has
    uint64_t cut;           // bytes that lie beyond the end of the file
};

// Reads the chunk at `cursor` and moves past it. False at the end of the file.
bool sondelib_next_chunk(struct sonde_capture *capture, struct window *window,
                         struct chunk_cursor *cursor, struct chunk *chunk);

#endif
