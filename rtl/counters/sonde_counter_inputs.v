// Each counter's choice of line and mode, and the increment that they give. A mode is decoded once,
// into a rule of a few flip-flops that the counter can apply with one LUT.
`default_nettype none

module sonde_counter_inputs #(
    parameter integer COUNTERS = 64,
    parameter integer EVENTS_PER_COUNTER = 4,
    parameter integer INC_WIDTH = 4,
    parameter integer LINE_BITS = 2,
    parameter integer PLAIN_COUNTERS = 0
) (
    input wire clk,
    input wire rst,
    // A write to CONFIG, from sonde_counter_regs
    input wire configure,  // the counter `index` takes the line and mode
    input wire [$clog2(COUNTERS)-1:0] index,
    input wire [LINE_BITS-1:0] new_line,
    input wire [2:0] new_mode,  // from a cycle before `configure`
    input wire line_changes,  // likewise: the counter has not yet seen this line's level
    // The events, and a cycle later what each counter adds for them
    input wire [COUNTERS*EVENTS_PER_COUNTER*INC_WIDTH-1:0] event_lines,
    output wire [COUNTERS*INC_WIDTH-1:0] increments
);

  `include "sonde_regs.vh"

  // The bits of a rule. It adds 1 if the line is at one of its levels, or with SUM the line's value.
  localparam [3:0] IF_HIGH = 1, IF_LOW = 2, ON_CHANGE = 4, SUM = 8;

  reg [3:0] rule, new_rule_q;
  always @* begin
    case (new_mode)
      SONDE_COUNTER_MODE_SUM:
      rule = SUM | IF_HIGH;  // with lines of one bit, IF_HIGH alone is the sum
      SONDE_COUNTER_MODE_HIGH: rule = IF_HIGH;
      SONDE_COUNTER_MODE_LOW: rule = IF_LOW;
      SONDE_COUNTER_MODE_RISE: rule = ON_CHANGE | IF_HIGH;
      SONDE_COUNTER_MODE_FALL: rule = ON_CHANGE | IF_LOW;
      default: rule = 0;
    endcase
    if (PLAIN_COUNTERS != 0) rule = rule & (SUM | IF_HIGH);
  end

  always @(posedge clk) new_rule_q <= line_changes && |(rule & ON_CHANGE) ? 4'd0 : rule;

  genvar c, e;
  generate
    for (c = 0; c < COUNTERS; c = c + 1) begin : g_counter
      reg [LINE_BITS-1:0] line_q;
      reg [INC_WIDTH-1:0] increment_q;
      reg sum_q, on_change_q, if_low_q, if_high_q, was_high_q;

      wire [INC_WIDTH-1:0] line[0:EVENTS_PER_COUNTER-1];
      for (e = 0; e < EVENTS_PER_COUNTER; e = e + 1) begin : g_line
        assign line[e] = event_lines[(c*EVENTS_PER_COUNTER+e)*INC_WIDTH+:INC_WIDTH];
      end

      wire [INC_WIDTH-1:0] value = line[line_q];
      wire high = value != 0;
      wire level_counts = high ? if_high_q : if_low_q;
      wire edge_is_missing = on_change_q && high == was_high_q;

      assign increments[c*INC_WIDTH+:INC_WIDTH] = increment_q;

      always @(posedge clk) begin
        was_high_q <= high;
        increment_q <= 0;
        increment_q[0] <= level_counts && !edge_is_missing;
        if (INC_WIDTH > 1 && sum_q) increment_q <= value;

        if (configure && index == c)
          {line_q, sum_q, on_change_q, if_low_q, if_high_q} <= {new_line, new_rule_q};
        if (rst) {line_q, sum_q, on_change_q, if_low_q, if_high_q} <= 0;
      end
    end
  endgenerate

endmodule

`resetall
