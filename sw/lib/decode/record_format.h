// Counter records in the slots of an area.
#ifndef SONDE_RECORD_FORMAT_H
#define SONDE_RECORD_FORMAT_H

#include "capture_internal.h"
#include "sonde_decode.h"

enum { RECORD_MAGIC = 0xC5, AREA_SAMPLES = 2, SERIES = 2 * SONDE_CAPTURE_MAX_FIFOS };

// Fills all of `record` but its values, and returns its bytes. NULL if the slot at `offset` holds
// no whole record before `end`.
const uint8_t *sondelib_read_record(struct sonde_capture *capture, struct window *window,
                                    unsigned area, uint64_t offset, uint64_t end,
                                    struct sonde_decode_record *record);

static inline unsigned record_series(const struct sonde_decode_record *record) {
    return 2 * record->fifo + record->sample;
}

// Orders records of the same time, which an external timebase can give.
static inline uint64_t record_tie(const struct sonde_decode_record *record) {
    return (uint64_t)record_series(record) << 32 | record->sequence;
}

#endif
