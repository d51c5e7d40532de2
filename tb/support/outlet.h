// A sink for the driver that gathers its bytes, and decoding of what the driver leaves.
#ifndef OUTLET_H
#define OUTLET_H

#include "sonde_decode.h"
#include "tb.h"

struct outlet {
    uint8_t *data;
    size_t size;
    unsigned failures_per_100, failures;
};

// A sonde_sink, whose context is a struct outlet.
bool outlet_take(void *context, const void *data, size_t bytes);

// These fail the run if the capture is damaged.
struct sonde_capture *decode_whole(const void *bytes, size_t size);
struct sonde_capture *decode_region(const struct sonde *sonde);

#endif
