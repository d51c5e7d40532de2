// Where a capture's bytes come from: memory, a file, a pipe or the caller's reader.
#define _GNU_SOURCE // SEEK_DATA
#define _FILE_OFFSET_BITS 64
#include "../decode/capture_internal.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool sondelib_read(struct sonde_capture *capture, uint64_t offset, void *to, size_t bytes) {
    if (capture->error || bytes > excess(capture->reader.size, offset))
        return false;
    capture->error = capture->reader.read(capture->reader.context, offset, to, bytes);
    return !capture->error;
}

const uint8_t *sondelib_window(struct sonde_capture *capture, struct window *window,
                               uint64_t offset, size_t bytes) {
    if (offset < window->offset || bytes > excess(window->bytes, offset - window->offset)) {
        size_t available = min64(sizeof window->data, excess(capture->reader.size, offset));
        if (bytes > available || !sondelib_read(capture, offset, window->data, available))
            return NULL;
        window->offset = offset;
        window->bytes = available;
    }
    return window->data + (offset - window->offset);
}

uint64_t sondelib_next_data(struct sonde_capture *capture, uint64_t offset) {
    const struct sonde_capture_reader *reader = &capture->reader;
    return reader->next_data ? max64(offset, reader->next_data(reader->context, offset)) : offset;
}

static int read_memory(void *context, uint64_t offset, void *to, size_t bytes) {
    const struct sonde_capture *capture = context;
    memcpy(to, capture->memory + offset, bytes);
    return 0;
}

static int read_file(void *context, uint64_t offset, void *to, size_t bytes) {
    const struct sonde_capture *capture = context;
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(capture->fd, (char *)to + done, bytes - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return got == 0 ? EIO : errno;
    }
    return 0;
}

static uint64_t next_file_data(void *context, uint64_t offset) {
#ifdef SEEK_DATA
    const struct sonde_capture *capture = context;
    off_t found = lseek(capture->fd, (off_t)offset, SEEK_DATA);
    if (found >= 0)
        return (uint64_t)found;
    if (errno == ENXIO)
        return capture->reader.size;
#endif
    (void)context;
    return offset;
}

static bool write_all(int fd, const char *bytes, size_t count) {
    while (count) {
        ssize_t put = write(fd, bytes, count);
        if (put < 0 && errno != EINTR)
            return false;
        if (put > 0) {
            bytes += put;
            count -= (size_t)put;
        }
    }
    return true;
}

// Copies a stream to an unnamed file. It gives up after the first bytes if they are no capture's,
// so that an endless stream of something else cannot fill the disk.
static int spool(int from, struct sonde_decode_error *error) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/tmp";
    char buffer[65536];
    snprintf(buffer, sizeof buffer, "%s/sonde-XXXXXX", folder);
    int to = mkstemp(buffer);
    if (to >= 0)
        unlink(buffer);
    for (bool first = true; to >= 0;) {
        ssize_t got = read(from, buffer, sizeof buffer);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0) {
            sondelib_fail(error, "%s", strerror(errno));
            close(to);
            return -1;
        }
        if (!write_all(to, buffer, (size_t)got))
            break;
        if (got == 0 || (first && memcmp(buffer, CAPTURE_MAGIC, min64((size_t)got, 8)) != 0))
            return to;
        first = false;
    }
    sondelib_fail(error, "cannot keep a copy in %s (set TMPDIR): %s", folder, strerror(errno));
    if (to >= 0)
        close(to);
    return -1;
}

static struct sonde_capture *create(const struct sonde_capture_progress *progress,
                                    struct sonde_decode_error *error) {
    struct sonde_capture *capture = calloc(1, sizeof *capture);
    if (!capture) {
        sondelib_fail(error, "%s", strerror(ENOMEM));
        return NULL;
    }
    capture->fd = -1;
    if (progress)
        capture->progress = *progress;
    return capture;
}

struct sonde_capture *sonde_capture_open_reader(const struct sonde_capture_reader *reader,
                                                const struct sonde_capture_progress *progress,
                                                struct sonde_decode_error *error) {
    struct sonde_capture *capture = create(progress, error);
    if (!capture)
        return NULL;
    capture->reader = *reader;
    return sondelib_check(capture, error);
}

struct sonde_capture *sonde_capture_open_memory(const void *bytes, size_t size,
                                                struct sonde_decode_error *error) {
    struct sonde_capture *capture = create(NULL, error);
    if (!capture)
        return NULL;
    capture->memory = bytes;
    capture->reader = (struct sonde_capture_reader){capture, size, read_memory, NULL};
    return sondelib_check(capture, error);
}

struct sonde_capture *sonde_capture_open_fd(int fd, const struct sonde_capture_progress *progress,
                                            struct sonde_decode_error *error) {
    struct sonde_capture *capture = create(progress, error);
    if (!capture)
        return NULL;
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        capture->fd = spool(fd, error);
    else if ((capture->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0)) < 0)
        sondelib_fail(error, "%s", strerror(errno));
    if (capture->fd < 0) {
        free(capture);
        return NULL;
    }
    if (fstat(capture->fd, &status) != 0)
        capture->error = errno;
    capture->reader = (struct sonde_capture_reader){
        capture, capture->error ? 0 : (uint64_t)status.st_size, read_file, next_file_data};
    return sondelib_check(capture, error);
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

void sonde_capture_close(struct sonde_capture *capture) {
    if (!capture)
        return;
    if (capture->fd >= 0)
        close(capture->fd);
    free(capture->checkpoints.items);
    free(capture->stragglers.items);
    free(capture->runs.items);
    free(capture);
}
