// The handshake of every AXI channel: nothing is offered in the cycle after a reset, and an offer
// stands unchanged until it is taken. The user asserts or assumes `legal`.
`default_nettype none

module sonde_channel_rules #(
    parameter integer WIDTH = 1
) (
    input wire clk,
    input wire rst,
    input wire valid,
    input wire ready,
    input wire [WIDTH-1:0] payload,
    output wire legal,
    output wire begins,  // the first cycle of an offer
    output wire taken
);

  reg [WIDTH-1:0] payload_q = 0;
  reg stalled_q = 1'b0, was_reset_q = 1'b0;

  assign legal = was_reset_q ? !valid : !stalled_q || valid && payload == payload_q;
  assign begins = !rst && valid && !stalled_q;
  assign taken = !rst && valid && ready;

  always @(posedge clk)
    {was_reset_q, stalled_q, payload_q} <= {
      rst, !rst && valid && !ready, payload
    };

endmodule

`resetall
