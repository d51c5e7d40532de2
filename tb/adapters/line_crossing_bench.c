// The crossing of event lines in lockstep. The bench also sums what goes in and what comes out.
#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"
#include "two_clocks.h"

#include <string.h>

enum { MAX_LINES = SONDE_CROSSING_MAX_LINES, HISTORY = 1 << 14 };
enum traffic { QUIET, WITHIN_THE_LIMIT, UNLIMITED, LONE_BITS };

static struct sonde_line_crossing model;
static struct two_clocks clocks;
static struct {
    struct sonde_crossing_instant instant;
    uint8_t source_lines[MAX_LINES];
} in;
static struct { uint8_t lines[MAX_LINES], overflows; } out;

static enum traffic traffic;
static unsigned per_mille;
static uint64_t quiet_lines;         // a bit for each
static uint8_t lone_bits[MAX_LINES]; // for one edge
static uint64_t sent[MAX_LINES], received[MAX_LINES], overflows;
static uint32_t sent_by_tick[HISTORY][MAX_LINES];

static void describe(void) {
    unsigned lines = tb_parameter("LINES");
    two_clocks_declare(&clocks, &in.instant);
    TB_INPUT(in, source_lines, tb_parameter("SOURCE_WIDTH"), TB_ELEMENTS(in.source_lines, lines));
    TB_OUTPUT(out, lines, tb_parameter("INC_WIDTH"), TB_ELEMENTS(out.lines, lines));
    TB_OUTPUT(out, overflows, tb_parameter("INC_WIDTH"));
}

static void start(void) {
    model.lines = tb_parameter("LINES");
    model.inc_width = tb_parameter("INC_WIDTH");
    model.sum_bits = tb_parameter("SUM_BITS");
}

static void check(const void *rtl) {
    memcpy(out.lines, model.line, sizeof out.lines);
    out.overflows = model.overflows;
    if (clocks.defined) {
        tb_compare(rtl);
    }
    for (unsigned l = 0; l < model.lines; l++) {
        sent[l] += in.instant.source_edge && in.instant.source_resetn ? in.source_lines[l] : 0;
        received[l] += in.instant.aclk_edge ? out.lines[l] : 0;
        sent_by_tick[tb_now() % HISTORY][l] = (uint32_t)sent[l];
    }
    CHECK(!clocks.defined || out.overflows <= 1);
    overflows += in.instant.aclk_edge ? out.overflows : 0;
    sonde_line_crossing_step(&model, &in.instant, in.source_lines);
}

// ---- The manual's limit: no line sums to more than `largest_sum` in any window.

static unsigned largest_sum(void) {
    return (1U << model.sum_bits) - 1;
}

static unsigned batch_cycles(void) {
    unsigned most = (1U << model.inc_width) - 1;
    return (largest_sum() + most - 1) / most;
}

static unsigned allowance(unsigned line) {
    unsigned window = ((batch_cycles() + 4) * clocks.aclk_period + 5 * clocks.source_period) / TICK;
    CHECK(window < HISTORY);
    uint32_t recent = (uint32_t)sent[line] - sent_by_tick[(tb_now() - window) % HISTORY][line];
    return recent < largest_sum() ? largest_sum() - recent : 0;
}

static void drive(void) {
    two_clocks_drive(&clocks);
    unsigned most = (1U << tb_parameter("SOURCE_WIDTH")) - 1;
    for (unsigned l = 0; l < model.lines; l++) {
        unsigned amount = tb_chance(1, 2) ? most : tb_between(1, most);
        if (traffic == WITHIN_THE_LIMIT && amount > allowance(l)) {
            amount = allowance(l);
        }
        in.source_lines[l] = traffic != QUIET && tb_chance(per_mille, 1000) ? (uint8_t)amount : 0;
        in.source_lines[l] = quiet_lines >> l & 1 ? 0 : in.source_lines[l];
    }
    if (traffic == LONE_BITS) {
        memcpy(in.source_lines, lone_bits, sizeof lone_bits);
        traffic = in.instant.source_edge ? QUIET : LONE_BITS;
    }
}

const struct tb_bench tb_bench = {.module = "sonde_line_crossing_clocked",
                                  .clock = "tick",
                                  .inputs = &in,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

static void run(enum traffic kind, unsigned ticks) {
    traffic = kind;
    per_mille = tb_chance(1, 2) ? 1000 : tb_between(1, 1000);
    tb_wait(ticks);
}

// Within the delay that the manual gives.
static void drain(void) {
    traffic = QUIET;
    two_clocks_wait(&clocks, 4 * batch_cycles() + 12, 8);
}

static void expect_all_counts(void) {
    drain();
    for (unsigned l = 0; l < model.lines; l++) {
        CHECK_EQ(received[l], sent[l]);
    }
    CHECK_EQ(overflows, 0);
}

static void count_anew(void) {
    memcpy(received, sent, sizeof received);
    overflows = 0;
}

#define EVERYWHERE .verilator = TB_EVERY, .icarus = TB_EVERY

TB_SCENARIO(lines_within_the_limit_lose_no_count_at_any_ratio_of_clocks, EVERYWHERE) {
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(400000); tb_now() < end; two_clocks_choose(&clocks)) {
        run(WITHIN_THE_LIMIT, tb_between(1, 3000));
        expect_all_counts();
    }
    CHECK(sent[0] > 0);
}

TB_SCENARIO(any_one_or_two_bits_cross_alone, EVERYWHERE) {
    unsigned width = tb_parameter("SOURCE_WIDTH");
    two_clocks_power_up(&clocks);
    for (uint64_t round = 0; round < tb_scaled(500); round++) {
        memset(lone_bits, 0, sizeof lone_bits);
        for (unsigned i = 0; i < 2; i++) {
            lone_bits[tb_below(model.lines)] |= 1U << tb_below(width);
        }
        traffic = LONE_BITS;
        TB_AWAIT(traffic == QUIET, 1000);
        tb_wait(1);
        expect_all_counts();
    }
    CHECK(sent[0] > 0);
}

TB_SCENARIO(counts_are_lost_exactly_when_an_overflow_is_counted, EVERYWHERE) {
    unsigned lossy_runs = 0;
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(200000); tb_now() < end || lossy_runs == 0;) {
        two_clocks_choose(&clocks);
        quiet_lines = tb_chance(1, 2) ? 0 : ~(UINT64_C(1) << tb_below(model.lines));
        run(UNLIMITED, tb_between(1, tb_chance(1, 10) ? 3000 : 300));
        drain();
        bool lost = false;
        for (unsigned l = 0; l < model.lines; l++) {
            CHECK(received[l] <= sent[l]);
            lost = lost || received[l] < sent[l];
        }
        CHECK_EQ(overflows > 0, lost);
        lossy_runs += lost;
        count_anew();
    }
}

TB_SCENARIO(reset_of_the_source_alone_loses_no_count, EVERYWHERE) {
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(100000); tb_now() < end; two_clocks_choose(&clocks)) {
        run(WITHIN_THE_LIMIT, tb_between(1, 300));
        in.instant.source_resetn = false;
        clocks.source_stopped = tb_chance(1, 2);
        run(WITHIN_THE_LIMIT, tb_between(1, 100));
        clocks.source_stopped = false;
        two_clocks_wait(&clocks, 0, 5);
        in.instant.source_resetn = true;
        run(WITHIN_THE_LIMIT, tb_between(1, 300));
        expect_all_counts();
    }
}

TB_SCENARIO(reset_of_sonde_alone_forgets_old_counts_and_invents_none, EVERYWHERE) {
    two_clocks_power_up(&clocks);
    for (uint64_t end = tb_scaled(100000); tb_now() < end; two_clocks_choose(&clocks)) {
        run(UNLIMITED, tb_between(1, 300));
        traffic = QUIET;
        clocks.source_stopped = tb_chance(1, 2);
        two_clocks_pulse_aresetn(&clocks);
        tb_wait(1);
        count_anew();
        tb_wait(clocks.source_stopped ? tb_below(100) : 0);
        clocks.source_stopped = false;
        two_clocks_wait_slower(&clocks, RESTART_CYCLES);
        run(WITHIN_THE_LIMIT, tb_between(1, 300));
        expect_all_counts();
    }
}
