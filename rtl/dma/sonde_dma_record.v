// Holds a job's fields, and sends its record: a head, the values and a tail, in 16-byte units.
`default_nettype none

module sonde_dma_record #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    // The job: see sonde_dma_engine
    input wire job_starts,
    input wire [INJECTION_FIFOS-1:0] job_fifo,
    input wire [2:0] job_fifo_index,
    input wire job_sample,
    // With job_starts, the fields of its injection packet or its sampler
    input wire job_clear,
    input wire [15:0] job_tag,
    input wire [$clog2(COUNTERS)-1:0] job_first,
    input wire [$clog2(COUNTERS):0] job_count,
    input wire [31:0] job_number,
    input wire [23:0] job_missed,
    // To sonde_counter_bank
    output reg [$clog2(COUNTERS)-1:0] snap_first,
    output reg [$clog2(COUNTERS):0] snap_count,
    output reg snap_clear,
    input wire snap_load,
    input wire snap_taken,
    input wire loaded,
    // The fields of format 2, from sonde_dma_changes
    input wire [15:0] order,
    input wire [4:0] era,
    input wire [31:0] changed,
    input wire [4:0] group,
    input wire all_groups,
    input wire replaced,
    input wire reconfigured,
    input wire resumed,
    input wire discarded,
    input wire [31:4] source,
    // The values, from sonde_dma_values
    input wire record_start,  // they are about to come
    input wire values_valid,
    output wire values_pop,
    input wire [AXI_DATA_WIDTH-1:0] values,
    // To sonde_bus_write
    output reg write_valid,
    input wire write_ready,
    output reg [AXI_DATA_WIDTH-1:0] write_data,
    output reg write_first,
    output reg write_last
);

  `include "sonde_format.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer UNIT_BEATS = 8 * SONDE_UNIT_BYTES / AXI_DATA_WIDTH;
  localparam integer SERIES = 2 * INJECTION_FIFOS;

  // ---- The fields

  reg [55:0] time_q;
  reg [31:0] number_q;
  reg [23:0] missed_q;
  reg [15:0] tag_q;
  reg [SERIES-1:0] untold_load_q;  // by series, samples above copies: its next record is LOADED
  reg after_load_q, before_snapshot_q;

  wire [SERIES-1:0]
      series = {{INJECTION_FIFOS{job_sample}}, {INJECTION_FIFOS{!job_sample}}} & {2{job_fifo}};
  wire [SERIES-1:0] untold_load = untold_load_q | {SERIES{loaded}};

  always @(posedge clk) begin
    if (job_starts) begin
      {snap_first, snap_count, snap_clear} <= {job_first, job_count, job_clear && !snap_load};
      {tag_q, number_q, missed_q} <= {job_tag, job_number, job_missed};
    end
    if (resumed) begin
      number_q[SONDE_COPY_TAIL_SEQUENCE_SOURCE_HI_LSB+:16] <= source[31:16];
      missed_q[SONDE_COPY_TAIL_LOAD_SOURCE_LO_LSB+:12] <= source[15:4];
      missed_q[SONDE_COPY_TAIL_LOAD_RESUMED_LSB] <= 1'b1;
      missed_q[SONDE_COPY_TAIL_LOAD_DISCARDED_LSB] <= discarded;
    end

    // The snapshot holds the events up to two cycles before it is taken: its time is the last one.
    before_snapshot_q <= job_starts || before_snapshot_q && !snap_taken;
    if (before_snapshot_q && !snap_taken) time_q <= now;

    untold_load_q <= untold_load;
    if (snap_taken) begin
      after_load_q <= |(untold_load & series);
      untold_load_q <= snap_load ? {SERIES{1'b1}} : untold_load & ~series;
    end
    if (rst) untold_load_q <= 0;
  end

  reg [31:0] flags_word, range_word, time_word, missed_word;
  always @* begin
    {flags_word, range_word, time_word, missed_word} = 0;
    flags_word[SONDE_RECORD_HEAD_FLAGS_MAGIC_LSB+:8] = SONDE_RECORD_HEAD_FLAGS_MAGIC;
    flags_word[SONDE_RECORD_HEAD_FLAGS_CLEARED_LSB] = snap_clear;
    flags_word[SONDE_RECORD_HEAD_FLAGS_LOADED_LSB] = after_load_q;
    flags_word[SONDE_RECORD_HEAD_FLAGS_SAMPLE_LSB] = job_sample;
    flags_word[SONDE_RECORD_HEAD_FLAGS_RECONFIGURED_LSB] = reconfigured;
    flags_word[SONDE_RECORD_HEAD_FLAGS_FIFO_LSB+:3] = job_fifo_index;
    flags_word[SONDE_RECORD_HEAD_FLAGS_REPLACED_LSB] = replaced;
    flags_word[SONDE_RECORD_HEAD_FLAGS_TAG_LSB+:16] = tag_q;
    range_word[SONDE_RECORD_HEAD_RANGE_FIRST_LSB+:INDEX_BITS] = snap_first;
    range_word[SONDE_RECORD_HEAD_RANGE_GROUP_LSB+:5] = group;
    range_word[SONDE_RECORD_HEAD_RANGE_ALL_GROUPS_LSB] = all_groups;
    range_word[SONDE_RECORD_HEAD_RANGE_COUNT_LSB+:INDEX_BITS+1] = snap_count;
    range_word[SONDE_RECORD_HEAD_RANGE_ERA_LSB+:5] = era;
    time_word[SONDE_RECORD_HEAD_TIME_HI_VALUE_LSB+:24] = time_q[55:32];
    time_word[SONDE_RECORD_HEAD_TIME_HI_ORDER_LO_LSB+:8] = order[7:0];
    missed_word[SONDE_RECORD_TAIL_MISSED_COUNT_LSB+:24] = missed_q;
    missed_word[SONDE_RECORD_TAIL_MISSED_ORDER_HI_LSB+:8] = order[15:8];
  end

  wire [127:0] head = {time_word, time_q[31:0], range_word, flags_word};
  wire [127:0] tail = {32'd0, changed, missed_word, number_q};  // sonde_bus_seal fills in the zero

  // ---- The beats

  reg [UNIT_BEATS-1:0] head_q, values_q, tail_q;  // one-hot: which beat of which unit is next
  reg [INDEX_BITS:0] left_q;  // values not yet sent

  wire [AXI_DATA_WIDTH-1:0] framing;

  wire advance = !write_valid || write_ready;
  wire in_values = values_q != 0;
  wire step = advance && (!in_values || values_valid);
  wire head_ends = head_q[UNIT_BEATS-1];
  wire unit_ends = values_q[UNIT_BEATS-1];
  wire last_unit = left_q <= 2;

  // The upper half of an odd record's last unit is padding.
  wire [127:0] unit_mask = {{64{left_q != 1}}, {64{1'b1}}};
  wire [AXI_DATA_WIDTH-1:0] values_mask;

  assign values_pop = advance && in_values;

  sonde_select #(
      .COUNT(2 * UNIT_BEATS),
      .WIDTH(AXI_DATA_WIDTH)
  ) u_framing (
      .select({tail_q, head_q}),
      .elements({tail, head}),
      .element(framing)
  );

  sonde_select #(
      .COUNT(UNIT_BEATS),
      .WIDTH(AXI_DATA_WIDTH)
  ) u_mask (
      .select(values_q),
      .elements(unit_mask),
      .element(values_mask)
  );

  always @(posedge clk) begin
    if (advance) begin
      write_valid <= head_q != 0 || in_values && values_valid || tail_q != 0;
      {write_first, write_last} <= {head_q[0], tail_q[UNIT_BEATS-1]};
      write_data <= values & values_mask | framing;
    end
    if (step) begin
      {head_q, values_q, tail_q} <= {head_q << 1, values_q << 1, tail_q << 1};
      head_q[0] <= record_start;
      values_q[0] <= head_ends || unit_ends && !last_unit;
      tail_q[0] <= unit_ends && last_unit;
      if (!in_values) left_q <= snap_count;
      else if (unit_ends) left_q <= left_q - 2;
    end
    if (rst) {write_valid, head_q, values_q, tail_q} <= 0;
  end

endmodule

`resetall
