#include "trace_walk.h"

#include <stdlib.h>

struct sonde_decode_packets *sondelib_walk_open(struct sonde_capture *capture, enum walk_mode mode,
                                                uint64_t start) {
    struct sonde_decode_packets *walk = sondelib_allocate(capture, sizeof *walk);
    if (!walk)
        return NULL;
    walk->mode = mode;
    walk->position = start;
    walk->block = walk->bad_sync = walk->hole = NO_POSITION;
    walk->anchored = start == 0 && capture->trace.intact_from == 0;
    walk->in_step = walk->anchored || mode == WALK_TRUST;
    walk->stream.capture = capture;
    walk->stream.read_ahead = sizeof walk->stream.data;
    return walk;
}

struct sonde_decode_packets *sonde_decode_packets_open(struct sonde_capture *capture) {
    return sondelib_walk_open(capture, WALK_CHECK, capture->trace.start);
}

void sonde_decode_packets_close(struct sonde_decode_packets *packets) {
    free(packets);
}

uint64_t sondelib_walk_offset(struct sonde_decode_packets *walk, uint64_t position) {
    struct extent extent;
    if (sondelib_stream_extent(&walk->stream, position, &extent) && extent.position == position)
        return extent.offset;
    return walk->stream.capture->size;
}

static void explain(struct sonde_decode_packets *walk, enum sonde_capture_finding_kind kind,
                    uint64_t position, uint64_t bytes) {
    struct sonde_capture *capture = walk->stream.capture;
    const struct trace_span *trace = &capture->trace;
    if (walk->mode != WALK_EXPLAIN || position < trace->intact_from)
        return;
    if (position >= trace->settled_until || position + bytes <= trace->settled_from)
        kind = SONDE_CAPTURE_IN_FLIGHT;
    bool is_kept = capture->summary.findings < SONDE_CAPTURE_MAX_FINDINGS;
    sondelib_finding(capture, kind, is_kept ? sondelib_walk_offset(walk, position) : 0, bytes);
}

// The stream has proved to go on at `position`, so what was invalid before it is not its end.
static void explain_up_to(struct sonde_decode_packets *walk, uint64_t position) {
    if (walk->bad_sync < position)
        explain(walk, SONDE_CAPTURE_BAD_SYNC, walk->bad_sync, SYNC_BYTES);
    if (walk->hole < position && !walk->hole_is_absent)
        explain(walk, SONDE_CAPTURE_BAD_PACKET, walk->hole, position - walk->hole);
    walk->bad_sync = walk->hole = NO_POSITION;
    walk->hole_is_absent = false;
}

// The hardware says that `events` events came before `position`.
static void reconcile(struct sonde_decode_packets *walk, uint64_t events, uint64_t position) {
    bool is_overtaken = position < walk->stream.capture->trace.intact_from;
    if (is_overtaken || !walk->anchored || walk->passed_lap_gap)
        walk->overwritten = max64(walk->overwritten, excess(events, walk->decoded + walk->lost));
    if (is_overtaken)
        return;
    walk->anchored = true;
    walk->passed_lap_gap = false;
    uint64_t known = walk->overwritten + walk->decoded;
    if (events < known)
        explain(walk, SONDE_CAPTURE_INCONSISTENT, position, 0);
    walk->lost = max64(walk->lost, excess(events, known));
}

static void lose_step(struct sonde_decode_packets *walk) {
    if (walk->in_step && walk->hole == NO_POSITION &&
        walk->position >= walk->stream.capture->trace.intact_from)
        walk->hole = walk->position;
    walk->in_step = false;
}

// Moves to the next byte that the file has, and over the holes of a sparse file.
static void skip_nothingness(struct sonde_decode_packets *walk) {
    struct sonde_capture *capture = walk->stream.capture;
    struct extent extent;
    if (!sondelib_stream_extent(&walk->stream, walk->position, &extent)) {
        walk->position = capture->trace.end;
        return;
    }
    uint64_t zeros =
        min64(sondelib_next_data(capture, extent.offset) - extent.offset, extent.bytes);
    walk->hole_is_absent |= extent.position > walk->position;
    walk->passed_lap_gap |= extent.position > walk->position && capture->summary.lapped;
    walk->position = (extent.position + zeros - zeros % BLOCK_BYTES + 3) / 4 * 4;
}

static void enter_block(struct sonde_decode_packets *walk) {
    walk->block = walk->position / BLOCK_BYTES;
    uint64_t start = walk->block * BLOCK_BYTES;
    walk->position = max64(walk->position, start + SYNC_BYTES);
    const uint8_t *bytes = stream_peek(&walk->stream, start, SYNC_BYTES);
    struct sync_record sync;
    if (bytes && sondelib_parse_sync(walk->stream.capture, bytes, &sync) &&
        sync.block == (uint32_t)walk->block) {
        walk->last_sync = start;
        reconcile(walk, sync.events, start);
        if (!walk->in_step && start + SYNC_BYTES + sync.skip >= walk->position) {
            walk->position = start + SYNC_BYTES + sync.skip;
            walk->in_step = true;
        }
        return;
    }
    if (bytes && walk->hole == NO_POSITION && walk->bad_sync == NO_POSITION)
        walk->bad_sync = start;
    if (!walk->in_step)
        skip_nothingness(walk);
}

static void step_over_bad_bytes(struct sonde_decode_packets *walk) {
    struct trace_stream *stream = &walk->stream;
    unsigned beat = beat_bytes(stream->capture);
    lose_step(walk);
    if (stream_peek(stream, walk->position, 4)) {
        walk->position += beat - walk->position % beat;
    } else {
        walk->position += 4;
        skip_nothingness(walk);
    }
}

static void accept_packet(struct sonde_decode_packets *walk) {
    if (walk->hole != NO_POSITION || walk->bad_sync != NO_POSITION)
        explain_up_to(walk, walk->position);
    const struct sonde_capture_report *report = walk->packet.report;
    if (report && report_is_flush(report))
        reconcile(walk,
                  report->all.offered - report->all.dropped - report->all.filtered -
                      report->all.out_of_range,
                  walk->position);
    walk->packet.lost = walk->lost;
    walk->packet.overwritten = walk->overwritten;
    walk->packet.after_gap = walk->position != after_any_sync(walk->packet_end);
    walk->packet_end = walk->raw.end;
    walk->decoded += walk->packet.events;
    walk->position = walk->raw.end;
    walk->in_step = true;
    walk->hole_is_absent = false;
}

enum verdict { NO_PACKET, CORRUPT, WHOLE };

static enum verdict judge_packet(struct sonde_decode_packets *walk) {
    struct sonde_capture *capture = walk->stream.capture;
    struct raw_packet *raw = &walk->raw;
    if (!effort_allows(&walk->effort, walk->position, walk->in_step) ||
        !sondelib_read_packet(&walk->stream, walk->position, raw))
        return NO_PACKET;
    if (walk->mode == WALK_TRUST)
        return sondelib_unpack(capture, raw) ? WHOLE : NO_PACKET;
    if (sondelib_packet_is_sealed(capture, raw)) {
        if (sondelib_describe_packet(capture, raw, &walk->packet, &walk->report))
            return WHOLE;
        if (is_format_2(capture))
            return CORRUPT;
    }
    walk->effort.debt += raw->bytes;
    return NO_PACKET;
}

// Its checksum vouches for its length, and it cannot be in flight.
static void step_over_corrupt_packet(struct sonde_decode_packets *walk) {
    explain_up_to(walk, walk->position);
    if (walk->mode == WALK_EXPLAIN)
        sondelib_finding(walk->stream.capture, SONDE_CAPTURE_BAD_CONTENT,
                         sondelib_walk_offset(walk, walk->position), walk->raw.bytes);
    walk->position = walk->raw.end;
    walk->in_step = true;
}

bool sondelib_walk_to_final_report(struct sonde_decode_packets *walk) {
    struct sonde_capture *capture = walk->stream.capture;
    struct raw_packet *raw = &walk->raw;
    raw->position = after_any_sync(max64(walk->packet_end, capture->trace.intact_from));
    raw->end = walk->packet_end;
    raw->data = capture->final_report;
    raw->bytes = report_bytes(capture);
    raw->words = (raw->bytes - CHECKSUM_BYTES) / 4;
    return sondelib_describe_packet(capture, raw, &walk->packet, &walk->report);
}

static const struct sonde_decode_packet *give_final_report(struct sonde_decode_packets *walk) {
    if (!walk->stream.capture->final_report_counts || walk->final_report_given ||
        walk->mode == WALK_TRUST || !sondelib_walk_to_final_report(walk))
        return NULL;
    walk->final_report_given = true;
    walk->position = walk->raw.position;
    uint64_t lost = walk->lost;
    accept_packet(walk);
    walk->packet.after_gap = walk->lost > lost;
    return &walk->packet;
}

// Invalid bytes are damage up to this position, and beyond it only the stream's end. A drain sends
// nothing that is in flight, so its last packet may be cut off but not wrong.
static uint64_t proven_end(struct sonde_decode_packets *walk, uint64_t last_end) {
    struct sonde_capture *capture = walk->stream.capture;
    if (!capture->header.chunked || walk->hole == NO_POSITION)
        return max64(last_end, walk->last_sync);
    const uint8_t *start = stream_peek(&walk->stream, walk->hole, start_bytes(walk->hole));
    bool is_cut_off =
        !start || (looks_like_packet(start) &&
                   sondelib_measure_packet(capture, start, walk->hole, &walk->raw) &&
                   !stream_peek(&walk->stream, walk->hole, walk->raw.end - walk->hole));
    return is_cut_off ? walk->hole : capture->trace.end;
}

const struct sonde_decode_packet *sonde_decode_packets_next(struct sonde_decode_packets *packets) {
    struct sonde_decode_packets *walk = packets;
    struct sonde_capture *capture = walk->stream.capture;
    uint64_t last_end = walk->position;
    while (walk->position < capture->trace.end && !capture->error && !walk->final_report_given) {
        if (walk->position / BLOCK_BYTES != walk->block) {
            enter_block(walk);
            continue;
        }
        enum verdict verdict = judge_packet(walk);
        if (verdict == WHOLE) {
            accept_packet(walk);
            return &walk->packet;
        }
        (verdict == CORRUPT ? step_over_corrupt_packet : step_over_bad_bytes)(walk);
    }
    explain_up_to(walk, proven_end(walk, last_end));
    return capture->error ? NULL : give_final_report(walk);
}
