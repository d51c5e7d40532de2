// The stimulus port in lockstep, driven by a core that is interrupted between any two stores.
#include "adapter_signals.h"
#include "sonde_stimulus.h"
#include "stimulus_firmware.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

static struct sonde_stimulus model;
static struct {
    struct sonde_stimulus_inputs port;
    uint8_t s_axil_awprot, s_axil_arprot;
} pins;
static struct sonde_stimulus_inputs *const in = &pins.port;
static struct sonde_stimulus_outputs out;

static unsigned open_reads;
static bool read_accepted, source_full;
static uint32_t read_address, given_up; // the latest read's address, and the latest count read

static void describe(void) {
    TB_INPUT(*in, aresetn, 1);
    TB_INPUT(*in, trace_ready, 1);
    TB_INPUT(*in, s_axil_awaddr, 26);
    TB_INPUT(pins, s_axil_awprot, 3);
    TB_INPUT(*in, s_axil_awvalid, 1);
    TB_INPUT(*in, s_axil_wdata, 32);
    TB_INPUT(*in, s_axil_wstrb, 4);
    TB_INPUT(*in, s_axil_wvalid, 1);
    TB_INPUT(*in, s_axil_bready, 1);
    TB_INPUT(*in, s_axil_araddr, 26);
    TB_INPUT(pins, s_axil_arprot, 3);
    TB_INPUT(*in, s_axil_arvalid, 1);
    TB_INPUT(*in, s_axil_rready, 1);
    TB_OUTPUT(out, s_axil_awready, 1);
    TB_OUTPUT(out, s_axil_wready, 1);
    TB_OUTPUT(out, s_axil_bvalid, 1);
    TB_OUTPUT(out, s_axil_bresp, 2, TB_WHILE(out.s_axil_bvalid));
    TB_OUTPUT(out, s_axil_arready, 1);
    TB_OUTPUT(out, s_axil_rvalid, 1);
    TB_OUTPUT(out, s_axil_rresp, 2, TB_WHILE(out.s_axil_rvalid));
    TB_OUTPUT(out, s_axil_rdata, 32, TB_WHILE(out.s_axil_rvalid));
    declare_source(&out.source);
}

static unsigned store(uint32_t word, uint32_t data, uint8_t strobes);

static void start(void) {
    firmware_begin(store);
    model.trace_payload_words = tb_parameter("TRACE_PAYLOAD_WORDS");
    model.stack_words = tb_parameter("STACK_WORDS");
    model.timeout = tb_parameter("TIMEOUT");
}

// Reads go on beside every scenario. Each is answered once, in the next cycle. Only a port with a
// timeout has anything to read.
static void check_reads(void) {
    CHECK_EQ(out.s_axil_rvalid, open_reads);
    if (out.s_axil_rvalid) {
        CHECK_EQ(out.s_axil_rresp, model.timeout > 0 && read_address < 8 ? OKAY : SLVERR);
        if (model.timeout > 0 && read_address < 4)
            given_up = out.s_axil_rdata;
        else
            CHECK_EQ(out.s_axil_rdata, 0);
    }
    read_accepted = in->s_axil_arvalid && out.s_axil_arready;
    if (read_accepted)
        read_address = in->s_axil_araddr;
    open_reads += read_accepted - (out.s_axil_rvalid && in->s_axil_rready);
    if (!in->aresetn)
        open_reads = 0;
}

static void check(const void *rtl) {
    sonde_stimulus_outputs(&model, &out);
    tb_compare(rtl);
    sonde_stimulus_step(&model, in);
    check_reads();
    if (in->aresetn && out.source.trace_valid && in->trace_ready)
        firmware_see(&out.source);
}

static void drive(void) {
    in->trace_ready = !source_full && tb_chance(1, 2);
    in->s_axil_rready = tb_chance(1, 2);
    if (!in->s_axil_arvalid || read_accepted) {
        in->s_axil_arvalid = tb_chance(1, 4);
        in->s_axil_araddr = tb_below(tb_chance(1, 2) ? 12 : 1U << 26);
    }
}

const struct tb_bench tb_bench = {.module = "sonde_stimulus",
                                  .clock = "aclk",
                                  .inputs = &pins,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

// Address and data come in either order, with noise on a channel that is not valid.
static unsigned store(uint32_t word, uint32_t data, uint8_t strobes) {
    bool address_sent = false, data_sent = false, answering = false;
    in->aresetn = true;
    for (unsigned cycles = 0;; cycles++) {
        CHECK_MSG(cycles < 200, "a store got no response");
        in->s_axil_awvalid = !address_sent && (in->s_axil_awvalid || tb_chance(2, 3));
        in->s_axil_wvalid = !data_sent && (in->s_axil_wvalid || tb_chance(2, 3));
        in->s_axil_awaddr = in->s_axil_awvalid ? 4 * word : tb_below(1U << 26);
        in->s_axil_wdata = in->s_axil_wvalid ? data : (uint32_t)tb_random();
        in->s_axil_wstrb = in->s_axil_wvalid ? strobes : (uint8_t)tb_below(16);
        in->s_axil_bready = tb_chance(2, 3);
        tb_wait(1);
        CHECK(out.s_axil_bvalid ? address_sent && data_sent : !answering);
        answering = out.s_axil_bvalid;
        if (answering && in->s_axil_bready)
            return out.s_axil_bresp;
        address_sent |= in->s_axil_awvalid && out.s_axil_awready;
        data_sent |= in->s_axil_wvalid && out.s_axil_wready;
    }
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(stores_become_events_before_their_response) {
    emit_for(100000, (struct habits){0});
}

SCENARIO(nested_handlers_corrupt_no_event) {
    check_nested_handlers();
}

SCENARIO(nesting_reaches_the_stated_depth) {
    check_stated_depth();
}

SCENARIO(deeper_nesting_marks_events_and_corrupts_none) {
    check_deeper_nesting();
}

SCENARIO(stack_keeps_its_newest_words_at_every_level) {
    check_stack_at_every_level();
}

SCENARIO(unfinished_events_leave_no_trace) {
    check_unfinished_events();
}

SCENARIO(narrow_stores_are_refused_and_change_nothing) {
    emit_for(50000, (struct habits){.nesting = 1, .interrupts = 20, .narrow_stores = true});
}

SCENARIO(stores_through_a_64_bit_converter_arrive_once) {
    emit_for(50000, (struct habits){.nesting = 1, .interrupts = 20, .converter = true});
}

// Sonde makes room only once the store has left the bus, as when its memory port shares that bus.
SCENARIO(a_stalled_store_ends_only_with_a_timeout_and_is_counted) {
    enum { STORES = 5 };
    emit((struct habits){0});
    source_full = true;
    if (model.timeout == 0) {
        in->s_axil_awaddr = 4;
        in->s_axil_wstrb = ALL_BYTES;
        for (unsigned cycle = 0; cycle < 1000; cycle++) {
            in->s_axil_awvalid = in->s_axil_wvalid = cycle < 2;
            tb_wait(1);
            CHECK(!out.s_axil_bvalid);
        }
        CHECK(out.source.trace_valid);
        return;
    }
    for (unsigned i = 0; i < STORES; i++) {
        store_expecting(SONDE_STIMULUS_STAGE, i, 0);
        uint64_t begin = tb_now();
        store_expecting(2, i, 0);
        CHECK_RANGE(tb_now() - begin, model.timeout + 5, model.timeout + 30);
    }
    tb_wait(1000);
    CHECK_EQ(given_up, STORES);
    source_full = false;
    unsigned before = taken.events;
    for (unsigned i = 0; i < STORES; i++)
        CHECK_EQ(store(1, i, ALL_BYTES), OKAY);
    tb_wait(100);
    CHECK_EQ(taken.out_of_range, STORES);
    CHECK_EQ(taken.events - before, 2 * STORES);
    emit_for(2000, (struct habits){0});
}

SCENARIO(invalid_lengths_pass_on_and_spare_the_stack) {
    check_invalid_lengths();
}

SCENARIO(reset_in_any_cycle_empties_the_port) {
    for (unsigned cycles = 0; cycles < 16; cycles++) {
        for (int i = 0; i < 7; i++)
            store_expecting(SONDE_STIMULUS_STAGE, 0, 0);
        in->s_axil_awaddr = 4 * 8;
        in->s_axil_wstrb = ALL_BYTES;
        in->s_axil_bready = false;
        for (unsigned i = 0; i <= cycles; i++) {
            in->s_axil_awvalid = in->s_axil_wvalid = i < 2;
            in->aresetn = i < cycles;
            tb_wait(1);
        }
        in->s_axil_awvalid = in->s_axil_wvalid = false;
        store_expecting(2, 0, 1);
        CHECK(taken.latest.trace_length > SONDE_STIMULUS_MAX_WORDS);
        emit((struct habits){0});
    }
}

// The inline functions store into an array here, and the one store goes on to the port.
static void forward_store(volatile uint32_t *array, uint32_t words) {
    unsigned before = taken.events;
    for (uint32_t word = 0; word < words; word++) {
        if (array[word] != UINT32_MAX)
            store_expecting(word, array[word], 1);
        array[word] = UINT32_MAX;
    }
    CHECK_EQ(taken.events - before, 1);
}

SCENARIO(driver_emits_spans_and_marks_bad_arguments) {
    enum { WORDS = 2 << 16 };
    static volatile uint32_t port[WORDS];
    for (uint32_t word = 0; word < WORDS; word++)
        port[word] = UINT32_MAX;

    sonde_emit_word(port, 1, 15, 255, 42);
    forward_store(port, WORDS);
    CHECK(taken.latest.trace_channel == 1 && taken.latest.trace_class == 15 &&
          taken.latest.trace_id == 255);
    CHECK(taken.latest.trace_length == 1 && taken.latest.trace_payload[0] == 42);
    sonde_span_begin(port, 0, 2, 63);
    forward_store(port, WORDS);
    CHECK(taken.latest.trace_class == 2 && taken.latest.trace_id == 0x7F &&
          taken.latest.trace_length == 0);
    sonde_span_end(port, 0, 2, 63);
    forward_store(port, WORDS);
    CHECK(taken.latest.trace_class == 2 && taken.latest.trace_id == 0xBF &&
          taken.latest.trace_length == 0);

    static const uint32_t payload[9], bad[][4] = {{256}, {0, 16}, {0, 0, 256}, {0, 0, 0, 9}};
    for (unsigned i = 0; i <= 4; i++) {
        if (i < 4)
            sonde_emit_words(port, bad[i][0], bad[i][1], bad[i][2], payload, bad[i][3]);
        else
            sonde_span_begin(port, 0, 0, SONDE_SPANS);
        forward_store(port, WORDS);
        CHECK(taken.latest.trace_length > SONDE_STIMULUS_MAX_WORDS);
    }
}
