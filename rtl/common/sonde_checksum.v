// The running checksum of docs/format.md, a bus beat at a time. It watches a register of beats,
// and puts the checksum into the top word of the beat that ends a structure.
`default_nettype none

module sonde_checksum #(
    parameter integer WIDTH = 64
) (
    input wire clk,
    input wire load,  // the next beat continues from `seed`
    input wire [31:0] seed,
    input wire advance,  // this beat leaves
    input wire [WIDTH-1:0] beat,
    input wire seal,  // this is the last beat, and its top word is zero
    output reg [WIDTH-1:0] sealed,
    output reg [31:0] sum  // of all earlier beats
);

  function automatic [31:0] step(input reg [31:0] state);
    begin
      step = state ^ state << 13;
      step = step ^ step >> 17;
      step = step ^ step << 5;
    end
  endfunction

  reg [31:0] before_top;
  integer i;
  always @* begin
    before_top = sum;
    for (i = 0; i < WIDTH - 32; i = i + 32) before_top = step(before_top ^ beat[i+:32]);
    sealed = beat;
    if (seal) sealed[WIDTH-32+:32] = before_top;
  end

  always @(posedge clk) begin
    if (load) sum <= seed;
    else if (advance) sum <= step(before_top ^ beat[WIDTH-32+:32]);
  end

endmodule

`resetall
