#include "outlet.h"

#include <string.h>

bool outlet_take(void *context, const void *data, size_t bytes) {
    struct outlet *outlet = context;
    if (tb_chance(outlet->failures_per_100, 100)) {
        outlet->failures++;
        return false;
    }
    outlet->data = tb_resize(outlet->data, outlet->size + bytes + 1); // never 0
    memcpy(outlet->data + outlet->size, data, bytes);
    outlet->size += bytes;
    return true;
}

struct sonde_capture *decode_whole(const void *bytes, size_t size) {
    struct sonde_decode_error error;
    struct sonde_capture *capture = sonde_capture_open_memory(bytes, size, &error);
    CHECK_MSG(capture != NULL, "%s", error.message);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    CHECK_MSG(!summary->damaged, "%s", sonde_capture_finding_text(summary->finding[0].kind));
    return capture;
}

struct sonde_capture *decode_region(const struct sonde *sonde) {
    const struct sonde_region *region = &sonde->region;
    return decode_whole(tb_memory_at(region->address, region->bytes), region->bytes);
}
