// Passive Wishbone B4 latency monitor: sorts transactions into bins by their latency, keeps the
// longest, and signals one that hangs. See docs/latency.md, and sonde_wishbone_watch.
`default_nettype none

module sonde_wishbone_latency #(
    // Of the watched addresses: 1 to 64
    parameter integer ADDR_WIDTH = 32,
    // 0 leaves out the address range, so that all addresses are watched: 0 or 1
    parameter integer HAS_RANGE = 1,
    // 1 for a pipelined bus, 0 for a classic one
    parameter integer PIPELINED = 0,
    // Requests of a pipelined bus that it can follow at once: 1 to 64
    parameter integer MAX_OUTSTANDING = 4,
    // 2 to 30
    parameter integer BINS = 14,
    // Latencies are exact below 2^LATENCY_BITS: 8 to 24
    parameter integer LATENCY_BITS = 16,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4
) (
    input wire aclk,
    input wire aresetn,

    input wire wb_cyc,
    input wire wb_stb,
    input wire wb_we,
    input wire [ADDR_WIDTH-1:0] wb_adr,  // in bytes
    input wire [2:0] wb_cti,  // ignored if PIPELINED
    input wire wb_stall,  // ignored unless PIPELINED
    input wire wb_ack,
    input wire wb_err,

    input wire [7:0] s_axil_awaddr,
    input wire [2:0] s_axil_awprot,
    input wire s_axil_awvalid,
    output wire s_axil_awready,
    input wire [31:0] s_axil_wdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_wvalid,
    output wire s_axil_wready,
    output wire [1:0] s_axil_bresp,
    output wire s_axil_bvalid,
    input wire s_axil_bready,
    input wire [7:0] s_axil_araddr,
    input wire [2:0] s_axil_arprot,
    input wire s_axil_arvalid,
    output wire s_axil_arready,
    output wire [31:0] s_axil_rdata,
    output wire [1:0] s_axil_rresp,
    output wire s_axil_rvalid,
    input wire s_axil_rready,

    // For consecutive counters: each bin, then untimed transactions, then hangs
    output wire [(BINS+2)*INC_WIDTH-1:0] lines,
    // For Sonde's trigger_in
    output wire hang
);
  generate
    if (MAX_OUTSTANDING < 1 || MAX_OUTSTANDING > 64) begin : g_bad_max_outstanding
      MAX_OUTSTANDING_must_be_1_to_64 unsupported ();
    end
  endgenerate

  // A pipelined bus may go beyond the slots, up to 255 requests.
  localparam integer OPEN_BITS = PIPELINED == 1 ? 8 : 1;

  wire begins, stalls, ends, aborts, unused_moves, unused_ends_write;

  sonde_wishbone_watch #(
      .PIPELINED(PIPELINED),
      .MOST((1 << OPEN_BITS) - 1)
  ) watch (
      .aclk(aclk),
      .aresetn(aresetn),
      .wb_cyc(wb_cyc),
      .wb_stb(wb_stb),
      .wb_we(wb_we),
      .wb_cti(wb_cti),
      .wb_stall(wb_stall),
      .wb_ack(wb_ack),
      .wb_err(wb_err),
      .begins(begins),
      .stalls(stalls),
      .moves(unused_moves),
      .ends(ends),
      .ends_write(unused_ends_write),
      .aborts(aborts)
  );

  sonde_latency #(
      .ADDR_WIDTH(ADDR_WIDTH),
      .HAS_RANGE(HAS_RANGE),
      .BINS(BINS),
      .LATENCY_BITS(LATENCY_BITS),
      .INC_WIDTH(INC_WIDTH),
      .CAN_TIME(3'b111),
      .SLOTS_0(PIPELINED == 1 ? MAX_OUTSTANDING : 1),
      .SLOTS_1(0),
      .ID_WIDTH(1),
      .UNTRACKED_BITS(OPEN_BITS),
      .ENDS_AT_ONCE(1)
  ) monitor (
      .aclk(aclk),
      .aresetn(aresetn),
      .s_axil_awaddr(s_axil_awaddr),
      .s_axil_awprot(s_axil_awprot),
      .s_axil_awvalid(s_axil_awvalid),
      .s_axil_awready(s_axil_awready),
      .s_axil_wdata(s_axil_wdata),
      .s_axil_wstrb(s_axil_wstrb),
      .s_axil_wvalid(s_axil_wvalid),
      .s_axil_wready(s_axil_wready),
      .s_axil_bresp(s_axil_bresp),
      .s_axil_bvalid(s_axil_bvalid),
      .s_axil_bready(s_axil_bready),
      .s_axil_araddr(s_axil_araddr),
      .s_axil_arprot(s_axil_arprot),
      .s_axil_arvalid(s_axil_arvalid),
      .s_axil_arready(s_axil_arready),
      .s_axil_rdata(s_axil_rdata),
      .s_axil_rresp(s_axil_rresp),
      .s_axil_rvalid(s_axil_rvalid),
      .s_axil_rready(s_axil_rready),
      .begins({1'b0, begins}),
      // A classic request has begun with its strobe, and has a slot.
      .stalls({1'b0, stalls && PIPELINED == 1}),
      .is_write({1'b0, wb_we}),
      .address({2{wb_adr}}),
      .begin_id(2'b00),
      .ends({1'b0, ends}),
      .end_id(2'b00),
      .aborts({1'b0, aborts}),
      .lines(lines),
      .hang(hang)
  );
endmodule

`resetall
