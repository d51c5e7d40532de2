// A run of Sonde that the host owns. However the command ends, it leaves Sonde as after reset, if
// the link still works.
#ifndef SONDE_RUN_H
#define SONDE_RUN_H

#include "adapters.h"

enum run_area { AREA_COPIES, AREA_SAMPLES };

struct run_plan {
    uint64_t ring_bytes; // at most; or 0 for no trace
    bool recorder;
    bool samples; // of the counters
    bool notes;
};

struct run {
    struct remote remote;
    struct adapters adapters;
    struct counter_choice counters;
    // As measured by run_claim, in seconds of the host. A simulation's clock is slow.
    double link_bytes_a_second, cycles_a_second;

    struct sonde_area area[2];
    struct sonde_fifo fifo;
    struct sonde_drain drain;
    bool begun;
    bool holds_capture; // the region has the only copy of what was recorded
};

// Connects, checks the identities and chooses the counters. It writes nothing. There is one run.
// One that `records` also takes the monitors whose counters have no names.
struct run *run_open(struct session *session, bool records);
// Fails if someone else uses Sonde, unless --take-over is given. It writes nothing either.
void run_claim(struct run *run);
// Resets Sonde, lays out the region, and sets the counters up without starting them.
void run_begin(struct run *run, const struct run_plan *plan);
void run_end(struct run *run);

// Copies the counters to a slot of AREA_COPIES, which has two, and waits for that.
void run_copy(struct run *run, uint32_t slot);
// Starts the counters and the monitors, and makes the first copy, to slot 0.
void run_start_counters(struct run *run);
// Fails if the target was reset, or someone else has begun a run.
void run_check(struct run *run);
// A period for the PC samplers that gives so many samples for so many occurrences.
uint32_t run_period_for(const struct run *run, double occurrences, double samples);

// Whether the region begins with a capture's signature.
bool region_has_signature(struct remote *remote);

#endif
