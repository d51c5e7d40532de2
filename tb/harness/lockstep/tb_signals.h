// The signals that the bench has declared.
#ifndef TB_SIGNALS_H
#define TB_SIGNALS_H

#include "tb_bench.h"

struct tb_signals {
    struct tb_signal *signal;
    unsigned count;
    size_t input_bytes;      // up to the last that is in use
    const uint32_t *unknown; // a 1 for each X or Z bit of the outputs, if there can be any
    bool without_model;      // tb_compare puts the RTL's outputs in its place, for the other checks
};
extern struct tb_signals tb_signals;
size_t tb_signal_offset(const struct tb_signal *signal);

#endif
