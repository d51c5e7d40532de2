// The trace's counts of sonde_skip.h.
#include "sonde_skip.h"
#include "sonde_trace_state.h"

enum { ADDING_STAGE = 2 }; // of the RTL's sweep, whose word a test changes

void sonde_model_trace_skip(struct sonde_model_trace *trace, enum sonde_count count,
                            uint64_t amount) {
    struct trace_state *d = &trace->d;
    unsigned word = (d->tally.phase + trace->total_words - ADDING_STAGE) % trace->total_words;

    switch (count) {
    case SONDE_COUNT_HEAD:
        d->room.head = (d->room.head + amount) & sonde_mask(TRACE_HEAD_BITS);
        break;
    case SONDE_COUNT_BLOCK:
        d->ring.block += (uint32_t)amount;
        break;
    case SONDE_COUNT_EVENTS:
        d->ring.events += amount;
        break;
    case SONDE_COUNT_TOTAL_WORD:
        trace->totals[word / 2] += amount << 32 * (word % 2);
        break;
    default:
        break;
    }
    trace->q = trace->d;
}
