// The control port obeys AXI4-Lite, and hands each access to the registers once and unchanged.
`default_nettype none

module sonde_prove_control_port (
    input wire clk,
    input wire [16:2] s_axil_awaddr,
    input wire [16:2] s_axil_araddr,
    input wire [31:0] s_axil_wdata,
    input wire [31:0] reg_rdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_awvalid,
    input wire s_axil_wvalid,
    input wire s_axil_bready,
    input wire s_axil_arvalid,
    input wire s_axil_rready,
    input wire reg_done,
    input wire reg_error
);

  wire [31:0] s_axil_rdata, reg_wdata;
  wire [16:2] reg_addr;
  wire [1:0] s_axil_bresp, s_axil_rresp;
  wire s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  wire rst, reg_start, reg_write;

  sonde_first_cycle u_reset (.*);
  sonde_control_port u_port (.*);
  sonde_axil_rules u_axil (.*);

  wire [47:0] access = {reg_write, reg_addr, reg_wdata};
  wire asked = s_axil_awvalid && s_axil_wvalid || s_axil_arvalid;
  wire serving = pending_q || s_axil_bvalid || s_axil_rvalid;

  reg [47:0] access_q = 0;
  reg [31:0] rdata_q = 0;
  reg [1:0] ignored_q = 0;  // cycles for which a request has met an idle port
  reg pending_q = 1'b0, error_q = 1'b0;

  always @(posedge clk)
    if (!rst) begin
      access_q <= access;
      if (reg_done) {error_q, rdata_q} <= {reg_error, reg_rdata};
      if (s_axil_awready && !(&s_axil_wstrb)) error_q <= s_axil_wstrb != 0;
      pending_q <= reg_start || pending_q && !reg_done;
      ignored_q <= asked && !serving ? ignored_q + 1'b1 : 2'd0;
    end

  always @*
    if (!rst) begin
      assume (!reg_done || pending_q);
      assume (reg_done || !reg_error);

      access_stands_until_done : assert (!pending_q || !reg_start && access == access_q);
      access_is_the_request :
      assert (!reg_start ||
              (reg_write ? s_axil_awready && &s_axil_wstrb && access ==
               {1'b1, s_axil_awaddr, s_axil_wdata} : s_axil_arready && reg_addr == s_axil_araddr));
      whole_request_becomes_an_access :
      assert (reg_start == (s_axil_arready || s_axil_awready && &s_axil_wstrb));
      write_response_is_the_answer : assert (!s_axil_bvalid || s_axil_bresp[1] == error_q);
      read_response_is_the_answer :
      assert (!s_axil_rvalid || {s_axil_rresp[1], s_axil_rdata} == {error_q, rdata_q});
      idle_port_takes_a_request : assert (ignored_q != 3);
    end

endmodule

`resetall
