// The PC sampler's register page obeys AXI4-Lite.
`default_nettype none

module sonde_prove_pc_sampler (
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
    input wire retire_valid,
    input wire [31:0] retire_pc,
    input wire lines,
    input wire trace_ready
);

  wire [31:0] s_axil_rdata;
  wire [1:0] s_axil_bresp, s_axil_rresp;
  wire rst, s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;

  sonde_first_cycle u_reset (.*);
  sonde_pc_sampler u_page (
      .aclk(clk),
      .aresetn(!rst),
      .s_axil_awprot(3'd0),
      .s_axil_arprot(3'd0),
      .trace_valid(),
      .trace_channel(),
      .trace_class(),
      .trace_id(),
      .trace_length(),
      .trace_payload(),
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
