// The Wishbone latency monitor in lockstep, with bursts, errors and cycles that are given up.
#include "latency_account.h"
#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"
#include "wishbone_traffic.h"

enum { READS_WRITES_AND_BOTH = 7, RECENT = 64 };

static struct sonde_wishbone_latency model;
static struct {
    struct sonde_wishbone_latency_inputs port;
    uint8_t s_axil_awprot, s_axil_arprot;
} pins;
static struct sonde_wishbone_latency_inputs *const in = &pins.port;
static struct sonde_latency_outputs out;
static unsigned slots;

// Transactions end in order. One is untracked if the slots were all in use in its first cycle, or
// if an untracked one was still open in the cycle before.
static void account(const struct wishbone_transaction *transaction) {
    static struct timed_transaction recent[RECENT];
    static unsigned count;
    const struct timed_transaction *previous = &recent[(count - 1) % RECENT];
    bool untracked = recent[(count - slots) % RECENT].end >= transaction->begin ||
                     (previous->untracked && previous->end + 1 >= transaction->begin &&
                      !(previous->aborted && previous->end < transaction->begin));
    struct timed_transaction *timed = &recent[count++ % RECENT];
    *timed = (struct timed_transaction){.write = transaction->write,
                                        .aborted = transaction->aborted,
                                        .untracked = untracked,
                                        .address = transaction->address,
                                        .stalled = transaction->stalled,
                                        .begin = transaction->begin,
                                        .end = transaction->end};
    latency_account(timed);
}

static uint32_t sel[4];
static struct wishbone_traffic traffic = {.bus = &pins.port.bus,
                                          .sel = sel,
                                          .address = &pins.port.wb_adr,
                                          .choose_address = latency_choose_address,
                                          .listener = account};

static void describe(void) {
    TB_INPUT(*in, aresetn, 1);
    declare_wishbone_bus(&in->bus);
    TB_INPUT(*in, wb_adr, tb_parameter("ADDR_WIDTH"));
    TB_INPUT(pins, s_axil_awprot, 3);
    TB_INPUT(pins, s_axil_arprot, 3);
    latency_describe(&in->aresetn, &in->page, &out);
}

static void start(void) {
    model.max_outstanding = tb_parameter("MAX_OUTSTANDING");
    traffic.pipelined = model.watch.pipelined = tb_parameter("PIPELINED");
    slots = traffic.pipelined ? model.max_outstanding : 1;
    latency_take_parameters(&model.core);
}

static void check(const void *rtl) {
    sonde_latency_outputs(&model.core, &out);
    tb_compare(rtl);
    sonde_wishbone_latency_step(&model, in);
    latency_count_lines();
}

const struct tb_bench tb_bench = {.module = "sonde_wishbone_latency",
                                  .clock = "aclk",
                                  .inputs = &pins,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check};

// Returns the number of untimed transactions.
static uint64_t run_and_compare(unsigned most_open) {
    unsigned directions = tb_between(1, 3);
    struct sonde_latency_settings settings =
        latency_random_settings(directions & 1, directions & 2);
    latency_start(&settings);
    traffic.most_open = most_open;
    traffic.answers = tb_between(10, 100);
    traffic.aborts = tb_chance(1, 2) ? 0 : 3;
    for (uint64_t end = tb_now() + 200; tb_now() < end;)
        play_wishbone_cycle(&traffic);
    return latency_stop_and_compare();
}

static bool is_pipelined(const struct sonde_model_params *unused) {
    (void)unused;
    return tb_parameter("PIPELINED");
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(bins_longest_and_hangs_are_those_of_the_traffic) {
    for (uint64_t left = tb_scaled(300) + 10; left > 0; left--)
        CHECK_EQ(run_and_compare(slots), 0);
    latency_check_variety();
}

TB_SCENARIO(more_requests_than_slots_are_untimed_and_never_mistimed, .verilator = TB_EVERY,
            .icarus = TB_EVERY, .applies = is_pipelined) {
    uint64_t untimed = 0;
    for (uint64_t left = tb_scaled(200); left > 0 || untimed == 0; left -= left > 0)
        untimed += run_and_compare(slots + tb_between(1, 20));
}

SCENARIO(a_silent_slave_raises_hang_while_it_is_silent) {
    latency_start(&(struct sonde_latency_settings){.reads = true, .hang_cycles = 100});
    struct timed_transaction read = {.begin = tb_now()};
    in->bus = (struct sonde_wishbone_bus){.wb_cyc = true, .wb_stb = true};
    tb_wait(1);
    in->bus.wb_stb = !traffic.pipelined;
    TB_AWAIT(out.hang, 200);
    CHECK_EQ(tb_now() - 1 - read.begin, 100 + 4);
    tb_wait(300); // beyond the shortest LATENCY_BITS
    in->bus.wb_ack = true;
    read.end = tb_now();
    latency_account(&read);
    tb_wait(1);
    in->bus.wb_cyc = false;
    latency_stop_and_compare();
}

SCENARIO(long_latencies_are_timed_in_every_bit) {
    for (unsigned round = 0; round < latency_long_rounds(); round++) {
        uint32_t cycles = latency_start_long(round, true, true);
        struct timed_transaction access = {.write = tb_chance(1, 2), .begin = tb_now()};
        in->bus =
            (struct sonde_wishbone_bus){.wb_cyc = true, .wb_stb = true, .wb_we = access.write};
        tb_wait(1);
        in->bus.wb_stb = !traffic.pipelined;
        tb_wait(cycles);
        in->bus.wb_ack = true;
        access.end = tb_now();
        latency_account(&access);
        tb_wait(1);
        in->bus.wb_cyc = false;
        latency_stop_and_compare();
    }
}

SCENARIO(registers_refuse_what_the_monitor_cannot_do) {
    latency_check_registers(READS_WRITES_AND_BOTH);
}

SCENARIO(driver_checks_identity_and_settings_before_it_writes) {
    latency_check_driver(READS_WRITES_AND_BOTH);
}
