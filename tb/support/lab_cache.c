// A cache that is as unhelpful as a cache may be: it fetches every line early and evicts none.
#include "lab.h"

#include <string.h>

enum { LINE_BYTES = 128, LINES = LAB_CACHED_BYTES / LINE_BYTES };

static uint64_t base;
static uint32_t cached[LAB_CACHED_BYTES / 4];
static bool is_filled, is_dirty[LINES];
// Since the last barrier.
static bool touched_memory, read_progress;

static void *memory_of(size_t line) {
    return tb_memory_at(base + line * LINE_BYTES, LINE_BYTES);
}

static uint32_t *word_at(uint64_t address) {
    CHECK_RANGE(address, base, base + LAB_CACHED_BYTES - 4);
    if (!is_filled) {
        memcpy(cached, tb_memory_at(base, sizeof cached), sizeof cached);
        is_filled = true;
    }
    touched_memory = true;
    return &cached[(address - base) / 4];
}

static uint32_t memory_read(void *context, uint64_t address) {
    (void)context;
    CHECK_MSG(!read_progress, "memory is read with no barrier after the register that allows it");
    return *word_at(address);
}

static void memory_write(void *context, uint64_t address, uint32_t value) {
    (void)context;
    *word_at(address) = value;
    is_dirty[(address - base) / LINE_BYTES] = true;
}

static void clean(void *context, uint64_t address, size_t bytes) {
    (void)context;
    word_at(address);
    for (size_t line = (address - base) / LINE_BYTES; line * LINE_BYTES < address - base + bytes;
         line++) {
        if (is_dirty[line]) {
            memcpy(memory_of(line), &cached[line * LINE_BYTES / 4], LINE_BYTES);
            is_dirty[line] = false;
        }
    }
}

static void invalidate(void *context, uint64_t address, size_t bytes) {
    (void)context;
    CHECK_MSG(!read_progress, "the cache is invalidated with no barrier after a register");
    word_at(address);
    for (size_t line = (address - base) / LINE_BYTES; line * LINE_BYTES < address - base + bytes;
         line++) {
        CHECK_MSG(!is_dirty[line], "a dirty line is invalidated");
        memcpy(&cached[line * LINE_BYTES / 4], memory_of(line), LINE_BYTES);
    }
}

static void barrier(void *context) {
    (void)context;
    touched_memory = read_progress = false;
}

static uint32_t register_read(void *context, uint32_t offset) {
    (void)context;
    read_progress |= offset == FIFO_REG(0, DONE) || offset == FIFO_REG(0, SAMPLE_HEAD) ||
                     offset == SONDE_TRACE_HEAD_LO;
    return tb_read(offset);
}

static void register_write(void *context, uint32_t offset, uint32_t value) {
    (void)context;
    bool hands_over = offset == FIFO_REG(0, DOORBELL) || offset == FIFO_REG(0, SAMPLE_TAIL) ||
                      offset == SONDE_TRACE_TAIL;
    CHECK_MSG(!hands_over || !touched_memory, "register %#x is written with no barrier", offset);
    tb_write(offset, value);
}

struct sonde_platform lab_cached_platform(uint64_t address) {
    base = address;
    return (struct sonde_platform){.register_read = register_read,
                                   .register_write = register_write,
                                   .memory_read = memory_read,
                                   .memory_write = memory_write,
                                   .barrier = barrier,
                                   .cache_clean = clean,
                                   .cache_invalidate = invalidate};
}
