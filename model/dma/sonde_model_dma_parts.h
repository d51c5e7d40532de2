// The state of the DMA's modules. Addresses are in bytes, and a one-hot vector is an index.
//
// Each part's step reads `now`, the registers and wires from before the edge, and writes its own
// registers in `dma`.
#ifndef SONDE_MODEL_DMA_PARTS_H
#define SONDE_MODEL_DMA_PARTS_H

#include "sonde_model_common.h"
#include "sonde_model_dma.h"

enum { SONDE_DMA_MAX_FIFOS = 8, SONDE_DMA_CODES = 128, SONDE_DMA_UNIT_BYTES = 16 };

// As in rtl/sonde_packet.vh.
enum sonde_dma_operation { SONDE_DMA_COPY = 1, SONDE_DMA_LOAD, SONDE_DMA_SAMPLE };
enum sonde_dma_code {
    SONDE_DMA_NONE,
    SONDE_DMA_OK,
    SONDE_DMA_BAD_OPERATION,
    SONDE_DMA_BAD_RANGE,
    SONDE_DMA_BAD_ALIGNMENT,
    SONDE_DMA_BAD_PERIOD,
    SONDE_DMA_BAD_RING,
    SONDE_DMA_BUSY,
    SONDE_DMA_BAD_ADDRESS,
    SONDE_DMA_FETCH_ERROR,
    SONDE_DMA_READ_ERROR,
    SONDE_DMA_WRITE_ERROR,
};

// What a packet or a sampler asks for: the RTL's packet_ and job_ signals.
struct sonde_dma_job {
    uint64_t addr;
    uint32_t number, missed;
    uint16_t tag, first, count;
    bool clear;
};

struct sonde_dma_fifo {
    uint64_t base_q;
    uint16_t doorbell_q, fetched, done_q;
    uint8_t flags_q, irq_enable_q, size_q;
    bool enable_q, restart_q, lapped_q, pending, busy, irq;
};

struct sonde_dma_sampler {
    struct sonde_dma_job job; // the next record
    struct sonde_model_timer timer;
    uint64_t base_q;
    uint32_t period_q, left_q, sample_head;
    uint16_t slots, slot_q, unread_q, sample_tail;
    bool armed_q, overwrite_q, waiting_q, room_q, wrap_q, some_left_q, fresh_q, endless_q, sampling;
};

struct sonde_dma_codes {
    uint8_t code, reg_code;
    bool waiting_q, read_q, known_q, reg_done;
};

enum sonde_fetch_state {
    SONDE_FETCH_IDLE,
    SONDE_FETCH_REQUEST,
    SONDE_FETCH_RECEIVE,
    SONDE_FETCH_MULTIPLY,
    SONDE_FETCH_CHECK,
    SONDE_FETCH_READY,
};

struct sonde_dma_fetch {
    enum sonde_fetch_state state_q;
    struct sonde_model_arbiter arbiter;
    int packet_fifo;
    struct sonde_dma_job packet;
    uint64_t end_page_q;
    uint32_t span_q;
    uint16_t steps_q;
    uint8_t beat_q, settle_q, packet_operation, packet_code;
    bool packet_irq, packet_overwrite, sampler_busy_q, failed_q;
    bool bad_operation_q, huge_range_q, bad_alignment_q, huge_addr_q, bad_period_q, bad_ring_q;
    bool bad_range_q, starts_inside_q, ends_inside_q;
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

struct sonde_dma_engine {
    enum sonde_engine_state state_q;
    struct sonde_model_arbiter arbiter;
    int job_fifo, complete, answered;
    uint64_t addr_q;
    uint16_t more_q;
    uint8_t flying_q, code_q, complete_code;
    bool job_sample, fresh, arm, snap_load, sent, irq_q, failed_q, complete_irq;
};

struct sonde_dma_values {
    uint64_t lower_q;
    uint8_t pad_q; // zero words still to be queued
    bool upper_q;
};

enum sonde_record_part { SONDE_IN_NOTHING, SONDE_IN_HEADER, SONDE_IN_VALUES, SONDE_IN_TRAILER };

struct sonde_dma_record {
    struct sonde_dma_job job; // snap_first, snap_count, snap_clear, tag_q, number_q, missed_q
    uint64_t time_q;
    uint32_t write_data[SONDE_PIN_BEAT_WORDS];
    // For header_q, values_q and trailer_q: the part, and the word of its unit, that is next.
    enum sonde_record_part part_q;
    uint8_t word_q;
    uint16_t left_q, unseen_load_q;
    bool after_load_q, timing_q, write_valid, write_first, write_last;
};

struct sonde_dma_registers {
    struct sonde_model_reg_page page;
    struct sonde_dma_codes codes;
    struct sonde_dma_fetch fetch;
    struct sonde_dma_engine engine;
    struct sonde_dma_values values;
    struct sonde_dma_record record;
    bool load_reads_q;
};

struct sonde_model_dma {
    unsigned counters, fifos, beat_words;
    uint64_t address_mask;

    struct sonde_dma_registers q;
    struct sonde_dma_fifo fifo[SONDE_DMA_MAX_FIFOS];
    struct sonde_dma_sampler sampler[SONDE_DMA_MAX_FIFOS];
    struct sonde_model_fifo queue; // of sonde_dma_values
    uint8_t code_ram[SONDE_DMA_MAX_FIFOS][SONDE_DMA_CODES];

    struct sonde_model_dma_outputs out;
    unsigned quiet_cycles;
};

// One cycle: the inputs, the registers before its edge, and the wires between the parts.
struct sonde_dma_cycle {
    const struct sonde_model_dma_inputs *in;
    struct sonde_dma_registers q;
    struct sonde_dma_job job;
    uint8_t pending, due; // a bit for each FIFO
    bool fetch_beat, load_beat, fetch_ready, packet_taken, record_start, written, values_pop;
};

// The 16-byte units, less one, of a load's array or of a record with its header and trailer.
static inline unsigned sonde_dma_last_unit(const struct sonde_model_dma *dma, unsigned count,
                                           bool load) {
    return ((count + 1) / 2 + (load ? 0 : 2) - 1) & (dma->counters - 1);
}

// Whether a word of the packet is in this cycle's beat, and its value if it is.
static inline bool sonde_dma_arrives(const struct sonde_model_dma *dma,
                                     const struct sonde_dma_cycle *now, unsigned index,
                                     uint32_t *word) {
    unsigned lane = index - now->q.fetch.beat_q * dma->beat_words;
    if (!now->fetch_beat || lane >= dma->beat_words) {
        return false;
    }
    *word = now->in->beat_data[lane];
    return true;
}

enum sonde_packet_word {
    SONDE_WORD_COMMAND,
    SONDE_WORD_RANGE,
    SONDE_WORD_ADDRESS_LO,
    SONDE_WORD_ADDRESS_HI,
    SONDE_WORD_PERIOD,
    SONDE_WORD_RECORDS,
    SONDE_WORD_SLOTS,
    SONDE_WORDS_IN_PACKET = 8,
};

// The FIFO that the register bus names.
unsigned sonde_dma_reg_fifo(const struct sonde_model_dma_inputs *in);

typedef void sonde_dma_part_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now);
sonde_dma_part_step sonde_dma_codes_step, sonde_dma_fetch_step, sonde_dma_engine_step,
    sonde_dma_values_step, sonde_dma_record_step;

// What the FIFO's register at `offset` reads, and whether it refuses `data`.
uint32_t sonde_dma_fifo_value(const struct sonde_model_dma *dma, unsigned f, uint32_t offset);
bool sonde_dma_fifo_refuses(const struct sonde_dma_fifo *fifo, uint32_t offset, uint32_t data);
uint64_t sonde_dma_fifo_slot_addr(const struct sonde_dma_fifo *fifo);
// Steps the FIFO's sampler too. `written` is the offset that software writes, or SONDE_NOBODY.
void sonde_dma_fifo_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now, int f,
                         int written);

// Returns this cycle's sample_flags, laid out as FIFO_FLAGS.
uint8_t sonde_dma_sampler_step(struct sonde_model_dma *dma, const struct sonde_dma_cycle *now,
                               int f, bool sample_stop, bool set_tail);

uint8_t sonde_dma_engine_tag(const struct sonde_dma_engine *engine);
uint64_t sonde_dma_values_load_word(const struct sonde_model_dma *dma);

#endif
