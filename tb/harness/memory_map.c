// The memory's bytes, and the guard on them.
#define _DEFAULT_SOURCE
#include "tb_parts.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

// Ranges name their last byte, since one may end at 2^64.
struct range {
    uint64_t first, last;
    uint8_t *host;
    unsigned accesses;
};

struct ranges {
    struct range *range;
    size_t count;
};

static struct ranges maps, permits;

static struct range make_range(uint64_t address, uint64_t bytes) {
    CHECK_MSG(bytes > 0 && bytes - 1 <= UINT64_MAX - address,
              "%" PRIu64 " bytes at 0x%" PRIx64 " are no range of addresses", bytes, address);
    return (struct range){.first = address, .last = address + (bytes - 1)};
}

static void append(struct ranges *ranges, struct range range) {
    ranges->range = tb_resize(ranges->range, (ranges->count + 1) * sizeof range);
    ranges->range[ranges->count++] = range;
}

static const struct range *map_of(uint64_t address) {
    for (size_t i = 0; i < maps.count; i++) {
        if (maps.range[i].first <= address && address <= maps.range[i].last) {
            return &maps.range[i];
        }
    }
    return NULL;
}

void *tb_memory_map(uint64_t address, uint64_t bytes) {
    struct range range = make_range(address, bytes);
    for (size_t i = 0; i < maps.count; i++) {
        CHECK_MSG(range.last < maps.range[i].first || maps.range[i].last < range.first,
                  "the range at 0x%" PRIx64 " overlaps one that is mapped", address);
    }
    range.host = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK_MSG(range.host != MAP_FAILED, "cannot map %" PRIu64 " bytes: %s", bytes, strerror(errno));
    append(&maps, range);
    tb_memory_permit(address, bytes, TB_READS | TB_WRITES);
    return range.host;
}

bool tb_memory_is_mapped(uint64_t address, uint64_t bytes) {
    const struct range *map = map_of(address);
    return map != NULL && bytes <= map->last - address + 1;
}

void *tb_memory_at(uint64_t address, uint64_t bytes) {
    const struct range *map = map_of(address);
    CHECK_MSG(map != NULL && bytes <= map->last - address + 1,
              "%" PRIu64 " bytes at 0x%" PRIx64 " are not in one mapped range", bytes, address);
    return map->host + (address - map->first);
}

void tb_memory_save(const char *path, uint64_t address, uint64_t bytes) {
    const void *data = tb_memory_at(address, bytes);
    FILE *file = fopen(path, "wb");
    CHECK_MSG(file != NULL && fwrite(data, 1, bytes, file) == bytes && fclose(file) == 0,
              "cannot write %s: %s", path, strerror(errno));
}

void tb_memory_permit(uint64_t address, uint64_t bytes, unsigned accesses) {
    struct range range = make_range(address, bytes);
    range.accesses = accesses;
    // Dropping what this one hides keeps the list short in long runs.
    size_t kept = 0;
    for (size_t i = 0; i < permits.count; i++) {
        if (permits.range[i].first < range.first || permits.range[i].last > range.last) {
            permits.range[kept++] = permits.range[i];
        }
    }
    permits.count = kept;
    append(&permits, range);
}

// The accesses permitted at an address. Lowers `last` to where that may change.
static unsigned permitted_at(uint64_t address, uint64_t *last) {
    const struct range *map = map_of(address);
    if (map == NULL) {
        return TB_NO_ACCESS;
    }
    *last = map->last < *last ? map->last : *last;
    for (size_t i = permits.count; i-- > 0;) {
        const struct range *permit = &permits.range[i];
        if (permit->first > address) {
            *last = permit->first - 1 < *last ? permit->first - 1 : *last;
        } else if (address <= permit->last) {
            *last = permit->last < *last ? permit->last : *last;
            return permit->accesses;
        }
    }
    return TB_NO_ACCESS;
}

bool tb_memory_permits(uint64_t address, uint64_t bytes, unsigned access) {
    uint64_t end = address + (bytes - 1);
    for (;;) {
        uint64_t last = end;
        if ((permitted_at(address, &last) & access) == 0) {
            return false;
        }
        if (last == end) {
            return true;
        }
        address = last + 1;
    }
}
