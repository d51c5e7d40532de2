// What the trace's blocks share. docs/internals.md describes them.
//
// The model moves whole events and whole trace packets, and keeps the RTL's stages only for their
// timing. A step reads any block's state in `q` and writes its own in `d`, which becomes `q` at the
// edge. A set of sources or buffers has a bit for each.
#ifndef SONDE_TRACE_STATE_H
#define SONDE_TRACE_STATE_H

#include "sonde_format.h"
#include "sonde_model_common.h"
#include "sonde_model_compressor.h"
#include "sonde_model_trace.h"
#include "sonde_regs.h"

enum { TRACE_MAX_BUFFERS = 32, TRACE_HEAD_BITS = 44 };
// The reports' rooms count as two more buffers.
enum { TRACE_REPORT_BUFFER = TRACE_MAX_BUFFERS, TRACE_FINAL_BUFFER };

// A source's totals, in their order in a report.
enum trace_fate {
    OFFERED = SONDE_REPORT_SOURCE_OFFERED / 8,
    DROPPED = SONDE_REPORT_SOURCE_DROPPED / 8,
    FILTERED = SONDE_REPORT_SOURCE_FILTERED / 8,
    OUT_OF_RANGE = SONDE_REPORT_SOURCE_OUT_OF_RANGE / 8,
    FATES = SONDE_REPORT_SOURCE_BYTES / 8,
};

// The causes of a report.
enum {
    BY_DROP = SONDE_REPORT_TAIL_CAUSES_DROP_MASK,
    BY_FLUSH = SONDE_REPORT_TAIL_CAUSES_FLUSH_MASK,
    BY_ERROR = SONDE_REPORT_TAIL_CAUSES_ERROR_MASK,
    BY_TRIGGER = SONDE_REPORT_TAIL_CAUSES_TRIGGER_MASK,
    BY_STOP = SONDE_REPORT_TAIL_CAUSES_STOP_MASK,
};

// The set of one member, or the empty set for SONDE_NOBODY.
static inline uint32_t trace_only(int member) {
    return member < 0 ? 0 : 1U << member;
}

static inline bool trace_has(uint32_t set, int member) {
    return (set & trace_only(member)) != 0;
}

static inline uint32_t trace_with(uint32_t set, int member, bool included) {
    return included ? set | trace_only(member) : set & ~trace_only(member);
}

// SONDE_NOBODY for the empty set.
static inline int trace_first(uint32_t set) {
    if (set == 0) {
        return SONDE_NOBODY;
    }
    int member = 0;
    while (!trace_has(set, member)) {
        member++;
    }
    return member;
}

// The cycles of a sweep in which things happen.
enum {
    PHASE_ACCESS = 0,      // a write reaches its setting
    PHASE_REPORT = 1,      // a report may start
    PHASE_TIME = 2,        // its time
    PHASE_CAPTURE = 3,     // the totals are taken, and a read is answered
    PHASE_POST_BYTES = 11, // the countdowns are loaded
    PHASE_POST_CYCLES = 13,
    PHASE_COMPARISONS = 13, // a move of the ring from here on spoils those that follow
    PHASE_FREE = 19,        // the room is known
    PHASE_HEAD = 20,        // the head is read
    PHASE_INDEX = 21,       // and whether the index is in the ring
    PHASE_WATERMARK = 25,   // and that flag; a write is answered
    PHASE_TOTALS = 26,      // their first word claims the pool, and another every two cycles
    OTHER_PHASES = 28,      // all, but for two for each word of the totals
};

// ---- What travels

struct trace_event {
    uint64_t time;
    uint32_t category; // channel and class, as in a trace packet's header
    uint8_t source, id, length;
    uint32_t payload[SONDE_PIN_PAYLOAD_WORDS];
};

// What one cycle brought, in the order in which the packer gets it.
struct trace_tokens {
    bool mark, epoch;
    bool diverted; // they come from the overflow
    uint32_t sources;
    struct trace_event *events; // by source
};

struct trace_token {
    enum { NO_TOKEN, MARK, EPOCH, EVENT } kind;
    bool diverted;
    const struct trace_event *event;
};

struct trace_closing {
    unsigned reason; // SONDE_REASON_NONE if nothing closes
    int buffer;
};

// An order for the pool.
struct trace_placing {
    unsigned words; // that an event adds, if there is one
    struct trace_closing closing;
};

// ---- The blocks' state

// Those that only the sweep uses.
struct trace_swept_settings {
    uint32_t post_bytes, post_cycles, blocks, tail, watermark;
};

struct trace_regs {
    struct sonde_model_reg_page page;
    uint32_t command; // accepted in the cycle before
    uint64_t base;
    struct trace_swept_settings swept;
    uint32_t mode, triggers, age;
    uint32_t source_enable, source_drop, class_enable;
    uint32_t channel_enable[SONDE_TRACE_CHANNEL_ENABLE_ELEMENTS];
    uint32_t source_on; // enabled, while the trace runs
    uint32_t flags, irq_enable, latched_head;
    bool accesses_setting, at_rest, irq;
};

struct trace_control {
    struct sonde_model_timer age;
    uint32_t cycles_left, beats_left;
    uint64_t trigger_time;
    unsigned state, trigger_causes;
    unsigned causes, fired; // the triggers of the cycle before, and those that were enabled
    bool error_in, trigger_in, at_limit, trigger_out, aborting;
};

struct trace_sources {
    uint32_t queued, diverted, fates[FATES]; // of the events of the cycle before
    uint32_t holding, crowded, nearly_full, full;
    uint32_t uncounted; // have diverted events that are neither placed nor counted as dropped
};

struct trace_overflow {
    bool diverting, was_diverting; // the events of this cycle, and of the last
    bool full, was_full;
    bool gives_way;
    bool drained, overflowing; // no diverted event is left; not all are accounted for
    unsigned to_replay;        // cycles that go before those in the queue
};

struct trace_sweep {
    unsigned phase;
    struct trace_swept_settings settings; // as they have reached it
    bool waits, clear_waits, needs_capture, serving, wiping, done;
};

struct trace_report {
    unsigned step; // cycles since it began, while it is being composed; otherwise 0
    unsigned pending, causes, trigger_causes, mark_reason;
    unsigned pause; // sweeps before drops may cause another
    uint32_t drop_time;
    bool busy, unreported, is_final;
};

struct trace_order {
    struct trace_tokens entry, unpicked;
    struct trace_token picked, next;
    bool epoch_unsent, mark_unsent, after_gap;
    bool holds_events, closed; // only where the queue keeps 16 bits of time
};

struct trace_packer {
    struct trace_token waiting;
    struct trace_event event; // if that is one
    struct trace_placing placing;
    uint32_t used, open, needs_time, aged; // sets of buffers
    int target;                            // the waiting event's buffer
    int spare;                             // the buffer that is assigned next
    int placed_source;                     // of the event placed in the cycle before
    bool placed_diverted, just_assigned, filled, gave_way;
};

struct trace_closer {
    int candidate;
    unsigned decision; // why the candidate closes, SONDE_REASON_REPORT, or SONDE_REASON_NONE
    unsigned ahead;    // evictions not yet made use of
    bool crowded, starved, backed_up, any_open, any_aged, was_assigned;
};

struct trace_pool {
    unsigned words; // that are still to write
    bool ready, reporting;
};

struct trace_unloader {
    struct trace_closing next;
    bool next_started;
    struct trace_closing reading; // in stage 1
    unsigned next_word;           // of that
    int finished;                 // the buffer whose last beat is in stage 2, until it is freed
    bool was_lent;
    struct trace_beat stage1, stage2, packet;
};

enum trace_final_state {
    FINAL_NOT_OWED,
    FINAL_OWED,
    FINAL_COMPOSING, // from here on, the ring rests
    FINAL_READING,
    FINAL_SENDING,
    FINAL_ANSWER_DUE,
};

struct trace_final {
    enum trace_final_state state;
    unsigned next_word;
    struct trace_beat beat;
};

struct trace_room {
    uint64_t head;
    uint32_t head_block;  // as the sweep has read it
    unsigned free_blocks; // that are known, from the ring's present one on; at most 2
    bool full, in_ring, past_end, all_answered, above_watermark;
    bool awaits_answers; // before the next block may begin
    bool ring_moved, head_moved, head_bit;
};

struct trace_ring {
    enum { RESTING, ENDING, SYNC, BODY } state;
    unsigned rested; // cycles
    uint32_t block, index;
    uint64_t page, events;
    unsigned offset;        // in the block, of the next beat
    struct trace_beat beat; // for the memory port
    unsigned beat_offset;
    bool beat_in_packet, discarding, wrote_beat, report_done;
};

struct trace_state {
    struct trace_regs regs;
    struct trace_control control;
    struct trace_sources sources;
    struct trace_overflow overflow;
    struct trace_sweep sweep;
    struct trace_report report;
    struct trace_order order;
    struct trace_packer packer;
    struct trace_closer closer;
    struct trace_pool pool;
    struct trace_unloader unloader;
    struct trace_final final;
    struct trace_room room;
    struct trace_ring ring;
    bool idle;
};

// ---- What a block tells others within the cycle

struct trace_wires {
    bool set_index, set_age, reads_total;                     // regs
    bool mark, report_claim, flushing, flush_done, stop_done; // report
    bool final_composed;                                      // report
    bool running, has_stopped;                                // control
    unsigned requests;                                        // control: causes of a report
    bool next_ready, needs_buffer;                            // packer
    bool backlog;                                             // order
    int unloaded;                                             // unloader: a buffer
    bool port_is_free, ring_is_full, report_answered;         // ring
    bool block_steps, index_moves, index_wraps;               // ring
    bool packet_ready;                                        // ring
    bool plain_ready;                                         // the unloader's beat is taken
    struct trace_beat packet;                                 // for the ring
};

// ---- Memories. Each belongs to one block, which changes it in place.

struct trace_buffer {
    uint32_t category;
    unsigned words, events, ticks;
    uint32_t *word;
};

// The cycles that brought tokens, oldest first.
struct trace_queue {
    struct trace_tokens *cycles;
    struct trace_event *events; // for each slot, one of each source
    unsigned slots, first, count;
};

struct sonde_model_trace {
    struct sonde_model_params params;
    unsigned beat_words, buffer_words, total_words, report_words, sweep_cycles;
    uint32_t block_mask; // of the ring's size

    struct trace_state q, d;
    struct trace_wires wires;
    struct sonde_model_trace_outputs outputs;

    unsigned queued[SONDE_PIN_SOURCES], uncounted[SONDE_PIN_SOURCES]; // events of each source
    struct trace_queue queue, overflow;
    uint64_t totals[SONDE_PIN_SOURCES * FATES], swept[SONDE_PIN_SOURCES * FATES];
    struct trace_buffer buffers[TRACE_FINAL_BUFFER + 1];
    uint32_t *pool;
    struct sonde_model_fifo closed;
    struct sonde_model_compressor compressor;
};

typedef struct sonde_model_trace trace_model;
typedef struct sonde_model_trace_inputs trace_inputs;

static inline bool trace_commanded(const trace_model *t, uint32_t commands) {
    return (t->q.regs.command & commands) != 0;
}

static inline bool trace_mode(const trace_model *t, uint32_t bit) {
    return (t->q.regs.mode & bit) != 0;
}

// The ring rests for the final report, and memory's answers are not for the ring.
static inline bool trace_final_busy(const trace_model *t) {
    return t->q.final.state >= FINAL_COMPOSING;
}

static inline bool trace_in_phase(const trace_model *t, unsigned phase) {
    return t->q.sweep.phase == phase;
}

// The sources whose queues take no more events.
static inline uint32_t trace_full_queues(const trace_model *t) {
    return t->q.order.closed ? UINT32_MAX : t->q.sources.full;
}

// Whether a decision of the closer is to close its candidate.
static inline bool trace_closes(unsigned decision) {
    return decision != SONDE_REASON_NONE && decision != SONDE_REASON_REPORT;
}

// These find the wires.
void sonde_trace_regs_outputs(trace_model *t, const trace_inputs *in);
void sonde_trace_report_outputs(trace_model *t);
void sonde_trace_control_outputs(trace_model *t); // after the report's
void sonde_trace_packer_outputs(trace_model *t);
void sonde_trace_order_outputs(trace_model *t);
void sonde_trace_ring_outputs(trace_model *t, const trace_inputs *in);
void sonde_trace_unloader_outputs(trace_model *t); // after the ring's

void sonde_trace_regs_step(trace_model *t, const trace_inputs *in);
void sonde_trace_control_step(trace_model *t, const trace_inputs *in);
void sonde_trace_overflow_step(trace_model *t, const trace_inputs *in);
void sonde_trace_order_step(trace_model *t, const trace_inputs *in);   // after the overflow's
void sonde_trace_sources_step(trace_model *t, const trace_inputs *in); // after the order's
void sonde_trace_sweep_step(trace_model *t, const trace_inputs *in);   // after the registers'
void sonde_trace_report_step(trace_model *t, const trace_inputs *in);  // after the sweep's
void sonde_trace_packer_step(trace_model *t);
void sonde_trace_closer_step(trace_model *t);
void sonde_trace_pool_step(trace_model *t); // after the packer's
void sonde_trace_unloader_step(trace_model *t);
void sonde_trace_final_step(trace_model *t, const trace_inputs *in);
void sonde_trace_room_step(trace_model *t, const trace_inputs *in);
void sonde_trace_ring_step(trace_model *t, const trace_inputs *in);

// Where a source puts the event that it accepts in this cycle.
struct trace_event *sonde_trace_order_slot(trace_model *t, int source);
bool sonde_trace_order_empty(const trace_model *t);

// Adds an event's entries to a buffer. Returns their words.
unsigned sonde_trace_pool_append(struct trace_buffer *buffer, const struct trace_event *event,
                                 bool timed);

// The beat at a word of a closed buffer.
struct trace_beat sonde_trace_packet_beat(const trace_model *t, struct trace_closing closed,
                                          unsigned word);

// What a read of the register at this address gives, unless it is a total.
uint32_t sonde_trace_regs_read(trace_model *t, unsigned address);

uint32_t sonde_trace_sweep_word(const trace_model *t, unsigned word);      // of its latest totals
uint32_t sonde_trace_sweep_answer(trace_model *t, const trace_inputs *in); // to a read, or else 0

// The ports that come from the ring.
void sonde_trace_ring_ports(trace_model *t);

#endif
