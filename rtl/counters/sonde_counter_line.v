// One counter's choice of line.
//
// Four lines take two 4-input LUTs a bit, where `lines[line]` takes three: the first LUT picks from
// the lower pair, or else passes on which of the upper pair the second is to pick. Synthesis undoes
// that if it sees one bit steer both, so wide lines have a second flip-flop for it.
`default_nettype none

module sonde_counter_line #(
    parameter integer LINES = 4,
    parameter integer INC_WIDTH = 4,
    parameter integer LINE_BITS = 2
) (
    input wire clk,
    input wire rst,
    input wire configure,
    input wire [LINE_BITS-1:0] new_line,  // below LINES
    input wire [LINES*INC_WIDTH-1:0] lines,
    output wire [INC_WIDTH-1:0] value
);

  localparam integer FOURS = (LINES + 3) / 4;

  reg [3:0] line_q;
  reg lower_q;  // the inverse of bit 1

  wire [LINE_BITS+3:0] chosen = {4'd0, new_line};
  wire unused_bits = |chosen;
  wire odd = line_q[0];
  wire upper = line_q[1];
  wire lower = INC_WIDTH > 1 ? lower_q : !upper;
  wire [FOURS*INC_WIDTH-1:0] picks;  // one of each four

  assign value = picks[line_q[3:2]*INC_WIDTH+:INC_WIDTH];

  always @(posedge clk) begin
    if (configure) {line_q, lower_q} <= {chosen[3:0], !chosen[1]};
    if (rst) {line_q, lower_q} <= 5'd1;
  end

  genvar f;
  generate
    for (f = 0; f < FOURS; f = f + 1) begin : g_four
      wire [INC_WIDTH-1:0] a = lines[4*f*INC_WIDTH+:INC_WIDTH];
      wire [INC_WIDTH-1:0] b = lines[(4*f+1)%LINES*INC_WIDTH+:INC_WIDTH];
      wire [INC_WIDTH-1:0] c = lines[(4*f+2)%LINES*INC_WIDTH+:INC_WIDTH];
      wire [INC_WIDTH-1:0] d = lines[(4*f+3)%LINES*INC_WIDTH+:INC_WIDTH];
      wire [INC_WIDTH-1:0] first = upper ? {INC_WIDTH{odd}} : odd ? b : a;

      assign picks[f*INC_WIDTH+:INC_WIDTH] = lower ? first : first & d | ~first & c;
    end
  endgenerate

endmodule

`resetall
