// Finds the oldest and the newest data of a trace ring.
#include "trace_walk.h"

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
        else if (load64(bytes + 8) == 0)
            index += excess((sondelib_next_data(capture, offset) - offset) / BLOCK_BYTES, 1);
        if (index % 1024 == 0)
            sondelib_progress(capture, index, header->ring_blocks);
    }
    if (range.oldest < 0)
        range.newest += INT64_C(1) << 32;
    return range;
}

// Looks at the newest packets: they tell how far the ring's last lap has come, and whether the
// hardware may still have been writing.
static void find_settled_part(struct sonde_capture *capture, uint64_t newest) {
    const struct sonde_capture_parameters *p = &capture->header.parameters;
    struct trace_span *trace = &capture->trace;
    uint64_t ring_bytes = (uint64_t)capture->header.ring_blocks * BLOCK_BYTES;
    struct sonde_decode_packets *walk = sondelib_walk_open(
        capture, WALK_CHECK, max64(trace->start, excess(newest, 1) * BLOCK_BYTES));
    uint64_t end = newest * BLOCK_BYTES + SYNC_BYTES;
    bool flushed = false;
    for (const struct sonde_decode_packet *packet;
         walk && (packet = sonde_decode_packets_next(walk));) {
        flushed = packet->report && report_is_flush(packet->report) && walk->raw.end >= end;
        end = max64(end, walk->raw.end);
    }
    sonde_decode_packets_close(walk);

    uint64_t burst = max64(p->trace_buffer_bytes, 32 + 32 * (uint64_t)p->trace_sources);
    uint64_t in_flight = (p->axi_max_outstanding + 1) * burst;
    trace->end = end + BLOCK_BYTES;
    trace->intact_from = excess((end + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES, ring_bytes);
    trace->settled_from = flushed ? 0 : excess(end + in_flight + BLOCK_BYTES, ring_bytes);
    trace->settled_until = flushed ? UINT64_MAX : excess(end, in_flight);
}

void sondelib_locate_ring(struct sonde_capture *capture) {
    uint64_t blocks = capture->header.ring_blocks;
    if (!blocks)
        return;
    struct sync_range range = scan_syncs(capture);
    uint64_t newest = (uint64_t)range.newest;
    capture->anchor_block = newest;
    capture->anchor_index = range.found ? range.newest_index : capture->header.first_block;
    capture->trace.start = excess(newest + 1, blocks) * BLOCK_BYTES;
    capture->trace.end = (newest + 1 + min64(blocks, LOOK_AHEAD_BLOCKS)) * BLOCK_BYTES;
    find_settled_part(capture, newest);
}
