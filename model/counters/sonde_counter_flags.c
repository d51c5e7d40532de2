// sonde_counter_flags: each counter's sticky flags, their enables and its generation.
#include "sonde_model_bank_parts.h"
#include "sonde_regs.h"

enum {
    STICKY = SONDE_COUNTER_FLAGS_THRESHOLD_MASK | SONDE_COUNTER_FLAGS_WRAP_MASK,
    ENABLES = SONDE_COUNTER_FLAGS_IRQ_ENABLE_MASK | SONDE_COUNTER_FLAGS_TRIGGER_ENABLE_MASK,
};

static uint32_t raised4(const struct sonde_bank_registers *now) {
    return (now->values.crossed4 ? SONDE_COUNTER_FLAGS_THRESHOLD_MASK : 0) |
           (now->values.wrapped4 ? SONDE_COUNTER_FLAGS_WRAP_MASK : 0);
}

uint32_t sonde_counter_flags_register4(const struct sonde_bank_registers *now) {
    return now->flags.old4 | raised4(now);
}

// A new crossing wins over a write that clears its flag.
static uint32_t updated4(const struct sonde_bank_registers *now, uint32_t reg_wdata) {
    uint32_t flags = now->flags.old4;
    if (now->regs.reg_flags4) {
        flags = (flags & ~(ENABLES | (reg_wdata & STICKY))) | (reg_wdata & ENABLES);
    }
    flags += (uint32_t)now->values.upper_changed4 << SONDE_COUNTER_FLAGS_GENERATION_LSB;
    return (flags | raised4(now)) & (SONDE_COUNTER_FLAGS_GENERATION_MASK | ENABLES | STICKY);
}

void sonde_counter_flags_step(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                              const struct sonde_model_bank_inputs *in) {
    const struct sonde_counter_sweep *sweep = &now->sweep;
    const struct sonde_counter_flags *q = &now->flags;
    struct sonde_counter_flags *d = &bank->q.flags;

    d->old4 = bank->flags_ram[sweep->word3 >> bank->half_bits];
    d->trigger = d->alerting5_q = false;
    if (sweep->valid_q[4] && sonde_bank_high(bank, sweep->odd4_q)) {
        uint32_t flags = sweep->wiping ? 0 : updated4(now, in->reg_wdata);
        bank->flags_ram[sweep->index4] = flags;
        d->trigger = !sweep->wiping && (q->old4 & SONDE_COUNTER_FLAGS_TRIGGER_ENABLE_MASK) &&
                     raised4(now) != 0;
        d->alerting5_q = (flags & SONDE_COUNTER_FLAGS_IRQ_ENABLE_MASK) && (flags & STICKY);
    }
    d->index5_q = sweep->index4;

    bool clear_alert = now->regs.begin_q && now->regs.at_q == SONDE_AT_ALERT && in->reg_write &&
                       (in->reg_wdata & SONDE_COUNTER_ALERT_PENDING_MASK);
    d->alert = q->alerting5_q || (q->alert && !clear_alert);
    if (q->alerting5_q) {
        d->alert_index = q->index5_q;
    }
    if (in->rst) {
        *d = (struct sonde_counter_flags){0};
    }
}
