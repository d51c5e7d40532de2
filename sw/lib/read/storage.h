// Bytes that can be read at random: memory, a file, or the caller's reader.
#ifndef SONDE_STORAGE_H
#define SONDE_STORAGE_H

#include "../common/support.h"

// What a read gives if the file no longer holds what an earlier read saw there.
#define STORAGE_CHANGED ESTALE

struct storage {
    struct sonde_capture_reader reader;
    const uint8_t *memory;
    int fd; // owned, or -1
    // A file is read in whole pages, and each is held to the digest of its first reading.
    size_t page_bytes;
    uint32_t *digests; // 0 for a page that has not been read
    uint64_t cached_page;
    uint8_t *cache;
};

// These return NULL and set errno on failure. `fd` then belongs to the storage, or is closed.
struct storage *sondelib_storage_of_reader(const struct sonde_capture_reader *reader);
struct storage *sondelib_storage_of_memory(const void *bytes, size_t size);
struct storage *sondelib_storage_of_file(int fd);
void sondelib_storage_close(struct storage *storage);

// Returns 0, or an errno value. The bytes must lie inside the storage.
static inline int storage_read(struct storage *storage, uint64_t offset, void *to, size_t bytes) {
    return storage->reader.read(storage->reader.context, offset, to, bytes);
}

// The first offset from `offset` on that may be nonzero.
static inline uint64_t storage_next_data(struct storage *storage, uint64_t offset) {
    const struct sonde_capture_reader *reader = &storage->reader;
    return reader->next_data ? max64(offset, reader->next_data(reader->context, offset)) : offset;
}

const char *sondelib_storage_error(int error);

#endif
