// What the parts of the scoreboard share. Each part is rebuilt at a reset.
//
//     sb_control   control port -> accesses         sb_bus      memory port -> bursts, the window
//     sb_dma       injection packets, completion    sb_trace    commands, triggers, packets
//     sb_records   counter records, samplers        sb_stream   bursts -> sync records, packets
//     sb_changes   their fields of format 2
//     sb_counters  counts, in arrears               sb_sources  offered events and their fates
//     sb_guesses   values that a counter may hold   sb_ledger   totals of those fates
#ifndef SB_H
#define SB_H

#include "sb_queue.h"
#include "scoreboard.h"
#include "sonde_regs.h"
#include "tb_check.h"

#define SB_NEVER UINT64_MAX
#define SB_FAIL(...) tb_fail("scoreboard: " __VA_ARGS__)
#define SB_REQUIRE(condition, ...) ((condition) ? (void)0 : SB_FAIL(__VA_ARGS__))

enum { SB_PAGE = 4096 };

// The cycles in one of which something happened, both ends included.
struct sb_span {
    uint64_t first, last;
};

// A control-port access. A written setting is first in force in one cycle of `span`.
struct sb_access {
    bool write;
    uint32_t address, data;
    struct sb_span span;
    uint64_t time; // of the request
};

struct sb_burst {
    uint64_t address;
    const uint32_t *word;
    unsigned words;
    bool failed; // reads only
};

struct sb_run {
    uint32_t id;
    bool format_2;
    bool compress; // asked for, and the hardware has it
};

struct scoreboard {
    struct sonde_model_params params;
    struct scoreboard_listener listener;
    struct scoreboard_totals totals;

    bool in_reset, idle_checked;
    uint64_t cycle, time;
    uint64_t stirred;                // the latest cycle that may have given Sonde new work
    struct sb_run run, earlier_run;  // what is under way may still be of the earlier one
    const struct sb_access *writing; // the write that awaits its response, or NULL

    struct sb_control *control;
    struct sb_bus *bus;
    struct sb_counters *counters;
    struct sb_dma *dma;
    struct sb_records *records;
    struct sb_changes *changes;
    struct sb_sources *sources;
    struct sb_ledger *ledger;
    struct sb_stream *stream;
    struct sb_trace *trace;
};

static inline uint64_t sb_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t sb_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t sb_pair(const uint32_t *word) {
    return word[0] | (uint64_t)word[1] << 32;
}

// The bits of an address that software can choose. A fixed window gives the others.
static inline uint64_t sb_address_mask(const struct scoreboard *sb) {
    uint64_t pages = sb->params.fixed_window_pages;
    return pages != 0 ? pages * SB_PAGE - 1 : UINT64_MAX >> (64 - sb->params.axi_addr_width);
}

static inline uint64_t sb_bus_address(const struct scoreboard *sb, uint64_t address) {
    return (uint64_t)sb->params.fixed_window_first * SB_PAGE | (address & sb_address_mask(sb));
}

// Whether a write to this register, with one of these bits set, may be taking effect.
static inline bool sb_is_writing(const struct scoreboard *sb, uint32_t address, uint32_t bits) {
    return sb->writing != NULL && sb->writing->address == address &&
           (sb->writing->data & bits) != 0;
}

// Applies a write to the _LO or _HI register of an address, whose bits below `unit` are zero.
void sb_write_address(const struct scoreboard *sb, uint64_t *address, bool high, uint32_t data,
                      uint32_t unit);

// The run under which the last word is the checksum of the others, or NULL. `place` has the stream
// positions of a trace packet's first and last words, and is zero for any other structure.
const struct sb_run *sb_checksum_holds(const struct scoreboard *sb, struct sb_span place,
                                       const uint32_t *word, unsigned words);

// Whether it asks plain counters for a threshold, flags or a load.
bool sb_is_absent(const struct scoreboard *sb, const struct sb_access *access);
// Hands an access that was answered OKAY to all parts.
void sb_access(struct scoreboard *sb, const struct sb_access *access);

void sb_control_open(struct scoreboard *sb);
void sb_control_close(struct scoreboard *sb);
void sb_control_cycle(struct scoreboard *sb, const struct tb_pins *pins);
// Every access that may act before this cycle has been answered.
uint64_t sb_control_settled(const struct scoreboard *sb);

void sb_bus_open(struct scoreboard *sb);
void sb_bus_close(struct scoreboard *sb);
void sb_bus_cycle(struct scoreboard *sb, const struct tb_pins *pins);
void sb_bus_access(struct scoreboard *sb, const struct sb_access *access);
void sb_bus_idle(struct scoreboard *sb);
bool sb_in_window(const struct scoreboard *sb, uint64_t address, uint64_t bytes);

#endif
