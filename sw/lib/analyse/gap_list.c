#include "gap_list.h"

#include <stdlib.h>

static uint64_t subject(const struct sonde_gap *gap) {
    return (uint64_t)gap->kind << 32 | (uint64_t)gap->source << 16 | gap->category;
}

static int by_time(const void *left, const void *right) {
    const struct sonde_gap *a = left, *b = right;
    if (a->first != b->first)
        return compare64(a->first, b->first);
    return a->last != b->last ? compare64(a->last, b->last) : compare64(subject(a), subject(b));
}

static int by_subject(const void *left, const void *right) {
    int order = compare64(subject(left), subject(right));
    return order ? order : by_time(left, right);
}

// There are far fewer subjects than gaps in a full list, so this frees nearly half of it.
static void join_pairs(gap_list *list) {
    qsort(list->items, list->count, sizeof *list->items, by_subject);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct sonde_gap gap = list->items[i];
        if (i + 1 < list->count && subject(&list->items[i + 1]) == subject(&gap)) {
            const struct sonde_gap *next = &list->items[++i];
            gap.last = max64(gap.last, next->last);
            gap.events.value += next->events.value;
            gap.events.trust = sonde_trust_least(gap.events.trust, next->events.trust);
        }
        list->items[kept++] = gap;
    }
    list->count = kept;
}

bool sondelib_gap_add(gap_list *list, struct sonde_gap gap) {
    if (list->count == SONDE_LOSSES_MAX_GAPS)
        join_pairs(list);
    gap.last = max64(gap.first, gap.last);
    return VECTOR_APPEND(*list, gap);
}

void sondelib_gap_sort(gap_list *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_time);
}

const char *sonde_gap_name(enum sonde_gap_kind kind) {
    static const char *const names[SONDE_GAP_KINDS] = {"dropped", "lost",       "overwritten",
                                                       "stopped", "unreported", "out of range"};
    return kind < SONDE_GAP_KINDS ? names[kind] : NULL;
}
