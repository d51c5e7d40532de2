// a > b, or a >= b, as a bare carry chain. It needs no LUT at all where b is stored inverted, which
// is why some settings are. The comparison operators would add an equality tree in some tools.
`default_nettype none

module sonde_exceeds #(
    parameter integer WIDTH = 8,
    parameter integer OR_EQUAL = 0
) (
    input wire [WIDTH-1:0] a,
    input wire [WIDTH-1:0] b,
    output wire exceeds
);

  wire [WIDTH:0] unused_sum;

  assign {exceeds, unused_sum} = {1'b0, a, 1'b1} + {1'b0, ~b, OR_EQUAL != 0};

endmodule

`resetall
