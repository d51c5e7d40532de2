// The protocol checker must pass a legal exchange, and name each single change that breaks it.
#include "tb.h"
#include "tb_protocol.h"

#include <string.h>

enum { CYCLES = 7 };

struct pins {
    struct sonde_outputs out;
    struct sonde_inputs in;
};

static const struct sonde_model_params params = {
    .axi_data_width = 64, .axi_max_burst = 16, .axi_max_outstanding = 1};

// Every channel waits a cycle for its ready. Both bursts have two beats.
static void legal_cycle(struct pins *p, unsigned cycle) {
    bool request = cycle == 1 || cycle == 2;
    bool response = cycle == 3 || cycle == 4;
    p->in.aresetn = true;
    p->in.s_axil_awvalid = p->in.s_axil_wvalid = p->in.s_axil_arvalid = request;
    p->out.s_axil_awready = p->out.s_axil_wready = p->out.s_axil_arready = cycle == 2;
    p->out.s_axil_bvalid = p->out.s_axil_rvalid = response;
    p->in.s_axil_bready = p->in.s_axil_rready = cycle == 4;

    p->out.m_axi_awvalid = p->out.m_axi_arvalid = request;
    p->in.m_axi_awready = p->in.m_axi_arready = p->in.m_axi_wready = cycle >= 2;
    p->out.m_axi_awaddr = p->out.m_axi_araddr = 0x1000;
    p->out.m_axi_awlen = p->out.m_axi_arlen = 1;
    p->out.m_axi_awsize = p->out.m_axi_arsize = 3;
    p->out.m_axi_awburst = p->out.m_axi_arburst = 1;
    p->out.m_axi_wvalid = request || cycle == 3;
    p->out.m_axi_wstrb = 0xFF;
    p->out.m_axi_wlast = cycle == 3;
    p->in.m_axi_bvalid = cycle == 4 || cycle == 5;
    p->out.m_axi_bready = cycle == 5;
    p->in.m_axi_rvalid = response || cycle == 5;
    p->out.m_axi_rready = cycle >= 4;
    p->in.m_axi_rlast = cycle == 5;
}

struct change {
    unsigned cycle;
    size_t offset, bytes;
    uint64_t value;
    const char *message;
};

#define AT(cycle, field) cycle, offsetof(struct pins, field), sizeof((struct pins *)NULL)->field

static const struct change changes[] = {
    {AT(0, out.m_axi_wvalid), 1, "m_axi_w is valid in the cycle after a reset"},
    {AT(2, in.s_axil_awvalid), 0, "s_axil_aw dropped valid before ready"},
    {AT(2, in.s_axil_wvalid), 0, "s_axil_w dropped valid before ready"},
    {AT(2, in.s_axil_arvalid), 0, "s_axil_ar dropped valid before ready"},
    {AT(4, out.s_axil_bvalid), 0, "s_axil_b dropped valid before ready"},
    {AT(4, out.s_axil_rvalid), 0, "s_axil_r dropped valid before ready"},
    {AT(2, out.m_axi_awvalid), 0, "m_axi_aw dropped valid before ready"},
    {AT(2, out.m_axi_wvalid), 0, "m_axi_w dropped valid before ready"},
    {AT(2, out.m_axi_arvalid), 0, "m_axi_ar dropped valid before ready"},
    {AT(5, in.m_axi_bvalid), 0, "m_axi_b dropped valid before ready"},
    {AT(4, in.m_axi_rvalid), 0, "m_axi_r dropped valid before ready"},
    {AT(2, in.s_axil_awaddr), 4, "s_axil_aw changed its payload before ready"},
    {AT(2, in.s_axil_wdata), 1, "s_axil_w changed its payload before ready"},
    {AT(4, out.s_axil_bresp), 2, "s_axil_b changed its payload before ready"},
    {AT(4, out.s_axil_rdata), 1, "s_axil_r changed its payload before ready"},
    {AT(2, out.m_axi_awaddr), 0, "m_axi_aw changed its payload before ready"},
    {AT(2, out.m_axi_awqos), 1, "m_axi_aw changed its payload before ready"},
    {AT(2, out.m_axi_arcache), 1, "m_axi_ar changed its payload before ready"},
    {AT(2, out.m_axi_wdata[1]), 1, "m_axi_w changed its payload before ready"},
    {AT(4, in.m_axi_rdata[0]), 1, "m_axi_r changed its payload before ready"},
    {AT(2, out.s_axil_bvalid), 1, "s_axil_b answers before the address and the data"},
    {AT(5, out.s_axil_bvalid), 1, "s_axil_b answers before the address and the data"},
    {AT(2, out.s_axil_rvalid), 1, "s_axil_r answers before the address"},
    {AT(3, out.s_axil_bresp), 1, "s_axil_b answers EXOKAY"},
    {AT(3, out.s_axil_rresp), 1, "s_axil_r answers EXOKAY"},
    {AT(1, out.m_axi_awburst), 2, "m_axi_aw is not INCR"},
    {AT(1, out.m_axi_arsize), 2, "m_axi_ar is not full width"},
    {AT(1, out.m_axi_awaddr), 4, "m_axi_aw is not aligned"},
    {AT(1, out.m_axi_awaddr), 0xFF8, "m_axi_aw crosses 4 KiB"},
    {AT(1, out.m_axi_araddr), 0x78, "m_axi_ar crosses a multiple of AXI_MAX_BURST beats"},
    {AT(1, out.m_axi_awlen), 16, "m_axi_aw crosses a multiple of AXI_MAX_BURST beats"},
    {AT(1, out.m_axi_arid), 1, "m_axi_ar has an ID other than 0"},
    {AT(1, out.m_axi_awlock), 1, "m_axi_aw is exclusive"},
    {AT(3, out.m_axi_wstrb), 0x7F, "m_axi_w has a strobe low"},
    {AT(3, out.m_axi_wlast), 0, "m_axi_w has last on the wrong beat"},
    {AT(5, in.m_axi_rlast), 0, "m_axi_r has last on the wrong beat"},
    {AT(3, out.m_axi_awvalid), 1, "m_axi_aw exceeds AXI_MAX_OUTSTANDING"},
    {AT(3, out.m_axi_arvalid), 1, "m_axi_ar starts a second read in flight"},
    {AT(3, in.m_axi_bvalid), 1, "m_axi_b answers before the address and the last beat"},
    {AT(6, in.m_axi_rvalid), 1, "m_axi_r answers before the address"},
};

static struct tb_protocol checker;
static struct pins pins;

static const char *check_cycle(void) {
    const char *message = tb_protocol_check(&checker, &pins.in, &pins.out);
    memset(&pins, 0, sizeof pins);
    return message != NULL ? message : "";
}

TB_SCENARIO(protocol_checker_names_each_violation_in_its_cycle, .verilator = TB_SMALL) {
    for (const struct change *c = changes; c < changes + sizeof changes / sizeof *c; c++) {
        tb_protocol_init(&checker, &params);
        for (unsigned cycle = 0; cycle < c->cycle; cycle++) {
            legal_cycle(&pins, cycle);
            CHECK(*check_cycle() == '\0');
        }
        legal_cycle(&pins, c->cycle);
        memcpy((char *)&pins + c->offset, &c->value, c->bytes);
        const char *message = check_cycle();
        CHECK_MSG(strcmp(message, c->message) == 0, "\"%s\", not \"%s\"", message, c->message);
    }
}

// The beats of a write go first, and then its address.
static const char *address_after_data(unsigned beats, bool ended) {
    tb_protocol_init(&checker, &params);
    legal_cycle(&pins, 0);
    CHECK(*check_cycle() == '\0');
    for (unsigned beat = 1; beat <= beats; beat++) {
        legal_cycle(&pins, CYCLES);
        pins.out.m_axi_wvalid = true;
        pins.out.m_axi_wlast = ended && beat == beats;
        CHECK(*check_cycle() == '\0');
    }
    legal_cycle(&pins, CYCLES);
    pins.out.m_axi_awvalid = true;
    return check_cycle();
}

TB_SCENARIO(protocol_checker_matches_data_to_a_later_address, .verilator = TB_SMALL) {
    const char *wrong = "m_axi_aw has not the length of its data";
    CHECK(*address_after_data(2, true) == '\0');
    CHECK(*address_after_data(1, false) == '\0');
    CHECK(strcmp(address_after_data(1, true), wrong) == 0);
    CHECK(strcmp(address_after_data(3, true), wrong) == 0);
    CHECK(strcmp(address_after_data(2, false), wrong) == 0);
}

static void answer_unasked(void *unused, struct sonde_inputs *in) {
    (void)unused;
    in->m_axi_bvalid = true;
}

TB_SCENARIO(protocol_violation_fails_the_run, .verilator = TB_SMALL, .icarus = TB_SMALL) {
    tb_wait(4);
    tb_expect_failure("protocol violation: m_axi_b answers before");
    tb_stimulate(answer_unasked, NULL);
    tb_wait(1);
}
