// Follows the two ends of the ring: the head, up to which memory has answered, and software's tail.
// It says whether the next block may begin, and whether the watermark is reached.
//
// The sweep does the subtractions, and this module reads their signs. It looks one block ahead, so
// that the ring need not wait for a sweep. A sweep during which an operand moved is ignored.
`default_nettype none

module sonde_trace_room #(
    parameter integer BLOCK_BITS = 28
) (
    input wire clk,
    input wire rst,
    // As on sonde_trace_regs
    input wire clear,
    input wire recorder,
    input wire has_watermark,
    output reg [43:0] head,
    output reg above_watermark,
    // As on sonde_trace
    input wire answer_valid,
    input wire [12:0] answer_end,
    // As on sonde_trace_sweep. Counts of blocks have one bit more than a ring's size, for the sign
    input wire comparisons_due,
    input wire clearing,
    input wire [BLOCK_BITS:0] sum,
    input wire is_begun,  // the sum is tail - block - 1
    input wire is_free,  // blocks + tail - block - 1: the room after this block
    input wire is_index,  // blocks - index - 1
    input wire is_unread,  // tail - head - 1
    input wire is_excess,  // watermark + tail - head - 1
    // The block that is being written, or would begin next
    output wire [31:0] block,  // its number
    input wire block_steps,  // the number goes up
    input wire index_moves,  // to a value that may be outside the ring
    input wire index_wraps,  // to 0
    // Of each pair, neither is high until a sweep has told
    output wire has_room,  // the block would overwrite nothing unread
    output wire is_full,
    output reg in_ring,  // the index is
    output reg past_end,
    output reg all_answered  // memory has answered all blocks before it
);

  // Fewer than 128 blocks are ever in flight. So the block's number shares its upper bits with the
  // head, and a block whose low bits are 0 waits for memory to answer all before it.
  localparam integer LOW_BITS = 7;
  localparam integer UPPER_HALF = 12 + 16;  // of the head's block, which the sweep reads later
  localparam HAS_UPPER_HALF = BLOCK_BITS >= 16;

  reg room_q, more_room_q, full_q;  // `more_room_q` is for the block after
  reg tail_behind_q;  // it is not past the block, or the head
  reg ring_moved_q, head_moved_q, head_bit_q;
  reg [LOW_BITS-1:0] low_block_q;  // the low bits of `block`
  reg numbered_q;  // its upper bits are right

  wire negative = sum[BLOCK_BITS];
  wire fits = tail_behind_q && !negative;
  wire caught_up = head[12+:LOW_BITS] == low_block_q;
  wire answer_ends_block = answer_end[12];

  assign block = {head[43:12+LOW_BITS], low_block_q};
  assign has_room = numbered_q && (recorder || room_q);
  assign is_full = !recorder && full_q;

  always @(posedge clk) begin
    head_bit_q <= head[UPPER_HALF];
    head_moved_q <= HAS_UPPER_HALF &&
        (head[UPPER_HALF] != head_bit_q || head_moved_q && !comparisons_due);
    ring_moved_q <= block_steps || index_moves || index_wraps || !numbered_q ||
        ring_moved_q && !comparisons_due;
    if (is_begun || is_unread) tail_behind_q <= negative;

    if (is_free && !ring_moved_q)
      {room_q, more_room_q, full_q} <= {fits, fits && sum[BLOCK_BITS-1:0] != 0, !fits};
    if (block_steps) {room_q, more_room_q, full_q} <= {more_room_q, 2'b00};

    if (is_index && !ring_moved_q) {in_ring, past_end} <= {!negative, negative};
    if (index_moves || index_wraps) {in_ring, past_end} <= {index_wraps, 1'b0};

    if (is_excess && !head_moved_q) above_watermark <= tail_behind_q && negative;
    if (recorder || !has_watermark) above_watermark <= 1'b0;

    if (block_steps) low_block_q <= low_block_q + 1'b1;
    all_answered <= caught_up;
    numbered_q <= caught_up || low_block_q != 0;
    if (answer_valid) head[11:0] <= answer_end[11:0];
    if (answer_valid && answer_ends_block) head[43:12] <= head[43:12] + 1'b1;

    if (rst || clear) {head, low_block_q} <= 0;
    if (rst || clear || clearing)
      {room_q, more_room_q, full_q, in_ring, past_end, above_watermark} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* full_ring_has_no_room : assert (!(full_q && room_q));
`endif

endmodule

`resetall
