// Follows the trace's bursts round the ring, and splits them into sync records and packets.
#include "sb_expand.h"
#include "sb_trace.h"

#include <stdlib.h>

enum { SYNC_WORDS = 4, MAX_PACKET_WORDS = 2048 / 4 * 9 / 8 + 8, REASONS = 8 };
#define FINAL_TICKET UINT64_MAX
#define EVENT_COUNT_MASK ((UINT64_C(1) << 48) - 1)

enum ring_state { STREAM, STREAM_LAST_BLOCK, RECORDER, RECORDER_WRAPPED, RING_STATES };

struct sb_stream {
    struct sb_stream_state state;
    uint64_t base;
    uint32_t blocks, index;
    uint64_t tail; // the furthest that software has set it
    bool used;     // since CLEAR
    bool has_final_room;
    unsigned final_words;
    uint32_t final[8 + 8 * SONDE_PIN_SOURCES];

    bool lost; // in a gap, until the next block
    bool aborted;
    bool index_unsure;      // blocks may have begun unseen
    struct sb_span rings;   // covers the addresses of all rings since CLEAR
    uint64_t head_answered; // `answered` when TRACE_HEAD_LO was read

    uint64_t position, page;
    uint32_t sync[SYNC_WORDS];
    uint64_t synced_events; // of a sync record that has interrupted the packet, or SB_NEVER
    unsigned skipped_words; // of a packet that began in a gap
    uint64_t packet_position;
    unsigned words, packet_words;
    uint32_t word[MAX_PACKET_WORDS];
    uint64_t *unload_bin[REASONS][RING_STATES], *split_bin[REASONS];
};

const struct sb_stream_state *sb_stream_state(const struct scoreboard *sb) {
    return &sb->stream->state;
}

static void lose_track(struct scoreboard *sb) {
    sb->stream->lost = true;
    sb->stream->words = 0;
    sb_sources_excuse(sb);
}

// Returns whether the framing holds.
static bool framed(struct scoreboard *sb, bool holds, const char *fault) {
    SB_REQUIRE(holds || sb->stream->state.may_have_gaps, "%s, at position 0x%" PRIx64, fault,
               sb->stream->position);
    if (!holds) {
        lose_track(sb);
    }
    return holds;
}

static void check_event_count(struct scoreboard *sb, uint64_t synced) {
    struct sb_stream *stream = sb->stream;
    if (stream->aborted) { // the count includes the packets that were discarded
        stream->state.events = sb_max(stream->state.events, synced);
    }
    SB_REQUIRE(synced == (stream->state.events & EVENT_COUNT_MASK),
               "the sync record of block %" PRIu64 " counts %" PRIu64 " events, not %" PRIu64,
               stream->position / SB_PAGE, synced, stream->state.events);
}

static void cover_packet(struct sb_stream *stream, enum scoreboard_reason reason) {
    uint64_t block = (stream->position - 1) / SB_PAGE;
    enum ring_state state = block + 1 >= stream->tail + stream->blocks ? STREAM_LAST_BLOCK : STREAM;
    if (stream->state.recorder) {
        state = block >= stream->blocks ? RECORDER_WRAPPED : RECORDER;
    }
    ++*stream->unload_bin[reason][state];
    *stream->split_bin[reason] += stream->packet_position / SB_PAGE != block;
}

static void end_packet(struct scoreboard *sb) {
    struct sb_stream *stream = sb->stream;
    struct scoreboard_packet packet = {.position = stream->packet_position,
                                       .end = stream->position,
                                       .reason = stream->word[0] >> 12 & 0x7,
                                       .word = stream->word,
                                       .words = stream->word[0] & 0xFFF,
                                       .stored_words = stream->word[0] & 0xFFF};
    struct sb_span place = {packet.position, packet.end - 4};
    stream->words = 0;
    if (!framed(sb, sb_checksum_holds(sb, place, stream->word, stream->packet_words) != NULL,
                "a packet has a wrong checksum")) {
        return;
    }
    for (unsigned i = packet.words; i < stream->packet_words - 1; i++) {
        SB_REQUIRE(stream->word[i] == 0, "the padding of the packet at 0x%" PRIx64 " is not zero",
                   packet.position);
    }
    bool compressed = (stream->word[0] >> 15 & 1) != 0;
    SB_REQUIRE(compressed == (sb->run.compress && packet.reason != SCOREBOARD_REPORT),
               "the packet at 0x%" PRIx64 " is %scompressed", packet.position,
               compressed ? "" : "not ");
    uint32_t plain[MAX_PACKET_WORDS];
    if (compressed) {
        packet.words = sb_expand(sb, stream->word, plain);
        packet.word = plain;
    }
    stream->state.events += sb_trace_packet(sb, &packet);
    cover_packet(stream, packet.reason);
    if (stream->synced_events != SB_NEVER) {
        check_event_count(sb, stream->synced_events);
    }
}

static void packet_word(struct scoreboard *sb, uint32_t word) {
    struct sb_stream *stream = sb->stream;
    if (stream->words == 0) {
        unsigned beat_words = sb->params.axi_data_width / 32;
        stream->packet_words = ((word & 0xFFF) + beat_words) / beat_words * beat_words;
        stream->packet_position = stream->position - 4;
        stream->synced_events = SB_NEVER;
        if (!framed(sb, word >> 28 == 0xA && stream->packet_words <= MAX_PACKET_WORDS,
                    "a packet has no valid header")) {
            return;
        }
    }
    stream->word[stream->words++] = word;
    if (stream->words == stream->packet_words) {
        end_packet(sb);
    }
}

static void end_sync(struct scoreboard *sb) {
    struct sb_stream *stream = sb->stream;
    const uint32_t *sync = stream->sync;
    uint64_t events = sb_pair(&sync[1]) & EVENT_COUNT_MASK;
    unsigned rest = sync[2] >> 16 & 0xFFF;
    SB_REQUIRE(sync[2] >> 28 == 0x5 &&
                   sb_checksum_holds(sb, (struct sb_span){0}, sync, SYNC_WORDS) != NULL,
               "the sync record at position 0x%" PRIx64 " is not valid", stream->position - 16);
    unsigned expected = stream->words == 0 ? 0 : 4 * (stream->packet_words - stream->words);
    if (!stream->lost &&
        framed(sb, sync[0] == (uint32_t)(stream->position / SB_PAGE) && rest == expected,
               "a sync record has a wrong block number or packet offset")) {
        stream->synced_events = events;
        if (stream->words == 0) {
            check_event_count(sb, events);
        }
        return;
    }
    sb_sources_excuse(sb);
    stream->lost = false;
    stream->position = (uint64_t)sync[0] * SB_PAGE + sizeof stream->sync;
    stream->state.events = events;
    stream->skipped_words = rest / 4;
}

static uint32_t block_mask(const struct scoreboard *sb) {
    return (uint32_t)sb_min(sb_address_mask(sb) / SB_PAGE, SONDE_TRACE_BLOCKS_VALUE_MASK);
}

// A tail far beyond the head frees nothing. One just beyond it may, as Sonde is ahead of its pins.
static void write_tail(struct scoreboard *sb, uint32_t data) {
    struct sb_stream *stream = sb->stream;
    uint64_t newest = stream->position / SB_PAGE + 2;
    uint64_t behind = (newest - data) & (2 * (uint64_t)block_mask(sb) + 1);
    if (behind <= newest) {
        stream->tail = sb_max(stream->tail, newest - behind);
    }
}

static void begin_block(struct scoreboard *sb, uint64_t address) {
    struct sb_stream *stream = sb->stream;
    if (sb->writing != NULL && sb->writing->address == SONDE_TRACE_TAIL) {
        write_tail(sb, sb->writing->data); // it may count before it has been answered
    }
    if (stream->index_unsure) {
        stream->index = (uint32_t)(((address - stream->base) & sb_address_mask(sb)) / SB_PAGE);
    }
    stream->index_unsure = stream->state.may_have_gaps;
    if (!stream->state.may_have_gaps) {
        uint64_t block = stream->position / SB_PAGE;
        SB_REQUIRE(stream->state.recorder || block < stream->tail + stream->blocks,
                   "block %" PRIu64 " overwrites data that software has not read", block);
    }
    stream->index = stream->index < stream->blocks ? stream->index : 0;
    stream->page = sb_bus_address(sb, stream->base + (uint64_t)stream->index++ * SB_PAGE);
}

static unsigned final_bytes(const struct scoreboard *sb) {
    return 32 + 32 * sb->params.trace_sources;
}

// The final report comes only while the stream rests between two blocks.
static bool is_final(const struct scoreboard *sb, uint64_t address) {
    const struct sb_stream *stream = sb->stream;
    uint64_t next = stream->base - final_bytes(sb) + 4 * (uint64_t)stream->final_words;
    return stream->has_final_room && !stream->state.recorder &&
           (sb->run.format_2 || sb->earlier_run.format_2) &&
           (stream->position % SB_PAGE == 0 || stream->state.may_have_gaps) &&
           address == sb_bus_address(sb, next);
}

static void write_final(struct scoreboard *sb, const struct sb_burst *burst) {
    struct sb_stream *stream = sb->stream;
    for (unsigned i = 0; i < burst->words; i++) { // it ends with a page, and so does the burst
        stream->final[stream->final_words++] = burst->word[i];
    }
    if (4 * stream->final_words == final_bytes(sb)) {
        SB_REQUIRE(sb_checksum_holds(sb, (struct sb_span){0}, stream->final, stream->final_words),
                   "the final report has a wrong checksum");
        sb_trace_final_report(sb, stream->final);
        stream->final_words = 0;
    }
}

bool sb_stream_expects(const struct scoreboard *sb, uint64_t address) {
    const struct sb_stream *stream = sb->stream;
    bool in_ring = ((address - stream->base) & sb_address_mask(sb)) / SB_PAGE < stream->blocks;
    bool goes_on = stream->position % SB_PAGE != 0 && address / SB_PAGE == stream->page / SB_PAGE;
    // A block that began unseen may belong to an earlier ring.
    goes_on |= stream->state.may_have_gaps && address % SB_PAGE != 0 &&
               address >= stream->rings.first && address <= stream->rings.last;
    return stream->used && (in_ring || goes_on || is_final(sb, address));
}

uint64_t sb_stream_write(struct scoreboard *sb, const struct sb_burst *burst) {
    struct sb_stream *stream = sb->stream;
    uint64_t offset = burst->address % SB_PAGE;
    if (is_final(sb, burst->address)) {
        write_final(sb, burst);
        return FINAL_TICKET;
    }
    if (offset == 0) {
        begin_block(sb, burst->address);
    }
    if (!framed(sb, burst->address == stream->page + stream->position % SB_PAGE,
                "a trace burst has the wrong address")) {
        stream->position += offset - stream->position % SB_PAGE;
        stream->page = burst->address - offset;
    }
    for (unsigned i = 0; i < burst->words; i++) {
        uint64_t place = offset / 4 + i;
        stream->position += 4;
        if (place < SYNC_WORDS) {
            stream->sync[place] = burst->word[i];
            if (place == SYNC_WORDS - 1 && offset == 0) {
                end_sync(sb);
            }
        } else if (stream->skipped_words != 0) {
            stream->skipped_words--;
        } else if (!stream->lost) {
            packet_word(sb, burst->word[i]);
        }
    }
    return stream->position;
}

void sb_stream_answered(struct scoreboard *sb, uint64_t ticket, unsigned bytes, bool failed) {
    if (ticket == FINAL_TICKET) {
        return;
    }
    sb->stream->state.answered = ticket;
    if (sb->listener.answered != NULL) {
        sb->listener.answered(ticket, bytes, failed);
    }
}

static void check_head(struct scoreboard *sb, const struct sb_access *read) {
    const struct sb_stream *stream = sb->stream;
    uint32_t behind = (uint32_t)stream->state.answered - read->data;
    SB_REQUIRE(stream->state.may_have_gaps ||
                   (behind <= stream->state.answered - stream->head_answered),
               "TRACE_HEAD_LO is 0x%x, but memory has answered up to 0x%" PRIx64, read->data,
               stream->state.answered);
    sb->stream->head_answered = stream->state.answered - behind;
}

void sb_stream_access(struct scoreboard *sb, const struct sb_access *access) {
    struct sb_stream *stream = sb->stream;
    if (!access->write) {
        if (access->address == SONDE_TRACE_HEAD_LO) {
            check_head(sb, access);
        }
        return;
    }
    switch (access->address) {
    case SONDE_TRACE_MODE:
        stream->state.recorder =
            (access->data & SONDE_TRACE_MODE_RECORDER_MASK) != 0 && !sb->params.no_recorder;
        stream->has_final_room = (access->data & SONDE_TRACE_MODE_FINAL_REPORT_MASK) != 0;
        break;
    case SONDE_TRACE_BASE_LO:
    case SONDE_TRACE_BASE_HI:
        sb_write_address(sb, &stream->base, access->address == SONDE_TRACE_BASE_HI, access->data,
                         SB_PAGE);
        break;
    case SONDE_TRACE_BLOCKS:
        stream->blocks = access->data & block_mask(sb);
        stream->state.has_ring = stream->blocks != 0;
        break;
    case SONDE_TRACE_INDEX:
        stream->index = access->data & block_mask(sb);
        stream->index_unsure = false;
        break;
    case SONDE_TRACE_TAIL:
        write_tail(sb, access->data);
        break;
    default:
        break;
    }
}

static void allow_gaps(struct sb_stream *stream, bool possible) {
    stream->state.may_have_gaps |= possible;
    stream->index_unsure |= stream->state.may_have_gaps;
}

void sb_stream_start(struct scoreboard *sb) {
    struct sb_stream *stream = sb->stream;
    bool page_hidden = stream->position % SB_PAGE != 0 && !sb_in_window(sb, stream->page, SB_PAGE);
    uint64_t bytes = (uint64_t)stream->blocks * SB_PAGE;
    stream->rings.first = sb_min(stream->base, stream->used ? stream->rings.first : SB_NEVER);
    stream->rings.last = sb_max(stream->base + bytes, stream->used ? stream->rings.last : 0);
    stream->used = true;
    allow_gaps(stream, page_hidden || !sb_in_window(sb, stream->base, bytes));
}

void sb_stream_window_changed(struct scoreboard *sb) {
    allow_gaps(sb->stream, sb->stream->used);
}

void sb_stream_abort(struct scoreboard *sb) {
    struct sb_stream *stream = sb->stream;
    if (!stream->state.recorder && stream->used) {
        stream->aborted = true;
        allow_gaps(stream, true);
        sb_sources_excuse(sb);
    }
}

void sb_stream_idle(struct scoreboard *sb) {
    struct sb_stream *stream = sb->stream;
    if (stream->state.may_have_gaps) {
        sb_sources_excuse(sb);
    }
    framed(sb, stream->words == 0, "idle is high in the middle of a packet");
    stream->head_answered = stream->state.answered;
}

void sb_stream_clear(struct scoreboard *sb) {
    struct sb_stream *stream = sb->stream;
    stream->state = (struct sb_stream_state){.recorder = stream->state.recorder,
                                             .has_ring = stream->state.has_ring};
    stream->used = stream->lost = stream->aborted = false;
    stream->position = stream->tail = stream->head_answered = 0;
    stream->words = stream->skipped_words = stream->final_words = 0;
}

void sb_stream_open(struct scoreboard *sb) {
    static const char *const reasons[REASONS] = {
        [SCOREBOARD_FULL] = "full",       [SCOREBOARD_EVICTED] = "evicted",
        [SCOREBOARD_ERROR] = "error",     [SCOREBOARD_AGED] = "aged",
        [SCOREBOARD_FLUSHED] = "flushed", [SCOREBOARD_REPORT] = "report"};
    static const char *const states[] = {"stream", "stream_last_block", "recorder",
                                         "recorder_wrapped"};
    struct sb_stream *stream = sb->stream = sb_allocate(1, sizeof *stream);
    sb_stream_clear(sb);
    for (unsigned reason = 0; reason < REASONS; reason++) {
        if (reasons[reason] == NULL) {
            continue;
        }
        stream->split_bin[reason] = tb_bin("unload.%s.split_by_sync", reasons[reason]);
        for (unsigned state = 0; state < RING_STATES; state++) {
            stream->unload_bin[reason][state] =
                tb_bin("unload.%s.%s", reasons[reason], states[state]);
        }
    }
}

void sb_stream_close(struct scoreboard *sb) {
    free(sb->stream);
}
