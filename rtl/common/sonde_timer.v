// Counts from FIRST up to `limit`, ticks, and starts again. The tick is a register, which takes
// two cycles of each round: with FIRST = 2 and `step` high, ticks are exactly `limit` apart.
`default_nettype none

module sonde_timer #(
    parameter integer WIDTH = 32,
    parameter integer FIRST = 2
) (
    input wire clk,
    input wire restart,
    input wire step,
    input wire [WIDTH-1:0] limit,
    output reg tick
);

  reg [WIDTH-1:0] count_q;

  always @(posedge clk) begin
    if (step) count_q <= count_q + 1'b1;
    tick <= count_q == limit;
    if (restart || tick) begin
      count_q <= FIRST[WIDTH-1:0];
      tick <= 1'b0;
    end
  end

endmodule

`resetall
