// The bytes of the trace stream by position, whether they lie in a ring or in chunks.
#ifndef SONDE_TRACE_STREAM_H
#define SONDE_TRACE_STREAM_H

#include "capture_internal.h"

struct trace_stream {
    struct sonde_capture *capture;
    size_t read_ahead; // bytes to fetch beyond those asked for
    uint64_t position; // of data[0]
    size_t bytes;
    // For chunks: the last one found, and the stream position reached before it.
    struct extent extent;
    uint64_t extent_serves_from;
    struct chunk_cursor cursor;
    struct window window;
    uint8_t data[65536];
};

// Finds the first bytes that the file has at or after `position`.
bool sondelib_stream_extent(struct trace_stream *stream, uint64_t position, struct extent *extent);
const uint8_t *sondelib_stream_fetch(struct trace_stream *stream, uint64_t position, size_t bytes);

// NULL if the file lacks some of these bytes. Valid until the next call.
static inline const uint8_t *stream_peek(struct trace_stream *stream, uint64_t position,
                                         size_t bytes) {
    if (position >= stream->position && position + bytes <= stream->position + stream->bytes)
        return stream->data + (position - stream->position);
    return sondelib_stream_fetch(stream, position, bytes);
}

#endif
