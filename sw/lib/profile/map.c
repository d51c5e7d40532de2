#include "map.h"

#include <stdlib.h>

static bool make_room(struct map *map) {
    if (2 * (map->count + 1) <= map->capacity)
        return true;
    struct map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    if (!(larger.slot = calloc(larger.capacity, sizeof *larger.slot)))
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slot[i].value)
            *map_slot(&larger, map->slot[i].key) = map->slot[i];
    free(map->slot);
    *map = larger;
    return true;
}

bool sondelib_map_put(struct map *map, uint64_t key, size_t value) {
    if (value > INT32_MAX || !make_room(map))
        return false;
    *map_slot(map, key) = (struct map_slot){key, (uint32_t)value};
    map->count++;
    return true;
}
