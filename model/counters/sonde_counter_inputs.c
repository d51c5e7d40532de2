// sonde_counter_inputs: what each counter adds in each cycle.
#include "sonde_model_bank_parts.h"

// What a mode adds: the line's value, or a 1 by what the line was and whether it is high. A table,
// because branches on random lines would take most of the model's time. Other modes add nothing.
static const struct mode {
    uint8_t value_mask;
    uint8_t one[SONDE_LEVELS][2];
} modes[1 << SONDE_COUNTER_CONFIG_MODE_WIDTH] = {
    [SONDE_COUNTER_MODE_SUM] = {.value_mask = UINT8_MAX},
    [SONDE_COUNTER_MODE_HIGH] = {.one = {{0, 1}, {0, 1}, {0, 1}}},
    [SONDE_COUNTER_MODE_LOW] = {.one = {{1, 0}, {1, 0}, {1, 0}}},
    [SONDE_COUNTER_MODE_RISE] = {.one[SONDE_WAS_LOW] = {0, 1}},
    [SONDE_COUNTER_MODE_FALL] = {.one[SONDE_WAS_HIGH] = {1, 0}},
};

void sonde_counter_inputs_step(struct sonde_model_bank *bank, const uint32_t *event_lines) {
    const uint32_t line_mask = (uint32_t)sonde_mask(bank->inc_width);
    const uint8_t counted_mask = bank->counting ? UINT8_MAX : 0;
    const struct sonde_counter_input *end = bank->input + bank->configured;
    for (struct sonde_counter_input *input = bank->input; input < end; input++) {
        const struct mode *mode = &modes[input->mode];
        const uint32_t *word = &event_lines[input->line_bit / 32];
        uint64_t pair = word[0] | (uint64_t)word[1] << 32;
        uint32_t value = (uint32_t)(pair >> input->line_bit % 32) & line_mask;
        bool high = value != 0;

        input->events += input->increment & counted_mask;
        input->increment = (uint8_t)((value & mode->value_mask) + mode->one[input->was][high]);
        input->was = high ? SONDE_WAS_HIGH : SONDE_WAS_LOW;
    }
}

static uint32_t line_bit(const struct sonde_model_bank *bank, unsigned index, unsigned line) {
    return (index * bank->events_per_counter + line) * bank->inc_width;
}

void sonde_counter_configure_input(struct sonde_model_bank *bank, unsigned index, uint32_t config) {
    struct sonde_counter_input *input = &bank->input[index];
    uint32_t bit = line_bit(bank, index, SONDE_FIELD_OF(config, SONDE_COUNTER_CONFIG_LINE));
    if (bit != input->line_bit) {
        input->was = SONDE_WAS_ANOTHER_LINE;
    }
    input->line_bit = bit;
    input->mode = SONDE_FIELD_OF(config, SONDE_COUNTER_CONFIG_MODE);
}

void sonde_counter_track_input(struct sonde_model_bank *bank, unsigned index) {
    for (; bank->configured <= index; bank->configured++) {
        bank->input[bank->configured].line_bit = line_bit(bank, bank->configured, 0);
    }
}
