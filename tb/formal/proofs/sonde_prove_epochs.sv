// An event's time is that of its handshake, part 2. The packer orders a time entry before a buffer's
// first event, and before the first after each change of epoch. A buffer's entries follow each other
// without a gap, so a reader finds each of them.
//
// A flush ends, part 3. The packer takes each token, and passes each mark on, within a number of
// cycles in which it waits neither for the pool nor for the unloader.
`default_nettype none

module sonde_prove_epochs (
    input wire clk,
    input wire [1:0] token,
    input wire [10:0] next_head,
    input wire [1:0] wants_unload,
    input wire watched,
    input wire crowded,
    input wire backlog,
    input wire age_tick,
    input wire place_ready
);

  `include "sonde_format.vh"

  localparam [1:0] EVENT = 1, MARK = 2, EPOCH = 3;
  localparam integer TOKEN_CYCLES = 12;
  localparam [3:0] FIRST_WORD = 1;  // after the packet's header

  reg [3:0] words_q;  // of buffer `buffer_q`
  reg [1:0] closed_q;
  reg buffer_q, timed_q, has_time_q, marked_q;

  wire [3:0] place_word, closed_words;
  wire [2:0] closing_reason;
  wire rst, epoch_passes, coming_timed, place_event, place_buffer, place_length, closing;
  wire next_ready, next_mark = token == MARK && !marked_q;
  wire [1:0] unloaded = wants_unload & closed_q;

  sonde_first_cycle u_reset (.*);
  sonde_trace_packer #(
      .TRACE_SOURCES(1),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_BUFFERS(2),
      .CATEGORY_BITS(2),
      .LENGTH_BITS(1),
      .WORD_BITS(4)
  ) u_packer (
      .next_event(token == EVENT),
      .next_epoch(token == EPOCH),
      .next_source(1'b1),
      .gave_way(1'b0),
      .mark_reason(SONDE_REASON_FLUSHED),
      .closed_buffer(buffer_q),
      .time_read(),
      .payload_read(),
      .payload_popped(),
      .coming_event(),
      .coming_length(),
      .place_source(),
      .place_id(),
      .closed_category(),
      .closed_events(),
      .empty(),
      .*
  );

  wire closes = closing && closing_reason != SONDE_REASON_REPORT;
  wire gets_event = place_event && place_buffer == buffer_q;
  wire [4:0] end_word = place_word + (timed_q ? 5'd3 : 5'd1) + place_length;

  always @(posedge clk) begin
    closed_q <= closed_q & ~unloaded | 2'(closes) << place_buffer;
    if (place_ready) timed_q <= coming_timed;
    if (place_ready && gets_event) {has_time_q, words_q} <= {1'b1, end_word[3:0]};
    if (epoch_passes) has_time_q <= 1'b0;
    if (rst || unloaded[buffer_q]) {has_time_q, words_q} <= {1'b0, FIRST_WORD};
    marked_q <= next_mark && next_ready || marked_q && !(closing && !closes);
    if (rst) {marked_q, closed_q, buffer_q} <= {3'b000, watched};
  end

  wire is_late;

  sonde_watchdog #(
      .CYCLES(TOKEN_CYCLES)
  ) u_is_late (
      .stuck(!next_ready),
      .counts(place_ready && closed_q == 0 || closing),
      .barks(is_late),
      .*
  );

  always @*
    if (!rst) begin
      buffer_tells_the_epoch : assert (!gets_event || timed_q || has_time_q);
      entry_follows_the_last : assert (!gets_event || place_word == words_q && end_word < 16);
      packet_ends_with_its_last_entry : assert (!closed_q[buffer_q] || closed_words == words_q);
      token_is_taken : assert (!is_late);
      mark_is_passed_on : assert (!marked_q || !next_ready || !place_ready || closing && !closes);

      event_needs_no_time_entry : cover (gets_event && !timed_q);
      second_time_entry : cover (gets_event && timed_q && words_q != FIRST_WORD);
      mark_closes_both_buffers : cover (marked_q && closed_q == 2'b11 && closing);
      buffer_fills : cover (gets_event && closing && end_word == 15);
    end

endmodule

`resetall
