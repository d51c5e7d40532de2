// One counter's choice of line and mode, and the increment that they give.
`default_nettype none

module sonde_counter_input #(
    parameter integer EVENTS_PER_COUNTER = 4,
    parameter integer INC_WIDTH = 4,
    parameter integer LINE_BITS = 2
) (
    input wire clk,
    input wire rst,
    input wire configure,
    input wire [LINE_BITS-1:0] new_line,
    input wire [2:0] new_mode,
    input wire [EVENTS_PER_COUNTER*INC_WIDTH-1:0] lines,
    output reg [INC_WIDTH-1:0] increment
);

  localparam [2:0] SUM = 3'd1, HIGH = 3'd2, LOW = 3'd3, RISE = 3'd4, FALL = 3'd5;

  reg [LINE_BITS-1:0] line_q;
  reg [2:0] mode_q;
  reg was_high_q;

  wire [INC_WIDTH-1:0] value = lines[line_q*INC_WIDTH+:INC_WIDTH];
  wire high = value != 0;

  always @(posedge clk) begin
    if (configure) {line_q, mode_q} <= {new_line, new_mode};
    if (rst) {line_q, mode_q} <= 0;

    was_high_q <= high;
    increment <= 0;
    case (mode_q)
      SUM: increment <= value;
      HIGH: increment[0] <= high;
      LOW: increment[0] <= !high;
      RISE: increment[0] <= high && !was_high_q;
      FALL: increment[0] <= !high && was_high_q;
      default: ;
    endcase
  end

endmodule

`resetall
