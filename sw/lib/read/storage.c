#define _GNU_SOURCE // SEEK_DATA
#define _FILE_OFFSET_BITS 64
#include "storage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_PAGE = 4096, MOST_PAGES = 1 << 22 };

static int read_memory(void *context, uint64_t offset, void *to, size_t bytes) {
    const struct storage *storage = context;
    memcpy(to, storage->memory + offset, bytes);
    return 0;
}

static uint64_t stir(uint64_t state, const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return state << 29 | state >> 35;
}

// Never 0. It runs in four lanes to keep pace with the reading, which zlib's CRC would not.
static uint32_t digest(const uint8_t *bytes, size_t count) {
    uint64_t lane[4] = {1, 2, 3, 4};
    uint8_t rest[sizeof lane] = {0};
    size_t whole = count - count % sizeof lane;
    for (size_t at = 0; at < whole; at += sizeof lane) {
        lane[0] = stir(lane[0], bytes + at);
        lane[1] = stir(lane[1], bytes + at + 8);
        lane[2] = stir(lane[2], bytes + at + 16);
        lane[3] = stir(lane[3], bytes + at + 24);
    }
    memcpy(rest, bytes + whole, count - whole);
    uint64_t all = 0;
    for (size_t i = 0; i < 4; i++)
        all = stir(stir(all, (const uint8_t *)&lane[i]), rest + 8 * i);
    return (uint32_t)max64((uint32_t)(all ^ all >> 32), 1);
}

// A file's time of change cannot serve here: it is coarse, stores through a mapping miss it, and it
// also moves when a log merely grows.
static int read_pages(struct storage *storage, uint64_t offset, uint8_t *to, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(storage->fd, to + done, bytes - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return got == 0 ? STORAGE_CHANGED : errno;
    }
    uint32_t *known = &storage->digests[offset / storage->page_bytes];
    for (size_t at = 0; at < bytes; at += storage->page_bytes, known++) {
        uint32_t found = digest(to + at, min64(storage->page_bytes, bytes - at));
        if (*known && *known != found)
            return STORAGE_CHANGED;
        *known = found;
    }
    return 0;
}

static int read_within_page(struct storage *storage, uint64_t offset, uint8_t *to, size_t bytes) {
    uint64_t page = offset - offset % storage->page_bytes;
    if (page != storage->cached_page) {
        storage->cached_page = UINT64_MAX;
        int error = read_pages(storage, page, storage->cache,
                               min64(storage->page_bytes, storage->reader.size - page));
        if (error)
            return error;
        storage->cached_page = page;
    }
    memcpy(to, storage->cache + (offset - page), bytes);
    return 0;
}

static int read_file(void *context, uint64_t offset, void *to, size_t bytes) {
    struct storage *storage = context;
    int error = 0;
    for (size_t done = 0, part; done < bytes && !error; done += part) {
        size_t left = bytes - done, inside = (offset + done) % storage->page_bytes;
        bool whole_pages = inside == 0 && left > storage->page_bytes;
        part = whole_pages ? left - left % storage->page_bytes
                           : min64(left, storage->page_bytes - inside);
        error = (whole_pages ? read_pages : read_within_page)(storage, offset + done,
                                                              (uint8_t *)to + done, part);
    }
    return error;
}

static uint64_t next_file_data(void *context, uint64_t offset) {
#ifdef SEEK_DATA
    const struct storage *storage = context;
    off_t found = lseek(storage->fd, (off_t)offset, SEEK_DATA);
    if (found >= 0)
        return (uint64_t)found;
    // A file that has shrunk must not pass for one that ends in a hole.
    if (errno == ENXIO && lseek(storage->fd, 0, SEEK_END) >= (off_t)storage->reader.size)
        return storage->reader.size;
#endif
    (void)context;
    return offset;
}

struct storage *sondelib_storage_of_reader(const struct sonde_capture_reader *reader) {
    struct storage *storage = malloc(sizeof *storage);
    if (storage)
        *storage = (struct storage){.reader = *reader, .fd = -1, .cached_page = UINT64_MAX};
    return storage;
}

struct storage *sondelib_storage_of_memory(const void *bytes, size_t size) {
    struct storage *storage =
        sondelib_storage_of_reader(&(struct sonde_capture_reader){NULL, size, read_memory, NULL});
    if (storage) {
        storage->reader.context = storage;
        storage->memory = bytes;
    }
    return storage;
}

struct storage *sondelib_storage_of_file(int fd) {
    struct stat status;
    struct storage *storage = NULL;
    if (fstat(fd, &status) == 0)
        storage = sondelib_storage_of_reader(&(struct sonde_capture_reader){
            NULL, (uint64_t)status.st_size, read_file, next_file_data});
    if (!storage) {
        close(fd);
        return NULL;
    }
    storage->reader.context = storage;
    storage->fd = fd;
    storage->page_bytes = SMALLEST_PAGE;
    while (storage->reader.size / storage->page_bytes > MOST_PAGES)
        storage->page_bytes *= 2;
    storage->digests = calloc(storage->reader.size / storage->page_bytes + 1, sizeof(uint32_t));
    storage->cache = malloc(storage->page_bytes);
    if (storage->digests && storage->cache)
        return storage;
    sondelib_storage_close(storage);
    errno = ENOMEM;
    return NULL;
}

void sondelib_storage_close(struct storage *storage) {
    if (!storage)
        return;
    if (storage->fd >= 0)
        close(storage->fd);
    free(storage->digests);
    free(storage->cache);
    free(storage);
}

const char *sondelib_storage_error(int error) {
    return error == STORAGE_CHANGED ? "the file changed while it was being read" : strerror(error);
}
