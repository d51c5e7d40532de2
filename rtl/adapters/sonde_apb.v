// Puts Sonde's control port on an APB4 bus. For APB3, tie s_apb_pstrb high and s_apb_pprot low.
//
// A transfer starts in its access phase. The setup phase cannot be trusted: a master with one slave
// may tie PSEL high, which makes every idle cycle look like one, and may leave it out.
`default_nettype none

module sonde_apb (
    input wire aclk,
    input wire aresetn,

    input wire s_apb_psel,
    input wire s_apb_penable,
    input wire s_apb_pwrite,
    input wire [16:0] s_apb_paddr,
    input wire [2:0] s_apb_pprot,
    input wire [31:0] s_apb_pwdata,
    input wire [3:0] s_apb_pstrb,
    output wire s_apb_pready,
    output wire [31:0] s_apb_prdata,
    output wire s_apb_pslverr,

    output wire [16:0] m_axil_awaddr,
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
    output wire [16:0] m_axil_araddr,
    output wire [2:0] m_axil_arprot,
    output wire m_axil_arvalid,
    input wire m_axil_arready,
    input wire [31:0] m_axil_rdata,
    input wire [1:0] m_axil_rresp,
    input wire m_axil_rvalid,
    output wire m_axil_rready
);
  wire okay;
  // The access is busy up to and including PREADY, so one transfer makes one request.
  wire unused_busy;

  assign s_apb_pready = okay || s_apb_pslverr;

  sonde_axil_access access (
      .aclk(aclk),
      .aresetn(aresetn),
      .request(s_apb_psel && s_apb_penable),
      .write(s_apb_pwrite),
      .address(s_apb_paddr),
      .prot(s_apb_pprot),
      .wdata(s_apb_pwdata),
      .wstrb(s_apb_pstrb),
      .busy(unused_busy),
      .okay(okay),
      .error(s_apb_pslverr),
      .rdata(s_apb_prdata),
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
