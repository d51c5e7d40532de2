// What the directed scenarios for counters, DMA, registers and driver have in common.
#ifndef LAB_H
#define LAB_H

#include "sonde.h"
#include "sonde_regs.h"
#include "tb.h"

#define FIFO_REG(fifo, name) (SONDE_FIFO + (fifo)*SONDE_FIFO_STRIDE + SONDE_FIFO_##name)
#define COUNTER_REG(c, name) (SONDE_COUNTER + (c)*SONDE_COUNTER_STRIDE + SONDE_COUNTER_##name)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// The usual settings of a scenario about counters or the DMA.
#define ON_NAMED .verilator = TB_NAMED, .needs = TB_COUNTERS
#define ON_EVERY .verilator = TB_EVERY, .needs = TB_COUNTERS
#define ON_NAMED_WITH(features) .verilator = TB_NAMED, .needs = (TB_COUNTERS | (features))
#define ON_EVERY_WITH(features) .verilator = TB_EVERY, .needs = (TB_COUNTERS | (features))

enum {
    LAB_PAGE = 4096,
    LAB_MAX_COUNTERS = 1024,
    LAB_TRACE_BLOCKS = 2,
    LAB_SCRATCH_BYTES = 0x100000
};
enum { LAB_COPY = 1, LAB_LOAD = 2, LAB_SAMPLE = 3 };

struct lab {
    struct sonde sonde;
    struct sonde_fifo fifo[8];
    // The window holds the region and then the scratch memory, which ends with it. With more than
    // 32 address bits, the middle of the scratch memory is a multiple of 4 GiB.
    uint64_t window, scratch, window_end;
    uint64_t lowest; // where the window really begins: a fixed one reaches further down
    bool plain;      // the counters have no loads, thresholds or modes beyond HIGH
    unsigned counters, last, fifos, largest_increment;
    unsigned sweep, patience; // S and 3S + 16 of docs/counters.md
};
extern struct lab lab;

struct lab_record {
    struct sonde_snapshot head;
    uint64_t value[LAB_MAX_COUNTERS];
};

// Maps the memory and starts the driver, and touches nothing else.
void lab_probe(void);
// Also sets the window, creates a region and opens every FIFO.
void lab_begin(void);
void lab_begin_with(unsigned fifo_slots);
// Starts the trace with everything on, and offers it events.
void lab_trace(unsigned per_mille);
// Takes all delays out of the control port and the memory.
void lab_hurry(void);

// A number of trials that takes about as long in any build, if each takes `sweeps` sweeps.
unsigned lab_trials(unsigned cycles, unsigned sweeps);
// The first, the last, and then random counters.
unsigned lab_pick(unsigned trial);
uint64_t lab_time_of(uint64_t cycle);
uint64_t lab_time(void);
uint32_t lab_record_bytes(unsigned counters);
uint32_t *lab_words(uint64_t address, uint64_t bytes);
// As docs/format.md has it, before the seal.
uint32_t lab_checksum_step(uint32_t s);
uint32_t lab_checksum(uint32_t seed, const uint32_t *words, unsigned count);
// A register access without delays, and its timing.
struct tb_access lab_access(bool write, uint32_t address, uint32_t data);

// These submit a packet and return at once.
void lab_post_copy(unsigned fifo, struct sonde_transfer copy);
void lab_post_load(unsigned fifo, struct sonde_transfer load);
void lab_post_words(unsigned fifo, const uint32_t *words);
void lab_read(uint64_t address, struct lab_record *record);
// These wait. The record is valid until the next copy through that FIFO.
const struct lab_record *lab_copy(unsigned fifo, unsigned first, unsigned count, uint32_t options);
void lab_load(unsigned fifo, unsigned first, unsigned count, const uint64_t *values);
uint64_t lab_value(unsigned counter);
struct sonde_area lab_ring(uint64_t address, unsigned counters, unsigned slots);

// Makes a counter sum its first line, and starts counting. Then lab_add adds 1 in each cycle.
void lab_sum(unsigned counter);
void lab_add(unsigned counter, unsigned cycles);
// Gives a new counter a small value, by a load or else by counting.
void lab_set(unsigned counter, unsigned value);

// Hooks for a core that has the memory from this address in a write-back cache. They fail the run
// where a core that reorders its accesses would need a barrier and has none.
enum { LAB_CACHED_BYTES = 0x8000 };
struct sonde_platform lab_cached_platform(uint64_t address);

// The truth is a plain count of the lines, with its whole history.

// Gives each counter this mode, or a random one, and a random line, while `freeze` is high. Then
// it starts counting, with the lines in this pattern.
enum { TRUTH_ANY_MODE = -1 };
void truth_begin(int mode, enum tb_lines pattern);
// The value of a counter, with the events of all cycles before this time.
uint64_t truth_at(unsigned counter, uint64_t time);
// From now on the truth is as if the counter had been given this value at that time.
void truth_load(unsigned counter, uint64_t value, uint64_t time);
// Compares a record, and follows its clear. Records that clear must come in time order.
void truth_check(const struct lab_record *record);
void truth_check_all(void);

#endif
