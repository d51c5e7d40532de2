// sonde_wishbone in lockstep with its model, between random Wishbone masters and axil_target.
#include "axil_target.h"
#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

enum { PATIENT = 2000, LONGEST_CYCLE = 4 };

static struct sonde_wishbone model;
static struct sonde_wishbone_inputs in;
static struct sonde_wishbone_outputs out;
static bool was_in_cycle;

static void describe(void) {
    TB_INPUT(in, aresetn, 1);
    TB_INPUT(in, s_wb_cyc, 1);
    TB_INPUT(in, s_wb_stb, 1);
    TB_INPUT(in, s_wb_we, 1);
    TB_INPUT(in, s_wb_adr, 17);
    TB_INPUT(in, s_wb_dat_w, 32);
    TB_INPUT(in, s_wb_sel, 4);
    TB_OUTPUT(out, s_wb_stall, 1);
    TB_OUTPUT(out, s_wb_ack, 1);
    TB_OUTPUT(out, s_wb_err, 1);
    TB_OUTPUT(out, s_wb_dat_r, 32, TB_WHILE(out.s_wb_stall));
    target_describe(&in.m_axil, &out.m_axil);
}

static void start(void) {
    model.classic = tb_parameter("CLASSIC");
}

static bool answered(void) {
    return out.s_wb_ack || out.s_wb_err;
}

static void check(const void *rtl) {
    sonde_wishbone_outputs(&model, &out);
    tb_compare(rtl);
    CHECK(!out.s_wb_ack || !out.s_wb_err);
    CHECK(!answered() || was_in_cycle);
    was_in_cycle = in.s_wb_cyc && in.aresetn;
    target_check(in.aresetn);
    sonde_wishbone_step(&model, &in);
}

const struct tb_bench tb_bench = {
    .module = "sonde_wishbone",
    .clock = "aclk",
    .inputs = &in,
    .expected = &out,
    .expected_bytes = sizeof out,
    .describe = describe,
    .start = start,
    .check = check,
    .drive = target_drive,
};

static struct access random_request(void) {
    struct access access = random_access();
    access.prot = 0;
    return access;
}

static void run_cycle(bool cycle, bool strobe, const struct access *access) {
    in.aresetn = true;
    in.s_wb_cyc = cycle;
    in.s_wb_stb = strobe;
    in.s_wb_we = access->write;
    in.s_wb_adr = access->address;
    in.s_wb_dat_w = access->wdata;
    in.s_wb_sel = access->strobes;
    tb_wait(1);
}

static void leave_the_bus(void) {
    do {
        const struct access noise = random_request();
        run_cycle(false, tb_chance(1, 2), &noise);
    } while (tb_chance(1, 2));
}

// A classic master never looks at the stall. Returns the cycles that the access took.
static unsigned classic_access(void) {
    const struct access wanted = random_request();
    const struct access *access = target_announce(&wanted);
    unsigned cycles = 0;
    do {
        CHECK(++cycles < PATIENT);
        run_cycle(true, true, access);
    } while (!answered());
    check_answer(access, out.s_wb_err, out.s_wb_dat_r);
    return cycles;
}

// A classic master that holds a request for at most `cycles`, and then drops STB alone.
static void impatient_access(unsigned cycles) {
    const struct access wanted = random_request();
    const struct access *access = NULL;
    for (; cycles > 0; cycles--) {
        run_cycle(true, true, &wanted);
        if (answered()) {
            CHECK_MSG(access, "an answer came without a request");
            check_answer(access, out.s_wb_err, out.s_wb_dat_r);
            return;
        }
        if (!out.s_wb_stall)
            access = target_announce(&wanted);
    }
    run_cycle(true, false, &wanted);
}

// A bus cycle of several requests. Returns whether all were answered within `patience` cycles. For
// a CLASSIC adapter there is one request, whose strobe stays high.
static bool pipelined_cycle(unsigned patience) {
    if (model.classic) {
        impatient_access(patience);
        return target_served_all();
    }
    const struct access *sent[LONGEST_CYCLE];
    unsigned total = tb_between(1, LONGEST_CYCLE), requests = 0, answers = 0;
    struct access next = random_request();
    bool strobe = false;
    for (; answers < total && patience > 0; patience--) {
        strobe = strobe || (requests < total && tb_chance(3, 4));
        run_cycle(true, strobe, &next);
        if (answered()) {
            CHECK_MSG(answers < requests, "an answer came without a request");
            check_answer(sent[answers++], out.s_wb_err, out.s_wb_dat_r);
        }
        if (strobe && !out.s_wb_stall) {
            sent[requests++] = target_announce(&next);
            next = random_request();
            strobe = false;
        }
    }
    return answers == total;
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(wishbone_passes_each_classic_access_once) {
    for (uint64_t left = tb_scaled(20000); left > 0; left--) {
        classic_access();
        if (tb_chance(1, 2)) {
            leave_the_bus();
        }
    }
}

SCENARIO(wishbone_answers_pipelined_requests_in_order) {
    for (uint64_t left = tb_scaled(10000); left > 0; left--) {
        CHECK(pipelined_cycle(PATIENT));
        CHECK(target_served_all());
        leave_the_bus();
    }
}

SCENARIO(wishbone_hides_the_answer_to_an_abandoned_cycle) {
    for (uint64_t left = tb_scaled(10000); left > 0; left--) {
        pipelined_cycle(tb_between(1, 12));
        leave_the_bus();
        if (tb_chance(1, 2)) {
            classic_access();
        }
    }
}

// A strobe of one cycle is just what a pipelined master makes, so only CLASSIC can tell it.
SCENARIO(wishbone_serves_the_access_after_one_given_up_by_stb_alone) {
    for (uint64_t left = tb_scaled(10000); left > 0; left--) {
        impatient_access(tb_between(model.classic ? 1 : 2, 8));
        classic_access();
        CHECK(target_served_all());
    }
}

SCENARIO(wishbone_adds_two_cycles) {
    target_set_prompt(true);
    for (int i = 0; i < 100; i++) {
        CHECK_EQ(classic_access(), 2 + 2);
    }
}

SCENARIO(wishbone_survives_a_reset_in_any_cycle) {
    for (uint64_t left = tb_scaled(5000); left > 0; left--) {
        pipelined_cycle(tb_between(1, 12));
        in.aresetn = false;
        tb_wait(1);
        classic_access();
    }
}
