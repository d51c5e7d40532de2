// A queue of equal-sized items that grows as needed. Items are numbered from 0 for ever, so a
// number stays valid while earlier items leave.
#ifndef SB_QUEUE_H
#define SB_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sb_queue {
    size_t item_bytes;
    uint64_t head, tail; // the oldest item, and the next to be pushed
    uint64_t capacity;   // zero or a power of two
    unsigned char *items;
};

#define SB_QUEUE_OF(type) ((struct sb_queue){.item_bytes = sizeof(type)})

// Zeroed memory, or the end of the run.
void *sb_allocate(size_t count, size_t bytes);

void sb_queue_grow(struct sb_queue *queue);
void sb_queue_free(struct sb_queue *queue);

static inline uint64_t sb_queue_size(const struct sb_queue *queue) {
    return queue->tail - queue->head;
}

static inline bool sb_queue_empty(const struct sb_queue *queue) {
    return queue->tail == queue->head;
}

static inline void *sb_queue_at(const struct sb_queue *queue, uint64_t number) {
    return queue->items + (number & (queue->capacity - 1)) * queue->item_bytes;
}

// These two give NULL if the queue is empty.
static inline void *sb_queue_oldest(const struct sb_queue *queue) {
    return sb_queue_empty(queue) ? NULL : sb_queue_at(queue, queue->head);
}

static inline void *sb_queue_newest(const struct sb_queue *queue) {
    return sb_queue_empty(queue) ? NULL : sb_queue_at(queue, queue->tail - 1);
}

// Returns the new item, for the caller to fill. Pointers to other items become invalid.
static inline void *sb_queue_push(struct sb_queue *queue) {
    if (sb_queue_size(queue) == queue->capacity) {
        sb_queue_grow(queue);
    }
    return sb_queue_at(queue, queue->tail++);
}

// The item stays readable until the next push.
static inline void *sb_queue_pop(struct sb_queue *queue) {
    return sb_queue_at(queue, queue->head++);
}

static inline void sb_queue_clear(struct sb_queue *queue) {
    queue->head = queue->tail;
}

#endif
