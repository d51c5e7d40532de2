// The outputs of the three blocks inside `sonde`, for a lockstep that compares more than the pins.
#ifndef SONDE_BLOCKS_H
#define SONDE_BLOCKS_H

#include "sonde_model_bank.h"
#include "sonde_model_dma.h"
#include "sonde_model_trace.h"

// A removed block holds the constants that take its place in the RTL.
struct sonde_block_outputs {
    struct sonde_model_bank_outputs bank;
    struct sonde_model_dma_outputs dma;
    struct sonde_model_trace_outputs trace;

    // When the DMA's outputs to the bank, which have no valid of their own, mean something.
    bool snapping; // snap_first, snap_count, snap_clear and snap_load
    bool loading;  // load_word
};

#endif
