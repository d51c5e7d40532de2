// The trace's state, its trigger and its timers.
`default_nettype none

module sonde_trace_control #(
    parameter integer AXI_DATA_WIDTH = 64
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    input wire error_in,
    input wire trigger_in,
    input wire counter_trigger,
    output reg trigger_out,
    // From sonde_trace_regs. Commands are pulses, and none that was refused
    input wire clear,
    input wire start,
    input wire flush,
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
    output reg [1:0] state,
    output wire running,
    output reg [3:0] trigger_causes,
    output reg [55:0] trigger_time,
    output wire has_stopped,
    // To the datapath
    output wire [4:1] request,
    input wire stop_done,
    input wire flushing,
    input wire wrote_beat,
    output reg discard,
    output wire age_tick
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);
  localparam [1:0] STOPPED = 0, RUNNING = 1, TRIGGERED = 2, STOPPING = 3;

  reg [3:0] fired_q;
  reg error_was_q, trigger_was_q, error_rose_q, ageing_q;

  wire cycles_over, bytes_over;
  wire [31:0] byte_limit = {post_bytes, 4'd0};
  wire unused_bits = |byte_limit[BEAT_BITS-1:0];
  wire error_rises = error_in && !error_was_q;
  wire fire = state == RUNNING && fired_q != 0;
  wire over = recorder && (cycles_over && !no_cycle_limit || bytes_over && !no_byte_limit);
  wire halt = running && (stop || abort || over);

  assign running = state == RUNNING || state == TRIGGERED;
  assign has_stopped = state == STOPPING && stop_done;
  assign request = {halt, fire, error_rose_q && running, flush};

  sonde_timer #(
      .WIDTH(32),
      .LAST(0)
  ) u_cycles (
      .clk(clk),
      .restart(state != TRIGGERED),
      .step(1'b1),
      .limit(post_cycles),
      .tick(cycles_over)
  );

  sonde_timer #(
      .WIDTH(32 - BEAT_BITS),
      .LAST(0)
  ) u_bytes (
      .clk(clk),
      .restart(state != TRIGGERED),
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
    error_was_q <= error_in;
    trigger_was_q <= trigger_in;
    error_rose_q <= error_rises;
    fired_q <= triggers &
        {software_trigger, counter_trigger, error_rises, trigger_in && !trigger_was_q};
    trigger_out <= fire;
    ageing_q <= age != 0;

    if (start || state == RUNNING && !fire) trigger_time <= now;
    if (state == RUNNING) trigger_causes <= fired_q;
    if (clear || start) trigger_causes <= 0;

    if (start) state <= RUNNING;
    else if (halt) state <= STOPPING;
    else if (fire) state <= TRIGGERED;
    else if (has_stopped) state <= STOPPED;

    discard <= abort || discard && (state != STOPPED || flushing);

    if (rst) {state, trigger_causes, trigger_out, discard, ageing_q} <= 0;
  end

endmodule

`resetall
