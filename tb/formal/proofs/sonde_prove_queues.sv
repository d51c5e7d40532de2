// Any accepted event gets exactly one place in a buffer, with its payload.
//
// No decision depends on ids or payloads, so one event of the solver's choice is dyed: it alone has
// a bit set in its id and in its payload.
`default_nettype none

module sonde_prove_queues #(
    parameter integer TRACE_SOURCES = 1,
    parameter integer TRACE_QUEUE_DEPTH = 2
) (
    input wire clk,
    input wire [TRACE_SOURCES-1:0] trace_valid,
    input wire [TRACE_SOURCES-1:0] channels,
    input wire [TRACE_SOURCES-1:0] drop,
    input wire [TRACE_SOURCES-1:0] wants_dye,
    input wire [1:0] unloaded,
    input wire age_tick,
    input wire go
);

  localparam integer SOURCES = TRACE_SOURCES, HEAD_BITS = 11;

  wire [SOURCES*32-1:0] payloads;
  wire [SOURCES*HEAD_BITS-1:0] heads;
  wire [SOURCES-1:0] accepted, crowded, head_pop, payload_read, payload_popped, next_source,
      place_source;
  wire [SOURCES-1:0] dye, kept, payload_dyed;
  wire [HEAD_BITS-1:0] next_head;
  wire [7:0] place_id;
  wire rst, next_ready, next_event, next_mark, next_epoch, next_last, time_read, time_popped,
      backlog;
  wire place_event, empty, stages_empty;

  reg [SOURCES-1:0] dyed_q = 0;  // the source that offered the dyed event
  reg fate_due_q = 1'b0, accepted_q = 1'b0, placed_q = 1'b0;

  sonde_first_cycle u_reset (.*);

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    wire [3:0] fates;
    wire ready;

    assign dye[s] = !rst && dyed_q == 0 && trace_valid[s] && ready && wants_dye == 1 << s;
    assign kept[s] = fates == 4'b0001;  // offered, and not dropped, filtered or out of range
    assign payload_dyed[s] = payloads[32*s];

    sonde_trace_source #(
        .TRACE_CHANNELS(2),
        .TRACE_CLASSES(1),
        .TRACE_PAYLOAD_WORDS(1),
        .TRACE_QUEUE_DEPTH(TRACE_QUEUE_DEPTH),
        .CHANNEL_BITS(1),
        .CLASS_BITS(1),
        .LENGTH_BITS(1)
    ) u_source (
        .clk,
        .rst,
        .on(1'b1),
        .drop(drop[s]),
        .channel_enable(2'b11),
        .class_enable(1'b1),
        .trace_valid(trace_valid[s]),
        .trace_ready(ready),
        .trace_channel(8'(channels[s])),
        .trace_class(4'd0),
        .trace_id(8'(dye[s])),
        .trace_length(4'd1),
        .trace_payload(32'(dye[s])),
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
      .TRACE_QUEUE_DEPTH(TRACE_QUEUE_DEPTH),
      .HEAD_BITS(HEAD_BITS)
  ) u_order (
      .now(56'd0),
      .new_epoch(1'b0),
      .mark(1'b0),
      .event_time(),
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
      .crowded(crowded != 0),
      .place_timed(),
      .place_buffer(),
      .place_word(),
      .place_length(),
      .closed_buffer(1'b0),
      .closed_category(),
      .closed_words(),
      .closed_events(),
      .place_close(),
      .place_reason(),
      .mark_reason(3'd0),
      .buffers_empty(),
      .*
  );

  wire placing = go && place_event && place_id[0];

  always @(posedge clk)
    if (!rst) begin
      dyed_q <= dyed_q | dye;
      fate_due_q <= dye != 0;
      if (fate_due_q) accepted_q <= (dyed_q & kept) != 0;
      if (placing) placed_q <= 1'b1;
    end

  always @*
    if (!rst) begin
      placed_at_most_once : assert (!placing || accepted_q && !placed_q);
      placed_before_all_is_empty : assert (!(accepted_q && empty && stages_empty) || placed_q);
      placed_with_its_payload :
      assert (!placing || place_source == dyed_q && (payload_dyed & dyed_q) != 0);

      all_is_empty_again : cover (accepted_q && empty && stages_empty);
      event_placed_from_a_crowded_queue :
      cover (placing && crowded[SOURCES-1] && dyed_q[SOURCES-1]);
      event_dropped : cover (fate_due_q && (dyed_q & kept) == 0);
    end

endmodule

`resetall
