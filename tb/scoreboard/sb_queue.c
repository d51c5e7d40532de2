#include "sb_queue.h"

#include "tb_check.h"

#include <stdlib.h>
#include <string.h>

void *sb_allocate(size_t count, size_t bytes) {
    void *memory = calloc(count == 0 ? 1 : count, bytes);
    if (memory == NULL) {
        tb_fail("scoreboard: out of memory");
    }
    return memory;
}

void sb_queue_grow(struct sb_queue *queue) {
    struct sb_queue grown = *queue;
    grown.capacity = queue->capacity == 0 ? 8 : 2 * queue->capacity;
    grown.items = sb_allocate(grown.capacity, grown.item_bytes);
    for (uint64_t n = queue->head; n != queue->tail; n++) {
        memcpy(sb_queue_at(&grown, n), sb_queue_at(queue, n), queue->item_bytes);
    }
    free(queue->items);
    *queue = grown;
}

void sb_queue_free(struct sb_queue *queue) {
    free(queue->items);
    *queue = (struct sb_queue){.item_bytes = queue->item_bytes};
}
