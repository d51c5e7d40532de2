// Four 64-bit totals for each source. The RTL passes them all in an endless sweep, a word a cycle,
// so a read, a clear or a report waits for the next sweep, and gets the totals as of its start.
#include "sonde_trace_state.h"

enum {
    DUE_CYCLES = 4,  // from the notice of a sweep to its start
    READ_PHASE = 1,  // in which a waiting read joins the sweep
    READ_CYCLES = 3, // from there until word 0 has been answered
};

bool sonde_trace_tally_sweep_due(const trace_model *t) {
    return t->q.tally.phase == t->total_words - DUE_CYCLES;
}

uint32_t sonde_trace_tally_word(const trace_model *t, unsigned word) {
    return sonde_half(t->swept[word / 2], 4 * word);
}

uint32_t sonde_trace_tally_answer(const trace_model *t) {
    return t->q.tally.answer_wait == 2 ? t->q.tally.answer : 0;
}

bool sonde_trace_tally_done(const trace_model *t) {
    return t->q.tally.answer_wait == 1 || t->q.tally.cleared;
}

static void count(trace_model *t) {
    for (int fate = 0; fate < FATES; fate++) {
        uint32_t sources = t->q.sources.fates[fate];
        for (int source = 0; sources >> source != 0; source++) {
            t->totals[source * FATES + fate] += trace_has(sources, source);
        }
    }
}

void sonde_trace_tally_step(trace_model *t, const trace_inputs *in) {
    const struct trace_tally *q = &t->q.tally;
    struct trace_tally *d = &t->d.tally;

    if (q->clearing) {
        memset(t->totals, 0, sizeof t->totals);
    }
    if (q->phase == 0) {
        memcpy(t->swept, t->totals, t->total_words * sizeof(uint32_t));
    }
    if (!q->clearing) {
        count(t);
    }
    d->phase = q->phase + 1 == t->total_words ? 0 : q->phase + 1;

    d->clearing = q->clear_waits && d->phase == 0;
    d->cleared = q->clearing;
    d->clear_waits =
        trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK) || (q->clear_waits && !d->clearing);

    d->answer_wait -= q->answer_wait != 0;
    if (q->read_waits && q->phase == READ_PHASE) {
        unsigned word = in->reg_addr - (SONDE_TRACE_TOTAL - SONDE_TRACE_COMMAND) / 4;
        d->answer = sonde_trace_tally_word(t, word);
        d->answer_wait = READ_CYCLES + word;
        d->read_waits = false;
    }
    d->read_waits |= t->wires.tally_read;
}
