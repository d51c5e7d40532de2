// sonde_counter_regs: the bank's registers. An access to a value, a threshold or the flags goes on
// in sonde_counter_visits.c when the sweep comes by.
#include "sonde_model_bank_parts.h"

// Cycles after an access to CONFIG has started.
enum { CONFIG_APPLIES = 2, CONFIG_ANSWERS = 4 };

static void answer(struct sonde_model_bank *bank, uint32_t data) {
    bank->out.reg_done = true;
    bank->out.reg_rdata = data;
    bank->access.phase = SONDE_ACCESS_NONE;
}

static void refuse(struct sonde_model_bank *bank) {
    answer(bank, 0);
    bank->out.reg_error = true;
}

static void start_bank_register(struct sonde_model_bank *bank) {
    const struct sonde_bank_access *access = &bank->access;
    switch (access->address) {
    case SONDE_COUNTER_CONTROL:
        answer(bank, SONDE_IN_FIELD(bank->run, SONDE_COUNTER_CONTROL_RUN));
        if (access->write) {
            bank->run = access->data & SONDE_COUNTER_CONTROL_RUN_MASK;
        }
        break;
    case SONDE_COUNTER_ALERT:
        answer(bank, SONDE_IN_FIELD(bank->out.irq, SONDE_COUNTER_ALERT_PENDING) |
                         SONDE_IN_FIELD(bank->alert_index, SONDE_COUNTER_ALERT_INDEX));
        if (access->write && (access->data & SONDE_COUNTER_ALERT_PENDING_MASK)) {
            bank->out.irq = false;
        }
        break;
    default:
        refuse(bank);
        break;
    }
}

// Plain counters read 0 for these registers, and ignore writes.
static bool needs_thresholds_or_loads(const struct sonde_bank_access *access) {
    uint32_t offset = sonde_access_offset(access);
    return offset <= SONDE_COUNTER_VALUE_HI
               ? access->write
               : offset <= SONDE_COUNTER_THRESHOLD_HI || offset == SONDE_COUNTER_FLAGS;
}

static bool is_valid_config(const struct sonde_model_bank *bank, uint32_t config) {
    return SONDE_FIELD_OF(config, SONDE_COUNTER_CONFIG_LINE) < bank->events_per_counter &&
           (!bank->plain ||
            SONDE_FIELD_OF(config, SONDE_COUNTER_CONFIG_MODE) <= SONDE_COUNTER_MODE_HIGH);
}

static void start_counter_register(struct sonde_model_bank *bank) {
    struct sonde_bank_access *access = &bank->access;
    unsigned index = sonde_access_index(access);
    if (bank->plain && needs_thresholds_or_loads(access)) {
        answer(bank, 0);
        return;
    }
    switch (sonde_access_offset(access)) {
    case SONDE_COUNTER_VALUE_LO:
    case SONDE_COUNTER_THRESHOLD_LO:
        access->phase = SONDE_ACCESS_STARTED;
        if (access->write) {
            bank->staged = access->data;
            answer(bank, 0);
        }
        break;
    case SONDE_COUNTER_VALUE_HI:
    case SONDE_COUNTER_THRESHOLD_HI:
    case SONDE_COUNTER_FLAGS:
    case SONDE_COUNTER_CLEAR:
        access->phase = SONDE_ACCESS_STARTED;
        break;
    case SONDE_COUNTER_CONFIG:
        access->phase = SONDE_ACCESS_CONFIGURING;
        access->old_config = bank->counter[index].config;
        sonde_counter_track_input(bank, index);
        if (access->write && !is_valid_config(bank, access->data)) {
            refuse(bank);
        }
        break;
    default: // the other half of the 8 bytes of CLEAR
        if (access->write) {
            refuse(bank);
        } else {
            answer(bank, 0);
        }
        break;
    }
}

static void configure(struct sonde_model_bank *bank, const struct sonde_model_bank_inputs *in) {
    struct sonde_bank_access *access = &bank->access;
    unsigned index = sonde_access_index(access);
    struct sonde_model_counter *counter = &bank->counter[index];

    access->config_cycle++;
    if (access->write && access->config_cycle == CONFIG_APPLIES) {
        counter->config =
            access->data & (SONDE_COUNTER_CONFIG_LINE_MASK | SONDE_COUNTER_CONFIG_MODE_MASK);
        bank->configuring = true;
    }

    // The bank reports one change a cycle, so this one waits for a load to pass.
    bool was_off =
        SONDE_FIELD_OF(access->old_config, SONDE_COUNTER_CONFIG_MODE) == SONDE_COUNTER_MODE_OFF;
    bool changes = !was_off && counter->config != access->old_config;
    bool waits = changes && in->snap_load && sonde_counter_sweep_range_ahead(bank);
    if (access->config_cycle >= CONFIG_ANSWERS && !waits) {
        answer(bank, access->old_config);
        bank->out.reg_configured = changes;
    }
}

void sonde_counter_regs_step(struct sonde_model_bank *bank,
                             const struct sonde_model_bank_inputs *in) {
    struct sonde_bank_access *access = &bank->access;
    if (in->reg_start) {
        *access = (struct sonde_bank_access){.phase = SONDE_ACCESS_DEFERRED,
                                             .address = 4U * in->reg_addr,
                                             .data = in->reg_wdata,
                                             .write = in->reg_write};
    }
    switch (access->phase) {
    case SONDE_ACCESS_DEFERRED:
        if (!bank->sweep.wiping) {
            access->phase = SONDE_ACCESS_STARTING;
        }
        break;
    case SONDE_ACCESS_STARTING:
        if (access->address >= SONDE_COUNTER && sonde_access_index(access) < bank->counters) {
            start_counter_register(bank);
        } else {
            start_bank_register(bank);
        }
        break;
    case SONDE_ACCESS_STARTED:
        access->phase = SONDE_ACCESS_BEFORE_SWEEP;
        break;
    case SONDE_ACCESS_CONFIGURING:
        configure(bank, in);
        break;
    default:
        break;
    }
}
