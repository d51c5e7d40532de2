// What is known about one buffer. It is free, then open while it fills, then closed until the
// unloader has read it. Each buffer has its own adder, so that events can reach it back to back.
`default_nettype none

module sonde_trace_buffer #(
    parameter integer CATEGORY_BITS = 7,
    parameter integer WORD_BITS = 6,  // of a word's place in the buffer
    parameter integer RESERVE = 7  // words that must stay free for it to stay open
) (
    input wire clk,
    input wire rst,
    input wire is_spare,  // it is free, and the next to be assigned
    input wire assign_spare,  // opens the spare buffer, whichever that is
    input wire [CATEGORY_BITS-1:0] new_category,  // for this category
    input wire add_event,  // an event is placed here
    input wire [3:0] event_words,  // the words that it takes
    input wire [3:0] timed_words,  // the same with a time entry
    input wire close,  // closes it before it is full
    input wire unloaded,  // frees it
    input wire epoch_changes,  // its next event needs a time entry
    input wire age_tick,  // four come in each TRACE_AGE
    output reg used,  // it is open or closed
    output reg open,
    output wire stays_open,  // it is, and will be in the next cycle
    output reg [CATEGORY_BITS-1:0] category,
    output reg [WORD_BITS-1:0] level,  // words in use plus RESERVE, wrapping when full
    output reg [WORD_BITS-1:0] events,  // how many it holds
    output reg needs_time,  // a time entry goes before its next event
    output wire aged  // it was assigned TRACE_AGE cycles ago, or more
);

  localparam [WORD_BITS-1:0] HEADER_WORDS = 1;
  // The first tick may come at once, so only the fifth is sure to be four periods later.
  localparam [2:0] AGED_TICKS = 5;

  reg [2:0] ticks_q;

  wire opens = is_spare && assign_spare;
  wire [3:0] added_words = needs_time ? timed_words : event_words;

  // With the reserve counted in, the carry says that the next event might not fit.
  wire [WORD_BITS-1:0] level_d;
  wire no_reserve_left;
  assign {no_reserve_left, level_d} = {1'b0, level} + {{WORD_BITS - 3{1'b0}}, added_words};

  assign stays_open = open && !close && !(add_event && no_reserve_left);

  // The count stops there, so the bits that are set in AGED_TICKS suffice.
  assign aged = (ticks_q & AGED_TICKS) == AGED_TICKS;

  always @(posedge clk) begin
    if (add_event) begin
      level <= level_d;
      events <= events + 1'b1;
      needs_time <= 1'b0;
    end
    if (epoch_changes) needs_time <= 1'b1;
    if (age_tick && !aged) ticks_q <= ticks_q + 1'b1;

    // The spare buffer is always ready for the waiting event, so that assigning only opens it.
    if (is_spare) begin
      category <= new_category;
      level <= RESERVE[WORD_BITS-1:0] + HEADER_WORDS;
      events <= 0;
      needs_time <= 1'b1;
      ticks_q <= 0;
    end

    used <= opens || used && !unloaded;
    open <= opens || stays_open;
    if (rst) {used, open} <= 0;
  end

endmodule

`resetall
