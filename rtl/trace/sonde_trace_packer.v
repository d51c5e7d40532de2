// Finds each event's buffer, or assigns one, and gives the pool its place. Each cycle does one
// thing: place an event, assign a buffer, close one, or pass a report on. Closings go down the same
// pipeline as events, so a buffer reaches the unloader after its last word, and in order.
`default_nettype none

module sonde_trace_packer #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer CATEGORY_BITS = 7,
    parameter integer LENGTH_BITS = 3,
    parameter integer WORD_BITS = 6
) (
    input wire clk,
    input wire rst,
    // From sonde_trace_order
    output wire next_ready,
    input wire next_event,
    input wire next_mark,
    input wire [TRACE_SOURCES-1:0] next_source,
    input wire [CATEGORY_BITS+8+LENGTH_BITS-1:0] next_head,
    input wire next_epoch,
    input wire next_last,
    output wire time_read,
    output reg time_popped,
    input wire crowded,
    input wire backlog,
    input wire [2:0] mark_reason,
    input wire age_tick,
    output wire [TRACE_SOURCES-1:0] payload_read,
    output reg [TRACE_SOURCES-1:0] payload_popped,
    // To sonde_trace_pool, which takes them in every cycle with `go`
    input wire go,
    output reg place_event,
    output reg place_timed,  // a time entry goes first
    output wire place_close,
    output wire [2:0] place_reason,
    output reg [$clog2(TRACE_BUFFERS)-1:0] place_buffer,
    output wire [WORD_BITS-1:0] place_word,
    output reg [TRACE_SOURCES-1:0] place_source,
    output reg [LENGTH_BITS-1:0] place_length,
    output reg [7:0] place_id,
    // For sonde_trace_unloader
    input wire [$clog2(TRACE_BUFFERS)-1:0] closed_buffer,
    output wire [CATEGORY_BITS-1:0] closed_category,
    output wire [WORD_BITS-1:0] closed_words,
    output wire [WORD_BITS-1:0] closed_events,
    input wire [TRACE_BUFFERS-1:0] unloaded,
    output wire stages_empty,
    output wire buffers_empty
);

  `include "sonde_reason.vh"

  localparam integer BUFFERS = TRACE_BUFFERS;
  localparam integer RESERVE = TRACE_PAYLOAD_WORDS + 3;

  reg [BUFFERS-1:0] match_q, spare_q;
  reg [TRACE_SOURCES-1:0] source_q;
  reg [CATEGORY_BITS-1:0] category_q;
  reg [LENGTH_BITS-1:0] length_q;
  reg [WORD_BITS-1:0] place_level_q;
  reg [7:0] id_q;
  reg [3:0] event_words_q, timed_words_q;
  reg [2:0] reason_q;
  reg event_q, mark_q, epoch_q, last_q, waiting_q, any_spare_q, assigned_q, closing_q, filled_q;

  wire [CATEGORY_BITS-1:0] category_of[0:BUFFERS-1];
  wire [WORD_BITS-1:0] level_of[0:BUFFERS-1], events_of[0:BUFFERS-1];
  wire [BUFFERS*WORD_BITS-1:0] levels;
  wire [BUFFERS-1:0] used, open, needs_time, aged, hand, next_match;
  wire [$clog2(BUFFERS)-1:0] buffer;
  wire [WORD_BITS-1:0] level;
  wire [2:0] reason;
  wire close, report;

  wire [CATEGORY_BITS-1:0] next_category = next_head[8+LENGTH_BITS+:CATEGORY_BITS];
  wire [3:0] next_length = {{4 - LENGTH_BITS{1'b0}}, next_head[LENGTH_BITS-1:0]};

  // `match_q` is zero unless an event waits.
  wire [BUFFERS-1:0] target = match_q & open;
  wire hit = target != 0;
  wire turn = go && !close;
  wire assign_spare = turn && event_q && !hit && any_spare_q;
  wire filled = place_event && !open[place_buffer];

  assign next_ready = !waiting_q || turn && hit;
  assign time_read = go && event_q;
  assign payload_read = time_read ? source_q : {TRACE_SOURCES{1'b0}};
  assign place_close = closing_q || filled;
  assign place_reason = place_event ? FULL : reason_q;
  assign place_word = place_level_q - RESERVE[WORD_BITS-1:0];
  assign closed_category = category_of[closed_buffer];
  assign closed_words = level_of[closed_buffer] - RESERVE[WORD_BITS-1:0];
  assign closed_events = events_of[closed_buffer];
  assign stages_empty = !waiting_q && !place_event;
  assign buffers_empty = used == 0;

  genvar b;
  generate
    for (b = 0; b < BUFFERS; b = b + 1) begin : g_buffer
      assign levels[b*WORD_BITS+:WORD_BITS] = level_of[b];
      assign next_match[b] = next_event && category_of[b] == next_category;

      sonde_trace_buffer #(
          .CATEGORY_BITS(CATEGORY_BITS),
          .WORD_BITS(WORD_BITS),
          .RESERVE(RESERVE)
      ) u_buffer (
          .clk(clk),
          .rst(rst),
          .spare(spare_q[b]),
          .assign_spare(assign_spare),
          .new_category(category_q),
          .write(turn && target[b]),
          .event_words(event_words_q),
          .timed_words(timed_words_q),
          .close(go && close && hand[b]),
          .unloaded(unloaded[b]),
          .epoch_changes(epoch_q),
          .age_tick(age_tick),
          .used(used[b]),
          .open(open[b]),
          .category(category_of[b]),
          .level(level_of[b]),
          .events(events_of[b]),
          .needs_time(needs_time[b]),
          .aged(aged[b])
      );
    end
  endgenerate

  sonde_trace_closer #(
      .TRACE_BUFFERS(TRACE_BUFFERS)
  ) u_closer (
      .clk(clk),
      .rst(rst),
      .open(open),
      .aged(aged),
      .missing(event_q && !hit),
      .assigned(assigned_q),
      .filled(filled_q),
      .crowded(crowded),
      .backlog(backlog),
      .at_mark(mark_q),
      .mark_reason(mark_reason),
      .go(go),
      .hand(hand),
      .close(close),
      .report(report),
      .reason(reason)
  );

  sonde_select #(
      .COUNT(BUFFERS),
      .WIDTH(WORD_BITS)
  ) u_level (
      .select(target),
      .elements(levels),
      .element(level)
  );

  sonde_encode #(
      .COUNT(BUFFERS),
      .BITS($clog2(BUFFERS))
  ) u_buffer_index (
      .one_hot(close ? hand : target),
      .index(buffer)
  );

  reg [BUFFERS-1:0] first_free;
  reg any_free;
  integer i;
  always @* begin
    any_free = 1'b0;
    for (i = 0; i < BUFFERS; i = i + 1) begin
      first_free[i] = !used[i] && !spare_q[i] && !any_free;
      any_free = any_free || !used[i] && !spare_q[i];
    end
  end

  always @(posedge clk) begin
    if (next_ready) begin
      {event_q, mark_q, epoch_q} <= {next_event, next_mark, next_epoch};
      waiting_q <= next_event || next_mark || next_epoch;
      {source_q, last_q} <= {next_source, next_last};
      {category_q, id_q, length_q} <= next_head;
      event_words_q <= next_length + 4'd1;
      timed_words_q <= next_length + 4'd3;
    end
    // The pool takes the epoch from the newest event's time, so older events leave it first.
    if (go && (report || epoch_q && !place_event)) {mark_q, epoch_q, waiting_q} <= 0;

    // A waiting event also matches the spare buffer, which counts once that is open.
    match_q <= next_ready ? next_match : match_q | (event_q ? spare_q : {BUFFERS{1'b0}});
    if (assign_spare || !any_spare_q) {any_spare_q, spare_q} <= {any_free, first_free};
    assigned_q <= assign_spare || assigned_q && !turn;
    filled_q <= filled;
    time_popped <= turn && hit && last_q;
    payload_popped <= turn && hit ? source_q : {TRACE_SOURCES{1'b0}};

    if (go) begin
      place_event <= turn && hit;
      closing_q <= report || close && |(hand & open);
      reason_q <= reason;
      place_buffer <= buffer;
      place_level_q <= level;
      place_timed <= |(target & needs_time);
      {place_source, place_length, place_id} <= {source_q, length_q, id_q};
    end

    if (rst) begin
      {event_q, mark_q, epoch_q, waiting_q} <= 0;
      {match_q, spare_q, any_spare_q, assigned_q, filled_q} <= 0;
      {payload_popped, time_popped, place_event, closing_q} <= 0;
    end
  end

endmodule

`resetall
