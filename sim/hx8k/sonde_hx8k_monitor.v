// Sonde and a PC sampler as its one trace source, each with its registers on the core's bus.
`default_nettype none

module sonde_hx8k_monitor (
    input wire clk,
    input wire resetn,

    // The lines of the first counters, and the sampler's event 1
    input wire [5:0] counted,
    input wire sampled,
    input wire retire_valid,
    input wire [31:0] retire_pc,

    // The core's bus
    input wire [31:0] address,
    input wire [31:0] wdata,
    input wire [3:0] wstrb,
    input wire sonde_valid,
    output wire sonde_ready,
    output wire [31:0] sonde_rdata,
    input wire sampler_valid,
    output wire sampler_ready,
    output wire [31:0] sampler_rdata,

    output wire [12:2] m_axi_awaddr,
    output wire m_axi_awvalid,
    input wire m_axi_awready,
    output wire [31:0] m_axi_wdata,
    output wire m_axi_wlast,
    output wire m_axi_wvalid,
    input wire m_axi_wready,
    input wire m_axi_bvalid,
    output wire m_axi_bready,
    output wire [12:2] m_axi_araddr,
    output wire [7:0] m_axi_arlen,
    output wire m_axi_arvalid,
    input wire m_axi_arready,
    input wire [31:0] m_axi_rdata,
    input wire m_axi_rlast,
    input wire m_axi_rvalid,
    output wire m_axi_rready
);
  // ---- The sampler

  wire trace_valid, trace_ready;
  wire [7:0] trace_channel, trace_id;
  wire [3:0] trace_class, trace_length;
  wire [31:0] trace_payload;
  wire sampler_awvalid, sampler_awready, sampler_wvalid, sampler_wready, sampler_bvalid,
      sampler_bready;
  wire sampler_arvalid, sampler_arready, sampler_rvalid, sampler_rready;

  picorv32_axi_adapter to_sampler (
      .clk(clk),
      .resetn(resetn),
      .mem_valid(sampler_valid),
      .mem_instr(1'b0),
      .mem_ready(sampler_ready),
      .mem_addr(address),
      .mem_wdata(wdata),
      .mem_wstrb(wstrb),
      .mem_axi_awvalid(sampler_awvalid),
      .mem_axi_awready(sampler_awready),
      .mem_axi_wvalid(sampler_wvalid),
      .mem_axi_wready(sampler_wready),
      .mem_axi_bvalid(sampler_bvalid),
      .mem_axi_bready(sampler_bready),
      .mem_axi_arvalid(sampler_arvalid),
      .mem_axi_arready(sampler_arready),
      .mem_axi_rvalid(sampler_rvalid),
      .mem_axi_rready(sampler_rready),
      .mem_axi_rdata(sampler_rdata)
  );

  sonde_pc_sampler #(
      .PERIOD_BITS(12),
      .TRACE_PAYLOAD_WORDS(1)
  ) sampler (
      .aclk(clk),
      .aresetn(resetn),
      .s_axil_awaddr(address[7:0]),
      .s_axil_awprot(3'd0),
      .s_axil_wdata(wdata),
      .s_axil_wstrb(wstrb),
      .s_axil_araddr(address[7:0]),
      .s_axil_arprot(3'd0),
      .s_axil_rdata(sampler_rdata),
      .s_axil_awvalid(sampler_awvalid),
      .s_axil_awready(sampler_awready),
      .s_axil_wvalid(sampler_wvalid),
      .s_axil_wready(sampler_wready),
      .s_axil_bvalid(sampler_bvalid),
      .s_axil_bready(sampler_bready),
      .s_axil_arvalid(sampler_arvalid),
      .s_axil_arready(sampler_arready),
      .s_axil_rvalid(sampler_rvalid),
      .s_axil_rready(sampler_rready),
      .trace_valid(trace_valid),
      .trace_ready(trace_ready),
      .trace_channel(trace_channel),
      .trace_class(trace_class),
      .trace_id(trace_id),
      .trace_length(trace_length),
      .trace_payload(trace_payload),
      .retire_valid(retire_valid),
      .retire_pc(retire_pc),
      .lines(sampled)
  );

  // ---- Sonde. The last two counters watch its own work.

  wire [7:0] event_lines = {m_axi_wvalid && m_axi_wready, trace_valid && trace_ready, counted};
  wire [31:0] awaddr, araddr;
  assign m_axi_awaddr = awaddr[12:2];
  assign m_axi_araddr = araddr[12:2];

  wire sonde_awvalid, sonde_awready, sonde_wvalid, sonde_wready, sonde_bvalid, sonde_bready;
  wire sonde_arvalid, sonde_arready, sonde_rvalid, sonde_rready;

  picorv32_axi_adapter to_sonde (
      .clk(clk),
      .resetn(resetn),
      .mem_valid(sonde_valid),
      .mem_instr(1'b0),
      .mem_ready(sonde_ready),
      .mem_addr(address),
      .mem_wdata(wdata),
      .mem_wstrb(wstrb),
      .mem_axi_awvalid(sonde_awvalid),
      .mem_axi_awready(sonde_awready),
      .mem_axi_wvalid(sonde_wvalid),
      .mem_axi_wready(sonde_wready),
      .mem_axi_bvalid(sonde_bvalid),
      .mem_axi_bready(sonde_bready),
      .mem_axi_arvalid(sonde_arvalid),
      .mem_axi_arready(sonde_arready),
      .mem_axi_rvalid(sonde_rvalid),
      .mem_axi_rready(sonde_rready),
      .mem_axi_rdata(sonde_rdata)
  );

  // hx8k.mk defines the macro, as `.COUNTERS(8), ...`, from the configuration `tiny`.
  sonde #(`SONDE_HX8K_PARAMETERS) sonde (
      .aclk(clk),
      .aresetn(resetn),
      .s_axil_awaddr(address[16:0]),
      .s_axil_awprot(3'd0),
      .s_axil_wdata(wdata),
      .s_axil_wstrb(wstrb),
      .s_axil_araddr(address[16:0]),
      .s_axil_arprot(3'd0),
      .s_axil_rdata(sonde_rdata),
      .s_axil_awvalid(sonde_awvalid),
      .s_axil_awready(sonde_awready),
      .s_axil_wvalid(sonde_wvalid),
      .s_axil_wready(sonde_wready),
      .s_axil_bvalid(sonde_bvalid),
      .s_axil_bready(sonde_bready),
      .s_axil_arvalid(sonde_arvalid),
      .s_axil_arready(sonde_arready),
      .s_axil_rvalid(sonde_rvalid),
      .s_axil_rready(sonde_rready),
      .m_axi_awaddr(awaddr),
      .m_axi_awvalid(m_axi_awvalid),
      .m_axi_awready(m_axi_awready),
      .m_axi_wdata(m_axi_wdata),
      .m_axi_wlast(m_axi_wlast),
      .m_axi_wvalid(m_axi_wvalid),
      .m_axi_wready(m_axi_wready),
      .m_axi_bid(1'b0),
      .m_axi_bresp(2'b00),
      .m_axi_bvalid(m_axi_bvalid),
      .m_axi_bready(m_axi_bready),
      .m_axi_araddr(araddr),
      .m_axi_arlen(m_axi_arlen),
      .m_axi_arvalid(m_axi_arvalid),
      .m_axi_arready(m_axi_arready),
      .m_axi_rdata(m_axi_rdata),
      .m_axi_rlast(m_axi_rlast),
      .m_axi_rvalid(m_axi_rvalid),
      .m_axi_rready(m_axi_rready),
      .m_axi_rid(1'b0),
      .m_axi_rresp(2'b00),
      .trace_valid(trace_valid),
      .trace_ready(trace_ready),
      .trace_channel(trace_channel),
      .trace_class(trace_class),
      .trace_id(trace_id),
      .trace_length(trace_length),
      .trace_payload(trace_payload),
      .event_lines(event_lines),
      .freeze(1'b0),
      .error_in(1'b0),
      .trigger_in(1'b0),
      .time_in(56'd0)
  );
endmodule

`resetall
