// Sync records, packets and their entries.
#ifndef SONDE_TRACE_FORMAT_H
#define SONDE_TRACE_FORMAT_H

#include "sonde_decode.h"
#include "trace_stream.h"

enum { MAX_PACKET_WORDS = 512, MAX_PACKET_BYTES = 4 * MAX_PACKET_WORDS + 16 };

struct sync_record {
    uint32_t block, skip;
    uint64_t events;
};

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
    uint8_t joined[MAX_PACKET_BYTES];
};

// Reads what looks like a packet by its first word.
bool sondelib_read_packet(struct trace_stream *stream, uint64_t position, struct raw_packet *raw);
// Checks its checksum and its entries, and describes it. `report` is filled if it is one.
bool sondelib_check_packet(const struct sonde_capture *capture, const struct raw_packet *raw,
                           struct sonde_decode_packet *packet, struct sonde_capture_report *report);

static inline enum sonde_capture_reason packet_reason(const uint8_t *packet) {
    return (enum sonde_capture_reason)(packet[1] >> 4);
}

// Whether the packets before this report hold exactly the events accepted before its time.
static inline bool report_is_flush(const struct sonde_capture_report *report) {
    return report->causes &
           (SONDE_CAPTURE_CAUSE_FLUSH | SONDE_CAPTURE_CAUSE_ERROR | SONDE_CAPTURE_CAUSE_STOP);
}

// Steps through the events of a packet.
struct entries {
    const uint8_t *at, *end;
    uint64_t time; // of the event at `at`
};

static inline struct entries entries_of(const uint8_t *packet, size_t words) {
    return (struct entries){packet + 4, packet + 4 * words, 0};
}

// Moves over time entries to a whole event. Where there is none, `at == end` unless the packet is
// malformed.
static inline bool entries_find_event(struct entries *e) {
    while (e->at < e->end) {
        uint32_t word = load32(e->at);
        unsigned length = word >> 28;
        size_t left = (size_t)(e->end - e->at) / 4;
        if (length <= SONDE_CAPTURE_MAX_PAYLOAD) {
            e->time = (e->time & ~UINT64_C(0xFFFF)) | (word & 0xFFFF);
            return length < left;
        }
        if (length != 0xF || left < 2)
            return false;
        e->time = (uint64_t)(word & 0xFFFFFF) << 16 | (uint64_t)load16(e->at + 4) << 40;
        e->at += 8;
    }
    return false;
}

static inline unsigned entries_source(const struct entries *e) {
    return e->at[3] & 0xF;
}

static inline unsigned entries_payload_words(const struct entries *e) {
    return e->at[3] >> 4;
}

static inline bool entries_next_event(struct entries *e) {
    e->at += 4 + 4 * entries_payload_words(e);
    return entries_find_event(e);
}

#endif
