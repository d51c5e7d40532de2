// Sync records, packets and their entries.
#ifndef SONDE_TRACE_FORMAT_H
#define SONDE_TRACE_FORMAT_H

#include "sonde_decode.h"
#include "trace_stream.h"

enum {
    MAX_PACKET_WORDS = 512,
    MAX_COMPRESSED_WORDS = MAX_PACKET_WORDS / 8 * 9,
    MAX_PACKET_BYTES = 4 * MAX_COMPRESSED_WORDS + 16
};

static inline unsigned beat_bytes(const struct sonde_capture *capture) {
    return capture->header.parameters.axi_data_width / 8;
}

static inline unsigned report_bytes(const struct sonde_capture *capture) {
    return SONDE_REPORT_HEAD_BYTES + SONDE_REPORT_TAIL_BYTES + CHECKSUM_BYTES +
           SONDE_REPORT_SOURCE_BYTES * capture->header.parameters.trace_sources;
}

// How much of the stream can be on its way to memory.
static inline uint64_t in_flight_bytes(const struct sonde_capture *capture) {
    const struct sonde_capture_parameters *p = &capture->header.parameters;
    uint64_t packet = p->trace_buffer_bytes;
    if (capture->header.compressed)
        packet += packet / 8;
    return (p->axi_max_outstanding + 1) * max64(packet, report_bytes(capture));
}

struct sync_record {
    uint32_t block, skip;
    uint64_t events;
};

static inline bool looks_like_sync(const uint8_t *bytes) {
    return FIELD(bytes, SONDE_SYNC_LAST, MAGIC) == SONDE_SYNC_LAST_MAGIC;
}

bool sondelib_parse_sync(const struct sonde_capture *capture, const uint8_t *bytes,
                         struct sync_record *sync);

static inline uint64_t after_any_sync(uint64_t position) {
    return position % BLOCK_BYTES ? position : position + SYNC_BYTES;
}

// A packet's bytes, without the sync record that may interrupt it.
struct raw_packet {
    uint64_t position, end;
    unsigned words, bytes;
    const uint8_t *data;
    // Its header and entries as they were before any compression; see sondelib_unpack.
    unsigned plain_words;
    const uint8_t *plain;
    uint8_t joined[MAX_PACKET_BYTES], expanded[4 * MAX_PACKET_WORDS];
};

static inline bool looks_like_packet(const uint8_t *bytes) {
    return BITS(load32(bytes), SONDE_PACKET_MAGIC) == SONDE_PACKET_MAGIC;
}

static inline enum sonde_capture_reason packet_reason(const uint8_t *packet) {
    return (enum sonde_capture_reason)BITS(load32(packet), SONDE_PACKET_REASON);
}

// The stream bytes that hold the first two words of a packet at this position.
static inline size_t start_bytes(uint64_t position) {
    return (position + 4) % BLOCK_BYTES ? 8 : 8 + SYNC_BYTES;
}

// The length of a packet that starts with these two words, or 0 if none can.
unsigned sondelib_packet_bytes(const struct sonde_capture *capture, const uint8_t *start);
// Reads what looks like a packet by its start. The two steps of that are for bytes from elsewhere:
// the first takes `start_bytes`, and the second all up to `raw->end`.
bool sondelib_read_packet(struct trace_stream *stream, uint64_t position, struct raw_packet *raw);
bool sondelib_measure_packet(const struct sonde_capture *capture, const uint8_t *bytes,
                             uint64_t position, struct raw_packet *raw);
void sondelib_join_packet(const uint8_t *bytes, struct raw_packet *raw);

static inline uint32_t place_of(uint64_t position) {
    return (uint32_t)(position / BLOCK_BYTES) ^ (uint32_t)(position % BLOCK_BYTES)
                                                    << SONDE_PLACE_OFFSET_LSB;
}

// The position of the word whose place enters a packet's checksum.
static inline uint64_t placed_word(const struct sonde_capture *capture,
                                   const struct raw_packet *raw) {
    return is_format_2(capture) ? raw->end - CHECKSUM_BYTES : raw->position;
}

// The place of that word with which the checksum holds. Any bytes have one.
uint32_t sondelib_packet_place(const struct sonde_capture *capture, const uint8_t *data,
                               unsigned bytes);
bool sondelib_packet_is_sealed(const struct sonde_capture *capture, const struct raw_packet *raw);

// Fills `plain`. False if the packet is compressed and corrupt.
bool sondelib_unpack(const struct sonde_capture *capture, struct raw_packet *raw);
// Returns the words that it has put into `plain`, or 0.
unsigned sondelib_expand(const uint8_t *packet, unsigned words, uint8_t *plain,
                         unsigned most_words);
// Unpacks it, checks its entries, and describes it. `report` is filled if it is one.
bool sondelib_describe_packet(const struct sonde_capture *capture, struct raw_packet *raw,
                              struct sonde_decode_packet *packet,
                              struct sonde_capture_report *report);

// Whether the packets before this report hold exactly the events accepted before its time.
static inline bool report_is_flush(const struct sonde_capture_report *report) {
    uint32_t flushes =
        SONDE_CAPTURE_CAUSE_FLUSH | SONDE_CAPTURE_CAUSE_ERROR | SONDE_CAPTURE_CAUSE_STOP;
    return report->causes & flushes && !(report->causes & SONDE_CAPTURE_CAUSE_OVERFLOW);
}

// Steps through the events of an unpacked packet.
struct entries {
    const uint8_t *at, *end;
    uint64_t time; // of the event at `at`
};

static inline struct entries entries_of(const struct raw_packet *raw) {
    return (struct entries){raw->plain + 4, raw->plain + 4 * (size_t)raw->plain_words, 0};
}

// Moves over time entries to a whole event. Where there is none, `at == end` unless the packet is
// malformed.
static inline bool entries_find_event(struct entries *e) {
    while (e->at < e->end) {
        uint32_t word = load32(e->at);
        unsigned kind = BITS(word, SONDE_ENTRY_KIND);
        size_t left = (size_t)(e->end - e->at) / 4;
        if (kind <= SONDE_MAX_PAYLOAD_WORDS) {
            e->time = (e->time & ~(uint64_t)SONDE_ENTRY_TIME_MASK) | BITS(word, SONDE_ENTRY_TIME);
            return kind < left;
        }
        if (kind != SONDE_ENTRY_KIND_TIME || left < SONDE_TIME_ENTRY_WORDS)
            return false;
        uint64_t high = FIELD(e->at, SONDE_TIME_ENTRY_HI, EPOCH);
        uint64_t epoch =
            high << SONDE_TIME_ENTRY_LO_EPOCH_WIDTH | FIELD(e->at, SONDE_TIME_ENTRY_LO, EPOCH);
        e->time = epoch << SONDE_ENTRY_TIME_WIDTH;
        e->at += SONDE_TIME_ENTRY_BYTES;
    }
    return false;
}

static inline unsigned entries_source(const struct entries *e) {
    return BITS(load32(e->at), SONDE_ENTRY_SOURCE);
}

static inline unsigned entries_payload_words(const struct entries *e) {
    return BITS(load32(e->at), SONDE_ENTRY_KIND);
}

static inline bool entries_next_event(struct entries *e) {
    e->at += 4 + 4 * (size_t)entries_payload_words(e);
    return entries_find_event(e);
}

#endif
