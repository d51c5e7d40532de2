// Writes the final report: the totals of a stop or an abort that meets a full ring. It goes to the
// bytes just before the ring, while the ring rests between two blocks.
//
// The usual report may be stuck behind the trace packets that wait for room, so the pool has a
// second room for this one. To read it, this module borrows the pool's port from the unloader.
`default_nettype none

module sonde_trace_final #(
    parameter integer AXI_DATA_WIDTH = 64,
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
    output reg final_wanted,  // it shall put one into the pool
    input wire final_composed,  // a pulse: it has
    // The pool's read port, and what the unloader would do with it
    output reg pool_lent,
    input wire unloader_read,
    input wire [$clog2(POOL_WORDS)-1:$clog2(AXI_DATA_WIDTH/32)] unloader_addr,
    output wire pool_read,
    output wire [$clog2(POOL_WORDS)-1:$clog2(AXI_DATA_WIDTH/32)] pool_addr,
    input wire [AXI_DATA_WIDTH-1:0] pool_data,
    // To sonde_trace_ring
    input wire ring_is_full,  // a beat waits for room, and memory has answered all before it
    output wire final_owed,  // an abort may discard nothing yet
    output reg final_busy,  // the ring must go on resting, and memory's answers are not its own
    output reg final_valid,  // the beats, with no gaps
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

  // A report is owed, and then keeps the ring busy: while it is composed, while it is read from the
  // pool and, from a cycle later, sent, and until memory has answered.
  reg owed_q;
  reg [ADDR_BITS-1:BEAT_BITS] addr_q;  // of the beat after the one in `pool_data`
  reg last_q;

  wire ring_blocks = owed_q && ring_is_full;
  wire first_read = pool_lent && !final_valid;
  wire sent_last = final_ready && last_q;
  wire reads = first_read || final_valid && final_ready && !last_q;

  assign final_owed = owed_q || final_busy;
  assign pool_read = reads || unloader_read;
  assign pool_addr = pool_lent ? addr_q : unloader_addr;

  always @* begin
    final_data = pool_data;
    if (!final_valid) final_data = 0;
    if (final_first) final_data[31:0] = HEADER;
    if (last_q) final_data[AXI_DATA_WIDTH-1-:32] = 0;  // for the checksum
  end

  always @(posedge clk) begin
    // If the stop's own report finds room, none is needed.
    owed_q <= request_stop && final_report || owed_q && !ring_is_full && !has_stopped;
    final_busy <= ring_blocks || final_busy && !report_answered;
    final_wanted <= ring_blocks || final_wanted && !final_composed;
    pool_lent <= final_composed || pool_lent && !sent_last;
    final_valid <= pool_lent && !sent_last;

    if (reads) addr_q <= addr_q + 1'b1;
    if (!pool_lent) addr_q <= FIRST_ADDR[ADDR_BITS-1:BEAT_BITS];
    if (first_read || final_ready) begin
      final_first <= first_read;
      last_q <= reads && addr_q == LAST_ADDR[ADDR_BITS-1:BEAT_BITS];
    end

    if (rst) {owed_q, final_busy, final_wanted, pool_lent, final_valid, final_first, last_q} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* ends_are_of_beats : assert (final_valid || !final_first && !last_q);
`endif

endmodule

`resetall
