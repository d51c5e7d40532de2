// A recorder's overflow loses no event unsaid. However events are diverted and give way, each accepted
// one is either placed or counted as dropped, and never both. A replayed event has its own time, and a
// mark never gives way.
//
// An event's id carries a bit of the time of its handshake, which may be any in each cycle.
`default_nettype none

module sonde_prove_overflow (
    input wire clk,
    input wire guided,
    input wire time_bit,
    input wire new_epoch,
    input wire [1:0] offers,
    input wire [1:0] channels,
    input wire [1:0] source_on,
    input wire [1:0] drops,
    input wire [1:0] wants_unload,
    input wire wants_newest,
    input wire is_armed,
    input wire wants_mark,
    input wire age_tick,
    input wire pool_is_ready
);

  `include "sonde_format.vh"

  localparam integer SOURCES = 2;

  // The search is led through a burst of events, in which the pool stops for a while, and a rest.
  reg [7:0] cycle_q = 0;

  wire [1:0] trace_valid = guided && cycle_q >= 72 ? 2'b00 : offers;
  wire [1:0] source_drop = guided ? 2'b11 : drops;
  wire keeps_newest = guided || wants_newest;
  wire armed = guided ? cycle_q < 64 : is_armed;
  wire place_ready = pool_is_ready && !(guided && cycle_q >= 32 && cycle_q < 64);

  always @(posedge clk) cycle_q <= cycle_q + 1'b1;

  (* peek = "u_packer.*" *) wire [1:0] open;

  reg marked_q;

  wire [55:0] event_time;
  wire [10:0] next_head;
  wire [7:0] fates, place_id;
  wire [1:0] next_source, payload_read, payload_popped;
  wire rst, next_ready, next_event, next_mark, next_epoch, gave_way, epoch_passes, time_read;
  wire crowded, backlog, place_event, overflowing, queues_empty, packer_empty;
  wire [1:0] unloaded = wants_unload & ~open;
  wire mark = wants_mark && !marked_q;

  always @(posedge clk) marked_q <= !rst && (mark || marked_q && !(next_mark && next_ready));

  sonde_first_cycle u_reset (.*);
  sonde_trace_queues #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_CHANNELS(2),
      .TRACE_CLASSES(1),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_QUEUE_DEPTH(2),
      .CHANNEL_BITS(1),
      .CLASS_BITS(1),
      .LENGTH_BITS(1)
  ) u_queues (
      .now(56'(time_bit)),
      .trace_channel({7'd0, channels[1], 7'd0, channels[0]}),
      .trace_class(8'd0),
      .trace_id({SOURCES{8'(time_bit)}}),
      .trace_length(8'd0),
      .trace_payload(64'd0),
      .channel_enable(2'b11),
      .class_enable(1'b1),
      .trace_ready(),
      .dropped(),
      .payloads(),
      .empty(queues_empty),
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
      .mark_reason(SONDE_REASON_FLUSHED),
      .closed_buffer(1'b0),
      .coming_event(),
      .coming_timed(),
      .coming_length(),
      .place_buffer(),
      .place_word(),
      .place_source(),
      .place_length(),
      .closing(),
      .closing_reason(),
      .closed_category(),
      .closed_words(),
      .closed_events(),
      .empty(packer_empty),
      .*
  );

  // ---- Each source's offered events, less those of its other three totals and those that are placed

  wire [SOURCES*6-1:0] balances;
  wire [SOURCES-1:0] overdrawn;

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    reg [5:0] balance_q;

    wire [5:0] balance = balance_q + fates[4*s] - fates[4*s+1] - fates[4*s+2] - fates[4*s+3] -
        payload_popped[s];

    assign {overdrawn[s], balances[6*s+:6]} = {balance[5], balance};

    always @(posedge clk) balance_q <= rst ? 0 : balance;
  end

  (* peek = "u_queues.*" *) wire payload_diverted;

  reg replayed_q, gave_way_q;

  always @(posedge clk) begin
    if (place_ready) replayed_q <= payload_diverted;
    gave_way_q <= !rst && (gave_way_q || gave_way);
  end

  sonde_overflow_invariants u_invariants (.*);

  always @*
    if (!rst) begin
      no_event_is_counted_twice : assert (overdrawn == 0);
      each_event_is_placed_or_counted : assert (!(queues_empty && packer_empty) || balances == 0);
      replayed_event_has_its_time :
      assert (!(place_event && replayed_q) || event_time[0] == place_id[0]);
      mark_never_gives_way : assert (!queues_empty || !marked_q);

      event_is_replayed_after_a_gap : cover (place_event && replayed_q && gave_way_q);
      overflow_is_accounted_for : cover (queues_empty && packer_empty && gave_way_q);
      drop_is_counted_before_the_end : cover (fates[1] && balances[5:0] >= 15);
    end

endmodule

`resetall
