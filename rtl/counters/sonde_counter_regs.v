// The bank's registers. Values, thresholds and flags are reached when the sweep comes by; the
// configuration has a copy in RAM, so that reading it needs no multiplexer over all counters.
// A signal's digit is its stage in sonde_counter_sweep.
`default_nettype none

module sonde_counter_regs #(
    parameter integer COUNTERS = 64,
    parameter integer EVENTS_PER_COUNTER = 4,
    parameter integer WORD_WIDTH = 64,
    parameter integer LINE_BITS = 2,
    parameter integer PLAIN_COUNTERS = 0
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [16:2] reg_addr,
    input wire [31:0] reg_wdata,
    output reg reg_done,
    output reg reg_error,
    output reg [31:0] reg_rdata,
    output wire [$clog2(COUNTERS)-1:0] index,  // the counter that it names
    output reg run,  // COUNTER_CONTROL.RUN
    // To sonde_counter_inputs
    output reg configure,
    output wire [LINE_BITS-1:0] new_line,
    output wire [2:0] new_mode,
    output wire line_changes,
    output wire [2:0] last_mode,
    // To sonde_counter_sweep
    input wire wiping,
    input wire [$clog2(COUNTERS)-1:0] index4,
    output reg access,
    input wire [3:1] accessed,
    input wire [3:1] low_word,
    input wire [3:1] high_word,
    // To sonde_counter_values
    input wire [WORD_WIDTH-1:0] threshold2,
    input wire [WORD_WIDTH-1:0] sum3,
    output reg reg_clear3,
    output reg reg_load3,
    output reg reg_threshold3,
    output wire [WORD_WIDTH-1:0] reg_word3,
    // To sonde_counter_flags
    output reg reg_flags4,
    input wire [31:0] flags_register4,
    output wire clear_alert,
    input wire alert,
    input wire [$clog2(COUNTERS)-1:0] alert_index,
    // Pulses for the DMA's records: see sonde_counter_bank
    output wire loaded,
    output reg reg_cleared,
    output reg reg_loaded,
    output reg reg_configured,
    input wire dma_loading  // the DMA may be changing a counter in the next cycle
);

  `include "sonde_regs.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam PLAIN = PLAIN_COUNTERS != 0;
  localparam integer BIT_32 = WORD_WIDTH - 32;  // in the high word

  // ---- Decoding. The names of the registers follow the address by a cycle, as does `start_q`.

  reg [31:0] staged_q;  // the latest write to a _LO register
  reg deferred_q;  // an access waits until the RAMs are zeroed
  reg start_q;
  reg is_control_q, is_alert_q;
  reg is_value_q, is_threshold_q, is_config_q, is_flags_q, is_clear_q;
  reg is_empty_q;  // it reads 0, and ignores a write

  wire [4:2] word = reg_addr[4:2];
  wire upper = reg_addr[2];
  wire exists = reg_addr[16] && reg_addr[15:5] >> INDEX_BITS == 0;
  wire [3:0] line = reg_wdata[SONDE_COUNTER_CONFIG_LINE_LSB+:SONDE_COUNTER_CONFIG_LINE_WIDTH];
  wire [2:0] mode = reg_wdata[SONDE_COUNTER_CONFIG_MODE_LSB+:SONDE_COUNTER_CONFIG_MODE_WIDTH];
  wire bad_line = reg_write && {28'd0, line} >= EVENTS_PER_COUNTER;
  wire bad_mode = reg_write && PLAIN && mode > SONDE_COUNTER_MODE_HIGH;
  wire names_value = exists && word[4:3] == SONDE_COUNTER_VALUE_LO[4:3];
  wire names_threshold = exists && word[4:3] == SONDE_COUNTER_THRESHOLD_LO[4:3];
  wire names_flags = exists && word == SONDE_COUNTER_FLAGS[4:2];
  wire names_other_half = exists && word == {SONDE_COUNTER_CLEAR[4:3], 1'b1} && !reg_write;
  wire removed = PLAIN && (names_value && reg_write || names_threshold || names_flags);

  wire stages = !PLAIN && (is_value_q || is_threshold_q) && reg_write && !upper;
  wire needs_sweep = (is_value_q || is_threshold_q) && !stages || is_flags_q || is_clear_q;
  wire answers_at_once = !needs_sweep && !is_config_q;
  wire known = stages || is_control_q || is_alert_q || is_empty_q;  // of those that do
  wire write_now = start_q && reg_write;

  assign index = reg_addr[5+:INDEX_BITS];
  assign clear_alert = write_now && is_alert_q && reg_wdata[SONDE_COUNTER_ALERT_PENDING_LSB];

  always @(posedge clk) begin
    is_control_q <= reg_addr == SONDE_COUNTER_CONTROL[16:2];
    is_alert_q <= reg_addr == SONDE_COUNTER_ALERT[16:2];
    is_value_q <= names_value && !removed;
    is_threshold_q <= names_threshold && !PLAIN;
    is_config_q <= exists && word == SONDE_COUNTER_CONFIG[4:2] && !bad_line && !bad_mode;
    is_flags_q <= names_flags && !PLAIN;
    is_clear_q <= exists && word == SONDE_COUNTER_CLEAR[4:2];
    is_empty_q <= names_other_half || removed;

    deferred_q <= (reg_start || deferred_q) && wiping;
    start_q <= (reg_start || deferred_q) && !wiping;
    if (write_now && is_control_q) run <= reg_wdata[SONDE_COUNTER_CONTROL_RUN_LSB];
    if (start_q && stages) staged_q <= reg_wdata;
    if (rst) {deferred_q, start_q, run, staged_q} <= 0;
  end

  // ---- CONFIG is applied twice. The first time, an edge mode looks back at the old setting's level.
  // The answer waits until the new setting counts.

  reg [3:0] config_step_q;  // one-hot: cycles since the access started
  reg reconfigures_q;

  wire [LINE_BITS-1:0] old_line;
  wire [2:0] old_mode;

  // The bank reports one change a cycle, so this one waits for a load to pass.
  wire reconfigures = reg_write && old_mode != SONDE_COUNTER_MODE_OFF &&
      {old_line, old_mode} != {new_line, new_mode};
  wire config_waits = config_step_q[3] && reconfigures_q && dma_loading;
  wire config_done = config_step_q[3] && !config_waits;

  assign new_line = EVENTS_PER_COUNTER == 1 ? {LINE_BITS{1'b0}} : line[LINE_BITS-1:0];
  assign new_mode = PLAIN ? {1'b0, mode[1:0]} : mode;
  assign line_changes = config_step_q[0] && old_line != new_line;
  assign last_mode = config_step_q[0] ? old_mode : new_mode;

  sonde_ram #(
      .WIDTH(LINE_BITS + 3),
      .DEPTH(COUNTERS)
  ) u_config (
      .clk(clk),
      .write(wiping || configure),
      .write_addr(wiping ? index4 : index),
      .write_data(wiping ? {LINE_BITS + 3{1'b0}} : {new_line, new_mode}),
      .read(start_q),
      .read_addr(index),
      .read_data({old_line, old_mode})
  );

  always @(posedge clk) begin
    config_step_q <= {config_step_q[2:0], start_q && is_config_q};
    if (config_waits) config_step_q[3] <= 1'b1;
    configure <= reg_write && config_step_q[1:0] != 0;
    reconfigures_q <= reconfigures;
    reg_configured <= config_done && reconfigures_q;
    if (rst) {config_step_q, configure, reg_configured} <= 0;
  end

  // ---- Accesses through the sweep. Each answers from the stage that holds its data.

  reg read_threshold2_q, read_value3_q, read_flags4_q, other_done4_q;

  wire loads = reg_write && is_value_q && !PLAIN;
  wire clears = reg_write && is_clear_q && reg_wdata[SONDE_COUNTER_CLEAR_CLEAR_LSB];
  wire [2:1] has_read_half = reg_write ? 2'd0 : upper ? high_word[2:1] : low_word[2:1];
  wire last_word3 = accessed[3] && high_word[3];
  wire sweep_done = read_threshold2_q || read_value3_q || read_flags4_q || other_done4_q;
  wire [63:0] reg_value = {reg_wdata, staged_q};

  assign loaded = accessed[1] && low_word[1] && (loads || clears);
  assign reg_word3 = low_word[3] ? reg_value[0+:WORD_WIDTH] : reg_value[63-:WORD_WIDTH];

  always @(posedge clk) begin
    access <= start_q && needs_sweep || access && !last_word3;
    read_threshold2_q <= accessed[1] && has_read_half[1] && is_threshold_q;
    read_value3_q <= accessed[2] && has_read_half[2] && is_value_q;
    {reg_loaded, reg_cleared} <= {accessed[1] && loads, accessed[1] && clears};
    {reg_load3, reg_clear3} <= {reg_loaded, reg_cleared};
    reg_threshold3 <= accessed[2] && is_threshold_q && reg_write;
    reg_flags4 <= last_word3 && is_flags_q && reg_write;
    read_flags4_q <= last_word3 && is_flags_q && !reg_write;
    other_done4_q <= last_word3 && (reg_write || is_clear_q);
    if (rst) begin
      {access, read_threshold2_q, read_value3_q, read_flags4_q, other_done4_q} <= 0;
      {reg_loaded, reg_cleared, reg_load3, reg_clear3, reg_threshold3, reg_flags4} <= 0;
    end
  end

  // ---- The answer

  always @(posedge clk) begin
    reg_done <= start_q && answers_at_once || config_done || sweep_done;
    reg_error <= start_q && answers_at_once && !known;

    reg_rdata <= 0;
    (* parallel_case *)
    case (1'b1)
      start_q && is_control_q: reg_rdata[SONDE_COUNTER_CONTROL_RUN_LSB] <= run;
      start_q && is_alert_q: begin
        reg_rdata[SONDE_COUNTER_ALERT_PENDING_LSB] <= alert;
        reg_rdata[SONDE_COUNTER_ALERT_INDEX_LSB+:INDEX_BITS] <= alert_index;
      end
      config_done: begin
        reg_rdata[SONDE_COUNTER_CONFIG_LINE_LSB+:LINE_BITS] <= old_line;
        reg_rdata[SONDE_COUNTER_CONFIG_MODE_LSB+:SONDE_COUNTER_CONFIG_MODE_WIDTH] <= old_mode;
      end
      read_threshold2_q: reg_rdata <= upper ? threshold2[BIT_32+:32] : threshold2[31:0];
      read_value3_q: reg_rdata <= upper ? sum3[BIT_32+:32] : sum3[31:0];
      read_flags4_q: reg_rdata <= flags_register4;
      default: ;
    endcase
    if (rst) {reg_done, reg_error, reg_rdata} <= 0;
  end

endmodule

`resetall
