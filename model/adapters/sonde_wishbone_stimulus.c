// Model of rtl/adapters/sonde_wishbone_stimulus.v: two models, wired as their modules are.
#include "sonde_wishbone_adapters.h"

void sonde_wishbone_stimulus_outputs(const struct sonde_wishbone_stimulus *stimulus,
                                     struct sonde_wishbone_stimulus_outputs *out) {
    struct sonde_wishbone_outputs bridge;
    struct sonde_stimulus_outputs port;
    sonde_wishbone_outputs(&stimulus->bridge, &bridge);
    sonde_stimulus_outputs(&stimulus->port, &port);
    *out = (struct sonde_wishbone_stimulus_outputs){
        .s_wb_stall = bridge.s_wb_stall,
        .s_wb_ack = bridge.s_wb_ack,
        .s_wb_err = bridge.s_wb_err,
        .s_wb_dat_r = bridge.s_wb_dat_r,
        .source = port.source,
    };
}

void sonde_wishbone_stimulus_step(struct sonde_wishbone_stimulus *stimulus,
                                  const struct sonde_wishbone_stimulus_inputs *in) {
    struct sonde_wishbone_outputs bridge;
    struct sonde_stimulus_outputs port;
    sonde_wishbone_outputs(&stimulus->bridge, &bridge);
    sonde_stimulus_outputs(&stimulus->port, &port);
    const struct sonde_wishbone_inputs to_bridge = {
        .aresetn = in->aresetn,
        .s_wb_cyc = in->s_wb_cyc,
        .s_wb_stb = in->s_wb_stb,
        .s_wb_we = in->s_wb_we,
        .s_wb_sel = in->s_wb_sel,
        .s_wb_adr = in->s_wb_adr,
        .s_wb_dat_w = in->s_wb_dat_w,
        .m_axil = {.awready = port.s_axil_awready,
                   .wready = port.s_axil_wready,
                   .bvalid = port.s_axil_bvalid,
                   .bresp = port.s_axil_bresp,
                   .arready = port.s_axil_arready,
                   .rvalid = port.s_axil_rvalid,
                   .rresp = port.s_axil_rresp,
                   .rdata = port.s_axil_rdata},
    };
    const struct sonde_stimulus_inputs to_port = {
        .aresetn = in->aresetn,
        .trace_ready = in->trace_ready,
        .s_axil_awvalid = bridge.m_axil.awvalid,
        .s_axil_awaddr = bridge.m_axil.awaddr,
        .s_axil_wvalid = bridge.m_axil.wvalid,
        .s_axil_wdata = bridge.m_axil.wdata,
        .s_axil_wstrb = bridge.m_axil.wstrb,
        .s_axil_bready = bridge.m_axil.bready,
        .s_axil_arvalid = bridge.m_axil.arvalid,
        .s_axil_araddr = bridge.m_axil.araddr,
        .s_axil_rready = bridge.m_axil.rready,
    };
    sonde_wishbone_step(&stimulus->bridge, &to_bridge);
    sonde_stimulus_step(&stimulus->port, &to_port);
}
