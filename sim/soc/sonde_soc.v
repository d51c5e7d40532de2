// The example SoC: core 0 is measured, core 1 drives Sonde, and Sonde writes the shared memory.
// docs/demo.md walks through it.
`default_nettype none

module sonde_soc (
    input wire aclk,
    input wire aresetn,
    // Both cores can read this word
    input wire [31:0] options,
    // A bit, or a word, for each core
    output wire [1:0] trapped,
    output wire [1:0] exited,
    output wire [63:0] exit_codes,
    output wire idle
);
  // ---- The cores. Core 0 has no path to Sonde's registers or to the shared memory.

  wire [7*4-1:0] core0_lines, core1_lines;
  // Sources 0 and 2 are the stimulus ports, 1 and 3 the call traces, and 4 and 5 the samplers.
  wire [5:0] trace_valid;
  wire [7:0] trace_ready;
  wire [6*8-1:0] trace_channel, trace_id;
  wire [6*4-1:0] trace_class, trace_length;
  wire [6*128-1:0] trace_payload;
  wire [1:0] crashed, to_sampler, sampler_ready;
  wire [2*32-1:0] sampler_rdata;
  wire irq, bus_valid, bus_ready;
  wire [31:0] bus_address, bus_wdata, bus_rdata;
  wire [3:0] bus_wstrb;
  reg core0_runs_q;

  // With this option, core 0's code and data are behind the same port as the shared memory.
  // Sonde goes first, and keeps the port from a burst's first beat to its last.
  localparam integer ONE_PORT = 1;
  wire burst_moves;

  sonde_soc_core #(
      .CHANNEL(0)
  ) core0 (
      .aclk(aclk),
      .aresetn(aresetn),
      .runs(core0_runs_q),
      .irq(1'b0),
      .options(options),
      .ram_busy(options[ONE_PORT] && burst_moves),
      .trap(trapped[0]),
      .exited(exited[0]),
      .exit_code(exit_codes[0+:32]),
      .bus_ready(1'b1),
      .bus_rdata(32'd0),
      .lines(core0_lines),
      .crashed(crashed[0]),
      .sampler_valid(to_sampler[0]),
      .sampler_address(bus_address),
      .sampler_wdata(bus_wdata),
      .sampler_wstrb(bus_wstrb),
      .sampler_ready(sampler_ready[0]),
      .sampler_rdata(sampler_rdata[0+:32]),
      .trace_valid({trace_valid[4+:1], trace_valid[0+:2]}),
      .trace_ready({trace_ready[4+:1], trace_ready[0+:2]}),
      .trace_channel({trace_channel[32+:8], trace_channel[0+:16]}),
      .trace_class({trace_class[16+:4], trace_class[0+:8]}),
      .trace_id({trace_id[32+:8], trace_id[0+:16]}),
      .trace_length({trace_length[16+:4], trace_length[0+:8]}),
      .trace_payload({trace_payload[512+:128], trace_payload[0+:256]})
  );

  sonde_soc_core #(
      .CHANNEL(1)
  ) core1 (
      .aclk(aclk),
      .aresetn(aresetn),
      .runs(1'b1),
      .irq(irq),
      .options(options),
      .ram_busy(1'b0),
      .trap(trapped[1]),
      .exited(exited[1]),
      .exit_code(exit_codes[32+:32]),
      .bus_valid(bus_valid),
      .bus_address(bus_address),
      .bus_wdata(bus_wdata),
      .bus_wstrb(bus_wstrb),
      .bus_ready(bus_ready),
      .bus_rdata(bus_rdata),
      .lines(core1_lines),
      .crashed(crashed[1]),
      .sampler_valid(to_sampler[1]),
      .sampler_address(bus_address),
      .sampler_wdata(bus_wdata),
      .sampler_wstrb(bus_wstrb),
      .sampler_ready(sampler_ready[1]),
      .sampler_rdata(sampler_rdata[32+:32]),
      .trace_valid({trace_valid[5+:1], trace_valid[2+:2]}),
      .trace_ready({trace_ready[5+:1], trace_ready[2+:2]}),
      .trace_channel({trace_channel[40+:8], trace_channel[16+:16]}),
      .trace_class({trace_class[20+:4], trace_class[8+:8]}),
      .trace_id({trace_id[40+:8], trace_id[16+:16]}),
      .trace_length({trace_length[20+:4], trace_length[8+:8]}),
      .trace_payload({trace_payload[640+:128], trace_payload[256+:256]})
  );

  // ---- Core 1's bus: the shared memory, Sonde's control port, the start of core 0 and the samplers

  wire to_memory = bus_valid && bus_address[30:28] == 3'd0;
  wire to_sonde = bus_valid && bus_address[30:28] == 3'd1;
  wire to_core0 = bus_valid && bus_address[30:28] == 3'd2;
  wire to_samplers = bus_valid && bus_address[30:28] == 3'd3;
  wire which_sampler = bus_address[8];
  wire sonde_ready;
  wire [31:0] memory_rdata, sonde_rdata;

  assign to_sampler = {to_samplers && which_sampler, to_samplers && !which_sampler};
  assign bus_ready = to_sonde ? sonde_ready : to_samplers ? sampler_ready[which_sampler] : 1'b1;
  assign bus_rdata = to_memory ? memory_rdata : to_sonde ? sonde_rdata :
      to_samplers ? sampler_rdata[32*which_sampler+:32] : {31'd0, exited[0]};

  always @(posedge aclk) core0_runs_q <= aresetn && (core0_runs_q || to_core0 && bus_wstrb[0]);

  wire s_awvalid, s_awready, s_wvalid, s_wready, s_bvalid, s_bready;
  wire s_arvalid, s_arready, s_rvalid, s_rready;
  wire [31:0] s_rdata;

  picorv32_axi_adapter to_axi (
      .clk(aclk),
      .resetn(aresetn),
      .mem_valid(to_sonde),
      .mem_instr(1'b0),
      .mem_ready(sonde_ready),
      .mem_addr(bus_address),
      .mem_wdata(bus_wdata),
      .mem_wstrb(bus_wstrb),
      .mem_rdata(sonde_rdata),
      .mem_axi_awvalid(s_awvalid),
      .mem_axi_awready(s_awready),
      .mem_axi_wvalid(s_wvalid),
      .mem_axi_wready(s_wready),
      .mem_axi_bvalid(s_bvalid),
      .mem_axi_bready(s_bready),
      .mem_axi_arvalid(s_arvalid),
      .mem_axi_arready(s_arready),
      .mem_axi_rvalid(s_rvalid),
      .mem_axi_rready(s_rready),
      .mem_axi_rdata(s_rdata)
  );

  // ---- Event lines: each counter gets one, as its line 0. names.csv has the same order.

  localparam integer USED_COUNTERS = 27;
  wire [13*4-1:0] bus_lines;
  wire [USED_COUNTERS*4-1:0] used_lines = {bus_lines, core1_lines, core0_lines};
  reg [64*4*4-1:0] event_lines;

  integer counter;
  always @* begin
    event_lines = 0;
    for (counter = 0; counter < USED_COUNTERS; counter = counter + 1) begin
      event_lines[counter*4*4+:4] = used_lines[counter*4+:4];
    end
  end

  // ---- Sonde, in its default configuration, with six of its eight sources in use

  wire m_awvalid, m_awready, m_wlast, m_wvalid, m_wready, m_bvalid, m_bready;
  wire m_arvalid, m_arready, m_rlast, m_rvalid, m_rready;
  wire [39:0] m_awaddr, m_araddr;
  wire [63:0] m_wdata, m_rdata;
  wire [7:0] m_wstrb, m_arlen;
  wire [2:0] m_arsize;

  // `sonde_watched` is `sonde` with the C model beside it. A real design says `sonde` here.
  sonde_watched sonde (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_axil_awaddr(bus_address[16:0]),
      .s_axil_awprot(3'd0),
      .s_axil_wdata(bus_wdata),
      .s_axil_wstrb(bus_wstrb),
      .s_axil_araddr(bus_address[16:0]),
      .s_axil_arprot(3'd0),
      .s_axil_awvalid(s_awvalid),
      .s_axil_awready(s_awready),
      .s_axil_wvalid(s_wvalid),
      .s_axil_wready(s_wready),
      .s_axil_bvalid(s_bvalid),
      .s_axil_bready(s_bready),
      .s_axil_arvalid(s_arvalid),
      .s_axil_arready(s_arready),
      .s_axil_rvalid(s_rvalid),
      .s_axil_rready(s_rready),
      .s_axil_rdata(s_rdata),
      .m_axi_awaddr(m_awaddr),
      .m_axi_awvalid(m_awvalid),
      .m_axi_awready(m_awready),
      .m_axi_wdata(m_wdata),
      .m_axi_wstrb(m_wstrb),
      .m_axi_wlast(m_wlast),
      .m_axi_wvalid(m_wvalid),
      .m_axi_wready(m_wready),
      .m_axi_bvalid(m_bvalid),
      .m_axi_bready(m_bready),
      .m_axi_araddr(m_araddr),
      .m_axi_arlen(m_arlen),
      .m_axi_arsize(m_arsize),
      .m_axi_arvalid(m_arvalid),
      .m_axi_arready(m_arready),
      .m_axi_rdata(m_rdata),
      .m_axi_rlast(m_rlast),
      .m_axi_rvalid(m_rvalid),
      .m_axi_rready(m_rready),
      .m_axi_bid(1'b0),
      .m_axi_bresp(2'd0),
      .m_axi_rid(1'b0),
      .m_axi_rresp(2'd0),
      .event_lines(event_lines),
      .freeze(1'b0),
      .trace_valid({2'd0, trace_valid}),
      .trace_ready(trace_ready),
      .trace_channel({16'd0, trace_channel}),
      .trace_class({8'd0, trace_class}),
      .trace_id({16'd0, trace_id}),
      .trace_length({8'd0, trace_length}),
      .trace_payload({256'd0, trace_payload}),
      .error_in(trapped[0]),
      .trigger_in(crashed[0]),
      .time_in(56'd0),
      .idle(idle),
      .irq(irq)
  );

  // ---- The shared memory, and a monitor on its AXI4 port

  sonde_soc_memory memory (
      .aclk(aclk),
      .aresetn(aresetn),
      .awaddr(m_awaddr[17:3]),
      .awvalid(m_awvalid),
      .awready(m_awready),
      .wdata(m_wdata),
      .wstrb(m_wstrb),
      .wlast(m_wlast),
      .wvalid(m_wvalid),
      .wready(m_wready),
      .bvalid(m_bvalid),
      .bready(m_bready),
      .araddr(m_araddr[17:3]),
      .arlen(m_arlen),
      .arvalid(m_arvalid),
      .arready(m_arready),
      .rdata(m_rdata),
      .rlast(m_rlast),
      .rvalid(m_rvalid),
      .rready(m_rready),
      .burst_moves(burst_moves),
      .core_address(bus_address[17:2]),
      .core_wdata(bus_wdata),
      .core_wstrb(to_memory ? bus_wstrb : 4'd0),
      .core_rdata(memory_rdata)
  );

  sonde_axi_monitor #(
      .DATA_WIDTH(64),
      .MAX_OUTSTANDING(1)
  ) monitor (
      .aclk(aclk),
      .aresetn(aresetn),
      .axi_awvalid(m_awvalid),
      .axi_awready(m_awready),
      .axi_wstrb(m_wstrb),
      .axi_wvalid(m_wvalid),
      .axi_wready(m_wready),
      .axi_bresp(2'd0),
      .axi_bvalid(m_bvalid),
      .axi_bready(m_bready),
      .axi_arlen(m_arlen),
      .axi_arsize(m_arsize),
      .axi_arvalid(m_arvalid),
      .axi_arready(m_arready),
      .axi_rresp(2'd0),
      .axi_rlast(m_rlast),
      .axi_rvalid(m_rvalid),
      .axi_rready(m_rready),
      .reads(bus_lines[0+:4]),
      .writes(bus_lines[4+:4]),
      .read_bytes(bus_lines[8+:4]),
      .write_bytes(bus_lines[12+:4]),
      .reads_outstanding(bus_lines[16+:4]),
      .writes_outstanding(bus_lines[20+:4]),
      .read_errors(bus_lines[24+:4]),
      .write_errors(bus_lines[28+:4]),
      .ar_stalls(bus_lines[32+:4]),
      .r_stalls(bus_lines[36+:4]),
      .aw_stalls(bus_lines[40+:4]),
      .w_stalls(bus_lines[44+:4]),
      .b_stalls(bus_lines[48+:4])
  );
endmodule

`resetall
