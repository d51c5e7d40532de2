// Driving the inputs that belong to neither bus.
#ifndef TB_STIMULUS_H
#define TB_STIMULUS_H

#include "sonde_pins.h"

// The inputs of cycle tb_now(). Cores and hooks may set event_lines, freeze, error_in, trigger_in
// and time_in, which keep their values, except that time_in has already gone up by one. They may
// also drive the pins of a trace source that has no queued event and no random traffic.
struct sonde_inputs *tb_inputs(void);
void tb_set_line(unsigned line, unsigned value);

// Calls the hook once a cycle, after the cores and the generators below. It must not block.
typedef void tb_hook(void *context, struct sonde_inputs *in);
void tb_stimulate(tb_hook *hook, void *context);
void tb_unstimulate(tb_hook *hook, void *context);

enum tb_lines {
    TB_LINES_HELD, // no generator: the lines keep their values
    TB_LINES_LOW,
    TB_LINES_MAX, // the largest increment in every cycle
    TB_LINES_RANDOM,
    TB_LINES_PHASES, // spells of low, maximal, sparse and dense values
};
void tb_drive_lines(enum tb_lines chosen);

struct tb_event {
    uint64_t cycle; // offered from this tb_now() on; 0 for at once
    uint8_t source, channel, class_id, id, length;
    uint32_t payload[SONDE_PIN_PAYLOAD_WORDS];
};

// Queues the event at its source, which offers its events in order, each until it is taken. Pins
// that mean nothing carry junk.
void tb_offer(const struct tb_event *event);
uint64_t tb_events_waiting(void);
uint64_t tb_events_taken(void);
// Blocks until all queued events, and random traffic that has a count, have been taken.
void tb_wait_events(void);

struct tb_traffic {
    uint16_t sources;            // a bit for each; 0 for all
    unsigned per_mille;          // the chance that an idle source offers an event in a cycle
    unsigned categories;         // drawn from the first so many; 0 for all. See tb_set_category
    unsigned min_length;         // payload words
    unsigned max_length;         // limited to TRACE_PAYLOAD_WORDS
    unsigned bad_per_mille;      // events with a channel, class or length out of range
    unsigned withdraw_per_mille; // the chance in a cycle that a stalled event is withdrawn
    uint64_t events;             // ends after so many have been taken; 0 for never
};

// Starts random events, or with NULL stops making new ones.
void tb_drive_traffic(const struct tb_traffic *chosen);

// Category n is channel n mod TRACE_CHANNELS and class n / TRACE_CHANNELS.
void tb_set_category(struct tb_event *event, unsigned category);

#endif
