// What the benches of both stimulus ports share: firmware that emits events, is interrupted between
// any two stores, and checks what the source offers against docs/adapters.md.
#ifndef STIMULUS_FIRMWARE_H
#define STIMULUS_FIRMWARE_H

#include "sonde_adapters.h"

enum { OKAY = 0, SLVERR = 2, ALL_BYTES = 15 };

extern struct stimulus_log {
    struct sonde_source_outputs latest;
    unsigned events, out_of_range;
} taken;

// `how` writes to a word's address, and returns the response.
void firmware_begin(unsigned (*how)(uint32_t word, uint32_t data, uint8_t strobes));
// For each event that Sonde takes.
void firmware_see(const struct sonde_source_outputs *event);

// A store whose response must come after exactly that many events.
void store_expecting(uint32_t word, uint32_t data, unsigned events);

struct habits {
    unsigned length;     // of every event, or 0 for any that the port takes
    unsigned nesting;    // handlers that may be active at once
    unsigned interrupts; // the percentage of stores that a handler precedes
    bool narrow_stores;  // refused stores come in between
    bool converter;      // each store comes with the other half of its 8 bytes, without strobes
};

// Emits and checks one event. Returns the most words that it and its handlers had staged at once.
unsigned emit(struct habits habits);
void emit_for(uint64_t cycles, struct habits habits);

void check_nested_handlers(void);
void check_stated_depth(void);
void check_deeper_nesting(void);
void check_stack_at_every_level(void);
void check_unfinished_events(void);
void check_invalid_lengths(void);

#endif
