// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// What both halves share: identity, time, the window, bus attributes, bus errors and interrupts.
#include "sonde_io.h"

enum {
    // Major version 2 is the same map, in a build that lacks some of these.
    LAST_MAJOR = 2,
    FEATURES_OF_1_0 = SONDE_FEATURES_FORMAT_1_MASK | SONDE_FEATURES_RECORDER_MASK |
                      SONDE_FEATURES_ALL_MODES_MASK | SONDE_FEATURES_THRESHOLDS_MASK |
                      SONDE_FEATURES_LOADS_MASK | SONDE_FEATURES_SET_WINDOW_MASK
};

static bool is_usable(const struct sonde_platform *platform) {
    return (platform->register_read == NULL) == (platform->register_write == NULL) &&
           (platform->memory_read == NULL) == (platform->memory_write == NULL) &&
           (platform->registers != NULL || platform->register_read != NULL);
}

// Assigning the whole structure would make the compiler call memcpy.
static void copy_platform(struct sonde_platform *to, const struct sonde_platform *from) {
    to->registers = from->register_read == NULL ? from->registers : NULL;
    to->context = from->context;
    to->register_read = from->register_read;
    to->register_write = from->register_write;
    to->memory_read = from->memory_read;
    to->memory_write = from->memory_write;
    to->barrier = from->barrier;
    to->cache_clean = from->cache_clean;
    to->cache_invalidate = from->cache_invalidate;
    to->relax = from->relax;
    to->poll_limit = from->poll_limit;
}

enum sonde_error sonde_init(struct sonde *sonde, const struct sonde_platform *platform) {
    if (!is_usable(platform)) {
        return SONDE_ERROR_ARGUMENT;
    }
    copy_platform(&sonde->platform, platform);
    forget_region(sonde);
    if (sonde_io_read(sonde, SONDE_ID) != SONDE_ID_RESET) {
        return SONDE_ERROR_NO_DEVICE;
    }
    sonde->version = sonde_io_read(sonde, SONDE_VERSION);
    uint32_t major = FIELD_OF(sonde->version, SONDE_VERSION_MAJOR);
    if (major == 0 || major > LAST_MAJOR) {
        return SONDE_ERROR_VERSION;
    }
    bool tells_features = major > 1 || FIELD_OF(sonde->version, SONDE_VERSION_MINOR) >= 1;
    sonde->features = tells_features ? sonde_io_read(sonde, SONDE_FEATURES) : FEATURES_OF_1_0;
    sonde->choice = SONDE_FORMAT_BEST;
    for (uint32_t i = 0; i < SONDE_PARAMS; i++) {
        sonde->parameter[i] =
            (uint16_t)sonde_io_read(sonde, SONDE_PARAMETER + (i * SONDE_PARAMETER_STRIDE));
    }
    return SONDE_OK;
}

uint64_t sonde_time(const struct sonde *sonde) {
    return sonde_io_read_count(sonde, SONDE_TIME_LO);
}

enum sonde_error sonde_halt(const struct sonde *sonde) {
    enum sonde_error error = SONDE_OK;
    sonde_io_barrier(sonde);
    for (uint32_t fifo = 0; fifo < fifo_count(sonde); fifo++) {
        sonde_io_write(sonde, fifo_register(fifo, SONDE_FIFO_CONTROL), 0);
    }
    if (has_trace(sonde) && trace_is_busy(sonde)) {
        sonde_io_write_ordered(sonde, SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_ABORT_MASK);
        error = sonde_io_wait(sonde, SONDE_TRACE_STATUS, TRACE_BUSY_MASK, 0);
    }
    for (uint32_t fifo = 0; fifo < fifo_count(sonde) && error == SONDE_OK; fifo++) {
        error = sonde_io_wait(sonde, fifo_register(fifo, SONDE_FIFO_STATUS),
                              SONDE_FIFO_STATUS_BUSY_MASK, 0);
    }
    return error;
}

static bool window_is(const struct sonde *sonde, uint64_t address, uint64_t bytes) {
    if ((sonde_io_read(sonde, SONDE_WINDOW_CONTROL) & SONDE_WINDOW_CONTROL_ENABLE_MASK) == 0) {
        return bytes == 0;
    }
    return bytes != 0 && sonde_io_read_pair(sonde, SONDE_WINDOW_FIRST_LO) == address &&
           sonde_io_read_pair(sonde, SONDE_WINDOW_LAST_LO) == address + bytes - PAGE_BYTES;
}

enum sonde_error sonde_window_set(const struct sonde *sonde, uint64_t address, uint64_t bytes) {
    uint64_t last = address + bytes - 1;
    uint32_t highest = low_bits(sonde->parameter[SONDE_PARAM_AXI_ADDR_WIDTH] - 32U);
    if ((address | bytes) % PAGE_BYTES != 0) {
        return SONDE_ERROR_BAD_ALIGNMENT;
    }
    if (bytes != 0 && (last < address || (last >> 32) > highest)) {
        return SONDE_ERROR_BAD_ADDRESS;
    }
    if (!has_feature(sonde, SONDE_FEATURES_SET_WINDOW_MASK)) {
        return bytes != 0 && sonde_io_in_window(sonde, address, bytes) ? SONDE_OK
                                                                       : SONDE_ERROR_ABSENT;
    }
    if ((sonde_io_read(sonde, SONDE_WINDOW_CONTROL) & SONDE_WINDOW_CONTROL_LOCK_MASK) != 0) {
        return window_is(sonde, address, bytes) ? SONDE_OK : SONDE_ERROR_LOCKED;
    }
    sonde_io_write(sonde, SONDE_WINDOW_CONTROL, 0);
    if (bytes != 0) {
        sonde_io_write_pair(sonde, SONDE_WINDOW_FIRST_LO, address);
        sonde_io_write_pair(sonde, SONDE_WINDOW_LAST_LO, last - (PAGE_BYTES - 1));
        sonde_io_write(sonde, SONDE_WINDOW_CONTROL, SONDE_WINDOW_CONTROL_ENABLE_MASK);
    }
    return SONDE_OK;
}

void sonde_window_lock(const struct sonde *sonde) {
    uint32_t control = sonde_io_read(sonde, SONDE_WINDOW_CONTROL);
    if ((control & SONDE_WINDOW_CONTROL_LOCK_MASK) == 0) {
        sonde_io_write(sonde, SONDE_WINDOW_CONTROL, control | SONDE_WINDOW_CONTROL_LOCK_MASK);
    }
}

enum sonde_error sonde_attributes_set(const struct sonde *sonde, enum sonde_master master,
                                      uint32_t cache, uint32_t prot, uint32_t qos) {
    // AXI reserves the codes that allocate without being modifiable.
    bool reserved = (cache & 0xC) != 0 && (cache & 0x2) == 0;
    if ((uint32_t)master > SONDE_MASTER_TRACE || cache > 15 || reserved || prot > 7 || qos > 15) {
        return SONDE_ERROR_ARGUMENT;
    }
    if (!has_feature(sonde, SONDE_FEATURES_SET_WINDOW_MASK)) {
        return SONDE_ERROR_ABSENT;
    }
    sonde_io_write(
        sonde, master == SONDE_MASTER_DMA ? SONDE_DMA_ATTRIBUTES : SONDE_TRACE_ATTRIBUTES,
        cache | (prot << SONDE_DMA_ATTRIBUTES_PROT_LSB) | (qos << SONDE_DMA_ATTRIBUTES_QOS_LSB));
    return SONDE_OK;
}

bool sonde_bus_error_take(const struct sonde *sonde, struct sonde_bus_error *error) {
    if ((sonde_io_read(sonde, SONDE_BUS_ERROR) & SONDE_BUS_ERROR_VALID_MASK) == 0) {
        return false;
    }
    error->address = sonde_io_read_pair(sonde, SONDE_BUS_ERROR_ADDRESS_LO);
    uint32_t latch = sonde_io_take(sonde, SONDE_BUS_ERROR);
    error->cause = (enum sonde_bus_cause)FIELD_OF(latch, SONDE_BUS_ERROR_CAUSE);
    error->origin = (enum sonde_bus_origin)FIELD_OF(latch, SONDE_BUS_ERROR_ORIGIN);
    error->more = (latch & SONDE_BUS_ERROR_MORE_MASK) != 0;
    return true;
}

enum sonde_error sonde_irq_enable(const struct sonde *sonde, uint32_t causes) {
    uint32_t known = SONDE_ON_BUS_ERROR | SONDE_ON_COUNTER | SONDE_ON_TRACE |
                     (low_bits(fifo_count(sonde)) << SONDE_IRQ_ENABLE_FIFO_LSB);
    if ((causes & ~known) != 0) {
        return SONDE_ERROR_ARGUMENT;
    }
    sonde_io_write(sonde, SONDE_IRQ_ENABLE, causes);
    return SONDE_OK;
}

uint32_t sonde_irq_pending(const struct sonde *sonde) {
    return sonde_io_read(sonde, SONDE_IRQ_STATUS);
}
