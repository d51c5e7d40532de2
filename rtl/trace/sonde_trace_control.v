// The trace's state, its trigger and its timers:
//
//   STOPPED -start-> RUNNING -trigger-> TRIGGERED -stop, abort or a limit-> STOPPING -> STOPPED
//
// A stop or an abort also ends RUNNING. STOPPING lasts until memory has answered the last report.
`default_nettype none

module sonde_trace_control #(
    parameter integer AXI_DATA_WIDTH = 64
) (
    input wire clk,
    input wire rst,
    // As on sonde_trace
    input wire [55:0] now,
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
    input wire [31:4] post_bytes,
    input wire [31:0] post_cycles,
    input wire [23:3] age,
    input wire set_age,
    // Status
    output reg [1:0] state,
    output wire armed,  // it runs, and the trigger is still to come
    output wire running,  // before or after the trigger
    output reg [3:0] trigger_causes,  // as in TRACE_TRIGGERS; zero until it fires
    output reg [55:0] trigger_time,  // once it has fired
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
  reg error_was_q, trigger_was_q, error_rose_q, ageing_q;

  wire cycles_over, bytes_over;
  wire [31:0] byte_limit = {post_bytes, 4'd0};
  wire unused_bits = |byte_limit[BEAT_BITS-1:0];
  wire triggered = state == SONDE_TRACE_STATE_TRIGGERED;
  wire at_limit = cycles_over && !no_cycle_limit || bytes_over && !no_byte_limit;
  wire winding_down = state != SONDE_TRACE_STATE_STOPPED || flushing;

  always @* begin
    causes[SONDE_TRACE_TRIGGERS_INPUT_LSB] = trigger_in && !trigger_was_q;
    causes[SONDE_TRACE_TRIGGERS_ERROR_LSB] = error_in && !error_was_q;
    causes[SONDE_TRACE_TRIGGERS_COUNTER_LSB] = counter_trigger;
    causes[SONDE_TRACE_TRIGGERS_SOFTWARE_LSB] = software_trigger;
  end

  assign armed = state == SONDE_TRACE_STATE_RUNNING;
  assign running = armed || triggered;
  assign has_stopped = state == SONDE_TRACE_STATE_STOPPING && stop_done;
  assign request_error = running && error_rose_q;
  assign request_trigger = armed && fired_q != 0;
  assign request_stop = running && (stop || abort || recorder && at_limit);

  sonde_timer #(
      .WIDTH(32),
      .LAST(0)
  ) u_cycles (
      .clk(clk),
      .restart(!triggered),
      .step(1'b1),
      .limit(post_cycles),
      .tick(cycles_over)
  );

  sonde_timer #(
      .WIDTH(32 - BEAT_BITS),
      .LAST(0)
  ) u_bytes (
      .clk(clk),
      .restart(!triggered),
      .step(wrote_beat),
      .limit(byte_limit[31:BEAT_BITS]),
      .tick(bytes_over)
  );

  // Four ticks to an age.
  sonde_timer #(
      .WIDTH(22)
  ) u_age (
      .clk(clk),
      .restart(set_age || !ageing_q),
      .step(1'b1),
      .limit({age, 1'b0}),
      .tick(age_tick)
  );

  always @(posedge clk) begin
    {error_was_q, trigger_was_q} <= {error_in, trigger_in};
    error_rose_q <= causes[SONDE_TRACE_TRIGGERS_ERROR_LSB];
    fired_q <= causes & triggers;
    trigger_out <= request_trigger;
    ageing_q <= age != 0;

    // The time is followed until a trigger is seen, which is a cycle after it came.
    if (start || armed && !request_trigger) trigger_time <= now;
    if (armed) trigger_causes <= fired_q;
    if (clear || start) trigger_causes <= 0;

    if (start) state <= SONDE_TRACE_STATE_RUNNING;
    else if (request_stop) state <= SONDE_TRACE_STATE_STOPPING;
    else if (request_trigger) state <= SONDE_TRACE_STATE_TRIGGERED;
    else if (has_stopped) state <= SONDE_TRACE_STATE_STOPPED;

    aborting <= abort || aborting && winding_down;

    if (rst) begin
      state <= SONDE_TRACE_STATE_STOPPED;
      {trigger_causes, trigger_out, aborting, ageing_q} <= 0;
    end
  end

`ifdef SONDE_FORMAL
  always @* no_cause_before_the_trigger : assert (!armed || trigger_causes == 0);
`endif

endmodule

`resetall
