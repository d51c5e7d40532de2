// The AXI4 monitor in lockstep. The traffic keeps its own account, transaction by transaction and
// beat by beat, and the sum of each line must equal it whenever the bus has drained.
#include "adapter_signals.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

#include <string.h>

static const char *const names[SONDE_AXI_LINES] = {"reads",
                                                   "writes",
                                                   "read_bytes",
                                                   "write_bytes",
                                                   "reads_outstanding",
                                                   "writes_outstanding",
                                                   "read_errors",
                                                   "write_errors",
                                                   "ar_stalls",
                                                   "r_stalls",
                                                   "aw_stalls",
                                                   "w_stalls",
                                                   "b_stalls"};

static struct sonde_axi_monitor model;
static struct sonde_axi_monitor_inputs in;
static struct sonde_axi_monitor_outputs out;
static uint64_t counted[SONDE_AXI_LINES], wanted[SONDE_AXI_LINES];

static void describe(void) {
    TB_INPUT(in, aresetn, 1);
    TB_INPUT(in, axi_awvalid, 1);
    TB_INPUT(in, axi_awready, 1);
    TB_INPUT(in, axi_wstrb, tb_parameter("DATA_WIDTH") / 8);
    TB_INPUT(in, axi_wvalid, 1);
    TB_INPUT(in, axi_wready, 1);
    TB_INPUT(in, axi_bresp, 2);
    TB_INPUT(in, axi_bvalid, 1);
    TB_INPUT(in, axi_bready, 1);
    TB_INPUT(in, axi_arlen, 8);
    TB_INPUT(in, axi_arsize, 3);
    TB_INPUT(in, axi_arvalid, 1);
    TB_INPUT(in, axi_arready, 1);
    TB_INPUT(in, axi_rresp, 2);
    TB_INPUT(in, axi_rlast, 1);
    TB_INPUT(in, axi_rvalid, 1);
    TB_INPUT(in, axi_rready, 1);
    declare_lines(out.line, names, SONDE_AXI_LINES);
}

static void start(void) {
    model.data_width = tb_parameter("DATA_WIDTH");
    model.max_outstanding = tb_parameter("MAX_OUTSTANDING");
    model.inc_width = tb_parameter("INC_WIDTH");
}

static void check(const void *rtl) {
    sonde_axi_monitor_outputs(&model, &out);
    tb_compare(rtl);
    sonde_axi_monitor_step(&model, &in);
    for (unsigned line = 0; line < SONDE_AXI_LINES; line++)
        counted[line] += out.line[line];
}

const struct tb_bench tb_bench = {.module = "sonde_axi_monitor",
                                  .clock = "aclk",
                                  .inputs = &in,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check};

struct transaction {
    uint64_t since;
    unsigned beats_left, beat_bytes;
};

// Transactions in flight. They are answered in any order, as if each had an ID of its own.
static struct flight {
    struct transaction open[256];
    unsigned count, answered;
} reads, writes;

// Percentages of cycles.
struct mood {
    unsigned requests, answers, ready;
    bool full_width;
};

static void finish(struct flight *flight, enum sonde_axi_monitor_line latency) {
    wanted[latency] += tb_now() - flight->open[flight->answered].since;
    flight->open[flight->answered] = flight->open[--flight->count];
}

// Accounts for one channel in the cycle just chosen, and says whether it transfers.
static bool transfers(bool valid, bool ready, enum sonde_axi_monitor_line stalls) {
    wanted[stalls] += valid && !ready;
    return valid && ready;
}

static void choose_reads(struct mood mood) {
    if (!in.axi_arvalid || in.axi_arready) {
        unsigned widest = (unsigned)__builtin_ctz(model.data_width / 8);
        in.axi_arvalid = reads.count < model.max_outstanding && tb_chance(mood.requests, 100);
        in.axi_arlen = (uint8_t)(tb_chance(1, 64) ? 255 : tb_below(tb_chance(1, 16) ? 256 : 4));
        in.axi_arsize = (uint8_t)(mood.full_width ? widest : tb_between(0, widest));
    }
    if (!in.axi_rvalid || in.axi_rready) {
        in.axi_rvalid = reads.count > 0 && tb_chance(mood.answers, 100);
        reads.answered = tb_below(reads.count);
        in.axi_rlast = in.axi_rvalid ? reads.open[reads.answered].beats_left == 1 : tb_chance(1, 2);
        in.axi_rresp = (uint8_t)tb_below(4);
    }
    in.axi_arready = tb_chance(mood.ready, 100);
    in.axi_rready = tb_chance(mood.ready, 100);

    if (transfers(in.axi_rvalid, in.axi_rready, SONDE_AXI_R_STALLS)) {
        wanted[SONDE_AXI_READ_BYTES] += reads.open[reads.answered].beat_bytes;
        wanted[SONDE_AXI_READ_ERRORS] += in.axi_rresp >= 2;
        if (--reads.open[reads.answered].beats_left == 0)
            finish(&reads, SONDE_AXI_READS_OUTSTANDING);
    }
    if (transfers(in.axi_arvalid, in.axi_arready, SONDE_AXI_AR_STALLS)) {
        wanted[SONDE_AXI_READS]++;
        reads.open[reads.count++] =
            (struct transaction){tb_now(), in.axi_arlen + 1U, 1U << in.axi_arsize};
    }
}

// The monitor does not tie write data to addresses, so neither does this.
static void choose_writes(struct mood mood) {
    static unsigned strobes;
    if (!in.axi_awvalid || in.axi_awready)
        in.axi_awvalid = writes.count < model.max_outstanding && tb_chance(mood.requests, 100);
    if (!in.axi_wvalid || in.axi_wready) {
        in.axi_wvalid = tb_chance(mood.requests, 100);
        memset(in.axi_wstrb, 0, sizeof in.axi_wstrb);
        strobes = 0;
        for (unsigned lane = 0; lane < model.data_width / 8; lane++) {
            uint32_t strobe = mood.full_width || tb_chance(1, 2);
            in.axi_wstrb[lane / 32] |= strobe << lane % 32;
            strobes += strobe;
        }
    }
    if (!in.axi_bvalid || in.axi_bready) {
        in.axi_bvalid = writes.count > 0 && tb_chance(mood.answers, 100);
        writes.answered = tb_below(writes.count);
        in.axi_bresp = (uint8_t)tb_below(4);
    }
    in.axi_awready = tb_chance(mood.ready, 100);
    in.axi_wready = tb_chance(mood.ready, 100);
    in.axi_bready = tb_chance(mood.ready, 100);

    if (transfers(in.axi_bvalid, in.axi_bready, SONDE_AXI_B_STALLS)) {
        wanted[SONDE_AXI_WRITE_ERRORS] += in.axi_bresp >= 2;
        finish(&writes, SONDE_AXI_WRITES_OUTSTANDING);
    }
    if (transfers(in.axi_wvalid, in.axi_wready, SONDE_AXI_W_STALLS))
        wanted[SONDE_AXI_WRITE_BYTES] += strobes;
    if (transfers(in.axi_awvalid, in.axi_awready, SONDE_AXI_AW_STALLS)) {
        wanted[SONDE_AXI_WRITES]++;
        writes.open[writes.count++].since = tb_now();
    }
}

static void run(unsigned cycles, struct mood mood) {
    in.aresetn = true;
    for (; cycles > 0; cycles--, tb_wait(1)) {
        choose_reads(mood);
        choose_writes(mood);
    }
}

// As the manual gives it.
static uint64_t unit_for(unsigned largest) {
    uint64_t unit = 1;
    while (largest > (unit << model.inc_width) - unit)
        unit *= 2;
    return unit;
}

static void drain_and_compare(void) {
    const struct mood draining = {.answers = 100, .ready = 100};
    do
        run(1, draining);
    while (reads.count > 0 || writes.count > 0);
    run(1, draining);

    for (unsigned line = 0; line < SONDE_AXI_LINES; line++) {
        uint64_t unit = strstr(names[line], "bytes")         ? unit_for(model.data_width / 8)
                        : strstr(names[line], "outstanding") ? unit_for(model.max_outstanding)
                                                             : 1;
        CHECK_MSG(counted[line] == wanted[line] / unit, "%s summed to %" PRIu64 ", not %" PRIu64,
                  names[line], counted[line], wanted[line] / unit);
    }
}

static struct mood random_mood(void) {
    return (struct mood){tb_between(1, 100), tb_between(1, 100), tb_between(10, 100), false};
}

TB_SCENARIO(lines_sum_to_the_traffic, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    for (uint64_t end = tb_scaled(200000); tb_now() < end;) {
        run(tb_between(1, 400), random_mood());
        drain_and_compare();
    }
    for (unsigned line = 0; line < SONDE_AXI_LINES; line++)
        CHECK(counted[line] > 0);
}

TB_SCENARIO(saturated_bus_loses_no_count, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    run(300, (struct mood){.requests = 100, .ready = 100, .full_width = true});
    CHECK(reads.count == model.max_outstanding && writes.count == model.max_outstanding);
    run((unsigned)tb_scaled(20000), (struct mood){100, 100, 100, true});
    drain_and_compare();
}

TB_SCENARIO(reset_forgets_open_transactions, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    for (uint64_t end = tb_scaled(40000); tb_now() < end;) {
        run(tb_between(1, 100), random_mood());
        in = (struct sonde_axi_monitor_inputs){0};
        tb_wait(1);
        reads.count = writes.count = 0;
        memset(counted, 0, sizeof counted);
        memset(wanted, 0, sizeof wanted);
        run(tb_between(1, 100), random_mood());
        drain_and_compare();
    }
}
