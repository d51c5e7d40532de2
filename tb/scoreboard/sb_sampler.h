// One FIFO's sampler: whether it is busy, and where and when its records are due.
#ifndef SB_SAMPLER_H
#define SB_SAMPLER_H

#include "sb_dma.h"

struct sb_sampler {
    bool surely_busy, possibly_busy;
    uint64_t offered;        // the cycle in which the latest sample packet was fetched
    struct sb_queue packets; // that may have armed it, and have no record yet

    bool started;   // a record has shown that `packet` armed it
    bool ambiguous; // or another that looks the same
    struct sb_packet packet;
    uint32_t most_slots; // of all that look the same
    uint32_t written, answered;
    uint64_t ticks, previous;      // accounted for; the cycle of the latest snapshot
    int64_t phase_low, phase_high; // bounds on the cycle of a snapshot for tick 0
    uint32_t tail;
    uint64_t odd_tail; // the latest cycle in which SAMPLE_TAIL got a value that makes no sense
};

struct sb_sampler *sb_sampler_of(const struct scoreboard *sb, unsigned fifo);

// A well-formed sample packet. `may_stop`: software has just told the sampler to stop.
void sb_sampler_offer(struct sb_sampler *sampler, const struct sb_packet *packet, bool may_stop);
void sb_sampler_ended(struct sb_sampler *sampler);
void sb_sampler_access(struct sb_sampler *sampler, uint32_t offset, const struct sb_access *access);

bool sb_sampler_expects(const struct sb_sampler *sampler, uint64_t address);
bool sb_sampler_may_clear(const struct sb_sampler *sampler);

// Finds the packet of a record that begins with `word`, and checks its sequence number and slot.
const struct sb_packet *sb_sampler_claim(struct sb_sampler *sampler, uint64_t address,
                                         const uint32_t *word, uint32_t sequence);
// Checks that record's missed ticks against the cycles in which its snapshot can have been taken.
void sb_sampler_check_ticks(struct sb_sampler *sampler, struct sb_span snapshot, uint32_t missed);

#endif
