// The one way to open a capture that needs zlib. No other function reaches this file, so a program
// that does without it links with -lsonde alone.
#include "../decode/capture_internal.h"
#include "arrival.h"

#include <string.h>
#include <zlib.h>

struct gunzip {
    struct storage *storage;
    uint64_t offset;
    bool ended;
    z_stream stream;
    uint8_t input[16384];
};

static long pull_gzip(void *context, void *to, size_t bytes, struct sonde_decode_error *error) {
    struct gunzip *gunzip = context;
    z_stream *stream = &gunzip->stream;
    stream->next_out = to;
    stream->avail_out = (uInt)bytes;
    while (stream->avail_out && !gunzip->ended) {
        if (!stream->avail_in && gunzip->offset < gunzip->storage->reader.size) {
            size_t part =
                min64(sizeof gunzip->input, gunzip->storage->reader.size - gunzip->offset);
            int failure = storage_read(gunzip->storage, gunzip->offset, gunzip->input, part);
            if (failure) {
                sondelib_fail(error, "%s", sondelib_storage_error(failure));
                return -1;
            }
            gunzip->offset += part;
            stream->next_in = gunzip->input;
            stream->avail_in = (uInt)part;
        }
        int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_STREAM_END)
            inflateReset(stream); // another member may follow
        else
            gunzip->ended = result != Z_OK;
    }
    return (long)(bytes - stream->avail_out);
}

// What comes before a fault is kept. Bytes that are no member may follow the last, as gzip allows.
static struct storage *unzip(struct storage *storage, bool *whole,
                             struct sonde_decode_error *error) {
    struct gunzip gunzip = {.storage = storage};
    struct storage *plain = NULL;
    if (inflateInit2(&gunzip.stream, 16 + MAX_WBITS) == Z_OK) {
        plain = sondelib_spool(pull_gzip, &gunzip, error);
        *whole = gunzip.stream.total_out == 0;
        inflateEnd(&gunzip.stream);
    } else {
        sondelib_fail(error, "%s", strerror(ENOMEM));
    }
    sondelib_storage_close(storage);
    return plain;
}

struct sonde_capture *sonde_capture_open_any(int fd, unsigned number,
                                             const struct sonde_capture_progress *progress,
                                             struct sonde_decode_error *error) {
    struct storage *storage = sondelib_storage_of_fd(fd, error);
    bool whole = true;
    if (storage && sondelib_is_gzip(storage))
        storage = unzip(storage, &whole, error);
    struct sonde_capture *capture = sondelib_open_storage(storage, number, progress, error);
    if (capture && !whole)
        sondelib_finding(capture, SONDE_CAPTURE_BAD_GZIP, capture->size, 0);
    return capture;
}
