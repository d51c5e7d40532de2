// The model of `sonde_trace`. Ports have the RTL's names, and the conventions of sonde_pins.h.
#ifndef SONDE_MODEL_TRACE_H
#define SONDE_MODEL_TRACE_H

#include "sonde_pins.h"

#ifdef __cplusplus
extern "C" {
#endif

struct sonde_model_trace;

struct sonde_model_trace_inputs {
    bool rst;

    bool reg_start, reg_write;
    uint16_t reg_addr; // bits 11:2 of the address, so a word number
    uint32_t reg_wdata;

    uint64_t now;
    bool new_epoch;
    bool format_2, compress;

    bool error_in, trigger_in, counter_trigger;

    bool write_ready, write_settled, answer_valid, answer_final, answer_report;
    uint16_t answer_end;

    // The arrays are read only for the sources that are valid.
    uint16_t trace_valid;
    uint8_t trace_channel[SONDE_PIN_SOURCES];
    uint8_t trace_class[SONDE_PIN_SOURCES];
    uint8_t trace_id[SONDE_PIN_SOURCES];
    uint8_t trace_length[SONDE_PIN_SOURCES];
    uint32_t trace_payload[SONDE_PIN_SOURCES * SONDE_PIN_PAYLOAD_WORDS];
};

struct sonde_model_trace_outputs {
    bool reg_done, reg_error;
    uint32_t reg_rdata;

    uint16_t trace_ready;
    bool trigger_out, irq, idle;

    // The others mean nothing while `write_valid` is low.
    bool write_valid, write_report, write_first, write_packet;
    uint16_t write_more;
    uint32_t write_place;
    uint64_t write_addr;
    uint32_t write_data[SONDE_PIN_BEAT_WORDS];
};

// The parameters must be supported, with at least one source. NULL if memory is short.
struct sonde_model_trace *sonde_model_trace_create(const struct sonde_model_params *params);
void sonde_model_trace_destroy(struct sonde_model_trace *trace);

// This cycle's outputs, which depend on state alone. The pointer stays the same for the life of
// the model, and each step changes what it points to.
const struct sonde_model_trace_outputs *
sonde_model_trace_outputs(const struct sonde_model_trace *trace);

void sonde_model_trace_step(struct sonde_model_trace *trace,
                            const struct sonde_model_trace_inputs *in);

#ifdef __cplusplus
}
#endif
#endif
