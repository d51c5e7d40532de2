// Any bytes have some place at which their checksum holds, and a changed bit can move a packet to a
// place nearby. So one packet is a clue only at a position that was expected. Elsewhere the packet
// or sync record behind it must agree.
#include "clues.h"

// Beyond this many blocks, only a sync record shows that a dump has come to another lap.
enum { MAX_LAP_JUMP = 1 << 16, BLOCKS_TRIED = 3 };

bool sondelib_sync_at(struct clue_search *search, uint64_t position, uint64_t lead,
                      struct sync_record *sync) {
    const uint8_t *p =
        sondelib_window(search->capture, &search->window, position - lead, SYNC_BYTES);
    return p && sondelib_parse_sync(search->capture, p, sync) &&
           sync->block == (uint32_t)(position / BLOCK_BYTES);
}

bool sondelib_start_at(struct clue_search *search, uint64_t position, uint64_t lead) {
    const uint8_t *p =
        sondelib_window(search->capture, &search->window, position - lead, start_bytes(position));
    return p && sondelib_measure_packet(search->capture, p, position, &search->raw);
}

static bool load_rest(struct clue_search *search, uint64_t lead) {
    struct raw_packet *raw = &search->raw;
    const uint8_t *p = sondelib_window(search->capture, &search->window, raw->position - lead,
                                       raw->end - raw->position);
    if (p)
        sondelib_join_packet(p, raw);
    return p;
}

bool sondelib_rest_at(struct clue_search *search, uint64_t lead) {
    if (!effort_allows(&search->effort, search->raw.position - lead, true))
        return false;
    if (load_rest(search, lead) && sondelib_packet_is_sealed(search->capture, &search->raw))
        return true;
    search->effort.debt += search->raw.bytes;
    return false;
}

static bool goes_on_at(struct clue_search *search, uint64_t position, uint64_t lead) {
    struct sync_record sync;
    if (position % BLOCK_BYTES == 0)
        return sondelib_sync_at(search, position, lead, &sync);
    return sondelib_start_at(search, position, lead) && sondelib_rest_at(search, lead);
}

static bool sync_clue(struct clue_search *search, const struct hole *hole, const uint8_t *bytes,
                      struct clue *clue) {
    struct sync_record sync;
    if (!sondelib_parse_sync(search->capture, bytes, &sync))
        return false;
    uint64_t block = hole->checked / BLOCK_BYTES;
    int64_t blocks_on = (int32_t)(sync.block - (uint32_t)block);
    int64_t on = blocks_on * BLOCK_BYTES - (int64_t)(hole->checked % BLOCK_BYTES);
    int64_t ring = (int64_t)search->ring_bytes, in_lap = ring ? (on % ring + ring) % ring : on;
    clue->position = hole->checked + (uint64_t)on;
    clue->laps = (uint64_t)(on - in_lap);
    clue->confirmed = true;
    return (uint64_t)in_lap < hole->limit - hole->checked;
}

// A packet that lies where it should, in this lap or another.
static bool unshifted_clue(struct clue_search *search, const struct hole *hole, struct clue *clue) {
    const struct sonde_capture *capture = search->capture;
    uint64_t position = clue->offset + hole->lead;
    if (position < hole->checked || position >= hole->limit || position % beat_bytes(capture) ||
        position % BLOCK_BYTES < SYNC_BYTES || !sondelib_start_at(search, position, hole->lead) ||
        !load_rest(search, hole->lead))
        return false;
    const struct raw_packet *raw = &search->raw;
    uint64_t word = placed_word(capture, raw), end = raw->end;
    uint32_t block =
        sondelib_packet_place(capture, raw->data, raw->bytes) ^ place_of(word % BLOCK_BYTES);
    int64_t jump = (int32_t)(block - (uint32_t)(word / BLOCK_BYTES));
    int64_t blocks = (int64_t)search->ring_bytes / BLOCK_BYTES;
    search->effort.debt += 2 * (uint64_t)raw->bytes;
    clue->laps = (uint64_t)(jump * BLOCK_BYTES);
    clue->position = position + clue->laps;
    if (jump == 0)
        return true;
    if (!blocks || jump % blocks)
        return false;
    bool goes_on = jump > -MAX_LAP_JUMP && jump < MAX_LAP_JUMP &&
                   goes_on_at(search, end + clue->laps, hole->lead + clue->laps);
    clue->confirmed = goes_on && (search->wrapped || is_format_2(capture));
    return goes_on || jump == blocks || jump == -blocks;
}

static bool shift_is_sure(struct clue_search *search, const struct hole *hole,
                          const struct clue *clue, unsigned bytes) {
    uint64_t position = clue->position - clue->laps, lead = position - clue->offset;
    int64_t shift = (int64_t)(hole->lead - lead);
    if (shift > -4 && shift < 4)
        return true;
    // A packet that has not moved at all can only seem to have moved by whole words. In format 1
    // that takes just one changed bit of its header, or the packet of a neighbouring run id.
    bool by_words = shift % 4 == 0, in_ring = search->ring_bytes;
    bool is_first = clue->offset == hole->position - hole->lead;
    if (lead == hole->end_lead && !(by_words && is_first))
        return true;
    bool is_far = shift <= -BLOCK_BYTES / 2 || shift >= BLOCK_BYTES / 2;
    bool may_be_stale = in_ring && !search->wrapped && (by_words || is_far);
    if (may_be_stale && !is_format_2(search->capture) && lead != hole->end_lead)
        return false;
    bool is_expected = position == hole->position ||
                       (!is_first && sondelib_start_at(search, hole->position, hole->lead) &&
                        position == search->raw.end);
    if (is_expected && (!by_words || is_format_2(search->capture)))
        return true;
    return !(may_be_stale && lead != hole->end_lead) &&
           goes_on_at(search, clue->position + bytes, lead + clue->laps);
}

// A packet that no sync record interrupts, shortly after the hole in the stream.
static bool shifted_clue(struct clue_search *search, const struct hole *hole, const uint8_t *start,
                         struct clue *clue) {
    struct sonde_capture *capture = search->capture;
    unsigned bytes = sondelib_packet_bytes(capture, start);
    const uint8_t *data =
        bytes ? sondelib_window(capture, &search->window, clue->offset, bytes) : NULL;
    if (!data)
        return false;
    uint32_t place = sondelib_packet_place(capture, data, bytes);
    unsigned word_at = is_format_2(capture) ? bytes - CHECKSUM_BYTES : 0;
    search->effort.debt += 2 * (uint64_t)bytes;
    const uint64_t laps[] = {0, search->ring_bytes, -search->ring_bytes};
    for (unsigned i = 0; i < (search->ring_bytes ? 3 * BLOCKS_TRIED : BLOCKS_TRIED); i++) {
        clue->laps = laps[i / BLOCKS_TRIED];
        uint64_t block = (hole->checked + clue->laps) / BLOCK_BYTES + i % BLOCKS_TRIED;
        uint64_t word = block * BLOCK_BYTES + ((place ^ (uint32_t)block) >> SONDE_PLACE_OFFSET_LSB);
        clue->position = word - word_at;
        uint64_t position = clue->position - clue->laps;
        if (place_of(word) == place && word % BLOCK_BYTES >= SYNC_BYTES + word_at &&
            position % BLOCK_BYTES + bytes <= BLOCK_BYTES && position % beat_bytes(capture) == 0 &&
            position >= hole->checked && position + bytes <= hole->limit)
            return shift_is_sure(search, hole, clue, bytes);
    }
    return false;
}

static bool is_clue(struct clue_search *search, const struct hole *hole, const uint8_t *bytes,
                    struct clue *clue) {
    return (looks_like_sync(bytes) && sync_clue(search, hole, bytes, clue)) ||
           (looks_like_packet(bytes) && effort_allows(&search->effort, clue->offset, false) &&
            (unshifted_clue(search, hole, clue) || shifted_clue(search, hole, bytes, clue)));
}

// The next offset before `end` at which a packet or a sync record may start, with SYNC_BYTES there.
static const uint8_t *next_candidate(struct clue_search *search, uint64_t *offset, uint64_t end,
                                     uint8_t padded[SYNC_BYTES]) {
    enum { SMALLEST_PACKET = 12 };
    struct window *window = &search->scan_window;
    while (*offset + SMALLEST_PACKET <= end) {
        const uint8_t *p = sondelib_window(search->capture, window, *offset, SMALLEST_PACKET);
        if (!p)
            break;
        size_t bytes = min64(window->offset + window->bytes, end) - *offset, at = 0;
        if (p == window->data && all_zero(p, bytes)) {
            uint64_t data = sondelib_next_data(search->capture, *offset + bytes);
            *offset = data - SMALLEST_PACKET + 1;
            continue;
        }
        while (at + SMALLEST_PACKET <= bytes && !looks_like_packet(p + at) &&
               !looks_like_sync(p + at))
            at++;
        *offset += at;
        if (at + SYNC_BYTES <= bytes)
            return p + at;
        if (at + SMALLEST_PACKET <= bytes) {
            memset(padded, 0, SYNC_BYTES);
            size_t left = min64(SYNC_BYTES, end - *offset);
            return sondelib_read(search->capture, *offset, padded, left) ? padded : NULL;
        }
    }
    return NULL;
}

bool sondelib_find_sync(struct clue_search *search, uint64_t *offset, uint64_t end,
                        struct sync_record *sync) {
    uint8_t padded[SYNC_BYTES];
    for (const uint8_t *p; (p = next_candidate(search, offset, end, padded)); ++*offset)
        if (sondelib_parse_sync(search->capture, p, sync))
            return true;
    return false;
}

bool sondelib_find_clue(struct clue_search *search, const struct hole *hole, struct clue *clue) {
    // The last packet may have lost a byte, and found its like at the start of the next.
    uint64_t offset = hole->has_checked ? excess(hole->checked - hole->lead, 3) : hole->begin;
    uint8_t padded[SYNC_BYTES];
    for (const uint8_t *p; (p = next_candidate(search, &offset, hole->end, padded)); offset++) {
        *clue = (struct clue){.offset = offset};
        if (is_clue(search, hole, p, clue))
            return true;
    }
    return false;
}
