// Every sonde_counter_input, and the sonde_chain that they feed.
#include "sonde_model_bank_parts.h"
#include "sonde_regs.h"

enum { OFF, SUM, HIGH, LOW, RISE, FALL, MODES = 8 };

// What a mode adds: these bits of the line, and a 1 by [was high][is high]. A table, because
// branches on random lines would take most of the model's time.
static const struct mode {
    uint32_t line_mask;
    uint8_t one[2][2];
} modes[MODES] = {
    [SUM] = {.line_mask = UINT32_MAX},  [HIGH] = {.one = {{0, 1}, {0, 1}}},
    [LOW] = {.one = {{1, 0}, {1, 0}}},  [RISE] = {.one = {{0, 1}, {0, 0}}},
    [FALL] = {.one = {{0, 0}, {1, 0}}},
};

static uint32_t line_position(const struct sonde_model_bank *bank, unsigned counter,
                              unsigned line) {
    return (counter * bank->events_per_counter + line) * bank->inc_width;
}

static void count(struct sonde_model_bank *bank, bool counting, const uint32_t *event_lines) {
    const uint32_t value_mask = (uint32_t)sonde_mask(bank->inc_width);
    const uint32_t counted_mask = counting ? UINT32_MAX : 0;
    const struct sonde_counter_input *end = bank->input + bank->configured;
    for (struct sonde_counter_input *input = bank->input; input < end; input++) {
        const struct mode *mode = &modes[input->rule_q];
        const uint32_t *word = &event_lines[input->line_q / 32];
        uint64_t pair = word[0] | (uint64_t)word[1] << 32;
        uint32_t value = (uint32_t)(pair >> input->line_q % 32) & value_mask;
        bool high = value != 0;

        input->low_q += input->increment & counted_mask;
        input->increment = (uint8_t)(value & mode->line_mask) | mode->one[input->was_high_q][high];
        input->was_high_q = high;
    }
}

void sonde_counter_input_step(struct sonde_model_bank *bank, const struct sonde_bank_registers *now,
                              const struct sonde_model_bank_inputs *in) {
    unsigned index = sonde_bank_index(bank, in);
    for (; now->regs.configure && bank->configured <= index; bank->configured++) {
        bank->input[bank->configured].line_q = line_position(bank, bank->configured, 0);
    }
    if (now->sweep.capture) {
        for (unsigned c = 0; c < bank->counters; c++) {
            bank->link_q[c] = bank->input[c].low_q;
        }
    }
    count(bank, now->counting_q, in->event_lines);

    if (in->rst) {
        memset(bank->input, 0, bank->configured * sizeof *bank->input);
        bank->configured = 0;
    } else if (now->regs.configure) {
        unsigned line =
            (in->reg_wdata & SONDE_COUNTER_CONFIG_LINE_MASK) >> SONDE_COUNTER_CONFIG_LINE_LSB;
        bank->input[index].line_q = line_position(bank, index, line);
        bank->input[index].rule_q = now->regs.new_rule;
    }
}
