// Counts events, and checks every snapshot and read against the counts.
//
// A record tells of its snapshot, and of a clear, only when it reaches the bus. So the event lines
// and the actions are logged, and replayed up to the cycle before which nothing more can turn up.
#ifndef SB_COUNTERS_H
#define SB_COUNTERS_H

#include "sb_guesses.h"

void sb_counters_open(struct scoreboard *sb);
void sb_counters_close(struct scoreboard *sb);
void sb_counters_cycle(struct scoreboard *sb, const struct sonde_inputs *in);
void sb_counters_access(struct scoreboard *sb, const struct sb_access *access);

// S of docs/counters.md.
unsigned sb_sweep_cycles(const struct scoreboard *sb);

// The cycles from `earliest` on that had this time, and come after the previous snapshot.
struct sb_span sb_counters_find_time(const struct scoreboard *sb, uint64_t time, uint64_t earliest);

// A snapshot or a load of these counters, with two words for each value.
void sb_counters_transfer(struct scoreboard *sb, enum sb_action_kind kind, struct sb_span span,
                          unsigned first, unsigned count, const uint32_t *values);

// While the DMA's work cannot be followed, values are unknown until their next load or snapshot.
void sb_counters_lose_sight(struct scoreboard *sb);
void sb_counters_regain_sight(struct scoreboard *sb);

// The memory port has been free to take a record. After enough of that, any snapshot from before
// it must have shown, and the log can go. This bounds the log by the longest stall.
void sb_counters_progress(struct scoreboard *sb, unsigned amount);

#endif
