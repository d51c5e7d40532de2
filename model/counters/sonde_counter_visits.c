// sonde_counter_values and sonde_counter_flags: what a sweep does to the counter that it visits.
#include "sonde_model_bank_parts.h"

enum {
    STICKY = SONDE_COUNTER_FLAGS_THRESHOLD_MASK | SONDE_COUNTER_FLAGS_WRAP_MASK,
    ENABLES = SONDE_COUNTER_FLAGS_IRQ_ENABLE_MASK | SONDE_COUNTER_FLAGS_TRIGGER_ENABLE_MASK,
};

static void answer(struct sonde_model_bank *bank, uint32_t data) {
    bank->out.reg_done = true;
    bank->out.reg_rdata = data;
}

// Software's read of a 64-bit register is answered when the word with its half passes.
static void offer(struct sonde_model_bank *bank, const struct sonde_visit *visit,
                  uint32_t low_offset, uint64_t value) {
    uint32_t offset = sonde_access_offset(&bank->access);
    bool has_half =
        offset == low_offset ? visit->low_word : offset == low_offset + 4 && visit->high_word;
    if (visit->for_software && !bank->access.write && has_half) {
        answer(bank, sonde_half(value, offset));
    }
}

// Stage 1. It comes before any later capture can take this one's place.
static void take_events(struct sonde_model_bank *bank, struct sonde_visit *visit) {
    struct sonde_model_counter *counter = &bank->counter[visit->index];
    visit->gain = (uint32_t)(counter->captured - counter->accounted);
    counter->accounted = counter->captured;
}

// Stage 2. All arithmetic is modulo 2^64.
static void add_events(struct sonde_model_bank *bank, const struct sonde_visit *visit) {
    struct sonde_model_counter *counter = &bank->counter[visit->index];
    uint64_t value = counter->value + visit->gain;
    uint64_t to_threshold = counter->threshold - counter->value;
    bool crossed = to_threshold != 0 && to_threshold <= visit->gain;
    bool wrapped = value < counter->value;

    bank->found =
        (struct sonde_findings){.value = value,
                                .raised = SONDE_IN_FIELD(crossed, SONDE_COUNTER_FLAGS_THRESHOLD) |
                                          SONDE_IN_FIELD(wrapped, SONDE_COUNTER_FLAGS_WRAP),
                                .new_generation = value >> 32 != counter->value >> 32};
}

// Stage 3. What replaces the value on this edge, in order: the DMA, then software.
static void store(struct sonde_model_bank *bank, const struct sonde_visit *visit,
                  const struct sonde_model_bank_inputs *in) {
    struct sonde_model_counter *counter = &bank->counter[visit->index];
    struct sonde_findings *found = &bank->found;
    const struct sonde_bank_access *access = &bank->access;
    uint64_t written = (uint64_t)access->data << 32 | bank->staged;
    bool loaded = false;

    counter->value = found->value;
    if (visit->for_snapshot && (in->snap_load || in->snap_clear)) {
        counter->value = in->snap_load ? found->dma_value : 0;
        loaded = in->snap_load;
    }
    if (visit->for_software) {
        if (sonde_access_clears(access)) {
            counter->value = 0;
        } else if (sonde_access_writes(access, SONDE_COUNTER_VALUE_HI)) {
            counter->value = written;
            loaded = true;
        } else if (sonde_access_writes(access, SONDE_COUNTER_THRESHOLD_HI)) {
            counter->threshold = written;
        }
    }
    found->new_generation |= loaded || counter->value >> 32 != found->value >> 32;
    bank->stored = *found;
}

// Stage 4. A new crossing wins over a write that clears its flag.
static void update_flags(struct sonde_model_bank *bank, const struct sonde_visit *visit) {
    struct sonde_model_counter *counter = &bank->counter[visit->index];
    const struct sonde_findings *found = &bank->stored;
    const struct sonde_bank_access *access = &bank->access;
    uint32_t flags = counter->flags;

    bank->out.trigger = found->raised != 0 && (flags & SONDE_COUNTER_FLAGS_TRIGGER_ENABLE_MASK);
    if (visit->for_software) {
        uint32_t offset = sonde_access_offset(access);
        if (access->write || offset == SONDE_COUNTER_CLEAR) {
            answer(bank, 0);
        } else if (offset == SONDE_COUNTER_FLAGS) {
            answer(bank, flags | found->raised);
        }
        if (sonde_access_writes(access, SONDE_COUNTER_FLAGS)) {
            flags &= ~(ENABLES | (access->data & STICKY));
            flags |= access->data & ENABLES;
        }
    }
    uint32_t generation =
        SONDE_FIELD_OF(flags, SONDE_COUNTER_FLAGS_GENERATION) + found->new_generation;
    counter->flags = (flags & (ENABLES | STICKY)) | found->raised |
                     SONDE_IN_FIELD(generation, SONDE_COUNTER_FLAGS_GENERATION);
    if ((counter->flags & SONDE_COUNTER_FLAGS_IRQ_ENABLE_MASK) && (counter->flags & STICKY)) {
        bank->alerting = visit->index;
    }
}

void sonde_counter_visits_step(struct sonde_model_bank *bank,
                               const struct sonde_model_bank_inputs *in) {
    struct sonde_visit *stage = bank->sweep.stage;

    if (bank->alerting != SONDE_NOBODY) {
        bank->out.irq = true;
        bank->alert_index = (uint16_t)bank->alerting;
        bank->alerting = SONDE_NOBODY;
    }
    bank->out.trigger = false;
    if (stage[4].high_word) {
        update_flags(bank, &stage[4]);
    }

    offer(bank, &stage[3], SONDE_COUNTER_VALUE_LO, bank->found.value);
    if (stage[3].for_snapshot) {
        bank->found.dma_value |= stage[3].low_word ? in->load_word : in->load_word << 32;
    }
    if (stage[3].high_word) {
        store(bank, &stage[3], in);
    }

    offer(bank, &stage[2], SONDE_COUNTER_THRESHOLD_LO, bank->counter[stage[2].index].threshold);
    if (stage[2].low_word) {
        add_events(bank, &stage[2]);
    }
    if (stage[1].low_word) {
        take_events(bank, &stage[1]);
    }
}
