// Four totals for each source. The RTL splits each between flip-flops and RAM. Here they are plain
// 64-bit counts, and only the timing of the sweep that reads them out is the same.
#include "sonde_trace_state.h"

static unsigned last_word(const trace_model *t) {
    return 2 * FATES * t->params.trace_sources - 1;
}

void sonde_trace_tally_outputs(trace_model *t) {
    t->wires.soon = t->q.tally.word0_q == last_word(t) - 3;
    t->wires.total_last = t->q.tally.word3_q == last_word(t);
}

static void count(trace_model *t) {
    const uint16_t *fates = t->q.sources.fates;
    for (uint32_t left = fates[OFFERED]; left != 0; left &= left - 1) {
        int s = trace_lowest_bit(left);
        for (int fate = 0; fate < FATES; fate++) {
            t->counts[s * FATES + fate] += trace_bit(fates[fate], s);
        }
    }
}

void sonde_trace_tally_step(trace_model *t, const trace_inputs *in) {
    const struct trace_tally *q = &t->q.tally;
    struct trace_tally *d = &t->d.tally;

    if (q->zero_q) {
        memset(t->counts, 0, sizeof t->counts);
    }
    if (q->word0_q == 0) {
        memcpy(t->captured, t->counts, sizeof t->counts[0] * FATES * t->params.trace_sources);
    }
    if (!q->zero_q) {
        count(t);
    }

    bool at_end = q->word0_q == last_word(t);
    d->word0_q = at_end ? 0 : q->word0_q + 1;
    d->word1_q = q->word0_q;
    d->word2_q = q->word1_q;
    d->word3_q = q->word2_q;
    d->value1 = (uint32_t)(t->captured[q->word0_q / 2] >> 32 * (q->word0_q % 2));
    d->value2_q = q->value1;
    d->total = q->value2_q;

    d->clear_q = t->q.regs.clear || (q->clear_q && !at_end);
    d->zero_q = d->cleared_q = q->clear_q && at_end;

    // A read waits for the next sweep, so that its total is no older than its request.
    bool sweep_ends = q->word2_q == last_word(t);
    bool found = q->armed_q && q->word2_q == in->reg_addr % (2 * FATES * SONDE_PIN_SOURCES);
    d->read_q = t->wires.tally_read || (q->read_q && !sweep_ends);
    d->armed_q = (q->read_q && sweep_ends) || (q->armed_q && !found);
    d->read_valid = found;
    d->done = q->read_valid || q->cleared_q;
}
