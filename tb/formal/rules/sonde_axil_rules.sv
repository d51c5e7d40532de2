// AXI4-Lite: assumes a legal master, and asserts that the slave is legal; or the reverse.
`default_nettype none

module sonde_axil_rules #(
    parameter integer ADDR_WIDTH = 17,
    parameter integer PROVES_MASTER = 0
) (
    input wire clk,
    input wire rst,
    input wire [ADDR_WIDTH-1:2] s_axil_awaddr,
    input wire [ADDR_WIDTH-1:2] s_axil_araddr,
    input wire [31:0] s_axil_wdata,
    input wire [31:0] s_axil_rdata,
    input wire [3:0] s_axil_wstrb,
    input wire [1:0] s_axil_bresp,
    input wire [1:0] s_axil_rresp,
    input wire s_axil_awvalid,
    input wire s_axil_wvalid,
    input wire s_axil_bvalid,
    input wire s_axil_arvalid,
    input wire s_axil_rvalid,
    input wire s_axil_awready,
    input wire s_axil_wready,
    input wire s_axil_bready,
    input wire s_axil_arready,
    input wire s_axil_rready
);

  localparam integer AW = 4, W = 3, B = 2, AR = 1, R = 0;

  wire [4:0] valid = {s_axil_awvalid, s_axil_wvalid, s_axil_bvalid, s_axil_arvalid, s_axil_rvalid};
  wire [4:0] ready = {s_axil_awready, s_axil_wready, s_axil_bready, s_axil_arready, s_axil_rready};
  wire [4:0] legal, taken;
  wire [35:0] payload[0:4];

  assign payload[AW] = s_axil_awaddr;
  assign payload[W] = {s_axil_wstrb, s_axil_wdata};
  assign payload[B] = s_axil_bresp;
  assign payload[AR] = s_axil_araddr;
  assign payload[R] = {s_axil_rresp, s_axil_rdata};

  for (genvar c = 0; c < 5; c++) begin : g_channel
    sonde_channel_rules #(
        .WIDTH(36)
    ) u_rules (
        .clk,
        .rst,
        .valid(valid[c]),
        .ready(ready[c]),
        .payload(payload[c]),
        .legal(legal[c]),
        .begins(),
        .taken(taken[c])
    );
  end

  // Taken, and not yet answered.
  reg address_q = 1'b0, data_q = 1'b0, read_q = 1'b0;
  always @(posedge clk) begin
    address_q <= taken[AW] || address_q && !taken[B];
    data_q <= taken[W] || data_q && !taken[B];
    read_q <= taken[AR] || read_q && !taken[R];
  end

  wire requests_stand = legal[AW] && legal[W] && legal[AR];
  wire responses_stand = legal[B] && legal[R];
  wire may_answer_write = address_q && data_q;
  wire overlaps = taken[AW] && address_q || taken[W] && data_q || taken[AR] && read_q;

  if (PROVES_MASTER != 0) begin : g_master
    always @*
      if (!rst) begin
        assume (responses_stand && (!valid[B] || may_answer_write) && (!valid[R] || read_q));

        requests_stand_until_taken : assert (requests_stand);
        one_request_at_a_time : assert (!overlaps);
      end
  end else begin : g_slave
    always @*
      if (!rst) begin
        assume (requests_stand);

        responses_stand_until_taken : assert (responses_stand);
        write_response_has_a_request : assert (!valid[B] || may_answer_write);
        read_response_has_a_request : assert (!valid[R] || read_q);
        no_request_is_lost : assert (!overlaps);
        no_response_is_exclusive :
        assert (!(valid[B] && s_axil_bresp[0] || valid[R] && s_axil_rresp[0]));

        write_answered_while_a_read_waits : cover (taken[B] && s_axil_bresp == 0 && valid[AR]);
        write_refused : cover (taken[B] && s_axil_bresp != 0);
        read_answered_while_a_write_waits :
        cover (taken[R] && s_axil_rdata != 0 && valid[AW] && valid[W]);
      end
  end

endmodule

`resetall
