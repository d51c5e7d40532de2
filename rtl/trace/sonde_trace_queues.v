// The sources' queues, and the order that merges them into one stream of tokens for the packer.
`default_nettype none

module sonde_trace_queues #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_CHANNELS = 16,
    parameter integer TRACE_CLASSES = 8,
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer TRACE_QUEUE_DEPTH = 16,
    parameter integer CHANNEL_BITS = 4,
    parameter integer CLASS_BITS = 3,
    parameter integer LENGTH_BITS = 3,
    parameter integer EXTERNAL_TIME = 0,
    parameter integer NO_RECORDER = 0
) (
    input wire clk,
    input wire rst,
    // As on sonde_trace
    input wire [55:0] now,
    input wire new_epoch,
    input wire [TRACE_SOURCES-1:0] trace_valid,
    output wire [TRACE_SOURCES-1:0] trace_ready,
    input wire [8*TRACE_SOURCES-1:0] trace_channel,
    input wire [4*TRACE_SOURCES-1:0] trace_class,
    input wire [8*TRACE_SOURCES-1:0] trace_id,
    input wire [4*TRACE_SOURCES-1:0] trace_length,
    input wire [32*TRACE_PAYLOAD_WORDS*TRACE_SOURCES-1:0] trace_payload,
    // As on sonde_trace_regs
    input wire [TRACE_SOURCES-1:0] source_on,
    input wire [TRACE_SOURCES-1:0] source_drop,
    input wire [TRACE_CHANNELS-1:0] channel_enable,
    input wire [TRACE_CLASSES-1:0] class_enable,
    // As on sonde_trace_overflow
    input wire keeps_newest,
    input wire armed,
    output wire overflowing,
    // For the sweep and the report
    output wire [4*TRACE_SOURCES-1:0] fates,  // a bit for each total that an event adds to
    output wire dropped,  // by some source
    input wire mark,  // a pulse that puts a report's mark into the stream
    // The next token, as on sonde_trace_order
    input wire next_ready,
    output wire next_event,
    output wire next_mark,
    output wire next_epoch,
    output wire [TRACE_SOURCES-1:0] next_source,
    output wire [CHANNEL_BITS+CLASS_BITS+8+LENGTH_BITS-1:0] next_head,
    output wire gave_way,
    // The rest of an event, which is read as sonde_trace_packer says
    input wire place_event,
    input wire epoch_passes,
    input wire time_read,
    input wire [TRACE_SOURCES-1:0] payload_read,
    input wire [TRACE_SOURCES-1:0] payload_popped,
    output wire [55:0] event_time,
    output wire [32*TRACE_PAYLOAD_WORDS*TRACE_SOURCES-1:0] payloads,
    output wire crowded,  // some source's queue is half full
    output wire backlog,  // tokens are queued behind the order's stages
    output wire empty  // there is no token at all, and no drop still to count
);

  `include "sonde_format.vh"

  localparam integer PAYLOAD_WIDTH = 32 * TRACE_PAYLOAD_WORDS;
  localparam integer HEAD_BITS = CHANNEL_BITS + CLASS_BITS + 8 + LENGTH_BITS;
  // Enough for TRACE_QUEUE_DEPTH cycles to stay, beside the slots that sonde_trace_overflow spares.
  localparam integer OVERFLOW_BITS = $clog2(TRACE_QUEUE_DEPTH + 12);
  // A source's totals, of two words each.
  localparam integer FATES = SONDE_REPORT_SOURCE_WORDS / 2;
  localparam integer OFFERED = SONDE_REPORT_SOURCE_OFFERED_WORD / 2;
  localparam integer DROPPED = SONDE_REPORT_SOURCE_DROPPED_WORD / 2;
  localparam integer FILTERED = SONDE_REPORT_SOURCE_FILTERED_WORD / 2;
  localparam integer OUT_OF_RANGE = SONDE_REPORT_SOURCE_OUT_OF_RANGE_WORD / 2;

  wire [TRACE_SOURCES*HEAD_BITS-1:0] heads;
  wire [TRACE_SOURCES-1:0] queued, diverted, drops, half_full, nearly_full, uncounted, head_pop;
  wire [TRACE_SOURCES-1:0] holds_events;
  wire [OVERFLOW_BITS-1:0] write_slot, head_slot, payload_slot;
  wire closed, diverting, drained, head_diverted, payload_diverted, popped_diverted;

  assign dropped = drops != 0;
  assign crowded = half_full != 0;

  genvar s;
  generate
    for (s = 0; s < TRACE_SOURCES; s = s + 1) begin : g_source
      assign drops[s] = fates[FATES*s+DROPPED];

      sonde_trace_source #(
          .TRACE_CHANNELS(TRACE_CHANNELS),
          .TRACE_CLASSES(TRACE_CLASSES),
          .TRACE_PAYLOAD_WORDS(TRACE_PAYLOAD_WORDS),
          .TRACE_QUEUE_DEPTH(TRACE_QUEUE_DEPTH),
          .CHANNEL_BITS(CHANNEL_BITS),
          .CLASS_BITS(CLASS_BITS),
          .LENGTH_BITS(LENGTH_BITS),
          .OVERFLOW_BITS(OVERFLOW_BITS),
          .NO_RECORDER(NO_RECORDER)
      ) u_source (
          .clk(clk),
          .rst(rst),
          .on(source_on[s]),
          .drop(source_drop[s]),
          .channel_enable(channel_enable),
          .class_enable(class_enable),
          .trace_valid(trace_valid[s]),
          .trace_ready(trace_ready[s]),
          .trace_channel(trace_channel[8*s+:8]),
          .trace_class(trace_class[4*s+:4]),
          .trace_id(trace_id[8*s+:8]),
          .trace_length(trace_length[4*s+:4]),
          .trace_payload(trace_payload[PAYLOAD_WIDTH*s+:PAYLOAD_WIDTH]),
          .offered(fates[FATES*s+OFFERED]),
          .queued(queued[s]),
          .diverted(diverted[s]),
          .dropped(fates[FATES*s+DROPPED]),
          .filtered(fates[FATES*s+FILTERED]),
          .out_of_range(fates[FATES*s+OUT_OF_RANGE]),
          .closed(closed),
          .crowded(half_full[s]),
          .holds_events(holds_events[s]),
          .head_pop(head_pop[s]),
          .head(heads[HEAD_BITS*s+:HEAD_BITS]),
          .payload_read(payload_read[s]),
          .payload_popped(payload_popped[s]),
          .payload(payloads[PAYLOAD_WIDTH*s+:PAYLOAD_WIDTH]),
          .diverting(diverting),
          .drained(drained),
          .nearly_full(nearly_full[s]),
          .uncounted(uncounted[s]),
          .write_slot(write_slot),
          .head_slot(head_slot),
          .payload_slot(payload_slot),
          .head_diverted(head_diverted),
          .payload_diverted(payload_diverted),
          .popped_diverted(popped_diverted)
      );
    end
  endgenerate

  sonde_trace_order #(
      .TRACE_SOURCES(TRACE_SOURCES),
      .TRACE_QUEUE_DEPTH(TRACE_QUEUE_DEPTH),
      .HEAD_BITS(HEAD_BITS),
      .OVERFLOW_BITS(OVERFLOW_BITS),
      .EXTERNAL_TIME(EXTERNAL_TIME),
      .NO_RECORDER(NO_RECORDER)
  ) u_order (
      .clk(clk),
      .rst(rst),
      .now(now),
      .new_epoch(new_epoch),
      .queued(queued),
      .diverted(diverted),
      .mark(mark),
      .keeps_newest(keeps_newest),
      .armed(armed),
      .nearly_full(|nearly_full),
      .uncounted(|uncounted),
      .diverting(diverting),
      .drained(drained),
      .overflowing(overflowing),
      .holds_events(holds_events != 0 || place_event),
      .epoch_passes(epoch_passes),
      .closed(closed),
      .head_pop(head_pop),
      .heads(heads),
      .write_slot(write_slot),
      .head_slot(head_slot),
      .payload_slot(payload_slot),
      .head_diverted(head_diverted),
      .payload_diverted(payload_diverted),
      .popped_diverted(popped_diverted),
      .next_ready(next_ready),
      .next_event(next_event),
      .next_mark(next_mark),
      .next_epoch(next_epoch),
      .next_source(next_source),
      .next_head(next_head),
      .gave_way(gave_way),
      .time_read(time_read),
      .event_time(event_time),
      .backlog(backlog),
      .empty(empty)
  );

endmodule

`resetall
