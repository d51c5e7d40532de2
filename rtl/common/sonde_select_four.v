// Picks one of two pairs of elements, in two 4-input LUTs a bit where sonde_select takes three. The
// first LUT picks from the lower pair, or else passes on which of the upper the second is to pick.
// Synthesis may undo that if it can tell one pair's select from the other's.
`default_nettype none

module sonde_select_four #(
    parameter integer WIDTH = 8
) (
    input wire lower_pair,
    input wire upper_pair,
    input wire odd,  // the upper element of that pair. With no pair, all bits of `element` are this
    input wire [4*WIDTH-1:0] elements,
    output wire [WIDTH-1:0] element
);

  wire [WIDTH-1:0] a, b, c, d;
  wire [WIDTH-1:0] first = !lower_pair ? {WIDTH{odd}} : odd ? b : a;

  assign {d, c, b, a} = elements;
  assign element = upper_pair ? first & d | ~first & c : first;

endmodule

`resetall
