// A bench puts one RTL module in lockstep with its model. It is a C file that defines `tb_bench`;
// the Verilog top is generated from the signals that it declares.
//
// In each cycle the simulator settles, `check` sees that cycle's outputs, the cores run, and
// `drive` finishes the inputs of the next cycle. Cycle 0 is the reset: all inputs are zero
// then, but for single bits that `describe` sets. The scenario starts in cycle 1.
#ifndef TB_BENCH_H
#define TB_BENCH_H

#include "tb_settings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tb_bench {
    const char *module, *clock;
    void *inputs;   // the struct whose fields drive the input ports
    void *expected; // the struct into which the model's outputs go
    size_t expected_bytes;
    void (*describe)(void); // declares the signals
    void (*start)(void);    // optional
    // Updates `expected`, calls tb_compare and steps the model. `rtl` has the type of `expected`,
    // and is NULL in a run of the model alone.
    void (*check)(const void *rtl);
    void (*drive)(void);  // optional
    void (*finish)(void); // optional: last checks, once the scenario has returned
};

extern const struct tb_bench tb_bench;

struct tb_signal {
    const char *group;    // names a block in waves, or NULL for a port of the module
    const char *instance; // that block's hierarchical name in the module
    const char *name;
    const void *field; // in `inputs` or `expected`
    size_t field_bytes;
    unsigned width;
    // With more than one element, `field` is an array, and each element has `width` bits.
    unsigned elements;
    size_t element_bytes;
    const void *valid; // a field of `expected`: the signal is compared while that is not zero
    size_t valid_bytes;
    bool input;
    // An input that is no port: at the start of each cycle it is added to the register `name` of
    // `instance`.
    bool skip;
};

void tb_declare(const struct tb_signal *declared);

#define TB_FIELD(owner, port)                                                                      \
    .name = #port, .field = &(owner).port, .field_bytes = sizeof(owner).port
#define TB_WHILE(flag) .valid = &(flag), .valid_bytes = sizeof(flag)

// TB_INPUT(in, pwdata, 32); TB_OUTPUT(out, pready, 1); TB_OUTPUT(out, prdata, 32,
// TB_WHILE(out.pready));
#define TB_INPUT(owner, port, ...)                                                                 \
    tb_declare(&(struct tb_signal){TB_FIELD(owner, port), .input = true, .width = __VA_ARGS__})
#define TB_OUTPUT(owner, port, ...)                                                                \
    tb_declare(&(struct tb_signal){TB_FIELD(owner, port), .width = __VA_ARGS__})
// An argument for either, where the field is an array with an element for each part of the port.
#define TB_ELEMENTS(array, count) .elements = (count), .element_bytes = sizeof(array)[0]

// Fails the run at the first declared output that differs from `expected`, or is X or Z. It skips
// cycle 0, before the first edge.
void tb_compare(const void *rtl);

#endif
