// What the trace's blocks share. Each has its registers, its wires, an outputs function that finds
// the wires, and a step function.
//
// A step reads any block's registers in `q` and writes its own in `d`, as a non-blocking assignment
// does, so the blocks may step in any order. A one-hot register is an index, or SONDE_NOBODY.
#ifndef SONDE_TRACE_STATE_H
#define SONDE_TRACE_STATE_H

#include "sonde_model_common.h"
#include "sonde_model_trace.h"

enum { TRACE_MAX_BUFFERS = 32, TRACE_BLOCK_BYTES = 4096, TRACE_DROP_PAUSE = 4096 };
enum { TRACE_HEAD_BITS = 44 };

enum trace_reason { NO_REASON, FULL, EVICTED, ERROR, AGED, FLUSHED, REPORT = 7 };
enum trace_fate { OFFERED, DROPPED, FILTERED, OUT_OF_RANGE, FATES };
enum trace_run_state { STOPPED, RUNNING, TRIGGERED, STOPPING };

// The bits of a report's last word.
enum trace_cause { BY_DROP = 1, BY_FLUSH = 2, BY_ERROR = 4, BY_TRIGGER = 8, BY_STOP = 16 };

static inline uint32_t trace_one_hot(int bit) {
    return bit < 0 ? 0 : 1U << bit;
}

static inline bool trace_bit(uint32_t mask, int bit) {
    return (mask & trace_one_hot(bit)) != 0;
}

static inline int trace_lowest_bit(uint32_t mask) {
    if (mask == 0) {
        return SONDE_NOBODY;
    }
    int bit = 0;
    while ((mask >> bit & 1) == 0) {
        bit++;
    }
    return bit;
}

// ---- Registers

struct trace_regs {
    struct sonde_model_reg_page page;
    uint64_t base_q; // in bytes, as is post_bytes
    uint32_t post_bytes, post_cycles, age;
    uint32_t blocks, tail, watermark;
    uint32_t channel_enable[256 / 32];
    uint16_t source_enable_q, source_on, source_drop, class_enable, head_high_q;
    uint8_t triggers, irq_enable_q, flags_q;
    bool clear, start, flush, stop, abort, software_trigger;
    bool recorder, no_byte_limit, no_cycle_limit, has_blocks_q, at_rest, irq;
};

struct trace_control {
    struct sonde_model_timer cycles, bytes, age;
    uint64_t trigger_time;
    enum trace_run_state state;
    uint8_t trigger_causes, fired_q;
    bool error_was_q, trigger_was_q, error_rose_q, ageing_q, trigger_out, discard;
};

struct trace_head {
    uint16_t category; // class and channel, as in the top half of a packet's header
    uint8_t id, length;
};

struct trace_event {
    struct trace_head head;
    uint32_t payload[SONDE_PIN_PAYLOAD_WORDS];
};

// Only one source is read at a time, so all share one `head` and one `payload`.
struct trace_sources {
    uint16_t accepted, crowded, full, fates[FATES]; // a bit for each source
    struct trace_head head;
    uint32_t payload[SONDE_PIN_PAYLOAD_WORDS];
};

struct trace_tally {
    uint32_t value1, value2_q, total;
    uint8_t word0_q, word1_q, word2_q, word3_q;
    bool clear_q, zero_q, cleared_q, read_q, armed_q, read_valid, done;
};

enum trace_report_step {
    NO_STEP,
    STARTED,
    HOLDING,
    DROP_TIME,
    TIME_LO,
    TIME_HI,
    GAP,
    TOTALS,
    TRIGGER_LO,
    TRIGGER_HI,
    CAUSES,
};

struct trace_report {
    uint64_t time_q;
    uint32_t drop_time_q;
    enum trace_report_step step_q;
    enum trace_reason mark_reason;
    uint16_t report_addr, pause_q;
    uint8_t pending_q, causes_q, trigger_causes_q;
    bool busy_q, drop_cause_q, dropped_q;
};

// `left_q` and the entries of the order's queue have a bit for each token.
enum trace_token { MARK, EPOCH, FIRST_SOURCE };

struct trace_order {
    uint64_t event_time;
    uint32_t left_q;
    unsigned time_write_q, time_read_q;
    int read_q, next_source;
    struct trace_head next_head;
    bool read_last_q, next_event, next_mark, next_epoch, next_last, epoch_unsent_q;
};

struct trace_packer {
    uint32_t used, open, needs_time, aged; // a bit for each buffer
    int match_q, spare_q, source_q, payload_popped, place_buffer, place_source;
    enum trace_reason reason_q;
    struct trace_head head_q, place_head;
    uint16_t place_word;
    bool event_q, mark_q, epoch_q, last_q, time_popped;
    bool assigned_q, filled_q, closing_q, place_event, place_timed;
};

struct trace_closer {
    int hand;
    unsigned ahead_q; // evictions that no assignment has used yet
    enum trace_reason reason;
    bool close, report, crowded_q, starving_q, pressure_q, any_open_q, any_aged_q, was_assigned_q;
};

struct trace_closing {
    enum trace_reason reason;
    int buffer;
};

struct trace_pool {
    struct trace_closing closing;
    unsigned left_q; // words of the event that are not yet written
    bool go, held_q, close_q;
};

// A beat on its way out of the pool.
struct trace_beat {
    uint16_t more;
    bool valid, first, last, report;
};

struct trace_unloader {
    uint32_t pool_data[SONDE_PIN_BEAT_WORDS], packet_data[SONDE_PIN_BEAT_WORDS];
    struct trace_beat stage1, stage2, packet;
    enum trace_reason reason_q;
    int buffer_q, buffer1_q, unloaded;
    uint16_t category_q, events_q, words_q, addr1_q, packet_events;
    uint8_t keep1_q; // words of data in the last beat
    bool next_q, waiting_q;
};

struct trace_ring {
    uint64_t head, events_q;
    uint64_t page_q; // in bytes, as is offset_q
    uint32_t block_q, index, used_q, unread_q;
    uint32_t write_data[SONDE_PIN_BEAT_WORDS];
    int sync_q;
    uint16_t offset_q, more_q;
    uint8_t settled_q; // cycles
    bool room_q, past_end_q, watching_q, answered_q, above_watermark, wrote_beat, report_done;
    bool between_q, ended_q, body_q, dropping_q;
    bool write_valid, write_report, write_first, write_packet;
};

struct trace_registers {
    struct trace_regs regs;
    struct trace_control control;
    struct trace_sources sources;
    struct trace_tally tally;
    struct trace_report report;
    struct trace_order order;
    struct trace_packer packer;
    struct trace_closer closer;
    struct trace_pool pool;
    struct trace_unloader unloader;
    struct trace_ring ring;
    bool idle;
};

// ---- Wires between blocks, by the block that drives them

struct trace_wires {
    bool set_index, set_age, tally_read; // regs
    bool running, has_stopped;           // control
    uint8_t request;
    bool soon, total_last;                                 // tally
    bool mark, hold, flushing, flush_done, stop_done;      // report
    bool next_ready, hit, filled, time_read, stages_empty; // packer
    bool backlog, order_empty;                             // order
    int head_pop;
    bool packet_ready; // ring
};

// ---- Memories, and arrays of registers. Each belongs to one block, which changes it in place.

struct trace_queue {
    unsigned write_q, head_q, payload_q, level_q;
    struct trace_event *events;
};

struct trace_buffer {
    uint16_t category, words, events;
    uint8_t age_q;
};

struct sonde_model_trace {
    struct sonde_model_params params;
    unsigned beat_words, buffer_words, report_addr, report_words;
    uint32_t block_mask; // BLOCK_BITS ones

    struct trace_registers q, d;
    struct trace_wires wires;
    struct sonde_model_trace_outputs outputs;

    struct trace_queue queues[SONDE_PIN_SOURCES];
    struct trace_buffer buffers[TRACE_MAX_BUFFERS];
    uint64_t counts[SONDE_PIN_SOURCES * FATES], captured[SONDE_PIN_SOURCES * FATES];
    struct sonde_model_fifo order_queue, closed;
    struct trace_event *events;
    uint64_t *times; // as many as the order's queue is deep
    uint32_t *pool;
};

typedef struct sonde_model_trace trace_model;
typedef struct sonde_model_trace_inputs trace_inputs;

void sonde_trace_regs_outputs(trace_model *t, const trace_inputs *in);
void sonde_trace_tally_outputs(trace_model *t);
void sonde_trace_report_outputs(trace_model *t);
void sonde_trace_control_outputs(trace_model *t); // after the report's
void sonde_trace_packer_outputs(trace_model *t);
void sonde_trace_order_outputs(trace_model *t); // after the packer's
void sonde_trace_ring_outputs(trace_model *t, const trace_inputs *in);

// The ports that come from the ring.
void sonde_trace_ring_ports(trace_model *t);

void sonde_trace_regs_step(trace_model *t, const trace_inputs *in);
void sonde_trace_control_step(trace_model *t, const trace_inputs *in);
void sonde_trace_sources_step(trace_model *t, const trace_inputs *in);
void sonde_trace_tally_step(trace_model *t, const trace_inputs *in);
void sonde_trace_report_step(trace_model *t, const trace_inputs *in);
void sonde_trace_order_step(trace_model *t, const trace_inputs *in);
void sonde_trace_packer_step(trace_model *t);
void sonde_trace_closer_step(trace_model *t);
void sonde_trace_pool_step(trace_model *t);
void sonde_trace_unloader_step(trace_model *t);
void sonde_trace_ring_step(trace_model *t, const trace_inputs *in);

#endif
