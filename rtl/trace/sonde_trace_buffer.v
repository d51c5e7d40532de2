// What is known about one buffer. It is free, then open while it fills, then closed until the
// unloader has read it.
`default_nettype none

module sonde_trace_buffer #(
    parameter integer CATEGORY_BITS = 7,
    parameter integer WORD_BITS = 6,
    parameter integer RESERVE = 7  // words for a time entry and the longest event
) (
    input wire clk,
    input wire rst,
    input wire spare,  // it is free, and the next to be assigned
    input wire assign_spare,
    input wire [CATEGORY_BITS-1:0] new_category,
    input wire write,
    input wire [3:0] event_words,
    input wire [3:0] timed_words,  // two more
    input wire close,
    input wire unloaded,
    input wire epoch_changes,
    input wire age_tick,
    output reg used,
    output reg open,
    output reg [CATEGORY_BITS-1:0] category,
    output reg [WORD_BITS-1:0] level,  // words in use plus RESERVE, wrapping when full
    output reg [WORD_BITS-1:0] events,
    output reg needs_time,
    output wire aged
);

  reg [2:0] age_q;

  // With the reserve counted in, the carry says that the next event might not fit.
  wire [WORD_BITS:0]
      new_level = {1'b0, level} + {{WORD_BITS - 3{1'b0}}, needs_time ? timed_words : event_words};

  // The fifth tick comes four to five periods after the assignment.
  assign aged = age_q[2] && age_q[0];

  always @(posedge clk) begin
    if (write) begin
      level <= new_level[WORD_BITS-1:0];
      events <= events + 1'b1;
      needs_time <= 1'b0;
    end
    if (epoch_changes) needs_time <= 1'b1;
    if (age_tick && !aged) age_q <= age_q + 1'b1;
    if (spare) begin
      category <= new_category;
      level <= RESERVE[WORD_BITS-1:0] + 1'b1;
      events <= 0;
      needs_time <= 1'b1;
      age_q <= 0;
    end

    used <= spare && assign_spare || used && !unloaded;
    open <= spare && assign_spare || open && !close && !(write && new_level[WORD_BITS]);
    if (rst) {used, open} <= 0;
  end

endmodule

`resetall
