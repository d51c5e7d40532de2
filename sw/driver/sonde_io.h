/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */
// Private to the driver: access to registers and memory, and the arithmetic that RV32I lacks.
#ifndef SONDE_IO_H
#define SONDE_IO_H

#include "sonde.h"
#include "sonde_format.h"
#include "sonde_regs.h"

#define FIELD_OF(word, name) (((word) & (name##_MASK)) >> (name##_LSB))
#define AS_FIELD(value, name) ((uint32_t)(value) << (name##_LSB))

enum {
    PAGE_BYTES = SONDE_BLOCK_BYTES, // the window's unit, and a block of the trace
    MAX_FIFO_SLOTS = SONDE_FIFO_CODE_ELEMENTS,
    MAX_SAMPLE_SLOTS = SONDE_FIFO_SAMPLE_TAIL_COUNT_MASK,
    // Parts of the region that different masters write never share a cache line of this size.
    LINE_BYTES = 128,
    // The most that one hook call or chunk covers, so that it fits any size_t.
    MAX_SPAN = 1 << 30
};

uint32_t sonde_io_read(const struct sonde *sonde, uint32_t offset);
void sonde_io_write(const struct sonde *sonde, uint32_t offset, uint32_t value);
// A pair of registers, low word first.
uint64_t sonde_io_read_pair(const struct sonde *sonde, uint32_t offset);
void sonde_io_write_pair(const struct sonde *sonde, uint32_t offset, uint64_t value);
// A pair that counts up while it is read.
uint64_t sonde_io_read_count(const struct sonde *sonde, uint32_t offset);
uint64_t sonde_io_trace_head(const struct sonde *sonde);
// A write that no other access passes, either way, so that it starts or ends a measurement.
void sonde_io_write_ordered(const struct sonde *sonde, uint32_t offset, uint32_t value);
// Reads a register and writes the same back, which clears exactly the sticky flags that were seen.
uint32_t sonde_io_take(const struct sonde *sonde, uint32_t offset);
// Counts one poll and relaxes. False when the wait is over its limit.
bool sonde_io_poll_again(const struct sonde *sonde, uint32_t *polls);
enum sonde_error sonde_io_wait(const struct sonde *sonde, uint32_t offset, uint32_t mask,
                               uint32_t value);

uint32_t sonde_io_load(const struct sonde *sonde, uint64_t address);
void sonde_io_store(const struct sonde *sonde, uint64_t address, uint32_t value);
// The pointer for an address in the region, or null if the memory hooks are in use.
uint32_t *sonde_io_pointer(const struct sonde *sonde, uint64_t address);
void sonde_io_barrier(const struct sonde *sonde);
// Makes this core's writes visible to Sonde, and Sonde's writes visible to this core.
void sonde_io_publish(const struct sonde *sonde, uint64_t address, uint64_t bytes);
void sonde_io_refresh(const struct sonde *sonde, uint64_t address, uint64_t bytes);
// Passes memory to a sink, as the cache has it.
bool sonde_io_send(const struct sonde *sonde, uint64_t address, uint64_t bytes, sonde_sink sink,
                   void *context);
bool sonde_io_in_window(const struct sonde *sonde, uint64_t address, uint64_t bytes);

uint64_t sonde_io_multiply(uint32_t a, uint32_t b);
uint32_t sonde_io_remainder(uint32_t dividend, uint32_t divisor);
uint32_t sonde_io_checksum(uint32_t sum, uint32_t word);
uint32_t sonde_io_checksum_memory(const struct sonde *sonde, uint32_t seed, uint64_t address,
                                  uint32_t bytes);

// Shared between the driver's files.
enum sonde_error sonde_io_check_memory(const struct sonde *sonde,
                                       const struct sonde_layout *layout);
uint32_t sonde_io_fifo_spacing(uint32_t slots);
void sonde_io_table_set(const struct sonde *sonde, uint32_t counter, uint32_t config);
// While the counters are stopped, changes of their table wait in the cache until this call.
void sonde_io_table_publish(const struct sonde *sonde);
// A pointer reaches only the region. The hooks reach whatever Sonde can.
bool sonde_io_is_reachable(const struct sonde *sonde, uint64_t address, uint32_t bytes);
// Of a trace that has stopped. Linux resets it alone, while the counters run.
void sonde_io_reset_trace(const struct sonde *sonde);
// No flush, stop or abort is under way.
bool sonde_io_trace_is_settled(const struct sonde *sonde);
// How many of the sampler's records are unread and still in its ring. Skips overwritten ones.
uint32_t sonde_io_samples_unread(struct sonde_fifo *fifo);
void sonde_io_samples_release(struct sonde_fifo *fifo, uint32_t records);

static inline uint32_t fifo_register(uint32_t fifo, uint32_t offset) {
    return SONDE_FIFO + (fifo * SONDE_FIFO_STRIDE) + offset;
}

static inline uint32_t counter_register(uint32_t counter, uint32_t offset) {
    return SONDE_COUNTER + (counter * SONDE_COUNTER_STRIDE) + offset;
}

#define MODE_BIT(name, value, text) | (1U << (value))

static inline bool is_mode(uint32_t mode) {
    return mode < 32 && (((0U SONDE_FOR_EACH_COUNTER_MODE(MODE_BIT)) >> mode) & 1) != 0;
}

static inline bool has_counters(const struct sonde *sonde) {
    return sonde->parameter[SONDE_PARAM_COUNTERS] != 0;
}

static inline bool has_trace(const struct sonde *sonde) {
    return sonde->parameter[SONDE_PARAM_TRACE_SOURCES] != 0;
}

// `feature` is a mask of FEATURES.
static inline bool has_feature(const struct sonde *sonde, uint32_t feature) {
    return (sonde->features & feature) != 0;
}

static inline uint32_t counter_table_bytes(const struct sonde *sonde) {
    return 4U * sonde->parameter[SONDE_PARAM_COUNTERS];
}

static inline void forget_region(struct sonde *sonde) {
    sonde->region.address = 0;
    sonde->region.bytes = 0;
    sonde->region.fifo_slots = 0;
    sonde->region.trace_blocks = 0;
}

static inline bool is_current_run(const struct sonde *sonde, uint32_t run_id) {
    return sonde->region.bytes != 0 && sonde->region.run_id == run_id;
}

// The addresses in a FIFO mean nothing once the driver has forgotten their region.
static inline bool fifo_is_open(const struct sonde_fifo *fifo) {
    return fifo->sonde != NULL && is_current_run(fifo->sonde, fifo->run_id);
}

// The DMA leaves with the counters.
static inline uint32_t fifo_count(const struct sonde *sonde) {
    return has_counters(sonde) ? sonde->parameter[SONDE_PARAM_INJECTION_FIFOS] : 0;
}

#define TRACE_BUSY_MASK (SONDE_TRACE_STATUS_STATE_MASK | SONDE_TRACE_STATUS_FLUSHING_MASK)

static inline bool trace_is_busy(const struct sonde *sonde) {
    return (sonde_io_read(sonde, SONDE_TRACE_STATUS) & TRACE_BUSY_MASK) != 0;
}

static inline bool fifo_is_busy(const struct sonde *sonde, uint32_t fifo) {
    return sonde_io_read(sonde, fifo_register(fifo, SONDE_FIFO_CONTROL)) != 0 ||
           sonde_io_read(sonde, fifo_register(fifo, SONDE_FIFO_STATUS)) != 0;
}

static inline uint32_t record_bytes(uint32_t counters) {
    return SONDE_RECORD_HEAD_BYTES + (SONDE_UNIT_BYTES * ((counters + 1) / 2)) +
           SONDE_RECORD_TAIL_BYTES;
}

static inline uint32_t report_bytes(const struct sonde *sonde) {
    return SONDE_REPORT_HEAD_BYTES +
           (SONDE_REPORT_SOURCE_BYTES * sonde->parameter[SONDE_PARAM_TRACE_SOURCES]) +
           SONDE_REPORT_TAIL_BYTES + 4;
}

// With its head, padding and checksum.
static inline uint32_t note_bytes(uint32_t data_bytes) {
    return SONDE_NOTE_HEAD_BYTES + ((data_bytes + 3) & ~(uint32_t)3) + 4;
}

static inline uint64_t notes_address(const struct sonde_region *region) {
    return region->address + region->bytes - region->notes_bytes;
}

// What the hardware XORs into the checksum of a record or a final report.
static inline uint32_t seal_of(const struct sonde_region *region) {
    return region->format == 1 ? 0 : region->run_id;
}

static inline uint64_t blocks_to_bytes(uint32_t blocks) {
    return (uint64_t)blocks << 12; // a product would need libgcc without optimisation
}

static inline uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t low_bits(uint32_t count) {
    return count >= 32 ? UINT32_MAX : ((uint32_t)1 << count) - 1;
}

static inline uint64_t join_words(uint32_t low, uint32_t high) {
    return ((uint64_t)high << 32) | low;
}

#endif
