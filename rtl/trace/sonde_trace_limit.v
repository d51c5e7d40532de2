// Counts down one post-trigger limit. Only its low bits are here. The sweep keeps the others, and
// takes each borrow from them long before the low bits can run out again.
`default_nettype none

module sonde_trace_limit #(
    parameter integer LOW_BITS = 8  // they count for longer than a sweep
) (
    input wire clk,
    input wire triggered,  // until then, each sweep loads the limit
    input wire step,  // counts one down
    output wire reached,
    // To sonde_trace_sweep
    output reg borrow,
    input wire borrow_taken,
    input wire summed,  // what is left passes now
    input wire [LOW_BITS-1:0] low_sum,
    input wire upper_is_zero
);

  reg upper_zero_q;

  wire low_zero;

  assign reached = upper_zero_q && low_zero;

  sonde_countdown #(
      .WIDTH(LOW_BITS)
  ) u_low (
      .clk(clk),
      .enable(triggered ? step : summed),
      .counting(triggered),
      .value(low_sum),
      .zero(low_zero)
  );

  always @(posedge clk) begin
    borrow <= triggered && (step && low_zero || borrow && !borrow_taken);
    if (summed) upper_zero_q <= upper_is_zero;
  end

endmodule

`resetall
