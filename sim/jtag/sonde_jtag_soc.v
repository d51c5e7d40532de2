// A SoC for a host to measure over JTAG: a core with a debug module, and Sonde with a PC sampler and
// a call trace. target.csv and names.csv describe it to the host.
`default_nettype none

module sonde_jtag_soc (
    input wire aclk,
    input wire aresetn,
    input wire tck,
    input wire tms,
    input wire tdi,
    output wire tdo,
    // A store to the UART waits for `uart_ready`
    output wire uart_valid,
    input wire uart_ready,
    output wire [7:0] uart_data
);
  localparam [3:0] UART = 4'h2, MEMORY = 4'h8, SONDE = 4'h9, SAMPLER = 4'hB;
  localparam integer CLASS_CALLS = 0, CLASS_SAMPLES = 1;

  wire bus_valid, bus_ready, retire_valid, retire_trap, loads;
  wire [31:0] bus_address, bus_wdata, bus_rdata, retire_pc, retire_insn;
  wire [3:0] bus_wstrb;
  wire [4:0] core_lines;

  sonde_jtag_core core (
      .aclk(aclk),
      .aresetn(aresetn),
      .tck(tck),
      .tms(tms),
      .tdi(tdi),
      .tdo(tdo),
      .bus_valid(bus_valid),
      .bus_address(bus_address),
      .bus_wdata(bus_wdata),
      .bus_wstrb(bus_wstrb),
      .bus_ready(bus_ready),
      .bus_rdata(bus_rdata),
      .retire_valid(retire_valid),
      .retire_trap(retire_trap),
      .retire_pc(retire_pc),
      .retire_insn(retire_insn),
      .lines(core_lines),
      .loads(loads)
  );

  // ---- The bus. Bit 0 of each AXI4-Lite signal is Sonde's, and bit 1 the sampler's.

  wire [3:0] device = bus_address[31:28];
  wire writes = bus_wstrb != 0;
  wire [1:0] chosen = {bus_valid && device == SAMPLER, bus_valid && device == SONDE};
  wire [1:0] awready, wready, bvalid, arready, rvalid;
  wire [31:0] sonde_rdata, sampler_rdata, memory_rdata;
  reg address_taken_q, data_taken_q;

  wire [1:0] awvalid = writes && !address_taken_q ? chosen : 2'd0;
  wire [1:0] wvalid = writes && !data_taken_q ? chosen : 2'd0;
  wire [1:0] arvalid = !writes && !address_taken_q ? chosen : 2'd0;

  assign uart_valid = bus_valid && device == UART;
  assign uart_data = bus_wdata[7:0];
  assign bus_ready = chosen != 0 ? (bvalid | rvalid) != 0 : !uart_valid || uart_ready;
  assign bus_rdata = device == SONDE ? sonde_rdata :
      device == SAMPLER ? sampler_rdata : device == MEMORY ? memory_rdata : 32'd0;

  always @(posedge aclk) begin
    if ((awvalid & awready | arvalid & arready) != 0) address_taken_q <= 1'b1;
    if ((wvalid & wready) != 0) data_taken_q <= 1'b1;
    if (!aresetn || bus_ready) {address_taken_q, data_taken_q} <= 0;
  end

  // ---- Source 0 is the call trace, and source 1 the sampler, whose event 1 is a load

  wire [1:0] trace_valid, trace_ready;
  wire [2*8-1:0] trace_channel, trace_id;
  wire [2*4-1:0] trace_class, trace_length;
  wire [2*64-1:0] trace_payload;
  wire crashed;

  sonde_call_trace #(
      .TRACE_PAYLOAD_WORDS(2),
      .CLASS(CLASS_CALLS),
      .HAS_NEXT_PC(0)
  ) calls (
      .aclk(aclk),
      .aresetn(aresetn),
      .retire_valid(retire_valid),
      .retire_trap(retire_trap),
      .retire_interrupt(1'b0),
      .retire_insn(retire_insn),
      .retire_pc(retire_pc),
      .retire_next_pc(32'd0),
      .cause_valid(1'b0),
      .cause_code(6'd0),
      .cause_address(32'd0),
      .trigger(crashed),
      .trace_valid(trace_valid[0]),
      .trace_ready(trace_ready[0]),
      .trace_channel(trace_channel[0+:8]),
      .trace_class(trace_class[0+:4]),
      .trace_id(trace_id[0+:8]),
      .trace_length(trace_length[0+:4]),
      .trace_payload(trace_payload[0+:64])
  );

  sonde_pc_sampler #(
      .TRACE_PAYLOAD_WORDS(2),
      .CLASS(CLASS_SAMPLES)
  ) sampler (
      .aclk(aclk),
      .aresetn(aresetn),
      .retire_valid(retire_valid),
      .retire_pc(retire_pc),
      .lines(loads),
      .s_axil_awaddr(bus_address[7:0]),
      .s_axil_awprot(3'd0),
      .s_axil_awvalid(awvalid[1]),
      .s_axil_awready(awready[1]),
      .s_axil_wdata(bus_wdata),
      .s_axil_wstrb(bus_wstrb),
      .s_axil_wvalid(wvalid[1]),
      .s_axil_wready(wready[1]),
      .s_axil_bvalid(bvalid[1]),
      .s_axil_bready(1'b1),
      .s_axil_araddr(bus_address[7:0]),
      .s_axil_arprot(3'd0),
      .s_axil_arvalid(arvalid[1]),
      .s_axil_arready(arready[1]),
      .s_axil_rdata(sampler_rdata),
      .s_axil_rvalid(rvalid[1]),
      .s_axil_rready(1'b1),
      .trace_valid(trace_valid[1]),
      .trace_ready(trace_ready[1]),
      .trace_channel(trace_channel[8+:8]),
      .trace_class(trace_class[4+:4]),
      .trace_id(trace_id[8+:8]),
      .trace_length(trace_length[4+:4]),
      .trace_payload(trace_payload[64+:64])
  );

  // ---- Sonde and its memory. Counter 0 counts the cycles.

  wire m_awvalid, m_awready, m_wlast, m_wvalid, m_wready, m_bvalid, m_bready;
  wire m_arvalid, m_arready, m_rlast, m_rvalid, m_rready;
  wire [31:0] m_awaddr, m_araddr;
  wire [63:0] m_wdata, m_rdata;
  wire [7:0] m_wstrb, m_arlen;

  sonde #(
      .COUNTERS(8),
      .EVENTS_PER_COUNTER(1),
      .INC_WIDTH(1),
      .INJECTION_FIFOS(1),
      .TRACE_SOURCES(2),
      .TRACE_CHANNELS(2),
      .TRACE_CLASSES(2),
      .TRACE_PAYLOAD_WORDS(2),
      .TRACE_BUFFERS(4),
      .AXI_ADDR_WIDTH(32),
      .AXI_MAX_OUTSTANDING(4)
  ) sonde (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_axil_awaddr(bus_address[16:0]),
      .s_axil_awprot(3'd0),
      .s_axil_awvalid(awvalid[0]),
      .s_axil_awready(awready[0]),
      .s_axil_wdata(bus_wdata),
      .s_axil_wstrb(bus_wstrb),
      .s_axil_wvalid(wvalid[0]),
      .s_axil_wready(wready[0]),
      .s_axil_bvalid(bvalid[0]),
      .s_axil_bready(1'b1),
      .s_axil_araddr(bus_address[16:0]),
      .s_axil_arprot(3'd0),
      .s_axil_arvalid(arvalid[0]),
      .s_axil_arready(arready[0]),
      .s_axil_rdata(sonde_rdata),
      .s_axil_rvalid(rvalid[0]),
      .s_axil_rready(1'b1),
      .m_axi_awaddr(m_awaddr),
      .m_axi_awvalid(m_awvalid),
      .m_axi_awready(m_awready),
      .m_axi_wdata(m_wdata),
      .m_axi_wstrb(m_wstrb),
      .m_axi_wlast(m_wlast),
      .m_axi_wvalid(m_wvalid),
      .m_axi_wready(m_wready),
      .m_axi_bid(1'b0),
      .m_axi_bresp(2'd0),
      .m_axi_bvalid(m_bvalid),
      .m_axi_bready(m_bready),
      .m_axi_araddr(m_araddr),
      .m_axi_arlen(m_arlen),
      .m_axi_arvalid(m_arvalid),
      .m_axi_arready(m_arready),
      .m_axi_rid(1'b0),
      .m_axi_rdata(m_rdata),
      .m_axi_rresp(2'd0),
      .m_axi_rlast(m_rlast),
      .m_axi_rvalid(m_rvalid),
      .m_axi_rready(m_rready),
      .event_lines({2'd0, core_lines, 1'b1}),
      .freeze(1'b0),
      .trace_valid(trace_valid),
      .trace_ready(trace_ready),
      .trace_channel(trace_channel),
      .trace_class(trace_class),
      .trace_id(trace_id),
      .trace_length(trace_length),
      .trace_payload(trace_payload),
      .error_in(1'b0),
      .trigger_in(crashed),
      .time_in(56'd0)
  );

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
      .core_address(bus_address[17:2]),
      .core_wdata(bus_wdata),
      .core_wstrb(bus_valid && device == MEMORY ? bus_wstrb : 4'd0),
      .core_rdata(memory_rdata)
  );
endmodule

`resetall
