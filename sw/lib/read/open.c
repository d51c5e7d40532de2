// Opens a capture, wherever its bytes come from.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "../decode/capture_internal.h"
#include "arrival.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A stream must show a capture this early, so that an endless one cannot fill the disk.
enum { STREAM_PATIENCE_MIB = 256 };

static bool find(struct storage *storage, unsigned number, struct place *place,
                 struct sonde_decode_error *error) {
    int failure = sondelib_find_capture(storage, number, place);
    return !failure || sondelib_fail(error, "%s", sondelib_storage_error(failure));
}

bool sondelib_unwrap(struct storage **storage, unsigned number, struct place *place,
                     struct sonde_decode_error *error) {
    // A listing of words gives their bytes swapped.
    bool (*const steps[])(struct storage **, struct sonde_decode_error *) = {sondelib_unlist,
                                                                             sondelib_unswap};
    bool going = find(*storage, number, place, error);
    for (size_t i = 0; going && !place->captures && i < sizeof steps / sizeof *steps; i++)
        going = steps[i](storage, error) && find(*storage, number, place, error);
    return going;
}

bool sondelib_replace_storage(struct storage **storage, struct scratch *scratch,
                              struct sonde_decode_error *error) {
    struct storage *replacement = sondelib_scratch_read(scratch, error);
    sondelib_scratch_close(scratch);
    if (replacement) {
        sondelib_storage_close(*storage);
        *storage = replacement;
    }
    return replacement;
}

bool sondelib_is_gzip(struct storage *storage) {
    static const uint8_t signature[] = {0x1F, 0x8B, 0x08};
    uint8_t first[sizeof signature];
    return storage->reader.size >= sizeof first &&
           storage_read(storage, 0, first, sizeof first) == 0 &&
           memcmp(first, signature, sizeof first) == 0;
}

static bool shows_a_capture(struct scratch *scratch, struct sonde_decode_error *error) {
    struct storage *storage = sondelib_scratch_read(scratch, error);
    struct place place = {.captures = 1};
    bool going =
        storage && (sondelib_is_gzip(storage) || sondelib_unwrap(&storage, 1, &place, error));
    sondelib_storage_close(storage);
    return going && (place.captures ||
                     sondelib_fail(error, "not a Sonde capture: no signature in the first %d MiB",
                                   STREAM_PATIENCE_MIB));
}

struct storage *sondelib_spool(stream_pull *pull, void *context, struct sonde_decode_error *error) {
    struct scratch scratch;
    sondelib_scratch_open(&scratch);
    uint8_t block[sizeof scratch.pending];
    bool going = true, promising = false;
    for (long got; going && !scratch.error && (got = pull(context, block, sizeof block, error));) {
        going = got > 0;
        if (going)
            sondelib_scratch_put(&scratch, scratch.size, block, (size_t)got);
        if (going && !promising && scratch.size >> 20 >= STREAM_PATIENCE_MIB)
            going = promising = shows_a_capture(&scratch, error);
    }
    struct storage *storage = going ? sondelib_scratch_read(&scratch, error) : NULL;
    sondelib_scratch_close(&scratch);
    return storage;
}

static long pull_fd(void *context, void *to, size_t bytes, struct sonde_decode_error *error) {
    ssize_t got;
    do {
        got = read(*(const int *)context, to, bytes);
    } while (got < 0 && errno == EINTR);
    if (got < 0)
        sondelib_fail(error, "%s", strerror(errno));
    return got;
}

static struct storage *explained(struct storage *storage, struct sonde_decode_error *error) {
    if (!storage)
        sondelib_fail(error, "%s", strerror(errno));
    return storage;
}

struct storage *sondelib_storage_of_fd(int fd, struct sonde_decode_error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return sondelib_spool(pull_fd, &fd, error);
    int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return explained(own < 0 ? NULL : sondelib_storage_of_file(own), error);
}

static bool place_capture(struct storage **storage, unsigned number, struct place *place,
                          struct sonde_decode_error *error) {
    if (sondelib_is_gzip(*storage))
        return sondelib_fail(error, "it is compressed with gzip; unpack it first");
    if (!sondelib_unwrap(storage, number, place, error))
        return false;
    return (number >= 1 && number <= max64(place->captures, 1)) ||
           sondelib_fail(error, "there is no capture %u: the file holds %u", number,
                         place->captures);
}

struct sonde_capture *sondelib_open_storage(struct storage *storage, unsigned number,
                                            const struct sonde_capture_progress *progress,
                                            struct sonde_decode_error *error) {
    struct place place = {0};
    struct sonde_capture *capture = NULL;
    if (storage && place_capture(&storage, number, &place, error) &&
        !(capture = calloc(1, sizeof *capture)))
        sondelib_fail(error, "%s", strerror(ENOMEM));
    if (!capture) {
        sondelib_storage_close(storage);
        return NULL;
    }
    capture->storage = storage;
    capture->base = place.offset;
    capture->size = place.end - place.offset;
    capture->header_offset = place.header - place.offset;
    capture->summary.captures = (unsigned)max64(place.captures, 1);
    if (progress)
        capture->progress = *progress;
    return sondelib_check(capture, error);
}

struct sonde_capture *sonde_capture_open_reader(const struct sonde_capture_reader *reader,
                                                const struct sonde_capture_progress *progress,
                                                struct sonde_decode_error *error) {
    return sondelib_open_storage(explained(sondelib_storage_of_reader(reader), error), 1, progress,
                                 error);
}

struct sonde_capture *sonde_capture_open_memory(const void *bytes, size_t size,
                                                struct sonde_decode_error *error) {
    return sondelib_open_storage(explained(sondelib_storage_of_memory(bytes, size), error), 1, NULL,
                                 error);
}

struct sonde_capture *sonde_capture_open_fd(int fd, const struct sonde_capture_progress *progress,
                                            struct sonde_decode_error *error) {
    return sondelib_open_storage(sondelib_storage_of_fd(fd, error), 1, progress, error);
}

struct sonde_capture *sonde_capture_open_file(const char *path, struct sonde_decode_error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        sondelib_fail(error, "%s", strerror(errno));
        return NULL;
    }
    struct sonde_capture *capture = sonde_capture_open_fd(fd, NULL, error);
    close(fd);
    return capture;
}
