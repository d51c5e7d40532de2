// What the programs of the JTAG SoC share.
#ifndef JTAG_WORK_H
#define JTAG_WORK_H

#include "sonde.h"

extern volatile uint32_t soc_uart, soc_sonde[], soc_sampler[];
extern uint32_t soc_region[];
extern const uint32_t soc_build_id[];

// Some thousand cycles in a few functions.
void work(void);

// setup.c. Begins a run in 64 KiB, with counters 0 to 5 and every class of the trace.
void set_up_sonde(struct sonde *sonde, struct sonde_layout *layout);
void must(enum sonde_error error);

#endif
