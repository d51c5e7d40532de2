// Turns AXI4-Lite into the register bus, one access at a time.
//
// The register bus: `reg_start` pulses, and `reg_write`, `reg_addr` and `reg_wdata` hold until
// some block pulses `reg_done`. A block's `reg_error` and `reg_rdata` are zero in all other
// cycles, so the answers of all blocks are simply ORed.
//
// A write without all its strobes never reaches the register bus. It is refused, unless it has
// none: a converter from a 64-bit bus sends that for the half which its master did not write.
`default_nettype none

module sonde_control_port (
    input wire clk,
    input wire rst,
    // AXI4-Lite
    input wire [16:2] s_axil_awaddr,
    input wire s_axil_awvalid,
    output wire s_axil_awready,
    input wire [31:0] s_axil_wdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_wvalid,
    output reg s_axil_wready,
    output wire [1:0] s_axil_bresp,
    output reg s_axil_bvalid,
    input wire s_axil_bready,
    input wire [16:2] s_axil_araddr,
    input wire s_axil_arvalid,
    output reg s_axil_arready,
    output reg [31:0] s_axil_rdata,
    output wire [1:0] s_axil_rresp,
    output reg s_axil_rvalid,
    input wire s_axil_rready,
    // The register bus
    output reg reg_start,
    output reg reg_write,
    output reg [16:2] reg_addr,
    output reg [31:0] reg_wdata,
    input wire reg_done,
    input wire reg_error,
    input wire [31:0] reg_rdata
);

  reg busy_q;  // from taking a request until its response is taken
  reg wrote_last_q, error_q;

  // Reads and writes take turns when both wait.
  wire write_waits = s_axil_awvalid && s_axil_wvalid;
  wire choose_write = write_waits && !(s_axil_arvalid && wrote_last_q);
  wire take = !busy_q && (choose_write || s_axil_arvalid);
  wire response_taken = s_axil_bvalid && s_axil_bready || s_axil_rvalid && s_axil_rready;

  // READY follows `take` by a cycle, in which the master still offers the request.
  wire skipped_write = s_axil_wready && !reg_start;
  wire partial_write = skipped_write && s_axil_wstrb != 0;

  assign s_axil_awready = s_axil_wready;
  assign s_axil_bresp = {error_q, 1'b0};
  assign s_axil_rresp = {error_q, 1'b0};

  always @(posedge clk) begin
    if (!busy_q) begin
      reg_write <= choose_write;
      reg_addr <= choose_write ? s_axil_awaddr : s_axil_araddr;
      reg_wdata <= s_axil_wdata;
    end
    s_axil_wready <= take && choose_write;
    s_axil_arready <= take && !choose_write;
    reg_start <= take && (!choose_write || &s_axil_wstrb);
    if (take) wrote_last_q <= choose_write;
    busy_q <= take || busy_q && !response_taken;

    if (!s_axil_rvalid) s_axil_rdata <= reg_rdata;
    if (!s_axil_rvalid && !s_axil_bvalid) error_q <= reg_error || partial_write;
    s_axil_bvalid <= reg_done && reg_write || skipped_write || s_axil_bvalid && !s_axil_bready;
    s_axil_rvalid <= reg_done && !reg_write || s_axil_rvalid && !s_axil_rready;

    if (rst) begin
      {busy_q, wrote_last_q, reg_start} <= 0;
      {s_axil_wready, s_axil_arready, s_axil_bvalid, s_axil_rvalid} <= 0;
    end
  end

endmodule

`resetall
