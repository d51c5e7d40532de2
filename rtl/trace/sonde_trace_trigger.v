// The trigger: its causes, and the limits that stop a recorder after it.
`default_nettype none

module sonde_trace_trigger #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer LIMIT_BITS = 12  // of a post-trigger limit that are not the sweep's
) (
    input wire clk,
    input wire rst,
    // The causes
    input wire trigger_in,
    input wire error_rises,
    input wire counter_trigger,
    input wire software_trigger,
    // The others are as on sonde_trace_control
    input wire clear,
    input wire start,
    input wire recorder,
    input wire no_byte_limit,
    input wire no_cycle_limit,
    input wire [3:0] triggers,
    input wire [31:0] sum,
    input wire [1:0] is_limit,
    output wire [1:0] borrow,
    input wire [1:0] borrow_taken,
    input wire wrote_beat,
    input wire armed,
    input wire request_stop,
    output wire request_trigger,
    output wire stamp_trigger,
    output reg trigger_out,
    output reg triggered,
    output reg [3:0] trigger_causes,
    output reg at_limit  // the recorder shall stop
);

  `include "sonde_regs.vh"

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  reg [3:0] causes, fired_q;  // the triggers of this cycle, and the enabled ones of the last
  reg trigger_was_q;

  wire cycles_over, bytes_over;

  always @* begin
    causes[SONDE_TRACE_TRIGGERS_INPUT_LSB] = trigger_in && !trigger_was_q;
    causes[SONDE_TRACE_TRIGGERS_ERROR_LSB] = error_rises;
    causes[SONDE_TRACE_TRIGGERS_COUNTER_LSB] = counter_trigger;
    causes[SONDE_TRACE_TRIGGERS_SOFTWARE_LSB] = software_trigger;
  end

  assign request_trigger = armed && fired_q != 0;
  // The time is followed until a trigger is seen, which is a cycle after it came.
  assign stamp_trigger = start || armed && !request_trigger;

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

  always @(posedge clk) begin
    trigger_was_q <= trigger_in;
    fired_q <= causes & triggers;
    trigger_out <= request_trigger;
    triggered <= (request_trigger || triggered) && !request_stop;
    at_limit <= recorder && triggered &&
        (cycles_over && !no_cycle_limit || bytes_over && !no_byte_limit);

    if (armed) trigger_causes <= fired_q;
    if (clear || start) trigger_causes <= 0;

    if (rst) {trigger_causes, trigger_out, triggered, at_limit} <= 0;
  end

endmodule

`resetall
