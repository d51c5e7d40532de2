// The states that one counter may be in.
//
// The manual says of most actions only that they happen on one edge of some span. So in each cycle
// of that span, every guess that has not taken the action yet splits into one that takes it now
// and one that waits. A read or a snapshot is an action too, which only a guess with the value
// seen can take. When the span ends, the guesses that still wait are dropped. If none is left, no
// choice of edges explains the pins. Nothing is rounded, so the check is exact.
#ifndef SB_GUESSES_H
#define SB_GUESSES_H

#include "sb.h"

// The actions of a lane happen in order. On a shared edge the DMA's come first.
enum sb_lane { SB_DMA_LANE, SB_SOFTWARE_LANE, SB_LANES };

enum sb_action_kind {
    SB_SNAPSHOT,
    SB_CLEARING_SNAPSHOT,
    SB_LOAD,
    SB_LOSE_SIGHT, // from here on, the DMA may clear or load counters unseen
    SB_REGAIN_SIGHT,
    SB_SET_RUN,
    SB_SET_CONFIG,
    SB_SET_THRESHOLD,
    SB_WRITE_FLAGS,
    SB_READ_VALUE_LO,
    SB_READ_VALUE_HI,
    SB_READ_THRESHOLD_LO,
    SB_READ_THRESHOLD_HI,
    SB_READ_FLAGS,
};

struct sb_guess {
    uint64_t value, threshold;
    struct sb_span edge;       // on which it took the latest action that counters share
    uint16_t behind[SB_LANES]; // actions that have begun and that it has not taken
    uint8_t config, enables;
    uint8_t sure_flags, possible_flags;
    uint8_t unread_flags; // set by a crossing that no read has shown yet
    bool run;
    bool new_line; // the line changed on the latest edge
    bool unknown;  // `value` means nothing
    bool unseen;   // and stays so
};

struct sb_guesses {
    struct sb_guess *guess;
    unsigned count, capacity;
    uint64_t crossed; // some guess crossed its threshold or wrapped, before this cycle
};

void sb_guesses_open(struct sb_guesses *guesses);
void sb_guesses_close(struct sb_guesses *guesses);

// One action, as it concerns this counter in one cycle.
struct sb_move {
    enum sb_action_kind kind;
    enum sb_lane lane;
    unsigned behind; // of the guesses for which it is next
    uint64_t value, cycle;
    bool last_chance, shared;
    bool flags_may_lag; // a crossing may not have reached the flags yet
};

// Returns false, and leaves the guesses as they were, if none would remain.
bool sb_guesses_move(struct sb_guesses *guesses, const struct sb_move *move);

// Adds what the counter counted. Returns whether that may have set a flag.
bool sb_guess_count(struct sb_guess *guess, uint64_t amount);

#endif
