// Writes one report at a time into the pool, a word a cycle, in step with a sweep of the tally. At
// the edge at which the tally takes its totals, it puts a mark among the events. The packer sends
// the report on when it reaches that mark, so the report follows the events that it counts.
//
// The final report takes the same steps into a room of its own, but has no mark and no drops.
`default_nettype none

module sonde_trace_report #(
    parameter integer POOL_WORDS = 1168,
    parameter integer REPORT_ADDR = 1024,  // in the pool
    parameter integer FINAL_ADDR = 1096
) (
    input wire clk,
    input wire rst,
    input wire clear,  // the command
    input wire [55:0] now,
    // Pulses that ask for a report. Those that come during one share the next
    input wire request_flush,
    input wire request_error,
    input wire request_trigger,
    input wire request_stop,
    input wire dropped,  // some event of the cycle before
    // As on sonde_trace_overflow and sonde_trace_final
    input wire overflowing,
    input wire final_wanted,
    output wire final_composed,
    // As on sonde_trace_control and sonde_trace_tally
    input wire [3:0] trigger_causes,
    input wire [55:0] trigger_time,
    input wire sweep_due,
    input wire [31:0] total,
    input wire total_last,
    // To the order and the packer
    output wire mark,  // a pulse: the totals hold the events of all cycles before the last
    output reg [2:0] mark_reason,  // why the mark closes all buffers, or NONE
    // To the pool
    output reg report_claim,  // the report needs the RAM in the next cycle
    output reg report_write,
    output reg [$clog2(POOL_WORDS)-1:0] report_addr,
    output reg [31:0] report_word,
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
  localparam integer PAUSE_BITS = 12;  // reports of drops keep 4,096 cycles apart

  // The bits of `step_q`. Step 1 claims the pool. Each later one writes the word of its name, but
  // in WAIT the first total is on its way. The tally takes its totals in TIME_LO.
  localparam integer STARTED = 0, DROP_TIME = 2, TIME_LO = 3, TIME_HI = 4, WAIT = 5;
  localparam integer TOTALS = 6, TRIGGER_LO = 7, TRIGGER_HI = 8, CAUSES = 9;

  reg [CAUSES:STARTED] step_q;  // one-hot, or zero between reports
  reg [BY_STOP:BY_FLUSH] requests, pending_q;
  reg composing_q;  // some step is under way
  reg final_q;  // of the final report
  reg busy_q;  // from a report's start until it is done
  reg unreported_q;  // a drop has been seen since the last mark
  reg [PAUSE_BITS:0] pause_q;  // cycles since the last report of drops

  // What the report says.
  reg [55:0] time_q;
  reg [31:0] drop_time_q, causes_word;
  reg [BY_STOP:BY_FLUSH] causes_q;
  reg [3:0] trigger_causes_q;
  reg drop_cause_q, triggered_q, inexact_q;

  wire any_dropped = unreported_q || dropped;
  wire pause_over = pause_q[PAUSE_BITS];
  wire wanted = pending_q != 0 || unreported_q && pause_over;
  wire stop_waits = pending_q[BY_STOP] && overflowing;  // so that its totals are exact
  wire may_start = sweep_due && !composing_q;
  wire starts = may_start && wanted && !busy_q && !stop_waits && !final_wanted;
  wire starts_final = may_start && final_wanted;
  wire takes_drops = step_q[DROP_TIME] && !final_q;
  wire unreported_d = dropped || unreported_q && !mark;

  assign mark = step_q[TIME_LO] && !final_q;
  assign final_composed = step_q[CAUSES] && final_q;
  assign flush_done = report_done && mark_reason != SONDE_REASON_NONE;
  assign stop_done = report_done && causes_q[BY_STOP];
  assign flushing = busy_q || pending_q != 0;
  assign idle = !flushing && !any_dropped && requests == 0;

  always @* begin
    {requests[BY_FLUSH], requests[BY_ERROR]} = {request_flush, request_error};
    {requests[BY_TRIGGER], requests[BY_STOP]} = {request_trigger, request_stop};

    causes_word = 0;
    if (final_q) causes_word[BY_STOP] = 1'b1;
    else begin
      causes_word[SONDE_REPORT_TAIL_CAUSES_DROP_LSB] = drop_cause_q;
      causes_word[BY_STOP:BY_FLUSH] = causes_q;
      causes_word[SONDE_REPORT_TAIL_CAUSES_OVERFLOW_LSB] = inexact_q;
    end
    causes_word[SONDE_REPORT_TAIL_CAUSES_TRIGGERS_LSB+:4] = trigger_causes_q;

    (* parallel_case *)
    case (1'b1)
      takes_drops && any_dropped: report_word = drop_time_q;
      step_q[TIME_LO]: report_word = time_q[31:0];
      step_q[TIME_HI]: report_word = {8'd0, time_q[55:32]};
      step_q[TOTALS]: report_word = total;
      step_q[TRIGGER_LO] && triggered_q: report_word = trigger_time[31:0];
      step_q[TRIGGER_HI] && triggered_q: report_word = {8'd0, trigger_time[55:32]};
      step_q[CAUSES]: report_word = causes_word;
      default: report_word = 0;
    endcase
  end

  always @(posedge clk) begin
    step_q <= {step_q[CAUSES-1:STARTED], starts || starts_final};
    step_q[TOTALS] <= step_q[WAIT] || step_q[TOTALS] && !total_last;
    step_q[TRIGGER_LO] <= step_q[TOTALS] && total_last;
    report_claim <= step_q[STARTED] || report_claim && !step_q[TRIGGER_HI];
    report_write <= report_claim && !step_q[TIME_HI];
    if (report_write) report_addr <= report_addr + 1'b1;
    if (step_q[STARTED])
      report_addr <= final_q ? FIRST_FINAL_ADDR[ADDR_BITS-1:0] : FIRST_ADDR[ADDR_BITS-1:0];

    composing_q <= starts || starts_final || composing_q && !step_q[CAUSES];
    if (!composing_q) begin
      final_q <= final_wanted;
      trigger_causes_q <= trigger_causes;
      triggered_q <= trigger_causes != 0;
    end
    if (mark) inexact_q <= overflowing && !causes_q[BY_STOP];

    busy_q <= starts || busy_q && !report_done;
    pending_q <= requests | (starts ? 4'd0 : pending_q);
    if (!busy_q) begin
      causes_q <= pending_q;
      if (pending_q[BY_ERROR]) mark_reason <= SONDE_REASON_ERROR;
      else if (pending_q[BY_FLUSH] || pending_q[BY_STOP]) mark_reason <= SONDE_REASON_FLUSHED;
      else mark_reason <= SONDE_REASON_NONE;
    end

    // `drop_time_q` follows the time until a drop is seen, which is a cycle after its offer. The
    // overflow's drops are seen late, so for those it stays where the overflow began.
    unreported_q <= unreported_d;
    if ((takes_drops || !unreported_d) && !overflowing) drop_time_q <= now[31:0];
    if (step_q[DROP_TIME]) {time_q, drop_cause_q} <= {now, any_dropped};

    if (!pause_over && !busy_q) pause_q <= pause_q + 1'b1;
    if (mark && unreported_q) pause_q <= 0;
    if (rst || clear) pause_q <= 1 << PAUSE_BITS;
    if (rst)
      {step_q, composing_q, report_claim, report_write, busy_q, pending_q, unreported_q} <= 0;
  end

`ifdef SONDE_FORMAL
  always @*
    report_takes_one_step :
    assert ($onehot0(
        step_q
    ) && composing_q == |step_q && report_claim == |step_q[TRIGGER_HI:STARTED+1]);
`endif

endmodule

`resetall
