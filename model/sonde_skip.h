// For tests: adds to a count that no simulation is long enough to fill. A test adds the same amount
// to the RTL's register between the same two edges.
#ifndef SONDE_SKIP_H
#define SONDE_SKIP_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum sonde_count {
    // While the trace is stopped, and not within two cycles of a carry from bit 15.
    SONDE_COUNT_TIME,
    // Of the trace.
    SONDE_COUNT_HEAD,
    SONDE_COUNT_BLOCK,
    SONDE_COUNT_EVENTS,
    // The 16 bits of a total that are in the sweep's adder. The sum must not carry out.
    SONDE_COUNT_TOTAL_WORD,
    // Fours of cycles until the next tick of the buffers' ages.
    SONDE_COUNT_AGE_LEFT,
    // The word of a plain counter that the bank is about to write back. The sum must not carry out.
    SONDE_COUNT_COUNTER_WORD,
    // Of every injection FIFO.
    SONDE_COUNT_FETCHED,
    SONDE_COUNT_DONE,
    SONDE_COUNT_RECORD_NUMBER,
    SONDE_COUNT_SAMPLE_HEAD,
    SONDE_COUNT_MISSED,
    SONDE_COUNT_RECORDS_LEFT,
    SONDE_COUNT_SLOTS_LEFT,  // in this lap of the ring
    SONDE_COUNT_PERIOD_LEFT, // in fours of cycles
    SONDE_COUNTS
};

struct sonde_model;
struct sonde_model_bank;
struct sonde_model_dma;
struct sonde_model_trace;

// Each ignores a count that it does not have.
void sonde_model_skip(struct sonde_model *model, enum sonde_count count, uint64_t amount);
void sonde_model_bank_skip(struct sonde_model_bank *bank, enum sonde_count count, uint64_t amount);
void sonde_model_dma_skip(struct sonde_model_dma *dma, enum sonde_count count, uint64_t amount);
void sonde_model_trace_skip(struct sonde_model_trace *trace, enum sonde_count count,
                            uint64_t amount);

#ifdef __cplusplus
}
#endif
#endif
