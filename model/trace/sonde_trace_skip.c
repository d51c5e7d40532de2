// The trace's counts of sonde_skip.h.
#include "sonde_skip.h"
#include "sonde_trace_state.h"

void sonde_model_trace_skip(struct sonde_model_trace *trace, enum sonde_count count,
                            uint64_t amount) {
    struct trace_state *d = &trace->d;
    unsigned half = d->sweep.phase + 1 - PHASE_TOTALS; // of the totals, in the RTL's adder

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
        if (half < 2 * trace->total_words) {
            trace->totals[half / 4] += amount << 16 * (half % 4);
            trace->swept[half / 4] += amount << 16 * (half % 4);
        }
        break;
    case SONDE_COUNT_AGE_LEFT:
        sonde_model_timer_skip(&d->control.age, amount);
        break;
    default:
        break;
    }
    trace->q = trace->d;
}
