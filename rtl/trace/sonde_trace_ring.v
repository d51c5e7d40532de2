// Lays the packets into the ring, block by block: a sync record, then packet data. It follows
// memory's answers.
`default_nettype none

module sonde_trace_ring #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BLOCK_BITS = 28,
    parameter integer WORD_BITS = 6,
    parameter integer MORE_BITS = 6
) (
    input wire clk,
    input wire rst,
    input wire clear,
    input wire discard,  // do not wait for room
    input wire recorder,
    input wire [AXI_ADDR_WIDTH-1:12] base,
    input wire [BLOCK_BITS-1:0] blocks,
    input wire [BLOCK_BITS:0] tail,
    input wire [BLOCK_BITS-1:0] watermark,
    input wire at_rest,
    input wire set_index,
    input wire [BLOCK_BITS-1:0] new_index,
    output reg [BLOCK_BITS-1:0] index,
    output reg [43:0] head,
    output reg above_watermark,
    output reg wrote_beat,
    output reg report_done,
    input wire packet_valid,
    output wire packet_ready,
    input wire [AXI_DATA_WIDTH-1:0] packet_data,
    input wire packet_first,
    input wire packet_last,
    input wire [MORE_BITS-1:0] packet_more,
    input wire packet_report,
    input wire [WORD_BITS-1:0] packet_events,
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
    input wire answer_report,
    input wire [12:0] answer_end
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);
  localparam integer SYNC_BEATS = 128 / AXI_DATA_WIDTH;
  localparam integer PAGE_BITS = AXI_ADDR_WIDTH - 12;
  localparam [3:0] MAGIC = 4'h5;

  // ---- Room. The comparisons take two cycles, which `settled_q` waits for between blocks.

  reg [31:0] block_q;  // the number of the block being written, or of the next
  reg [BLOCK_BITS:0] used_q, unread_q;
  reg [1:0] settled_q;
  reg room_q, past_end_q, watching_q, answered_q;

  wire all_used, past_end, enough_unread;

  sonde_exceeds #(
      .WIDTH(BLOCK_BITS),
      .OR_EQUAL(1)
  ) u_used (
      .a(used_q[BLOCK_BITS-1:0]),
      .b(blocks),
      .exceeds(all_used)
  );

  sonde_exceeds #(
      .WIDTH(BLOCK_BITS),
      .OR_EQUAL(1)
  ) u_index (
      .a(index),
      .b(blocks),
      .exceeds(past_end)
  );

  sonde_exceeds #(
      .WIDTH(BLOCK_BITS),
      .OR_EQUAL(1)
  ) u_unread (
      .a(unread_q[BLOCK_BITS-1:0]),
      .b(watermark),
      .exceeds(enough_unread)
  );

  always @(posedge clk) begin
    used_q <= block_q[BLOCK_BITS:0] - tail;
    room_q <= recorder || !used_q[BLOCK_BITS] && !all_used;
    past_end_q <= past_end;
    answered_q <= head[18:12] == block_q[6:0];  // fewer than 128 blocks are ever in flight
    unread_q <= head[12+:BLOCK_BITS+1] - tail;
    watching_q <= !recorder && watermark != 0;
    above_watermark <= watching_q && !unread_q[BLOCK_BITS] && enough_unread;

    if (answer_valid) head[11:0] <= answer_end[11:0];
    if (answer_valid && answer_end[12]) head[43:12] <= head[43:12] + 1'b1;
    if (rst || clear) head <= 0;
    if (rst) {watching_q, above_watermark} <= 0;
  end

  // ---- The beats

  reg [AXI_ADDR_WIDTH-1:12] page_q;
  reg [11:BEAT_BITS] offset_q;  // of the beat in write_data
  reg [MORE_BITS-1:0] more_q;
  reg [SYNC_BEATS-1:0] sync_q;  // one-hot: the next beat of the sync record
  reg [47:0] events_q;
  reg [WORD_BITS-1:0] new_events_q;
  reg between_q, ended_q, body_q, dropping_q, events_carry_q;

  wire [AXI_DATA_WIDTH-1:0] sync_beat;
  wire [11:BEAT_BITS] offset_d = offset_q + 1'b1;
  wire [11:BEAT_BITS]
      skip = packet_first ? 0 : {{12 - BEAT_BITS - MORE_BITS{1'b0}}, packet_more} + 1'b1;
  wire [PAGE_BITS:0] page_index = {{PAGE_BITS + 1 - BLOCK_BITS{1'b0}}, index};
  wire unused_bit = page_index[PAGE_BITS];

  wire advance = !write_valid || write_ready;
  wire wanted = between_q && settled_q[1] && packet_valid && write_settled;
  wire begin_block = wanted && room_q && !past_end_q && !dropping_q;
  wire in_sync = sync_q != 0;
  wire take = advance && body_q && packet_valid;
  wire end_block = take && offset_q == {{11 - BEAT_BITS{1'b1}}, 1'b0};
  wire consumed = packet_valid && packet_ready;

  assign packet_ready = advance && body_q || dropping_q;
  assign write_addr = {page_q, offset_q, {BEAT_BITS{1'b0}}};
  assign write_place = block_q ^ {offset_q, {BEAT_BITS + 20{1'b0}}};
  assign write_more = {{12 - MORE_BITS{1'b0}}, more_q};

  sonde_select #(
      .COUNT(SYNC_BEATS),
      .WIDTH(AXI_DATA_WIDTH)
  ) u_sync (
      .select(sync_q),
      .elements({32'd0, MAGIC, skip, {BEAT_BITS{1'b0}}, events_q, block_q}),
      .element(sync_beat)
  );

  always @(posedge clk) begin
    if (advance) begin
      write_valid <= in_sync || take;
      write_report <= body_q && packet_report;
      write_data <= body_q ? packet_data : sync_beat;
      write_first <= body_q ? packet_first : sync_q[0];
      write_packet <= body_q;
      more_q <= body_q ? packet_more : sync_q[0] ? SYNC_BEATS[MORE_BITS-1:0] - 1'b1 : more_q - 1'b1;
      sync_q <= sync_q << 1;
      sync_q[0] <= begin_block;
      body_q <= sync_q[SYNC_BEATS-1] || body_q && !end_block;
      if (in_sync || take) offset_q <= offset_d;
    end

    between_q <= end_block || between_q && !begin_block;
    settled_q <= between_q && !ended_q ? {settled_q[0], 1'b1} : 2'd0;

    if (between_q && !write_valid) page_q <= base + page_index[PAGE_BITS-1:0];
    ended_q <= end_block || ended_q && write_valid;
    if (ended_q && !write_valid) block_q <= block_q + 1'b1;
    // Adding `at_rest` lets one LUT both load and count a bit.
    if (sync_q[0] || set_index)
      index <= at_rest ? new_index : index + {{BLOCK_BITS - 1{at_rest}}, 1'b1};
    if (wanted && past_end_q) index <= 0;

    // This takes three cycles, and is still done before a sync record can need it.
    new_events_q <= consumed ? packet_events : {WORD_BITS{1'b0}};
    {events_carry_q, events_q[15:0]} <= {1'b0, events_q[15:0]} +
        {{17 - WORD_BITS{1'b0}}, new_events_q};
    if (events_carry_q) events_q[47:16] <= events_q[47:16] + 1'b1;

    dropping_q <= discard && (dropping_q || wanted && !room_q && answered_q);
    wrote_beat <= write_valid && write_ready;
    report_done <= answer_valid && answer_final && answer_report ||
        dropping_q && packet_valid && packet_last && packet_report;

    if (rst || clear) begin
      {body_q, block_q, events_q, new_events_q, events_carry_q, settled_q} <= 0;
      between_q <= 1'b1;
      offset_q <= {12 - BEAT_BITS{1'b1}};
    end
    if (rst) {write_valid, ended_q, sync_q, index, dropping_q, wrote_beat, report_done} <= 0;
  end

endmodule

`resetall
