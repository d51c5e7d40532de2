// sonde_counter_sweep: which counter each stage holds, and for whom.
#include "sonde_model_bank_parts.h"

enum { LEAD_MASK = 7, LEAD_LAST = 4 };

// The snapshot's range passes stage 2 after its first counter is found in stage 1.
static void follow_range(struct sonde_model_bank *bank, const struct sonde_counter_sweep *q,
                         const struct sonde_model_bank_inputs *in) {
    struct sonde_counter_sweep *d = &bank->q.sweep;
    bool low1 = sonde_bank_low(bank, q->word1);
    bool enter =
        q->valid_q[1] && low1 && q->seeking_q && q->word1 >> bank->half_bits == in->snap_first;

    d->seeking_q = (q->capture && q->snapshot_q) || (q->seeking_q && !enter);
    if (low1 || !q->valid_q[1]) {
        d->snapped[2] = enter || (q->snapped[2] && q->left_q != 1);
        d->left_q = q->snapped[2] ? q->left_q - 1 : in->snap_count;
    }
    d->snapped[3] = q->snapped[2];
}

void sonde_counter_sweep_step(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                              const struct sonde_model_bank_inputs *in) {
    const struct sonde_counter_sweep *q = &now->sweep;
    struct sonde_counter_sweep *d = &bank->q.sweep;
    if (in->rst) {
        *d = (struct sonde_counter_sweep){.wiping = true, .capture = true, .sweeping_q = true};
        return;
    }
    bool accept = in->snap_valid && sonde_counter_sweep_ready(q);
    bool restart = (q->lead_q & LEAD_LAST) != 0;
    bool at_end = q->sweeping_q && q->slot_q == bank->slots - 1;
    bool capture_d = restart || (at_end && !accept && q->lead_q == 0);
    bool low0 = sonde_bank_low(bank, q->slot_q);
    bool cut_in_half = restart && !sonde_bank_high(bank, q->slot_q);
    bool valid0 = q->sweeping_q && q->slot_q < bank->words && !cut_in_half;

    d->lead_q = (q->lead_q << 1 | accept) & LEAD_MASK;
    d->capture = capture_d;
    d->slot_q = restart || !q->sweeping_q ? 0 : (q->slot_q + 1) & (bank->slots - 1);
    d->sweeping_q = capture_d || (q->sweeping_q && !at_end);
    d->snapshot_q = restart || (q->snapshot_q && !at_end);
    if (q->valid_q[4] && sonde_bank_high(bank, q->odd4_q) && q->index4 == bank->counters - 1) {
        d->wiping = false;
    }

    d->word1 = q->slot_q & (bank->words - 1);
    d->word2_q = q->word1;
    d->word3 = q->word2_q;
    d->index4 = q->word3 >> bank->half_bits;
    d->odd4_q = q->word3 & 1;
    d->valid_q[1] = valid0;
    d->valid_q[2] = q->valid_q[1];
    d->valid_q[3] = q->valid_q[2];
    d->valid_q[4] = q->valid_q[3];

    // An access acts on the edge of a capture that follows its request.
    bool access = now->regs.access;
    bool found = q->armed_q && valid0 && q->slot_q == sonde_bank_index(bank, in) << bank->half_bits;
    d->served_q = access && (q->served_q || found);
    d->armed_q = access && !q->served_q && !found && (q->armed_q || capture_d);
    d->accessed[1] = found || (!low0 && q->accessed[1]);
    d->accessed[2] = q->accessed[1];
    d->accessed[3] = q->accessed[2];

    follow_range(bank, q, in);
}
