// Opening a capture: its header, what it holds, and what is missing from it.
// sonde_decode.h reads the events and counter records of an open capture.
#ifndef SONDE_CAPTURE_H
#define SONDE_CAPTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_CAPTURE_MAX_SOURCES 16
#define SONDE_CAPTURE_MAX_CHANNELS 256
#define SONDE_CAPTURE_MAX_CLASSES 16
#define SONDE_CAPTURE_MAX_PAYLOAD 8
#define SONDE_CAPTURE_MAX_COUNTERS 1024
#define SONDE_CAPTURE_MAX_FIFOS 8
#define SONDE_CAPTURE_MAX_AREAS 64
#define SONDE_CAPTURE_MAX_FINDINGS 256

// Why a call of this library failed: one line, without a newline.
struct sonde_decode_error {
    char message[512];
};

// In the order of the PARAMETER registers.
struct sonde_capture_parameters {
    unsigned counters, events_per_counter, inc_width, injection_fifos;
    unsigned trace_sources, trace_channels, trace_classes, trace_payload_words;
    unsigned trace_queue_depth, trace_buffers, trace_buffer_bytes;
    unsigned axi_data_width, axi_addr_width, axi_id_width, axi_max_burst, axi_max_outstanding;
    unsigned external_time;
};

struct sonde_capture_area {
    uint64_t offset;
    uint32_t slots, slot_bytes;
    uint32_t kind; // 1 copies, 2 sample ring
};

struct sonde_capture_counter {
    bool known; // false if its table entry is damaged or cut off
    uint8_t line, mode;
};

enum sonde_capture_note_kind {
    SONDE_CAPTURE_NOTE_NAMES = 1,    // a names file, with index 0
    SONDE_CAPTURE_NOTE_BUILD_ID = 2, // of the firmware of the core `index`
    SONDE_CAPTURE_NOTE_ADAPTER = 3   // an identity word, then the settings of instance `index`
};
#define SONDE_CAPTURE_ANY_CORE 0xFFFF

// What firmware put into a capture of format 2 to explain it.
struct sonde_capture_note {
    unsigned kind, index;
    size_t bytes;
    const uint8_t *data;
};

struct sonde_capture_header {
    unsigned format_version;
    bool chunked, recorder;
    uint32_t run_id, hardware_version;
    uint64_t rate_hz; // 0 if unknown
    uint64_t region_bytes, region_address;
    struct sonde_capture_parameters parameters;
    uint64_t ring_offset;
    uint32_t ring_blocks, first_block;
    unsigned areas;
    struct sonde_capture_area area[SONDE_CAPTURE_MAX_AREAS];
    struct sonde_capture_counter counter[SONDE_CAPTURE_MAX_COUNTERS];

    // Format 2.
    bool compressed;
    uint32_t features;                             // the FEATURES register
    bool reconfigured[SONDE_CAPTURE_MAX_COUNTERS]; // `counter` replaced a setting during the run
};

enum sonde_capture_reason {
    SONDE_CAPTURE_FULL = 1,
    SONDE_CAPTURE_EVICTED = 2,
    SONDE_CAPTURE_ERROR = 3,
    SONDE_CAPTURE_AGED = 4,
    SONDE_CAPTURE_FLUSHED = 5,
    SONDE_CAPTURE_REPORT = 7,
    SONDE_CAPTURE_REASONS = 8
};

// Bits of sonde_capture_report.causes.
enum sonde_capture_cause {
    SONDE_CAPTURE_CAUSE_DROP = 1 << 0,
    SONDE_CAPTURE_CAUSE_FLUSH = 1 << 1,
    SONDE_CAPTURE_CAUSE_ERROR = 1 << 2,
    SONDE_CAPTURE_CAUSE_TRIGGER = 1 << 3,
    SONDE_CAPTURE_CAUSE_STOP = 1 << 4,
    // A recorder of format 2 was overflowing: drops may be missing, and later events come before
    // it.
    SONDE_CAPTURE_CAUSE_OVERFLOW = 1 << 5,
    SONDE_CAPTURE_TRIGGER_INPUT = 1 << 8,
    SONDE_CAPTURE_TRIGGER_ERROR = 1 << 9,
    SONDE_CAPTURE_TRIGGER_COUNTER = 1 << 10,
    SONDE_CAPTURE_TRIGGER_SOFTWARE = 1 << 11
};

struct sonde_capture_totals {
    uint64_t offered, dropped, filtered, out_of_range;
};

// Running totals for all cycles before `time`.
struct sonde_capture_report {
    uint64_t time;
    uint64_t first_drop_time; // with SONDE_CAPTURE_CAUSE_DROP
    uint64_t trigger_time;    // with one of SONDE_CAPTURE_TRIGGER_*
    uint32_t causes;
    struct sonde_capture_totals source[SONDE_CAPTURE_MAX_SOURCES];
    struct sonde_capture_totals all;
};

enum sonde_capture_finding_kind {
    // What a dump of a running or hung system looks like. These are no damage.
    SONDE_CAPTURE_UNFLUSHED, // the trace does not end with a flush
    SONDE_CAPTURE_IN_FLIGHT, // bytes just before such an end are no packet yet
    // Damage. A failed bus write and a changed file leave the same bytes, so they share kinds.
    SONDE_CAPTURE_BAD_PACKET,
    SONDE_CAPTURE_BAD_SYNC,
    SONDE_CAPTURE_BAD_RECORD,
    SONDE_CAPTURE_BAD_HEADER,
    SONDE_CAPTURE_BAD_COUNTER_TABLE,
    SONDE_CAPTURE_BAD_CHUNK,
    SONDE_CAPTURE_MISSING_CHUNK,
    SONDE_CAPTURE_TRUNCATED,
    SONDE_CAPTURE_INCONSISTENT,
    SONDE_CAPTURE_SHIFTED,   // bytes were lost or added before this place
    SONDE_CAPTURE_OTHER_RUN, // an earlier run's packets pass for this run's, and are left out
    SONDE_CAPTURE_BAD_GZIP,
    SONDE_CAPTURE_BAD_NOTE,
    SONDE_CAPTURE_BAD_CONTENT, // a packet of format 2 has a valid checksum, but does not decode
    // No damage. Each is given once, with its first place.
    SONDE_CAPTURE_TEXT,  // console text among the chunks
    SONDE_CAPTURE_LAPPED // the hardware overwrote a ring while it was being dumped
};

struct sonde_capture_finding {
    enum sonde_capture_finding_kind kind;
    uint64_t offset; // in the file
    uint64_t bytes;  // 0 where no length applies
};

struct sonde_capture_summary {
    // With `flushed`: report.all.offered = events + overwritten + lost
    //                                    + report.all.dropped, .filtered and .out_of_range.
    uint64_t events, overwritten, lost;
    bool flushed;                   // no event follows the last report of a flush, error or stop
    uint64_t first_time, last_time; // of the decoded events
    uint64_t packets[SONDE_CAPTURE_REASONS];      // by reason
    uint64_t packet_words[SONDE_CAPTURE_REASONS]; // their `plain_words`, summed
    uint64_t stream_bytes;                        // ring bytes they span, all framing included
    struct sonde_capture_report report;           // the last one, or all zero

    uint64_t copies, samples; // whole counter records
    uint64_t samples_overwritten, samples_lost, ticks_missed;
    uint64_t first_record_time, last_record_time;

    bool damaged;      // some finding is damage
    uint64_t findings; // all of them; `finding` keeps the first SONDE_CAPTURE_MAX_FINDINGS
    struct sonde_capture_finding finding[SONDE_CAPTURE_MAX_FINDINGS];

    uint64_t gaps;     // places between two packets where the stream is missing
    bool lapped;       // a slow dump: the events of its gaps count as overwritten
    unsigned captures; // in the file, this one included
};

// Any storage that can be read at random, such as a simulator's sparse memory.
struct sonde_capture_reader {
    void *context;
    uint64_t size;
    // Fills `to` with bytes that lie inside `size`. Returns 0, or an errno value.
    int (*read)(void *context, uint64_t offset, void *to, size_t bytes);
    // Optional: the first offset from `offset` on that may be nonzero, or `size`.
    uint64_t (*next_data)(void *context, uint64_t offset);
};

// Told now and then which share of a pass over the capture is done, from 0 to 1.
struct sonde_capture_progress {
    void *context;
    void (*update)(void *context, double done);
};

struct sonde_capture;

// These check the whole capture once. They return NULL and fill `error` only if nothing can be
// decoded; damage shows in the summary. They take the first capture in the bytes, which may also be
// a listing, or have swapped words (docs/files.md). The storage must stay unchanged until the
// capture is closed; a file that does not is a failure. `progress` may be NULL. A listing, or a
// file that cannot seek, is first copied to an unnamed file in $TMPDIR. The caller keeps `fd`, and
// may close it at once.
struct sonde_capture *sonde_capture_open_file(const char *path, struct sonde_decode_error *error);
struct sonde_capture *sonde_capture_open_memory(const void *bytes, size_t size,
                                                struct sonde_decode_error *error);
struct sonde_capture *sonde_capture_open_fd(int fd, const struct sonde_capture_progress *progress,
                                            struct sonde_decode_error *error);
struct sonde_capture *sonde_capture_open_reader(const struct sonde_capture_reader *reader,
                                                const struct sonde_capture_progress *progress,
                                                struct sonde_decode_error *error);
// As sonde_capture_open_fd, but it also reads gzip, and any capture of a file that holds several.
// `number` counts from 1. This needs zlib: link as pkg-config says.
struct sonde_capture *sonde_capture_open_any(int fd, unsigned number,
                                             const struct sonde_capture_progress *progress,
                                             struct sonde_decode_error *error);
void sonde_capture_close(struct sonde_capture *capture);

const struct sonde_capture_header *sonde_capture_header(const struct sonde_capture *capture);
const struct sonde_capture_summary *sonde_capture_summary(const struct sonde_capture *capture);

// The latest note of this kind and index, or NULL. It lasts until the capture is closed.
const struct sonde_capture_note *sonde_capture_note(const struct sonde_capture *capture,
                                                    unsigned kind, unsigned index);
// Lists them, from 0 until it gives NULL.
const struct sonde_capture_note *sonde_capture_note_at(const struct sonde_capture *capture,
                                                       size_t number);

// NULL, or why reading failed (an I/O error, a changed file, or no memory). Check it when an
// iterator has ended.
const char *sonde_capture_failure(const struct sonde_capture *capture);

const char *sonde_capture_reason_name(enum sonde_capture_reason reason);
const char *sonde_capture_finding_text(enum sonde_capture_finding_kind kind);
bool sonde_capture_finding_is_damage(enum sonde_capture_finding_kind kind);

#ifdef __cplusplus
}
#endif
#endif
