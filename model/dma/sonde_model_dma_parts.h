// The state of the DMA's modules. Addresses are in bytes, and a one-hot vector is an index.
//
// Each part's step writes its own state in `dma`. What it needs of the other parts it reads from
// `now`, which shows them as they were before the edge.
#ifndef SONDE_MODEL_DMA_PARTS_H
#define SONDE_MODEL_DMA_PARTS_H

#include "sonde_format.h"
#include "sonde_model_common.h"
#include "sonde_model_dma.h"
#include "sonde_regs.h"

// What an injection packet or a sampler asks for.
struct sonde_dma_job {
    uint64_t addr;
    uint32_t number, missed;
    uint16_t tag, first, count;
    bool clear;
};

struct sonde_dma_packet {
    struct sonde_dma_job job;
    uint32_t period, records, slots;
    uint8_t operation;
    bool irq, overwrite, reserved_bits;
};

struct sonde_dma_fifo {
    uint64_t base;
    uint16_t doorbell, fetched, done;
    uint8_t flags, irq_enable, size;
    bool enabled, enabling;
    bool pending, busy, irq; // these follow the others by a cycle
    uint8_t code[SONDE_FIFO_CODE_ELEMENTS];
};

struct sonde_dma_sampler {
    struct sonde_dma_packet packet;
    struct sonde_model_timer timer;
    uint32_t number, missed, slot, left; // of the next record, and records yet to begin
    uint32_t head;
    uint16_t tail, slots_left;
    bool sampling, armed, tick_waits;
    bool had_enough, has_room; // these follow their causes by a cycle
};

// An access to FIFO_CODE.
struct sonde_dma_code_read {
    bool waiting, found, done;
    uint8_t code, answer;
};

enum sonde_fetch_state {
    SONDE_FETCH_IDLE,
    SONDE_FETCH_REQUEST,
    SONDE_FETCH_RECEIVE,
    SONDE_FETCH_CHECK,
    SONDE_FETCH_READY,
};

struct sonde_dma_window {
    bool enabled;
    uint64_t first_page, last_page;
};

struct sonde_dma_fetch {
    enum sonde_fetch_state state;
    struct sonde_model_arbiter arbiter;
    int fifo;
    unsigned words, check_cycles; // received, and still to pass
    uint32_t word[SONDE_INJECTION_WORDS];
    uint16_t number;
    struct sonde_dma_packet packet;
    bool failed, sampler_busy;
    struct sonde_dma_window window[2]; // as it was one and two cycles ago
};

enum sonde_engine_state {
    SONDE_ENGINE_IDLE,
    SONDE_ENGINE_SNAP,
    SONDE_ENGINE_SWEEP,
    SONDE_ENGINE_EMIT,
    SONDE_ENGINE_DRAIN,
    SONDE_ENGINE_READ,
    SONDE_ENGINE_RECEIVE,
    SONDE_ENGINE_APPLY,
};

// A completion, or with `sample` the answer to a sampler's record.
struct sonde_dma_completion {
    bool valid, sample, irq;
    uint8_t fifo, code;
};

struct sonde_dma_engine {
    enum sonde_engine_state state;
    struct sonde_model_arbiter arbiter;
    struct sonde_dma_job job;
    struct sonde_dma_completion owner; // whose job it is, and what it completes with
    bool job_starts, arms, loads;
    unsigned words_moved; // over the bus
    unsigned in_flight;   // records that memory has not answered
    bool burst_failed;    // of the record that it is answering
    struct sonde_dma_completion completion;
};

// The changes between two records' snapshots, as in docs/format.md.
struct sonde_dma_note {
    uint32_t changed;
    uint8_t group;
    bool all_groups, replaced, reconfigured;
};

enum sonde_slice { SONDE_SLICE_UNCHANGED, SONDE_SLICE_ONE_LOAD, SONDE_SLICE_SPOILED };

struct sonde_dma_changes {
    struct sonde_dma_note note; // since the latest record
    uint16_t order;             // of the next
    uint8_t era;
    unsigned until_edge; // cycles until the changes that precede a snapshot have all been told

    enum sonde_slice slice; // since the latest copy
    struct sonde_dma_job load;
    bool discarded;
};

struct sonde_dma_record {
    uint32_t *word;      // a whole record. A load's values are kept in the place of its values
    unsigned bank_words; // after the head: those that are queued, or that a load has handed over
    unsigned earlier_words[2];                // the same, one and two cycles ago
    unsigned until_fields;                    // cycles until the job's fields are read, or 0
    uint64_t time;                            // of the cycle before
    bool untold_load[SONDE_FIFO_ELEMENTS][2]; // by series: its next record is LOADED
};

struct sonde_model_dma {
    unsigned counters, fifos, beat_words;
    uint64_t address_mask, window_base;
    bool has_loads;

    struct sonde_model_reg_page page;
    struct sonde_dma_code_read code_read;
    struct sonde_dma_fifo fifo[SONDE_FIFO_ELEMENTS];
    struct sonde_dma_sampler sampler[SONDE_FIFO_ELEMENTS];
    struct sonde_dma_fetch fetch;
    struct sonde_dma_engine engine;
    struct sonde_dma_changes changes;
    struct sonde_dma_record record;

    struct sonde_model_dma_outputs out;
    unsigned quiet_cycles;
};

// One cycle: the inputs, and the parts before its edge.
struct sonde_dma_cycle {
    const struct sonde_model_dma_inputs *in;
    struct sonde_dma_engine engine;
    uint8_t pending, due; // a bit for each FIFO
    int fetching;         // the FIFO whose packet is about to be read, or SONDE_NOBODY
    bool fetch_ready;     // that read begins
    bool packet_valid, packet_taken, beat_written;
    bool fields_read, number_read; // the record needs them no longer
};

enum { SONDE_DMA_UNIT_WORDS = SONDE_UNIT_BYTES / 4 };

// The words of an array of values, with its padding, and of a record.
static inline unsigned sonde_dma_value_words(unsigned count) {
    return (count + 1) / 2 * SONDE_DMA_UNIT_WORDS;
}

static inline unsigned sonde_dma_record_words(unsigned count) {
    return SONDE_RECORD_HEAD_WORDS + sonde_dma_value_words(count) + SONDE_RECORD_TAIL_WORDS;
}

static inline uint32_t *sonde_dma_record_tail(const struct sonde_model_dma *dma) {
    return &dma->record
                .word[SONDE_RECORD_HEAD_WORDS + sonde_dma_value_words(dma->engine.job.count)];
}

// In the order in which they step.
typedef void sonde_dma_part_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now);
sonde_dma_part_step sonde_dma_record_step, sonde_dma_changes_step, sonde_dma_engine_step,
    sonde_dma_fetch_step;

// The code of the packet that is ready, as far as the checks decide it.
uint8_t sonde_dma_fetch_code(const struct sonde_model_dma *dma);

uint8_t sonde_dma_engine_tag(const struct sonde_dma_engine *engine);
// The beats that the job has yet to move after the next.
unsigned sonde_dma_engine_more(const struct sonde_model_dma *dma);

uint64_t sonde_dma_record_load_word(const struct sonde_model_dma *dma);
// Sets the ports for the next beat.
void sonde_dma_record_offer(struct sonde_model_dma *dma);

// What the FIFO's register at `offset` reads, and whether it refuses `data`.
uint32_t sonde_dma_fifo_value(const struct sonde_model_dma *dma, unsigned f, uint32_t offset);
bool sonde_dma_fifo_refuses(const struct sonde_dma_fifo *fifo, uint32_t offset, uint32_t data);
uint64_t sonde_dma_fifo_slot_addr(const struct sonde_dma_fifo *fifo);
// Steps the FIFO's sampler too. `written` is the offset that software writes, or SONDE_NOBODY.
void sonde_dma_fifo_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now, unsigned f,
                         int written);

struct sonde_dma_job sonde_dma_sampler_job(const struct sonde_dma_sampler *sampler);
// Returns the bits that it sets in FIFO_FLAGS.
uint8_t sonde_dma_sampler_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now,
                               unsigned f, bool stop);

#endif
