// The profilers that firmware could use without Sonde, each as lean as C allows.
#ifndef SOFTWARE_PROFILERS_H
#define SOFTWARE_PROFILERS_H

#include <stdint.h>

// In place of start_timer: each interrupt stores the PC, and some also tick.
void start_interrupt_sampling(uint32_t period);
// For `isr`, after each tick.
void resume_interrupt_sampling(void);
// The samples, and the entries and exits of code built with -finstrument-functions, so far.
uint32_t software_records(void);

#endif
