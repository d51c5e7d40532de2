// Finds each event's buffer, or assigns one, and tells the pool where to put it. It has two stages,
// since comparing a category with every buffer's takes a cycle of its own:
//
//   waiting  holds one token. An event stays until its category has an open buffer
//   place_*  holds one order for the pool
//
// Each cycle does one thing: place an event, assign a buffer, close one, or pass a report on.
// Closings go down the same pipeline as events, so a buffer reaches the unloader after its last
// word, and in order.
`default_nettype none

module sonde_trace_packer #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer CATEGORIES = 128,
    parameter integer CATEGORY_BITS = 7,  // class and channel
    parameter integer LENGTH_BITS = 3,
    parameter integer WORD_BITS = 6  // of a word's place in a buffer
) (
    input wire clk,
    input wire rst,
    // The next token, as on sonde_trace_order
    output wire next_ready,
    input wire next_event,
    input wire next_mark,
    input wire next_epoch,
    input wire [TRACE_SOURCES-1:0] next_source,
    input wire [CATEGORY_BITS+8+LENGTH_BITS-1:0] next_head,
    input wire gave_way,
    // To the queues, which hold the waiting event's time and payload until the pool has written them
    output wire time_read,  // reads its time
    output wire [TRACE_SOURCES-1:0] payload_read,  // reads its payload
    output reg [TRACE_SOURCES-1:0] payload_popped,  // it was placed in the cycle before
    // As on sonde_trace_closer and sonde_trace_buffer
    input wire crowded,
    input wire backlog,
    input wire [2:0] mark_reason,
    input wire age_tick,
    output wire epoch_passes,  // a change of epoch, after the last word of the events before it
    // To sonde_trace_pool
    input wire place_ready,  // it finishes the order in this cycle
    output wire coming_event,  // if so, the next is to write an event
    output wire coming_timed,  // after a time entry
    output wire [LENGTH_BITS-1:0] coming_length,  // and with this payload
    output reg place_event,  // the order is to write an event
    output reg [$clog2(TRACE_BUFFERS)-1:0] place_buffer,  // into this buffer
    output wire [WORD_BITS-1:0] place_word,  // from this word on
    output reg [TRACE_SOURCES-1:0] place_source,  // one-hot
    output reg [LENGTH_BITS-1:0] place_length,  // of its payload
    output reg [7:0] place_id,
    // For sonde_trace_unloader
    output wire closing,  // a pulse: `place_buffer` has all its words, or the report may follow
    output wire [2:0] closing_reason,
    input wire [$clog2(TRACE_BUFFERS)-1:0] closed_buffer,  // the next three describe this buffer
    output wire [CATEGORY_BITS-1:0] closed_category,
    output wire [WORD_BITS-1:0] closed_words,
    output wire [WORD_BITS-1:0] closed_events,
    input wire [TRACE_BUFFERS-1:0] unloaded,  // a pulse that frees a buffer
    output wire empty  // no stage and no buffer is in use
);

  `include "sonde_format.vh"

  localparam integer BUFFERS = TRACE_BUFFERS;
  localparam [3:0] EVENT_HEADER_WORDS = 1;
  localparam [3:0] TIMED_HEADER_WORDS = SONDE_TIME_ENTRY_WORDS[3:0] + EVENT_HEADER_WORDS;
  // The most that one event adds. A buffer stays open while it has these and a checksum's word.
  localparam integer RESERVE = {28'd0, TIMED_HEADER_WORDS} + TRACE_PAYLOAD_WORDS;

  wire [CATEGORY_BITS-1:0] category_of[0:BUFFERS-1];
  wire [WORD_BITS-1:0] level_of[0:BUFFERS-1], events_of[0:BUFFERS-1];
  wire [BUFFERS-1:0] used, open, stays_open, needs_time, aged, candidate;
  wire [2:0] reason;
  wire close, pass_report;

  // ---- The waiting token

  reg [BUFFERS-1:0] target_q;  // one-hot: the event's open buffer, if it has one
  reg [TRACE_SOURCES-1:0] source_q;
  reg [CATEGORY_BITS-1:0] category_q;
  reg [LENGTH_BITS-1:0] length_q;
  reg [7:0] id_q;
  reg [3:0] event_words_q, timed_words_q;
  reg event_q, mark_q, epoch_q, waiting_q;
  reg [BUFFERS-1:0] spare_q;  // one-hot: the free buffer that is assigned next
  reg any_spare_q;
  reg assigned_q;  // the event has been assigned a buffer, which is still empty

  wire [CATEGORY_BITS-1:0] next_category = next_head[8+LENGTH_BITS+:CATEGORY_BITS];
  wire [3:0] next_length = {{4 - LENGTH_BITS{1'b0}}, next_head[LENGTH_BITS-1:0]};
  wire [BUFFERS-1:0] next_match, next_spare;

  wire has_buffer = target_q != 0;
  wire needs_buffer = event_q && !has_buffer;
  wire event_may_act = place_ready && !close;  // a closing goes first
  wire places = event_may_act && has_buffer;
  wire assigns = event_may_act && needs_buffer && any_spare_q;
  wire mark_passes = place_ready && pass_report;
  // An event that has a new buffer must fill it. It has been read, and does not need its slot.
  wire forgets = gave_way && waiting_q && !places && !assigns && !assigned_q;
  wire [BUFFERS-1:0] kept_target = target_q & {BUFFERS{!gave_way || assigned_q}};
  wire [BUFFERS-1:0] other_free = ~used & ~spare_q;

  assign next_ready = !waiting_q || places;
  assign epoch_passes = place_ready && epoch_q;
  assign coming_event = has_buffer && !close;
  assign coming_timed = |(target_q & needs_time);
  assign coming_length = length_q;
  assign time_read = place_ready && event_q && !assigned_q;
  assign payload_read = time_read ? source_q : {TRACE_SOURCES{1'b0}};

  sonde_lowest #(
      .COUNT(BUFFERS)
  ) u_spare (
      .bits(other_free),
      .lowest(next_spare)
  );

  always @(posedge clk) begin
    if (next_ready) begin
      {event_q, mark_q, epoch_q} <= {next_event, next_mark, next_epoch};
      waiting_q <= next_event || next_mark || next_epoch;
      source_q <= next_source;
      {category_q, id_q, length_q} <= next_head;
      event_words_q <= next_length + EVENT_HEADER_WORDS;
      timed_words_q <= next_length + TIMED_HEADER_WORDS;
    end
    if (mark_passes || epoch_passes) {mark_q, epoch_q, waiting_q} <= 0;

    target_q <= (next_ready ? next_match : kept_target) & stays_open | spare_q & {BUFFERS{assigns}};
    if (forgets) {event_q, epoch_q, waiting_q} <= 0;
    if (assigns || !any_spare_q) {any_spare_q, spare_q} <= {other_free != 0, next_spare};
    assigned_q <= assigns || assigned_q && !event_may_act;
    payload_popped <= places ? source_q : {TRACE_SOURCES{1'b0}};

    if (rst) begin
      {event_q, mark_q, epoch_q, waiting_q} <= 0;
      {target_q, spare_q, any_spare_q, assigned_q, payload_popped} <= 0;
    end
  end

  // ---- The order for the pool

  reg [WORD_BITS-1:0] place_level_q;
  reg [2:0] reason_q;
  reg closing_q;  // by the closer's decision
  reg filled_q;

  wire [BUFFERS*WORD_BITS-1:0] levels;
  wire [WORD_BITS-1:0] target_level;
  wire [$clog2(BUFFERS)-1:0] buffer;
  wire filled = place_event && !open[place_buffer];  // by the event that is being placed
  wire candidate_open = |(candidate & open);  // it may have filled since the closer chose it

  function automatic [WORD_BITS-1:0] words_at(input reg [WORD_BITS-1:0] level);
    words_at = level - RESERVE[WORD_BITS-1:0];
  endfunction

  assign closing = place_ready && (closing_q || filled);
  assign closing_reason = place_event ? SONDE_REASON_FULL : reason_q;
  assign place_word = words_at(place_level_q);

  sonde_select #(
      .COUNT(BUFFERS),
      .WIDTH(WORD_BITS)
  ) u_level (
      .select(target_q),
      .elements(levels),
      .element(target_level)
  );

  sonde_encode #(
      .COUNT(BUFFERS),
      .BITS($clog2(BUFFERS))
  ) u_buffer_index (
      .one_hot(close ? candidate : target_q),
      .index(buffer)
  );

  always @(posedge clk) begin
    filled_q <= filled;
    if (place_ready) begin
      place_event <= places;
      {place_buffer, place_level_q} <= {buffer, target_level};
      {place_source, place_length, place_id} <= {source_q, length_q, id_q};
      closing_q <= pass_report || close && candidate_open;
      reason_q <= reason;
    end
    if (rst) {filled_q, place_event, closing_q} <= 0;
  end

  // ---- The buffers

  assign closed_category = category_of[closed_buffer];
  assign closed_words = words_at(level_of[closed_buffer]);
  assign closed_events = events_of[closed_buffer];
  assign empty = !waiting_q && !place_event && used == 0;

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
          .is_spare(spare_q[b]),
          .assign_spare(assigns),
          .new_category(category_q),
          .add_event(event_may_act && target_q[b]),
          .event_words(event_words_q),
          .timed_words(timed_words_q),
          .close(place_ready && close && candidate[b]),
          .unloaded(unloaded[b]),
          .epoch_changes(epoch_q),
          .age_tick(age_tick),
          .used(used[b]),
          .open(open[b]),
          .stays_open(stays_open[b]),
          .category(category_of[b]),
          .level(level_of[b]),
          .events(events_of[b]),
          .needs_time(needs_time[b]),
          .aged(aged[b])
      );

`ifdef SONDE_FORMAL
      // The proofs read these, and so need not know of the reserve.
      wire [WORD_BITS-1:0] words = words_at(level_of[b]);
      wire has_reserve = level_of[b] > RESERVE;
`endif
    end
  endgenerate

  sonde_trace_closer #(
      .TRACE_BUFFERS(TRACE_BUFFERS),
      .CATEGORIES(CATEGORIES)
  ) u_closer (
      .clk(clk),
      .rst(rst),
      .open(open),
      .aged(aged),
      .needs_buffer(needs_buffer),
      .just_assigned(assigned_q),
      .filled(filled_q),
      .crowded(crowded),
      .backlog(backlog),
      .at_mark(mark_q),
      .mark_reason(mark_reason),
      .taken(place_ready),
      .candidate(candidate),
      .close(close),
      .pass_report(pass_report),
      .reason(reason)
  );

`ifdef SONDE_FORMAL
  wire [WORD_BITS-1:0] target_words = words_at(target_level);  // for the proofs

  always @* begin
    one_token_waits : assert ({1'b0, event_q} + mark_q + epoch_q == waiting_q);
    only_an_event_has_a_buffer : assert ((event_q || target_q == 0) && (target_q & ~open) == 0);
    event_knows_its_words :
    assert (!event_q || event_words_q == length_q + EVENT_HEADER_WORDS &&
            timed_words_q == length_q + TIMED_HEADER_WORDS);
    spare_is_free : assert ($onehot0(spare_q) && any_spare_q == |spare_q && (spare_q & used) == 0);
    pool_gets_one_order : assert (!(closing_q && place_event));
  end
`endif

endmodule

`resetall
