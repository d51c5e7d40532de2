// sonde_counter_bank alone. The bench plays the DMA, and keeps plain counts.
#include "block.h"

enum { MAX_COUNTERS = 16, SUM = 1, HISTORY = 4 };

static struct {
    struct sonde_model_bank_inputs ports;
    uint32_t event_lines[MAX_COUNTERS + 1];
} pins;
static struct sonde_model_bank_inputs *const in = &pins.ports;
static const struct sonde_model_bank_outputs *const out = &expected.bank;
static struct sonde_model_params params;
static struct sonde_model_bank *model;
static bool counting;
// The events up to and including each recent cycle, and what to add to get a counter's value.
static uint64_t total[HISTORY][MAX_COUNTERS], offset[MAX_COUNTERS];

static void describe(void) {
    params = *tb_params();
    params.axi_data_width = tb_parameter("WORD_WIDTH");
    // One line of a byte for each counter.
    CHECK(params.counters <= MAX_COUNTERS && params.events_per_counter == 1 &&
          params.inc_width == 8);
    unsigned index_bits = (unsigned)__builtin_ctz(params.counters);
    BLOCK_DESCRIBE(bank, *in, &params, 15);
    TB_INPUT(pins, event_lines, 8 * params.counters);
    TB_INPUT(*in, freeze, 1);
    TB_INPUT(*in, snap_valid, 1);
    TB_INPUT(*in, snap_first, index_bits);
    TB_INPUT(*in, snap_count, index_bits + 1);
    TB_INPUT(*in, snap_clear, 1);
    TB_INPUT(*in, snap_load, 1);
    TB_INPUT(*in, load_word, params.axi_data_width);
}

static void start(void) {
    model = sonde_model_bank_create(&params);
    CHECK(model != NULL);
    in->event_lines = pins.event_lines;
}

static void check(const void *rtl) {
    bool word_announced = out->word_next;
    expected.bank = *sonde_model_bank_outputs(model);
    block_compare(rtl);
    CHECK(tb_now() <= 1 || out->word_valid == word_announced);
    sonde_model_bank_step(model, in);
    for (unsigned c = 0; c < params.counters; c++) {
        uint64_t events = in->freeze ? 0 : ((const uint8_t *)pins.event_lines)[c];
        total[tb_now() % HISTORY][c] = total[(tb_now() - 1) % HISTORY][c] + events;
    }
}

static void drive(void) {
    in->rst = false;
    in->load_word = tb_random() >> (64 - params.axi_data_width);
    if (counting) {
        tb_random_fill(pins.event_lines, params.counters);
        in->freeze = tb_chance(1, 8);
    }
}

const struct tb_bench tb_bench = {.module = "sonde_counter_bank",
                                  .clock = "clk",
                                  .inputs = &pins,
                                  .expected = &expected,
                                  .expected_bytes = sizeof expected,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

static void check_counter(unsigned counter, uint64_t events) {
    uint64_t value = 0;
    uint64_t loaded = 0;
    for (unsigned bit = 0; bit < 64; bit += params.axi_data_width) {
        tb_wait(1);
        CHECK(out->word_valid);
        value |= out->word << bit;
        loaded |= in->load_word << bit;
    }
    CHECK_EQ(value, events + offset[counter]);
    if (in->snap_load || in->snap_clear) {
        offset[counter] = (in->snap_load ? loaded : 0) - events;
    }
}

static void snapshot(void) {
    in->snap_valid = true;
    tb_wait(1);
    TB_AWAIT(out->snap_ready, 1000);
    in->snap_valid = false;
    in->snap_first = (uint16_t)tb_below(params.counters);
    in->snap_count = (uint16_t)tb_between(1, params.counters - in->snap_first);
    in->snap_load = tb_chance(1, 4);
    in->snap_clear = !in->snap_load && tb_chance(1, 4);

    TB_AWAIT(out->snap_taken, 16);
    uint64_t taken = tb_now() - 1;
    uint64_t events[MAX_COUNTERS] = {0};
    for (unsigned c = 0; c < params.counters; c++) {
        events[c] = total[(taken - 2) % HISTORY][c];
    }
    TB_AWAIT(out->word_next, 1000);
    for (unsigned c = in->snap_first; c < in->snap_first + in->snap_count; c++) {
        check_counter(c, events[c]);
    }
    CHECK(!out->word_next);
}

TB_SCENARIO(bank_streams_clears_and_loads_the_counts_of_one_edge, .icarus = TB_EVERY) {
    for (unsigned c = 0; c < params.counters; c++) {
        block_write(SONDE_COUNTER + c * SONDE_COUNTER_STRIDE + SONDE_COUNTER_CONFIG, SUM);
    }
    block_write(SONDE_COUNTER_CONTROL, SONDE_COUNTER_CONTROL_RUN_MASK);
    counting = true;
    for (unsigned i = 0; i < 100; i++) {
        tb_wait(tb_chance(1, 2) ? 0 : tb_below(4 * params.counters));
        snapshot();
    }
}
