// Ticks every `period` cycles. It loads the period and counts down to 2, since the tick and the
// load take two cycles of each round.
`default_nettype none

module sonde_timer #(
    parameter integer WIDTH = 32
) (
    input wire clk,
    input wire restart,  // holds the timer at its start, without a tick
    input wire [WIDTH-1:0] period,  // at least 2; read at the start of each round
    output reg tick  // a pulse at the end of each round
);

  // The two low bits are kept apart, so that the 2 is compared with them alone.
  reg [1:0] lower_q;
  reg counting_q;  // low in the cycle that loads

  wire upper_zero;
  wire round_ends = counting_q && upper_zero && lower_q == 2;
  wire borrow = lower_q == 0;

  sonde_countdown #(
      .WIDTH(WIDTH - 2)
  ) u_upper (
      .clk(clk),
      .enable(!counting_q || borrow),
      .counting(counting_q),
      .value(period[WIDTH-1:2]),
      .zero(upper_zero)
  );

  always @(posedge clk) begin
    lower_q <= counting_q ? lower_q - 1'b1 : period[1:0];
    counting_q <= !restart && !round_ends;
    tick <= !restart && round_ends;
  end

endmodule

`resetall
