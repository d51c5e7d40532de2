#define _GNU_SOURCE // mkostemp
#define _FILE_OFFSET_BITS 64
#include "scratch.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *folder(void) {
    const char *name = getenv("TMPDIR");
    return name && *name ? name : "/tmp";
}

void sondelib_scratch_open(struct scratch *scratch) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/sonde-XXXXXX", folder());
    *scratch = (struct scratch){.fd = mkostemp(path, O_CLOEXEC)};
    if (scratch->fd < 0)
        scratch->error = errno;
    else
        unlink(path);
}

// Zeros at the end are left as a hole.
static void flush(struct scratch *scratch) {
    size_t bytes = scratch->bytes;
    scratch->bytes = 0;
    if (scratch->offset >= scratch->written_until && all_zero(scratch->pending, bytes))
        return;
    for (size_t done = 0; done < bytes && !scratch->error;) {
        ssize_t put = pwrite(scratch->fd, scratch->pending + done, bytes - done,
                             (off_t)(scratch->offset + done));
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            scratch->error = errno;
    }
    scratch->written_until = max64(scratch->written_until, scratch->offset + bytes);
}

void sondelib_scratch_put(struct scratch *scratch, uint64_t offset, const void *bytes,
                          size_t count) {
    for (size_t done = 0, part; done < count; done += part) {
        if (offset + done != scratch->offset + scratch->bytes ||
            scratch->bytes == sizeof scratch->pending) {
            flush(scratch);
            scratch->offset = offset + done;
        }
        part = min64(count - done, sizeof scratch->pending - scratch->bytes);
        memcpy(scratch->pending + scratch->bytes, (const uint8_t *)bytes + done, part);
        scratch->bytes += part;
    }
    scratch->size = max64(scratch->size, offset + count);
}

void sondelib_scratch_close(struct scratch *scratch) {
    if (scratch->fd >= 0)
        close(scratch->fd);
}

struct storage *sondelib_scratch_read(struct scratch *scratch, struct sonde_decode_error *error) {
    flush(scratch);
    struct storage *storage = NULL;
    if (!scratch->error && ftruncate(scratch->fd, (off_t)scratch->size) == 0) {
        int fd = fcntl(scratch->fd, F_DUPFD_CLOEXEC, 0);
        storage = fd < 0 ? NULL : sondelib_storage_of_file(fd);
    }
    if (!storage)
        sondelib_fail(error, "cannot keep a copy in %s (set TMPDIR): %s", folder(),
                      strerror(scratch->error ? scratch->error : errno));
    return storage;
}
