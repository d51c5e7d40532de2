// Schedules the sweeps, and says which counter each pipeline stage holds, and for whom.
//
//   stage 0  the RAMs are addressed
//   stage 1  the low part is compared with that of the last visit, which gives the gain
//   stage 2  the gain is added to the value
//   stage 3  the value is written back, and handed to the DMA or to software
//   stage 4  the flags are written back
//
// With HALVES = 2 a counter takes two slots, the low word first.
//
// A snapshot captures four cycles after it is accepted, and no background sweep begins in between,
// so no counter is read again before it was written back. It may cut a background sweep short, but
// always runs to its own end, so a counter is visited at least every 2 * SLOTS - 1 cycles.
`default_nettype none

module sonde_counter_sweep #(
    parameter integer COUNTERS = 64,
    parameter integer HALVES = 1,  // RAM words of a counter
    parameter
        integer SLOTS = 64  // cycles of a sweep: a power of two, and one for each word or more
) (
    input wire clk,
    input wire rst,
    // Snapshots: see sonde_counter_bank
    input wire snap_valid,
    output wire snap_ready,
    input wire [$clog2(COUNTERS)-1:0] snap_first,
    input wire [$clog2(COUNTERS):0] snap_count,
    output wire snap_taken,
    // Software
    input wire access,  // it waits for a counter, until that has passed stage 3
    input wire [$clog2(COUNTERS)-1:0] access_index,
    // To sonde_chain
    output reg capture,  // a sweep begins
    output wire shift,
    // What the stages hold
    output reg wiping,  // the first sweep after reset, which zeroes the RAMs
    output wire [$clog2(COUNTERS*HALVES)-1:0] word0,  // addresses of RAM words
    output reg [$clog2(COUNTERS*HALVES)-1:0] word1,
    output reg [$clog2(COUNTERS*HALVES)-1:0] word3,
    output wire [$clog2(COUNTERS)-1:0] index2,  // counters
    output reg [$clog2(COUNTERS)-1:0] index4,
    output wire valid1,
    output wire valid3,
    output wire valid4,
    output wire [3:1] low_word,  // by stage: the word has the counter's bit 0
    output wire [4:1] high_word,  // it has bit 63
    output reg [3:1] accessed,  // it is of the counter that software waits for
    output reg [3:2] in_range,  // it is one that the snapshot asks for
    output wire range_ahead  // that may be so of stage 2 in the next cycle
);

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer WORD_BITS = $clog2(COUNTERS * HALVES);
  localparam integer SLOT_BITS = $clog2(SLOTS);

  // ---- The schedule

  reg [SLOT_BITS-1:0] slot_q;
  reg [2:0] accepted_q;  // bit n: a snapshot was accepted n + 1 cycles ago
  reg sweeping_q;
  reg snapshot_q;  // this sweep is a snapshot's

  wire accept = snap_valid && snap_ready;
  wire snapshot_next = accepted_q[2];
  wire last_slot = sweeping_q && &slot_q;
  wire background_next = last_slot && !accept && accepted_q == 0;
  wire capture_d = snapshot_next || background_next;

  assign snap_ready = !wiping && accepted_q == 0 && !snapshot_q;
  assign snap_taken = capture && snapshot_q;

  always @(posedge clk) begin
    accepted_q <= {accepted_q[1:0], accept};
    capture <= capture_d;
    slot_q <= snapshot_next || !sweeping_q ? {SLOT_BITS{1'b0}} : slot_q + 1'b1;
    sweeping_q <= capture_d || sweeping_q && !last_slot;
    snapshot_q <= snapshot_next || snapshot_q && !last_slot;
    if (valid4 && high_word[4] && &index4) wiping <= 1'b0;
    if (rst) begin
      {accepted_q, slot_q, snapshot_q} <= 0;
      {wiping, capture, sweeping_q} <= 3'b111;
    end
  end

  // ---- The stages

  reg [WORD_BITS-1:0] word2_q;
  reg [4:1] valid_q;
  reg odd4_q;

  wire [INDEX_BITS-1:0] index0 = word0[WORD_BITS-1-:INDEX_BITS];
  wire [INDEX_BITS-1:0] index1 = word1[WORD_BITS-1-:INDEX_BITS];
  wire [4:1] odd = {odd4_q, word3[0], word2_q[0], word1[0]};
  wire low_word0 = HALVES == 1 || !slot_q[0];

  // A counter's two halves are visited both or not at all.
  wire would_be_cut = HALVES == 2 && low_word0 && snapshot_next;
  wire valid0 = sweeping_q && slot_q >> WORD_BITS == 0 && !would_be_cut;

  assign word0 = slot_q[WORD_BITS-1:0];
  assign index2 = word2_q[WORD_BITS-1-:INDEX_BITS];
  assign shift = HALVES == 1 || !low_word0;
  assign {valid1, valid3, valid4} = {valid_q[1], valid_q[3], valid_q[4]};
  assign low_word = HALVES == 1 ? 3'b111 : ~odd[3:1];
  assign high_word = HALVES == 1 ? 4'b1111 : odd;

  always @(posedge clk) begin
    {word1, word2_q, word3} <= {word0, word1, word2_q};
    {index4, odd4_q} <= {word3[WORD_BITS-1-:INDEX_BITS], word3[0]};
    valid_q <= {valid_q[3:1], valid0};
    if (rst) valid_q <= 0;
  end

  // ---- Software's access. It acts on the edge of a capture, so that must follow its request.

  reg captured_since_q;  // the access waits for its counter's turn
  reg served_q;  // that has come

  wire found0 = captured_since_q && valid0 && low_word0 && index0 == access_index;

  always @(posedge clk) begin
    captured_since_q <= access && !served_q && !found0 && (captured_since_q || capture_d);
    served_q <= access && (served_q || found0);
    accessed <= {accessed[2:1], found0 || !low_word0 && accessed[1]};
    if (rst) {captured_since_q, served_q, accessed} <= 0;
  end

  // ---- The snapshot's range

  reg [INDEX_BITS:0] left_q;  // counters of the range, from the one in stage 2 on
  reg before_range_q;

  wire range_begins1 = before_range_q && valid1 && low_word[1] && index1 == snap_first;
  wire between_counters1 = low_word[1] || !valid1;

  assign range_ahead = before_range_q || in_range[2];

  always @(posedge clk) begin
    before_range_q <= snap_taken || before_range_q && !range_begins1;
    if (between_counters1) begin
      in_range[2] <= range_begins1 || in_range[2] && left_q != 1;
      left_q <= in_range[2] ? left_q - 1'b1 : snap_count;
    end
    in_range[3] <= in_range[2];
    if (rst) {before_range_q, in_range} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* begin
    one_snapshot_at_a_time : assert ($onehot0({accepted_q, snapshot_q}));
    capture_begins_a_sweep : assert (!capture || sweeping_q && slot_q == 0 && accepted_q == 0);
    sweeps_pause_only_for_a_snapshot : assert (sweeping_q || accepted_q != 0);
    access_waits_or_is_served : assert (!(captured_since_q && served_q));
  end
`endif

endmodule

`resetall
