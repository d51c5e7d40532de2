// The APB adapter is a sound bridge, with or without a setup phase.
`default_nettype none

module sonde_prove_apb (
    input wire clk,
    input wire s_apb_psel,
    input wire s_apb_penable,
    input wire s_apb_pwrite,
    input wire [16:0] s_apb_paddr,
    input wire [2:0] s_apb_pprot,
    input wire [31:0] s_apb_pwdata,
    input wire [3:0] s_apb_pstrb,
    input wire m_axil_awready,
    input wire m_axil_wready,
    input wire [1:0] m_axil_bresp,
    input wire m_axil_bvalid,
    input wire m_axil_arready,
    input wire [31:0] m_axil_rdata,
    input wire [1:0] m_axil_rresp,
    input wire m_axil_rvalid
);

  wire [16:0] m_axil_awaddr, m_axil_araddr;
  wire [31:0] m_axil_wdata;
  wire [3:0] m_axil_wstrb;
  wire [2:0] m_axil_awprot, m_axil_arprot;
  wire m_axil_awvalid, m_axil_wvalid, m_axil_bready, m_axil_arvalid, m_axil_rready;
  wire [31:0] s_apb_prdata;
  wire rst, s_apb_pready, s_apb_pslverr, open_q;

  sonde_first_cycle u_reset (.*);
  sonde_apb u_apb (
      .aclk(clk),
      .aresetn(!rst),
      .*
  );
  sonde_bridge_rules u_bridge (
      .offers(s_apb_psel && s_apb_penable),
      .write(s_apb_pwrite),
      .address(s_apb_paddr),
      .wdata(s_apb_pwdata),
      .wstrb(s_apb_pstrb),
      .gives_up(1'b0),
      .okay(s_apb_pready && !s_apb_pslverr),
      .error(s_apb_pready && s_apb_pslverr),
      .rdata(s_apb_prdata),
      .*
  );

  always @* if (!rst) error_comes_with_ready : assert (!s_apb_pslverr || s_apb_pready);

endmodule

`resetall
