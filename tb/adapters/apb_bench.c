// sonde_apb in lockstep with its model, between a random APB master and axil_target.
#include "axil_target.h"
#include "tb_bench.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

static struct sonde_apb model;
static struct sonde_apb_inputs in;
static struct sonde_apb_outputs out;

static void describe(void) {
    TB_INPUT(in, aresetn, 1);
    TB_INPUT(in, s_apb_psel, 1);
    TB_INPUT(in, s_apb_penable, 1);
    TB_INPUT(in, s_apb_pwrite, 1);
    TB_INPUT(in, s_apb_paddr, 17);
    TB_INPUT(in, s_apb_pprot, 3);
    TB_INPUT(in, s_apb_pwdata, 32);
    TB_INPUT(in, s_apb_pstrb, 4);
    TB_OUTPUT(out, s_apb_pready, 1);
    TB_OUTPUT(out, s_apb_prdata, 32, TB_WHILE(out.s_apb_pready));
    TB_OUTPUT(out, s_apb_pslverr, 1);
    target_describe(&in.m_axil, &out.m_axil);
}

static void check(const void *rtl) {
    sonde_apb_outputs(&model, &out);
    tb_compare(rtl);
    CHECK(!out.s_apb_pslverr || out.s_apb_pready);
    CHECK(!out.s_apb_pready || !in.aresetn || (in.s_apb_psel && in.s_apb_penable));
    target_check(in.aresetn);
    sonde_apb_step(&model, &in);
}

const struct tb_bench tb_bench = {
    .module = "sonde_apb",
    .clock = "aclk",
    .inputs = &in,
    .expected = &out,
    .expected_bytes = sizeof out,
    .describe = describe,
    .check = check,
    .drive = target_drive,
};

static void run_cycle(bool select, bool enable, const struct access *access) {
    in.aresetn = true;
    in.s_apb_psel = select;
    in.s_apb_penable = enable;
    in.s_apb_pwrite = access->write;
    in.s_apb_paddr = access->address;
    in.s_apb_pprot = access->prot;
    in.s_apb_pwdata = access->wdata;
    in.s_apb_pstrb = access->strobes;
    tb_wait(1);
}

static bool skips_setup;

// Returns the cycles that it took, or 0 if it was still waiting after `patience` of them.
static unsigned transfer(unsigned patience) {
    const struct access wanted = random_access();
    const struct access *access = target_announce(&wanted);
    for (unsigned cycle = 1; cycle <= patience; cycle++) {
        run_cycle(true, cycle > 1 || skips_setup, access);
        if (out.s_apb_pready) {
            check_answer(access, out.s_apb_pslverr, out.s_apb_prdata);
            return cycle;
        }
    }
    return 0;
}

TB_SCENARIO(apb_passes_each_transfer_once, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    for (uint64_t left = tb_scaled(20000); left > 0; left--) {
        CHECK(transfer(1000) != 0);
        // Other slaves share every signal but PSEL.
        while (tb_chance(1, 2)) {
            const struct access other = random_access();
            run_cycle(false, tb_chance(1, 2), &other);
        }
    }
}

// With PSEL tied high, an idle cycle looks like a setup phase, and must cause no access.
TB_SCENARIO(apb_works_with_psel_tied_high_and_no_setup_phase, .verilator = TB_EVERY,
            .icarus = TB_EVERY) {
    for (uint64_t left = tb_scaled(10000); left > 0; left--) {
        skips_setup = tb_chance(3, 4);
        CHECK(transfer(1000) != 0);
        while (tb_chance(1, 2)) {
            const struct access noise = random_access();
            run_cycle(true, false, &noise);
        }
    }
}

TB_SCENARIO(apb_adds_three_cycles, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    target_set_prompt(true);
    for (int i = 0; i < 100; i++) {
        CHECK_EQ(transfer(1000), 2 + 3);
    }
}

TB_SCENARIO(apb_survives_a_reset_in_any_cycle, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    for (uint64_t left = tb_scaled(5000); left > 0; left--) {
        transfer(tb_between(1, 10));
        in.aresetn = false;
        tb_wait(1);
        CHECK(transfer(1000) != 0);
    }
}
