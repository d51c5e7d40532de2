// SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0
// Access to registers and memory, directly or through the platform's hooks.
#include "sonde_io.h"

enum { DEFAULT_POLL_LIMIT = 1000000, BOUNCE_WORDS = 32 };

uint32_t sonde_io_read(const struct sonde *sonde, uint32_t offset) {
    const struct sonde_platform *platform = &sonde->platform;
    if (platform->register_read != NULL) {
        return platform->register_read(platform->context, offset);
    }
    return platform->registers[offset / 4];
}

void sonde_io_write(const struct sonde *sonde, uint32_t offset, uint32_t value) {
    const struct sonde_platform *platform = &sonde->platform;
    if (platform->register_write != NULL) {
        platform->register_write(platform->context, offset, value);
    } else {
        platform->registers[offset / 4] = value;
    }
}

uint64_t sonde_io_read_pair(const struct sonde *sonde, uint32_t offset) {
    uint32_t low = sonde_io_read(sonde, offset);
    return join_words(low, sonde_io_read(sonde, offset + 4));
}

void sonde_io_write_pair(const struct sonde *sonde, uint32_t offset, uint64_t value) {
    sonde_io_write(sonde, offset, (uint32_t)value);
    sonde_io_write(sonde, offset + 4, (uint32_t)(value >> 32));
}

uint64_t sonde_io_read_count(const struct sonde *sonde, uint32_t offset) {
    uint32_t high = sonde_io_read(sonde, offset + 4);
    uint64_t count = sonde_io_read_pair(sonde, offset);
    if ((uint32_t)(count >> 32) == high) {
        return count;
    }
    // It carried during the call, so it passed this value. That needs no loop to bound.
    return count & ~(uint64_t)UINT32_MAX;
}

// In format 1 a read of the low word latches the high one. In format 2, and behind a converter that
// reads both words each time, the high word is live. This is right for all three.
uint64_t sonde_io_trace_head(const struct sonde *sonde) {
    sonde_io_read(sonde, SONDE_TRACE_HEAD_LO);
    return sonde_io_read_count(sonde, SONDE_TRACE_HEAD_LO);
}

void sonde_io_write_ordered(const struct sonde *sonde, uint32_t offset, uint32_t value) {
    sonde_io_barrier(sonde);
    sonde_io_write(sonde, offset, value);
    if (sonde->platform.barrier != NULL) {
        // A bridge may have answered the write before Sonde saw it, but cannot answer a read.
        sonde_io_barrier(sonde);
        sonde_io_read(sonde, SONDE_ID);
    }
    sonde_io_barrier(sonde);
}

uint32_t sonde_io_take(const struct sonde *sonde, uint32_t offset) {
    uint32_t value = sonde_io_read(sonde, offset);
    sonde_io_write(sonde, offset, value);
    return value;
}

bool sonde_io_poll_again(const struct sonde *sonde, uint32_t *polls) {
    const struct sonde_platform *platform = &sonde->platform;
    if (++*polls >= (platform->poll_limit != 0 ? platform->poll_limit : DEFAULT_POLL_LIMIT)) {
        return false;
    }
    if (platform->relax != NULL) {
        platform->relax(platform->context);
    }
    return true;
}

enum sonde_error sonde_io_wait(const struct sonde *sonde, uint32_t offset, uint32_t mask,
                               uint32_t value) {
    uint32_t polls = 0;
    while (((sonde_io_read(sonde, offset) ^ value) & mask) != 0) {
        if (!sonde_io_poll_again(sonde, &polls)) {
            return SONDE_ERROR_TIMEOUT;
        }
    }
    sonde_io_barrier(sonde);
    return SONDE_OK;
}

uint32_t *sonde_io_pointer(const struct sonde *sonde, uint64_t address) {
    if (sonde->platform.memory_read != NULL) {
        return NULL;
    }
    return sonde->region.memory + ((size_t)(address - sonde->region.address) / 4);
}

uint32_t sonde_io_load(const struct sonde *sonde, uint64_t address) {
    if (sonde->platform.memory_read != NULL) {
        return sonde->platform.memory_read(sonde->platform.context, address);
    }
    return *(volatile uint32_t *)sonde_io_pointer(sonde, address);
}

void sonde_io_store(const struct sonde *sonde, uint64_t address, uint32_t value) {
    if (sonde->platform.memory_read != NULL) {
        sonde->platform.memory_write(sonde->platform.context, address, value);
    } else {
        *(volatile uint32_t *)sonde_io_pointer(sonde, address) = value;
    }
}

void sonde_io_barrier(const struct sonde *sonde) {
#ifdef __GNUC__
    // A sink reads the ring through a plain pointer, which the compiler must not do early or late.
    __asm__ volatile("" ::: "memory");
#endif
    if (sonde->platform.barrier != NULL) {
        sonde->platform.barrier(sonde->platform.context);
    }
}

static size_t first_span(uint64_t bytes) {
    return bytes < MAX_SPAN ? (size_t)bytes : MAX_SPAN;
}

static void maintain_cache(const struct sonde *sonde, void (*hook)(void *, uint64_t, size_t),
                           uint64_t address, uint64_t bytes) {
    for (uint64_t done = 0; hook != NULL && done < bytes; done += MAX_SPAN) {
        hook(sonde->platform.context, address + done, first_span(bytes - done));
    }
}

void sonde_io_publish(const struct sonde *sonde, uint64_t address, uint64_t bytes) {
    maintain_cache(sonde, sonde->platform.cache_clean, address, bytes);
    sonde_io_barrier(sonde);
}

void sonde_io_refresh(const struct sonde *sonde, uint64_t address, uint64_t bytes) {
    sonde_io_barrier(sonde);
    if (sonde->platform.cache_invalidate != NULL) {
        maintain_cache(sonde, sonde->platform.cache_invalidate, address, bytes);
        sonde_io_barrier(sonde);
    }
}

bool sonde_io_send(const struct sonde *sonde, uint64_t address, uint64_t bytes, sonde_sink sink,
                   void *context) {
    uint32_t bounce[BOUNCE_WORDS];
    while (bytes != 0) {
        const uint32_t *words = sonde_io_pointer(sonde, address);
        uint32_t part = (uint32_t)first_span(bytes);
        if (words == NULL) {
            part = smaller(part, sizeof bounce);
            for (uint32_t offset = 0; offset < part; offset += 4) {
                bounce[offset / 4] = sonde_io_load(sonde, address + offset);
            }
            words = bounce;
        }
        if (!sink(context, words, part)) {
            return false;
        }
        address += part;
        bytes -= part;
    }
    return true;
}

bool sonde_io_in_window(const struct sonde *sonde, uint64_t address, uint64_t bytes) {
    if ((sonde_io_read(sonde, SONDE_WINDOW_CONTROL) & SONDE_WINDOW_CONTROL_ENABLE_MASK) == 0) {
        return false;
    }
    uint64_t first = sonde_io_read_pair(sonde, SONDE_WINDOW_FIRST_LO);
    uint64_t last = sonde_io_read_pair(sonde, SONDE_WINDOW_LAST_LO) + (PAGE_BYTES - 1);
    return address >= first && address <= last && bytes - 1 <= last - address;
}

uint64_t sonde_io_multiply(uint32_t a, uint32_t b) {
    uint64_t product = 0;
    for (uint64_t addend = a; b != 0; b >>= 1, addend <<= 1) {
        if ((b & 1) != 0) {
            product += addend;
        }
    }
    return product;
}

// The divisor is below 2^31.
uint32_t sonde_io_remainder(uint32_t dividend, uint32_t divisor) {
    uint32_t remainder = 0;
    for (uint32_t bit = 32; bit-- > 0;) {
        remainder = (remainder << 1) | ((dividend >> bit) & 1);
        if (remainder >= divisor) {
            remainder -= divisor;
        }
    }
    return remainder;
}

uint32_t sonde_io_checksum(uint32_t sum, uint32_t word) {
    sum ^= word;
    sum ^= sum << SONDE_CHECKSUM_SHIFT_1;
    sum ^= sum >> SONDE_CHECKSUM_SHIFT_2;
    return sum ^ (sum << SONDE_CHECKSUM_SHIFT_3);
}

uint32_t sonde_io_checksum_memory(const struct sonde *sonde, uint32_t seed, uint64_t address,
                                  uint32_t bytes) {
    uint32_t sum = seed;
    for (uint32_t offset = 0; offset < bytes; offset += 4) {
        sum = sonde_io_checksum(sum, sonde_io_load(sonde, address + offset));
    }
    return sum;
}
