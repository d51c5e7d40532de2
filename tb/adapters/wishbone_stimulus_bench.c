// The Wishbone stimulus port in lockstep. Its two parts have benches of their own; this one checks
// what a core on a shared bus sees of the whole.
#include "adapter_signals.h"
#include "sonde_stimulus.h"
#include "sonde_wishbone_adapters.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

enum { ALL_BYTES = 15, USUAL_CYCLES = 6, DEFAULT_TIMEOUT = 64 };

static struct sonde_wishbone_stimulus model;
static struct sonde_wishbone_stimulus_inputs in;
static struct sonde_wishbone_stimulus_outputs out;

static struct sonde_source_outputs taken; // the latest event
static unsigned events_taken, out_of_range_taken, percent_ready = 50;

static void describe(void) {
    TB_INPUT(in, aresetn, 1);
    TB_INPUT(in, trace_ready, 1);
    TB_INPUT(in, s_wb_cyc, 1);
    TB_INPUT(in, s_wb_stb, 1);
    TB_INPUT(in, s_wb_we, 1);
    TB_INPUT(in, s_wb_adr, 26);
    TB_INPUT(in, s_wb_dat_w, 32);
    TB_INPUT(in, s_wb_sel, 4);
    TB_OUTPUT(out, s_wb_stall, 1);
    TB_OUTPUT(out, s_wb_ack, 1);
    TB_OUTPUT(out, s_wb_err, 1);
    TB_OUTPUT(out, s_wb_dat_r, 32, TB_WHILE(out.s_wb_stall));
    declare_source(&out.source);
}

// The set `default` leaves TIMEOUT out, so that the module's own default is what is tested.
static void start(void) {
    model.bridge.classic = tb_parameter("CLASSIC");
    model.port.trace_payload_words = tb_parameter("TRACE_PAYLOAD_WORDS");
    model.port.stack_words = tb_parameter("STACK_WORDS");
    model.port.timeout = tb_parameter("TIMEOUT") ? tb_parameter("TIMEOUT") : DEFAULT_TIMEOUT;
}

static void check(const void *rtl) {
    sonde_wishbone_stimulus_outputs(&model, &out);
    tb_compare(rtl);
    sonde_wishbone_stimulus_step(&model, &in);
    if (out.source.trace_valid && in.trace_ready) {
        taken = out.source;
        events_taken++;
        out_of_range_taken += taken.trace_length > SONDE_STIMULUS_MAX_WORDS;
    }
}

static void drive(void) {
    in.trace_ready = tb_chance(percent_ready, 100);
}

const struct tb_bench tb_bench = {.module = "sonde_wishbone_stimulus",
                                  .clock = "aclk",
                                  .inputs = &in,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

// Returns the cycles for which it held the bus. Half of the accesses are pipelined, if allowed.
static unsigned bus_access(bool write, uint32_t word, uint32_t data, uint8_t lanes) {
    bool pipelined = !model.bridge.classic && tb_chance(1, 2);
    in = (struct sonde_wishbone_stimulus_inputs){.aresetn = true,
                                                 .s_wb_cyc = true,
                                                 .s_wb_stb = true,
                                                 .s_wb_we = write,
                                                 .s_wb_adr = 4 * word,
                                                 .s_wb_dat_w = data,
                                                 .s_wb_sel = lanes};
    unsigned cycles = 0;
    do {
        CHECK_MSG(++cycles < 1000, "an access holds the bus");
        tb_wait(1);
        if (pipelined && in.s_wb_stb && !out.s_wb_stall) {
            in.s_wb_stb = false;
            in.s_wb_adr = tb_below(1U << 26);
            in.s_wb_dat_w = (uint32_t)tb_random();
        }
    } while (!out.s_wb_ack && !out.s_wb_err);
    in.s_wb_cyc = in.s_wb_stb = false;
    return cycles;
}

static void emit_and_check(void) {
    uint32_t channel = tb_below(256), event_class = tb_below(16), id = tb_below(256), words[8];
    uint32_t event = SONDE_STIMULUS_WORD(channel, event_class, id, 0);
    unsigned length = tb_between(1, model.port.trace_payload_words), before = events_taken;
    tb_random_fill(words, sizeof words);
    for (unsigned i = 0; i < length; i++) {
        CHECK_EQ(events_taken, before);
        bus_access(true, event + (i + 1 < length ? SONDE_STIMULUS_STAGE : length), words[i],
                   ALL_BYTES);
        CHECK(out.s_wb_ack);
    }
    CHECK_EQ(events_taken, before + 1);
    CHECK(taken.trace_channel == channel && taken.trace_class == event_class);
    CHECK(taken.trace_id == id && taken.trace_length == length);
    for (unsigned i = 0; i < length; i++)
        CHECK_EQ(taken.trace_payload[i], words[i]);
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(stores_become_events_and_narrow_ones_get_err) {
    for (uint64_t left = tb_scaled(2000); left > 0; left--) {
        emit_and_check();
        unsigned before = events_taken;
        bus_access(true, 1, 0, (uint8_t)tb_between(1, 14));
        CHECK(out.s_wb_err && events_taken == before);
    }
}

// Sonde makes room only once the store has left the bus, as when its memory port shares that bus.
SCENARIO(a_stalled_store_frees_the_bus_and_is_counted) {
    enum { STORES = 5 };
    percent_ready = 100;
    CHECK_EQ(bus_access(true, 1, 0, ALL_BYTES), USUAL_CYCLES);
    percent_ready = 0;
    for (unsigned i = 0; i < STORES; i++) {
        CHECK_EQ(bus_access(true, 1, i, ALL_BYTES), USUAL_CYCLES + model.port.timeout);
        CHECK(out.s_wb_ack);
    }
    bus_access(false, 0, 0, ALL_BYTES);
    CHECK(out.s_wb_ack && out.s_wb_dat_r == STORES);
    percent_ready = 100;
    tb_wait(20);
    CHECK_EQ(out_of_range_taken, STORES);
    emit_and_check();
}
