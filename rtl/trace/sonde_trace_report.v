// Writes one report at a time into the pool, from the sums of one sweep. At the edge at which the
// sweep takes its totals, it puts a mark among the events. The packer sends the report on when it
// reaches that mark, so the report follows the events that it counts.
//
// The final report is composed in the same way, in a room of its own, but has no mark and no drops.
`default_nettype none

module sonde_trace_report #(
    parameter integer POOL_WORDS = 1168,
    parameter integer REPORT_ADDR = 1024,  // in the pool
    parameter integer FINAL_ADDR = 1096,
    parameter integer SWEEP_CYCLES = 156
) (
    input wire clk,
    input wire rst,
    input wire clear,  // the command
    // Pulses that ask for a report. Those that come during one share the next
    input wire request_flush,
    input wire request_error,
    input wire request_trigger,
    input wire request_stop,
    input wire dropped,  // some event of the cycle before
    input wire [3:0] trigger_causes,
    // As on sonde_trace_overflow and sonde_trace_final
    input wire overflowing,
    input wire final_wanted,
    output wire final_composed,
    // As on sonde_trace_sweep
    output wire stamp_drop,
    input wire report_due,
    input wire drop_time_due,
    input wire count_due,
    input wire trigger_time_due,
    input wire causes_due,
    input wire [31:0] sum,
    // To the order and the packer
    output wire mark,  // a pulse: the totals hold the events of all cycles before the last
    output reg [2:0] mark_reason,  // why the mark closes all buffers, or NONE
    // To the pool and the unloader
    output wire report_claim,  // the next cycle writes `report_word`
    output reg [$clog2(POOL_WORDS)-1:0] report_addr,
    output wire [31:0] report_word,  // zero in other cycles
    output reg composing,  // a report is still without its last words
    // Status
    input wire report_done,  // a pulse: memory has answered it, or an abort has discarded it
    output wire flush_done,  // the same, if it flushed
    output wire stop_done,  // or stopped the trace
    output wire flushing,  // a report is requested or under way
    output wire idle  // and none will be, without a new cause
);

  `include "sonde_format.vh"

  localparam integer BY_FLUSH = SONDE_REPORT_TAIL_CAUSES_FLUSH_LSB;
  localparam integer BY_ERROR = SONDE_REPORT_TAIL_CAUSES_ERROR_LSB;
  localparam integer BY_TRIGGER = SONDE_REPORT_TAIL_CAUSES_TRIGGER_LSB;
  localparam integer BY_STOP = SONDE_REPORT_TAIL_CAUSES_STOP_LSB;
  localparam integer FIRST_ADDR = REPORT_ADDR + SONDE_REPORT_HEAD_DROP_TIME_WORD;
  localparam integer FIRST_FINAL_ADDR = FINAL_ADDR + SONDE_REPORT_HEAD_DROP_TIME_WORD;
  localparam integer ADDR_BITS = $clog2(POOL_WORDS);
  // Reports of drops keep 4,096 cycles apart. The first sweep of a pause may end at once.
  localparam integer PAUSE_SWEEPS = 4096 / SWEEP_CYCLES + 1;
  localparam integer PAUSE_BITS = $clog2(PAUSE_SWEEPS);
  localparam integer PAUSE_START = (1 << PAUSE_BITS) - PAUSE_SWEEPS;

  reg [BY_STOP:BY_FLUSH] requests, pending_q;
  reg timed_q, counted_q;  // the cycle of the report's time, and that in which the sweep captures
  reg listening_q;  // to the rest of that sweep
  reg writes_q, writes_sum_q, writes_causes_q;
  reg final_q;  // the final report is being composed
  reg busy_q;  // from a report's start until it is done
  reg unreported_q;  // a drop has been seen since the last mark
  reg [PAUSE_BITS:0] pause_q;  // counts sweeps since the last report of drops

  // What the report says.
  reg [31:0] causes_word;
  reg [BY_STOP:BY_FLUSH] causes_q;
  reg drop_cause_q, triggered_q, inexact_q;

  wire any_dropped = unreported_q || dropped;
  wire pause_over = pause_q[PAUSE_BITS];
  wire wanted = pending_q != 0 || unreported_q && pause_over;
  wire stop_waits = pending_q[BY_STOP] && overflowing;  // so that its totals are exact
  wire may_start = report_due && !composing;
  wire starts = may_start && wanted && !busy_q && !stop_waits && !final_wanted;
  wire starts_final = may_start && final_wanted;
  wire ends = listening_q && causes_due;
  wire takes_drops = timed_q && !final_q;
  wire unreported_d = dropped || unreported_q && !mark;
  wire sum_due = drop_time_due && drop_cause_q || count_due || trigger_time_due && triggered_q;

  assign mark = counted_q && !final_q;
  assign
      report_claim = listening_q && (drop_time_due || count_due || trigger_time_due || causes_due);
  assign report_word = (writes_sum_q ? sum : 32'd0) | (writes_causes_q ? causes_word : 32'd0);
  assign final_composed = ends && final_q;
  assign flush_done = report_done && mark_reason != SONDE_REASON_NONE;
  assign stop_done = report_done && causes_q[BY_STOP];
  assign flushing = busy_q || pending_q != 0;
  assign idle = !flushing && !any_dropped && requests == 0;

  // The first drop's time follows the time until a drop is seen, which is a cycle after its offer.
  // The overflow's drops are seen late, so for those it stays where the overflow began.
  assign stamp_drop = (takes_drops || !unreported_d) && !overflowing;

  always @* begin
    {requests[BY_FLUSH], requests[BY_ERROR]} = {request_flush, request_error};
    {requests[BY_TRIGGER], requests[BY_STOP]} = {request_trigger, request_stop};

    if (causes_q[BY_ERROR]) mark_reason = SONDE_REASON_ERROR;
    else if (causes_q[BY_FLUSH] || causes_q[BY_STOP]) mark_reason = SONDE_REASON_FLUSHED;
    else mark_reason = SONDE_REASON_NONE;

    causes_word = 0;
    causes_word[SONDE_REPORT_TAIL_CAUSES_DROP_LSB] = drop_cause_q;
    causes_word[BY_STOP:BY_FLUSH] = final_q ? 4'd1 << BY_STOP - BY_FLUSH : causes_q;
    causes_word[SONDE_REPORT_TAIL_CAUSES_OVERFLOW_LSB] = inexact_q;
    if (triggered_q) causes_word[SONDE_REPORT_TAIL_CAUSES_TRIGGERS_LSB+:4] = trigger_causes;
  end

  always @(posedge clk) begin
    {counted_q, timed_q} <= {timed_q, starts || starts_final};
    listening_q <= counted_q || listening_q && !causes_due;
    composing <= starts || starts_final || composing && !ends;
    {writes_q, writes_sum_q, writes_causes_q} <= {report_claim, listening_q && sum_due, ends};
    if (writes_q) report_addr <= report_addr + 1'b1;
    if (counted_q)
      report_addr <= final_q ? FIRST_FINAL_ADDR[ADDR_BITS-1:0] : FIRST_ADDR[ADDR_BITS-1:0];

    if (!composing) {final_q, triggered_q} <= {final_wanted, trigger_causes != 0};
    if (timed_q) drop_cause_q <= any_dropped && !final_q;
    if (counted_q) inexact_q <= overflowing && !causes_q[BY_STOP];

    busy_q <= starts || busy_q && !report_done;
    pending_q <= requests | (starts ? 4'd0 : pending_q);
    if (!busy_q) causes_q <= pending_q;

    unreported_q <= unreported_d;
    if (report_due && !pause_over && !busy_q) pause_q <= pause_q + 1'b1;
    if (mark && unreported_q) pause_q <= PAUSE_START[PAUSE_BITS:0];
    if (rst || clear) pause_q <= 1 << PAUSE_BITS;
    if (rst) begin
      {timed_q, counted_q, listening_q, composing, writes_sum_q, writes_causes_q} <= 0;
      {busy_q, pending_q, unreported_q} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  always @* report_takes_one_step : assert ({1'b0, timed_q} + counted_q + listening_q == composing);
`endif

endmodule

`resetall
