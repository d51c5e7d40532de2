// The bank's registers. Values, thresholds and flags are reached when the sweep comes by; the
// configuration has a copy in RAM, so that reading it needs no multiplexer over all counters.
`default_nettype none

module sonde_counter_regs #(
    parameter integer COUNTERS = 64,
    parameter integer EVENTS_PER_COUNTER = 4,
    parameter integer WORD_WIDTH = 64,
    parameter integer LINE_BITS = 2
) (
    input wire clk,
    input wire rst,
    input wire reg_start,
    input wire reg_write,
    input wire [16:2] reg_addr,
    input wire [31:0] reg_wdata,
    output reg reg_done,
    output reg reg_error,
    output reg [31:0] reg_rdata,
    output reg run,
    output reg configure,
    output wire [LINE_BITS-1:0] new_line,
    output reg [3:0] new_rule,
    output wire [$clog2(COUNTERS)-1:0] index,
    input wire wiping,
    input wire [$clog2(COUNTERS)-1:0] index4,
    output reg access,
    input wire [3:1] accessed,
    input wire [3:1] low,
    input wire [3:1] high,
    output wire loaded1,
    input wire [WORD_WIDTH-1:0] threshold2,
    input wire [WORD_WIDTH-1:0] sum3,
    output reg reg_clear3,
    output reg reg_load3,
    output reg reg_threshold3,
    output wire [WORD_WIDTH-1:0] reg_word3,
    output reg reg_flags4,
    input wire [31:0] flags_register4,
    output wire clear_alert,
    input wire alert,
    input wire [$clog2(COUNTERS)-1:0] alert_index
);

  `include "sonde_regs.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer BIT_32 = WORD_WIDTH - 32;
  localparam [2:0] SUM = 3'd1, HIGH = 3'd2, LOW = 3'd3, RISE = 3'd4, FALL = 3'd5;

  // ---- Decoding. These follow the address by a cycle, and `begin_q` waits for them.

  reg [31:0] staged_q;
  reg [3:0] config_step_q;
  reg waiting_q, begin_q;
  reg control_q, alert_q, value_q, threshold_q, config_q, flags_q, clear_q, spare_q;

  wire [4:2] word = reg_addr[4:2];
  wire upper = reg_addr[2];
  wire exists = reg_addr[16] && reg_addr[15:5] >> INDEX_BITS == 0;
  wire bad_line = reg_write && {28'd0, reg_wdata[7:4]} >= EVENTS_PER_COUNTER;

  wire stage = (value_q || threshold_q) && reg_write && !upper;
  wire swept = (value_q || threshold_q) && !stage || flags_q || clear_q;

  assign index = reg_addr[5+:INDEX_BITS];
  assign new_line = EVENTS_PER_COUNTER == 1 ? {LINE_BITS{1'b0}} : reg_wdata[4+:LINE_BITS];
  assign clear_alert = begin_q && alert_q && reg_write && reg_wdata[31];

  always @(posedge clk) begin
    control_q <= reg_addr == SONDE_COUNTER_CONTROL[16:2];
    alert_q <= reg_addr == SONDE_COUNTER_ALERT[16:2];
    value_q <= exists && word[4:3] == SONDE_COUNTER_VALUE_LO[4:3];
    threshold_q <= exists && word[4:3] == SONDE_COUNTER_THRESHOLD_LO[4:3];
    config_q <= exists && word == SONDE_COUNTER_CONFIG[4:2] && !bad_line;
    flags_q <= exists && word == SONDE_COUNTER_FLAGS[4:2];
    spare_q <= exists && &word && !reg_write;
    clear_q <= exists && word == SONDE_COUNTER_CLEAR[4:2];

    waiting_q <= (reg_start || waiting_q) && wiping;
    begin_q <= (reg_start || waiting_q) && !wiping;
    if (begin_q && control_q && reg_write) run <= reg_wdata[0];
    if (begin_q && stage) staged_q <= reg_wdata;
    if (rst) {waiting_q, begin_q, run, staged_q} <= 0;
  end

  // ---- CONFIG is applied twice. The first time, an edge mode stays off if its line is new.

  wire [LINE_BITS-1:0] old_line;
  wire [2:0] old_mode;
  wire [2:0] mode = reg_wdata[2:0];
  wire on_change = mode == RISE || mode == FALL;

  sonde_ram #(
      .WIDTH(LINE_BITS + 3),
      .DEPTH(COUNTERS)
  ) u_config (
      .clk(clk),
      .write(wiping || configure),
      .write_addr(wiping ? index4 : index),
      .write_data(wiping ? {LINE_BITS + 3{1'b0}} : {new_line, mode}),
      .read(begin_q),
      .read_addr(index),
      .read_data({old_line, old_mode})
  );

  always @(posedge clk) begin
    config_step_q <= {config_step_q[2:0], begin_q && config_q};
    configure <= reg_write && config_step_q[1:0] != 0;
    new_rule <= {
      mode == SUM,
      on_change,
      mode == LOW || mode == FALL,
      mode == SUM || mode == HIGH || mode == RISE
    };
    if (config_step_q[0] && on_change && old_line != new_line) new_rule <= 0;
    if (rst) {config_step_q, configure} <= 0;
  end

  // ---- Accesses through the sweep. Each answers from the stage that holds its data.

  reg read_threshold2_q, read_value3_q, read_flags4_q, wrote4_q;

  wire load = reg_write && value_q;
  wire clear = reg_write && clear_q && reg_wdata[0];
  wire [2:1] wanted = upper ? high[2:1] : low[2:1];
  wire finish3 = accessed[3] && high[3];

  assign loaded1 = accessed[1] && low[1] && (load || clear);

  wire [63:0] reg_value = {reg_wdata, staged_q};
  assign reg_word3 = low[3] ? reg_value[0+:WORD_WIDTH] : reg_value[63-:WORD_WIDTH];

  always @(posedge clk) begin
    access <= begin_q && swept || access && !finish3;
    read_threshold2_q <= accessed[1] && wanted[1] && threshold_q && !reg_write;
    read_value3_q <= accessed[2] && wanted[2] && value_q && !reg_write;
    reg_load3 <= accessed[2] && load;
    reg_clear3 <= accessed[2] && clear;
    reg_threshold3 <= accessed[2] && threshold_q && reg_write;
    reg_flags4 <= finish3 && flags_q && reg_write;
    read_flags4_q <= finish3 && flags_q && !reg_write;
    wrote4_q <= finish3 && (reg_write || clear_q);

    reg_done <= begin_q && !swept && !config_q || config_step_q[3] || read_threshold2_q ||
        read_value3_q || read_flags4_q || wrote4_q;
    reg_error <= begin_q && !(swept || stage || config_q || control_q || alert_q || spare_q);

    reg_rdata <= 0;
    (* parallel_case *)
    case (1'b1)
      begin_q && control_q: reg_rdata[0] <= run;
      begin_q && alert_q: {reg_rdata[31], reg_rdata[INDEX_BITS-1:0]} <= {alert, alert_index};
      config_step_q[3]: {reg_rdata[4+:LINE_BITS], reg_rdata[2:0]} <= {old_line, old_mode};
      read_threshold2_q: reg_rdata <= upper ? threshold2[BIT_32+:32] : threshold2[31:0];
      read_value3_q: reg_rdata <= upper ? sum3[BIT_32+:32] : sum3[31:0];
      read_flags4_q: reg_rdata <= flags_register4;
      default: ;
    endcase

    if (rst) begin
      {access, read_threshold2_q, read_value3_q, read_flags4_q, wrote4_q} <= 0;
      {reg_load3, reg_clear3, reg_threshold3, reg_flags4, reg_done, reg_error, reg_rdata} <= 0;
    end
  end

endmodule

`resetall
