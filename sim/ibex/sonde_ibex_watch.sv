// Sonde and its adapters, as they watch an Ibex on a classic Wishbone bus. The rest of the SoC is
// sonde_ibex_soc. firmware/board.h and names.csv have the same numbers.
`default_nettype none

module sonde_ibex_watch (
    input wire aclk,
    input wire aresetn,

    input wire rvfi_valid,
    input wire rvfi_trap,
    input wire rvfi_intr,
    input wire [31:0] rvfi_insn,
    input wire [31:0] rvfi_pc_rdata,
    input wire [31:0] rvfi_pc_wdata,
    input wire [31:0] rvfi_rs1_rdata,
    input wire [3:0] rvfi_mem_rmask,
    input wire [3:0] rvfi_mem_wmask,
    input wire [31:0] mepc,

    // The core's data bus, on its side of the arbiter. Its STB is its CYC
    input wire core_cyc,
    input wire core_we,
    input wire [31:0] core_adr,
    input wire [3:0] core_sel,
    input wire core_ack,
    input wire core_err,

    // Four slaves on the shared bus: Sonde, the PC sampler, the latency monitor, the stimulus port
    input wire [3:0] s_cyc,
    input wire s_stb,
    input wire s_we,
    input wire [31:0] s_adr,
    input wire [31:0] s_dat_w,
    input wire [3:0] s_sel,
    output wire [3:0] s_ack,
    output wire [3:0] s_err,
    output wire [3:0][31:0] s_dat_r,

    // Sonde's way to memory
    output wire m_wb_cyc,
    output wire m_wb_stb,
    output wire m_wb_we,
    output wire [31:0] m_wb_adr,
    output wire [31:0] m_wb_dat_w,
    output wire [3:0] m_wb_sel,
    output wire [2:0] m_wb_cti,
    input wire m_wb_ack,
    input wire m_wb_err,
    input wire [31:0] m_wb_dat_r
);
  localparam integer SONDE = 0, SAMPLER = 1, LATENCY = 2, STIMULUS = 3;  // slaves
  localparam integer CALLS = 0, SAMPLES = 1, SOFTWARE = 2;  // sources
  localparam integer WORDS = 2;

  wire [31:0] lines;
  wire crashed, hang;
  wire [2:0] trace_valid, trace_ready;
  wire [2:0][7:0] trace_channel, trace_id;
  wire [2:0][3:0] trace_class, trace_length;
  wire [2:0][32*WORDS-1:0] trace_payload;

  // ---- The three register pages

  wire [2:0][16:0] awaddr, araddr;
  wire [2:0][31:0] wdata, rdata;
  wire [2:0][3:0] wstrb;
  wire [2:0][2:0] awprot, arprot;
  wire [2:0][1:0] bresp, rresp;
  wire [2:0] awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready;

  for (genvar page = SONDE; page <= LATENCY; page++) begin : g_page
    sonde_wishbone #(
        .CLASSIC(1)
    ) bridge (
        .aclk,
        .aresetn,
        .s_wb_cyc(s_cyc[page]),
        .s_wb_stb(s_stb),
        .s_wb_we(s_we),
        .s_wb_adr(s_adr[16:0]),
        .s_wb_dat_w(s_dat_w),
        .s_wb_sel(s_sel),
        .s_wb_stall(),
        .s_wb_ack(s_ack[page]),
        .s_wb_err(s_err[page]),
        .s_wb_dat_r(s_dat_r[page]),
        .m_axil_awaddr(awaddr[page]),
        .m_axil_awprot(awprot[page]),
        .m_axil_awvalid(awvalid[page]),
        .m_axil_awready(awready[page]),
        .m_axil_wdata(wdata[page]),
        .m_axil_wstrb(wstrb[page]),
        .m_axil_wvalid(wvalid[page]),
        .m_axil_wready(wready[page]),
        .m_axil_bresp(bresp[page]),
        .m_axil_bvalid(bvalid[page]),
        .m_axil_bready(bready[page]),
        .m_axil_araddr(araddr[page]),
        .m_axil_arprot(arprot[page]),
        .m_axil_arvalid(arvalid[page]),
        .m_axil_arready(arready[page]),
        .m_axil_rdata(rdata[page]),
        .m_axil_rresp(rresp[page]),
        .m_axil_rvalid(rvalid[page]),
        .m_axil_rready(rready[page])
    );
  end

  // ---- The instructions. The probe gives lines only: its own call trace has no trigger.

  assign lines[0] = 1'b1;

  sonde_rvfi_probe #(
      .INC_WIDTH(1)
  ) probe (
      .aclk,
      .aresetn,
      .rvfi_valid,
      .rvfi_insn,
      .rvfi_trap,
      .rvfi_pc_rdata,
      .rvfi_pc_wdata,
      .rvfi_mem_rmask,
      .rvfi_mem_wmask,
      .instructions(lines[1]),
      .loads(lines[2]),
      .stores(lines[3]),
      .branches(lines[4]),
      .taken_branches(lines[5]),
      .trace_ready(1'b1)
  );

  // Two more lines, as late as the probe's.
  wire retires = rvfi_valid && !rvfi_trap;
  wire is_jump = rvfi_insn[6:0] ==? 7'b110?111 ||  // jal, jalr
  rvfi_insn[15:0] ==? 16'b?01_???????????_01 ||  // c.jal, c.j
  (rvfi_insn[15:0] ==? 16'b100_?_?????_00000_10 && rvfi_insn[11:7] != 0);  // c.jr, c.jalr
  reg jumps_q, compressed_q;
  always @(posedge aclk) begin
    jumps_q <= retires && is_jump;
    compressed_q <= retires && rvfi_insn[1:0] != 2'b11;
  end
  assign lines[7:6] = {compressed_q, jumps_q};

  // Sonde counts the same instructions as Ibex: those between two writes of mcountinhibit.
  wire writes_inhibit = retires && rvfi_insn ==? {12'h320, 5'b?????, 3'b001, 5'd0, 7'h73};
  reg inhibited_q, freeze_q;
  always @(posedge aclk) begin
    if (writes_inhibit) inhibited_q <= rvfi_rs1_rdata[0];
    if (!aresetn) inhibited_q <= 1'b0;
    freeze_q <= inhibited_q;
  end

  // For mret, Ibex's rvfi_pc_wdata is the next address in memory, not the target.
  localparam [31:0] MRET = 32'h3020_0073;

  sonde_call_trace #(
      .INC_WIDTH(1),
      .TRACE_PAYLOAD_WORDS(WORDS)
  ) calls (
      .aclk,
      .aresetn,
      .retire_valid(rvfi_valid),
      .retire_trap(rvfi_trap),
      .retire_interrupt(rvfi_intr),
      .retire_insn(rvfi_insn),
      .retire_pc(rvfi_pc_rdata),
      .retire_next_pc(rvfi_insn == MRET ? mepc : rvfi_pc_wdata),
      .cause_valid(1'b0),
      .cause_code(6'd0),
      .cause_address(32'd0),
      .trigger(crashed),
      .trace_valid(trace_valid[CALLS]),
      .trace_ready(trace_ready[CALLS]),
      .trace_channel(trace_channel[CALLS]),
      .trace_class(trace_class[CALLS]),
      .trace_id(trace_id[CALLS]),
      .trace_length(trace_length[CALLS]),
      .trace_payload(trace_payload[CALLS])
  );

  sonde_pc_sampler #(
      .TRACE_PAYLOAD_WORDS(WORDS),
      .CLASS(1)
  ) sampler (
      .aclk,
      .aresetn,
      .retire_valid(rvfi_valid),
      .retire_pc(rvfi_pc_rdata),
      .lines(core_cyc),
      .s_axil_awaddr(awaddr[SAMPLER][7:0]),
      .s_axil_awprot(awprot[SAMPLER]),
      .s_axil_awvalid(awvalid[SAMPLER]),
      .s_axil_awready(awready[SAMPLER]),
      .s_axil_wdata(wdata[SAMPLER]),
      .s_axil_wstrb(wstrb[SAMPLER]),
      .s_axil_wvalid(wvalid[SAMPLER]),
      .s_axil_wready(wready[SAMPLER]),
      .s_axil_bresp(bresp[SAMPLER]),
      .s_axil_bvalid(bvalid[SAMPLER]),
      .s_axil_bready(bready[SAMPLER]),
      .s_axil_araddr(araddr[SAMPLER][7:0]),
      .s_axil_arprot(arprot[SAMPLER]),
      .s_axil_arvalid(arvalid[SAMPLER]),
      .s_axil_arready(arready[SAMPLER]),
      .s_axil_rdata(rdata[SAMPLER]),
      .s_axil_rresp(rresp[SAMPLER]),
      .s_axil_rvalid(rvalid[SAMPLER]),
      .s_axil_rready(rready[SAMPLER]),
      .trace_valid(trace_valid[SAMPLES]),
      .trace_ready(trace_ready[SAMPLES]),
      .trace_channel(trace_channel[SAMPLES]),
      .trace_class(trace_class[SAMPLES]),
      .trace_id(trace_id[SAMPLES]),
      .trace_length(trace_length[SAMPLES]),
      .trace_payload(trace_payload[SAMPLES])
  );

  sonde_wishbone_stimulus #(
      .TRACE_PAYLOAD_WORDS(WORDS),
      .CLASSIC(1)
  ) stimulus (
      .aclk,
      .aresetn,
      .s_wb_cyc(s_cyc[STIMULUS]),
      .s_wb_stb(s_stb),
      .s_wb_we(s_we),
      .s_wb_adr(s_adr[25:0]),
      .s_wb_dat_w(s_dat_w),
      .s_wb_sel(s_sel),
      .s_wb_ack(s_ack[STIMULUS]),
      .s_wb_err(s_err[STIMULUS]),
      .s_wb_dat_r(s_dat_r[STIMULUS]),
      .trace_valid(trace_valid[SOFTWARE]),
      .trace_ready(trace_ready[SOFTWARE]),
      .trace_channel(trace_channel[SOFTWARE]),
      .trace_class(trace_class[SOFTWARE]),
      .trace_id(trace_id[SOFTWARE]),
      .trace_length(trace_length[SOFTWARE]),
      .trace_payload(trace_payload[SOFTWARE])
  );

  // ---- The data bus

  sonde_wishbone_monitor #(
      .INC_WIDTH(1)
  ) monitor (
      .aclk,
      .aresetn,
      .wb_cyc(core_cyc),
      .wb_stb(core_cyc),
      .wb_we(core_we),
      .wb_sel(core_sel),
      .wb_cti(3'd0),
      .wb_stall(1'b0),
      .wb_ack(core_ack),
      .wb_err(core_err),
      .reads(lines[8]),
      .writes(lines[9]),
      .busy(lines[10])
  );
  assign lines[15:11] = 0;

  sonde_wishbone_latency #(
      .INC_WIDTH(1)
  ) latency (
      .aclk,
      .aresetn,
      .wb_cyc(core_cyc),
      .wb_stb(core_cyc),
      .wb_we(core_we),
      .wb_adr(core_adr),
      .wb_cti(3'd0),
      .wb_stall(1'b0),
      .wb_ack(core_ack),
      .wb_err(core_err),
      .s_axil_awaddr(awaddr[LATENCY][7:0]),
      .s_axil_awprot(awprot[LATENCY]),
      .s_axil_awvalid(awvalid[LATENCY]),
      .s_axil_awready(awready[LATENCY]),
      .s_axil_wdata(wdata[LATENCY]),
      .s_axil_wstrb(wstrb[LATENCY]),
      .s_axil_wvalid(wvalid[LATENCY]),
      .s_axil_wready(wready[LATENCY]),
      .s_axil_bresp(bresp[LATENCY]),
      .s_axil_bvalid(bvalid[LATENCY]),
      .s_axil_bready(bready[LATENCY]),
      .s_axil_araddr(araddr[LATENCY][7:0]),
      .s_axil_arprot(arprot[LATENCY]),
      .s_axil_arvalid(arvalid[LATENCY]),
      .s_axil_arready(arready[LATENCY]),
      .s_axil_rdata(rdata[LATENCY]),
      .s_axil_rresp(rresp[LATENCY]),
      .s_axil_rvalid(rvalid[LATENCY]),
      .s_axil_rready(rready[LATENCY]),
      .lines(lines[31:16]),
      .hang(hang)
  );

  // ---- Sonde, and its master

  wire [31:0] m_awaddr, m_wdata, m_araddr, m_rdata;
  wire [7:0] m_arlen;
  wire [1:0] m_bresp, m_rresp;
  wire m_awvalid, m_awready, m_wlast, m_wvalid, m_wready, m_bvalid, m_bready;
  wire m_arvalid, m_arready, m_rlast, m_rvalid, m_rready;

  sonde #(
      .COUNTERS(32),
      .EVENTS_PER_COUNTER(1),
      .INC_WIDTH(1),
      .INJECTION_FIFOS(1),
      .TRACE_SOURCES(3),
      .TRACE_CHANNELS(1),
      .TRACE_CLASSES(4),
      .TRACE_PAYLOAD_WORDS(WORDS),
      .TRACE_BUFFERS(8),
      .AXI_DATA_WIDTH(32),
      .AXI_ADDR_WIDTH(32),
      .AXI_MAX_OUTSTANDING(2)
  ) sonde (
      .aclk,
      .aresetn,
      .s_axil_awaddr(awaddr[SONDE]),
      .s_axil_awprot(awprot[SONDE]),
      .s_axil_awvalid(awvalid[SONDE]),
      .s_axil_awready(awready[SONDE]),
      .s_axil_wdata(wdata[SONDE]),
      .s_axil_wstrb(wstrb[SONDE]),
      .s_axil_wvalid(wvalid[SONDE]),
      .s_axil_wready(wready[SONDE]),
      .s_axil_bresp(bresp[SONDE]),
      .s_axil_bvalid(bvalid[SONDE]),
      .s_axil_bready(bready[SONDE]),
      .s_axil_araddr(araddr[SONDE]),
      .s_axil_arprot(arprot[SONDE]),
      .s_axil_arvalid(arvalid[SONDE]),
      .s_axil_arready(arready[SONDE]),
      .s_axil_rdata(rdata[SONDE]),
      .s_axil_rresp(rresp[SONDE]),
      .s_axil_rvalid(rvalid[SONDE]),
      .s_axil_rready(rready[SONDE]),
      .m_axi_awaddr(m_awaddr),
      .m_axi_awvalid(m_awvalid),
      .m_axi_awready(m_awready),
      .m_axi_wdata(m_wdata),
      .m_axi_wlast(m_wlast),
      .m_axi_wvalid(m_wvalid),
      .m_axi_wready(m_wready),
      .m_axi_bresp(m_bresp),
      .m_axi_bvalid(m_bvalid),
      .m_axi_bready(m_bready),
      .m_axi_araddr(m_araddr),
      .m_axi_arlen(m_arlen),
      .m_axi_arvalid(m_arvalid),
      .m_axi_arready(m_arready),
      .m_axi_rdata(m_rdata),
      .m_axi_rresp(m_rresp),
      .m_axi_rlast(m_rlast),
      .m_axi_rvalid(m_rvalid),
      .m_axi_rready(m_rready),
      .m_axi_bid(1'b0),
      .m_axi_rid(1'b0),
      .event_lines(lines),
      .freeze(freeze_q),
      .trace_valid,
      .trace_ready,
      .trace_channel,
      .trace_class,
      .trace_id,
      .trace_length,
      .trace_payload,
      .error_in(1'b0),
      .trigger_in(crashed || hang),
      .time_in(56'd0)
  );

  sonde_wishbone_master master (
      .aclk,
      .aresetn,
      .s_axi_awaddr(m_awaddr),
      .s_axi_awvalid(m_awvalid),
      .s_axi_awready(m_awready),
      .s_axi_wdata(m_wdata),
      .s_axi_wlast(m_wlast),
      .s_axi_wvalid(m_wvalid),
      .s_axi_wready(m_wready),
      .s_axi_bresp(m_bresp),
      .s_axi_bvalid(m_bvalid),
      .s_axi_bready(m_bready),
      .s_axi_araddr(m_araddr),
      .s_axi_arlen(m_arlen),
      .s_axi_arvalid(m_arvalid),
      .s_axi_arready(m_arready),
      .s_axi_rdata(m_rdata),
      .s_axi_rresp(m_rresp),
      .s_axi_rlast(m_rlast),
      .s_axi_rvalid(m_rvalid),
      .s_axi_rready(m_rready),
      .m_wb_cyc,
      .m_wb_stb,
      .m_wb_we,
      .m_wb_adr,
      .m_wb_dat_w,
      .m_wb_sel,
      .m_wb_cti,
      .m_wb_stall(1'b0),
      .m_wb_ack,
      .m_wb_err,
      .m_wb_dat_r
  );
endmodule

`resetall
