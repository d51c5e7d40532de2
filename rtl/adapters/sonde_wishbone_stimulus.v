// The stimulus port on a Wishbone B4 bus: sonde_stimulus behind sonde_wishbone.
//
// A stalled store holds the bus, which Sonde may need to make room. So it gives up by default.
`default_nettype none

module sonde_wishbone_stimulus #(
    // As Sonde's: 1 to 8
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    // Words that all unfinished events may have staged together: 8 to 256, a power of two
    parameter integer STACK_WORDS = 32,
    // Cycles that a store may wait for a stalling source: 1 to 65535, or 0 for no limit
    parameter integer TIMEOUT = 64,
    // 1 if no master is pipelined, so that a low STB always gives up the access: 0 or 1
    parameter integer CLASSIC = 0
) (
    input wire aclk,
    input wire aresetn,

    input wire s_wb_cyc,
    input wire s_wb_stb,
    input wire s_wb_we,
    input wire [25:0] s_wb_adr,  // in bytes
    input wire [31:0] s_wb_dat_w,
    input wire [3:0] s_wb_sel,
    output wire s_wb_stall,
    output wire s_wb_ack,
    output wire s_wb_err,
    output wire [31:0] s_wb_dat_r,

    output wire trace_valid,
    input wire trace_ready,
    output wire [7:0] trace_channel,
    output wire [3:0] trace_class,
    output wire [7:0] trace_id,
    output wire [3:0] trace_length,
    output wire [TRACE_PAYLOAD_WORDS*32-1:0] trace_payload
);
  wire [25:0] awaddr, araddr;
  wire [31:0] wdata, rdata;
  wire [3:0] wstrb;
  wire [2:0] awprot, arprot;
  wire [1:0] bresp, rresp;
  wire awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;

  sonde_wishbone #(
      .CLASSIC(CLASSIC),
      .ADDR_WIDTH(26)
  ) bridge (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_wb_cyc(s_wb_cyc),
      .s_wb_stb(s_wb_stb),
      .s_wb_we(s_wb_we),
      .s_wb_adr(s_wb_adr),
      .s_wb_dat_w(s_wb_dat_w),
      .s_wb_sel(s_wb_sel),
      .s_wb_stall(s_wb_stall),
      .s_wb_ack(s_wb_ack),
      .s_wb_err(s_wb_err),
      .s_wb_dat_r(s_wb_dat_r),
      .m_axil_awaddr(awaddr),
      .m_axil_awprot(awprot),
      .m_axil_awvalid(awvalid),
      .m_axil_awready(awready),
      .m_axil_wdata(wdata),
      .m_axil_wstrb(wstrb),
      .m_axil_wvalid(wvalid),
      .m_axil_wready(wready),
      .m_axil_bresp(bresp),
      .m_axil_bvalid(bvalid),
      .m_axil_bready(bready),
      .m_axil_araddr(araddr),
      .m_axil_arprot(arprot),
      .m_axil_arvalid(arvalid),
      .m_axil_arready(arready),
      .m_axil_rdata(rdata),
      .m_axil_rresp(rresp),
      .m_axil_rvalid(rvalid),
      .m_axil_rready(rready)
  );

  sonde_stimulus #(
      .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
      .STACK_WORDS(STACK_WORDS),
      .TIMEOUT(TIMEOUT)
  ) port (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_axil_awaddr(awaddr),
      .s_axil_awprot(awprot),
      .s_axil_awvalid(awvalid),
      .s_axil_awready(awready),
      .s_axil_wdata(wdata),
      .s_axil_wstrb(wstrb),
      .s_axil_wvalid(wvalid),
      .s_axil_wready(wready),
      .s_axil_bresp(bresp),
      .s_axil_bvalid(bvalid),
      .s_axil_bready(bready),
      .s_axil_araddr(araddr),
      .s_axil_arprot(arprot),
      .s_axil_arvalid(arvalid),
      .s_axil_arready(arready),
      .s_axil_rdata(rdata),
      .s_axil_rresp(rresp),
      .s_axil_rvalid(rvalid),
      .s_axil_rready(rready),
      .trace_valid(trace_valid),
      .trace_ready(trace_ready),
      .trace_channel(trace_channel),
      .trace_class(trace_class),
      .trace_id(trace_id),
      .trace_length(trace_length),
      .trace_payload(trace_payload)
  );
endmodule

`resetall
