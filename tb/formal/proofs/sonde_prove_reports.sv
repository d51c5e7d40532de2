// A flush ends, part 1, and a lost event is counted. A request gets its mark within a sweep, once the
// report before it is done. That report is whole a sweep later, and has the number of events that the
// source has dropped before the mark. FLUSHING falls when it is done.
`default_nettype none

module sonde_prove_reports (
    input wire clk,
    input wire [3:0] fates,
    input wire [3:0] requests,
    input wire [3:0] trigger_causes,
    input wire [31:0] reg_wdata,
    input wire [1:0] borrow,
    input wire triggered,
    input wire reads_total,
    input wire accesses_setting,
    input wire answers
);

  `include "sonde_format.vh"

  localparam integer SWEEP_CYCLES = 44, REPORT_ADDR = 32;
  localparam integer TOTAL = SONDE_REPORT_SOURCE_DROPPED_WORD, FATE = TOTAL / 2;
  localparam integer TOTAL_ADDR = REPORT_ADDR + SONDE_REPORT_HEAD_WORDS + TOTAL;

  // Software reads or writes any one register, as often as it likes.
  (* anyconst *) reg [9:2] reg_addr;
  (* anyconst *) reg reg_write;

  reg asked_q, marked_q;  // a request has had no mark yet; a report is under way

  wire [31:0] sum, report_word;
  wire [5:0] report_addr;
  wire rst, stamp_drop, report_due, drop_time_due, count_due, trigger_time_due, causes_due;
  wire mark, report_claim, composing, flushing;
  wire report_done = answers && marked_q && !composing;

  sonde_first_cycle u_reset (.*);
  sonde_trace_sweep #(
      .TRACE_SOURCES(1),
      .BLOCK_BITS(2)
  ) u_sweep (
      .now(56'd0),
      .stamp_trigger(1'b0),
      .clear(1'b0),
      .setting_bits(~32'd0),
      .block(3'd0),
      .head_block(3'd0),
      .index(2'd0),
      .done(),
      .comparisons_due(),
      .clearing(),
      .is_answer(),
      .borrow_taken(),
      .is_limit(),
      .is_begun(),
      .is_free(),
      .is_index(),
      .is_unread(),
      .is_excess(),
      .*
  );
  sonde_trace_report #(
      .POOL_WORDS(64),
      .REPORT_ADDR(REPORT_ADDR),
      .FINAL_ADDR(REPORT_ADDR + 16),
      .SWEEP_CYCLES(SWEEP_CYCLES)
  ) u_report (
      .clear(1'b0),
      .request_flush(requests[0]),
      .request_error(requests[1]),
      .request_trigger(requests[2]),
      .request_stop(requests[3]),
      .dropped(fates[FATE]),
      .overflowing(1'b0),
      .final_wanted(1'b0),
      .final_composed(),
      .mark_reason(),
      .flush_done(),
      .stop_done(),
      .idle(),
      .*
  );

  // ---- Requests. Those of the three cycles up to a mark come too late for it

  reg [1:0] recent_q;

  wire [1:0] late;

  always @(posedge clk) begin
    recent_q <= {recent_q[0], requests != 0};
    asked_q <= requests != 0 || (mark ? recent_q != 0 : asked_q);
    marked_q <= mark || marked_q && !report_done;
    if (rst) {recent_q, asked_q, marked_q} <= 0;
  end

  sonde_watchdog #(
      .CYCLES(SWEEP_CYCLES + 2)
  ) u_mark_is_late (
      .stuck(asked_q && !marked_q && !mark),
      .counts(1'b1),
      .barks(late[0]),
      .*
  );
  sonde_watchdog #(
      .CYCLES(SWEEP_CYCLES)
  ) u_report_is_late (
      .stuck(composing && !mark),
      .counts(1'b1),
      .barks(late[1]),
      .*
  );

  // ---- The drops, and what the report says of them. They are counted in two parts, which are added
  // when a mark may come, since a solver cannot follow 64 bits through a sweep's many increments.

  reg [63:0] older_q, marked_drops_q;
  reg [5:0] newer_q;
  reg [1:0] told_q, was_due_q;
  reg writes_q;

  wire [63:0] drops = older_q + newer_q;
  wire [1:0] tells = {report_addr == TOTAL_ADDR + 1, report_addr == TOTAL_ADDR} & {2{writes_q}};

  always @(posedge clk) begin
    was_due_q <= {was_due_q[0], report_due};
    if (was_due_q[1]) older_q <= drops;
    newer_q <= (was_due_q[1] ? 0 : newer_q) + fates[FATE];
    writes_q <= report_claim;
    told_q <= told_q | tells;
    if (mark) {marked_drops_q, told_q} <= {drops, 2'b00};
    if (rst) {older_q, newer_q, was_due_q, writes_q} <= 0;
  end

  always @*
    if (!rst) begin
      request_gets_its_mark : assert (!late[0]);
      report_is_composed : assert (!late[1]);
      one_report_at_a_time : assert (!mark || !marked_q);
      flushing_ends_with_the_report : assert (flushing == (asked_q || marked_q || composing));
      report_has_the_drops :
      assert (tells == 0 ||
              report_word == (tells[0] ? marked_drops_q[31:0] : marked_drops_q[63:32]));
      whole_report_has_the_total : assert (!marked_q || composing || &told_q);

      drops_are_reported : cover (report_done && marked_drops_q > SWEEP_CYCLES / 2);
      request_waits_for_a_report : cover (report_done && asked_q);
    end

  // ---- What makes this inductive: once in each sweep, the RAM has the drops up to its last capture

  (* peek = "u_sweep.u_words.memory[]" *) wire [64*16-1:0] halves;
  (* peek = "u_sweep.u_tally.g_total[].count_q" *) wire [4*6-1:0] gains;
  (* peek = "u_sweep.*" *) wire clear_waits_q, resetting_q;
  (* peek = "u_report.*" *) wire [3:0] pending_q;
  (* peek = "u_report.*" *) wire busy_q, timed_q;

  wire [63:0] stored = resetting_q ? 0 : halves[32*TOTAL+:64];
  wire [5:0] gain = gains[6*FATE+:6];

  always @*
    if (!rst) begin
      ram_and_tally_have_the_drops :
      assert (!report_due || stored == older_q && gain == newer_q && gain <= SWEEP_CYCLES);
      nothing_is_cleared : assert (!clear_waits_q);
      report_is_busy_until_done : assert (busy_q == (timed_q || mark || marked_q));
      request_is_pending : assert (timed_q || mark || asked_q == (pending_q != 0));
    end

endmodule

`resetall
