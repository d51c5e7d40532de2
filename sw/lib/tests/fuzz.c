// libFuzzer's entry point, built once for each parser with -DPROPERTIES=its function.
#include "properties.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef PROPERTIES
#define PROPERTIES capture_properties
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *broken = PROPERTIES(data, size);
    if (broken) {
        fprintf(stderr, "does not hold: %s\n", broken);
        abort();
    }
    return 0;
}
