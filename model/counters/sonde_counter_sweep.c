// sonde_counter_sweep: when sweeps begin, and which counter each stage holds, and for whom.
#include "sonde_model_bank_parts.h"

enum { SNAPSHOT_DELAY = 3 }; // cycles between its acceptance and the first of its sweep

// All counters are taken on one edge. Their visits add what is new to their values.
static void capture(struct sonde_model_bank *bank) {
    for (unsigned c = 0; c < bank->configured; c++) {
        bank->counter[c].captured = bank->input[c].events;
    }
}

// What stage 0 holds in this cycle.
static struct sonde_visit begin_visit(struct sonde_model_bank *bank) {
    const struct sonde_counter_sweep *sweep = &bank->sweep;
    struct sonde_bank_access *access = &bank->access;
    bool halves = bank->words_per_counter == 2;
    struct sonde_visit visit = {.index = (uint16_t)(halves ? sweep->slot / 2 : sweep->slot),
                                .low_word = !halves || sweep->slot % 2 == 0,
                                .high_word = !halves || sweep->slot % 2 == 1};

    // A snapshot cuts a sweep short, but not between a counter's two words.
    bool would_be_cut = sweep->until_snapshot == 1 && !visit.high_word;
    if (visit.index >= bank->counters || would_be_cut) {
        return (struct sonde_visit){0};
    }
    visit.for_snapshot = sweep->is_snapshot && visit.index >= sweep->first &&
                         visit.index < sweep->first + sweep->count;
    if (!visit.low_word) {
        visit.for_software = sweep->stage[1].for_software;
    } else if (access->phase == SONDE_ACCESS_BEFORE_VISIT &&
               visit.index == sonde_access_index(access)) {
        visit.for_software = true;
        access->phase = SONDE_ACCESS_VISITING;
    }
    return visit;
}

// Sweeps run back to back, except that none begins while a snapshot is on its way.
static void schedule(struct sonde_model_bank *bank, const struct sonde_model_bank_inputs *in) {
    struct sonde_counter_sweep *sweep = &bank->sweep;
    bool snapshot_next = sweep->until_snapshot == 1;

    if (in->snap_valid && bank->out.snap_ready) {
        sweep->until_snapshot = SNAPSHOT_DELAY;
    } else if (sweep->until_snapshot > 0) {
        sweep->until_snapshot--;
    }
    if (sweep->slot < bank->slots) {
        sweep->slot++;
    }
    if (snapshot_next) {
        sweep->slot = 0;
        sweep->is_snapshot = true;
        sweep->first = in->snap_first;
        sweep->count = in->snap_count;
    } else if (sweep->slot == bank->slots) {
        sweep->is_snapshot = false;
        sweep->slot = sweep->until_snapshot == 0 ? 0 : bank->slots;
    }
}

void sonde_counter_sweep_step(struct sonde_model_bank *bank,
                              const struct sonde_model_bank_inputs *in) {
    struct sonde_counter_sweep *sweep = &bank->sweep;
    const struct sonde_visit *leaving = &sweep->stage[SONDE_STAGES - 1];
    if (leaving->high_word && leaving->index == bank->counters - 1) {
        sweep->wiping = false;
    }
    if (sweep->slot == 0) {
        capture(bank);
    }
    sweep->stage[0] = begin_visit(bank);
    for (unsigned s = SONDE_STAGES - 1; s > 0; s--) {
        sweep->stage[s] = sweep->stage[s - 1];
    }
    schedule(bank, in);
    if (sweep->slot == 0 && bank->access.phase == SONDE_ACCESS_BEFORE_SWEEP) {
        bank->access.phase = SONDE_ACCESS_BEFORE_VISIT;
    }
}

bool sonde_counter_sweep_range_ahead(const struct sonde_model_bank *bank) {
    const struct sonde_counter_sweep *sweep = &bank->sweep;
    bool before_its_end = sweep->is_snapshot && sweep->slot > 0 &&
                          sweep->slot <= (sweep->first + sweep->count) * bank->words_per_counter;
    return before_its_end || sweep->stage[1].for_snapshot || sweep->stage[2].for_snapshot;
}
