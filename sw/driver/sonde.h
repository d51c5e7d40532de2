/* SPDX-License-Identifier: GPL-2.0-only OR Apache-2.0 */
// The Sonde driver: freestanding C99, no heap, and all state in structures that the caller owns.
//
// A run goes sonde_init, sonde_reset, sonde_window_set, sonde_region_create, and then counters,
// FIFOs and trace in any order. A call that returns an error for its arguments has changed nothing.
// Addresses are bus addresses, as Sonde's memory port sees them. See docs/programming.md.
#ifndef SONDE_H
#define SONDE_H

#ifdef __KERNEL__ // Linux has these types, but none of C's own headers
#include <linux/limits.h>
#include <linux/stddef.h>
#include <linux/types.h>
#define UINT32_MAX U32_MAX
#define UINT64_MAX U64_MAX
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---------------------------------------------------------------- errors

// Values 2 to 11 are also the hardware's completion codes (docs/format.md).
enum sonde_error {
    SONDE_OK = 0,
    SONDE_ERROR_PENDING = 1, // the packet has not completed yet
    SONDE_ERROR_BAD_OPERATION = 2,
    SONDE_ERROR_BAD_RANGE = 3,
    SONDE_ERROR_BAD_ALIGNMENT = 4,
    SONDE_ERROR_BAD_PERIOD = 5,
    SONDE_ERROR_BAD_RING = 6,
    SONDE_ERROR_BUSY = 7,
    SONDE_ERROR_BAD_ADDRESS = 8,
    SONDE_ERROR_FETCH = 9,
    SONDE_ERROR_READ = 10,
    SONDE_ERROR_WRITE = 11,
    SONDE_ERROR_NO_DEVICE = 16,
    SONDE_ERROR_VERSION,
    SONDE_ERROR_ARGUMENT,
    SONDE_ERROR_ABSENT, // this build, or this region, has no such part
    SONDE_ERROR_LOCKED,
    SONDE_ERROR_NO_SPACE,
    SONDE_ERROR_FULL,
    SONDE_ERROR_TIMEOUT,
    SONDE_ERROR_NO_RECORD,
    SONDE_ERROR_SINK
};

const char *sonde_error_text(enum sonde_error error);

// ---------------------------------------------------------------- the device

// How the driver reaches the hardware. Set `registers` or both register hooks; the rest is
// optional. The driver checks before it writes, so the control port refuses none of its accesses.
struct sonde_platform {
    volatile uint32_t *registers;
    void *context; // passed to every hook
    uint32_t (*register_read)(void *context, uint32_t offset);
    void (*register_write)(void *context, uint32_t offset, uint32_t value);
    // One aligned word of memory. Without these, the driver uses sonde_layout.memory.
    uint32_t (*memory_read)(void *context, uint64_t address);
    void (*memory_write)(void *context, uint64_t address, uint32_t value);
    // Completes all earlier accesses to memory, registers and stimulus ports before any later one.
    void (*barrier)(void *context);
    void (*cache_clean)(void *context, uint64_t address, size_t bytes);
    void (*cache_invalidate)(void *context, uint64_t address, size_t bytes);
    void (*relax)(void *context); // called between two polls of a wait
    uint32_t poll_limit;          // polls before SONDE_ERROR_TIMEOUT, or 0 for a million
};

// The PARAMETER registers, in order.
enum sonde_parameter {
    SONDE_PARAM_COUNTERS,
    SONDE_PARAM_EVENTS_PER_COUNTER,
    SONDE_PARAM_INC_WIDTH,
    SONDE_PARAM_INJECTION_FIFOS,
    SONDE_PARAM_TRACE_SOURCES,
    SONDE_PARAM_TRACE_CHANNELS,
    SONDE_PARAM_TRACE_CLASSES,
    SONDE_PARAM_TRACE_PAYLOAD_WORDS,
    SONDE_PARAM_TRACE_QUEUE_DEPTH,
    SONDE_PARAM_TRACE_BUFFERS,
    SONDE_PARAM_TRACE_BUFFER_BYTES,
    SONDE_PARAM_AXI_DATA_WIDTH,
    SONDE_PARAM_AXI_ADDR_WIDTH,
    SONDE_PARAM_AXI_ID_WIDTH,
    SONDE_PARAM_AXI_MAX_BURST,
    SONDE_PARAM_AXI_MAX_OUTSTANDING,
    SONDE_PARAM_EXTERNAL_TIME,
    SONDE_PARAMS
};

// What sonde_region_create laid out. A dump of `bytes` bytes from `address` is a capture.
struct sonde_region {
    uint64_t address, bytes; // no bytes: there is no region yet
    uint64_t fifo_address;   // of the first FIFO's ring; the others follow
    uint64_t trace_address;
    uint32_t *memory;
    uint32_t run_id, header_bytes, fifo_slots, trace_blocks, trace_first_block;
    bool recorder;
    bool compressed;
    bool final_report; // there is room for a stop's totals outside the ring
    uint32_t format;
    uint32_t notes_bytes; // at the region's end
    uint64_t bytes_on_offer;
};

// The best is format 2 where the hardware has it. Format 2 is compressed where the hardware can.
enum sonde_format {
    SONDE_FORMAT_BEST,
    SONDE_FORMAT_1,
    SONDE_FORMAT_2,
    SONDE_FORMAT_2_UNCOMPRESSED
};

// Only the calls that begin a run take this without `const`, so cores may share it after them.
struct sonde {
    struct sonde_platform platform;
    uint32_t version; // major in bits 31:16
    uint16_t parameter[SONDE_PARAMS];
    struct sonde_region region;
    uint32_t features; // the FEATURES register, or what it would hold in version 1.0
    enum sonde_format choice;
};

// Checks the block's identity and version, and reads its parameters. It writes no register. It
// forgets the region, so FIFOs and drains that were open can only be closed.
enum sonde_error sonde_init(struct sonde *sonde, const struct sonde_platform *platform);
uint64_t sonde_time(const struct sonde *sonde);
// Aborts the trace and disables every FIFO, also those that an earlier program left running, and
// waits until Sonde has left memory alone. Open FIFOs must be opened again.
enum sonde_error sonde_halt(const struct sonde *sonde);
// Halts, forgets the region, and gives every setting, flag and count its value after reset. A
// locked window stays. It leaves memory alone.
enum sonde_error sonde_reset(struct sonde *sonde);

// Both numbers are multiples of 4 KiB. No bytes make the window empty. It is also empty for a
// moment during the call. Once it is locked, only the same window succeeds. A fixed window stays as
// it is, and any range inside it succeeds.
enum sonde_error sonde_window_set(const struct sonde *sonde, uint64_t address, uint64_t bytes);
void sonde_window_lock(const struct sonde *sonde);

enum sonde_master { SONDE_MASTER_DMA, SONDE_MASTER_TRACE };
enum sonde_error sonde_attributes_set(const struct sonde *sonde, enum sonde_master master,
                                      uint32_t cache, uint32_t prot, uint32_t qos);

enum sonde_bus_cause { SONDE_BUS_WINDOW = 1, SONDE_BUS_SLVERR, SONDE_BUS_DECERR };
enum sonde_bus_origin { SONDE_BUS_DMA_READ = 1, SONDE_BUS_DMA_WRITE, SONDE_BUS_TRACE_WRITE };
struct sonde_bus_error {
    uint64_t address;
    enum sonde_bus_cause cause;
    enum sonde_bus_origin origin;
    bool more;
};
// If an error is latched, returns true with it, and readies the latch for the next.
bool sonde_bus_error_take(const struct sonde *sonde, struct sonde_bus_error *error);

// The causes of `irq`. FIFO n is SONDE_ON_FIFO0 << n.
enum { SONDE_ON_BUS_ERROR = 1, SONDE_ON_COUNTER = 2, SONDE_ON_TRACE = 4, SONDE_ON_FIFO0 = 0x100 };
enum sonde_error sonde_irq_enable(const struct sonde *sonde, uint32_t causes);
uint32_t sonde_irq_pending(const struct sonde *sonde);

// ---------------------------------------------------------------- the capture region

enum sonde_area_use { SONDE_FOR_COPIES = 1, SONDE_FOR_SAMPLES = 2 };

// Room for `slots` counter records of up to `counters` counters.
struct sonde_area {
    enum sonde_area_use use;
    uint32_t slots, counters;
    // Set by sonde_region_create.
    uint32_t index, stride;
    uint64_t address;
};

struct sonde_layout {
    // The memory on offer; the region may take less. It begins at a multiple of 4 KiB, or of 128
    // bytes if it is less than 8 KiB.
    uint64_t address, bytes;
    void *memory;         // this core's pointer to it, unless there are memory hooks
    uint64_t timebase_hz; // or 0 if unknown
    uint32_t entropy;     // mixed into the run id; needed only if memory can outlive its header
    uint32_t fifo_slots;  // in each injection FIFO: a power of two up to 128, or 0 for no DMA
    struct sonde_area *areas;
    uint32_t area_count; // up to 64
    // 4 KiB each, or 0 for no trace. In format 1, a ring within 3 blocks of a multiple of 16 MiB
    // is made up to 7 blocks shorter; `region.trace_blocks` tells.
    uint32_t trace_blocks;
    uint32_t trace_first_block; // the ring index at which the stream begins
    bool recorder;              // flight recorder instead of stream; needs two blocks
};

// Applies to the regions that follow. After sonde_init the choice is SONDE_FORMAT_BEST.
enum sonde_error sonde_choose_format(struct sonde *sonde, enum sonde_format format);

// Begins a run: places the FIFOs, the areas and the trace ring, writes the header under a new run
// id, and clears the trace. The region must lie in the window. The trace must be stopped and every
// FIFO closed, or the answer is SONDE_ERROR_BUSY.
enum sonde_error sonde_region_create(struct sonde *sonde, const struct sonde_layout *layout);

// The address of a slot. Past the last it is odd, so that every other call refuses it.
uint64_t sonde_area_slot(const struct sonde_area *area, uint32_t slot);

// ---------------------------------------------------------------- counters

enum sonde_mode {
    SONDE_MODE_OFF,
    SONDE_MODE_SUM,
    SONDE_MODE_HIGH,
    SONDE_MODE_LOW,
    SONDE_MODE_RISE,
    SONDE_MODE_FALL
};
enum { SONDE_COUNTER_REACHED = 1, SONDE_COUNTER_WRAPPED = 2 }; // a counter's flags
enum { SONDE_ALERT_IRQ = 4, SONDE_ALERT_TRIGGER = 8 };         // what they cause

// `line` counts within the counter's own EVENTS_PER_COUNTER lines, from 0. The choice is also noted
// in the region's header; with a cache, that reaches memory by the time the counters run.
enum sonde_error sonde_counter_configure(const struct sonde *sonde, uint32_t counter, uint32_t line,
                                         enum sonde_mode mode);
enum sonde_error sonde_counters_start(const struct sonde *sonde);
enum sonde_error sonde_counters_stop(const struct sonde *sonde);
// Never torn, whoever else reads, loads or clears meanwhile.
enum sonde_error sonde_counter_read(const struct sonde *sonde, uint32_t counter, uint64_t *value);
enum sonde_error sonde_counter_clear(const struct sonde *sonde, uint32_t counter);
// These two share one staging register: cores must take turns with them.
enum sonde_error sonde_counter_load(const struct sonde *sonde, uint32_t counter, uint64_t value);
enum sonde_error sonde_counter_set_threshold(const struct sonde *sonde, uint32_t counter,
                                             uint64_t threshold, uint32_t alerts);
// Returns the counter's flags, and clears those.
enum sonde_error sonde_counter_take_flags(const struct sonde *sonde, uint32_t counter,
                                          uint32_t *flags);
// For the interrupt handler: if a counter asks for attention, returns true with it and its flags,
// and clears them. Other flagged counters raise the interrupt again.
bool sonde_counter_take_alert(const struct sonde *sonde, uint32_t *counter, uint32_t *flags);

// ---------------------------------------------------------------- injection FIFOs

// Options of a packet.
enum { SONDE_WITH_CLEAR = 0x100, SONDE_WITH_IRQ = 0x200, SONDE_WITH_OVERWRITE = 0x400 };

// A FIFO's flags.
enum {
    SONDE_FIFO_COMPLETED = 1,
    SONDE_FIFO_FAILED = 2,
    SONDE_FIFO_SAMPLED = 4,
    SONDE_FIFO_SAMPLING_ENDED = 8,
    SONDE_FIFO_SAMPLE_LOST = 16
};

// One FIFO belongs to one core, and needs no lock.
struct sonde_fifo {
    volatile uint32_t *page; // its registers; null if closed, or if hooks must see each access
    volatile uint32_t *ring;
    uint32_t submitted; // the number of the next packet
    uint32_t slot_mask;
    const struct sonde *sonde; // null if closed
    uint64_t address;
    uint32_t index;
    // The latest sampler, and how far its ring has been read.
    const struct sonde_area *sample_area;
    uint64_t sample_epoch;
    uint32_t samples_read, sample_slot;
    bool sample_overwrites;
    uint32_t samples_refreshed; // of the next records, so many are not stale in the cache
    uint32_t run_id;
};

// A copy or a load, checked and ready to inject any number of times.
struct sonde_packet {
    uint32_t word[4];
};

struct sonde_transfer {
    uint32_t first, count; // counters
    uint64_t address;      // of the record (copy), or of the 64-bit values (load)
    uint32_t options;
    uint16_t tag;
};

struct sonde_sampling {
    const struct sonde_area *area; // the ring, which also gives the number of counters
    uint32_t first;
    uint32_t period;  // cycles
    uint32_t records; // or 0 to go on until stopped
    uint32_t options;
    uint16_t tag;
};

enum sonde_error sonde_fifo_open(struct sonde_fifo *fifo, const struct sonde *sonde,
                                 uint32_t index);
// Stops the FIFO and its sampler, and waits for what is in flight. Packets not fetched never run.
enum sonde_error sonde_fifo_close(struct sonde_fifo *fifo);

enum sonde_error sonde_prepare_copy(const struct sonde *sonde, const struct sonde_transfer *copy,
                                    struct sonde_packet *packet);
enum sonde_error sonde_prepare_load(const struct sonde *sonde, const struct sonde_transfer *load,
                                    struct sonde_packet *packet);

// Submits the first `count` words of a packet, unchecked, through the hooks.
enum sonde_error sonde_inject_words(struct sonde_fifo *fifo, const uint32_t *words, uint32_t count);

// Submits a packet and returns at once. Its number is the value that fifo->submitted had before.
// With no hooks it spends no time on finding out whether the FIFO was halted or its run is over.
static inline enum sonde_error sonde_inject(struct sonde_fifo *fifo,
                                            const struct sonde_packet *packet) {
    enum { DOORBELL, DONE }; // words of the FIFO's page
    volatile uint32_t *page = fifo->page;
    if (page == NULL) {
        return sonde_inject_words(fifo, packet->word, 4);
    }
    uint32_t number = fifo->submitted;
    // At most 128 packets are pending, so eight bits of the difference are all of it.
    if (((number - page[DONE]) & 0xFFU) > fifo->slot_mask) {
        return SONDE_ERROR_FULL;
    }
    volatile uint32_t *slot = fifo->ring + ((size_t)(number & fifo->slot_mask) * 8);
    slot[0] = packet->word[0];
    slot[1] = packet->word[1];
    slot[2] = packet->word[2];
    slot[3] = packet->word[3];
    fifo->submitted = number + 1;
#ifdef __GNUC__
    __asm__ volatile("" ::: "memory"); // the caller's plain stores go before the doorbell too
#endif
    page[DOORBELL] = number + 1;
    return SONDE_OK;
}

// How one of the last 128 packets completed, or SONDE_ERROR_PENDING.
enum sonde_error sonde_fifo_result(const struct sonde_fifo *fifo, uint32_t number);
// Waits for all submitted packets, and returns the result of the last.
enum sonde_error sonde_fifo_wait(const struct sonde_fifo *fifo);
enum sonde_error sonde_fifo_irq_enable(const struct sonde_fifo *fifo, uint32_t flags);
// Returns the FIFO's flags, and clears those.
uint32_t sonde_fifo_take_flags(const struct sonde_fifo *fifo);

// Injects a sample packet and waits until it has armed the sampler. The area must outlive it.
enum sonde_error sonde_sample_start(struct sonde_fifo *fifo, const struct sonde_sampling *sampling);
// Each returns when the sampler has ended and its last record is in memory.
enum sonde_error sonde_sample_wait(const struct sonde_fifo *fifo);
enum sonde_error sonde_sample_stop(const struct sonde_fifo *fifo);

// ---------------------------------------------------------------- counter records

enum { SONDE_VALUES_OFFSET = 16 }; // of the values in a record, where a load can name them

struct sonde_snapshot {
    uint64_t time;
    uint32_t sequence, missed;
    uint16_t first, count, tag;
    uint8_t fifo;
    bool cleared, loaded, sampled;
};

// Reads a record and its values. SONDE_ERROR_NO_RECORD: no whole record of this run is there.
enum sonde_error sonde_snapshot_read(const struct sonde *sonde, uint64_t address,
                                     struct sonde_snapshot *snapshot, uint64_t *values,
                                     uint32_t capacity);
// Reads the oldest unread record in the sampler's ring and frees its slot. SONDE_ERROR_PENDING:
// there is none. SONDE_ERROR_NO_RECORD: a bus error or a newer record spoilt it; go on.
enum sonde_error sonde_sample_read(struct sonde_fifo *fifo, struct sonde_snapshot *snapshot,
                                   uint64_t *values, uint32_t capacity);
// Puts values where a load can read them.
enum sonde_error sonde_values_write(const struct sonde *sonde, uint64_t address,
                                    const uint64_t *values, uint32_t count);

// ---------------------------------------------------------------- trace

struct sonde_filter {
    uint32_t sources, classes, channels[8]; // a bit for each that is on
    uint32_t dropping;                      // a bit for each source that drops instead of stalling
};

// The triggers.
enum { SONDE_BY_INPUT = 1, SONDE_BY_ERROR = 2, SONDE_BY_COUNTER = 4, SONDE_BY_SOFTWARE = 8 };
#define SONDE_NO_LIMIT UINT32_MAX

// The trace's flags. The last is a level, which only draining clears.
enum {
    SONDE_TRACE_FLUSHED = 1,
    SONDE_TRACE_TRIGGERED = 2,
    SONDE_TRACE_ENDED = 4,
    SONDE_TRACE_DROPPED = 8,
    SONDE_TRACE_ABOVE_WATERMARK = 16
};

enum sonde_phase {
    SONDE_PHASE_STOPPED,
    SONDE_PHASE_RUNNING,
    SONDE_PHASE_TRIGGERED,
    SONDE_PHASE_STOPPING
};
struct sonde_trace_progress {
    uint64_t head; // the stream position up to which memory has answered
    enum sonde_phase phase;
    uint32_t triggers; // those that fired
    bool flushing;
};

struct sonde_source_totals {
    uint64_t offered, dropped, filtered, out_of_range;
};

// Fills in every source, class and channel as on, and no source as dropping. After reset all are
// off, so nothing is traced until a filter is set.
void sonde_filter_all(const struct sonde *sonde, struct sonde_filter *filter);
enum sonde_error sonde_trace_set_filter(const struct sonde *sonde,
                                        const struct sonde_filter *filter);
// Rounded up to 8 cycles, below 2^24. 0 is never.
enum sonde_error sonde_trace_set_age(const struct sonde *sonde, uint32_t cycles);
enum sonde_error sonde_trace_set_watermark(const struct sonde *sonde, uint32_t blocks);
// Only while stopped. The recorder stops `post_bytes` (rounded up to 16) or `post_cycles` after
// the trigger; either may be SONDE_NO_LIMIT. Unless both are, in format 2 the start lowers
// `post_bytes` to what leaves the events before the trigger in the ring.
enum sonde_error sonde_trace_set_triggers(const struct sonde *sonde, uint32_t triggers,
                                          uint32_t post_bytes, uint32_t post_cycles);
enum sonde_error sonde_trace_irq_enable(const struct sonde *sonde, uint32_t flags);
// Returns the trace's flags, and clears those.
uint32_t sonde_trace_take_flags(const struct sonde *sonde);

// These give the command and return at once. The trigger needs SONDE_BY_SOFTWARE to be enabled.
enum sonde_error sonde_trace_start(const struct sonde *sonde);
enum sonde_error sonde_trace_trigger(const struct sonde *sonde);
enum sonde_error sonde_trace_flush(const struct sonde *sonde);
enum sonde_error sonde_trace_stop(const struct sonde *sonde);
enum sonde_error sonde_trace_abort(const struct sonde *sonde);
// Waits until a flush, stop or abort has reached memory. A full stream ring holds up the first
// two: use sonde_drain_finish, or abort.
enum sonde_error sonde_trace_wait(const struct sonde *sonde);

// Reading the head takes several accesses: cores must take turns with this call and with draining.
enum sonde_error sonde_trace_get_progress(const struct sonde *sonde,
                                          struct sonde_trace_progress *progress);
enum sonde_error sonde_trace_get_totals(const struct sonde *sonde, uint32_t source,
                                        struct sonde_source_totals *totals);

// ---------------------------------------------------------------- dumps by firmware

// Takes the next bytes of the capture, or returns false.
typedef bool (*sonde_sink)(void *context, const void *data, size_t bytes);

// Invalidates all of the region in the cache, so that this core reads what Sonde has written.
enum sonde_error sonde_region_refresh(const struct sonde *sonde);
// Refreshes the region, and passes all of it to the sink.
enum sonde_error sonde_region_send(const struct sonde *sonde, sonde_sink sink, void *context);
// After a reboot: halts, and sends the region that an earlier program left in the layout's memory,
// which is all of the layout that counts. SONDE_ERROR_NO_RECORD: there is none.
enum sonde_error sonde_rescue(struct sonde *sonde, const struct sonde_layout *layout,
                              sonde_sink sink, void *context);

// ---------------------------------------------------------------- chunked captures

// When the sink fails, the ring keeps the data of that chunk. To go on, cut the output back to
// `bytes` and repeat the call.
struct sonde_drain {
    const struct sonde *sonde;
    sonde_sink sink;
    void *context;
    uint64_t bytes;    // of the header and the whole chunks so far
    uint64_t position; // in the trace stream
    uint32_t block;    // the ring index of that position
    uint32_t run_id;
    uint64_t preamble_due; // the value of `bytes` from which it is to be repeated
};

// Emits the preamble: the header, the counters' settings and the notes. One drain serves a whole
// run.
enum sonde_error sonde_drain_begin(struct sonde_drain *drain, const struct sonde *sonde,
                                   sonde_sink sink, void *context);
// Repeats it now, as format 2 also does by itself. In format 1 this does nothing.
enum sonde_error sonde_drain_preamble(struct sonde_drain *drain);
// Each emits what has reached memory since its last call, and frees that part of the ring. A
// flight recorder, and an overwriting sampler that still runs, are refused.
enum sonde_error sonde_drain_trace(struct sonde_drain *drain);
enum sonde_error sonde_drain_samples(struct sonde_drain *drain, struct sonde_fifo *fifo);
// Emits up to 65,535 slots of an area as they are, such as completed copies.
enum sonde_error sonde_drain_slots(struct sonde_drain *drain, const struct sonde_area *area,
                                   uint32_t first, uint32_t count);
// Drains the trace until a flush, stop or abort has reached the sink.
enum sonde_error sonde_drain_finish(struct sonde_drain *drain);

#ifdef __cplusplus
}
#endif
#endif
