// The AXI4 slave: a sparse 64-bit memory that does everything a legal slave may do.
#ifndef TB_MEMORY_H
#define TB_MEMORY_H

#include "tb_control.h"

// Backs a range of bus addresses with zeroed host memory, and lets Sonde read and write it. Pages
// cost nothing until touched, so it may be many GiB. The pointer is software's view, and shows at
// any cycle what a debugger's dump would.
void *tb_memory_map(uint64_t address, uint64_t bytes);
// The host pointer of a mapped range.
void *tb_memory_at(uint64_t address, uint64_t bytes);
bool tb_memory_is_mapped(uint64_t address, uint64_t bytes);
void tb_memory_save(const char *path, uint64_t address, uint64_t bytes);

enum { TB_NO_ACCESS = 0, TB_READS = 1 << 0, TB_WRITES = 1 << 1 };

// The guard fails the run when a burst touches a byte that is unmapped, or not permitted. Where
// ranges overlap, the latest call counts.
void tb_memory_permit(uint64_t address, uint64_t bytes, unsigned accesses);
// With the guard off, such a burst gets DECERR and changes nothing.
void tb_memory_guard(bool on);

struct tb_memory_profile {
    // The chance in percent that a channel waits in a cycle.
    unsigned aw_stall, w_stall, b_stall, ar_stall, r_stall;
    // Cycles added before a write's response or a read's first beat. With 0, it is valid in the
    // cycle after the request's last handshake.
    unsigned min_latency, max_latency;
    bool waits_for_both; // takes a burst's address and first beat only once both are valid
    bool posts_writes;   // each beat becomes visible at a random time up to the response
    // Per million cycles: some channels stall for up to max_long_stall cycles.
    unsigned long_stalls_ppm, max_long_stall;
    // Per million bursts: SLVERR or DECERR. A failed write leaves any mix of old and new bytes. A
    // failed read has the error, and random data, on some of its beats.
    unsigned read_errors_ppm, write_errors_ppm;
};

// The profile in force. Assign to it, or change single fields, at any time.
struct tb_memory_profile *tb_memory_profile(void);
// Always ready. A latency of 0 is memory without delay, and 64 the benchmarks' slow memory.
struct tb_memory_profile tb_memory_fixed(unsigned latency);
// Drawn from the seed: stalls up to 50 %, latency up to 40, posted writes. No long stall or error.
struct tb_memory_profile tb_memory_random(void);

enum { TB_AW = 1, TB_W = 2, TB_B = 4, TB_AR = 8, TB_R = 16, TB_ALL_CHANNELS = 31 };

// Stalls the channels from now for this many cycles; 0 releases them. A valid that is already high
// stays high.
void tb_memory_stall(unsigned channels, uint64_t cycles);

// Fails the next `bursts` bursts of these kinds (TB_READS, TB_WRITES) that touch the range. A read
// fails on its beats in the range. One such rule is in force at a time; 0 bursts ends it.
void tb_memory_fail(uint64_t address, uint64_t bytes, unsigned accesses, enum tb_response response,
                    unsigned bursts);

struct tb_memory_totals {
    uint64_t read_bursts, read_beats, read_errors;
    uint64_t write_bursts, write_beats, write_errors;
    unsigned reads_in_flight, writes_in_flight; // address taken, not fully answered
};
const struct tb_memory_totals *tb_memory_totals(void);

#endif
