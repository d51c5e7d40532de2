// The model of `sonde_dma`. Ports have the RTL's names, and the conventions of sonde_pins.h.
#ifndef SONDE_MODEL_DMA_H
#define SONDE_MODEL_DMA_H

#include "sonde_pins.h"

#ifdef __cplusplus
extern "C" {
#endif

struct sonde_model_dma;

struct sonde_model_dma_inputs {
    bool rst;

    bool reg_start, reg_write;
    uint16_t reg_addr; // bits 14:2 of the address, so a word number
    uint32_t reg_wdata;

    uint64_t now;
    bool window_enable;
    uint64_t window_first, window_last; // pages

    bool snap_ready, snap_taken, word_next, word_valid, loaded;
    uint64_t word;

    bool read_ready, beat_valid, beat_last, beat_error;
    uint32_t beat_data[SONDE_PIN_BEAT_WORDS];

    bool write_ready, answer_valid, answer_error, answer_final;
    uint8_t answer_tag;

    bool keep_notes, reg_cleared, reg_loaded, reg_configured;
    uint16_t change_index;
};

struct sonde_model_dma_outputs {
    bool reg_done, reg_error;
    uint32_t reg_rdata;

    // The others hold from the cycle after the bank accepts until its last word.
    bool snap_valid, snap_clear, snap_load;
    uint16_t snap_first, snap_count;
    uint64_t load_word; // with each word of a load

    bool read_valid;
    uint16_t read_more;
    uint64_t read_addr;

    bool write_valid, write_first;
    uint8_t write_tag;
    uint16_t write_more;
    uint64_t write_addr;
    uint32_t write_data[SONDE_PIN_BEAT_WORDS];

    uint8_t irq;
    bool idle;
};

// The parameters must be supported, with some counters. NULL if memory is short.
struct sonde_model_dma *sonde_model_dma_create(const struct sonde_model_params *params);
void sonde_model_dma_destroy(struct sonde_model_dma *dma);

// This cycle's outputs. The pointer stays the same, and each step changes what it points to.
const struct sonde_model_dma_outputs *sonde_model_dma_outputs(const struct sonde_model_dma *dma);

void sonde_model_dma_step(struct sonde_model_dma *dma, const struct sonde_model_dma_inputs *in);

#ifdef __cplusplus
}
#endif
#endif
