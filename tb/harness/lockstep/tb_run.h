// What the simulator glue calls. The vectors are the bench's structs, bit for bit.
#ifndef TB_RUN_H
#define TB_RUN_H

#include <stdint.h>

// Takes the parameters and the TB_BUILD_ options, and has the bench declare its signals.
void tb_configure(const char *text, unsigned options);

// The generated top calls these. tb_sim_cycle and tb_sim_watch return 1 when the run is over.
void tb_sim_open(const char *text, int options);
int tb_sim_cycle(const uint32_t *outputs, uint32_t *next_inputs);
int tb_sim_watch(const uint32_t *outputs, const uint32_t *inputs);
void tb_sim_expected(uint32_t *expected);

#endif
