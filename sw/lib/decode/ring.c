// Finds the oldest and the newest data of a trace ring.
#include "trace_walk.h"

#include <stdlib.h>

// Packets may be valid beyond the newest sync record, as far as writes can be in flight.
enum { LOOK_AHEAD_BLOCKS = 64 };

// Block numbers, made continuous across their wrap at 2^32.
struct sync_range {
    bool found;
    int64_t oldest, newest;
    uint64_t newest_index;
};

static void add_sync(struct sync_range *range, uint32_t number, uint64_t index) {
    int64_t block = number;
    if (range->found)
        block = range->newest + (int32_t)(number - (uint32_t)range->newest);
    if (!range->found || block < range->oldest)
        range->oldest = block;
    if (!range->found || block > range->newest) {
        range->newest = block;
        range->newest_index = index;
    }
    range->found = true;
}

static struct sync_range scan_syncs(struct sonde_capture *capture) {
    const struct sonde_capture_header *header = &capture->header;
    struct sync_range range = {0};
    for (uint64_t index = 0; index < header->ring_blocks; index++) {
        uint64_t offset = header->ring_offset + index * BLOCK_BYTES;
        uint8_t bytes[SYNC_BYTES];
        struct sync_record sync;
        if (!sondelib_read(capture, offset, bytes, sizeof bytes))
            break;
        if (sondelib_parse_sync(capture, bytes, &sync))
            add_sync(&range, sync.block, index);
        else if (load64(bytes + SONDE_SYNC_LAST) == 0)
            index += excess((sondelib_next_data(capture, offset) - offset) / BLOCK_BYTES, 1);
        if (index % 1024 == 0)
            sondelib_progress(capture, index, header->ring_blocks);
    }
    if (range.oldest < 0)
        range.newest += INT64_C(1) << 32;
    return range;
}

// In format 1 the packets of a run pass for those of other blocks under a neighbouring run id.
// Until the ring has wrapped, they may lie behind the newest sync record of this run.
struct suspicion {
    bool neighbour_seen; // a sync record has such an id
    uint64_t flush_time;
    uint64_t time[SONDE_CAPTURE_MAX_CHANNELS][SONDE_CAPTURE_MAX_CLASSES]; // the latest of each
};

// Whether the ids differ as do the numbers that the two runs have given to some place near this
// one. One torn sync record in 4,096 seems to have a neighbouring id, but hardly any passes this
// too.
static bool confuses_blocks(uint32_t difference, uint32_t theirs, uint32_t ours, uint32_t blocks) {
    for (int step = -1; step <= LOOK_AHEAD_BLOCKS; step++)
        for (int lap = -1; lap <= 1; lap++)
            if (((theirs + step + lap * blocks) ^ (ours + step)) == difference)
                return true;
    return false;
}

static bool has_neighbours_sync(struct sonde_decode_packets *walk, uint64_t block) {
    uint8_t bytes[SYNC_BYTES];
    struct sonde_capture *capture = walk->stream.capture;
    if (!sondelib_read(capture, sondelib_walk_offset(walk, block * BLOCK_BYTES), bytes, SYNC_BYTES))
        return false;
    uint32_t difference = seed_of(bytes, SYNC_BYTES) ^ capture->header.run_id;
    return looks_like_sync(bytes) && difference && difference >> SONDE_PLACE_OFFSET_LSB == 0 &&
           confuses_blocks(difference, load32(bytes + SONDE_SYNC_BLOCK), (uint32_t)block,
                           capture->header.ring_blocks);
}

// `reached` is the end of the last packet or sync record of this run.
static bool is_of_other_run(struct suspicion *suspicion, struct sonde_decode_packets *walk,
                            uint64_t newest, uint64_t reached) {
    const struct sonde_decode_packet *packet = &walk->packet;
    uint64_t ring_bytes = (uint64_t)walk->stream.capture->header.ring_blocks * BLOCK_BYTES;
    uint64_t block = packet->position / BLOCK_BYTES;
    uint64_t *time = &suspicion->time[packet->channel][packet->event_class];
    bool goes_back = packet->last_time < max64(suspicion->flush_time, packet->report ? 0 : *time);
    if (!packet->report)
        *time = packet->last_time;
    else if (report_is_flush(packet->report))
        suspicion->flush_time = packet->last_time;
    if (block < newest)
        return false;
    if (suspicion->neighbour_seen)
        return packet->after_gap || goes_back || has_neighbours_sync(walk, block);
    return packet->position >= reached + ring_bytes || (packet->after_gap && goes_back);
}

// Looks at the newest packets: they tell how far the ring's last lap has come, and whether the
// hardware may still have been writing.
static void find_settled_part(struct sonde_capture *capture, struct sonde_decode_packets *walk,
                              struct suspicion *suspicion, uint64_t newest) {
    struct trace_span *trace = &capture->trace;
    uint64_t ring_bytes = (uint64_t)capture->header.ring_blocks * BLOCK_BYTES;
    uint64_t end = newest * BLOCK_BYTES + SYNC_BYTES, beyond = BLOCK_BYTES;
    bool flushed = false;
    for (const struct sonde_decode_packet *packet; (packet = sonde_decode_packets_next(walk));) {
        if (suspicion && is_of_other_run(suspicion, walk, newest, end)) {
            sondelib_finding(capture, SONDE_CAPTURE_OTHER_RUN,
                             sondelib_walk_offset(walk, packet->position), 0);
            beyond = 0;
            break;
        }
        flushed = packet->report && report_is_flush(packet->report) && walk->raw.end >= end;
        end = max64(end, walk->raw.end);
    }
    uint64_t in_flight = in_flight_bytes(capture);
    trace->end = end + beyond;
    trace->intact_from = excess((end + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES, ring_bytes);
    trace->settled_from = flushed ? 0 : excess(end + in_flight + BLOCK_BYTES, ring_bytes);
    trace->settled_until = flushed ? UINT64_MAX : excess(end, in_flight);
}

void sondelib_bound_ring(struct sonde_capture *capture, uint64_t newest) {
    uint64_t blocks = capture->header.ring_blocks;
    capture->final_report_counts = false;
    capture->trace.start = excess(newest + 1, blocks) * BLOCK_BYTES;
    capture->trace.end = (newest + 1 + min64(blocks, LOOK_AHEAD_BLOCKS)) * BLOCK_BYTES;
    struct sonde_decode_packets *walk = sondelib_walk_open(
        capture, WALK_CHECK, max64(capture->trace.start, excess(newest, 1) * BLOCK_BYTES));
    // The place after the ring's last is this run's own first. A sync record there that is torn
    // between two laps would seem to have a neighbouring id.
    bool next_is_unwritten = newest + 1 < blocks;
    struct suspicion *suspicion = NULL;
    if (walk && !is_format_2(capture) && newest < blocks &&
        (suspicion = sondelib_allocate(capture, sizeof *suspicion)))
        suspicion->neighbour_seen = has_neighbours_sync(walk, newest) ||
                                    (next_is_unwritten && has_neighbours_sync(walk, newest + 1));
    if (walk)
        find_settled_part(capture, walk, suspicion, newest);
    free(suspicion);
    sonde_decode_packets_close(walk);
}

void sondelib_find_ring(struct sonde_capture *capture) {
    if (!capture->header.ring_blocks)
        return;
    struct sync_range range = scan_syncs(capture);
    capture->anchor_block = (uint64_t)range.newest;
    capture->anchor_index = range.found ? range.newest_index : capture->header.first_block;
    sondelib_bound_ring(capture, capture->anchor_block);
}
