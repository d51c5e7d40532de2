// The state of the bank. A counter is a whole number here. What the model keeps of the RTL's sweep
// is its timing: on which edge a value is taken, and in which cycle a visit shows or replaces it.
#ifndef SONDE_MODEL_BANK_PARTS_H
#define SONDE_MODEL_BANK_PARTS_H

#include "sonde_model_bank.h"
#include "sonde_model_common.h"
#include "sonde_regs.h"

// What a counter's line was in the cycle before.
enum sonde_level { SONDE_WAS_LOW, SONDE_WAS_HIGH, SONDE_WAS_ANOTHER_LINE, SONDE_LEVELS };

// The part of a counter that works in every cycle.
struct sonde_counter_input {
    uint64_t events;   // all that it has counted since reset
    uint32_t line_bit; // where its line is in `event_lines`
    uint8_t mode, was;
    uint8_t increment; // for the cycle before
};

struct sonde_model_counter {
    uint64_t captured;  // `events` on the edge that began this sweep
    uint64_t accounted; // how many of them are in `value`
    uint64_t value, threshold;
    uint32_t flags, config; // as their registers
};

// One word of one counter on its way through the stages of a sweep.
struct sonde_visit {
    bool low_word, high_word; // it has the counter's bit 0, its bit 63, or both; neither if empty
    bool for_snapshot, for_software;
    uint16_t index;
    uint32_t gain; // events since the counter's last visit, from stage 2 on
};

// What a visit has found and done.
struct sonde_findings {
    uint64_t value; // on the sweep's edge, before any clear or load
    uint64_t dma_value;
    uint32_t raised; // flags
    bool new_generation;
};

enum { SONDE_STAGES = 5 };

struct sonde_counter_sweep {
    struct sonde_visit stage[SONDE_STAGES];
    unsigned slot;           // of the sweep that is under way, or `slots` if none is
    unsigned until_snapshot; // cycles, or 0 if none has been accepted
    unsigned first, count;   // the snapshot's range
    bool is_snapshot;
    bool wiping; // the RTL's first sweep zeroes its RAMs, and everyone waits for it
};

enum sonde_access_phase {
    SONDE_ACCESS_NONE,
    SONDE_ACCESS_DEFERRED, // until the wiping is over
    SONDE_ACCESS_STARTING,
    SONDE_ACCESS_CONFIGURING,
    SONDE_ACCESS_STARTED,
    SONDE_ACCESS_BEFORE_SWEEP, // it acts on the edge of a sweep that begins after it
    SONDE_ACCESS_BEFORE_VISIT,
    SONDE_ACCESS_VISITING,
};

// Software's access.
struct sonde_bank_access {
    enum sonde_access_phase phase;
    unsigned config_cycle;
    uint32_t address, data;
    uint32_t old_config;
    bool write;
};

struct sonde_model_bank {
    unsigned counters, events_per_counter, inc_width;
    unsigned words_per_counter, slots;
    bool plain;

    struct sonde_counter_input *input;
    struct sonde_model_counter *counter;
    unsigned configured; // the inputs from this one on are as a reset left them
    bool run;
    bool counting;    // the increments of the cycle before count
    bool configuring; // the access's counter takes its CONFIG on this edge

    struct sonde_counter_sweep sweep;
    struct sonde_findings found, stored; // of the counters in stages 3 and 4
    struct sonde_bank_access access;
    uint32_t staged; // the latest write to a _LO register
    int alerting;    // the counter that sets COUNTER_ALERT on the next edge, or SONDE_NOBODY
    uint16_t alert_index;

    struct sonde_model_bank_outputs out;
};

// The counter that software's access names, and the register within it.
static inline unsigned sonde_access_index(const struct sonde_bank_access *access) {
    return (access->address - SONDE_COUNTER) / SONDE_COUNTER_STRIDE;
}

static inline uint32_t sonde_access_offset(const struct sonde_bank_access *access) {
    return access->address % SONDE_COUNTER_STRIDE;
}

static inline bool sonde_access_writes(const struct sonde_bank_access *access, uint32_t offset) {
    return access->write && sonde_access_offset(access) == offset;
}

static inline bool sonde_access_clears(const struct sonde_bank_access *access) {
    return sonde_access_writes(access, SONDE_COUNTER_CLEAR) &&
           (access->data & SONDE_COUNTER_CLEAR_CLEAR_MASK) != 0;
}

void sonde_counter_inputs_step(struct sonde_model_bank *bank, const uint32_t *event_lines);
// To save time, no input is stepped before this is called, a cycle or more before it is configured.
void sonde_counter_track_input(struct sonde_model_bank *bank, unsigned index);
void sonde_counter_configure_input(struct sonde_model_bank *bank, unsigned index, uint32_t config);

// The work of the stages, and then their moving on.
void sonde_counter_visits_step(struct sonde_model_bank *bank,
                               const struct sonde_model_bank_inputs *in);
void sonde_counter_sweep_step(struct sonde_model_bank *bank,
                              const struct sonde_model_bank_inputs *in);
// Whether the snapshot's range has yet to leave stage 2.
bool sonde_counter_sweep_range_ahead(const struct sonde_model_bank *bank);

void sonde_counter_regs_step(struct sonde_model_bank *bank,
                             const struct sonde_model_bank_inputs *in);

#endif
