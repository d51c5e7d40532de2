// What acts in an episode: the surroundings, and software on many cores.
#ifndef ACTORS_H
#define ACTORS_H

#include <stdint.h>

// A value that will soon carry far, or any other.
uint64_t random_counter_value(void);
// An address just outside the window, or one far outside that resembles the given one.
uint64_t address_outside(uint64_t address);

// Memory, event lines, trace sources, time and the other inputs.
void surroundings_begin(void);
void surroundings_change(void);
void surroundings_calm(void);

void counters_set_up(void);
void counters_writer_core(void *unused);
void counters_reader_core(void *unused);
void injector_core(void *context); // its struct sonde_fifo
void samplers_core(void *unused);

void trace_set_up(void);
void trace_control_core(void *unused);
void trace_drain_core(void *unused);

void stray_access_core(void *unused);
void nonsense_core(void *unused);

#endif
