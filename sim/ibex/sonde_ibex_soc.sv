// An Ibex, 2 MiB of RAM and a timer. Instructions have a port of the RAM to themselves. Data shares
// one classic Wishbone bus with Sonde's master. firmware/link.ld has the address map.
`default_nettype none

module sonde_ibex_soc (
    input wire aclk,
    input wire aresetn,
    // A store to the board's console, or to its exit
    output wire prints,
    output wire exits,
    output wire [31:0] word
);
  localparam integer RAM_WORDS = 1 << 19;
  localparam integer TICK_CYCLES = 10007;

  reg [31:0] ram[0:RAM_WORDS-1];

  // ---- The core

  wire instr_req, core_cyc, core_we, core_ack, core_err;
  wire [31:0] instr_addr, core_adr, core_dat_w, dat_r;
  wire [3:0] core_sel;
  reg instr_rvalid_q, data_rvalid_q, data_err_q, tick_q;
  reg [31:0] instr_rdata_q, data_rdata_q;

  wire rvfi_valid, rvfi_trap, rvfi_intr;
  wire [31:0] rvfi_insn, rvfi_pc_rdata, rvfi_pc_wdata, rvfi_rs1_rdata;
  wire [3:0] rvfi_mem_rmask, rvfi_mem_wmask;
  ibex_pkg::crash_dump_t crash_dump;

  ibex_top #(
      .MHPMCounterNum(10)
  ) core (
      .clk_i(aclk),
      .rst_ni(aresetn),
      .test_en_i(1'b0),
      .scan_rst_ni(1'b1),
      .hart_id_i(32'd0),
      .boot_addr_i(32'd0),
      .fetch_enable_i(ibex_pkg::IbexMuBiOn),
      .instr_req_o(instr_req),
      .instr_gnt_i(instr_req),
      .instr_rvalid_i(instr_rvalid_q),
      .instr_addr_o(instr_addr),
      .instr_rdata_i(instr_rdata_q),
      .instr_err_i(1'b0),
      .data_req_o(core_cyc),
      .data_gnt_i(core_ack || core_err),
      .data_rvalid_i(data_rvalid_q),
      .data_we_o(core_we),
      .data_be_o(core_sel),
      .data_addr_o(core_adr),
      .data_wdata_o(core_dat_w),
      .data_rdata_i(data_rdata_q),
      .data_err_i(data_err_q),
      .irq_software_i(1'b0),
      .irq_timer_i(tick_q),
      .irq_external_i(1'b0),
      .irq_fast_i(15'd0),
      .irq_nm_i(1'b0),
      .debug_req_i(1'b0),
      .crash_dump_o(crash_dump),
      .rvfi_valid,
      .rvfi_trap,
      .rvfi_intr,
      .rvfi_insn,
      .rvfi_pc_rdata,
      .rvfi_pc_wdata,
      .rvfi_rs1_rdata,
      .rvfi_mem_rmask,
      .rvfi_mem_wmask
  );

  always @(posedge aclk) begin
    instr_rvalid_q <= aresetn && instr_req;
    instr_rdata_q <= ram[instr_addr[20:2]];
    data_rvalid_q <= aresetn && (core_ack || core_err);
    data_err_q <= core_err;
    data_rdata_q <= dat_r;
  end

  // ---- The shared bus. A master keeps it while its CYC is high, and an idle bus is the core's.

  wire sonde_cyc, sonde_stb, sonde_we;
  wire [31:0] sonde_adr, sonde_dat_w;
  wire [3:0] sonde_sel;
  wire [2:0] sonde_cti;
  reg sonde_owns_q;

  wire cyc = sonde_owns_q ? sonde_cyc : core_cyc;
  wire stb = sonde_owns_q ? sonde_stb : core_cyc;
  wire we = sonde_owns_q ? sonde_we : core_we;
  wire [31:0] adr = sonde_owns_q ? sonde_adr : core_adr;
  wire [31:0] dat_w = sonde_owns_q ? sonde_dat_w : core_dat_w;
  wire [3:0] sel = sonde_owns_q ? sonde_sel : core_sel;
  wire continues = sonde_owns_q && sonde_cti == 3'b010;

  always @(posedge aclk) if (!cyc || !aresetn) sonde_owns_q <= aresetn && sonde_cyc;

  wire to_ram = cyc && adr[31:29] == 3'b000;
  wire to_board = cyc && adr[31:29] == 3'b001;
  wire [3:0] to_watch = cyc && adr[31:30] == 2'b10 ? 4'b0001 << adr[29:28] : 4'b0000;
  wire [3:0] watch_ack, watch_err;
  wire [3:0][31:0] watch_dat_r;

  // The RAM and the board answer after a cycle, and within a burst in every cycle.
  reg ack_q;
  always @(posedge aclk) ack_q <= aresetn && (to_ram || to_board) && stb && (!ack_q || continues);

  wire ack = ack_q || watch_ack != 0;
  wire err = watch_err != 0 || (stb && adr[30]);
  wire stores = ack_q && we;

  assign dat_r = to_ram ? ram[adr[20:2]] : watch_dat_r[adr[29:28]];
  assign core_ack = ack && !sonde_owns_q;
  assign core_err = err && !sonde_owns_q;

  always @(posedge aclk) begin
    for (integer lane = 0; lane < 4; lane++) begin
      if (to_ram && stores && sel[lane]) ram[adr[20:2]][8*lane+:8] <= dat_w[8*lane+:8];
    end
  end

  // ---- The board: console, exit, and a timer whose interrupt a store clears

  reg [$clog2(TICK_CYCLES)-1:0] timer_q;
  wire ticks = 32'(timer_q) == TICK_CYCLES - 1;

  always @(posedge aclk) begin
    timer_q <= ticks || !aresetn ? 0 : timer_q + 1'b1;
    if (ticks) tick_q <= 1'b1;
    if ((to_board && stores && adr[3:2] == 2'd2) || !aresetn) tick_q <= 1'b0;
  end

  assign prints = to_board && stores && adr[3:2] == 2'd0;
  assign exits = to_board && stores && adr[3:2] == 2'd1;
  assign word = dat_w;

  sonde_ibex_watch watch (
      .aclk,
      .aresetn,
      .rvfi_valid,
      .rvfi_trap,
      .rvfi_intr,
      .rvfi_insn,
      .rvfi_pc_rdata,
      .rvfi_pc_wdata,
      .rvfi_rs1_rdata,
      .rvfi_mem_rmask,
      .rvfi_mem_wmask,
      .mepc(crash_dump.exception_pc),
      .core_cyc,
      .core_we,
      .core_adr,
      .core_sel,
      .core_ack,
      .core_err,
      .s_cyc(to_watch),
      .s_stb(stb),
      .s_we(we),
      .s_adr(adr),
      .s_dat_w(dat_w),
      .s_sel(sel),
      .s_ack(watch_ack),
      .s_err(watch_err),
      .s_dat_r(watch_dat_r),
      .m_wb_cyc(sonde_cyc),
      .m_wb_stb(sonde_stb),
      .m_wb_we(sonde_we),
      .m_wb_adr(sonde_adr),
      .m_wb_dat_w(sonde_dat_w),
      .m_wb_sel(sonde_sel),
      .m_wb_cti(sonde_cti),
      .m_wb_ack(ack && sonde_owns_q),
      .m_wb_err(err && sonde_owns_q),
      .m_wb_dat_r(dat_r)
  );
endmodule

`resetall
