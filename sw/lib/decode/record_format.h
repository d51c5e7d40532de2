// Counter records in the slots of an area.
#ifndef SONDE_RECORD_FORMAT_H
#define SONDE_RECORD_FORMAT_H

#include "chunks.h"
#include "sonde_decode.h"

enum { SERIES = 2 * SONDE_CAPTURE_MAX_FIFOS };

// The length of a record that starts at `offset` and has at most `room` bytes, or 0 if none can.
size_t sondelib_record_bytes(struct sonde_capture *capture, struct window *window, uint64_t offset,
                             uint64_t room);
// Fills all of `record` but its area and values, and returns its bytes. NULL if it is not whole.
const uint8_t *sondelib_read_record(struct sonde_capture *capture, struct window *window,
                                    uint64_t offset, uint64_t room,
                                    struct sonde_decode_record *record);

// Where the first slot of a chunk was on the bus, if that is sure.
uint64_t sondelib_chunk_address(struct sonde_capture *capture, struct window *window,
                                const struct chunk *chunk);

static inline unsigned record_series(const struct sonde_decode_record *record) {
    return 2 * record->fifo + record->sample;
}

// Orders records of the same time in format 1, which an external timebase can give.
static inline uint64_t record_tie(const struct sonde_decode_record *record) {
    return (uint64_t)record_series(record) << 32 | record->sequence;
}

// How many records of format 2 come between two, if they are near. Negative if `to` is earlier.
static inline int order_step(uint16_t from, uint16_t to) {
    return (int16_t)(to - from);
}

#endif
