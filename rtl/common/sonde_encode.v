// The position of the set bit of a one-hot vector, or zero.
`default_nettype none

module sonde_encode #(
    parameter integer COUNT = 2,
    parameter integer BITS = 1
) (
    input wire [COUNT-1:0] one_hot,
    output reg [BITS-1:0] index
);

  integer i;
  always @* begin
    index = 0;
    for (i = 0; i < COUNT; i = i + 1) index = index | {BITS{one_hot[i]}} & i[BITS-1:0];
  end

endmodule

`resetall
