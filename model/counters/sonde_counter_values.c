// sonde_counter_values: the RAMs of values and thresholds, and the adders between read and write.
#include "sonde_model_bank_parts.h"

// A sum of two RAM words, which replaces `*carry` with its own.
static uint64_t add(uint64_t mask, uint64_t a, uint64_t b, bool *carry) {
    uint64_t sum = (a + b + *carry) & mask;
    *carry = sum < a || (*carry && sum == a);
    return sum;
}

// Stage 3: the word goes back to its RAM, unless something replaces it.
static void write_back(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                       const struct sonde_model_bank_inputs *in, uint64_t mask) {
    const struct sonde_counter_sweep *sweep = &now->sweep;
    const struct sonde_counter_regs *regs = &now->regs;
    const struct sonde_counter_values *q = &now->values;
    bool low3 = sonde_bank_low(bank, sweep->word3);
    uint64_t reg_value = (uint64_t)in->reg_wdata << 32 | regs->staged_q;
    uint64_t reg_word3 = low3 ? reg_value & mask : in->reg_wdata;
    bool dma_load3 = sweep->snapped[3] && in->snap_load;
    bool zero3 = sweep->wiping || regs->reg_clear3 ||
                 (sweep->snapped[3] && in->snap_clear && !regs->reg_load3);

    if (sweep->valid_q[3]) {
        bank->value_ram[sweep->word3] = zero3             ? 0
                                        : regs->reg_load3 ? reg_word3
                                        : dma_load3       ? in->load_word
                                                          : q->sum3;
    }
    if ((sweep->valid_q[3] && sweep->wiping) || regs->reg_threshold3) {
        bank->not_threshold_ram[sweep->word3] = sweep->wiping ? mask : ~reg_word3 & mask;
    }

    // The distance is value - threshold, so counting reaches the threshold just when adding
    // the delta to it carries.
    struct sonde_counter_values *d = &bank->q.values;
    uint64_t upper = q->sum3 >> (bank->word_width - 32);
    d->crossed4 = (low3 ? q->delta3_q : q->crossed4) > mask - q->distance3_q;
    d->wrapped4 = q->sum_carry3_q;
    d->upper_changed4 =
        (upper & 1) != q->old_bit32_q || regs->reg_load3 || dma_load3 || (zero3 && upper != 0);
}

void sonde_counter_values_step(struct sonde_model_bank *bank,
                               const struct sonde_bank_registers *now,
                               const struct sonde_model_bank_inputs *in) {
    const struct sonde_counter_sweep *sweep = &now->sweep;
    const struct sonde_counter_values *q = &now->values;
    struct sonde_counter_values *d = &bank->q.values;
    uint64_t mask = sonde_mask(bank->word_width);

    d->seen1 = bank->seen_ram[(sweep->slot_q & (bank->words - 1)) >> bank->half_bits];

    d->value2 = bank->value_ram[sweep->word1];
    d->not_threshold2 = bank->not_threshold_ram[sweep->word1];
    d->delta2_q = 0;
    if (sweep->valid_q[1] && sonde_bank_low(bank, sweep->word1)) {
        unsigned index1 = sweep->word1 >> bank->half_bits;
        d->delta2_q = (bank->link_q[index1] - q->seen1) & bank->low_mask;
        bank->seen_ram[index1] = bank->link_q[index1];
    }

    if (sonde_bank_low(bank, sweep->word2_q)) {
        d->sum_carry3_q = false;
        d->distance_carry3_q = true;
    }
    d->sum3 = add(mask, q->value2, q->delta2_q, &d->sum_carry3_q);
    d->distance3_q = add(mask, q->value2, q->not_threshold2, &d->distance_carry3_q);
    d->delta3_q = q->delta2_q;
    d->old_bit32_q = q->value2 >> (bank->word_width - 32) & 1;

    write_back(bank, now, in, mask);
}
