// Joins write bursts into counter records, and checks every field.
#include "sb_counters.h"
#include "sb_sampler.h"

#include <stdlib.h>
#include <string.h>

enum { MAGIC = 0xC5, CLEARED = 1 << 8, LOADED = 1 << 9, SAMPLE = 1 << 10, FIFO_LSB = 12 };
enum { MAX_WORDS = 8 + 2 * 1024, POSITION_BINS = 64 };
// A burst's ticket holds these, and the SAMPLE and FIFO bits of its record.
enum { PART = 1, LAST_PART = 2 };

struct series {
    struct sb_span previous; // snapshot
    bool surely_loaded, possibly_loaded;
};

struct sb_records {
    struct sb_sampler sampler[SB_MAX_FIFOS];
    struct series series[SB_MAX_FIFOS][2];
    struct sb_queue loads; // spans
    uint64_t latest_snapshot;
    uint64_t *position_bin[POSITION_BINS];

    uint64_t address; // of the record under way
    unsigned words;   // so far
    bool failed;      // some burst of the record that memory is answering
    uint32_t word[MAX_WORDS + SB_PAGE / 4];
};

static unsigned position_bins(const struct scoreboard *sb) {
    return (unsigned)sb_min(POSITION_BINS, sb_sweep_cycles(sb));
}

void sb_records_open(struct scoreboard *sb) {
    struct sb_records *records = sb->records = sb_allocate(1, sizeof *records);
    records->loads = SB_QUEUE_OF(struct sb_span);
    for (unsigned f = 0; f < SB_MAX_FIFOS; f++) {
        records->sampler[f].packets = SB_QUEUE_OF(struct sb_packet);
    }
    for (unsigned i = 0; i < position_bins(sb); i++) {
        records->position_bin[i] = tb_bin("snapshot.sweep_position.%02u", i);
    }
}

void sb_records_close(struct scoreboard *sb) {
    for (unsigned f = 0; f < SB_MAX_FIFOS; f++) {
        sb_queue_free(&sb->records->sampler[f].packets);
    }
    sb_queue_free(&sb->records->loads);
    free(sb->records);
    sb->records = NULL;
}

struct sb_sampler *sb_sampler_of(const struct scoreboard *sb, unsigned fifo) {
    return &sb->records->sampler[fifo];
}

static unsigned fifo_of(uint64_t header) {
    return header >> FIFO_LSB & (SB_MAX_FIFOS - 1);
}

// A snapshot that shares an edge with a load comes first.
static void weigh_load(struct series *series, struct sb_span load, struct sb_span snapshot) {
    series->surely_loaded |= load.first >= series->previous.last && load.last < snapshot.first;
    series->possibly_loaded |= load.last >= series->previous.first && load.first < snapshot.last;
}

void sb_records_note_load(struct scoreboard *sb, struct sb_span span) {
    *(struct sb_span *)sb_queue_push(&sb->records->loads) = span;
}

void sb_records_forget_loads(struct scoreboard *sb, uint64_t cycle) {
    struct sb_records *records = sb->records;
    const struct sb_span *load = NULL;
    while (records != NULL && (load = sb_queue_oldest(&records->loads)) != NULL &&
           load->last < cycle) {
        for (unsigned i = 0; i < 2 * SB_MAX_FIFOS; i++) {
            weigh_load(&records->series[i / 2][i % 2], *load, (struct sb_span){cycle, cycle});
        }
        records->loads.head++;
    }
}

static void check_loaded(struct scoreboard *sb, uint32_t header, struct sb_span snapshot) {
    struct sb_records *records = sb->records;
    struct series *series = &records->series[fifo_of(header)][(header & SAMPLE) != 0];
    for (uint64_t n = records->loads.head; n != records->loads.tail; n++) {
        weigh_load(series, *(struct sb_span *)sb_queue_at(&records->loads, n), snapshot);
    }
    if (sb->writing != NULL && sb->writing->address >= SONDE_COUNTER) {
        weigh_load(series, sb->writing->span, snapshot);
    }
    bool loaded = (header & LOADED) != 0;
    SB_REQUIRE(loaded ? series->possibly_loaded : !series->surely_loaded,
               "the record of cycle %" PRIu64 " should have LOADED = %d", snapshot.first, !loaded);
    *series = (struct series){.previous = snapshot};
}

// A snapshot restarts the sweep, and sweeps run back to back.
static void cover_position(struct scoreboard *sb, struct sb_span snapshot) {
    struct sb_records *records = sb->records;
    unsigned sweep = sb_sweep_cycles(sb);
    bool exact = snapshot.first == snapshot.last;
    if (exact && records->latest_snapshot != 0) {
        uint64_t position = (snapshot.first - records->latest_snapshot) % sweep;
        ++*records->position_bin[position * position_bins(sb) / sweep];
    }
    records->latest_snapshot = exact ? snapshot.first : 0;
}

static unsigned count_of(const uint32_t *word) {
    return word[1] >> 16 & 0x7FF;
}

// Leaves of a record's first and last four words what format 1 has.
static void strip_format_2(uint32_t *head, uint32_t *tail) {
    bool sample = (head[0] & SAMPLE) != 0;
    head[0] &= ~0x8800U;
    head[1] &= 0x07FF03FF;
    head[3] &= 0x00FFFFFF;
    tail[0] &= sample ? UINT32_MAX : 0xFFFF;
    tail[1] &= sample ? 0x00FFFFFF : 0x00FF0000;
    tail[2] = 0;
}

static void check_record(struct scoreboard *sb) {
    struct sb_records *records = sb->records;
    const uint32_t *whole = records->word;
    const uint32_t *whole_tail = &whole[records->words - 4];
    const struct sb_run *run = sb_checksum_holds(sb, (struct sb_span){0}, whole, records->words);
    SB_REQUIRE(run != NULL, "the record at 0x%" PRIx64 " has a wrong checksum", records->address);

    uint32_t word[4], trailer[4];
    memcpy(word, whole, sizeof word);
    memcpy(trailer, whole_tail, sizeof trailer);
    if (run->format_2) {
        strip_format_2(word, trailer);
    }
    unsigned fifo = fifo_of(word[0]);
    bool sample = (word[0] & SAMPLE) != 0;

    const struct sb_packet *packet =
        sample ? sb_sampler_claim(&records->sampler[fifo], records->address, word, trailer[0])
               : sb_dma_next_copy(sb, fifo);
    uint32_t header = (packet->command & (0xFFFF0000U | CLEARED)) | fifo << FIFO_LSB | MAGIC;
    SB_REQUIRE((word[0] & ~(uint32_t)(LOADED | SAMPLE)) == header &&
                   word[1] == (packet->first | packet->count << 16),
               "the record at 0x%" PRIx64 " begins 0x%08x 0x%08x, which is not its packet's tag, "
               "flags and range",
               records->address, word[0], word[1]);
    SB_REQUIRE(trailer[2] == 0 && (packet->count % 2 == 0 || sb_pair(whole_tail - 2) == 0),
               "the padding of the record at 0x%" PRIx64 " is not zero", records->address);

    struct sb_span snapshot = sb_counters_find_time(sb, sb_pair(&word[2]), packet->fetched);
    if (sample) {
        sb_sampler_check_ticks(&records->sampler[fifo], snapshot, trailer[1]);
    } else {
        SB_REQUIRE(trailer[0] == packet->number && trailer[1] == 0,
                   "the record of packet %u has sequence number %u and %u missed ticks",
                   packet->number, trailer[0], trailer[1]);
        sb_dma_copy_written(sb, fifo);
    }
    check_loaded(sb, word[0], snapshot);
    if (run == &sb->run && run->format_2) {
        sb_changes_check(sb, whole, whole_tail, snapshot);
    }
    cover_position(sb, snapshot);
    sb_counters_transfer(sb, (word[0] & CLEARED) != 0 ? SB_CLEARING_SNAPSHOT : SB_SNAPSHOT,
                         snapshot, packet->first, packet->count, &whole[4]);
    sb->totals.records++;
    sb->totals.values += packet->count;
    if (sb->listener.record != NULL) {
        sb->listener.record(whole, records->words);
    }
}

bool sb_records_expect(const struct scoreboard *sb, const struct sb_burst *burst) {
    const struct sb_records *records = sb->records;
    unsigned fifo = fifo_of(burst->word[0]);
    if (sb_dma_is_blind(sb)) {
        return false;
    }
    if (records->words != 0) {
        return burst->address == records->address + 4 * (uint64_t)records->words;
    }
    if ((burst->word[0] & SAMPLE) != 0) {
        return sb_sampler_expects(&records->sampler[fifo], burst->address);
    }
    const struct sb_packet *copy = sb_dma_next_copy(sb, fifo);
    return copy != NULL && copy->address == burst->address;
}

uint64_t sb_records_write(struct scoreboard *sb, const struct sb_burst *burst) {
    struct sb_records *records = sb->records;
    if (records->words == 0) {
        records->address = burst->address;
    }
    memcpy(&records->word[records->words], burst->word, sizeof(uint32_t) * burst->words);
    records->words += burst->words;
    uint64_t ticket = (records->word[0] & (SAMPLE | (SB_MAX_FIFOS - 1) << FIFO_LSB)) | PART;
    if (records->words < 2) {
        return ticket;
    }
    unsigned size = sb_record_words(count_of(records->word));
    SB_REQUIRE(size <= MAX_WORDS && records->words <= size,
               "the record at 0x%" PRIx64 " is too long", records->address);
    if (records->words == size) {
        check_record(sb);
        records->words = 0;
        ticket |= LAST_PART;
    }
    return ticket;
}

void sb_records_answered(struct scoreboard *sb, uint64_t ticket, bool failed) {
    struct sb_records *records = sb->records;
    if (ticket == 0 || sb_dma_is_blind(sb)) {
        return;
    }
    records->failed |= failed;
    if ((ticket & LAST_PART) == 0) {
        return;
    }
    if ((ticket & SAMPLE) != 0) {
        records->sampler[fifo_of(ticket)].answered++;
    } else {
        sb_dma_copy_answered(sb, fifo_of(ticket), records->failed);
    }
    records->failed = false;
}

void sb_records_idle(struct scoreboard *sb, bool was_blind) {
    struct sb_records *records = sb->records;
    SB_REQUIRE(was_blind || records->words == 0, "idle is high in the middle of a record");
    records->words = 0;
    records->failed = false;
    for (unsigned f = 0; f < SB_MAX_FIFOS; f++) {
        if (was_blind) {
            records->sampler[f].surely_busy = records->sampler[f].started = false;
            records->series[f][0] = records->series[f][1] =
                (struct series){.previous = {sb->cycle, sb->cycle}, .possibly_loaded = true};
            records->latest_snapshot = 0;
        }
        sb_sampler_ended(&records->sampler[f]);
    }
}
