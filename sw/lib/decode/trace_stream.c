#include "trace_stream.h"
#include "chunks.h"

#include <string.h>

// What is left of it from `position` on.
static struct extent extent_from(struct extent extent, uint64_t position) {
    uint64_t skip = excess(position, extent.position);
    return (struct extent){extent.position + skip, extent.bytes - skip, extent.offset + skip};
}

static bool ring_extent(const struct sonde_capture *capture, uint64_t position,
                        struct extent *extent) {
    const struct sonde_capture_header *header = &capture->header;
    uint64_t blocks = header->ring_blocks, ring_bytes = blocks * BLOCK_BYTES;
    uint64_t present = min64(ring_bytes, excess(capture->size, header->ring_offset));
    if (!present)
        return false;
    uint64_t shift = capture->anchor_index + blocks - capture->anchor_block % blocks;
    uint64_t in_ring = (position + shift * BLOCK_BYTES) % ring_bytes;
    if (in_ring >= present) {
        position += ring_bytes - in_ring;
        in_ring = 0;
    }
    *extent = (struct extent){position, present - in_ring, header->ring_offset + in_ring};
    return true;
}

static struct chunk_cursor last_checkpoint(const struct sonde_capture *capture, uint64_t position) {
    size_t low = 0, high = capture->checkpoints.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (capture->checkpoints.items[middle].position <= position)
            low = middle;
        else
            high = middle;
    }
    return capture->checkpoints.items[low];
}

static bool chunk_extent(struct trace_stream *stream, uint64_t position, struct extent *extent) {
    struct sonde_capture *capture = stream->capture;
    if (!capture->checkpoints.count || position >= capture->trace.end)
        return false;
    if (!stream->extent.bytes || position < stream->extent_serves_from ||
        position > stream->cursor.position) {
        stream->cursor = last_checkpoint(capture, position);
        stream->extent = (struct extent){0};
    }
    while (position >= stream->extent.position + stream->extent.bytes) {
        struct chunk chunk;
        uint64_t reached = stream->cursor.position;
        if (!sondelib_next_chunk(capture, &stream->window, &stream->cursor, &chunk))
            return false;
        if (chunk.kind == SONDE_CHUNK_KIND_TRACE && chunk.bytes) {
            stream->extent = (struct extent){chunk.position, chunk.bytes, chunk.offset};
            stream->extent_serves_from = reached;
        }
    }
    *extent = extent_from(stream->extent, position);
    return true;
}

static bool piece_extent(const struct sonde_capture *capture, uint64_t position,
                         struct extent *extent) {
    const struct extent *pieces = capture->pieces.items;
    size_t low = 0, high = capture->pieces.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pieces[middle].position + pieces[middle].bytes <= position)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < capture->pieces.count)
        *extent = extent_from(pieces[low], position);
    return low < capture->pieces.count;
}

// Pieces take the place of a whole ring, but only of those chunks that need it.
bool sondelib_stream_extent(struct trace_stream *stream, uint64_t position, struct extent *extent) {
    const struct sonde_capture *capture = stream->capture;
    if (!capture->header.chunked)
        return (capture->pieces.count ? piece_extent : ring_extent)(capture, position, extent);
    struct extent piece;
    if (!piece_extent(capture, position, &piece))
        return chunk_extent(stream, position, extent);
    if (piece.position == position || !chunk_extent(stream, position, extent) ||
        piece.position <= extent->position)
        *extent = piece;
    else
        extent->bytes = min64(extent->bytes, piece.position - extent->position);
    return true;
}

static bool read_extent(struct trace_stream *stream, uint64_t offset, uint8_t *to, size_t bytes) {
    if (!stream->capture->header.chunked || bytes > BLOCK_BYTES)
        return sondelib_read(stream->capture, offset, to, bytes);
    // A small chunk has most likely come into the window with its header.
    const uint8_t *cached = sondelib_window(stream->capture, &stream->window, offset, bytes);
    if (cached)
        memcpy(to, cached, bytes);
    return cached;
}

const uint8_t *sondelib_stream_fetch(struct trace_stream *stream, uint64_t position, size_t bytes) {
    struct sonde_capture *capture = stream->capture;
    size_t wanted = min64(bytes + stream->read_ahead, sizeof stream->data);
    stream->position = position;
    stream->bytes = 0;
    while (stream->bytes < wanted) {
        struct extent extent;
        uint64_t next = position + stream->bytes;
        if (!sondelib_stream_extent(stream, next, &extent) || extent.position != next)
            break;
        size_t part = min64(wanted - stream->bytes, extent.bytes);
        if (!read_extent(stream, extent.offset, stream->data + stream->bytes, part))
            break;
        stream->bytes += part;
    }
    if (stream->read_ahead)
        sondelib_progress(capture, excess(position, capture->trace.start),
                          excess(capture->trace.end, capture->trace.start));
    return stream->bytes >= bytes ? stream->data : NULL;
}
