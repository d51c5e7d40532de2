// The events of docs/events.md: the words that define their classes, and their own names.
#ifndef SONDE_FAMILIES_H
#define SONDE_FAMILIES_H

#include "sonde_names.h"

// The one family that can hold an id.
static inline enum sonde_names_family family_of_id(uint8_t id) {
    enum { FIRST_SPAN = 0x40 };
    return id < SONDE_NAMES_TASK_SWITCH        ? SONDE_NAMES_CALLS
           : id < SONDE_NAMES_SAMPLER_SETTINGS ? SONDE_NAMES_TASKS
           : id < SONDE_NAMES_LOG_FIRST        ? SONDE_NAMES_SAMPLES
           : id < FIRST_SPAN                   ? SONDE_NAMES_LOG
           : id < SONDE_NAMES_SAMPLE           ? SONDE_NAMES_SPANS
                                               : SONDE_NAMES_SAMPLES;
}

// SONDE_NAMES_PLAIN for any other word.
enum sonde_names_family sondelib_family_named(const char *word);
struct sonde_names_event sondelib_family_event(uint8_t id);

#endif
