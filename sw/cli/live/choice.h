// What the options choose to count and to trace.
#ifndef SONDE_CHOICE_H
#define SONDE_CHOICE_H

#include "remote.h"

struct counter_choice {
    bool chosen[SONDE_CAPTURE_MAX_COUNTERS];
    unsigned first, count; // the range that holds them
};

bool counters_are_wanted(const struct job *job);
// Those of --counters; or else the named ones; or else all. There are `counters` to choose from.
void choose_counters(const struct job *job, unsigned counters, struct counter_choice *choice);
// By name or number. False if there is none.
bool find_counter(const struct job *job, const char *word, unsigned counters, unsigned *counter);

// Every source drops, so that a slow link cannot stall a core.
struct sonde_filter choose_filter(const struct remote *remote);
// A bit for each class that the names define so.
uint32_t classes_of(const struct job *job, enum sonde_names_family family);

#endif
