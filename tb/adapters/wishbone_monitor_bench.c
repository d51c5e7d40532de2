// The Wishbone monitor in lockstep. The traffic keeps its own account, transaction by transaction,
// and the sum of each line must equal it whenever the bus is free.
#include "adapter_signals.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"
#include "wishbone_traffic.h"

#include <string.h>

static const char *const names[SONDE_WISHBONE_LINES] = {"reads",
                                                        "writes",
                                                        "read_bytes",
                                                        "write_bytes",
                                                        "reads_outstanding",
                                                        "writes_outstanding",
                                                        "read_errors",
                                                        "write_errors",
                                                        "stalls",
                                                        "aborts",
                                                        "busy"};

static struct sonde_wishbone_monitor model;
static struct sonde_wishbone_monitor_inputs in;
static struct sonde_wishbone_monitor_outputs out;
static uint64_t counted[SONDE_WISHBONE_LINES], wanted[SONDE_WISHBONE_LINES], address;

static void account(const struct wishbone_transaction *transaction) {
    bool write = transaction->write;
    wanted[write ? SONDE_WISHBONE_WRITES : SONDE_WISHBONE_READS]++;
    wanted[write ? SONDE_WISHBONE_WRITE_BYTES : SONDE_WISHBONE_READ_BYTES] += transaction->bytes;
    wanted[write ? SONDE_WISHBONE_WRITES_OUTSTANDING : SONDE_WISHBONE_READS_OUTSTANDING] +=
        transaction->end - transaction->begin;
    wanted[write ? SONDE_WISHBONE_WRITE_ERRORS : SONDE_WISHBONE_READ_ERRORS] += transaction->failed;
}

static struct wishbone_traffic traffic = {.bus = &in.bus,
                                          .sel = in.wb_sel,
                                          .address = &address,
                                          .choose_address = tb_random,
                                          .listener = account};

static void describe(void) {
    TB_INPUT(in, aresetn, 1);
    declare_wishbone_bus(&in.bus);
    TB_INPUT(in, wb_sel, tb_parameter("DATA_WIDTH") / 8);
    declare_lines(out.line, names, SONDE_WISHBONE_LINES);
}

static void start(void) {
    model.data_width = tb_parameter("DATA_WIDTH");
    model.max_outstanding = tb_parameter("MAX_OUTSTANDING");
    model.inc_width = tb_parameter("INC_WIDTH");
    traffic.pipelined = model.watch.pipelined = tb_parameter("PIPELINED");
    traffic.most_open = traffic.pipelined ? model.max_outstanding : 1;
    traffic.lanes = model.data_width / 8;
}

static void check(const void *rtl) {
    sonde_wishbone_monitor_outputs(&model, &out);
    tb_compare(rtl);
    sonde_wishbone_monitor_step(&model, &in);
    for (unsigned line = 0; line < SONDE_WISHBONE_LINES; line++)
        counted[line] += out.line[line];
}

const struct tb_bench tb_bench = {.module = "sonde_wishbone_monitor",
                                  .clock = "aclk",
                                  .inputs = &in,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check};

// As the manual gives it.
static uint64_t unit_for(unsigned largest) {
    uint64_t unit = 1;
    while (largest > (unit << model.inc_width) - unit)
        unit *= 2;
    return unit;
}

static void play_and_compare(void) {
    in.aresetn = true;
    traffic.answers = tb_between(10, 100);
    traffic.aborts = tb_chance(1, 2) ? 0 : 5;
    play_wishbone_cycle(&traffic);
    tb_wait(1);
    wanted[SONDE_WISHBONE_STALLS] = traffic.stalled_cycles;
    wanted[SONDE_WISHBONE_ABORTS] = traffic.aborted_cycles;
    wanted[SONDE_WISHBONE_BUSY] = traffic.busy_cycles;
    for (unsigned line = 0; line < SONDE_WISHBONE_LINES; line++) {
        uint64_t unit = strstr(names[line], "bytes")         ? unit_for(traffic.lanes)
                        : strstr(names[line], "outstanding") ? unit_for(traffic.most_open)
                                                             : 1;
        CHECK_MSG(counted[line] == wanted[line] / unit, "%s summed to %" PRIu64 ", not %" PRIu64,
                  names[line], counted[line], wanted[line] / unit);
    }
}

TB_SCENARIO(lines_sum_to_the_traffic, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    for (uint64_t end = tb_scaled(200000); tb_now() < end;)
        play_and_compare();
    for (unsigned line = 0; line < SONDE_WISHBONE_LINES; line++)
        CHECK(counted[line] > 0);
}

TB_SCENARIO(reset_forgets_open_transactions, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    for (uint64_t end = tb_scaled(20000); tb_now() < end;) {
        in.bus = (struct sonde_wishbone_bus){.wb_cyc = true, .wb_stb = true};
        tb_wait(1);
        in.aresetn = false;
        tb_wait(1);
        traffic.stalled_cycles = traffic.aborted_cycles = traffic.busy_cycles = 0;
        memset(counted, 0, sizeof counted);
        memset(wanted, 0, sizeof wanted);
        play_and_compare();
    }
}
