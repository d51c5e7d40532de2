// The stimulus port obeys AXI4-Lite and names each event as its store did. With a TIMEOUT it never
// holds the bus for long.
`default_nettype none

module sonde_prove_stimulus #(
    parameter integer TIMEOUT = 3
) (
    input wire clk,
    input wire [25:0] s_axil_awaddr,
    input wire [25:0] s_axil_araddr,
    input wire [31:0] s_axil_wdata,
    input wire [3:0] s_axil_wstrb,
    input wire s_axil_awvalid,
    input wire s_axil_wvalid,
    input wire s_axil_bready,
    input wire s_axil_arvalid,
    input wire s_axil_rready,
    input wire trace_ready
);

  localparam integer LONGEST_STORE = 10 + TIMEOUT;  // two cycles to take it, seven pops, the offer

  wire [31:0] s_axil_rdata, trace_payload;
  wire [7:0] trace_channel, trace_id;
  wire [3:0] trace_class, trace_length;
  wire [1:0] s_axil_bresp, s_axil_rresp;
  wire rst, s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  wire trace_valid;

  sonde_first_cycle u_reset (.*);
  sonde_stimulus #(
      .TRACE_PAYLOAD_WORDS(1),
      .STACK_WORDS(8),
      .TIMEOUT(TIMEOUT)
  ) u_port (
      .aclk(clk),
      .aresetn(!rst),
      .s_axil_awprot(3'd0),
      .s_axil_arprot(3'd0),
      .*
  );
  sonde_axil_rules #(
      .ADDR_WIDTH(26)
  ) u_axil (
      .s_axil_awaddr(s_axil_awaddr[25:2]),
      .s_axil_araddr(s_axil_araddr[25:2]),
      .*
  );

  reg [19:0] name_q;
  reg [4:0] held_q;  // cycles for which a store has waited for its response
  reg [2:0] owed_q;  // events that were stored and not yet taken
  reg storing_q, was_owed_q;

  wire emits = s_axil_awready && &s_axil_wstrb && s_axil_awaddr[5:2] != 15;
  wire taken = trace_valid && trace_ready;
  wire waits = (s_axil_awvalid && s_axil_wvalid || storing_q) && !s_axil_bvalid;

  always @(posedge clk) begin
    if (emits) name_q <= s_axil_awaddr[25:6];
    storing_q <= s_axil_awready || storing_q && !s_axil_bvalid;
    held_q <= waits ? held_q + 1'b1 : 0;
    owed_q <= owed_q + emits - taken;
    was_owed_q <= was_owed_q || owed_q == 2;
    if (rst) {storing_q, held_q, owed_q, was_owed_q} <= 0;
  end

  always @*
    if (!rst) begin
      store_never_holds_the_bus_for_long : assert (held_q <= LONGEST_STORE);
      event_has_the_name_of_its_store :
      assert (!trace_valid || trace_length == 15 ||
              {trace_channel, trace_class, trace_id} == name_q);

      store_waits_longest : cover (held_q == LONGEST_STORE);
      given_up_stores_are_stood_in_for : cover (was_owed_q && owed_q == 0);
    end

endmodule

`resetall
