// The examples of docs/programming.md. The page quotes them, and the scenarios run them.
#ifndef SONDE_EXAMPLES_H
#define SONDE_EXAMPLES_H

#include "sonde.h"
#include "sonde_notes.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        enum sonde_error error = (call);                                                           \
        if (error != SONDE_OK) {                                                                   \
            return error;                                                                          \
        }                                                                                          \
    } while (0)

extern struct sonde example_sonde;
extern struct sonde_area example_areas[2];
extern struct sonde_fifo example_fifo;

enum sonde_error example_begin(const struct sonde_platform *platform, void *memory,
                               uint64_t address, uint64_t bytes);
enum sonde_error example_rescue(const struct sonde_platform *platform, void *memory,
                                uint64_t address, uint64_t bytes, sonde_sink sink, void *context);
enum sonde_error example_count(void (*work)(void), uint64_t *cycles_high);
enum sonde_error example_switch(uint64_t *leaving, uint64_t entering, uint64_t free_slot);
enum sonde_error example_notes(const void *build_id_section);
enum sonde_error example_trace(void (*work)(void));
enum sonde_error example_stream(bool (*step)(void), sonde_sink sink, void *context);

#endif
