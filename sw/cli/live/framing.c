// Finds the ends of a drain's headers and chunks (docs/format.md), among console text and noise.
#include "listener.h"
#include "sonde_io.h"

#include <string.h>

// A longer chunk, which only format 1 can have, is passed on as it comes.
enum { LONGEST_HELD = 4 << 20, MOST_HEADER_BYTES = SONDE_HEADER_BYTES + 4096 };

static uint32_t word_at(const uint8_t *bytes, size_t offset) {
    uint32_t word;
    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

// Summing a structure's checksum too gives 0.
static bool is_sealed(const uint8_t *bytes, size_t size, uint32_t sum) {
    for (size_t offset = 0; offset < size; offset += 4)
        sum = sonde_io_checksum(sum, word_at(bytes, offset));
    return sum == 0;
}

static bool may_begin(const uint8_t *bytes, size_t size, uint32_t magic) {
    return memcmp(bytes, &magic, min_of(size, sizeof magic)) == 0;
}

// These give the length of what begins here, or a length that will tell more, or 0.

static size_t header_length(const uint8_t *bytes, size_t size) {
    if (size < SONDE_HEADER_BYTES)
        return SONDE_HEADER_BYTES;
    size_t length = word_at(bytes, SONDE_HEADER_LENGTH);
    if (length <= SONDE_HEADER_BYTES || length > MOST_HEADER_BYTES || length % 4)
        return 0;
    if (size < length)
        return length;
    size_t counters = word_at(bytes, SONDE_HEADER_PARAMETERS) & UINT16_MAX;
    return is_sealed(bytes, length, SONDE_HEADER_SEED) ? length + 4 * counters : 0;
}

static size_t chunk_length(const uint8_t *bytes, size_t size, uint32_t run_id) {
    if (size < SONDE_CHUNK_HEAD_BYTES)
        return SONDE_CHUNK_HEAD_BYTES;
    size_t length = word_at(bytes, SONDE_CHUNK_HEAD_LENGTH);
    return is_sealed(bytes, SONDE_CHUNK_HEAD_BYTES, run_id) && length <= LONGEST_HELD
               ? SONDE_CHUNK_HEAD_BYTES + length
               : 0;
}

size_t framing_advance(struct framing *framing, const uint8_t *bytes, size_t size) {
    size_t at = 0;
    while (at < size) {
        const uint8_t *start = bytes + at;
        size_t left = size - at, length = 0;
        bool is_header = may_begin(start, left, SONDE_HEADER_SIGNATURE_LO_VALUE);
        if (is_header)
            length = header_length(start, left);
        else if (framing->has_header && may_begin(start, left, SONDE_CHUNK_HEAD_MAGIC_VALUE))
            length = chunk_length(start, left, framing->run_id);
        if (length > left)
            break;
        if (length && is_header) {
            framing->has_header = true;
            framing->run_id = word_at(start, SONDE_HEADER_RUN_ID);
        }
        framing->pieces += length != 0;
        at += length ? length : 1;
    }
    return at;
}
