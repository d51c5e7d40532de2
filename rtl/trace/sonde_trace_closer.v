// Decides which open buffer to close before it is full, and why. A hand rests on an open buffer
// and moves on when that closes, so the victim of an eviction is about the oldest.
`default_nettype none

module sonde_trace_closer #(
    parameter integer TRACE_BUFFERS = 16
) (
    input wire clk,
    input wire rst,
    input wire [TRACE_BUFFERS-1:0] open,
    input wire [TRACE_BUFFERS-1:0] aged,
    input wire missing,  // the waiting event's category has no buffer
    input wire assigned,  // a buffer was assigned, and is still empty
    input wire filled,  // some buffer has become full
    input wire crowded,  // some source's queue is half full
    input wire backlog,  // any event is queued
    input wire at_mark,
    input wire [2:0] mark_reason,  // why to close all buffers, or 0 to close none
    input wire go,  // the packer acts on these in this cycle
    output reg [TRACE_BUFFERS-1:0] hand,
    output reg close,
    output reg report,
    output reg [2:0] reason
);

  `include "sonde_reason.vh"

  // Enough to cover the cycles from an eviction until its buffer is free again.
  localparam integer AHEAD = TRACE_BUFFERS < 12 ? TRACE_BUFFERS / 2 : 6;

  reg [AHEAD-1:0] ahead_q;  // a thermometer: evictions that no assignment has used yet
  reg crowded_q, starving_q, pressure_q, any_open_q, any_aged_q, was_assigned_q;

  wire on_open = |(hand & open);
  wire on_aged = |(hand & aged);
  wire flushing = at_mark && mark_reason != 0;
  wire evicting = !ahead_q[0] && starving_q || pressure_q && !ahead_q[AHEAD-1];
  wire choose = !close && !report && !assigned && on_open && (flushing || on_aged || evicting);
  wire move = close ? go : !choose && any_open_q && (!on_open || any_aged_q && !on_aged);
  wire used_one = assigned && !was_assigned_q;
  wire evicted_one = close && go && reason == EVICTED;

  always @(posedge clk) begin
    starving_q <= missing && &open;
    pressure_q <= (pressure_q || starving_q && crowded_q) && backlog && !filled;
    crowded_q <= crowded;
    any_open_q <= open != 0;
    any_aged_q <= |(open & aged);
    was_assigned_q <= assigned;

    if (evicted_one && !used_one) ahead_q <= ~(~ahead_q << 1);
    else if (used_one && !evicted_one) ahead_q <= ahead_q >> 1;
    else if (starving_q && &open) ahead_q <= 0;

    if (move) hand <= {hand[TRACE_BUFFERS-2:0], hand[TRACE_BUFFERS-1]};
    close <= choose || close && !go;
    report <= report ? !go : at_mark && !close && !(flushing && open != 0) && !choose;
    if (!close && !report)
      reason <= !choose ? REPORT : flushing ? mark_reason : on_aged ? AGED : EVICTED;

    if (rst) begin
      {ahead_q, starving_q, pressure_q, any_open_q, any_aged_q, was_assigned_q, close, report} <= 0;
      hand <= 1;
    end
  end

endmodule

`resetall
