// Picks the element that a one-hot vector names, or zero.
`default_nettype none

module sonde_select #(
    parameter integer COUNT = 2,
    parameter integer WIDTH = 8,
    parameter integer FROM_RAM = 0  // 1 keeps it shallow, for elements that come late in the cycle
) (
    input wire [COUNT-1:0] select,
    input wire [COUNT*WIDTH-1:0] elements,
    output wire [WIDTH-1:0] element
);

  localparam integer PAIRS = (COUNT + 1) / 2;

  // A pair is one LUT a bit. Synthesis does not know how late a block RAM's data is, and unless it
  // must keep the pairs, it strings the LUTs out in a chain.
  reg [PAIRS*WIDTH-1:0] pairs;
  reg [WIDTH-1:0] any_pair;

  integer i;
  always @* begin
    {pairs, any_pair} = 0;
    for (i = 0; i < COUNT; i = i + 1)
    pairs[i/2*WIDTH+:WIDTH] = pairs[i/2*WIDTH+:WIDTH] |
        {WIDTH{select[i]}} & elements[i*WIDTH+:WIDTH];
    for (i = 0; i < PAIRS; i = i + 1) any_pair = any_pair | pairs[i*WIDTH+:WIDTH];
  end

  assign element = any_pair;

  generate
    if (FROM_RAM != 0 && PAIRS > 2) begin : g_shallow
      (* keep *) wire [PAIRS*WIDTH-1:0] unused_pairs;

      assign unused_pairs = pairs;
    end
  endgenerate

endmodule

`resetall
