// Picks the element that a one-hot vector names, or zero.
`default_nettype none

module sonde_select #(
    parameter integer COUNT = 2,
    parameter integer WIDTH = 8
) (
    input wire [COUNT-1:0] select,
    input wire [COUNT*WIDTH-1:0] elements,
    output reg [WIDTH-1:0] element
);

  integer i;
  always @* begin
    element = 0;
    for (i = 0; i < COUNT; i = i + 1)
    element = element | {WIDTH{select[i]}} & elements[i*WIDTH+:WIDTH];
  end

endmodule

`resetall
