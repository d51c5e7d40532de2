// Width times depth of every sonde_ram in the RTL. A test compares the sum with Yosys's.
#include "replay.h"

static uint64_t clog2(uint64_t count) {
    uint64_t bits = 0;
    while (UINT64_C(1) << bits < count)
        bits++;
    return bits;
}

static uint64_t index_bits(uint64_t count) {
    return count < 2 ? 1 : clog2(count);
}

static uint64_t fifo(uint64_t width, uint64_t entries) {
    return width << clog2(entries);
}

static uint64_t counter_bits(const struct sonde_model_params *p) {
    uint64_t counters = p->counters, words = p->axi_data_width == 32 ? 2 * counters : counters;
    uint64_t slots = words < 8 ? 8 : words;
    uint64_t low_part = clog2((2 * slots - 1) * ((1U << p->inc_width) - 1) + 1);
    uint64_t value = 64, alerts = p->plain_counters ? 0 : 64 + 16; // the threshold and the flags
    uint64_t config = index_bits(p->events_per_counter) + 3;
    uint64_t seen = low_part * (counters < 16 ? 16 : counters);
    uint64_t record = UINT64_C(2) * 128 + counters * 64;
    uint64_t codes = (uint64_t)p->injection_fifos * 128 * 4;
    return counters * (value + alerts + config) + seen + record + codes;
}

static uint64_t trace_bits(const struct sonde_model_params *p) {
    uint64_t sources = p->trace_sources, buffers = p->trace_buffers;
    uint64_t event = index_bits(p->trace_channels) + index_bits(p->trace_classes) + 8 +
                     clog2(p->trace_payload_words + 1) + 32 * (uint64_t)p->trace_payload_words;
    uint64_t depth = p->trace_queue_depth, least_slots = UINT64_C(1) << clog2(depth + 12);
    uint64_t overflow = p->no_recorder ? 0 : least_slots;
    uint64_t time = p->no_recorder && !p->external_time ? 16 : 56;
    uint64_t queues = sources * (depth + overflow) * event;
    uint64_t cycles = UINT64_C(1) << clog2(sources * depth + 2);
    uint64_t slots = (cycles > least_slots ? cycles : least_slots) + overflow;
    uint64_t order = (sources + 2 + time) * slots; // tokens, times
    uint64_t pool = 8 * buffers * p->trace_buffer_bytes + 2 * (32 * (8 + 8 * sources));
    uint64_t closed = fifo(3 + clog2(buffers), buffers);
    uint64_t sweep =
        fifo(32, sources < 2 ? 16 : 8 * sources) + fifo(32, 16); // totals, and settings
    return queues + order + pool + closed + sweep;
}

static uint64_t compressor_bits(const struct sonde_model_params *p) {
    uint64_t references = 2 * (3 + (uint64_t)p->trace_payload_words) * 32, table = 8 * (uint64_t)32;
    uint64_t words = p->trace_buffer_bytes / 4, lanes = p->axi_data_width / 32;
    uint64_t rows = 2 * words / lanes;
    return references + table + lanes * fifo(32, rows) + fifo(clog2(words) + 1, rows);
}

uint64_t ram_bits(const struct sonde_model_params *p) {
    uint64_t address =
        p->fixed_window_pages ? 12 + clog2(p->fixed_window_pages) : p->axi_addr_width;
    uint64_t bursts = fifo(address - clog2(p->axi_data_width / 8) + 16,
                           p->axi_max_outstanding < 8 ? 8 : p->axi_max_outstanding);
    return (p->axi_max_outstanding > 1 ? bursts : 0) + trace_bits(p) +
           (p->trace_compress ? compressor_bits(p) : 0) + (p->counters ? counter_bits(p) : 0);
}
