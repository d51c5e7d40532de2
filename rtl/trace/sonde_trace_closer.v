// Decides which open buffer to close before it is full, and why: a flush, its age, or an eviction.
// It also says when a report may pass, which is once its flush has closed every buffer.
//
// It looks at one buffer at a time, the candidate, and goes round them. It rests on an open buffer
// until that closes, so the victim of an eviction is about the oldest. Its decisions are registers
// that stand until the packer acts on them, which keeps them out of the packer's slowest path.
`default_nettype none

module sonde_trace_closer #(
    parameter integer TRACE_BUFFERS = 16,
    parameter integer CATEGORIES = 128
) (
    input wire clk,
    input wire rst,
    input wire [TRACE_BUFFERS-1:0] open,  // these two as on sonde_trace_buffer
    input wire [TRACE_BUFFERS-1:0] aged,
    input wire needs_buffer,  // the waiting event's category has none
    input wire just_assigned,  // a buffer was assigned, and is still empty
    input wire filled,  // some buffer has become full
    input wire crowded,  // some source's queue is half full
    input wire backlog,  // any event is queued
    input wire at_mark,  // a report's mark has reached the packer
    input wire [2:0] mark_reason,  // why that closes all buffers, or NONE
    input wire taken,  // the packer acts on the decision in this cycle
    output reg [TRACE_BUFFERS-1:0] candidate,  // one-hot
    output reg close,  // a decision: close the candidate
    output reg pass_report,  // the other decision
    output reg [2:0] reason  // for either
);

  `include "sonde_format.vh"

  // Enough to cover the cycles from an eviction until its buffer is free again.
  localparam integer MOST_AHEAD = TRACE_BUFFERS < 12 ? TRACE_BUFFERS / 2 : 6;
  localparam CAN_STARVE = CATEGORIES > TRACE_BUFFERS;

  // ---- Evictions: one when an event is starved of a buffer, and more ahead of need while the
  // queues back up, so that the packer does not wait for each to be unloaded.

  reg [MOST_AHEAD-1:0] ahead_q;  // a bit, from bit 0 up, for each eviction not yet made use of
  reg starved_q, backed_up_q, crowded_q, was_assigned_q;

  wire all_open = &open;
  wire none_ahead = !ahead_q[0];
  wire enough_ahead = ahead_q[MOST_AHEAD-1];
  wire evicting = CAN_STARVE && (starved_q && none_ahead || backed_up_q && !enough_ahead);
  wire evicted_one = close && taken && reason == SONDE_REASON_EVICTED;
  wire assigned_one = just_assigned && !was_assigned_q;

  always @(posedge clk) begin
    starved_q <= needs_buffer && all_open;
    crowded_q <= crowded;
    backed_up_q <= (backed_up_q || starved_q && crowded_q) && backlog && !filled;
    was_assigned_q <= just_assigned;

    if (evicted_one && !assigned_one) ahead_q <= ~(~ahead_q << 1);
    else if (assigned_one && !evicted_one) ahead_q <= ahead_q >> 1;
    else if (starved_q && all_open) ahead_q <= 0;

    if (rst) {ahead_q, starved_q, backed_up_q, was_assigned_q} <= 0;
  end

  // ---- The candidate, and the decision

  reg any_open_q, any_aged_q;

  wire candidate_open = |(candidate & open);
  wire candidate_aged = |(candidate & aged);
  wire flushing = at_mark && mark_reason != SONDE_REASON_NONE;
  wire undecided = !close && !pass_report;
  wire has_cause = flushing || candidate_aged || evicting;
  // An empty buffer is never closed: its first event is placed before the next decision.
  wire chooses = undecided && candidate_open && has_cause && !just_assigned;
  wire better_elsewhere = any_open_q && (!candidate_open || any_aged_q && !candidate_aged);
  wire moves_on = close ? taken : better_elsewhere && !chooses;
  wire mark_is_done = at_mark && !(flushing && open != 0);

  always @(posedge clk) begin
    any_open_q <= open != 0;
    any_aged_q <= |(open & aged);
    if (moves_on) candidate <= {candidate[TRACE_BUFFERS-2:0], candidate[TRACE_BUFFERS-1]};

    close <= chooses || close && !taken;
    pass_report <= undecided && mark_is_done && !chooses || pass_report && !taken;
    if (undecided) begin
      if (!chooses) reason <= SONDE_REASON_REPORT;
      else if (flushing) reason <= mark_reason;
      else if (candidate_aged) reason <= SONDE_REASON_AGED;
      else reason <= SONDE_REASON_EVICTED;
    end

    if (rst) begin
      {any_open_q, any_aged_q, close, pass_report} <= 0;
      candidate <= 1;
    end
  end

`ifdef SONDE_FORMAL
  always @* begin
    one_buffer_is_the_candidate : assert ($onehot(candidate));
    closing_is_no_report : assert (!close || reason != SONDE_REASON_REPORT);
    report_is_at_its_mark :
    assert (!pass_report || at_mark && reason == SONDE_REASON_REPORT && !close);
  end
`endif

endmodule

`resetall
