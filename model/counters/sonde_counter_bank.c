// sonde_counter_bank: its sizes, its outputs, and the step of all its parts.
#include "sonde_model_bank_parts.h"

enum { LEAST_SLOTS = 8 };

struct sonde_model_bank *sonde_model_bank_create(const struct sonde_model_params *params) {
    struct sonde_model_bank *bank = calloc(1, sizeof *bank);
    if (bank == NULL) {
        return NULL;
    }
    bank->counters = params->counters;
    bank->events_per_counter = params->events_per_counter;
    bank->inc_width = params->inc_width;
    bank->half_bits = params->axi_data_width == 32;
    bank->word_width = 64U >> bank->half_bits;
    bank->words = bank->counters << bank->half_bits;
    bank->slots = bank->words < LEAST_SLOTS ? LEAST_SLOTS : bank->words;
    uint64_t most_between_visits = (2 * bank->slots - 1) * sonde_mask(bank->inc_width);
    bank->low_mask = (uint32_t)sonde_mask(sonde_clog2(most_between_visits + 1));

    bank->input = calloc(bank->counters, sizeof *bank->input);
    bank->link_q = calloc(bank->counters, sizeof *bank->link_q);
    bank->value_ram = calloc(bank->words, sizeof *bank->value_ram);
    bank->not_threshold_ram = calloc(bank->words, sizeof *bank->not_threshold_ram);
    bank->seen_ram = calloc(bank->counters, sizeof *bank->seen_ram);
    bank->flags_ram = calloc(bank->counters, sizeof *bank->flags_ram);
    bank->config_ram = calloc(bank->counters, sizeof *bank->config_ram);
    if (!bank->input || !bank->link_q || !bank->value_ram || !bank->not_threshold_ram ||
        !bank->seen_ram || !bank->flags_ram || !bank->config_ram) {
        sonde_model_bank_destroy(bank);
        return NULL;
    }
    return bank;
}

void sonde_model_bank_destroy(struct sonde_model_bank *bank) {
    if (bank != NULL) {
        free(bank->input);
        free(bank->link_q);
        free(bank->value_ram);
        free(bank->not_threshold_ram);
        free(bank->seen_ram);
        free(bank->flags_ram);
        free(bank->config_ram);
        free(bank);
    }
}

const struct sonde_model_bank_outputs *
sonde_model_bank_outputs(const struct sonde_model_bank *bank) {
    return &bank->out;
}

void sonde_model_bank_step(struct sonde_model_bank *bank,
                           const struct sonde_model_bank_inputs *in) {
    const struct sonde_bank_registers now = bank->q;
    sonde_counter_sweep_step(bank, &now, in);
    sonde_counter_flags_step(bank, &now, in);
    sonde_counter_regs_step(bank, &now, in);
    sonde_counter_values_step(bank, &now, in);
    sonde_counter_input_step(bank, &now, in); // after the values have read the chain
    bank->q.counting_q = now.regs.run && !in->freeze && !in->rst;

    const struct sonde_bank_registers *q = &bank->q;
    bank->out = (struct sonde_model_bank_outputs){
        .reg_done = q->regs.answer.reg_done,
        .reg_error = q->regs.answer.reg_error,
        .reg_rdata = q->regs.answer.reg_rdata,
        .snap_ready = sonde_counter_sweep_ready(&q->sweep),
        .snap_taken = q->sweep.capture && q->sweep.snapshot_q,
        .word_next = q->sweep.snapped[2],
        .word_valid = q->sweep.snapped[3],
        .word = q->values.sum3,
        // The register bus holds during an access, so this cycle's inputs serve for the next.
        .loaded = sonde_counter_regs_loaded1(bank, in),
        .irq = q->flags.alert,
        .trigger = q->flags.trigger,
    };
}
