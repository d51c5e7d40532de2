#include "trace_format.h"

#include <string.h>

bool sondelib_parse_sync(const struct sonde_capture *capture, const uint8_t *bytes,
                         struct sync_record *sync) {
    *sync = (struct sync_record){.block = load32(bytes),
                                 .skip = load16(bytes + 10) & 0xFFF,
                                 .events = load32(bytes + 4) | (uint64_t)load16(bytes + 8) << 32};
    return bytes[11] >> 4 == 0x5 && sync->skip % 4 == 0 && sync->skip <= MAX_PACKET_BYTES &&
           checksum_holds(capture->header.run_id, bytes, SYNC_BYTES);
}

static bool first_word_fits(const struct sonde_capture *capture, const uint8_t *packet) {
    unsigned words = load16(packet) & 0xFFF;
    enum sonde_capture_reason reason = packet_reason(packet);
    if (packet[3] >> 4 != 0xA)
        return false;
    if (reason == SONDE_CAPTURE_REPORT)
        return words == 7 + 8 * capture->header.parameters.trace_sources;
    return reason >= SONDE_CAPTURE_FULL && reason <= SONDE_CAPTURE_FLUSHED && words >= 4 &&
           words <= MAX_PACKET_WORDS;
}

bool sondelib_read_packet(struct trace_stream *stream, uint64_t position, struct raw_packet *raw) {
    const uint8_t *p = stream_peek(stream, position, 4);
    if (!p || !first_word_fits(stream->capture, p))
        return false;
    unsigned beat = stream->capture->header.parameters.axi_data_width / 8;
    unsigned room = BLOCK_BYTES - position % BLOCK_BYTES;
    raw->words = load16(p) & 0xFFF;
    raw->bytes = (4 * raw->words + 4 + beat - 1) & ~(beat - 1);
    unsigned span = raw->bytes > room ? raw->bytes + SYNC_BYTES : raw->bytes;
    raw->position = position;
    raw->end = position + span;
    raw->data = p = stream_peek(stream, position, span);
    if (p && raw->bytes > room) {
        memcpy(raw->joined, p, room);
        memcpy(raw->joined + room, p + room + SYNC_BYTES, raw->bytes - room);
        raw->data = raw->joined;
    }
    return p;
}

static void parse_report(const struct raw_packet *raw, struct sonde_capture_report *report) {
    const uint8_t *tail = raw->data + 4 * (size_t)(raw->words - 3);
    *report = (struct sonde_capture_report){.time = load_time(raw->data + 8),
                                            .trigger_time = load_time(tail),
                                            .causes = load32(tail + 8)};
    if (report->causes & SONDE_CAPTURE_CAUSE_DROP)
        report->first_drop_time =
            excess(report->time, (uint32_t)(report->time - load32(raw->data + 4)));
    struct sonde_capture_totals *totals = report->source;
    for (const uint8_t *p = raw->data + 16; p < tail; p += 32, totals++) {
        *totals =
            (struct sonde_capture_totals){load64(p), load64(p + 8), load64(p + 16), load64(p + 24)};
        report->all.offered += totals->offered;
        report->all.dropped += totals->dropped;
        report->all.filtered += totals->filtered;
        report->all.out_of_range += totals->out_of_range;
    }
}

// The header of one lap before the body of another can pass the checksum if the two differ in
// `words` alone; see docs/format.md. The padding then holds data, or an event lies in the padding.
static bool padding_is_zero(const struct raw_packet *raw) {
    for (size_t at = 4 * (size_t)raw->words; at + 4 < raw->bytes; at += 4)
        if (load32(raw->data + at))
            return false;
    return true;
}

static bool is_padding(const struct entries *entries, uint64_t previous_time) {
    return entries->time < previous_time && load32(entries->at) == 0;
}

bool sondelib_check_packet(const struct sonde_capture *capture, const struct raw_packet *raw,
                           struct sonde_decode_packet *packet,
                           struct sonde_capture_report *report) {
    uint32_t seed = capture->header.run_id ^ (uint32_t)(raw->position / BLOCK_BYTES) ^
                    (uint32_t)(raw->position % BLOCK_BYTES) << 20;
    if (!checksum_holds(seed, raw->data, raw->bytes) || !padding_is_zero(raw))
        return false;
    *packet = (struct sonde_decode_packet){.position = raw->position,
                                           .words = raw->words,
                                           .reason = packet_reason(raw->data),
                                           .channel = raw->data[2],
                                           .event_class = raw->data[3] & 0xF};
    if (packet->reason == SONDE_CAPTURE_REPORT) {
        parse_report(raw, report);
        packet->report = report;
        packet->first_time = packet->last_time = report->time;
        return true;
    }
    struct entries entries = entries_of(raw->data, raw->words);
    if (raw->data[7] >> 4 != 0xF || !entries_find_event(&entries))
        return false;
    packet->first_time = entries.time;
    do {
        if (is_padding(&entries, packet->last_time))
            return false;
        packet->events++;
        packet->last_time = entries.time;
    } while (entries_next_event(&entries));
    return entries.at == entries.end;
}
