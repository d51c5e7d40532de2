// The trace's half of a program, and what the sources truly offered.
#ifndef TRUTH_TRACING_H
#define TRUTH_TRACING_H

#include "board.h"

enum { MAX_EVENTS = 1 << 16, MAX_TRIGGERS = 128, NO_EVENT = MAX_EVENTS };

// The names file defines the first two classes. The filter has the last one off.
enum { SPAN_CLASS, CALL_CLASS, PLAIN_CLASS, FILTERED_CLASS };

// Spans 0 to 3 carry their number, and the last name is that of calls, which carry none.
enum { SPAN_NAMES = 5, CALL = SPAN_NAMES - 1 };

enum fate { TRACED, FILTERED, OUT_OF_RANGE, WHILE_STOPPED };

// Its payload's first word is its index.
struct true_event {
    uint64_t time;
    uint8_t source, channel, class, id, length;
    enum fate fate; // what is traced may yet be dropped, overwritten or lost
};

struct true_span {
    uint32_t begin, end; // events, or NO_EVENT
    unsigned name;
};

struct tracing {
    struct true_event events[MAX_EVENTS];
    struct true_span spans[MAX_EVENTS];
    uint64_t triggers[MAX_TRIGGERS]; // times
    unsigned event_count, span_count, trigger_count;
    unsigned events_before_end; // those after them met a trace that had stopped for good
    uint64_t dropped[SOURCES];  // no pin tells of a drop, so these are the hardware's totals
    bool ends_with_stop;        // or with an abort
    uint64_t end_time;          // the final flush is not before it
};

extern struct tracing tracing;

// The program: before the board is on, once the region exists, any number of times, and last.
// Without a drain, that argument is null.
void tracing_prepare(struct sonde_layout *layout);
void tracing_begin(void);
void tracing_step(struct sonde_drain *drain);
void tracing_end(struct sonde_drain *drain);

// For the board.
void tracing_drive(void);
void tracing_see_write(void);

#endif
