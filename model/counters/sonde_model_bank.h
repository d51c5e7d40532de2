// The model of `sonde_counter_bank`. Ports have the RTL's names, and the conventions of
// sonde_pins.h.
#ifndef SONDE_MODEL_BANK_H
#define SONDE_MODEL_BANK_H

#include "sonde_pins.h"

#ifdef __cplusplus
extern "C" {
#endif

struct sonde_model_bank;

struct sonde_model_bank_inputs {
    bool rst;

    bool reg_start, reg_write;
    uint16_t reg_addr; // bits 16:2 of the address, so a word number
    uint32_t reg_wdata;

    const uint32_t *event_lines; // as in sonde_inputs, with its spare word
    bool freeze;

    bool snap_valid, snap_clear, snap_load;
    uint16_t snap_first, snap_count;
    uint64_t load_word;
};

struct sonde_model_bank_outputs {
    bool reg_done, reg_error;
    uint32_t reg_rdata;

    bool snap_ready, snap_taken, word_next, word_valid;
    uint64_t word; // while `word_valid`
    bool loaded, irq, trigger;

    bool reg_cleared, reg_loaded, reg_configured;
    bool has_change_index; // no port: one of those three, or `word_next`
    uint16_t change_index;
};

// The parameters must be supported, with some counters. NULL if memory is short.
struct sonde_model_bank *sonde_model_bank_create(const struct sonde_model_params *params);
void sonde_model_bank_destroy(struct sonde_model_bank *bank);

// This cycle's outputs. The pointer stays the same, and each step changes what it points to.
const struct sonde_model_bank_outputs *
sonde_model_bank_outputs(const struct sonde_model_bank *bank);

void sonde_model_bank_step(struct sonde_model_bank *bank, const struct sonde_model_bank_inputs *in);

#ifdef __cplusplus
}
#endif
#endif
