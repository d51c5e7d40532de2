// sonde_check: the supported parameters.
#include <stddef.h>

#include "sonde_model.h"

static bool between(unsigned value, unsigned least, unsigned most) {
    return value >= least && value <= most;
}

static bool power_between(unsigned value, unsigned least, unsigned most) {
    return between(value, least, most) && (value & (value - 1)) == 0;
}

// A fixed window is aligned to its size, and within the address space.
static bool window_is_placed(const struct sonde_model_params *params) {
    unsigned first = params->fixed_window_first;
    if (params->fixed_window_pages == 0) {
        return first == 0;
    }
    unsigned page_bits = params->axi_addr_width - 12;
    return first % params->fixed_window_pages == 0 &&
           first >> (page_bits < 31 ? page_bits : 31) == 0;
}

const char *sonde_model_check_params(const struct sonde_model_params *params) {
    const struct {
        const char *name;
        bool supported;
    } checks[] = {
        {"COUNTERS", params->counters == 0 || power_between(params->counters, 4, 1024)},
        {"EVENTS_PER_COUNTER", between(params->events_per_counter, 1, 16)},
        {"INC_WIDTH", between(params->inc_width, 1, 8)},
        {"INJECTION_FIFOS", between(params->injection_fifos, 1, 8)},
        {"TRACE_SOURCES", between(params->trace_sources, 0, 16)},
        {"TRACE_CHANNELS", between(params->trace_channels, 1, 256)},
        {"TRACE_CLASSES", between(params->trace_classes, 1, 16)},
        {"TRACE_PAYLOAD_WORDS", between(params->trace_payload_words, 1, 8)},
        {"TRACE_QUEUE_DEPTH", power_between(params->trace_queue_depth, 2, 256)},
        {"TRACE_BUFFERS", between(params->trace_buffers, 2, 32)},
        {"TRACE_BUFFER_BYTES", power_between(params->trace_buffer_bytes, 64, 2048)},
        {"AXI_DATA_WIDTH", power_between(params->axi_data_width, 32, 128)},
        {"AXI_ADDR_WIDTH", between(params->axi_addr_width, 32, 64)},
        {"AXI_ID_WIDTH", between(params->axi_id_width, 1, 16)},
        {"AXI_MAX_BURST", power_between(params->axi_max_burst, 16, 256)},
        {"AXI_MAX_OUTSTANDING", between(params->axi_max_outstanding, 1, 64)},
        {"EXTERNAL_TIME", between(params->external_time, 0, 1)},
        {"TRACE_COMPRESS", between(params->trace_compress, 0, 1)},
        {"NO_FORMAT_1", between(params->no_format_1, 0, 1)},
        {"NO_RECORDER", between(params->no_recorder, 0, 1)},
        {"PLAIN_COUNTERS", between(params->plain_counters, 0, 1)},
        {"FIXED_WINDOW_PAGES",
         params->fixed_window_pages == 0 || power_between(params->fixed_window_pages, 4, 524288)},
        {"FIXED_WINDOW_FIRST", window_is_placed(params)},
    };
    for (size_t i = 0; i < sizeof checks / sizeof checks[0]; i++) {
        if (!checks[i].supported) {
            return checks[i].name;
        }
    }
    return NULL;
}
