#include "trace_format.h"

#include <string.h>

#define SAME_REASON(name) ((int)SONDE_CAPTURE_##name == (int)SONDE_REASON_##name)
_Static_assert(SAME_REASON(FULL) && SAME_REASON(EVICTED) && SAME_REASON(ERROR) &&
                   SAME_REASON(AGED) && SAME_REASON(FLUSHED) && SAME_REASON(REPORT),
               "the public header has the format's reasons");

bool sondelib_parse_sync(const struct sonde_capture *capture, const uint8_t *bytes,
                         struct sync_record *sync) {
    *sync =
        (struct sync_record){.block = load32(bytes + SONDE_SYNC_BLOCK),
                             .skip = FIELD(bytes, SONDE_SYNC_LAST, SKIP),
                             .events = load32(bytes + SONDE_SYNC_EVENTS_LO) |
                                       (uint64_t)FIELD(bytes, SONDE_SYNC_LAST, EVENTS_HI) << 32};
    return looks_like_sync(bytes) && sync->skip % 4 == 0 && sync->skip <= MAX_PACKET_BYTES &&
           run_checksum_holds(capture, bytes, SYNC_BYTES);
}

static bool start_fits(const struct sonde_capture *capture, const uint8_t *packet) {
    enum { FEWEST_WORDS = 1 + SONDE_TIME_ENTRY_WORDS + 1 };
    uint32_t header = load32(packet);
    unsigned words = BITS(header, SONDE_PACKET_WORDS), reason = BITS(header, SONDE_PACKET_REASON);
    bool compressed = BITS(header, SONDE_PACKET_COMPRESSED);
    if (!looks_like_packet(packet))
        return false;
    if (reason == SONDE_REASON_REPORT)
        return !compressed && 4 * words + CHECKSUM_BYTES == report_bytes(capture);
    if (reason < SONDE_REASON_FULL || reason > SONDE_REASON_FLUSHED)
        return false;
    if (compressed)
        return is_format_2(capture) && words >= 2 && words <= MAX_COMPRESSED_WORDS;
    return words >= FEWEST_WORDS && words <= MAX_PACKET_WORDS &&
           BITS(load32(packet + 4), SONDE_ENTRY_KIND) == SONDE_ENTRY_KIND_TIME;
}

unsigned sondelib_packet_bytes(const struct sonde_capture *capture, const uint8_t *start) {
    unsigned beat = beat_bytes(capture), words = BITS(load32(start), SONDE_PACKET_WORDS);
    return start_fits(capture, start) ? (4 * words + CHECKSUM_BYTES + beat - 1) & ~(beat - 1) : 0;
}

bool sondelib_measure_packet(const struct sonde_capture *capture, const uint8_t *bytes,
                             uint64_t position, struct raw_packet *raw) {
    unsigned room = BLOCK_BYTES - position % BLOCK_BYTES;
    uint8_t start[8];
    memcpy(start, bytes, 4);
    memcpy(start + 4, bytes + (room == 4 ? 4 + SYNC_BYTES : 4), 4);
    raw->bytes = sondelib_packet_bytes(capture, start);
    raw->words = BITS(load32(start), SONDE_PACKET_WORDS);
    raw->position = position;
    raw->end = position + raw->bytes + (raw->bytes > room ? SYNC_BYTES : 0);
    return raw->bytes;
}

void sondelib_join_packet(const uint8_t *bytes, struct raw_packet *raw) {
    unsigned room = BLOCK_BYTES - raw->position % BLOCK_BYTES;
    raw->data = bytes;
    if (raw->bytes > room) {
        memcpy(raw->joined, bytes, room);
        memcpy(raw->joined + room, bytes + room + SYNC_BYTES, raw->bytes - room);
        raw->data = raw->joined;
    }
}

bool sondelib_read_packet(struct trace_stream *stream, uint64_t position, struct raw_packet *raw) {
    const uint8_t *p = stream_peek(stream, position, start_bytes(position));
    if (!p || !looks_like_packet(p) || !sondelib_measure_packet(stream->capture, p, position, raw))
        return false;
    p = stream_peek(stream, position, raw->end - position);
    if (p)
        sondelib_join_packet(p, raw);
    return p;
}

uint32_t sondelib_packet_place(const struct sonde_capture *capture, const uint8_t *data,
                               unsigned bytes) {
    uint32_t run_id = capture->header.run_id;
    return run_id ^ (is_format_2(capture) ? seal_of(run_id, data, bytes) : seed_of(data, bytes));
}

bool sondelib_packet_is_sealed(const struct sonde_capture *capture, const struct raw_packet *raw) {
    uint32_t run_id = capture->header.run_id;
    uint32_t key = run_id ^ place_of(placed_word(capture, raw));
    return is_format_2(capture) ? checksum_holds(run_id, key, raw->data, raw->bytes)
                                : checksum_holds(key, 0, raw->data, raw->bytes);
}

bool sondelib_unpack(const struct sonde_capture *capture, struct raw_packet *raw) {
    raw->plain = raw->data;
    raw->plain_words = raw->words;
    if (BITS(load32(raw->data), SONDE_PACKET_COMPRESSED)) {
        unsigned room = excess(capture->header.parameters.trace_buffer_bytes, CHECKSUM_BYTES) / 4;
        raw->plain = raw->expanded;
        raw->plain_words = sondelib_expand(raw->data, raw->words, raw->expanded,
                                           (unsigned)min64(room, MAX_PACKET_WORDS));
    }
    return raw->plain_words > 1;
}

static void parse_report(const struct raw_packet *raw, struct sonde_capture_report *report) {
    const uint8_t *tail = raw->data + 4 * (size_t)raw->words - SONDE_REPORT_TAIL_BYTES;
    *report = (struct sonde_capture_report){
        .time = load_time(raw->data + SONDE_REPORT_HEAD_TIME_LO),
        .trigger_time = load_time(tail + SONDE_REPORT_TAIL_TRIGGER_TIME_LO),
        .causes = load32(tail + SONDE_REPORT_TAIL_CAUSES)};
    uint32_t since_drop = (uint32_t)report->time - load32(raw->data + SONDE_REPORT_HEAD_DROP_TIME);
    if (report->causes & SONDE_CAPTURE_CAUSE_DROP)
        report->first_drop_time = excess(report->time, since_drop);
    struct sonde_capture_totals *totals = report->source;
    for (const uint8_t *p = raw->data + SONDE_REPORT_HEAD_BYTES; p < tail;
         p += SONDE_REPORT_SOURCE_BYTES, totals++) {
        *totals = (struct sonde_capture_totals){
            load64(p + SONDE_REPORT_SOURCE_OFFERED), load64(p + SONDE_REPORT_SOURCE_DROPPED),
            load64(p + SONDE_REPORT_SOURCE_FILTERED), load64(p + SONDE_REPORT_SOURCE_OUT_OF_RANGE)};
        report->all.offered += totals->offered;
        report->all.dropped += totals->dropped;
        report->all.filtered += totals->filtered;
        report->all.out_of_range += totals->out_of_range;
    }
}

// In format 1, the header of one lap before the body of another can pass the checksum if the two
// differ in `words` alone; see docs/format.md. The padding then holds data, or an event lies in it.
static bool padding_is_zero(const struct raw_packet *raw) {
    size_t used = 4 * (size_t)raw->words;
    return all_zero(raw->data + used, raw->bytes - CHECKSUM_BYTES - used);
}

static bool is_padding(const struct entries *entries, uint64_t previous_time) {
    return entries->time < previous_time && load32(entries->at) == 0;
}

bool sondelib_describe_packet(const struct sonde_capture *capture, struct raw_packet *raw,
                              struct sonde_decode_packet *packet,
                              struct sonde_capture_report *report) {
    bool may_be_torn = !is_format_2(capture);
    if ((may_be_torn && !padding_is_zero(raw)) || !sondelib_unpack(capture, raw))
        return false;
    uint32_t header = load32(raw->data);
    *packet = (struct sonde_decode_packet){.position = raw->position,
                                           .words = raw->words,
                                           .plain_words = raw->plain_words,
                                           .reason = packet_reason(raw->data),
                                           .channel = (uint8_t)BITS(header, SONDE_PACKET_CHANNEL),
                                           .event_class = BITS(header, SONDE_PACKET_CLASS)};
    if (packet->reason == SONDE_CAPTURE_REPORT) {
        parse_report(raw, report);
        packet->report = report;
        packet->first_time = packet->last_time = report->time;
        return true;
    }
    struct entries entries = entries_of(raw);
    if (BITS(load32(entries.at), SONDE_ENTRY_KIND) != SONDE_ENTRY_KIND_TIME ||
        !entries_find_event(&entries))
        return false;
    packet->first_time = entries.time;
    do {
        if (may_be_torn && is_padding(&entries, packet->last_time))
            return false;
        packet->events++;
        packet->last_time = entries.time;
    } while (entries_next_event(&entries));
    return entries.at == entries.end;
}
