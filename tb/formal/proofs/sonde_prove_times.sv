// An event's time is that of its handshake, part 1. Each source's accepted events reach the pool in
// their order, each with the time of its own cycle, and a change of epoch passes between any two that
// differ in their epochs. `epochs` and `entries` go on from there.
//
// A flush ends, part 2. Its mark reaches the packer after a bounded number of tokens and cycles.
`default_nettype none

module sonde_prove_times #(
    parameter integer EXTERNAL_TIME = 1  // with 0, the queues keep only 16 bits of a time
) (
    input wire clk,
    input wire guided,
    input wire [15:0] any_time,
    input wire [1:0] any_epoch,
    input wire half_ends,
    input wire [1:0] offers,
    input wire [1:0] channels,
    input wire [15:0] trace_id,
    input wire [1:0] source_on,
    input wire [1:0] source_drop,
    input wire [1:0] unloaded,
    input wire flushes,
    input wire wants_mark,
    input wire age_tick,
    input wire pool_is_ready
);

  `include "sonde_format.vh"
  `include "sonde_time_sizes.vh"

  // ---- The time. An external one may jump. Of the internal one, only the halves of its epochs must
  // come in their order, and last SHORTEST_HALF cycles or more.

  reg [EPOCH_BITS:0] halves_q;
  reg [1:0] half_age_q;

  wire [55:0] now, time_out;
  wire rst, new_epoch;
  wire [15+EPOCH_BITS:0] internal_time = rst ? 0 : {halves_q, any_time[14:0]};
  wire steps = half_ends && half_age_q == SHORTEST_HALF - 1;

  always @(posedge clk) begin
    halves_q <= halves_q + steps;
    half_age_q <= steps ? 0 : half_age_q + (half_age_q != SHORTEST_HALF - 1);
    if (rst) {halves_q, half_age_q} <= SHORTEST_HALF - 1;
  end

  sonde_first_cycle u_reset (.*);
  sonde_timebase #(
      .EXTERNAL_TIME(1)
  ) u_timebase (
      .time_in(56'(EXTERNAL_TIME != 0 ? {any_epoch, any_time} : internal_time)),
      .*
  );

  // ---- The queues and the packer

  reg marked_q;

  wire [55:0] event_time;
  wire [10:0] next_head;
  wire [7:0] fates, place_id;
  wire [1:0] next_source, payload_read, payload_popped, trace_ready, place_source;
  wire next_ready, next_event, next_mark, next_epoch, gave_way, epoch_passes, time_read;
  wire crowded, backlog, place_event;
  wire [2:0] mark_reason = flushes ? SONDE_REASON_FLUSHED : SONDE_REASON_NONE;
  // The search is led to long waits: the sources pause for two epochs, and the pool for longer.
  wire [1:0] trace_valid = guided && halves_q >= 1 && halves_q <= 3 ? 2'b00 : offers;
  wire place_ready = pool_is_ready && !(guided && halves_q <= 4);
  wire mark = wants_mark && !marked_q;

  always @(posedge clk) marked_q <= !rst && (mark || marked_q && !(next_mark && next_ready));

  sonde_trace_queues #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_CHANNELS(2),
      .TRACE_CLASSES(1),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_QUEUE_DEPTH(DEPTH),
      .CHANNEL_BITS(1),
      .CLASS_BITS(1),
      .LENGTH_BITS(1),
      .EXTERNAL_TIME(EXTERNAL_TIME),
      .NO_RECORDER(1)
  ) u_queues (
      .trace_channel({7'd0, channels[1], 7'd0, channels[0]}),
      .trace_class(8'd0),
      .trace_length(8'd0),
      .trace_payload(64'd0),
      .channel_enable(2'b11),
      .class_enable(1'b1),
      .keeps_newest(1'b0),
      .armed(1'b0),
      .overflowing(),
      .dropped(),
      .payloads(),
      .empty(),
      .*
  );
  sonde_trace_packer #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_BUFFERS(2),
      .CATEGORY_BITS(2),
      .LENGTH_BITS(1),
      .WORD_BITS(4)
  ) u_packer (
      .closed_buffer(1'b0),
      .coming_event(),
      .coming_timed(),
      .coming_length(),
      .place_buffer(),
      .closing(),
      .closing_reason(),
      .place_word(),
      .place_length(),
      .closed_category(),
      .closed_words(),
      .closed_events(),
      .empty(),
      .*
  );

  // ---- Each source's accepted events that the pool has not written, the oldest first

  wire [SOURCES*OWED*STAMP_BITS-1:0] stamps;
  wire [SOURCES*2-1:0] counts;
  wire [SOURCES*STAMP_BITS-1:0] arriving;
  wire [SOURCES-1:0] accepted, is_next, has_its_time;
  wire [STAMP_BITS-1:0] placed = stamp_of(event_time, place_id[0]);

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    reg [OWED*STAMP_BITS-1:0] stamps_q;
    reg [STAMP_BITS-1:0] offered_q;
    reg [1:0] count_q;

    wire written = place_event && place_ready && place_source[s];
    wire [1:0] staying = count_q - written;

    // Its fate, in the cycle after the handshake, is to be offered and nothing else.
    assign accepted[s] = fates[4*s+:4] == 4'b0001;

    always @(posedge clk) begin
      offered_q <= stamp_of(now, trace_id[8*s]);
      count_q <= rst ? 0 : staying + accepted[s];
      if (written) stamps_q <= stamps_q >> STAMP_BITS;
      for (int e = 0; e < OWED; e++)
      if (accepted[s] && staying == e) stamps_q[e*STAMP_BITS+:STAMP_BITS] <= offered_q;
    end

    assign stamps[s*OWED*STAMP_BITS+:OWED*STAMP_BITS] = stamps_q;
    assign {arriving[s*STAMP_BITS+:STAMP_BITS], counts[2*s+:2]} = {offered_q, count_q};
    assign is_next[s] = count_q != 0 && placed[0] == stamps_q[0];
    assign has_its_time[s] = placed[STAMP_BITS-1:1] == stamps_q[STAMP_BITS-1:1];
  end

  reg [EPOCH_BITS-1:0] last_epoch_q;
  reg changed_q;

  wire [EPOCH_BITS-1:0] epoch = event_time[16+:EPOCH_BITS];

  always @(posedge clk) begin
    if (place_event && place_ready) {changed_q, last_epoch_q} <= {1'b0, epoch};
    if (epoch_passes || rst) changed_q <= 1'b1;
  end

  // ---- A mark's way to the packer

  reg [3:0] passed_q;  // tokens that the packer has taken since the mark was asked for
  reg [2:0] rests_q;  // cycles in which it has found none since the last

  wire has_token = next_event || next_epoch || next_mark;

  always @(posedge clk) begin
    if (next_ready)
      {passed_q, rests_q} <= has_token ? {passed_q + 1'b1, 3'd0} : {passed_q, rests_q + 1'b1};
    if (rst || !marked_q) {passed_q, rests_q} <= 0;
  end

  always @*
    if (!rst && marked_q) begin
      mark_reaches_the_packer : assert (passed_q <= TOKENS_AHEAD && rests_q <= STAGES_AHEAD);

      mark_follows_other_tokens : cover (next_mark && passed_q == 3);
    end

  sonde_time_invariants #(.EXTERNAL_TIME(EXTERNAL_TIME)) u_invariants (.*);

  always @*
    if (!rst && place_event) begin
      event_is_the_next_of_its_source : assert ($onehot(place_source) && |(place_source & is_next));
      time_is_that_of_the_handshake : assert (|(place_source & has_its_time));
      change_of_epoch_has_passed : assert (changed_q || epoch == last_epoch_q);

      event_follows_in_the_same_epoch : cover (!changed_q && epoch != 0);
      queues_are_full_of_old_events : cover (now[16+:EPOCH_BITS] != epoch && counts == 4'b1010);
    end

endmodule

`resetall
