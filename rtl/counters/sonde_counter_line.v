// One counter's choice of line.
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

  reg [LINE_BITS-1:0] line_q;
  reg lower_q;  // the inverse of bit 1. For wide lines, it saves more LUTs than it costs

  wire [LINE_BITS+3:0] line = {4'd0, line_q}, chosen = {4'd0, new_line};
  wire unused_bits = |{line, chosen};
  wire [FOURS*INC_WIDTH-1:0] picks;  // one of each four

  assign value = picks[line[3:2]*INC_WIDTH+:INC_WIDTH];

  always @(posedge clk) begin
    if (configure) {line_q, lower_q} <= {new_line, !chosen[1]};
    if (rst) {line_q, lower_q} <= 1;
  end

  genvar f, l;
  generate
    for (f = 0; f < FOURS; f = f + 1) begin : g_four
      wire [4*INC_WIDTH-1:0] four;

      // The lines repeat where they do not fill a four.
      for (l = 0; l < 4; l = l + 1) begin : g_line
        assign four[l*INC_WIDTH+:INC_WIDTH] = lines[(4*f+l)%LINES*INC_WIDTH+:INC_WIDTH];
      end

      sonde_select_four #(
          .WIDTH(INC_WIDTH)
      ) u_pick (
          .lower_pair(INC_WIDTH > 1 ? lower_q : !line[1]),
          .upper_pair(line[1]),
          .odd(line[0]),
          .elements(four),
          .element(picks[f*INC_WIDTH+:INC_WIDTH])
      );
    end
  endgenerate

endmodule

`resetall
