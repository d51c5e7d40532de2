// A core's tagged copies cut its counters' totals into slices, and its switches give each an owner.
#include "../../driver/sonde_events.h"
#include "counts_state.h"
#include "running_tasks.h"
#include "sonde_shares.h"

#include <stdlib.h>
#include <string.h>

// The totals at a tagged copy.
struct cut {
    bool made;
    uint64_t time;
    unsigned first, count;
    struct sonde_counts_total *total; // by counter number
};

struct core {
    struct running_task running, owner; // now, and from `settled` on
    uint64_t switches;                  // since `settled`
    bool switch_hidden;                 // by a gap since then
    uint64_t hidden_until;
    bool partial; // some task lacks a slice
    // A switch of its own time comes after a copy in the feed, so the latest copy waits.
    struct cut settled, waiting;
};

struct row {
    struct sonde_share share;
    struct sonde_figure *count;
    uint64_t *slices; // that hold each counter exactly
    struct sonde_counts_ratio ratio[SONDE_NAMES_MAX_RATIOS];
};

struct sonde_shares {
    const struct sonde_names *names;
    unsigned counters, task_classes;
    struct core core[CORES];
    VECTOR(struct row) rows;
};

struct sonde_shares *sonde_shares_open(const struct sonde_capture_header *header,
                                       const struct sonde_names *names) {
    struct sonde_shares *shares = calloc(1, sizeof *shares);
    if (shares) {
        shares->names = names;
        shares->counters = header->parameters.counters;
        shares->task_classes = task_classes(names);
    }
    return shares;
}

void sonde_shares_close(struct sonde_shares *shares) {
    if (!shares)
        return;
    for (unsigned i = 0; i < CORES; i++) {
        free(shares->core[i].settled.total);
        free(shares->core[i].waiting.total);
    }
    for (size_t i = 0; i < shares->rows.count; i++) {
        free(shares->rows.items[i].count);
        free(shares->rows.items[i].slices);
    }
    free(shares->rows.items);
    free(shares);
}

static struct row *find_row(const struct sonde_shares *shares, const struct sonde_share *wanted) {
    for (size_t i = 0; i < shares->rows.count; i++) {
        const struct sonde_share *share = &shares->rows.items[i].share;
        if (share->core == wanted->core && share->has_task == wanted->has_task &&
            share->task == wanted->task)
            return &shares->rows.items[i];
    }
    return NULL;
}

static struct row *row_of(struct sonde_shares *shares, struct sonde_share wanted) {
    struct row *found = find_row(shares, &wanted);
    if (!found && shares->rows.count >= SONDE_SHARES_MAX_TASKS) {
        wanted = (struct sonde_share){.core = wanted.core};
        found = find_row(shares, &wanted);
    }
    if (found)
        return found;
    struct row row = {.share = wanted,
                      .count = calloc(SONDE_CAPTURE_MAX_COUNTERS, sizeof *row.count),
                      .slices = calloc(shares->counters, sizeof *row.slices)};
    row.share.count = row.count;
    if (row.count && row.slices && VECTOR_APPEND(shares->rows, row))
        return &shares->rows.items[shares->rows.count - 1];
    free(row.count);
    free(row.slices);
    return NULL;
}

static bool holds(const struct cut *cut, unsigned c) {
    return c >= cut->first && c < cut->first + cut->count;
}

static struct sonde_figure count_between(const struct cut *from, const struct cut *to, unsigned c) {
    if (!holds(from, c) || !holds(to, c))
        return (struct sonde_figure){0};
    const struct sonde_counts_total *a = &from->total[c], *b = &to->total[c];
    if (a->waits)
        return (struct sonde_figure){0, SONDE_PARTIAL};
    return (struct sonde_figure){excess(b->count, a->count),
                                 a->doubts == b->doubts && !b->waits ? SONDE_EXACT : SONDE_PARTIAL};
}

static bool add_slice(struct sonde_shares *shares, unsigned number) {
    struct core *core = &shares->core[number];
    bool owned = core->owner.known && core->switches == 1 && !core->switch_hidden;
    struct row *row = row_of(shares, (struct sonde_share){.core = number,
                                                          .has_task = owned,
                                                          .task = owned ? core->owner.word : 0});
    if (!row)
        return false;
    core->partial |= !row->share.has_task;
    row->share.slices++;
    row->share.cycles += core->waiting.time - core->settled.time;
    for (unsigned c = 0; c < shares->counters; c++) {
        struct sonde_figure count = count_between(&core->settled, &core->waiting, c);
        row->count[c].value += count.value;
        row->slices[c] += count.trust == SONDE_EXACT;
        if (count.trust != SONDE_UNKNOWN)
            row->count[c].trust = SONDE_PARTIAL; // until the finish
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(shares->names, i)); i++) {
        struct sonde_figure a = count_between(&core->settled, &core->waiting, ratio->numerator);
        struct sonde_figure b = count_between(&core->settled, &core->waiting, ratio->denominator);
        if (sonde_trust_least(a.trust, b.trust) != SONDE_EXACT)
            continue;
        row->ratio[i].numerator += a.value;
        row->ratio[i].denominator += b.value;
        row->ratio[i].cycles += core->waiting.time - core->settled.time;
    }
    return true;
}

// Call this before anything later than the waiting copy changes the core.
static bool settle(struct sonde_shares *shares, unsigned number) {
    struct core *core = &shares->core[number];
    if (!core->waiting.made)
        return true;
    bool added = !core->settled.made || add_slice(shares, number);
    core->partial |= !core->settled.made && (core->switches > 1 || core->switch_hidden);
    struct cut spare = core->settled;
    core->settled = core->waiting;
    core->waiting = (struct cut){.total = spare.total};
    core->owner = core->running;
    core->switches = 0;
    core->switch_hidden = core->hidden_until > core->settled.time;
    return added;
}

static bool add_copy(struct sonde_shares *shares, const struct sonde_decode_record *record,
                     const struct sonde_counts *counts) {
    unsigned number = record->tag - SONDE_TASKS_COPY_TAG;
    struct cut *cut = &shares->core[number].waiting;
    if (!settle(shares, number) ||
        (!cut->total && !(cut->total = calloc(shares->counters, sizeof *cut->total))))
        return false;
    *cut = (struct cut){true, record->time, record->first, record->count, cut->total};
    memcpy(cut->total + cut->first, sonde_counts_totals(counts) + cut->first,
           cut->count * sizeof *cut->total);
    return true;
}

static bool add_switch(struct sonde_shares *shares, const struct sonde_decode_event *event) {
    unsigned number = sonde_names_core(shares->names, event->source, event->channel);
    struct core *core = &shares->core[number];
    if (core->waiting.time < event->time && !settle(shares, number))
        return false;
    core->running = task_switched_to(event);
    core->switches++;
    return true;
}

static bool add_gap(struct sonde_shares *shares, const struct sonde_gap *gap) {
    for (unsigned number = 0; number < CORES; number++) {
        struct core *core = &shares->core[number];
        if (!gap_may_hide_switch(gap, &core->running, shares->task_classes))
            continue;
        if (core->waiting.time < gap->first && !settle(shares, number))
            return false;
        core->running.known = false;
        core->switch_hidden = true;
        core->hidden_until = max64(core->hidden_until, gap->last);
    }
    return true;
}

bool sonde_shares_add(struct sonde_shares *shares, const struct sonde_feed_item *item,
                      const struct sonde_counts *counts) {
    if (item->kind == SONDE_FEED_GAP)
        return add_gap(shares, item->gap);
    if (item->kind == SONDE_FEED_RECORD && !item->record->sample &&
        item->record->tag >= SONDE_TASKS_COPY_TAG)
        return add_copy(shares, item->record, counts);
    if (item->kind == SONDE_FEED_EVENT &&
        is_task_event(shares->names, item->event, SONDE_NAMES_TASK_SWITCH))
        return add_switch(shares, item->event);
    return true;
}

static int in_showing_order(const void *left, const void *right) {
    const struct sonde_share *a = left, *b = right;
    if (a->core != b->core)
        return compare64(a->core, b->core);
    if (a->has_task != b->has_task)
        return b->has_task - a->has_task;
    return a->cycles != b->cycles ? compare64(b->cycles, a->cycles) : compare64(a->task, b->task);
}

bool sonde_shares_finish(struct sonde_shares *shares) {
    for (unsigned number = 0; number < CORES; number++) {
        if (!settle(shares, number))
            return false;
        // A switch with no copy after it ended a slice that no record holds.
        shares->core[number].partial |= shares->core[number].switches > 0;
    }
    for (size_t i = 0; i < shares->rows.count; i++) {
        struct row *row = &shares->rows.items[i];
        for (unsigned c = 0; c < shares->counters; c++)
            if (row->slices[c] == row->share.slices && !shares->core[row->share.core].partial)
                row->count[c].trust = SONDE_EXACT;
    }
    if (shares->rows.count)
        qsort(shares->rows.items, shares->rows.count, sizeof(struct row), in_showing_order);
    return true;
}

const struct sonde_share *sonde_shares_get(const struct sonde_shares *shares, size_t index) {
    return index < shares->rows.count ? &shares->rows.items[index].share : NULL;
}

struct sonde_counts_ratio sonde_shares_ratio(const struct sonde_shares *shares, size_t index,
                                             unsigned ratio) {
    const struct sonde_names_ratio *definition = sonde_names_ratio(shares->names, ratio);
    if (!definition || index >= shares->rows.count)
        return (struct sonde_counts_ratio){0};
    const struct row *row = &shares->rows.items[index];
    struct sonde_counts_ratio sum = row->ratio[ratio];
    sum.trust = sonde_trust_least(row->count[definition->numerator].trust,
                                  row->count[definition->denominator].trust);
    return sondelib_divided(definition, sum);
}
