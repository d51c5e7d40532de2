// Follows the two ends of the ring: the head, up to which memory has answered, and software's tail.
// It says whether the next block may begin, and whether the watermark is reached. The numbers are
// wide, so each comparison has a cycle to itself, and the answers are up to two cycles old.
`default_nettype none

module sonde_trace_room #(
    parameter integer BLOCK_BITS = 28
) (
    input wire clk,
    input wire rst,
    // As on sonde_trace_regs
    input wire clear,
    input wire recorder,
    input wire [BLOCK_BITS-1:0] blocks,
    input wire [BLOCK_BITS:0] tail,
    input wire [BLOCK_BITS-1:0] watermark,
    output reg [43:0] head,
    output reg above_watermark,
    // As on sonde_trace
    input wire answer_valid,
    input wire [12:0] answer_end,
    // The block that would begin next
    input wire [31:0] block,  // its number in the stream
    input wire [BLOCK_BITS-1:0] index,  // and its place in the ring
    output reg has_room,  // it would overwrite nothing unread
    output reg past_end,  // `index` is outside the ring
    output reg all_answered  // memory has answered all blocks before it
);

  // Counts of blocks have one bit more than a ring's size. It is set if the tail is past the head.
  reg [BLOCK_BITS:0] begun_q, unread_q;
  reg watching_q;

  wire all_begun, index_past_end, enough_unread;
  wire answer_ends_block = answer_end[12];
  wire unused_bits = |block;

  sonde_exceeds #(
      .WIDTH(BLOCK_BITS),
      .OR_EQUAL(1)
  ) u_begun (
      .a(begun_q[BLOCK_BITS-1:0]),
      .b(blocks),
      .exceeds(all_begun)
  );

  sonde_exceeds #(
      .WIDTH(BLOCK_BITS),
      .OR_EQUAL(1)
  ) u_index (
      .a(index),
      .b(blocks),
      .exceeds(index_past_end)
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
    begun_q <= block[BLOCK_BITS:0] - tail;
    has_room <= recorder || !begun_q[BLOCK_BITS] && !all_begun;
    past_end <= index_past_end;
    all_answered <= head[18:12] == block[6:0];  // fewer than 128 blocks are ever in flight

    unread_q <= head[12+:BLOCK_BITS+1] - tail;
    watching_q <= !recorder && watermark != 0;
    above_watermark <= watching_q && !unread_q[BLOCK_BITS] && enough_unread;

    if (answer_valid) head[11:0] <= answer_end[11:0];
    if (answer_valid && answer_ends_block) head[43:12] <= head[43:12] + 1'b1;
    if (rst || clear) head <= 0;
    if (rst) {watching_q, above_watermark} <= 0;
  end

endmodule

`resetall
