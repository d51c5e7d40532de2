// Each counter's choice of line and mode, and the increment that they give. A mode is decoded once,
// into a rule of a few flip-flops that the counter can apply with two LUTs.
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
    input wire [2:0] last_mode,  // likewise: the one in which it saw the latest level
    // The events, and a cycle later what each counter adds for them
    input wire counting,
    input wire [COUNTERS*EVENTS_PER_COUNTER*INC_WIDTH-1:0] event_lines,
    output wire [COUNTERS-1:0] adds,  // also all high in the cycle after a reset
    output wire [COUNTERS*INC_WIDTH-1:0] increments
);

  `include "sonde_regs.vh"

  localparam PLAIN = PLAIN_COUNTERS != 0;

  // A line is *active* if it is high, or with `inverts` if it is low. An active line adds its value,
  // or with `by_one` 1, if the rule allows for what it was in the cycle before.
  function automatic inverts(input reg [2:0] mode);
    inverts = mode == SONDE_COUNTER_MODE_LOW || mode == SONDE_COUNTER_MODE_FALL;
  endfunction

  reg new_by_one_q, new_inverts_q, new_after_active_q, new_after_idle_q;

  wire counts_levels = new_mode == SONDE_COUNTER_MODE_SUM || new_mode == SONDE_COUNTER_MODE_HIGH ||
      new_mode == SONDE_COUNTER_MODE_LOW;
  wire counts_edges = !line_changes &&
      (new_mode == SONDE_COUNTER_MODE_RISE || new_mode == SONDE_COUNTER_MODE_FALL);
  wire sense_changes = inverts(new_mode) != inverts(last_mode);

  always @(posedge clk) begin
    new_by_one_q <= new_mode != SONDE_COUNTER_MODE_SUM;
    new_inverts_q <= inverts(new_mode);
    new_after_active_q <= counts_levels || counts_edges && sense_changes;
    new_after_idle_q <= counts_levels || counts_edges && !sense_changes;
  end

  genvar c;
  generate
    for (c = 0; c < COUNTERS; c = c + 1) begin : g_counter
      reg [INC_WIDTH-1:0] increment_q;
      reg by_one_q, inverts_q, after_active_q, after_idle_q, adds_q;

      wire [INC_WIDTH-1:0] value;
      wire configured = configure && index == c;

      sonde_counter_line #(
          .LINES(EVENTS_PER_COUNTER),
          .INC_WIDTH(INC_WIDTH),
          .LINE_BITS(LINE_BITS)
      ) u_line (
          .clk(clk),
          .rst(rst),
          .configure(configured),
          .new_line(new_line),
          .lines(event_lines[c*EVENTS_PER_COUNTER*INC_WIDTH+:EVENTS_PER_COUNTER*INC_WIDTH]),
          .value(value)
      );

      // A plain counter is only on or off. That goes into `active`, so that all share one `adds_q`.
      wire high = value != 0;
      wire active = PLAIN ? high && after_idle_q : high != inverts_q;
      wire was_active = increment_q != 0;
      wire allowed = PLAIN || was_active && after_active_q || !was_active && after_idle_q;

      assign adds[c] = adds_q;
      assign increments[c*INC_WIDTH+:INC_WIDTH] = increment_q;

      always @(posedge clk) begin
        adds_q <= rst ? 1'b1 : counting && allowed;
        increment_q <= 0;
        increment_q[0] <= active;
        if (INC_WIDTH > 1 && !by_one_q) increment_q <= value;

        if (configured) begin
          {by_one_q, inverts_q} <= {new_by_one_q, new_inverts_q};
          {after_active_q, after_idle_q} <= {new_after_active_q, new_after_idle_q};
        end
        if (rst) {by_one_q, inverts_q, after_active_q, after_idle_q} <= 4'b1000;
      end
    end
  endgenerate

endmodule

`resetall
