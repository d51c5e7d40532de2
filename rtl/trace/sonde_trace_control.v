// The trace's state, its trigger and its timers:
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
    output reg trigger_out,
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
    output reg triggered,  // the state, as one flip-flop
    output wire stamp_trigger,
    // Status
    output reg [1:0] state,
    output wire armed,  // it runs, and the trigger is still to come
    output wire running,  // before or after the trigger
    output reg [3:0] trigger_causes,  // as in TRACE_TRIGGERS; zero until it fires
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

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  reg [3:0] causes, fired_q;  // the triggers of this cycle, and the enabled ones of the last
  reg error_was_q, trigger_was_q, error_rose_q, at_limit_q;

  wire cycles_over, bytes_over;
  wire winding_down = state != SONDE_TRACE_STATE_STOPPED || flushing;

  always @* begin
    causes[SONDE_TRACE_TRIGGERS_INPUT_LSB] = trigger_in && !trigger_was_q;
    causes[SONDE_TRACE_TRIGGERS_ERROR_LSB] = error_in && !error_was_q;
    causes[SONDE_TRACE_TRIGGERS_COUNTER_LSB] = counter_trigger;
    causes[SONDE_TRACE_TRIGGERS_SOFTWARE_LSB] = software_trigger;
  end

  assign armed = state == SONDE_TRACE_STATE_RUNNING;
  assign running = armed || state == SONDE_TRACE_STATE_TRIGGERED;
  assign has_stopped = state == SONDE_TRACE_STATE_STOPPING && stop_done;
  assign request_error = running && error_rose_q;
  assign request_trigger = NO_RECORDER == 0 && armed && fired_q != 0;
  assign request_stop = running && (stop || abort || at_limit_q);
  // The time is followed until a trigger is seen, which is a cycle after it came.
  assign stamp_trigger = NO_RECORDER == 0 && (start || armed && !request_trigger);

  // Each sweep loads these, until the trigger. A stop takes a sweep, so they are ready for a start.
  wire upper_is_zero = sum[31:LIMIT_BITS] == 0;
  wire unused_bits = |sum;

  sonde_trace_limit #(
      .LOW_BITS(LIMIT_BITS - BEAT_BITS)
  ) u_bytes (
      .clk(clk),
      .triggered(triggered),
      .step(wrote_beat),
      .reached(bytes_over),
      .borrow(borrow[0]),
      .borrow_taken(borrow_taken[0]),
      .summed(is_limit[0]),
      .low_sum(sum[LIMIT_BITS-1:BEAT_BITS]),
      .upper_is_zero(upper_is_zero)
  );

  sonde_trace_limit #(
      .LOW_BITS(LIMIT_BITS)
  ) u_cycles (
      .clk(clk),
      .triggered(triggered),
      .step(1'b1),
      .reached(cycles_over),
      .borrow(borrow[1]),
      .borrow_taken(borrow_taken[1]),
      .summed(is_limit[1]),
      .low_sum(sum[LIMIT_BITS-1:0]),
      .upper_is_zero(upper_is_zero)
  );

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
    {error_was_q, trigger_was_q} <= {error_in, trigger_in};
    error_rose_q <= causes[SONDE_TRACE_TRIGGERS_ERROR_LSB];
    fired_q <= causes & triggers;
    trigger_out <= request_trigger;
    triggered <= NO_RECORDER == 0 && (request_trigger || triggered) && !request_stop;
    at_limit_q <= recorder && triggered &&
        (cycles_over && !no_cycle_limit || bytes_over && !no_byte_limit);

    if (armed) trigger_causes <= fired_q;
    if (clear || start) trigger_causes <= 0;

    if (start) state <= SONDE_TRACE_STATE_RUNNING;
    else if (request_stop) state <= SONDE_TRACE_STATE_STOPPING;
    else if (request_trigger) state <= SONDE_TRACE_STATE_TRIGGERED;
    else if (has_stopped) state <= SONDE_TRACE_STATE_STOPPED;

    aborting <= abort || aborting && winding_down;

    if (rst) begin
      state <= SONDE_TRACE_STATE_STOPPED;
      {trigger_causes, trigger_out, aborting, triggered, at_limit_q} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  always @* begin
    no_cause_before_the_trigger : assert (!armed || trigger_causes == 0);
    countdowns_follow_the_state : assert (triggered == (state == SONDE_TRACE_STATE_TRIGGERED));
  end
`endif

endmodule

`resetall
