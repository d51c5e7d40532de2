// sonde_counter_regs: the bank's registers, most of which are reached when the sweep comes by.
#include "sonde_model_bank_parts.h"
#include "sonde_regs.h"

enum {
    EDGE_MODES = 4, // the bit that RISE and FALL share
    // The bits of `config_step_q`.
    APPLY_FIRST = 1,
    APPLY_AGAIN = 2,
    ANSWER = 8,
    STEPS_MASK = 15,
};

static enum sonde_counter_register decode(const struct sonde_model_bank *bank,
                                          const struct sonde_model_bank_inputs *in) {
    uint32_t address = 4U * in->reg_addr;
    if (address - SONDE_COUNTER >= bank->counters * SONDE_COUNTER_STRIDE) {
        return address == SONDE_COUNTER_CONTROL ? SONDE_AT_CONTROL
               : address == SONDE_COUNTER_ALERT ? SONDE_AT_ALERT
                                                : SONDE_AT_NOTHING;
    }
    unsigned line =
        (in->reg_wdata & SONDE_COUNTER_CONFIG_LINE_MASK) >> SONDE_COUNTER_CONFIG_LINE_LSB;
    switch (address % SONDE_COUNTER_STRIDE) {
    case SONDE_COUNTER_VALUE_LO:
    case SONDE_COUNTER_VALUE_HI:
        return SONDE_AT_VALUE;
    case SONDE_COUNTER_THRESHOLD_LO:
    case SONDE_COUNTER_THRESHOLD_HI:
        return SONDE_AT_THRESHOLD;
    case SONDE_COUNTER_CONFIG:
        return in->reg_write && line >= bank->events_per_counter ? SONDE_AT_NOTHING
                                                                 : SONDE_AT_CONFIG;
    case SONDE_COUNTER_FLAGS:
        return SONDE_AT_FLAGS;
    case SONDE_COUNTER_CLEAR:
        return SONDE_AT_CLEAR;
    default:
        return in->reg_write ? SONDE_AT_NOTHING : SONDE_AT_SPARE;
    }
}

static bool upper(const struct sonde_model_bank_inputs *in) {
    return in->reg_addr & 1;
}

static bool loads(const struct sonde_counter_regs *q, const struct sonde_model_bank_inputs *in) {
    return in->reg_write && q->at_q == SONDE_AT_VALUE;
}

static bool clears(const struct sonde_counter_regs *q, const struct sonde_model_bank_inputs *in) {
    return in->reg_write && q->at_q == SONDE_AT_CLEAR &&
           (in->reg_wdata & SONDE_COUNTER_CLEAR_CLEAR_MASK);
}

bool sonde_counter_regs_loaded1(const struct sonde_model_bank *bank,
                                const struct sonde_model_bank_inputs *in) {
    const struct sonde_bank_registers *q = &bank->q;
    return q->sweep.accessed[1] && sonde_bank_low(bank, q->sweep.word1) &&
           (loads(&q->regs, in) || clears(&q->regs, in));
}

// The first cycle of an access, which is all of it for some registers.
static void begin(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                  const struct sonde_model_bank_inputs *in) {
    struct sonde_counter_regs *d = &bank->q.regs;
    switch (now->regs.at_q) {
    case SONDE_AT_NOTHING:
        d->answer = (struct sonde_reg_answer){.reg_done = true, .reg_error = true};
        break;
    case SONDE_AT_SPARE:
        d->answer.reg_done = true;
        break;
    case SONDE_AT_CONTROL:
        d->answer = (struct sonde_reg_answer){.reg_done = true, .reg_rdata = now->regs.run};
        if (in->reg_write) {
            d->run = in->reg_wdata & SONDE_COUNTER_CONTROL_RUN_MASK;
        }
        break;
    case SONDE_AT_ALERT:
        d->answer.reg_done = true;
        d->answer.reg_rdata =
            (now->flags.alert ? SONDE_COUNTER_ALERT_PENDING_MASK : 0) | now->flags.alert_index;
        break;
    case SONDE_AT_CONFIG:
        d->old_config = bank->config_ram[sonde_bank_index(bank, in)];
        d->config_step_q |= APPLY_FIRST;
        break;
    case SONDE_AT_VALUE:
    case SONDE_AT_THRESHOLD:
        if (in->reg_write && !upper(in)) {
            d->staged_q = in->reg_wdata;
            d->answer.reg_done = true;
        } else {
            d->access = true;
        }
        break;
    case SONDE_AT_FLAGS:
    case SONDE_AT_CLEAR:
        d->access = true;
        break;
    }
}

// CONFIG is applied twice. The first time, an edge mode stays off if its line is new.
static void configure(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                      const struct sonde_model_bank_inputs *in) {
    const struct sonde_counter_regs *q = &now->regs;
    struct sonde_counter_regs *d = &bank->q.regs;
    uint8_t line = in->reg_wdata & SONDE_COUNTER_CONFIG_LINE_MASK;
    uint8_t mode = in->reg_wdata & SONDE_COUNTER_CONFIG_MODE_MASK;
    bool new_line = line != (q->old_config & SONDE_COUNTER_CONFIG_LINE_MASK);

    if (q->configure) {
        bank->config_ram[sonde_bank_index(bank, in)] = line | mode;
    }
    d->config_step_q = q->config_step_q << 1 & STEPS_MASK;
    d->configure = in->reg_write && (q->config_step_q & (APPLY_FIRST | APPLY_AGAIN));
    d->new_rule = (q->config_step_q & APPLY_FIRST) && (mode & EDGE_MODES) && new_line ? 0 : mode;
    if (q->config_step_q & ANSWER) {
        d->answer = (struct sonde_reg_answer){.reg_done = true, .reg_rdata = q->old_config};
    }
}

// Whether a word of the RAMs has the half that is being read.
static bool wanted(const struct sonde_model_bank *bank, const struct sonde_model_bank_inputs *in,
                   unsigned word) {
    return !in->reg_write && (upper(in) ? sonde_bank_high(bank, word) : sonde_bank_low(bank, word));
}

// An access through the sweep answers from the stage that holds its data.
static void follow_sweep(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                         const struct sonde_model_bank_inputs *in) {
    const struct sonde_counter_sweep *sweep = &now->sweep;
    const struct sonde_counter_regs *q = &now->regs;
    struct sonde_counter_regs *d = &bank->q.regs;
    bool finish3 = sweep->accessed[3] && sonde_bank_high(bank, sweep->word3);

    d->access = q->access && !finish3;
    d->read_threshold2_q =
        sweep->accessed[1] && q->at_q == SONDE_AT_THRESHOLD && wanted(bank, in, sweep->word1);
    d->read_value3_q =
        sweep->accessed[2] && q->at_q == SONDE_AT_VALUE && wanted(bank, in, sweep->word2_q);
    d->reg_load3 = sweep->accessed[2] && loads(q, in);
    d->reg_clear3 = sweep->accessed[2] && clears(q, in);
    d->reg_threshold3 = sweep->accessed[2] && q->at_q == SONDE_AT_THRESHOLD && in->reg_write;
    d->reg_flags4 = finish3 && q->at_q == SONDE_AT_FLAGS && in->reg_write;
    d->read_flags4_q = finish3 && q->at_q == SONDE_AT_FLAGS && !in->reg_write;
    d->wrote4_q = finish3 && (in->reg_write || q->at_q == SONDE_AT_CLEAR);

    unsigned shift = upper(in) ? bank->word_width - 32 : 0;
    d->answer = (struct sonde_reg_answer){.reg_done = true};
    if (q->read_threshold2_q) {
        d->answer.reg_rdata = (uint32_t)(~now->values.not_threshold2 >> shift);
    } else if (q->read_value3_q) {
        d->answer.reg_rdata = (uint32_t)(now->values.sum3 >> shift);
    } else if (q->read_flags4_q) {
        d->answer.reg_rdata = sonde_counter_flags_register4(now);
    } else {
        d->answer.reg_done = q->wrote4_q;
    }
}

void sonde_counter_regs_step(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                             const struct sonde_model_bank_inputs *in) {
    const struct sonde_counter_regs *q = &now->regs;
    struct sonde_counter_regs *d = &bank->q.regs;

    follow_sweep(bank, now, in);
    if (q->config_step_q != 0) {
        configure(bank, now, in);
    }
    if (q->begin_q) {
        begin(bank, now, in);
    }
    if (now->sweep.wiping) {
        bank->config_ram[now->sweep.index4] = 0;
    }

    // The address holds for the whole access, so one look at it is enough.
    if (in->reg_start) {
        d->at_q = decode(bank, in);
    }
    bool requested = in->reg_start || q->waiting_q;
    d->waiting_q = requested && now->sweep.wiping;
    d->begin_q = requested && !now->sweep.wiping;
    if (in->rst) {
        *d = (struct sonde_counter_regs){0};
    }
}
