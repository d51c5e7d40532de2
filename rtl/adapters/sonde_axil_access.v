// Makes one AXI4-Lite access at a time, for the APB and Wishbone adapters.
`default_nettype none

module sonde_axil_access #(
    parameter integer ADDR_WIDTH = 17
) (
    input wire aclk,
    input wire aresetn,

    // Taken in a cycle with `request` high and `busy` low
    input wire request,
    input wire write,
    input wire [ADDR_WIDTH-1:0] address,
    input wire [2:0] prot,
    input wire [31:0] wdata,
    input wire [3:0] wstrb,
    // One of `okay` and `error` is high in the last cycle of `busy`
    output wire busy,
    output wire okay,
    output wire error,
    // A read's data, beside `okay` or `error`
    output wire [31:0] rdata,

    output wire [ADDR_WIDTH-1:0] m_axil_awaddr,
    output wire [2:0] m_axil_awprot,
    output wire m_axil_awvalid,
    input wire m_axil_awready,
    output wire [31:0] m_axil_wdata,
    output wire [3:0] m_axil_wstrb,
    output wire m_axil_wvalid,
    input wire m_axil_wready,
    input wire [1:0] m_axil_bresp,
    input wire m_axil_bvalid,
    output wire m_axil_bready,
    output wire [ADDR_WIDTH-1:0] m_axil_araddr,
    output wire [2:0] m_axil_arprot,
    output wire m_axil_arvalid,
    input wire m_axil_arready,
    input wire [31:0] m_axil_rdata,
    input wire [1:0] m_axil_rresp,
    input wire m_axil_rvalid,
    output wire m_axil_rready
);
  localparam [1:0] OKAY = 2'b00;

  reg busy_q, okay_q, error_q, awvalid_q, wvalid_q, arvalid_q;
  reg [ADDR_WIDTH-1:0] address_q;
  reg [2:0] prot_q;
  reg [3:0] wstrb_q;
  // An access moves data one way only, so one register serves both.
  reg [31:0] data_q;

  wire starts_write = request && !busy_q && write;
  wire starts_read = request && !busy_q && !write;
  // Only one access is ever open, so either response is its answer.
  wire answered = m_axil_bvalid || m_axil_rvalid;
  wire [1:0] response = m_axil_bvalid ? m_axil_bresp : m_axil_rresp;

  always @(posedge aclk) begin
    busy_q <= busy_q ? !(okay_q || error_q) : request;
    awvalid_q <= starts_write || (awvalid_q && !m_axil_awready);
    wvalid_q <= starts_write || (wvalid_q && !m_axil_wready);
    arvalid_q <= starts_read || (arvalid_q && !m_axil_arready);
    okay_q <= answered && response == OKAY;
    error_q <= answered && response != OKAY;
    if (!aresetn) {busy_q, okay_q, error_q, awvalid_q, wvalid_q, arvalid_q} <= 6'd0;
  end

  // Following the inputs in every free cycle keeps `request` out of these registers' enable.
  always @(posedge aclk) begin
    if (!busy_q) {address_q, prot_q, wstrb_q, data_q} <= {address, prot, wstrb, wdata};
    else if (m_axil_rvalid) data_q <= m_axil_rdata;
  end

  assign busy = busy_q;
  assign okay = okay_q;
  assign error = error_q;
  assign rdata = data_q;

  assign m_axil_awaddr = address_q;
  assign m_axil_awprot = prot_q;
  assign m_axil_awvalid = awvalid_q;
  assign m_axil_wdata = data_q;
  assign m_axil_wstrb = wstrb_q;
  assign m_axil_wvalid = wvalid_q;
  assign m_axil_bready = 1'b1;
  assign m_axil_araddr = address_q;
  assign m_axil_arprot = prot_q;
  assign m_axil_arvalid = arvalid_q;
  assign m_axil_rready = 1'b1;
endmodule

`resetall
