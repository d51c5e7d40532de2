// Puts Sonde's control port on a Wishbone B4 bus, classic or pipelined.
//
// The stall covers the cycle of the answer, so a classic master's strobe, which is still high
// then, is not taken for a second request.
`default_nettype none

module sonde_wishbone #(
    // 1 if no master is pipelined, so that a low STB always gives up the access: 0 or 1
    parameter integer CLASSIC = 0,
    // 17 for Sonde, and 8 for the register page of an adapter: 3 to 32
    parameter integer ADDR_WIDTH = 17
) (
    input wire aclk,
    input wire aresetn,

    input wire s_wb_cyc,
    input wire s_wb_stb,
    input wire s_wb_we,
    input wire [ADDR_WIDTH-1:0] s_wb_adr,  // in bytes
    input wire [31:0] s_wb_dat_w,
    input wire [3:0] s_wb_sel,
    output wire s_wb_stall,
    output wire s_wb_ack,
    output wire s_wb_err,
    output wire [31:0] s_wb_dat_r,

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
  generate
    if (CLASSIC != 0 && CLASSIC != 1) begin : g_bad_classic
      CLASSIC_must_be_0_or_1 unsupported ();
    end
    if (ADDR_WIDTH < 3 || ADDR_WIDTH > 32) begin : g_bad_addr_width
      ADDR_WIDTH_must_be_3_to_32 unsupported ();
    end
  endgenerate

  wire okay, error;

  // A pipelined master lowers STB as soon as its request is taken, and still wants the answer. But
  // it holds a stalled request, so STB that falls during a stall is a classic master giving up.
  reg strobe_was_stalled_q;
  wire strobe_withdrawn = !s_wb_stb && (CLASSIC == 1 || strobe_was_stalled_q);
  wire gives_up = !s_wb_cyc || strobe_withdrawn;

  // AXI cannot withdraw an access. An abandoned one runs on, and its answer is hidden, or the
  // master would take it for the answer to its next request.
  reg abandoned_q;
  always @(posedge aclk) begin
    strobe_was_stalled_q <= s_wb_stb && s_wb_stall;
    abandoned_q <= s_wb_stall && (abandoned_q || gives_up);
  end

  assign s_wb_ack = okay && !abandoned_q;
  assign s_wb_err = error && !abandoned_q;

  sonde_axil_access #(
      .ADDR_WIDTH(ADDR_WIDTH)
  ) access (
      .aclk(aclk),
      .aresetn(aresetn),
      .request(s_wb_cyc && s_wb_stb),
      .write(s_wb_we),
      .address(s_wb_adr),
      .prot(3'd0),
      .wdata(s_wb_dat_w),
      .wstrb(s_wb_sel),
      .busy(s_wb_stall),
      .okay(okay),
      .error(error),
      .rdata(s_wb_dat_r),
      .m_axil_awaddr(m_axil_awaddr),
      .m_axil_awprot(m_axil_awprot),
      .m_axil_awvalid(m_axil_awvalid),
      .m_axil_awready(m_axil_awready),
      .m_axil_wdata(m_axil_wdata),
      .m_axil_wstrb(m_axil_wstrb),
      .m_axil_wvalid(m_axil_wvalid),
      .m_axil_wready(m_axil_wready),
      .m_axil_bresp(m_axil_bresp),
      .m_axil_bvalid(m_axil_bvalid),
      .m_axil_bready(m_axil_bready),
      .m_axil_araddr(m_axil_araddr),
      .m_axil_arprot(m_axil_arprot),
      .m_axil_arvalid(m_axil_arvalid),
      .m_axil_arready(m_axil_arready),
      .m_axil_rdata(m_axil_rdata),
      .m_axil_rresp(m_axil_rresp),
      .m_axil_rvalid(m_axil_rvalid),
      .m_axil_rready(m_axil_rready)
  );
endmodule

`resetall
