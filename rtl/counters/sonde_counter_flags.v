// Each counter's sticky flags, their enables and its generation, in RAM. Only a sweep writes them,
// so a write by software and a new crossing meet in one place, where the crossing wins. A signal's
// digit is its stage in sonde_counter_sweep; stage 5 keeps the RAM off the path to the alert.
`default_nettype none

module sonde_counter_flags #(
    parameter integer COUNTERS = 64
) (
    input wire clk,
    input wire rst,
    // From sonde_counter_sweep
    input wire wiping,
    input wire [$clog2(COUNTERS)-1:0] index3,
    input wire [$clog2(COUNTERS)-1:0] index4,
    input wire visit4,  // stage 4 holds a counter's last word
    // What the visit has found: see sonde_counter_values
    input wire crossed4,
    input wire wrapped4,
    input wire upper_changed4,
    // The counter's FLAGS register
    input wire reg_flags4,  // software writes it
    input wire [31:0] reg_wdata,
    output reg [31:0] flags_register4,  // what it reads
    // COUNTER_ALERT
    input wire clear_alert,
    output reg alert,
    output reg [$clog2(COUNTERS)-1:0] alert_index,
    output reg trigger  // a pulse for the trace
);

  `include "sonde_regs.vh"

  localparam integer GENERATION_BITS = SONDE_COUNTER_FLAGS_GENERATION_WIDTH;

  reg [$clog2(COUNTERS)-1:0] index5_q;
  reg alerting5_q;

  wire [GENERATION_BITS-1:0] old_generation;
  wire old_trigger_enable, old_irq_enable, old_wrap, old_threshold;
  wire unused_data = |reg_wdata;

  wire clear_threshold = reg_flags4 && reg_wdata[SONDE_COUNTER_FLAGS_THRESHOLD_LSB];
  wire clear_wrap = reg_flags4 && reg_wdata[SONDE_COUNTER_FLAGS_WRAP_LSB];
  wire threshold = crossed4 || old_threshold && !clear_threshold;
  wire wrap = wrapped4 || old_wrap && !clear_wrap;
  wire irq_enable = reg_flags4 ? reg_wdata[SONDE_COUNTER_FLAGS_IRQ_ENABLE_LSB] : old_irq_enable;
  wire trigger_enable = reg_flags4 ? reg_wdata[SONDE_COUNTER_FLAGS_TRIGGER_ENABLE_LSB] :
      old_trigger_enable;
  wire [GENERATION_BITS-1:0]
      generation = old_generation + {{GENERATION_BITS - 1{1'b0}}, upper_changed4};

  always @* begin
    flags_register4 = 0;
    flags_register4[SONDE_COUNTER_FLAGS_THRESHOLD_LSB] = old_threshold || crossed4;
    flags_register4[SONDE_COUNTER_FLAGS_WRAP_LSB] = old_wrap || wrapped4;
    flags_register4[SONDE_COUNTER_FLAGS_IRQ_ENABLE_LSB] = old_irq_enable;
    flags_register4[SONDE_COUNTER_FLAGS_TRIGGER_ENABLE_LSB] = old_trigger_enable;
    flags_register4[SONDE_COUNTER_FLAGS_GENERATION_LSB+:GENERATION_BITS] = old_generation;
  end

  sonde_ram #(
      .WIDTH(GENERATION_BITS + 4),
      .DEPTH(COUNTERS)
  ) u_flags (
      .clk(clk),
      .write(visit4),
      .write_addr(index4),
      .write_data(wiping ? {GENERATION_BITS + 4{1'b0}} : {generation, trigger_enable, irq_enable,
                                                          wrap, threshold}),
      .read(1'b1),
      .read_addr(index3),
      .read_data({old_generation, old_trigger_enable, old_irq_enable, old_wrap, old_threshold})
  );

  always @(posedge clk) begin
    trigger <= visit4 && !wiping && old_trigger_enable && (crossed4 || wrapped4);
    alerting5_q <= visit4 && !wiping && irq_enable && (threshold || wrap);
    index5_q <= index4;
    alert <= alerting5_q || alert && !clear_alert;
    if (alerting5_q) alert_index <= index5_q;
    if (rst) {trigger, alerting5_q, alert, alert_index} <= 0;
  end

endmodule

`resetall
