// The driver's platform, on a link. It reaches the registers and the region, and nothing else.
//
// To the driver the link is a cache: what it announces by `cache_invalidate` is fetched a block at
// a time, and what it stores goes out in one piece at `cache_clean`.
#ifndef SONDE_REMOTE_H
#define SONDE_REMOTE_H

#include "session.h"
#include "sonde.h"
#include "sonde_format.h"

enum { BLOCK_BYTES = SONDE_BLOCK_BYTES };

// Words that the host has stored. Sonde never writes those, so they need not be read back.
struct stored {
    uint64_t address;
    struct bytes words;
    size_t unsent_from, unsent_to; // in bytes
};

// Sonde's registers, or an adapter's.
struct page {
    struct remote *remote;
    uint64_t address, bytes;
    struct sonde_platform platform;
};

struct remote {
    struct session *session;
    struct page registers;
    struct sonde sonde;
    double wait_began; // or 0

    struct stored *stored;
    size_t stretches;
    uint64_t announced, announced_end;
    uint64_t fetched, fetched_end;
    uint32_t block[BLOCK_BYTES / 4];
};

// Checks the block's identity, and writes nothing.
void remote_open(struct remote *remote, struct session *session);
void remote_open_adapter(struct remote *remote, struct page *page, uint64_t address);
// Ends the command unless the driver's call has succeeded.
void remote_must(struct remote *remote, enum sonde_error error, const char *doing);

uint32_t page_read(struct page *page, uint32_t offset);
void page_write(struct page *page, uint32_t offset, uint32_t value);
// These pass the cache by.
void region_read(struct remote *remote, uint64_t offset, uint32_t *words, size_t count);
void region_write(struct remote *remote, uint64_t offset, const uint32_t *words, size_t count);

#endif
