// A loadable down-counter of one LUT a bit: adding `counting` in place of a constant lets the
// adder's LUT do the loading too. The carries tell when it is zero. Two short chains are faster
// than a long one.
`default_nettype none

module sonde_countdown #(
    parameter integer WIDTH = 32
) (
    input wire clk,
    input wire enable,  // counts or loads in this cycle
    input wire counting,  // a flip-flop: 1 counts, 0 loads
    input wire [WIDTH-1:0] value,  // to load
    output wire zero  // while counting
);

  localparam integer HALF = WIDTH / 2;

  reg [WIDTH-1:0] left_q;

  wire [WIDTH:HALF] upper_less = {1'b0, left_q[WIDTH-1:HALF]} + {1'b0, {WIDTH - HALF{counting}}};
  wire [HALF:0] lower_less = {1'b0, left_q[HALF-1:0]} + {1'b0, {HALF{counting}}};

  // Adding all ones carries out of any number but zero.
  wire upper_zero = !upper_less[WIDTH];
  wire lower_zero = !lower_less[HALF];

  assign zero = upper_zero && lower_zero;

  always @(posedge clk) begin
    if (enable) left_q[HALF-1:0] <= counting ? lower_less[HALF-1:0] : value[HALF-1:0];
    if (enable && (!counting || lower_zero))
      left_q[WIDTH-1:HALF] <= counting ? upper_less[WIDTH-1:HALF] : value[WIDTH-1:HALF];
  end

endmodule

`resetall
