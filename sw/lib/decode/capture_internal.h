// The state of an open capture, and what all parts of the decoder share. Offsets count from the
// capture's first byte, until they are handed to the user.
#ifndef SONDE_CAPTURE_INTERNAL_H
#define SONDE_CAPTURE_INTERNAL_H

#include "layout.h"

enum {
    MAX_REPORT_BYTES = 32 + SONDE_REPORT_SOURCE_BYTES * SONDE_CAPTURE_MAX_SOURCES,
    MAX_NOTES = 256
};

// A place from which the chunks can be walked: a header, and the stream position reached there.
struct chunk_cursor {
    uint64_t offset, position;
};

// Stream bytes that lie side by side in the file.
struct extent {
    uint64_t position, bytes, offset;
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
    uint64_t address;     // that the first record had on the bus, or NO_ADDRESS
    uint32_t area, records;
};
#define NO_ADDRESS UINT64_MAX

struct sonde_capture {
    struct storage *storage;
    uint64_t base, size; // the capture's part of it
    struct sonde_capture_progress progress;
    int error; // the first errno value met
    struct sonde_capture_header header;
    struct sonde_capture_summary summary;
    uint64_t header_offset, header_end; // the latter is after the counter table

    uint64_t notes_offset, notes_bytes, notes_kept_bytes;
    size_t notes;
    struct sonde_capture_note note[MAX_NOTES];
    bool final_report_reserved, final_report_found;
    bool final_report_counts; // and comes as the last packet
    uint8_t final_report[MAX_REPORT_BYTES];

    struct trace_span trace;
    uint64_t anchor_block, anchor_index; // one block of the stream and its index in the ring
    uint64_t gapless_from;        // the first packet, if each other follows the one before at once
    int64_t shift;                // bytes added to a dump, less those lost, up to its last packet
    bool displaced;               // some of a dump's stream is not where its header puts it
    VECTOR(struct extent) pieces; // where mend.c found the stream instead; sorted and apart
    VECTOR(struct chunk_cursor) checkpoints;
    VECTOR(struct straggler) stragglers; // sorted
    VECTOR(struct record_run) runs;
};

static inline bool is_format_2(const struct sonde_capture *capture) {
    return capture->header.format_version == 2;
}

// For what the hardware seals with no place: a counter record, a sync record, the final report.
static inline bool run_checksum_holds(const struct sonde_capture *capture, const uint8_t *p,
                                      size_t bytes) {
    uint32_t run_id = capture->header.run_id;
    return checksum_holds(run_id, is_format_2(capture) ? run_id : 0, p, bytes);
}

// How far lost or added bytes may have moved a part of a dump.
static inline uint64_t dump_slack(const struct sonde_capture *capture) {
    uint64_t size = capture->size, region = capture->header.region_bytes;
    return BLOCK_BYTES + min64(excess(size, region) + excess(region, size), 1 << 20);
}

// Keeps a search linear in a file full of false headers. Each one that fails adds its bytes to a
// debt, moving on pays it off, and candidates are passed over while it is high.
struct effort {
    uint64_t debt, reached;
};
enum { MAX_DEBT = 65536, REPAID_A_BYTE = 2 };

static inline bool effort_allows(struct effort *effort, uint64_t place, bool is_likely) {
    effort->debt = excess(effort->debt, REPAID_A_BYTE * excess(place, effort->reached));
    effort->reached = place;
    return effort->debt < (is_likely ? 2 * MAX_DEBT : MAX_DEBT);
}

// A cache over the file, for many small reads that mostly go forwards.
struct window {
    uint64_t offset;
    size_t bytes;
    uint8_t data[16384];
};

// These fail past the end of the capture, and also set capture->error if the reader fails.
bool sondelib_read(struct sonde_capture *capture, uint64_t offset, void *to, size_t bytes);
const uint8_t *sondelib_window_fill(struct sonde_capture *capture, struct window *window,
                                    uint64_t offset, size_t bytes);
static inline const uint8_t *sondelib_window(struct sonde_capture *capture, struct window *window,
                                             uint64_t offset, size_t bytes) {
    if (offset >= window->offset && bytes <= excess(window->bytes, offset - window->offset))
        return window->data + (offset - window->offset);
    return sondelib_window_fill(capture, window, offset, bytes);
}
uint64_t sondelib_next_data(struct sonde_capture *capture, uint64_t offset);
// The first offset from `offset` on that holds `byte`, or `end`.
uint64_t sondelib_find_byte(struct sonde_capture *capture, struct window *window, uint64_t offset,
                            uint64_t end, uint8_t byte);

void sondelib_progress(struct sonde_capture *capture, uint64_t done, uint64_t total);
void sondelib_finding(struct sonde_capture *capture, enum sonde_capture_finding_kind kind,
                      uint64_t offset, uint64_t bytes);
// Adds the bytes to an earlier finding of this kind, if there is one.
void sondelib_finding_once(struct sonde_capture *capture, enum sonde_capture_finding_kind kind,
                           uint64_t offset, uint64_t bytes);
// Zeroed memory, or NULL with capture->error set.
void *sondelib_allocate(struct sonde_capture *capture, size_t bytes);
#define CAPTURE_APPEND(capture, vector, item)                                                      \
    (VECTOR_APPEND(vector, item) || ((capture)->error = ENOMEM, false))

// Runs the steps below. If nothing can be decoded it closes the capture and returns NULL.
struct sonde_capture *sondelib_check(struct sonde_capture *capture,
                                     struct sonde_decode_error *error);
bool sondelib_read_header(struct sonde_capture *capture, struct sonde_decode_error *error);
// A damaged entry is left as it was, and gets a finding if `explain` is set.
void sondelib_read_counter_table(struct sonde_capture *capture, uint64_t offset, bool explain);
void sondelib_scan_chunks(struct sonde_capture *capture);
void sondelib_find_ring(struct sonde_capture *capture);
// Sets the span of the trace, given the ring's newest block.
void sondelib_bound_ring(struct sonde_capture *capture, uint64_t newest);
// Looks for the stream where it should not be. True if it has set `pieces` and the span.
bool sondelib_mend(struct sonde_capture *capture, bool flushed);
void sondelib_scan_trace(struct sonde_capture *capture);
void sondelib_scan_records(struct sonde_capture *capture);

// notes.c. Each takes what is whole between two offsets. The first returns the bytes of that.
uint64_t sondelib_find_notes(struct sonde_capture *capture, uint64_t offset, uint64_t end);
void sondelib_find_final_report(struct sonde_capture *capture, uint64_t offset, uint64_t end);
// Both, in a dump.
void sondelib_scan_notes(struct sonde_capture *capture);

#endif
