// What makes sonde_prove_events inductive. The parts say where events and reports are. Here the dye
// is in one place, one report is under way, and nothing that a flush covers is behind its report.
`default_nettype none

module sonde_trace_invariants #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk,
    input wire rst,
    input wire [7:0] dyed_channel,
    input wire [7:0] dyed_words,
    input wire [3:0] dyed_length,
    input wire [7:0] next_channel,
    input wire [7:0] next_due,
    input wire [7:0] due_q,
    input wire [2:0] dyed_headers,
    input wire dyed_source,
    input wire dye,
    input wire offered_q,
    input wire fate_due_q,
    input wire accepted_q,
    input wire accepted,
    input wire owed_q,
    input wire left_q,
    input wire aborted_q,
    input wire unanswered_q
);

  `include "sonde_format.vh"
  `include "sonde_regs.vh"
  `include "sonde_trace_sizes.vh"

  localparam integer TOTAL_WORDS = 8 * SOURCES, TOTAL_BITS = $clog2(TOTAL_WORDS);

  (* peek = "u_trace.u_packer.*" *) wire [BUFFERS-1:0] used, target_q, needs_time;
  (* peek = "u_trace.u_packer.*" *) wire [BUFFER_BITS-1:0] buffer;
  (* peek = "u_trace.u_packer.*" *) wire [WORD_BITS-1:0] target_words;
  (* peek = "u_trace.u_packer.*" *) wire [7:0] id_q;
  (* peek = "u_trace.u_packer.*" *) wire places;
  (* peek = "u_trace.u_unloader.*" *) wire [ADDR_BITS-1:$clog2(BEAT_WORDS)] addr1_q, addr2_q;
  (* peek = "u_trace.u_unloader.*" *) wire advance, valid1_q, last1_q, report1_q, frees2_q;
  (* peek = "u_trace.u_report.*" *) wire [ADDR_BITS-1:0] report_addr;
  (* peek = "u_trace.u_report.*" *) wire [4:1] pending_q, causes_q;
  (* peek = "u_trace.u_report.*" *) wire [2:0] mark_reason;
  (* peek = "u_trace.u_report.*" *) wire busy_q, unreported_q, report_done;
  (* peek = "u_trace.u_report.*" *) wire timed_q, counted_q, listening_q, final_q;
  (* peek = "u_trace.u_pool.*" *) wire reporting_q;
  (* peek = "u_trace.*" *) wire final_owed, final_wanted, pool_lent, final_valid;
  (* peek = "u_trace.u_sweep.*" *) wire [14:0] step_q;
  (* peek = "u_trace.u_sweep.*" *) wire [TOTAL_BITS:0] read_word_q;
  (* peek = "u_trace.u_sweep.*" *) wire upper_q, waits_q, serving_q, done;
  (* peek = "u_trace.*" *) wire [1:0] state;
  (* peek = "u_trace.*" *) wire write_valid, flushing, aborting;
  (* peek = "u_trace.u_regs.*" *) wire selected;
  (* peek = "u_trace.u_regs.*" *) wire clear, start, flush, at_rest, accesses_setting, page_done;
  (* peek = "u_registers.*" *) wire [1:0] answered_q;
  (* peek = "u_registers.*" *) wire accessing;

  // ---- The dye

  reg [WORD_BITS-1:0] word_q;
  reg [BUFFER_BITS-1:0] buffer_q;
  reg placed_q = 1'b0, dye_pooled = 1'b0;

  wire [7:0] dyed_word = word_q, dyed_buffer = buffer_q;
  wire [7:0] read_buffer = addr1_q[WORD_BITS+:BUFFER_BITS];
  wire [31:0] read_whole = frees2_q << addr2_q[WORD_BITS+:BUFFER_BITS];  // and not yet free
  wire dye_queued = accepted && !placed_q;

  always @(posedge clk)
    if (!rst) begin
      if (advance && valid1_q && last1_q && !report1_q && read_buffer == buffer_q)
        dye_pooled <= 1'b0;
      if (places && id_q[7]) begin
        {placed_q, dye_pooled, buffer_q} <= {2'b11, buffer};
        word_q <= target_words + {|(target_q & needs_time), 1'b0};
      end
    end

  wire [31:0] writable;
  wire [7:0] due;
  wire [4:0] marks;
  wire [3:0] closed_reports;
  wire [2:0] dyes_unread, beats, sent_reports;
  wire events_queued, event_behind_mark, dye_behind_mark, buffer_behind_report, dye_behind_report;

  sonde_queue_invariants #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_queue (
      .dyed_source(4'(dyed_source)),
      .*
  );
  sonde_buffer_invariants #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_buffer (
      .reports(closed_reports),
      .*
  );
  sonde_pool_invariants #(.AXI_DATA_WIDTH(AXI_DATA_WIDTH)) u_pool (.*);
  sonde_unload_invariants #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_unload (
      .reports(sent_reports),
      .*
  );

  // ---- The report

  // The words that it has written as a step of the sweep begins; it starts with step 2.
  reg [7:0] report_words;
  always @*
    case (1'b1)
      step_q[2], step_q[3], step_q[4]: report_words = {step_q[4], step_q[3]};
      step_q[12]: report_words = read_word_q == 0 ? 3 : 2 + read_word_q;
      step_q[13]: report_words = TOTAL_WORDS + 2;
      step_q[14]: report_words = TOTAL_WORDS + 3;
      step_q[0]: report_words = TOTAL_WORDS + 4;
      step_q[1]: report_words = TOTAL_WORDS + 5;
      default: report_words = 3;
    endcase

  wire commanded = clear || start || flush;
  wire unmarked = timed_q || counted_q;
  wire answered = unanswered_q || report_done;

  wire flush_pending = {pending_q[4], pending_q[2:1]} != 0;
  wire stop_reported = busy_q && causes_q[4];
  wire [2:0] reason = causes_q[2] ? SONDE_REASON_ERROR :
      causes_q[1] || causes_q[4] ? SONDE_REASON_FLUSHED : 3'd0;
  wire [5:0] late_reports = $countones({sent_reports, unanswered_q, report_done});

  // The report has passed the packer, stage 1 of the unloader, its stage 2, or its stage 3.
  wire past_packer = marks == 0;
  wire past_1 = sent_reports != 0 || answered;
  wire past_2 = sent_reports[2:1] != 0 || answered;
  wire past_3 = sent_reports[2] || answered;
  wire event_behind = event_behind_mark || past_packer && events_queued || buffer_behind_report ||
      past_1 && used != 0 || past_2 && beats[0] || past_3 && beats[1] || answered && write_valid;
  wire dye_behind = dye_behind_mark || past_packer && dye_queued || dye_behind_report ||
      past_1 && (dye_pooled || due != 0) || past_2 && (dyes_unread != 0 || next_due != 0) ||
      past_3 && (dyed_headers != 0 || due_q != 0);
  wire covered = busy_q && mark_reason != 0 && (unmarked || !dye_behind);

  always @* begin
    reset_is_over : assert (!rst);
    dye_is_offered_first : assert (2'(fate_due_q) + accepted_q <= offered_q);
    dye_is_accepted_next :
    assert ((accepted_q || !placed_q && !owed_q) && (placed_q || !dye_pooled));
    dye_is_in_the_payload : assert (dyed_words >> dyed_length == 0);
    dye_is_in_one_place : assert (4'(dyes_unread) + dyed_headers + left_q == placed_q);

    format_1_has_no_final_report :
    assert ({final_owed, final_wanted, pool_lent, final_valid} == 0 &&
            !(final_q && (unmarked || listening_q)));
    report_follows_the_sweep : assert (!unmarked || step_q[1] && upper_q == counted_q);
    report_is_written_beyond_the_buffers : assert (!reporting_q || report_addr > REPORT_ADDR);
    report_stays_in_its_room :
    assert (!listening_q || upper_q || report_addr == REPORT_ADDR + 1 + report_words);
    report_is_in_one_place : assert (unmarked + marks + closed_reports + late_reports == busy_q);
    report_has_a_reason : assert (!busy_q || mark_reason == reason);

    access_precedes_its_command : assert (!selected || accessing && !commanded);
    access_is_in_one_place :
    assert ($countones({selected, page_done, waits_q, serving_q, done}) <= accessing);
    command_precedes_the_next_access : assert (!commanded || accessing || answered_q != 0);
    rest_is_real :
    assert (!(clear || start || selected && at_rest) ||
            state == SONDE_TRACE_STATE_STOPPED && !flushing);
    discarding_follows_an_abort : assert (!aborting || aborted_q);
    stop_waits_for_its_report :
    assert (2'(pending_q[4]) + stop_reported == (state == SONDE_TRACE_STATE_STOPPING));
    nothing_follows_a_stop : assert (!stop_reported || unmarked || !event_behind && !unreported_q);
    if (state == SONDE_TRACE_STATE_STOPPED) begin
      stopped_trace_is_empty : assert (!events_queued && used == 0 && beats == 0 && !unreported_q);
      stopped_trace_writes_only_reports : assert (!write_valid || busy_q && !answered);
    end
    flush_covers_the_dye : assert (!owed_q || left_q && due_q == 0 || flush_pending || covered);
  end

endmodule

`resetall
