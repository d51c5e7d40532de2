#include "remote.h"
#include "sonde_regs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// ---------------------------------------------------------------- the only ways to the link

static uint64_t in_page(const struct page *page, uint32_t offset) {
    if (offset >= page->bytes)
        session_fail(page->remote->session, "register 0x%" PRIx32 " is out of bounds", offset);
    return page->address + offset;
}

static uint64_t in_region(const struct remote *remote, uint64_t offset, size_t count) {
    const struct sonde_target *target = remote->session->target;
    if (offset > target->region_bytes.value || 4 * count > target->region_bytes.value - offset)
        session_fail(remote->session, "offset 0x%" PRIx64 " is outside the region", offset);
    return target->region_on_link.value + offset;
}

uint32_t page_read(struct page *page, uint32_t offset) {
    struct session *session = page->remote->session;
    uint32_t value = 0;
    // The first parameter is COUNTERS.
    bool is_hidden = session->link.kept & LINK_KEEPS_COUNTERS && offset == SONDE_PARAMETER &&
                     page == &page->remote->registers;
    if (!is_hidden)
        session_read(session, LINK_REGISTERS, in_page(page, offset), &value, 1);
    return value;
}

void page_write(struct page *page, uint32_t offset, uint32_t value) {
    session_write(page->remote->session, LINK_REGISTERS, in_page(page, offset), &value, 1);
}

void region_read(struct remote *remote, uint64_t offset, uint32_t *words, size_t count) {
    session_read(remote->session, LINK_MEMORY, in_region(remote, offset, count), words, count);
}

void region_write(struct remote *remote, uint64_t offset, const uint32_t *words, size_t count) {
    session_write(remote->session, LINK_MEMORY, in_region(remote, offset, count), words, count);
}

// ---------------------------------------------------------------- the hooks

static uint32_t register_read(void *page, uint32_t offset) {
    return page_read(page, offset);
}

static void register_write(void *page, uint32_t offset, uint32_t value) {
    page_write(page, offset, value);
}

static struct remote *remote_of(void *page) {
    return ((struct page *)page)->remote;
}

static uint64_t offset_of(const struct remote *remote, uint64_t address) {
    return address - remote->session->target->region.value;
}

// The stretch that holds the address, or with `beyond` 4 one that ends just before it.
static struct stored *find_stored(const struct remote *remote, uint64_t address, size_t beyond) {
    for (size_t i = 0; i < remote->stretches; i++)
        if (address - remote->stored[i].address < remote->stored[i].words.size + beyond)
            return &remote->stored[i];
    return NULL;
}

static uint32_t memory_read(void *page, uint64_t address) {
    struct remote *remote = remote_of(page);
    const struct stored *stored = find_stored(remote, address, 0);
    uint32_t word;
    if (stored) {
        memcpy(&word, stored->words.data + (address - stored->address), sizeof word);
        return word;
    }
    if (address < remote->announced || address >= remote->announced_end) {
        region_read(remote, offset_of(remote, address), &word, 1);
        return word;
    }
    if (address < remote->fetched || address >= remote->fetched_end) {
        remote->fetched = address;
        remote->fetched_end = min_of(remote->announced_end, (address | (BLOCK_BYTES - 1)) + 1);
        region_read(remote, offset_of(remote, address), remote->block,
                    (size_t)(remote->fetched_end - address) / 4);
    }
    return remote->block[(address - remote->fetched) / 4];
}

static void memory_write(void *page, uint64_t address, uint32_t value) {
    struct remote *remote = remote_of(page);
    struct stored *stored = find_stored(remote, address, 0);
    if (!stored && !(stored = find_stored(remote, address, 4))) {
        remote->stored = checked(realloc(remote->stored, ++remote->stretches * sizeof *stored));
        stored = &remote->stored[remote->stretches - 1];
        *stored = (struct stored){.address = address};
    }
    size_t at = (size_t)(address - stored->address);
    if (at == stored->words.size)
        bytes_append(&stored->words, &value, sizeof value);
    else
        memcpy(stored->words.data + at, &value, sizeof value);
    stored->unsent_from = stored->unsent_to ? min_of(stored->unsent_from, at) : at;
    stored->unsent_to = max_of(stored->unsent_to, at + sizeof value);
}

static void cache_clean(void *page, uint64_t address, size_t bytes) {
    struct remote *remote = remote_of(page);
    (void)address;
    (void)bytes;
    for (size_t i = 0; i < remote->stretches; i++) {
        struct stored *s = &remote->stored[i];
        if (s->unsent_to)
            region_write(remote, offset_of(remote, s->address + s->unsent_from),
                         (const uint32_t *)s->words.data + s->unsent_from / 4,
                         (s->unsent_to - s->unsent_from) / 4);
        s->unsent_to = 0;
    }
}

static void cache_invalidate(void *page, uint64_t address, size_t bytes) {
    struct remote *remote = remote_of(page);
    remote->announced = address;
    remote->announced_end = address + bytes;
    remote->fetched = remote->fetched_end = 0;
}

// The driver counts polls, which says nothing of the time on a link.
static void relax(void *page) {
    struct remote *remote = remote_of(page);
    if (remote->wait_began == 0)
        remote->wait_began = link_now();
    if (link_now() - remote->wait_began > remote->session->link.timeout)
        session_fail(remote->session, "Sonde has waited for %g s: does its memory port answer?",
                     remote->session->link.timeout);
    doze(1e-3);
}

static void open_page(struct remote *remote, struct page *page, uint64_t address, uint64_t bytes) {
    *page = (struct page){remote,
                          address,
                          bytes,
                          {.context = page,
                           .register_read = register_read,
                           .register_write = register_write,
                           .memory_read = memory_read,
                           .memory_write = memory_write,
                           .cache_clean = cache_clean,
                           .cache_invalidate = cache_invalidate,
                           .relax = relax,
                           .poll_limit = UINT32_MAX}};
}

void remote_open_adapter(struct remote *remote, struct page *page, uint64_t address) {
    open_page(remote, page, address, SONDE_TARGET_ADAPTER_BYTES);
}

void remote_open(struct remote *remote, struct session *session) {
    uint64_t address = session->target->registers.value;
    *remote = (struct remote){.session = session};
    open_page(remote, &remote->registers, address, SONDE_TARGET_REGISTER_BYTES);
    enum sonde_error error = sonde_init(&remote->sonde, &remote->registers.platform);
    if (error != SONDE_OK)
        session_fail(session, "0x%" PRIx64 ": %s; nothing was written", address,
                     sonde_error_text(error));
    const uint16_t *p = remote->sonde.parameter;
    if (p[SONDE_PARAM_COUNTERS] > SONDE_CAPTURE_MAX_COUNTERS ||
        p[SONDE_PARAM_INJECTION_FIFOS] > SONDE_CAPTURE_MAX_FIFOS ||
        p[SONDE_PARAM_TRACE_SOURCES] > SONDE_CAPTURE_MAX_SOURCES)
        session_fail(session, "0x%" PRIx64 ": no Sonde has such parameters; nothing was written",
                     address);
}

void remote_must(struct remote *remote, enum sonde_error error, const char *doing) {
    remote->wait_began = 0;
    if (error != SONDE_OK)
        session_fail(remote->session, "%s: %s", doing, sonde_error_text(error));
}
