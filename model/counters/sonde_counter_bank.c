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
    bank->plain = params->plain_counters;
    bank->words_per_counter = params->axi_data_width == 32 ? 2 : 1;
    unsigned words = bank->counters * bank->words_per_counter;
    bank->slots = words < LEAST_SLOTS ? LEAST_SLOTS : words;

    bank->input = calloc(bank->counters, sizeof *bank->input);
    bank->counter = calloc(bank->counters, sizeof *bank->counter);
    if (bank->input == NULL || bank->counter == NULL) {
        sonde_model_bank_destroy(bank);
        return NULL;
    }
    return bank;
}

void sonde_model_bank_destroy(struct sonde_model_bank *bank) {
    if (bank != NULL) {
        free(bank->input);
        free(bank->counter);
        free(bank);
    }
}

const struct sonde_model_bank_outputs *
sonde_model_bank_outputs(const struct sonde_model_bank *bank) {
    return &bank->out;
}

static void reset(struct sonde_model_bank *bank) {
    memset(bank->input, 0, bank->counters * sizeof *bank->input);
    memset(bank->counter, 0, bank->counters * sizeof *bank->counter);
    *bank = (struct sonde_model_bank){.counters = bank->counters,
                                      .events_per_counter = bank->events_per_counter,
                                      .inc_width = bank->inc_width,
                                      .words_per_counter = bank->words_per_counter,
                                      .slots = bank->slots,
                                      .plain = bank->plain,
                                      .input = bank->input,
                                      .counter = bank->counter,
                                      .sweep.wiping = true,
                                      .alerting = SONDE_NOBODY};
}

// The outputs that only tell what the sweep's stages hold.
static void show_stages(struct sonde_model_bank *bank) {
    const struct sonde_counter_sweep *sweep = &bank->sweep;
    const struct sonde_visit *stage = sweep->stage;
    struct sonde_model_bank_outputs *out = &bank->out;
    bool loads = sonde_access_writes(&bank->access, SONDE_COUNTER_VALUE_HI);
    bool clears = sonde_access_clears(&bank->access);

    out->snap_ready = !sweep->wiping && sweep->until_snapshot == 0 && !sweep->is_snapshot;
    out->snap_taken = sweep->is_snapshot && sweep->slot == 0;
    out->loaded = stage[1].for_software && stage[1].low_word && (loads || clears);

    out->word_next = stage[2].for_snapshot;
    out->reg_loaded = stage[2].for_software && loads;
    out->reg_cleared = stage[2].for_software && clears;
    out->has_change_index =
        out->word_next || out->reg_loaded || out->reg_cleared || out->reg_configured;
    out->change_index =
        out->reg_configured ? (uint16_t)sonde_access_index(&bank->access) : stage[2].index;

    out->word_valid = stage[3].for_snapshot;
    out->word = bank->words_per_counter == 1
                    ? bank->found.value
                    : sonde_half(bank->found.value, stage[3].low_word ? 0 : 4);
}

void sonde_model_bank_step(struct sonde_model_bank *bank,
                           const struct sonde_model_bank_inputs *in) {
    if (in->rst) {
        reset(bank);
        return;
    }
    struct sonde_model_bank_outputs *out = &bank->out;
    bool counts_this_cycle = bank->run && !in->freeze;
    out->reg_done = out->reg_error = out->reg_configured = false;
    out->reg_rdata = 0;

    sonde_counter_regs_step(bank, in);
    sonde_counter_visits_step(bank, in);
    sonde_counter_sweep_step(bank, in);
    sonde_counter_inputs_step(bank, in->event_lines);
    bank->counting = counts_this_cycle;
    if (bank->configuring) {
        unsigned index = sonde_access_index(&bank->access);
        sonde_counter_configure_input(bank, index, bank->counter[index].config);
        bank->configuring = false;
    }
    show_stages(bank);
}
