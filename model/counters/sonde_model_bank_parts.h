// The state of the bank's modules. A digit in a name is a stage of sonde_counter_sweep.
//
// Each part's step reads `now`, a copy of all registers from before the edge, and writes its own
// registers and RAMs in `bank`.
#ifndef SONDE_MODEL_BANK_PARTS_H
#define SONDE_MODEL_BANK_PARTS_H

#include "sonde_model_bank.h"
#include "sonde_model_common.h"

// One sonde_counter_input, with its counter's link of sonde_chain.
struct sonde_counter_input {
    uint32_t low_q;
    uint32_t line_q; // as the position of the line's bit 0 in `event_lines`
    uint8_t rule_q;  // sum_q, on_change_q, if_low_q and if_high_q, as the mode that they stand for
    uint8_t increment;
    bool was_high_q;
};

struct sonde_counter_sweep {
    uint16_t slot_q, word1, word2_q, word3, index4, left_q;
    uint8_t lead_q;                           // a bit for each cycle since a snapshot was accepted
    bool valid_q[5], accessed[4], snapped[4]; // by stage
    bool wiping, capture, sweeping_q, snapshot_q, odd4_q, armed_q, served_q, seeking_q;
};

struct sonde_counter_values {
    uint64_t value2, not_threshold2, sum3, distance3_q;
    uint32_t seen1, delta2_q, delta3_q;
    bool sum_carry3_q, distance_carry3_q, old_bit32_q, crossed4, wrapped4, upper_changed4;
};

struct sonde_counter_flags {
    uint32_t old4; // the RAM's output, laid out as the FLAGS register
    uint16_t index5_q, alert_index;
    bool alerting5_q, alert, trigger;
};

enum sonde_counter_register {
    SONDE_AT_NOTHING,
    SONDE_AT_CONTROL,
    SONDE_AT_ALERT,
    SONDE_AT_VALUE,
    SONDE_AT_THRESHOLD,
    SONDE_AT_CONFIG,
    SONDE_AT_FLAGS,
    SONDE_AT_CLEAR,
    SONDE_AT_SPARE,
};

struct sonde_counter_regs {
    struct sonde_reg_answer answer;
    enum sonde_counter_register at_q; // control_q, alert_q, value_q and so on
    uint32_t staged_q;
    uint8_t config_step_q, new_rule;
    uint8_t old_config; // the RAM's output, laid out as the CONFIG register
    bool waiting_q, begin_q, run, configure, access;
    bool read_threshold2_q, read_value3_q, read_flags4_q, wrote4_q;
    bool reg_clear3, reg_load3, reg_threshold3, reg_flags4;
};

struct sonde_bank_registers {
    struct sonde_counter_sweep sweep;
    struct sonde_counter_values values;
    struct sonde_counter_flags flags;
    struct sonde_counter_regs regs;
    bool counting_q;
};

struct sonde_model_bank {
    unsigned counters, events_per_counter, inc_width;
    unsigned half_bits; // 1 if a counter is two words, else 0
    unsigned words, slots, word_width;
    uint32_t low_mask;

    struct sonde_bank_registers q;
    struct sonde_model_bank_outputs out;

    struct sonde_counter_input *input;
    unsigned configured; // the inputs from this one on are as a reset left them
    uint32_t *link_q;    // of sonde_chain, by counter: the model indexes where the RTL shifts

    uint64_t *value_ram, *not_threshold_ram;
    uint32_t *seen_ram, *flags_ram;
    uint8_t *config_ram;
};

// Whether a word of the RAMs has its counter's bit 0, and its bit 63.
static inline bool sonde_bank_low(const struct sonde_model_bank *bank, unsigned word) {
    return (word & bank->half_bits) == 0;
}

static inline bool sonde_bank_high(const struct sonde_model_bank *bank, unsigned word) {
    return (word & bank->half_bits) == bank->half_bits;
}

// The counter that the register bus names.
static inline unsigned sonde_bank_index(const struct sonde_model_bank *bank,
                                        const struct sonde_model_bank_inputs *in) {
    return in->reg_addr / 8U & (bank->counters - 1);
}

static inline bool sonde_counter_sweep_ready(const struct sonde_counter_sweep *sweep) {
    return !sweep->wiping && sweep->lead_q == 0 && !sweep->snapshot_q;
}

typedef void sonde_bank_part_step(struct sonde_model_bank *bank,
                                  const struct sonde_bank_registers *now,
                                  const struct sonde_model_bank_inputs *in);
sonde_bank_part_step sonde_counter_input_step, sonde_counter_sweep_step, sonde_counter_values_step,
    sonde_counter_flags_step, sonde_counter_regs_step;

uint32_t sonde_counter_flags_register4(const struct sonde_bank_registers *now);
bool sonde_counter_regs_loaded1(const struct sonde_model_bank *bank,
                                const struct sonde_model_bank_inputs *in);

#endif
