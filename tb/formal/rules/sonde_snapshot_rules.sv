// A snapshot between the DMA and the bank. The user asserts or assumes each side's rule.
`default_nettype none

module sonde_snapshot_rules #(
    parameter integer COUNTERS = 4,
    parameter integer WORD_WIDTH = 32
) (
    input wire clk,
    input wire rst,
    input wire snap_valid,
    input wire snap_ready,
    input wire [$clog2(COUNTERS)-1:0] snap_first,
    input wire [$clog2(COUNTERS):0] snap_count,
    input wire word_next,
    input wire word_valid,
    output reg snap_waits,  // it is accepted, and no word was announced before this cycle
    output reg [4:0] words_left,  // to announce, once the first has been
    output wire snapping,  // from the cycle after it is accepted to its last word
    output wire dma_legal,  // one at a time, of a range that holds still, and of a legal count
    output wire bank_legal  // the words of that count, one a cycle, not too soon, and no others
);

  reg [2*$clog2(COUNTERS):0] range_q;
  reg [3:0] accepted_q;  // by cycles since then. The DMA queues a record's head meanwhile
  reg announced_q, was_snapping_q;

  wire [4:0] words = snap_waits ? snap_count << (WORD_WIDTH == 32) : words_left;
  wire holds_still = !was_snapping_q || {snap_first, snap_count} == range_q;

  assign snapping = snap_waits || announced_q;
  assign dma_legal = !snapping ||
      !snap_valid && holds_still && snap_count != 0 && snap_count <= COUNTERS;
  assign bank_legal = !(word_next && accepted_q != 0) && word_valid == announced_q &&
      (snap_waits || word_next == (words_left != 0));

  always @(posedge clk) begin
    snap_waits <= snap_valid && snap_ready || snap_waits && !word_next;
    if (word_next) words_left <= words - 1'b1;
    {range_q, announced_q, was_snapping_q} <= {snap_first, snap_count, word_next, snapping};
    accepted_q <= {accepted_q, snap_valid && snap_ready};
    if (rst) {accepted_q, snap_waits, words_left, announced_q, was_snapping_q} <= 0;
  end

endmodule

`resetall
