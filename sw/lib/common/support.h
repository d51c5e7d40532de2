// Growing arrays and error messages.
#ifndef SONDE_SUPPORT_H
#define SONDE_SUPPORT_H

#include "sonde_capture.h"

#include <errno.h>
#include <string.h>

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// False, with the vector unchanged, when memory runs out.
#define VECTOR_APPEND(vector, item)                                                                \
    (((vector).count < (vector).capacity ||                                                        \
      ((vector).items = sondelib_grow((vector).items, &(vector).capacity, sizeof(item)),           \
       (vector).count < (vector).capacity)) &&                                                     \
     ((vector).items[(vector).count++] = (item), true))

// Returns the larger array, or `items` with `capacity` unchanged.
void *sondelib_grow(void *items, size_t *capacity, size_t item_bytes);

// Fills `error`, which may be NULL, and returns false.
__attribute__((format(printf, 2, 3))) bool sondelib_fail(struct sonde_decode_error *error,
                                                         const char *format, ...);

static inline uint64_t min64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

// For qsort.
static inline int compare64(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline bool all_zero(const uint8_t *bytes, size_t count) {
    return !count || (bytes[0] == 0 && memcmp(bytes, bytes + 1, count - 1) == 0);
}

// a - b, or 0.
static inline uint64_t excess(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

#endif
