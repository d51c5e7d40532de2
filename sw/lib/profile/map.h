// A hash table from 64-bit keys to numbers above 0. All zero is empty; free `slot` at the end.
#ifndef SONDE_MAP_H
#define SONDE_MAP_H

#include "../common/support.h"

struct map {
    struct map_slot {
        uint64_t key;
        uint32_t value; // 0 while free
    } * slot;
    size_t count, capacity; // a power of two
};

static inline struct map_slot *map_slot(const struct map *map, uint64_t key) {
    uint64_t hash = (key ^ key >> 29) * 0x9E3779B97F4A7C15U;
    size_t at = (size_t)(hash >> 32) & (map->capacity - 1);
    while (map->slot[at].value && map->slot[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slot[at];
}

// 0 if absent.
static inline uint32_t map_get(const struct map *map, uint64_t key) {
    return map->count ? map_slot(map, key)->value : 0;
}

// For a key that is absent. False when memory runs out, or `value` needs over 31 bits.
bool sondelib_map_put(struct map *map, uint64_t key, size_t value);

#endif
