// Reads a capture's bytes.
#include "../read/storage.h"
#include "capture_internal.h"

#include <string.h>

bool sondelib_read(struct sonde_capture *capture, uint64_t offset, void *to, size_t bytes) {
    if (capture->error || offset > capture->size || bytes > capture->size - offset)
        return false;
    capture->error = storage_read(capture->storage, capture->base + offset, to, bytes);
    return !capture->error;
}

const uint8_t *sondelib_window_fill(struct sonde_capture *capture, struct window *window,
                                    uint64_t offset, size_t bytes) {
    enum { AFTER_A_JUMP = 512 };
    bool follows = offset - window->offset < 2 * sizeof window->data;
    size_t wanted = follows ? sizeof window->data : max64(bytes, AFTER_A_JUMP);
    size_t available = min64(wanted, excess(capture->size, offset));
    if (bytes > available)
        return NULL;
    window->offset = offset;
    window->bytes = sondelib_read(capture, offset, window->data, available) ? available : 0;
    return window->bytes ? window->data : NULL;
}

uint64_t sondelib_next_data(struct sonde_capture *capture, uint64_t offset) {
    uint64_t next = storage_next_data(capture->storage, capture->base + offset) - capture->base;
    return max64(offset, min64(next, capture->size));
}

uint64_t sondelib_find_byte(struct sonde_capture *capture, struct window *window, uint64_t offset,
                            uint64_t end, uint8_t byte) {
    for (const uint8_t *p; offset < end && (p = sondelib_window(capture, window, offset, 1));) {
        size_t bytes = min64(window->offset + window->bytes, end) - offset;
        const uint8_t *found = memchr(p, byte, bytes);
        if (found)
            return offset + (size_t)(found - p);
        offset += bytes;
        if (offset < end && p[bytes - 1] == 0)
            offset = sondelib_next_data(capture, offset);
    }
    return end;
}
