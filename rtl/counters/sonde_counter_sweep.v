// Schedules the sweeps, and says which counter each pipeline stage holds, and for whom.
//
//   stage 0  the RAMs are addressed        stage 3  the value is written back, or handed to the DMA
//   stage 1  low part less last time  stage 4  the flags are written back
//   stage 2  the sum
//
// With HALVES = 2 a counter takes two slots, the low word first.
//
// A snapshot captures four cycles after it is accepted, and no background sweep begins in between,
// so no counter is read again before it was written back. It may cut a background sweep short, but
// always runs to its own end, so a counter is visited at least every 2 * SLOTS - 1 cycles.
`default_nettype none

module sonde_counter_sweep #(
    parameter integer COUNTERS = 64,
    parameter integer HALVES = 1,
    parameter integer SLOTS = 64
) (
    input wire clk,
    input wire rst,
    input wire snap_valid,
    output wire snap_ready,
    input wire [$clog2(COUNTERS)-1:0] snap_first,
    input wire [$clog2(COUNTERS):0] snap_count,
    output wire snap_taken,
    input wire access,  // software waits for a counter
    input wire [$clog2(COUNTERS)-1:0] access_index,
    output reg wiping,  // the first sweep zeroes the RAMs
    output reg capture,
    output wire shift,
    output wire [$clog2(COUNTERS*HALVES)-1:0] word0,
    output reg [$clog2(COUNTERS*HALVES)-1:0] word1,
    output reg [$clog2(COUNTERS*HALVES)-1:0] word3,
    output reg [$clog2(COUNTERS)-1:0] index4,
    output wire valid1,
    output wire valid3,
    output wire valid4,
    output wire [3:1] low,  // the word has the counter's bit 0
    output wire [4:1] high,  // the word has its bit 63
    output reg [3:1] accessed,  // it is the one software waits for
    output reg [3:2] snapped  // it is in the snapshot's range
);

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer WORD_BITS = $clog2(COUNTERS * HALVES);
  localparam integer SLOT_BITS = $clog2(SLOTS);

  reg [SLOT_BITS-1:0] slot_q;
  reg [WORD_BITS-1:0] word2_q;
  reg [INDEX_BITS:0] left_q;
  reg [4:1] valid_q;
  reg [2:0] lead_q;
  reg sweeping_q, snapshot_q, odd4_q, armed_q, served_q, seeking_q;

  wire [INDEX_BITS-1:0] index0 = word0[WORD_BITS-1-:INDEX_BITS];

  wire [INDEX_BITS-1:0] index1 = word1[WORD_BITS-1-:INDEX_BITS];
  wire low0 = HALVES == 1 || !slot_q[0];
  wire [4:1] odd = {odd4_q, word3[0], word2_q[0], word1[0]};

  wire accept = snap_valid && snap_ready;
  wire at_end = sweeping_q && &slot_q;
  wire capture_d = lead_q[2] || at_end && !accept && lead_q == 0;

  // A counter's two halves are visited both or not at all.
  wire valid0 = sweeping_q && slot_q >> WORD_BITS == 0 && !(HALVES == 2 && low0 && lead_q[2]);
  wire found = valid0 && low0 && armed_q && index0 == access_index;
  wire enter = valid_q[1] && low[1] && seeking_q && index1 == snap_first;

  assign {valid1, valid3, valid4} = {valid_q[1], valid_q[3], valid_q[4]};
  assign snap_ready = !wiping && lead_q == 0 && !snapshot_q;
  assign snap_taken = capture && snapshot_q;
  assign shift = !low0 || HALVES == 1;
  assign word0 = slot_q[WORD_BITS-1:0];

  assign low = HALVES == 1 ? 3'b111 : ~odd[3:1];
  assign high = HALVES == 1 ? 4'b1111 : odd;

  always @(posedge clk) begin
    lead_q <= {lead_q[1:0], accept};
    capture <= capture_d;
    slot_q <= lead_q[2] || !sweeping_q ? {SLOT_BITS{1'b0}} : slot_q + 1'b1;
    sweeping_q <= capture_d || sweeping_q && !at_end;
    snapshot_q <= lead_q[2] || snapshot_q && !at_end;
    if (valid_q[4] && high[4] && &index4) wiping <= 1'b0;

    word1 <= word0;
    word2_q <= word1;
    word3 <= word2_q;
    index4 <= word3[WORD_BITS-1-:INDEX_BITS];
    odd4_q <= word3[0];
    valid_q <= {valid_q[3:1], valid0};

    // An access acts on the edge of a capture that follows its request.
    served_q <= access && (served_q || found);
    armed_q <= access && !served_q && !found && (armed_q || capture_d);
    accessed <= {accessed[2:1], found || !low0 && accessed[1]};

    seeking_q <= snap_taken || seeking_q && !enter;
    if (low[1] || !valid_q[1]) begin
      snapped[2] <= enter || snapped[2] && left_q != 1;
      left_q <= snapped[2] ? left_q - 1'b1 : snap_count;
    end
    snapped[3] <= snapped[2];

    if (rst) begin
      {lead_q, slot_q, snapshot_q, valid_q, served_q, armed_q, accessed, seeking_q, snapped} <= 0;
      {wiping, capture, sweeping_q} <= 3'b111;
    end
  end

endmodule

`resetall
