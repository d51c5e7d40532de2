// Writes one report at a time into the pool, and puts its mark among the events at the same edge
// at which the tally's totals are taken. The packer sends it on when it reaches the mark.
`default_nettype none

module sonde_trace_report #(
    parameter integer POOL_WORDS = 1096,
    parameter integer REPORT_ADDR = 1024
) (
    input wire clk,
    input wire rst,
    input wire clear,
    input wire [55:0] now,
    input wire [4:1] request,  // pulses: stop, trigger, error, flush
    input wire dropped,
    input wire [3:0] trigger_causes,
    input wire [55:0] trigger_time,
    input wire soon,
    input wire [31:0] total,
    input wire total_last,
    output wire mark,
    output reg [2:0] mark_reason,
    output reg hold,
    output reg report_write,
    output reg [$clog2(POOL_WORDS)-1:0] report_addr,
    output reg [31:0] report_word,
    input wire report_done,
    output wire flush_done,
    output wire stop_done,
    output wire flushing,
    output wire idle
);

  `include "sonde_reason.vh"

  // One bit of `step_q` for each word, or for all the totals. The tally captures in TIME_LO.
  localparam integer DROP_TIME = 2, TIME_LO = 3, TIME_HI = 4, GAP = 5, TOTALS = 6;
  localparam integer TRIGGER_LO = 7, TRIGGER_HI = 8, CAUSES = 9;

  reg [CAUSES:0] step_q;
  reg [55:0] time_q;
  reg [31:0] drop_time_q;
  reg [12:0] pause_q;  // since the last report of drops
  reg [4:1] pending_q, causes_q;
  reg [3:0] trigger_causes_q;
  reg busy_q, drop_cause_q, dropped_q, triggered_q;

  wire any_dropped = dropped_q || dropped;
  wire start = soon && !busy_q && (pending_q != 0 || dropped_q && pause_q[12]);

  assign mark = step_q[TIME_LO];

  assign idle = !flushing && !dropped_q && !dropped && request == 0;
  assign flush_done = report_done && mark_reason != 0;
  assign stop_done = report_done && causes_q[4];
  assign flushing = busy_q || pending_q != 0;

  always @* begin
    (* parallel_case *)
    case (1'b1)
      step_q[DROP_TIME] && any_dropped: report_word = drop_time_q;
      step_q[TIME_LO]: report_word = time_q[31:0];
      step_q[TIME_HI]: report_word = {8'd0, time_q[55:32]};
      step_q[TOTALS]: report_word = total;
      step_q[TRIGGER_LO] && triggered_q: report_word = trigger_time[31:0];
      step_q[TRIGGER_HI] && triggered_q: report_word = {8'd0, trigger_time[55:32]};
      step_q[CAUSES]: report_word = {20'd0, trigger_causes_q, 3'd0, causes_q, drop_cause_q};
      default: report_word = 0;
    endcase
  end

  always @(posedge clk) begin
    step_q <= {step_q[CAUSES-1:0], start};
    hold <= step_q[0] || hold && !step_q[TRIGGER_HI];
    report_write <= hold && !step_q[TIME_HI];
    step_q[TOTALS] <= step_q[GAP] || step_q[TOTALS] && !total_last;
    step_q[TRIGGER_LO] <= step_q[TOTALS] && total_last;
    if (report_write) report_addr <= report_addr + 1'b1;
    if (step_q[0]) report_addr <= REPORT_ADDR[$clog2(POOL_WORDS)-1:0] + 1'b1;

    busy_q <= start || busy_q && !report_done;
    pending_q <= request | (start ? 4'd0 : pending_q);
    if (!busy_q) begin
      causes_q <= pending_q;
      mark_reason <= pending_q[2] ? ERROR : pending_q[1] || pending_q[4] ? FLUSHED : 3'd0;
      trigger_causes_q <= trigger_causes;
      triggered_q <= trigger_causes != 0;
    end

    if (step_q[DROP_TIME]) {time_q, drop_cause_q} <= {now, any_dropped};
    if (step_q[DROP_TIME] || !dropped && (mark || !dropped_q)) drop_time_q <= now[31:0];
    dropped_q <= dropped || dropped_q && !mark;
    if (!pause_q[12] && !busy_q) pause_q <= pause_q + 1'b1;
    if (mark && dropped_q) pause_q <= 0;

    if (rst || clear) pause_q <= 13'h1000;
    if (rst) begin
      {step_q, hold, report_write, busy_q, pending_q, dropped_q} <= 0;
    end
  end

endmodule

`resetall
