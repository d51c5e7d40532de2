// Checks what format 2 adds to a counter record: its order, its era and its note of changes.
//
// A load by the DMA lies between two records that the pins show. Software's change lies somewhere
// in its access, so near a snapshot either of two records may note it.
#include "sb_dma.h"

#include <stdlib.h>

enum { CLEARED = 1 << 8, SAMPLE = 1 << 10, RECONFIGURED = 1 << 11, REPLACED = 1 << 15 };
enum { ALL_GROUPS = 1 << 15, RESUMED = 1, DISCARDED = 2, LAST_ERA = 31, MAX_COUNTERS = 1024 };

struct change {
    struct sb_span span;
    unsigned counter;
    uint32_t flag; // of the record
};

struct note {
    uint32_t changed, groups; // a bit for each counter modulo 32, and for each group
    uint32_t flags;
};

// Since the latest copy.
struct slice {
    unsigned loads;
    struct sb_packet load;
    bool surely_spoiled, possibly_spoiled, unknown;
};

struct sb_changes {
    uint8_t config[MAX_COUNTERS];
    struct sb_queue by_software;
    struct note by_dma;
    struct slice slice;
    uint64_t previous; // the latest cycle that the previous snapshot may have had
    unsigned order, era;
    bool lost; // records may have gone unseen
};

void sb_changes_open(struct scoreboard *sb) {
    sb->changes = sb_allocate(1, sizeof *sb->changes);
    sb->changes->by_software = SB_QUEUE_OF(struct change);
}

void sb_changes_close(struct scoreboard *sb) {
    sb_queue_free(&sb->changes->by_software);
    free(sb->changes);
}

void sb_changes_restart(struct scoreboard *sb) {
    struct sb_changes *changes = sb->changes;
    sb_queue_clear(&changes->by_software);
    changes->by_dma = (struct note){0};
    changes->slice = (struct slice){0};
    changes->order = changes->era = 0;
    changes->lost = false;
}

void sb_changes_lose_sight(struct scoreboard *sb) {
    sb->changes->lost = sb->changes->slice.unknown = true;
}

static void add_to(struct note *note, unsigned counter, uint32_t flag) {
    note->changed |= 1U << counter % 32;
    note->groups |= 1U << counter / 32;
    note->flags |= flag;
}

// False if the access changes no counter.
static bool change_of(const struct sb_changes *changes, const struct sb_access *access,
                      struct change *change) {
    if (access == NULL || !access->write || access->address < SONDE_COUNTER) {
        return false;
    }
    unsigned counter = (access->address - SONDE_COUNTER) / SONDE_COUNTER_STRIDE % MAX_COUNTERS;
    uint8_t config = changes->config[counter];
    *change = (struct change){access->span, counter, 0};
    switch (access->address % SONDE_COUNTER_STRIDE) {
    case SONDE_COUNTER_VALUE_HI:
        change->flag = REPLACED;
        return true;
    case SONDE_COUNTER_CONFIG:
        change->flag = RECONFIGURED;
        return (config & 7) != 0 && (access->data & 0xF7) != config;
    case SONDE_COUNTER_CLEAR:
        return (access->data & 1) != 0;
    default:
        return false;
    }
}

void sb_changes_access(struct scoreboard *sb, const struct sb_access *access) {
    struct sb_changes *changes = sb->changes;
    struct change change;
    if (sb->run.format_2 && change_of(changes, access, &change)) {
        *(struct change *)sb_queue_push(&changes->by_software) = change;
    }
    if (access->write && access->address >= SONDE_COUNTER &&
        access->address % SONDE_COUNTER_STRIDE == SONDE_COUNTER_CONFIG) {
        changes->config[(access->address - SONDE_COUNTER) / SONDE_COUNTER_STRIDE] =
            access->data & 0xF7;
    }
}

void sb_changes_load(struct scoreboard *sb, const struct sb_packet *load) {
    struct sb_changes *changes = sb->changes;
    for (unsigned i = 0; i < load->count; i++) {
        add_to(&changes->by_dma, load->first + i, REPLACED);
    }
    changes->slice.loads++;
    changes->slice.load = *load;
}

static void weigh(struct sb_changes *changes, const struct change *change, struct sb_span snapshot,
                  struct note *sure, struct note *possible) {
    if (change->span.first < snapshot.last) {
        add_to(possible, change->counter, change->flag);
        changes->slice.possibly_spoiled = true;
    }
    if (change->span.first >= changes->previous && change->span.last < snapshot.first) {
        add_to(sure, change->counter, change->flag);
        changes->slice.surely_spoiled = true;
    }
}

static bool is_between(uint32_t least, uint32_t bits, uint32_t most) {
    return (least & ~bits) == 0 && (bits & ~most) == 0;
}

static void check_note(struct scoreboard *sb, const uint32_t *head, const uint32_t *tail,
                       struct sb_span snapshot) {
    struct sb_changes *changes = sb->changes;
    struct note sure = changes->by_dma, possible = changes->by_dma;
    struct sb_queue *queue = &changes->by_software;
    struct change under_way;
    for (uint64_t n = queue->head; n != queue->tail; n++) {
        const struct change *change = sb_queue_at(queue, n);
        weigh(changes, change, snapshot, &sure, &possible);
        queue->head += change->span.last < snapshot.first;
    }
    if (change_of(changes, sb->writing, &under_way)) {
        weigh(changes, &under_way, snapshot, &sure, &possible);
    }
    changes->by_dma = (struct note){0};
    changes->previous = snapshot.last;

    uint32_t changed = tail[2];
    uint32_t group = 1U << (head[1] >> 10 & 31);
    bool several = (possible.groups & (possible.groups - 1)) != 0;
    bool groups_fit = changed == 0           ? (head[1] & 0xFC00) == 0
                      : head[1] & ALL_GROUPS ? several
                                             : is_between(sure.groups, group, possible.groups);
    bool fits = groups_fit && is_between(sure.changed, changed, possible.changed) &&
                is_between(sure.flags, head[0] & (RECONFIGURED | REPLACED), possible.flags);
    SB_REQUIRE(fits || changes->lost,
               "the record of cycle %" PRIu64 " begins 0x%08x 0x%08x with CHANGED 0x%x, but the "
               "changes were 0x%x to 0x%x in groups 0x%x to 0x%x, with flags 0x%x to 0x%x",
               snapshot.first, head[0], head[1], changed, sure.changed, possible.changed,
               sure.groups, possible.groups, sure.flags, possible.flags);
}

// The pins do not show what a load overwrote, so DISCARDED is left to a scenario.
static void check_slice(struct slice *slice, const uint32_t *head, const uint32_t *tail,
                        uint64_t cycle) {
    bool resumed = (tail[1] & RESUMED) != 0;
    bool same_range =
        slice->load.first == (head[1] & 0x3FF) && slice->load.count == (head[1] >> 16 & 0x7FF);
    bool may_resume = slice->loads == 1 && same_range && !slice->surely_spoiled;
    uint32_t source = resumed ? (uint32_t)slice->load.address : 0;
    SB_REQUIRE(slice->unknown || (resumed ? may_resume : !may_resume || slice->possibly_spoiled),
               "the copy of cycle %" PRIu64 " should have RESUMED = %d", cycle, !resumed);
    SB_REQUIRE(slice->unknown ||
                   ((tail[0] & 0xFFFF0000U) | (tail[1] & 0xFFFF & ~(resumed ? 3U : 0))) == source,
               "the copy of cycle %" PRIu64 " should have SOURCE 0x%x", cycle, source);
    ++*tb_bin(!resumed              ? "record.copy"
              : tail[1] & DISCARDED ? "record.resumed_and_discarded"
                                    : "record.resumed");
    *slice = (struct slice){0};
}

void sb_changes_check(struct scoreboard *sb, const uint32_t *head, const uint32_t *tail,
                      struct sb_span snapshot) {
    struct sb_changes *changes = sb->changes;
    unsigned order = head[3] >> 24 | tail[1] >> 24 << 8;
    unsigned era = head[1] >> 27;
    SB_REQUIRE(changes->lost || (order == changes->order && era == changes->era),
               "the record of cycle %" PRIu64 " has ORDER %u and ERA %u, not %u and %u",
               snapshot.first, order, era, changes->order, changes->era);
    changes->order = (order + 1) & 0xFFFF;
    changes->era = era + (era < LAST_ERA && ((head[0] & CLEARED) != 0 || tail[2] != 0));

    check_note(sb, head, tail, snapshot);
    if ((head[0] & SAMPLE) == 0) {
        check_slice(&changes->slice, head, tail, snapshot.first);
    } else if ((head[0] & CLEARED) != 0 && changes->slice.loads != 0) {
        changes->slice.surely_spoiled = true;
    }
    changes->lost = false;
}
