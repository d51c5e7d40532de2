// A binary min-heap, for merging sorted sequences.
#ifndef SONDE_HEAP_H
#define SONDE_HEAP_H

#include "support.h"

struct heap_item {
    uint64_t key, tie;
    void *value;
};

typedef VECTOR(struct heap_item) min_heap;

// Without branches, since which of two sequences comes next is close to random. Keys stay below
// 2^63.
static inline bool heap_before(const struct heap_item *a, const struct heap_item *b) {
    return a->key < b->key + (a->tie < b->tie);
}

static inline bool heap_push(min_heap *heap, struct heap_item item) {
    if (!VECTOR_APPEND(*heap, item))
        return false;
    size_t at = heap->count - 1;
    for (; at && heap_before(&item, &heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
    return true;
}

static inline void heap_replace_top(min_heap *heap, struct heap_item item) {
    struct heap_item *items = heap->items;
    size_t at = 0, count = heap->count;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        if (child + 1 < count)
            child += heap_before(&items[child + 1], &items[child]);
        if (!heap_before(&items[child], &item))
            break;
        items[at] = items[child];
        at = child;
    }
    items[at] = item;
}

static inline struct heap_item heap_pop(min_heap *heap) {
    struct heap_item top = heap->items[0];
    heap_replace_top(heap, heap->items[--heap->count]);
    return top;
}

#endif
