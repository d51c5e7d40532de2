// The latency monitors' register page obeys AXI4-Lite.
`default_nettype none

module sonde_prove_latency_page (
    input wire clk,
    input wire [7:0] s_axil_awaddr,
    input wire [7:0] s_axil_araddr,
    input wire [31:0] s_axil_wdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_awvalid,
    input wire s_axil_wvalid,
    input wire s_axil_bready,
    input wire s_axil_arvalid,
    input wire s_axil_rready,
    input wire timed,
    input wire [16:0] latency,
    input wire hang
);

  wire [31:0] s_axil_rdata;
  wire [1:0] s_axil_bresp, s_axil_rresp;
  wire rst, s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;

  sonde_first_cycle u_reset (.*);
  sonde_latency_page u_page (
      .aclk(clk),
      .aresetn(!rst),
      .s_axil_awprot(3'd0),
      .s_axil_arprot(3'd0),
      .watching(),
      .directions(),
      .linear(),
      .shift(),
      .offset(),
      .hang_cycles(),
      .first_address(),
      .last_address(),
      .*
  );
  sonde_axil_rules #(
      .ADDR_WIDTH(8)
  ) u_axil (
      .s_axil_awaddr(s_axil_awaddr[7:2]),
      .s_axil_araddr(s_axil_araddr[7:2]),
      .*
  );

endmodule

`resetall
