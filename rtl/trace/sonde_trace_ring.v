// Lays the trace packets into the ring, block by block, and hands the beats to the memory port:
//
//   between blocks -a beat waits, and there is room-> sync record -> body -4 KiB-> between blocks
//
// It rests between blocks for a few cycles, in which it finds the next block's address. A
// trace packet that reaches the end of a block goes on after the next sync record. While the ring is
// full, sonde_trace_final may send its report to the end of the page before the ring.
`default_nettype none

module sonde_trace_ring #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BLOCK_BITS = 28,  // of the ring's size
    parameter integer WORD_BITS = 6,
    parameter integer MORE_BITS = 6,
    parameter integer REPORT_BYTES = 288
) (
    input wire clk,
    input wire rst,
    // As on sonde_trace_regs
    input wire clear,
    input wire [AXI_ADDR_WIDTH-1:12] base,
    input wire at_rest,
    input wire set_index,
    input wire [BLOCK_BITS-1:0] new_index,
    output reg [BLOCK_BITS-1:0] index,
    // As on sonde_trace_room
    input wire [31:0] block,
    output wire block_steps,
    output wire index_moves,
    output wire index_wraps,
    input wire has_room,
    input wire is_full,
    input wire in_ring,
    input wire past_end,
    input wire all_answered,
    // To the control and the report
    input wire aborting,  // discard what the ring has no room for
    output reg wrote_beat,  // in the cycle before
    output reg report_done,  // a pulse: memory has answered a report, or it was discarded
    // As on sonde_trace_unloader
    input wire packet_valid,
    output wire packet_ready,
    input wire [AXI_DATA_WIDTH-1:0] packet_data,
    input wire packet_first,
    input wire packet_last,
    input wire [MORE_BITS-1:0] packet_more,
    input wire packet_report,
    input wire [WORD_BITS-1:0] packet_events,
    // As on sonde_trace_final
    output wire ring_is_full,
    input wire final_owed,
    input wire final_busy,
    input wire final_valid,
    output wire final_ready,
    input wire final_first,
    input wire [AXI_DATA_WIDTH-1:0] final_data,
    output wire report_answered,
    // As on sonde_trace
    output reg write_valid,
    input wire write_ready,
    output wire [AXI_ADDR_WIDTH-1:0] write_addr,
    output wire [11:0] write_more,
    output reg write_report,
    output reg write_first,
    output reg write_packet,
    output wire [31:0] write_place,
    input wire write_settled,
    output reg [AXI_DATA_WIDTH-1:0] write_data,
    input wire answer_valid,
    input wire answer_final,
    input wire answer_report
);

  `include "sonde_format.vh"

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);
  localparam integer SYNC_BEATS = 8 * SONDE_SYNC_BYTES / AXI_DATA_WIDTH;
  localparam integer PAGE_BITS = AXI_ADDR_WIDTH - 12;
  localparam integer FINAL_BEATS = 8 * REPORT_BYTES / AXI_DATA_WIDTH;
  localparam integer FINAL_OFFSET = SONDE_BLOCK_BYTES - REPORT_BYTES;
  localparam [11:BEAT_BITS] LAST_BEAT = {12 - BEAT_BITS{1'b1}};

  // ---- The state: exactly one of these bits is set

  reg between_q, body_q;
  reg [SYNC_BEATS-1:0] sync_q;  // the next beat of the sync record

  // ---- Between blocks

  reg [AXI_ADDR_WIDTH-1:12] page_q;  // of the block being written, or of the next
  reg ending_q;  // the last block's last beat may still be in write_data
  reg [1:0] rested_q;  // bit 1: the count of events and sonde_trace_room have caught up
  reg discarding_q;

  wire ends_block;
  wire [PAGE_BITS:0] ring_page = {{PAGE_BITS + 1 - BLOCK_BITS{1'b0}}, index};
  wire [PAGE_BITS:0] page_index = final_busy ? -1 : ring_page;
  wire unused_bit = page_index[PAGE_BITS];
  wire wants_block = between_q && rested_q[1] && packet_valid && write_settled && !final_busy;
  wire begins_block = wants_block && has_room && in_ring && !discarding_q;

  // An abort waits for all answers before it discards, so that a stopped trace writes nothing.
  assign ring_is_full = wants_block && is_full && all_answered;
  // The last beat of a block needs the old number and address until it has left.
  assign block_steps = ending_q && !write_valid;
  assign index_moves = sync_q[0] || set_index;
  assign index_wraps = wants_block && past_end;

  always @(posedge clk) begin
    between_q <= ends_block || between_q && !begins_block;
    ending_q <= ends_block || ending_q && write_valid;
    rested_q <= between_q && !ending_q ? {rested_q[0], 1'b1} : 2'd0;
    discarding_q <= aborting && (discarding_q || ring_is_full && !final_owed);

    if (between_q && !write_valid) page_q <= base + page_index[PAGE_BITS-1:0];

    // This adds 1. Adding `at_rest` to the other bits lets one LUT both load and count each.
    if (index_moves) index <= at_rest ? new_index : index + {{BLOCK_BITS - 1{at_rest}}, 1'b1};
    if (index_wraps) index <= 0;

    if (rst || clear) {between_q, rested_q} <= 3'b100;
    if (rst) {ending_q, index, discarding_q} <= 0;
  end

  // ---- The sync record

  reg [47:0] events_q;  // in all trace packets so far
  reg [WORD_BITS-1:0] new_events_q;
  reg events_carry_q;
  reg [8*SONDE_SYNC_BYTES-1:0] sync_record;

  wire [AXI_DATA_WIDTH-1:0] sync_beat;
  wire [11:BEAT_BITS] more_beats = {{12 - BEAT_BITS - MORE_BITS{1'b0}}, packet_more};
  wire [11:BEAT_BITS] unfinished_beats = packet_first ? 0 : more_beats + 1'b1;

  localparam integer LAST_WORD = 8 * SONDE_SYNC_LAST;

  always @* begin
    sync_record = 0;
    sync_record[8*SONDE_SYNC_BLOCK+:32] = block;
    sync_record[8*SONDE_SYNC_EVENTS_LO+:32] = events_q[31:0];
    sync_record[LAST_WORD+SONDE_SYNC_LAST_EVENTS_HI_LSB+:16] = events_q[47:32];
    sync_record[LAST_WORD+SONDE_SYNC_LAST_SKIP_LSB+:12] = {unfinished_beats, {BEAT_BITS{1'b0}}};
    sync_record[LAST_WORD+SONDE_SYNC_LAST_MAGIC_LSB+:4] = SONDE_SYNC_LAST_MAGIC;
  end

  sonde_select #(
      .COUNT(SYNC_BEATS),
      .WIDTH(AXI_DATA_WIDTH)
  ) u_sync (
      .select(sync_q),
      .elements(sync_record),
      .element(sync_beat)
  );

  // The sum takes three cycles, and is still done before a sync record can need it.
  always @(posedge clk) begin
    new_events_q <= packet_valid && packet_ready ? packet_events : {WORD_BITS{1'b0}};
    {events_carry_q, events_q[15:0]} <= {1'b0, events_q[15:0]} +
        {{17 - WORD_BITS{1'b0}}, new_events_q};
    if (events_carry_q) events_q[47:16] <= events_q[47:16] + 1'b1;
    if (rst || clear) {events_q, new_events_q, events_carry_q} <= 0;
  end

  // ---- The beat for the memory port

  reg [11:BEAT_BITS] offset_q;  // in its block
  reg [MORE_BITS-1:0] more_q;

  wire advance = !write_valid || write_ready;
  wire takes_beat = advance && body_q && packet_valid;
  wire has_beat = sync_q != 0 || takes_beat || final_valid;
  wire report_discarded = discarding_q && packet_valid && packet_last && packet_report;

  assign final_ready = advance;
  assign report_answered = answer_valid && answer_final && answer_report;
  assign ends_block = takes_beat && offset_q == LAST_BEAT - 1'b1;
  assign packet_ready = advance && body_q || discarding_q;
  assign write_addr = {page_q, offset_q, {BEAT_BITS{1'b0}}};
  assign write_place = block ^ {offset_q, {BEAT_BITS + SONDE_PLACE_OFFSET_LSB{1'b0}}};
  assign write_more = {{12 - MORE_BITS{1'b0}}, more_q};

  always @(posedge clk) begin
    if (advance) begin
      write_valid <= has_beat;
      write_packet <= body_q;
      write_report <= body_q && packet_report || final_valid;
      write_data <= packet_data & {AXI_DATA_WIDTH{body_q}} | sync_beat | final_data;
      write_first <= body_q ? packet_first : sync_q[0] || final_first;

      if (body_q) more_q <= packet_more;
      else if (sync_q[0]) more_q <= SYNC_BEATS[MORE_BITS-1:0] - 1'b1;
      else if (final_first) more_q <= FINAL_BEATS[MORE_BITS-1:0] - 1'b1;
      else more_q <= more_q - 1'b1;
      if (has_beat) offset_q <= final_first ? FINAL_OFFSET[11:BEAT_BITS] : offset_q + 1'b1;

      sync_q <= sync_q << 1;
      sync_q[0] <= begins_block;
      body_q <= sync_q[SYNC_BEATS-1] || body_q && !ends_block;
    end
    wrote_beat <= write_valid && write_ready;
    report_done <= report_answered && !final_busy || report_discarded;

    if (rst || clear) {body_q, offset_q} <= {1'b0, LAST_BEAT};
    if (rst) {write_valid, sync_q, wrote_beat, report_done} <= 0;
  end

`ifdef SONDE_FORMAL
  wire [11:BEAT_BITS] next_offset = offset_q + 1'b1;

  always @* begin
    ring_is_in_one_state : assert ($onehot({between_q, sync_q, body_q}));
    if (!final_busy) begin
      block_begins_at_offset_0 : assert ((offset_q == LAST_BEAT) == (between_q || sync_q[0]));
      last_block_ends_first : assert (!between_q || (ending_q ? rested_q == 0 : !write_valid));
    end
    sync_record_comes_first :
    assert (sync_q == 0 || sync_q == 1 << next_offset && write_valid != sync_q[0]);
    sync_record_is_a_transfer :
    assert (sync_q >> 1 == 0 ||
            !write_report && !write_packet && more_q == SYNC_BEATS - next_offset);
    discards_only_between_blocks : assert (!discarding_q || between_q && !write_valid);
  end
`endif

endmodule

`resetall
