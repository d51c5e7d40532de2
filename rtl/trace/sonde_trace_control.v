// The trace's state, and the timer of the buffers' ages:
//
//   STOPPED -start-> RUNNING -trigger-> TRIGGERED -stop, abort or a limit-> STOPPING -> STOPPED
//
// A stop or an abort also ends RUNNING. STOPPING lasts until memory has answered the last report.
`default_nettype none

module sonde_trace_control #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer LIMIT_BITS = 12,  // of a post-trigger limit that are not the sweep's
    parameter integer NO_RECORDER = 0
) (
    input wire clk,
    input wire rst,
    // As on sonde_trace
    input wire error_in,
    input wire trigger_in,
    input wire counter_trigger,
    output wire trigger_out,
    // Commands and settings, as on sonde_trace_regs
    input wire clear,
    input wire start,
    input wire stop,
    input wire abort,
    input wire software_trigger,
    input wire recorder,
    input wire no_byte_limit,
    input wire no_cycle_limit,
    input wire [3:0] triggers,
    input wire [23:3] age,
    input wire has_age,
    input wire set_age,
    // As on sonde_trace_sweep
    input wire [31:0] sum,
    input wire [1:0] is_limit,  // bit 0 of each pair is for the bytes, and bit 1 for the cycles
    output wire [1:0] borrow,
    input wire [1:0] borrow_taken,
    output wire triggered,  // the state, as one flip-flop
    output wire stamp_trigger,
    // Status
    output reg [1:0] state,
    output wire armed,  // it runs, and the trigger is still to come
    output wire running,  // before or after the trigger
    output wire [3:0] trigger_causes,  // as in TRACE_TRIGGERS; zero until it fires
    output wire has_stopped,  // a pulse
    // As on sonde_trace_report
    output wire request_error,
    output wire request_trigger,
    output wire request_stop,
    input wire stop_done,
    input wire flushing,
    // As on sonde_trace_ring and sonde_trace_buffer
    input wire wrote_beat,
    output reg aborting,
    output wire age_tick
);

  `include "sonde_regs.vh"

  reg error_was_q, error_rose_q;

  wire at_limit;
  wire error_rises = error_in && !error_was_q;
  wire winding_down = state != SONDE_TRACE_STATE_STOPPED || flushing;

  assign armed = state == SONDE_TRACE_STATE_RUNNING;
  assign running = armed || triggered;
  assign has_stopped = state == SONDE_TRACE_STATE_STOPPING && stop_done;
  assign request_error = running && error_rose_q;
  assign request_stop = running && (stop || abort || at_limit);

  generate
    if (NO_RECORDER == 0) begin : g_trigger
      sonde_trace_trigger #(
          .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
          .LIMIT_BITS(LIMIT_BITS)
      ) u_trigger (
          .clk(clk),
          .rst(rst),
          .trigger_in(trigger_in),
          .error_rises(error_rises),
          .counter_trigger(counter_trigger),
          .software_trigger(software_trigger),
          .clear(clear),
          .start(start),
          .recorder(recorder),
          .no_byte_limit(no_byte_limit),
          .no_cycle_limit(no_cycle_limit),
          .triggers(triggers),
          .sum(sum),
          .is_limit(is_limit),
          .borrow(borrow),
          .borrow_taken(borrow_taken),
          .wrote_beat(wrote_beat),
          .armed(armed),
          .request_stop(request_stop),
          .request_trigger(request_trigger),
          .stamp_trigger(stamp_trigger),
          .trigger_out(trigger_out),
          .triggered(triggered),
          .trigger_causes(trigger_causes),
          .at_limit(at_limit)
      );
    end else begin : g_no_trigger
      wire unused_causes = |{trigger_in, counter_trigger, software_trigger, triggers, clear};
      wire unused_limits =
          |{recorder, no_byte_limit, no_cycle_limit, sum, is_limit, borrow_taken, wrote_beat};

      assign {request_trigger, stamp_trigger, trigger_out, triggered, trigger_causes} = 0;
      assign {borrow, at_limit} = 0;
    end
  endgenerate

  // Four ticks to an age.
  sonde_timer #(
      .WIDTH(22)
  ) u_age (
      .clk(clk),
      .restart(set_age || !has_age),
      .period({age, 1'b0}),
      .tick(age_tick)
  );

  always @(posedge clk) begin
    {error_was_q, error_rose_q} <= {error_in, error_rises};

    if (start) state <= SONDE_TRACE_STATE_RUNNING;
    else if (request_stop) state <= SONDE_TRACE_STATE_STOPPING;
    else if (request_trigger) state <= SONDE_TRACE_STATE_TRIGGERED;
    else if (has_stopped) state <= SONDE_TRACE_STATE_STOPPED;

    aborting <= abort || aborting && winding_down;

    if (rst) {state, aborting} <= {SONDE_TRACE_STATE_STOPPED, 1'b0};
  end

`ifdef SONDE_FORMAL
  always @* begin
    no_cause_before_the_trigger : assert (!armed || trigger_causes == 0);
    countdowns_follow_the_state : assert (triggered == (state == SONDE_TRACE_STATE_TRIGGERED));
  end
`endif

endmodule

`resetall
