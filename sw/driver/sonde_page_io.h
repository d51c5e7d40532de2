/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */
// Private to the driver: access to the register page of an adapter.
#ifndef SONDE_PAGE_IO_H
#define SONDE_PAGE_IO_H

#include "sonde.h"

static inline bool page_is_reachable(const struct sonde_platform *platform) {
    return platform->registers != NULL ||
           (platform->register_read != NULL && platform->register_write != NULL);
}

static inline uint32_t page_read(const struct sonde_platform *platform, uint32_t offset) {
    if (platform->register_read != NULL) {
        return platform->register_read(platform->context, offset);
    }
    return platform->registers[offset / 4];
}

// The barriers keep the write in its place among those to Sonde, which is another device.
static inline void page_write(const struct sonde_platform *platform, uint32_t offset,
                              uint32_t value) {
    if (platform->barrier != NULL) {
        platform->barrier(platform->context);
    }
    if (platform->register_write != NULL) {
        platform->register_write(platform->context, offset, value);
    } else {
        platform->registers[offset / 4] = value;
    }
    if (platform->barrier != NULL) {
        platform->barrier(platform->context);
    }
}

#endif
