// Loads `limit`, counts down to LAST, ticks, and starts again. The tick and the load take two
// cycles of each round: with LAST = 2 and `step` high, ticks are exactly `limit` apart.
`default_nettype none

module sonde_timer #(
    parameter integer WIDTH = 32,
    parameter integer LAST = 2  // at most 3
) (
    input wire clk,
    input wire restart,  // holds the timer at its start, without a tick
    input wire step,  // counts one down
    input wire [WIDTH-1:0] limit,  // read at the start of each round
    output reg tick  // a pulse at the end of each round
);

  // The two low bits are kept apart, so that LAST is compared with them alone.
  reg [1:0] lower_q;
  reg counting_q;  // low in the cycle that loads

  wire upper_zero;
  wire round_ends = counting_q && upper_zero && lower_q == LAST[1:0];
  wire borrow = step && lower_q == 0;

  sonde_countdown #(
      .WIDTH(WIDTH - 2)
  ) u_upper (
      .clk(clk),
      .enable(!counting_q || borrow),
      .counting(counting_q),
      .value(limit[WIDTH-1:2]),
      .zero(upper_zero)
  );

  always @(posedge clk) begin
    if (!counting_q || step) lower_q <= counting_q ? lower_q - 1'b1 : limit[1:0];
    counting_q <= !restart && !round_ends;
    tick <= !restart && round_ends;
  end

endmodule

`resetall
