// Words, fields and checksums of docs/format.md, over the constants of rtl/sonde_format.rdl.
#ifndef SONDE_LAYOUT_H
#define SONDE_LAYOUT_H

#include "../../driver/sonde_format.h"
#include "../common/support.h"

#define SIGNATURE "\x89SONDE\r\n"
enum {
    SIGNATURE_BYTES = sizeof SIGNATURE - 1,
    CHECKSUM_BYTES = 4,
    BLOCK_BYTES = SONDE_BLOCK_BYTES,
    SYNC_BYTES = SONDE_SYNC_BYTES,
    MAX_HEADER_BYTES = SONDE_HEADER_BYTES + SONDE_MAX_AREAS * SONDE_AREA_BYTES + CHECKSUM_BYTES
};

// Block numbers wrap at 2^32, and positions with them.
#define POSITION_RANGE ((uint64_t)BLOCK_BYTES << 32)

static inline uint32_t load16(const uint8_t *p) {
    return p[0] | (uint32_t)p[1] << 8;
}

static inline uint32_t load32(const uint8_t *p) {
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline uint64_t load64(const uint8_t *p) {
    return load32(p) | (uint64_t)load32(p + 4) << 32;
}

static inline uint64_t load_time(const uint8_t *p) {
    return load64(p) & ((UINT64_C(1) << SONDE_TIME_BITS) - 1);
}

static inline void store32(uint8_t *p, uint32_t word) {
    p[0] = (uint8_t)word;
    p[1] = (uint8_t)(word >> 8);
    p[2] = (uint8_t)(word >> 16);
    p[3] = (uint8_t)(word >> 24);
}

// BITS(word, SONDE_PACKET_REASON), and FIELD(the structure's bytes, SONDE_SYNC_LAST, SKIP).
#define BITS(word, name) (((word)&name##_MASK) >> name##_LSB)
#define FIELD(bytes, word, name) BITS(load32((bytes) + (word)), word##_##name)

static inline uint32_t checksum_step(uint32_t s) {
    s ^= s << SONDE_CHECKSUM_SHIFT_1;
    s ^= s >> SONDE_CHECKSUM_SHIFT_2;
    return s ^ s << SONDE_CHECKSUM_SHIFT_3;
}

static inline uint32_t checksum_step_back(uint32_t s) {
    for (unsigned shift = SONDE_CHECKSUM_SHIFT_3; shift < 32; shift *= 2)
        s ^= s << shift;
    for (unsigned shift = SONDE_CHECKSUM_SHIFT_2; shift < 32; shift *= 2)
        s ^= s >> shift;
    for (unsigned shift = SONDE_CHECKSUM_SHIFT_1; shift < 32; shift *= 2)
        s ^= s << shift;
    return s;
}

// The seal with which the last word of these bytes is the checksum of the others.
static inline uint32_t seal_of(uint32_t seed, const uint8_t *p, size_t bytes) {
    uint32_t s = seed;
    for (size_t i = 0; i + CHECKSUM_BYTES < bytes; i += 4)
        s = checksum_step(s ^ load32(p + i));
    return s ^ load32(p + bytes - CHECKSUM_BYTES);
}

// Likewise the seed, if there is no seal.
static inline uint32_t seed_of(const uint8_t *p, size_t bytes) {
    uint32_t s = load32(p + bytes - CHECKSUM_BYTES);
    for (size_t i = bytes - CHECKSUM_BYTES; i; i -= 4)
        s = checksum_step_back(s) ^ load32(p + i - 4);
    return s;
}

static inline bool checksum_holds(uint32_t seed, uint32_t seal, const uint8_t *p, size_t bytes) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    // A fuzzer cannot compute checksums, and has to reach the code behind them.
    if (p[bytes - 1])
        return true;
#endif
    return seal_of(seed, p, bytes) == seal;
}

// These take SONDE_HEADER_BYTES.
static inline size_t header_bytes(const uint8_t *header) {
    return SONDE_HEADER_BYTES + SONDE_AREA_BYTES * FIELD(header, SONDE_HEADER_COUNTS, AREAS) +
           CHECKSUM_BYTES;
}

// With the counter table. COUNTERS is the first parameter.
static inline size_t preamble_bytes(const uint8_t *header) {
    return header_bytes(header) + 4 * (size_t)load16(header + SONDE_HEADER_PARAMETERS);
}

static inline bool header_is_plausible(const uint8_t *header) {
    return load32(header + SONDE_HEADER_SIGNATURE_LO) == SONDE_HEADER_SIGNATURE_LO_VALUE &&
           load32(header + SONDE_HEADER_SIGNATURE_HI) == SONDE_HEADER_SIGNATURE_HI_VALUE &&
           header_bytes(header) <= MAX_HEADER_BYTES &&
           header_bytes(header) == load32(header + SONDE_HEADER_LENGTH);
}

// This takes all the bytes of a plausible header.
static inline bool header_is_whole(const uint8_t *header) {
    return header_is_plausible(header) &&
           checksum_holds(SONDE_HEADER_SEED, 0, header, header_bytes(header));
}

static inline bool chunk_header_is_whole(const uint8_t *chunk, uint32_t run_id) {
    return load32(chunk + SONDE_CHUNK_HEAD_MAGIC) == SONDE_CHUNK_HEAD_MAGIC_VALUE &&
           checksum_holds(run_id, 0, chunk, SONDE_CHUNK_HEAD_BYTES);
}

#endif
