// Keeps only the lowest set bit of a vector. The loop maps to LUTs; `bits & -bits` would cost a
// carry chain.
`default_nettype none

module sonde_lowest #(
    parameter integer COUNT = 2
) (
    input wire [COUNT-1:0] bits,
    output reg [COUNT-1:0] lowest  // one-hot, or zero if no bit is set
);

  integer i;
  always @*
    for (i = 0; i < COUNT; i = i + 1)
      lowest[i] = bits[i] && (bits & ~({COUNT{1'b1}} << i)) == 0;

endmodule

`resetall
