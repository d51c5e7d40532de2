// Writes the final report: the totals of a stop or an abort that meets a full ring. It goes to the
// bytes just before the ring, while the ring rests between two blocks.
//
// The usual report may be stuck behind the trace packets that wait for room, so the pool has a
// second room for this one. To read it, this module borrows the pool's port from the unloader.
`default_nettype none

module sonde_trace_final #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer LANES = 4,
    parameter integer POOL_WORDS = 1168,
    parameter integer REPORT_WORDS = 71  // as in its header. Its room ends the pool
) (
    input wire clk,
    input wire rst,
    input wire final_report,  // TRACE_MODE.FINAL_REPORT, in format 2
    // As on sonde_trace_control
    input wire request_stop,
    input wire has_stopped,
    // To sonde_trace_report
    output wire final_wanted,  // it shall put one into the pool
    input wire final_composed,  // a pulse: it has
    // The pool's read port, and what the unloader would do with it
    output wire pool_lent,
    input wire unloader_read,
    input wire [$clog2(POOL_WORDS/LANES)-1:0] unloader_row,
    output wire pool_read,
    output wire [$clog2(POOL_WORDS/LANES)-1:0] pool_row,
    input wire [32*LANES-1:0] pool_data,
    // To sonde_trace_ring
    input wire ring_is_full,  // a beat waits for room, and memory has answered all before it
    output wire final_owed,  // an abort may discard nothing yet
    output wire final_busy,  // the ring must go on resting, and memory's answers are not its own
    output wire final_valid,  // the beats, with no gaps
    input wire final_ready,
    output reg final_first,
    output reg [AXI_DATA_WIDTH-1:0] final_data,  // zero unless valid
    input wire report_answered  // by memory
);

  `include "sonde_format.vh"

  localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32;
  localparam integer BEAT_BITS = $clog2(BEAT_WORDS);
  localparam integer ADDR_BITS = $clog2(POOL_WORDS);
  localparam integer FIRST_ADDR = POOL_WORDS - (REPORT_WORDS + 1);
  localparam integer LAST_ADDR = POOL_WORDS - BEAT_WORDS;
  localparam [31:0] HEADER = {28'd0, SONDE_PACKET_MAGIC} << SONDE_PACKET_MAGIC_LSB |
      {29'd0, SONDE_REASON_REPORT} << SONDE_PACKET_REASON_LSB |
      REPORT_WORDS << SONDE_PACKET_WORDS_LSB;

  // The bits of `state_q`, which is one-hot, or zero while nothing is owed.
  localparam integer OWED = 0, COMPOSING = 1, FIRST_READ = 2, SENDING = 3, ANSWER_DUE = 4;

  reg [ANSWER_DUE:OWED] state_q;
  reg [ADDR_BITS-1:BEAT_BITS] addr_q;  // of the beat after the one in `pool_data`
  reg last_q;

  wire ring_blocks = state_q[OWED] && ring_is_full;
  wire sent_last = final_ready && last_q;
  wire reads = state_q[FIRST_READ] || state_q[SENDING] && final_ready && !last_q;
  wire upper_half = LANES > BEAT_WORDS && !addr_q[BEAT_BITS];

  assign final_wanted = state_q[COMPOSING];
  assign final_valid = state_q[SENDING];
  assign final_owed = state_q != 0;
  assign final_busy = state_q[ANSWER_DUE:COMPOSING] != 0;
  assign pool_lent = state_q[FIRST_READ] || state_q[SENDING];
  assign pool_read = reads || unloader_read;
  assign pool_row = pool_lent ? addr_q[ADDR_BITS-1:$clog2(LANES)] : unloader_row;

  always @* begin
    final_data = upper_half ? pool_data[32*LANES-1-:AXI_DATA_WIDTH] : pool_data[AXI_DATA_WIDTH-1:0];
    if (!final_valid) final_data = 0;
    if (final_first) final_data[31:0] = HEADER;
    if (last_q) final_data[AXI_DATA_WIDTH-1-:32] = 0;  // for the checksum
  end

  always @(posedge clk) begin
    // If the stop's own report finds room, none is needed.
    state_q[OWED] <= request_stop && final_report || state_q[OWED] && !ring_is_full && !has_stopped;
    state_q[COMPOSING] <= ring_blocks || state_q[COMPOSING] && !final_composed;
    state_q[FIRST_READ] <= state_q[COMPOSING] && final_composed;
    state_q[SENDING] <= state_q[FIRST_READ] || state_q[SENDING] && !sent_last;
    state_q[ANSWER_DUE] <= sent_last || state_q[ANSWER_DUE] && !report_answered;

    if (reads) addr_q <= addr_q + 1'b1;
    if (!pool_lent) addr_q <= FIRST_ADDR[ADDR_BITS-1:BEAT_BITS];
    if (state_q[FIRST_READ] || final_ready) begin
      final_first <= state_q[FIRST_READ];
      last_q <= reads && addr_q == LAST_ADDR[ADDR_BITS-1:BEAT_BITS];
    end

    if (rst) {state_q, final_first, last_q} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* ends_are_of_beats : assert (final_valid || !final_first && !last_q);
`endif

endmodule

`resetall
