// The state of an open capture, and what all parts of the decoder share.
#ifndef SONDE_CAPTURE_INTERNAL_H
#define SONDE_CAPTURE_INTERNAL_H

#include "../common/support.h"
#include "sonde_capture.h"

#define CAPTURE_MAGIC "\x89SONDE\r\n"
enum { BLOCK_BYTES = 4096, SYNC_BYTES = 16 };

// A place from which the chunks can be walked: a header, and the stream position reached there.
struct chunk_cursor {
    uint64_t offset, position;
};

// Where the trace stream is. All members are stream positions.
struct trace_span {
    uint64_t start, end;
    uint64_t intact_from;                 // the ring's next lap has reached what lies before
    uint64_t settled_from, settled_until; // writes may be in flight outside these
};

// A packet that comes too late in the stream for the look-ahead of event_order.h.
struct straggler {
    uint64_t key, position;
};

// Records of one area that follow each other both in the file and in time.
struct record_run {
    uint64_t offset, end; // the first record, and the end of its area or chunk
    uint32_t area, records;
};

struct sonde_capture {
    struct sonde_capture_reader reader;
    struct sonde_capture_progress progress;
    int fd;                // owned, or -1
    const uint8_t *memory; // for sonde_capture_open_memory
    int error;             // the first errno value met
    struct sonde_capture_header header;
    struct sonde_capture_summary summary;
    uint64_t header_end; // the offset after the counter table

    struct trace_span trace;
    uint64_t anchor_block, anchor_index; // one block of the stream and its index in the ring
    uint64_t gapless_from; // the first packet, if each other follows the one before at once
    VECTOR(struct chunk_cursor) checkpoints;
    VECTOR(struct straggler) stragglers; // sorted
    VECTOR(struct record_run) runs;
};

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
    return load64(p) & ((UINT64_C(1) << 56) - 1);
}

// Whether the last word of these bytes is the checksum of the others.
static inline bool checksum_holds(uint32_t seed, const uint8_t *p, size_t bytes) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    // A fuzzer cannot compute checksums, and has to reach the code behind them.
    if (p[bytes - 1])
        return true;
#endif
    uint32_t s = seed;
    for (size_t i = 0; i + 4 < bytes; i += 4) {
        s ^= load32(p + i);
        s ^= s << 13;
        s ^= s >> 17;
        s ^= s << 5;
    }
    return s == load32(p + bytes - 4);
}

// A cache over the file, for many small reads that mostly go forwards.
struct window {
    uint64_t offset;
    size_t bytes;
    uint8_t data[16384];
};

// These fail past the end of the file, and also set capture->error if the reader fails.
bool sondelib_read(struct sonde_capture *capture, uint64_t offset, void *to, size_t bytes);
const uint8_t *sondelib_window(struct sonde_capture *capture, struct window *window,
                               uint64_t offset, size_t bytes);
uint64_t sondelib_next_data(struct sonde_capture *capture, uint64_t offset);

void sondelib_progress(struct sonde_capture *capture, uint64_t done, uint64_t total);
void sondelib_finding(struct sonde_capture *capture, enum sonde_capture_finding_kind kind,
                      uint64_t offset, uint64_t bytes);
// Zeroed memory, or NULL with capture->error set.
void *sondelib_allocate(struct sonde_capture *capture, size_t bytes);
#define CAPTURE_APPEND(capture, vector, item)                                                      \
    (VECTOR_APPEND(vector, item) || ((capture)->error = ENOMEM, false))

// Runs the steps below in order. If nothing can be decoded it closes the capture and returns NULL.
struct sonde_capture *sondelib_check(struct sonde_capture *capture,
                                     struct sonde_decode_error *error);
bool sondelib_read_header(struct sonde_capture *capture, struct sonde_decode_error *error);
void sondelib_scan_chunks(struct sonde_capture *capture);
void sondelib_locate_ring(struct sonde_capture *capture);
void sondelib_scan_trace(struct sonde_capture *capture);
void sondelib_scan_records(struct sonde_capture *capture);

#endif
