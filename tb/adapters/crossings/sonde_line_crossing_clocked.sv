// Gives sonde_line_crossing its two clocks: each rises in the middle of the ticks that the bench names.
`default_nettype none

module sonde_line_crossing_clocked #(
    parameter integer LINES = 1,
    parameter integer SOURCE_WIDTH = 1,
    parameter integer INC_WIDTH = 4,
    parameter integer SUM_BITS = 8
) (
    input wire tick,
    input wire source_edge,
    input wire aclk_edge,
    input wire pointer_late,  // these two reach the synchronisers by name
    input wire restart_late,
    input wire source_resetn,
    input wire aresetn,
    input wire [LINES*SOURCE_WIDTH-1:0] source_lines,
    output wire [LINES*INC_WIDTH-1:0] lines,
    output wire [INC_WIDTH-1:0] overflows
);

  sonde_line_crossing #(
      .LINES(LINES),
      .SOURCE_WIDTH(SOURCE_WIDTH),
      .INC_WIDTH(INC_WIDTH),
      .SUM_BITS(SUM_BITS)
  ) u_crossing (
      .source_clk(source_edge && !tick),
      .aclk(aclk_edge && !tick),
      .*
  );

endmodule

`resetall
