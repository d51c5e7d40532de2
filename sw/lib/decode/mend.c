// Finds where the stream really lies, in a file that lost or gained bytes, and in the dump of a
// ring that was lapped while it was read. This only makes a map: the walk then checks each packet
// again.
#include "chunks.h"
#include "clues.h"

#include <stdlib.h>

enum { MAX_PIECES = 1 << 18 };

// A ring's positions are kept this far from zero, since its first block may come after its last.
#define RING_BIAS (2 * POSITION_RANGE)

struct mender {
    struct clue_search search;
    uint64_t next_packet; // a position, if a packet went on beyond the last chunk
    bool shifted;

    // Of a ring.
    uint64_t oldest_sync, newest_sync;
    uint64_t first_packet; // its position, by the first sync record in the file
    uint64_t checked_bytes;
    uint64_t highest_limit;
    unsigned rises;         // to a lap that is newer than all before it in the file
    bool first_lap_is_long; // more than writes in flight could explain
    uint64_t first_rise;    // its offset
};

// The part of the file that one chunk, some stray bytes or the ring takes.
struct segment {
    struct hole hole;
    uint64_t from;     // the position since which `hole.lead` has applied
    bool is_chunk;     // so the lead at its start needs no piece
    uint64_t own_lead; // that one
};

static void add_piece(struct mender *m, const struct segment *s, uint64_t until) {
    struct sonde_capture *capture = m->search.capture;
    uint64_t lead = s->hole.lead;
    int64_t first = (int64_t)(s->from - lead), end = (int64_t)(until - lead);
    first = first < 0 ? 0 : first;
    end = end > (int64_t)s->hole.end ? (int64_t)s->hole.end : end;
    struct extent piece = {(uint64_t)first + lead, (uint64_t)(end - first), (uint64_t)first};
    if (first < end && !(s->is_chunk && lead == s->own_lead) && capture->pieces.count < MAX_PIECES)
        (void)CAPTURE_APPEND(capture, capture->pieces, piece);
}

static void note_lap(struct mender *m, const struct clue *clue, uint64_t limit) {
    if (!clue->confirmed || limit <= m->highest_limit)
        return;
    m->highest_limit = limit;
    if (m->rises++ == 0) {
        m->first_rise = clue->offset;
        m->first_lap_is_long = m->checked_bytes > in_flight_bytes(m->search.capture);
    }
}

// The new lead applies from where the old one failed, which brings back the packets in between.
static void take_clue(struct mender *m, struct segment *s, const struct clue *clue) {
    struct sonde_capture *capture = m->search.capture;
    struct hole *hole = &s->hole;
    uint64_t lead = clue->position - clue->offset;
    int64_t shift = (int64_t)(hole->lead + clue->laps - lead);
    if (lead != hole->lead) {
        bool was_guessed = !hole->has_checked && !s->is_chunk && !m->search.ring_bytes;
        uint64_t turn = was_guessed ? s->from : min64(hole->position, clue->position - clue->laps);
        add_piece(m, s, turn);
        s->from = turn + clue->laps;
        hole->lead = lead;
        hole->limit += clue->laps;
        hole->end_lead += clue->laps;
    }
    if (shift && (s->is_chunk || m->search.ring_bytes))
        sondelib_finding(capture, SONDE_CAPTURE_SHIFTED, clue->offset, (uint64_t)llabs(shift));
    m->shifted |= shift != 0;
    capture->shift += shift;
    note_lap(m, clue, hole->limit);
    hole->checked = hole->position = clue->position;
}

// Steps over the sync record or packet that is due, if it is whole.
static bool step(struct mender *m, struct hole *hole) {
    struct clue_search *search = &m->search;
    struct sync_record sync;
    uint64_t start = hole->position;
    if (start % BLOCK_BYTES) {
        if (!sondelib_start_at(search, start, hole->lead) || !sondelib_rest_at(search, hole->lead))
            return false;
        hole->checked = hole->position = search->raw.end;
        m->checked_bytes += search->raw.bytes;
        start = (search->raw.end - 1) / BLOCK_BYTES * BLOCK_BYTES;
        if (start < search->raw.position || !sondelib_sync_at(search, start, hole->lead, &sync))
            return true;
    } else if (sondelib_sync_at(search, start, hole->lead, &sync)) {
        hole->checked = start + SYNC_BYTES;
        hole->position = hole->checked + sync.skip;
        if (!m->first_packet)
            m->first_packet = hole->position;
    } else {
        return false;
    }
    m->oldest_sync = min64(m->oldest_sync, start);
    m->newest_sync = max64(m->newest_sync, start);
    search->wrapped |= sync.block >= search->capture->header.ring_blocks;
    return true;
}

static bool runs_over_limit(struct mender *m, const struct hole *hole, uint64_t position,
                            uint64_t lead) {
    if (position % BLOCK_BYTES < SYNC_BYTES)
        return false;
    if (position + start_bytes(position) <= hole->limit)
        return sondelib_start_at(&m->search, position, lead) && m->search.raw.end > hole->limit;
    // Only its first word is here, so take the time entry behind that for granted.
    uint8_t start[8 + SYNC_BYTES];
    for (size_t at = 4; at < sizeof start; at += 4)
        store32(start + at, SONDE_ENTRY_KIND_TIME << SONDE_ENTRY_KIND_LSB);
    return sondelib_read(m->search.capture, position - lead, start, 4) &&
           sondelib_measure_packet(m->search.capture, start, position, &m->search.raw);
}

// No clue is left. Either the packet that is due goes on in the next chunk or at the ring's start,
// or it is damaged. A later packet may then do so, and the length of the whole tells where it lies.
static void end_segment(struct mender *m, struct segment *s) {
    struct hole *hole = &s->hole;
    if (hole->position >= hole->limit)
        return;
    if (runs_over_limit(m, hole, hole->position, hole->lead)) {
        m->next_packet = m->search.raw.end;
        return;
    }
    for (uint64_t position = max64(hole->position, excess(hole->limit, MAX_PACKET_BYTES));
         hole->end_lead != hole->lead && position < hole->limit; position += 4) {
        // In a dump that is merely cut off a packet also runs over the end, but not into the start.
        if (runs_over_limit(m, hole, position, hole->end_lead) &&
            (!m->search.ring_bytes || m->search.raw.end == m->first_packet)) {
            m->next_packet = m->search.raw.end;
            take_clue(m, s, &(struct clue){position - hole->end_lead, position, 0, false});
        }
    }
}

static void follow(struct mender *m, struct segment *s) {
    struct hole *hole = &s->hole;
    s->from = hole->checked = hole->position;
    s->own_lead = hole->lead;
    bool in_step = m->next_packet - hole->position <= MAX_PACKET_BYTES + SYNC_BYTES;
    if (in_step && hole->position % BLOCK_BYTES)
        hole->position = m->next_packet;
    uint64_t searched = 0; // clues must move on
    while (hole->position < hole->limit && !m->search.capture->error) {
        struct clue clue;
        if (step(m, hole)) {
            hole->has_checked = true;
        } else if (sondelib_find_clue(&m->search, hole, &clue) && clue.offset >= searched) {
            searched = clue.offset + 1;
            take_clue(m, s, &clue);
        } else {
            break;
        }
    }
    m->next_packet = hole->position;
    if (in_step || hole->has_checked)
        end_segment(m, s);
    add_piece(m, s, hole->limit);
}

// The offset and position of the next trace data, or the end of the file.
static struct chunk_cursor next_trace(struct mender *m, struct chunk_cursor cursor) {
    struct sonde_capture *capture = m->search.capture;
    struct chunk chunk;
    while (sondelib_next_chunk(capture, &m->search.window, &cursor, &chunk))
        if (chunk.kind == SONDE_CHUNK_KIND_TRACE && chunk.length)
            return (struct chunk_cursor){chunk.offset, chunk.position};
    return (struct chunk_cursor){capture->size, UINT64_MAX};
}

// Takes stray bytes for a damaged header, and the trace from `position` up to the next trace chunk.
static void follow_stray(struct mender *m, const struct chunk *chunk, uint64_t position,
                         struct chunk_cursor next) {
    bool is_last = next.offset == m->search.capture->size;
    uint64_t limit = is_last ? position + (chunk->next - stray_offset(chunk)) : next.position;
    uint64_t end_lead = limit - chunk->next;
    struct segment s = {.hole = {.lead = is_last ? end_lead - SONDE_CHUNK_HEAD_BYTES : end_lead,
                                 .position = position,
                                 .limit = limit,
                                 .begin = stray_offset(chunk),
                                 .end = chunk->next}};
    s.hole.end_lead = s.hole.lead;
    follow(m, &s);
}

static void mend_chunks(struct mender *m) {
    struct sonde_capture *capture = m->search.capture;
    struct chunk_cursor cursor = {0}, ahead = {0};
    struct chunk chunk;
    while (sondelib_next_chunk(capture, &m->search.window, &cursor, &chunk)) {
        uint64_t limit = chunk.position + chunk.length;
        if (chunk.kind == SONDE_CHUNK_KIND_TRACE && chunk.length)
            follow(m, &(struct segment){.is_chunk = true,
                                        .hole = {.lead = chunk.position - chunk.offset,
                                                 .position = chunk.position,
                                                 .limit = limit,
                                                 .end = chunk.next,
                                                 .end_lead = limit - chunk.next,
                                                 .begin = chunk.offset}});
        if (chunk.kind == CHUNK_LEAD_IN || sondelib_chunk_fits(capture, &m->search.window, &chunk))
            continue;
        if (ahead.offset < cursor.offset)
            ahead = next_trace(m, cursor);
        if (chunk.next > stray_offset(&chunk) && ahead.position > cursor.position)
            follow_stray(m, &chunk, cursor.position, ahead);
    }
}

// The position of ring index 0, by the first sync record in the file.
static uint64_t ring_start(struct mender *m, const struct hole *ring) {
    const struct sonde_capture *capture = m->search.capture;
    const struct sonde_capture_header *header = &capture->header;
    uint64_t blocks = header->ring_blocks, block = 0, index = header->first_block % blocks;
    uint64_t offset = ring->begin;
    struct sync_record sync;
    if (sondelib_find_sync(&m->search, &offset, ring->end, &sync)) {
        block = sync.block;
        index = (index + block) % blocks;
        uint64_t due = header->ring_offset + index * BLOCK_BYTES;
        // The header's first block no longer helps once the block number has wrapped.
        if (excess(due, offset) + excess(offset, due) >= dump_slack(capture) - BLOCK_BYTES / 2)
            index = excess(offset + BLOCK_BYTES / 2, header->ring_offset) / BLOCK_BYTES % blocks;
        m->search.wrapped = block >= blocks;
    }
    return RING_BIAS + (block - index) * BLOCK_BYTES;
}

static void mend_ring(struct mender *m) {
    struct sonde_capture *capture = m->search.capture;
    const struct sonde_capture_header *header = &capture->header;
    m->search.ring_bytes = (uint64_t)header->ring_blocks * BLOCK_BYTES;
    uint64_t ring_end = header->ring_offset + m->search.ring_bytes;
    struct segment s = {.hole = {.begin = max64(capture->header_end,
                                                excess(header->ring_offset, dump_slack(capture))),
                                 .end = min64(capture->size, ring_end + dump_slack(capture))}};
    s.hole.position = ring_start(m, &s.hole);
    s.hole.lead = s.hole.position - header->ring_offset;
    s.hole.end_lead = s.hole.lead + header->region_bytes - capture->size;
    s.hole.limit = m->highest_limit = s.hole.position + m->search.ring_bytes;
    follow(m, &s);
}

static int by_position(const void *left, const void *right) {
    const struct extent *a = left, *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

// Takes `bias` off the positions. Where pieces overlap, the one that starts later holds.
static void tidy_pieces(struct sonde_capture *capture, uint64_t bias) {
    struct extent *pieces = capture->pieces.items;
    size_t kept = 0, count = capture->pieces.count;
    qsort(pieces, count, sizeof *pieces, by_position);
    for (size_t i = 0; i < count; i++) {
        uint64_t first = max64(pieces[i].position, bias);
        uint64_t end = min64(pieces[i].position + pieces[i].bytes,
                             i + 1 < count ? pieces[i + 1].position : UINT64_MAX);
        if (first < end)
            pieces[kept++] = (struct extent){first - bias, end - first,
                                             pieces[i].offset + (first - pieces[i].position)};
    }
    capture->pieces.count = kept;
}

static uint64_t pieces_end(const struct sonde_capture *capture) {
    const struct extent *last = &capture->pieces.items[capture->pieces.count - 1];
    return last->position + last->bytes;
}

static bool adopt_chunks(struct sonde_capture *capture) {
    tidy_pieces(capture, 0);
    if (!capture->pieces.count)
        return false;
    uint64_t first = capture->pieces.items[0].position;
    capture->trace.start = capture->trace.end ? min64(capture->trace.start, first) : first;
    capture->trace.end = max64(capture->trace.end, pieces_end(capture));
    return true;
}

static bool adopt_ring(const struct mender *m, bool flushed) {
    struct sonde_capture *capture = m->search.capture;
    // Failed writes leave an older lap in a newer one, so at the ring's start they make one rise.
    bool lapped = m->rises > 1 || (m->rises == 1 && m->first_lap_is_long && !flushed);
    uint64_t bias = m->oldest_sync < RING_BIAS ? RING_BIAS - POSITION_RANGE : RING_BIAS;
    tidy_pieces(capture, bias);
    if (!capture->pieces.count || (!lapped && !m->shifted))
        return false;
    capture->displaced = m->shifted;
    capture->summary.lapped = lapped;
    if (!lapped) {
        sondelib_bound_ring(capture, excess(m->newest_sync, bias) / BLOCK_BYTES);
        return true;
    }
    sondelib_finding_once(capture, SONDE_CAPTURE_LAPPED, m->first_rise, 0);
    capture->trace = (struct trace_span){.start = capture->pieces.items[0].position,
                                         .end = pieces_end(capture),
                                         .settled_from = UINT64_MAX};
    return true;
}

bool sondelib_mend(struct sonde_capture *capture, bool flushed) {
    bool chunked = capture->header.chunked;
    struct mender *m =
        chunked || capture->header.ring_blocks ? sondelib_allocate(capture, sizeof *m) : NULL;
    if (!m)
        return false;
    m->search.capture = capture;
    m->oldest_sync = UINT64_MAX;
    (chunked ? mend_chunks : mend_ring)(m);
    bool mended =
        capture->pieces.count && (chunked ? adopt_chunks(capture) : adopt_ring(m, flushed));
    if (!mended)
        capture->pieces.count = 0;
    free(m);
    return mended;
}
