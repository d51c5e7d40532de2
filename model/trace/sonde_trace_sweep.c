// Four 64-bit totals for each source, and software's access to them and to the wide settings. The
// RTL passes all of those in an endless sweep, so an access or a report waits for the next one.
#include "sonde_trace_state.h"

uint32_t sonde_trace_sweep_word(const trace_model *t, unsigned word) {
    return sonde_half(t->swept[word / 2], 4 * word);
}

static bool answers_read(const trace_model *t, const trace_inputs *in) {
    return t->q.sweep.serving && !in->reg_write && trace_in_phase(t, PHASE_CAPTURE);
}

uint32_t sonde_trace_sweep_answer(trace_model *t, const trace_inputs *in) {
    unsigned address = SONDE_TRACE_COMMAND + 4U * in->reg_addr;
    if (!answers_read(t, in)) {
        return 0;
    }
    return address < SONDE_TRACE_TOTAL
               ? sonde_trace_regs_read(t, address)
               : sonde_trace_sweep_word(t, (address - SONDE_TRACE_TOTAL) / 4);
}

static void count(trace_model *t) {
    for (int fate = 0; fate < FATES; fate++) {
        uint32_t sources = t->q.sources.fates[fate];
        for (int source = 0; sources >> source != 0; source++) {
            t->totals[source * FATES + fate] += trace_has(sources, source);
        }
    }
}

// A sweep that wipes keeps only what the totals have gained since the one before.
static void capture(trace_model *t) {
    for (unsigned total = 0; total < t->total_words / 2; total++) {
        t->totals[total] -= t->q.sweep.wiping ? t->swept[total] : 0;
        t->swept[total] = t->totals[total];
    }
}

// A total must be no older than its read, and a clear must forget all that came before it.
static void serve_software(trace_model *t, const trace_inputs *in) {
    const struct trace_sweep *q = &t->q.sweep;
    struct trace_sweep *d = &t->d.sweep;
    bool clears = trace_commanded(t, SONDE_TRACE_COMMAND_CLEAR_MASK);

    d->done = answers_read(t, in) || (q->serving && trace_in_phase(t, PHASE_WATERMARK));
    d->serving &= !d->done;
    if (d->phase == PHASE_ACCESS) {
        d->serving = q->waits && !q->needs_capture;
        d->wiping = d->serving && q->clear_waits;
        d->waits &= !d->serving;
        d->clear_waits &= !d->serving;
    }
    if (q->serving && q->phase == PHASE_ACCESS) {
        d->settings = t->q.regs.swept;
    }
    d->needs_capture &= !trace_in_phase(t, PHASE_CAPTURE);
    d->needs_capture |= clears || t->wires.reads_total;
    d->waits |= clears || t->wires.reads_total || t->q.regs.accesses_setting;
    d->clear_waits |= clears;
}

void sonde_trace_sweep_step(trace_model *t, const trace_inputs *in) {
    t->d.sweep.phase = t->q.sweep.phase + 1 == t->sweep_cycles ? 0 : t->q.sweep.phase + 1;
    if (trace_in_phase(t, PHASE_CAPTURE)) {
        capture(t);
    }
    count(t);
    serve_software(t, in);
}
