// The golden model of `sonde`: cycle-accurate, sized at run time, with no global state.
//
//     struct sonde_model *model = sonde_model_create(&params);
//     for (;;) {
//         sonde_model_outputs(model, &out); // this cycle's outputs
//         ...                               // choose this cycle's inputs
//         sonde_model_step(model, &in);     // the rising edge that ends the cycle
//     }
//
// As in the RTL, outputs mean nothing until one step with aresetn low, and a bus payload means
// nothing while its valid is low.
#ifndef SONDE_MODEL_H
#define SONDE_MODEL_H

#include "sonde_pins.h"

#ifdef __cplusplus
extern "C" {
#endif

struct sonde_model;
struct sonde_block_outputs;

// The RTL name of the first unsupported parameter, or NULL if all are supported.
const char *sonde_model_check_params(const struct sonde_model_params *params);

// NULL if a parameter is unsupported or memory is short.
struct sonde_model *sonde_model_create(const struct sonde_model_params *params);
void sonde_model_destroy(struct sonde_model *model);

// Sets every field. Outputs depend on state alone.
void sonde_model_outputs(const struct sonde_model *model, struct sonde_outputs *out);

void sonde_model_step(struct sonde_model *model, const struct sonde_inputs *in);

// What the three blocks drove in the cycle that the last step ended; see sonde_blocks.h.
// The pointer stays the same for the life of the model.
const struct sonde_block_outputs *sonde_model_blocks(const struct sonde_model *model);

#ifdef __cplusplus
}
#endif
#endif
