// The ports through which adapters feed Sonde.
#ifndef ADAPTER_SIGNALS_H
#define ADAPTER_SIGNALS_H

#include "sonde_adapters.h"
#include "tb_bench.h"

static inline void declare_source(const struct sonde_source_outputs *source) {
    unsigned words = tb_parameter("TRACE_PAYLOAD_WORDS");
    TB_OUTPUT(*source, trace_valid, 1);
    TB_OUTPUT(*source, trace_channel, 8, TB_WHILE(source->trace_valid));
    TB_OUTPUT(*source, trace_class, 4, TB_WHILE(source->trace_valid));
    TB_OUTPUT(*source, trace_id, 8, TB_WHILE(source->trace_valid));
    TB_OUTPUT(*source, trace_length, 4, TB_WHILE(source->trace_valid));
    TB_OUTPUT(*source, trace_payload, 32 * words, TB_WHILE(source->trace_valid));
}

// What `amount` holds is added to that register at the start of a cycle.
static inline void declare_skip(const char *instance, const char *name, const uint32_t *amount,
                                unsigned width) {
    tb_declare(&(struct tb_signal){.instance = instance,
                                   .name = name,
                                   .field = amount,
                                   .field_bytes = sizeof *amount,
                                   .width = width,
                                   .input = true,
                                   .skip = true});
}

// Event lines, whose model keeps them in one array.
static inline void declare_lines(const uint8_t *line, const char *const *names, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        tb_declare(&(struct tb_signal){.name = names[i],
                                       .field = &line[i],
                                       .field_bytes = 1,
                                       .width = tb_parameter("INC_WIDTH")});
}

#endif
