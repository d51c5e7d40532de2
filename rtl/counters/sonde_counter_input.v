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
    input wire [3:0] new_rule,  // sum, on a change, if low, if high
    input wire [EVENTS_PER_COUNTER*INC_WIDTH-1:0] lines,
    output reg [INC_WIDTH-1:0] increment
);

  reg [LINE_BITS-1:0] line_q;
  reg sum_q, on_change_q, if_low_q, if_high_q, was_high_q;

  wire [INC_WIDTH-1:0] line[0:EVENTS_PER_COUNTER-1];
  genvar e;
  generate
    for (e = 0; e < EVENTS_PER_COUNTER; e = e + 1) begin : g_line
      assign line[e] = lines[e*INC_WIDTH+:INC_WIDTH];
    end
  endgenerate

  wire [INC_WIDTH-1:0] value = line[line_q];
  wire high = value != 0;

  always @(posedge clk) begin
    if (configure) {line_q, sum_q, on_change_q, if_low_q, if_high_q} <= {new_line, new_rule};
    if (rst) {line_q, sum_q, on_change_q, if_low_q, if_high_q} <= 0;

    was_high_q <= high;
    increment <= 0;
    increment[0] <= (high ? if_high_q : if_low_q) && !(on_change_q && high == was_high_q);
    // With lines of one bit, the sum is the count of cycles high.
    if (INC_WIDTH > 1 && sum_q) increment <= value;
  end

endmodule

`resetall
