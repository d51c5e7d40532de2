// The Wishbone adapter is a sound bridge whatever its master does, and hides an abandoned answer.
`default_nettype none

module sonde_prove_wishbone #(
    parameter integer CLASSIC = 0
) (
    input wire clk,
    input wire s_wb_cyc,
    input wire s_wb_stb,
    input wire s_wb_we,
    input wire [16:0] s_wb_adr,
    input wire [31:0] s_wb_dat_w,
    input wire [3:0] s_wb_sel,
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
  wire [31:0] s_wb_dat_r;
  wire rst, s_wb_stall, s_wb_ack, s_wb_err, open_q;

  reg stalled_q, gave_up_q;

  // A pipelined master never withdraws a stalled strobe, so one that does is a classic one.
  wire gives_up = !s_wb_cyc || !s_wb_stb && (CLASSIC != 0 || stalled_q);

  always @(posedge clk) begin
    stalled_q <= s_wb_stb && s_wb_stall;
    gave_up_q <= !rst && (gave_up_q || open_q && gives_up && !s_wb_ack && !s_wb_err);
  end

  sonde_first_cycle u_reset (.*);
  sonde_wishbone #(
      .CLASSIC(CLASSIC)
  ) u_wishbone (
      .aclk(clk),
      .aresetn(!rst),
      .*
  );
  sonde_bridge_rules u_bridge (
      .offers(s_wb_cyc && s_wb_stb),
      .write(s_wb_we),
      .address(s_wb_adr),
      .wdata(s_wb_dat_w),
      .wstrb(s_wb_sel),
      .okay(s_wb_ack),
      .error(s_wb_err),
      .rdata(s_wb_dat_r),
      .*
  );

  always @*
    if (!rst) begin
      stall_covers_the_access : assert (s_wb_stall == open_q);
      access_after_an_abandoned_one_is_answered : cover (gave_up_q && s_wb_ack);
    end

endmodule

`resetall
