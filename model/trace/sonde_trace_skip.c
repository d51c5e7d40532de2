// The trace's counts of sonde_skip.h.
#include "sonde_skip.h"
#include "sonde_trace_state.h"

void sonde_model_trace_skip(struct sonde_model_trace *trace, enum sonde_count count,
                            uint64_t amount) {
    struct trace_ring *ring = &trace->d.ring;
    struct trace_tally *tally = &trace->d.tally;
    switch (count) {
    case SONDE_COUNT_HEAD:
        ring->head = (ring->head + amount) & sonde_mask(TRACE_HEAD_BITS);
        break;
    case SONDE_COUNT_BLOCK:
        ring->block_q += amount;
        break;
    case SONDE_COUNT_EVENTS:
        ring->events_q += amount;
        break;
    case SONDE_COUNT_TOTAL_WORD:
        tally->value2_q += amount;
        amount <<= 32 * (tally->word2_q % 2);
        trace->counts[tally->word2_q / 2] += amount;
        trace->captured[tally->word2_q / 2] += amount;
        break;
    default:
        break;
    }
    trace->q = trace->d;
}
