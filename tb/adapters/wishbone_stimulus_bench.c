// The Wishbone stimulus port in lockstep, as a core on a shared bus sees it.
#include "adapter_signals.h"
#include "sonde_stimulus.h"
#include "sonde_wishbone_adapters.h"
#include "stimulus_firmware.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

enum { USUAL_CYCLES = 6, DEFAULT_TIMEOUT = 64 };

static struct sonde_wishbone_stimulus model;
static struct {
    struct sonde_wishbone_stimulus_inputs port;
    uint32_t skips[2];
} pins;
static struct sonde_wishbone_stimulus_inputs *const in = &pins.port;
static struct sonde_wishbone_stimulus_outputs out;

static unsigned percent_ready = 50;

static void describe(void) {
    TB_INPUT(*in, aresetn, 1);
    TB_INPUT(*in, trace_ready, 1);
    TB_INPUT(*in, s_wb_cyc, 1);
    TB_INPUT(*in, s_wb_stb, 1);
    TB_INPUT(*in, s_wb_we, 1);
    TB_INPUT(*in, s_wb_adr, 26);
    TB_INPUT(*in, s_wb_dat_w, 32);
    TB_INPUT(*in, s_wb_sel, 4);
    TB_OUTPUT(out, s_wb_stall, 1);
    TB_OUTPUT(out, s_wb_ack, 1);
    TB_OUTPUT(out, s_wb_err, 1);
    TB_OUTPUT(out, s_wb_dat_r, 32, TB_WHILE(out.s_wb_stall));
    declare_source(&out.source);
    declare_skip("port.g_timeout", "given_up_q", &pins.skips[0], 32);
    declare_skip("port.g_timeout", "stood_in_q", &pins.skips[1], 32);
}

static unsigned store(uint32_t word, uint32_t data, uint8_t lanes);

// The set `default` leaves TIMEOUT out, so that the module's own default is what is tested.
static void start(void) {
    firmware_begin(store);
    model.bridge.classic = tb_parameter("CLASSIC");
    model.port.trace_payload_words = tb_parameter("TRACE_PAYLOAD_WORDS");
    model.port.stack_words = tb_parameter("STACK_WORDS");
    model.port.timeout = tb_parameter("TIMEOUT") ? tb_parameter("TIMEOUT") : DEFAULT_TIMEOUT;
}

static void check(const void *rtl) {
    sonde_wishbone_stimulus_outputs(&model, &out);
    tb_compare(rtl);
    sonde_wishbone_stimulus_step(&model, in);
    pins.skips[0] = pins.skips[1] = 0;
    if (in->aresetn && out.source.trace_valid && in->trace_ready)
        firmware_see(&out.source);
}

static void drive(void) {
    in->trace_ready = tb_chance(percent_ready, 100);
}

const struct tb_bench tb_bench = {.module = "sonde_wishbone_stimulus",
                                  .clock = "aclk",
                                  .inputs = &pins,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

static void request(bool write, uint32_t word, uint32_t data, uint8_t lanes) {
    *in = (struct sonde_wishbone_stimulus_inputs){.aresetn = true,
                                                  .s_wb_cyc = true,
                                                  .s_wb_stb = true,
                                                  .s_wb_we = write,
                                                  .s_wb_adr = 4 * word,
                                                  .s_wb_dat_w = data,
                                                  .s_wb_sel = lanes};
}

// Returns the cycles for which it held the bus. Half of the accesses are pipelined, if allowed.
static unsigned bus_access(bool write, uint32_t word, uint32_t data, uint8_t lanes) {
    bool pipelined = !model.bridge.classic && tb_chance(1, 2);
    request(write, word, data, lanes);
    unsigned cycles = 0;
    do {
        CHECK_MSG(++cycles < 1000, "an access holds the bus");
        tb_wait(1);
        if (pipelined && in->s_wb_stb && !out.s_wb_stall) {
            in->s_wb_stb = false;
            in->s_wb_adr = tb_below(1U << 26);
            in->s_wb_dat_w = (uint32_t)tb_random();
        }
    } while (!out.s_wb_ack && !out.s_wb_err);
    in->s_wb_cyc = in->s_wb_stb = false;
    return cycles;
}

static unsigned store(uint32_t word, uint32_t data, uint8_t lanes) {
    bus_access(true, word, data, lanes);
    CHECK(out.s_wb_ack != out.s_wb_err);
    return out.s_wb_ack ? OKAY : SLVERR;
}

static uint32_t read_word(uint32_t word) {
    bus_access(false, word, (uint32_t)tb_random(), ALL_BYTES);
    CHECK(out.s_wb_ack == (word < 2) && out.s_wb_err == (word >= 2));
    return out.s_wb_dat_r;
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(stores_become_events_and_narrow_ones_get_err) {
    emit_for(50000, (struct habits){.nesting = 1, .interrupts = 20, .narrow_stores = true});
}

SCENARIO(stores_through_a_64_bit_converter_arrive_once) {
    emit_for(20000, (struct habits){.nesting = 1, .interrupts = 20, .converter = true});
}

SCENARIO(nesting_reaches_the_stated_depth) {
    check_stated_depth();
}

SCENARIO(unfinished_events_leave_no_trace) {
    check_unfinished_events();
}

SCENARIO(invalid_lengths_pass_on_and_spare_the_stack) {
    check_invalid_lengths();
}

SCENARIO(stack_keeps_its_newest_words_at_every_level) {
    check_stack_at_every_level();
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
    CHECK_EQ(taken.out_of_range, STORES);
    emit((struct habits){0});
}

// Holds a store of one word for so many cycles, or until it is answered.
static void hold_store(uint32_t data, unsigned cycles) {
    request(true, 1, data, ALL_BYTES);
    do
        tb_wait(1);
    while (--cycles > 0 && !out.s_wb_ack);
}

SCENARIO(an_event_is_taken_or_given_up_but_never_both) {
    unsigned given_up = 0;
    for (unsigned stalled = 1; stalled <= USUAL_CYCLES + model.port.timeout; stalled++) {
        unsigned before = taken.events;
        percent_ready = 0;
        hold_store(stalled, stalled);
        percent_ready = 100;
        TB_AWAIT(out.s_wb_ack, USUAL_CYCLES);
        in->s_wb_cyc = in->s_wb_stb = false;
        tb_wait(USUAL_CYCLES);
        CHECK_EQ(taken.events - before, 1);
        bool in_time = stalled < USUAL_CYCLES + model.port.timeout - 2;
        CHECK_EQ(taken.latest.trace_length == 1, in_time);
        given_up += !in_time;
        CHECK_EQ(read_word(0), given_up);
    }
}

SCENARIO(a_store_that_the_master_gives_up_is_emitted_but_not_answered) {
    for (uint64_t n = 0; n < tb_scaled(200) + 10; n++) {
        unsigned before = taken.events;
        uint32_t data = (uint32_t)tb_random();
        percent_ready = 0;
        hold_store(data, tb_between(2, 12));
        in->s_wb_cyc = tb_chance(1, 2);
        in->s_wb_stb = !in->s_wb_cyc && tb_chance(1, 2);
        for (unsigned cycles = tb_between(1, 4); cycles > 0; cycles--)
            tb_wait(1);
        percent_ready = 50;
        in->s_wb_cyc = true;
        in->s_wb_stb = false;
        while (out.s_wb_stall) {
            tb_wait(1);
            CHECK(!out.s_wb_ack && !out.s_wb_err);
        }
        CHECK(taken.events - before == 1 && taken.latest.trace_payload[0] == data);
        emit((struct habits){0});
    }
}

// Moves the port's count of events that it gave up, as if Sonde had taken their stand-ins.
static void skip_given_up(uint32_t amount) {
    pins.skips[0] = pins.skips[1] = amount;
    model.port.given_up += amount;
    model.port.stood_in += amount;
    tb_wait(1);
}

TB_SCENARIO(count_of_given_up_events_carries_into_every_bit, .verilator = TB_EVERY,
            .icarus = TB_EVERY, .needs = TB_SKIPS) {
    uint32_t count = read_word(0);
    CHECK_EQ(count, 0);
    for (unsigned round = 0; round < 32 + tb_scaled(96); round++) {
        uint32_t before_carry = (uint32_t)tb_random() | UINT32_MAX >> round % 32;
        unsigned stores = tb_between(1, 3), before = taken.out_of_range;
        skip_given_up(before_carry - count);
        count = before_carry + stores;
        percent_ready = 0;
        for (unsigned i = 0; i < stores; i++)
            store_expecting(1, i, 0);
        CHECK_EQ(read_word(0), count);
        CHECK_EQ(read_word(1), 0);
        CHECK_EQ(read_word(2U << round % 23), 0);
        percent_ready = 50;
        tb_wait(50);
        CHECK_EQ(taken.out_of_range - before, stores);
    }
}

SCENARIO(reset_in_any_cycle_ends_the_access_and_empties_the_port) {
    for (unsigned round = 0; round < 48; round++) {
        store_expecting(SONDE_STIMULUS_STAGE, 0, 0);
        percent_ready = 0;
        store_expecting(1, 0, 0);
        percent_ready = 50;
        in->s_wb_cyc = in->s_wb_stb = true;
        in->s_wb_we = round % 3 != 0;
        in->s_wb_adr = round % 2 == 0 ? 4 : 4 * 3;
        in->s_wb_sel = tb_chance(1, 4) ? 1 : ALL_BYTES;
        tb_wait(round / 6);
        in->aresetn = false;
        tb_wait(1);
        in->aresetn = true;
        in->s_wb_cyc = in->s_wb_stb = false;
        for (unsigned i = 0; i < 8; i++) {
            tb_wait(1);
            CHECK(!out.s_wb_ack && !out.s_wb_err && !out.source.trace_valid);
        }
        CHECK_EQ(read_word(0), 0);
        store_expecting(2, 0, 1);
        CHECK(taken.latest.trace_length > SONDE_STIMULUS_MAX_WORDS);
    }
}
