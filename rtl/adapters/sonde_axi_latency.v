// Passive AXI4 latency monitor: sorts reads or writes into bins by their latency, keeps the longest,
// and signals a transaction of either kind that hangs. See docs/latency.md.
`default_nettype none

module sonde_axi_latency #(
    // Of the watched addresses: 1 to 64
    parameter integer ADDR_WIDTH = 32,
    // 0 leaves out the address range, so that all addresses are watched: 0 or 1
    parameter integer HAS_RANGE = 1,
    // Of the watched port: 1 to 16
    parameter integer ID_WIDTH = 4,
    // Reads, and writes, that it can follow at once: 1 to 64, or 0 to ignore that kind
    parameter integer READ_SLOTS = 4,
    parameter integer WRITE_SLOTS = 4,
    // 2 to 30
    parameter integer BINS = 14,
    // Latencies are exact below 2^LATENCY_BITS: 8 to 24
    parameter integer LATENCY_BITS = 16,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4
) (
    input wire aclk,
    input wire aresetn,

    input wire [ID_WIDTH-1:0] axi_awid,
    input wire [ADDR_WIDTH-1:0] axi_awaddr,
    input wire axi_awvalid,
    input wire axi_awready,
    input wire [ID_WIDTH-1:0] axi_bid,
    input wire axi_bvalid,
    input wire axi_bready,
    input wire [ID_WIDTH-1:0] axi_arid,
    input wire [ADDR_WIDTH-1:0] axi_araddr,
    input wire axi_arvalid,
    input wire axi_arready,
    input wire [ID_WIDTH-1:0] axi_rid,
    input wire axi_rlast,
    input wire axi_rvalid,
    input wire axi_rready,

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
    if (ID_WIDTH < 1 || ID_WIDTH > 16) begin : g_bad_id_width
      ID_WIDTH_must_be_1_to_16 unsupported ();
    end
    if (READ_SLOTS < 0 || READ_SLOTS > 64 || READ_SLOTS + WRITE_SLOTS == 0) begin : g_bad_read_slots
      READ_SLOTS_must_be_1_to_64_or_0_beside_WRITE_SLOTS unsupported ();
    end
    if (WRITE_SLOTS < 0 || WRITE_SLOTS > 64) begin : g_bad_write_slots
      WRITE_SLOTS_must_be_0_to_64 unsupported ();
    end
  endgenerate

  wire [1:0] valid = {axi_awvalid, axi_arvalid};
  wire [1:0] ready = {axi_awready, axi_arready};

  sonde_latency #(
      .ADDR_WIDTH(ADDR_WIDTH),
      .HAS_RANGE(HAS_RANGE),
      .BINS(BINS),
      .LATENCY_BITS(LATENCY_BITS),
      .INC_WIDTH(INC_WIDTH),
      .CAN_TIME({1'b0, WRITE_SLOTS != 0, READ_SLOTS != 0}),
      .SLOTS_0(READ_SLOTS),
      .SLOTS_1(WRITE_SLOTS),
      .ID_WIDTH(ID_WIDTH),
      .UNTRACKED_BITS(10),
      .ENDS_AT_ONCE(0)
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
      .begins(valid & ready),
      .stalls(valid & ~ready),
      .is_write(2'b10),
      .address({axi_awaddr, axi_araddr}),
      .begin_id({axi_awid, axi_arid}),
      .ends({axi_bvalid && axi_bready, axi_rvalid && axi_rready && axi_rlast}),
      .end_id({axi_bid, axi_rid}),
      .aborts(2'b00),
      .lines(lines),
      .hang(hang)
  );
endmodule

`resetall
