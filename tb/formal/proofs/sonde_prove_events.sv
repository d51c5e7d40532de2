// Any accepted event leaves exactly once, from a source's queue to the unloader's packets.
//
// No decision depends on ids or payloads, so one event of the solver's choice is dyed: it alone has
// a certain bit set in its id, and another in its payload. All other words are clear in those bits.
`default_nettype none

module sonde_prove_events #(
    parameter integer TRACE_SOURCES = 2,
    parameter integer OFFER_CYCLES = 3
) (
    input wire clk,
    input wire [2*TRACE_SOURCES-1:0] channels,
    input wire [TRACE_SOURCES-1:0] offers,
    input wire [TRACE_SOURCES-1:0] lengths,
    input wire [TRACE_SOURCES-1:0] drop,
    input wire [TRACE_SOURCES-1:0] wants_dye,
    input wire wants_mark,
    input wire wants_flush,
    input wire wants_epoch
);

  `include "sonde_reason.vh"

  localparam integer SOURCES = TRACE_SOURCES, BUFFERS = 2, DEPTH = 2, WORD_BITS = 4;
  localparam integer HEAD_BITS = 12, AXI_DATA_WIDTH = 32, LANES = 1;
  localparam integer POOL_WORDS = (BUFFERS << WORD_BITS) + 8 + 8 * SOURCES;
  localparam integer MORE_BITS = $clog2((8 + 8 * SOURCES) * 32 / AXI_DATA_WIDTH);
  localparam integer ID_DYE = 23, PAYLOAD_DYE = 22, CHANNEL = 16;  // bits of a packet's words

  // ---- The stimulus is free in its first cycles. Stalls follow a pattern, to keep the search small.

  (* anyconst *) reg slow_bus, busy_pool;

  reg [5:0] cycle_q = 0;
  always @(posedge clk) cycle_q <= cycle_q + 1'b1;

  wire offering = cycle_q <= OFFER_CYCLES;
  wire [SOURCES-1:0] trace_valid = offering ? offers : 0;
  wire new_epoch = offering && wants_epoch;
  wire packet_ready = !(slow_bus && cycle_q[1:0] == 0);
  wire hold = busy_pool && cycle_q[2:0] == 2;
  wire age_tick = 1'b0;

  // ---- The datapath, wired as in sonde_trace

  wire [SOURCES*32-1:0] payloads;
  wire [SOURCES*HEAD_BITS-1:0] heads;
  wire [SOURCES-1:0] accepted, crowded, head_pop, payload_read, payload_popped, next_source,
      place_source;
  wire [SOURCES-1:0] dye, dye_kept;
  wire [$clog2(POOL_WORDS/LANES)-1:0] pool_row;
  wire [32*LANES-1:0] pool_data;
  wire [AXI_DATA_WIDTH-1:0] packet_data;
  wire [HEAD_BITS-1:0] next_head;
  wire [WORD_BITS-1:0] place_word, closed_words, closed_events;
  wire [BUFFERS-1:0] unloaded;
  wire [55:0] event_time;
  wire [7:0] place_id;
  wire [2:0] closed_category, place_reason, closing_reason;
  wire rst, next_ready, next_event, next_mark, next_epoch, next_last, time_read, time_popped,
      backlog;
  wire go, place_event, place_timed, place_close, place_buffer, place_length;
  wire closing, closing_buffer, closed_buffer, pool_read;
  wire packet_valid, packet_first, packet_last, packet_report;

  reg [1:0] channel_q = 0;
  reg offered_q = 1'b0, length_q = 1'b0;  // of the dyed event
  reg marked_q = 1'b0, flush_q = 1'b0;  // of the report under way

  wire mark = !rst && wants_mark && !marked_q && cycle_q <= OFFER_CYCLES + 2;

  sonde_first_cycle u_reset (.*);

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    wire [3:0] fates;
    wire ready;

    assign dye[s] = !rst && !offered_q && trace_valid[s] && ready && wants_dye == 1 << s;
    assign dye_kept[s] = fates == 4'b0001;  // offered, and nothing else

    sonde_trace_source #(
        .TRACE_CHANNELS(3),
        .TRACE_CLASSES(1),
        .TRACE_PAYLOAD_WORDS(1),
        .TRACE_QUEUE_DEPTH(DEPTH),
        .CHANNEL_BITS(2),
        .CLASS_BITS(1),
        .LENGTH_BITS(1)
    ) u_source (
        .clk,
        .rst,
        .on(1'b1),
        .drop(drop[s]),
        .channel_enable(3'b111),
        .class_enable(1'b1),
        .trace_valid(trace_valid[s]),
        .trace_ready(ready),
        .trace_channel(8'(channels[2*s+:2])),
        .trace_class(4'd0),
        .trace_id({dye[s], 7'd0}),
        .trace_length(4'(lengths[s])),
        .trace_payload(32'(dye[s]) << PAYLOAD_DYE),
        .accepted(accepted[s]),
        .fates,
        .crowded(crowded[s]),
        .head_pop(head_pop[s]),
        .head(heads[HEAD_BITS*s+:HEAD_BITS]),
        .payload_read(payload_read[s]),
        .payload_popped(payload_popped[s]),
        .payload(payloads[32*s+:32])
    );
  end

  sonde_trace_order #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_QUEUE_DEPTH(DEPTH),
      .HEAD_BITS(HEAD_BITS)
  ) u_order (
      .now(56'd0),
      .empty(),
      .*
  );
  sonde_trace_packer #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_BUFFERS(BUFFERS),
      .CATEGORY_BITS(3),
      .LENGTH_BITS(1),
      .WORD_BITS(WORD_BITS)
  ) u_packer (
      .crowded(crowded != 0),
      .mark_reason(flush_q ? FLUSHED : 3'd0),
      .stages_empty(),
      .buffers_empty(),
      .*
  );
  sonde_trace_pool #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_PAYLOAD_WORDS(1),
      .TRACE_BUFFERS(BUFFERS),
      .LENGTH_BITS(1),
      .WORD_BITS(WORD_BITS),
      .LANES(LANES),
      .POOL_WORDS(POOL_WORDS)
  ) u_pool (
      .report_write(1'b0),
      .report_addr({$clog2(POOL_WORDS) {1'b0}}),
      .report_word(32'd0),
      .*
  );
  sonde_trace_unloader #(
      .TRACE_SOURCES(SOURCES),
      .TRACE_BUFFERS(BUFFERS),
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .CHANNEL_BITS(2),
      .CLASS_BITS(1),
      .WORD_BITS(WORD_BITS),
      .LANES(LANES),
      .POOL_WORDS(POOL_WORDS),
      .MORE_BITS(MORE_BITS)
  ) u_unloader (
      .packet_more(),
      .packet_events(),
      .*
  );

  // ---- The dyed event

  reg [SOURCES-1:0] dye_q = 0;
  reg [1:0] packet_channel_q = 0;
  reg kept_q = 1'b0, owed_q = 1'b0, left_q = 1'b0, payload_due_q = 1'b0;

  wire beat = !rst && packet_valid && packet_ready;
  wire data = beat && !packet_report;
  wire leaves = data && packet_data[ID_DYE];

  always @(posedge clk)
    if (!rst) begin
      dye_q <= dye;
      for (int s = 0; s < SOURCES; s++)
      if (dye[s]) {offered_q, channel_q, length_q} <= {1'b1, channels[2*s+:2], lengths[s]};
      if ((dye_q & dye_kept) != 0) kept_q <= 1'b1;

      if (mark) {marked_q, flush_q, owed_q} <= {1'b1, wants_flush, wants_flush && kept_q};
      if (beat && packet_report && packet_last) marked_q <= 1'b0;

      if (beat && packet_first) packet_channel_q <= packet_data[CHANNEL+:2];
      if (beat) payload_due_q <= leaves && length_q;
      if (leaves) left_q <= 1'b1;
    end

  always @*
    if (!rst) begin
      leaves_at_most_once : assert (!leaves || kept_q && !left_q);
      leaves_before_the_report_of_a_flush : assert (!(beat && packet_report && owed_q) || left_q);
      leaves_with_its_payload : assert (!data || packet_data[PAYLOAD_DYE] == payload_due_q);
      leaves_in_its_category : assert (!leaves || packet_channel_q == channel_q);

      flushed_event_and_its_report : cover (beat && packet_report && owed_q);
      evicted_event_with_payload : cover (data && payload_due_q && !marked_q && !flush_q);
    end

endmodule

`resetall
