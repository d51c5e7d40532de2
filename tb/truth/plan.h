// What one run is to be like. All of it follows from the seed.
#ifndef TRUTH_PLAN_H
#define TRUTH_PLAN_H

#include "sonde.h"
#include "sonde_pins.h"

// X(name, words for a message)
#define FOR_EACH_DISTURBANCE(X)                                                                    \
    X(CLEARS, "clears through the register")                                                       \
    X(LOADS, "loads")                                                                              \
    X(SWITCHES, "context switches")                                                                \
    X(NEW_SETTINGS, "reconfigured counters")                                                       \
    X(FAILED_RECORDS, "failed writes of records")                                                  \
    X(REUSED_SLOTS, "overwritten records")                                                         \
    X(SLOW_TIME, "a slow timebase")                                                                \
    X(MISSING_ENDS, "ends that are never sent")                                                    \
    X(STRAY_EVENTS, "events out of range")                                                         \
    X(DROPS, "dropped events")                                                                     \
    X(FAILED_PACKETS, "failed writes of packets")                                                  \
    X(RECORDER, "a recorder that wraps")                                                           \
    X(FULL_RING, "a full ring")                                                                    \
    X(STOPS, "stops in mid-run")                                                                   \
    X(ABORTS, "aborts in mid-run")                                                                 \
    X(NO_FLUSH, "no final flush")

enum disturbance {
#define DISTURBANCE_NAME(name, words) name,
    FOR_EACH_DISTURBANCE(DISTURBANCE_NAME)
#undef DISTURBANCE_NAME
        DISTURBANCES
};

enum { COUNTERS_USED = 6, FIFOS = 4, SOURCES = 3, CHANNELS = 2, CLASSES = 4 };

struct plan {
    enum sonde_format format;
    struct sonde_model_params params;
    bool has[DISTURBANCES];
    bool is_drained; // the capture is what a drain sent, and no dump
    unsigned steps;
    unsigned first_counter; // of those that are used
};

extern struct plan plan;

// What really happened in this run, as opposed to what was planned.
extern bool reached[DISTURBANCES];

extern const char *const disturbance_words[DISTURBANCES];

// Seeds the random numbers, too.
void plan_draw(uint64_t seed);
bool plan_allows(enum sonde_format format, enum disturbance disturbance);
bool plan_loses_records(void);
bool plan_loses_events(void);
bool plan_may_overflow(void);

#endif
