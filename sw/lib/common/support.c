#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *sondelib_grow(void *items, size_t *capacity, size_t item_bytes) {
    size_t wanted = *capacity + *capacity / 2 + 16;
    void *grown = wanted <= SIZE_MAX / item_bytes ? realloc(items, wanted * item_bytes) : NULL;
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

bool sondelib_fail(struct sonde_decode_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}
