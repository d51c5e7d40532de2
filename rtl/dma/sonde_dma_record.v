// Holds a job's fields, and sends its record: a header, the values and a trailer, in 16-byte units.
`default_nettype none

module sonde_dma_record #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    input wire fresh,
    input wire [INJECTION_FIFOS-1:0] job_fifo,
    input wire [2:0] fifo_index,
    input wire job_sample,
    input wire job_clear,
    input wire [15:0] job_tag,
    input wire [$clog2(COUNTERS)-1:0] job_first,
    input wire [$clog2(COUNTERS):0] job_count,
    input wire [31:0] job_number,
    input wire [23:0] job_missed,
    output reg [$clog2(COUNTERS)-1:0] snap_first,
    output reg [$clog2(COUNTERS):0] snap_count,
    output reg snap_clear,
    input wire snap_load,
    input wire snap_taken,
    input wire loaded,
    input wire record_start,
    input wire values_valid,
    output wire values_pop,
    input wire [AXI_DATA_WIDTH-1:0] values,
    output reg write_valid,
    input wire write_ready,
    output reg [AXI_DATA_WIDTH-1:0] write_data,
    output reg write_first,
    output reg write_last
);

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer UNIT_BEATS = 128 / AXI_DATA_WIDTH;
  localparam [7:0] MAGIC = 8'hC5;

  // ---- The fields

  reg [55:0] time_q;
  reg [31:0] number_q;
  reg [23:0] missed_q;
  reg [15:0] tag_q;
  reg [2*INJECTION_FIFOS-1:0] unseen_load_q;  // by series: samples above copies
  reg after_load_q, timing_q;

  wire [2*INJECTION_FIFOS-1:0]
      series = {{INJECTION_FIFOS{job_sample}}, {INJECTION_FIFOS{!job_sample}}} & {2{job_fifo}};
  wire [2*INJECTION_FIFOS-1:0] unseen_load = unseen_load_q | {2 * INJECTION_FIFOS{loaded}};

  always @(posedge clk) begin
    if (fresh) begin
      {snap_first, snap_count, snap_clear} <= {job_first, job_count, job_clear && !snap_load};
      {tag_q, number_q, missed_q} <= {job_tag, job_number, job_missed};
    end
    // The snapshot holds the events up to two cycles before it is taken: its time is the last one.
    timing_q <= fresh || timing_q && !snap_taken;
    if (timing_q && !snap_taken) time_q <= now;
    unseen_load_q <= unseen_load;
    if (snap_taken) begin
      after_load_q <= |(unseen_load & series);
      unseen_load_q <= snap_load ? {2 * INJECTION_FIFOS{1'b1}} : unseen_load & ~series;
    end
    if (rst) unseen_load_q <= 0;
  end

  wire [127:0] header = {
    8'd0,
    time_q,
    {15 - INDEX_BITS{1'b0}},
    snap_count,
    {16 - INDEX_BITS{1'b0}},
    snap_first,
    tag_q,
    1'b0,
    fifo_index,
    1'b0,
    job_sample,
    after_load_q,
    snap_clear,
    MAGIC
  };
  wire [127:0] trailer = {72'd0, missed_q, number_q};

  // ---- The beats

  reg [UNIT_BEATS-1:0] header_q, trailer_q, values_q;  // one-hot: which beat of which unit is next
  reg [INDEX_BITS:0] left_q;  // values not yet sent

  wire [AXI_DATA_WIDTH-1:0] framing;

  wire advance = !write_valid || write_ready;
  wire in_values = values_q != 0;
  wire step = advance && (!in_values || values_valid);
  wire last_unit = left_q <= 2;

  assign values_pop = advance && in_values;

  sonde_select #(
      .COUNT(2 * UNIT_BEATS),
      .WIDTH(AXI_DATA_WIDTH)
  ) u_framing (
      .select({trailer_q, header_q}),
      .elements({trailer, header}),
      .element(framing)
  );

  always @(posedge clk) begin
    if (advance) begin
      write_valid <= header_q != 0 || in_values && values_valid || trailer_q != 0;
      write_last <= trailer_q[UNIT_BEATS-1];
      write_first <= header_q[0];
      write_data <= in_values ? values : framing;
    end
    if (step) begin
      header_q <= header_q << 1;
      values_q <= values_q << 1;
      trailer_q <= trailer_q << 1;
      header_q[0] <= record_start;
      values_q[0] <= header_q[UNIT_BEATS-1] || values_q[UNIT_BEATS-1] && !last_unit;
      trailer_q[0] <= values_q[UNIT_BEATS-1] && last_unit;
      if (!in_values) left_q <= snap_count;
      else if (values_q[UNIT_BEATS-1]) left_q <= left_q - 2;
    end
    if (rst) {write_valid, header_q, values_q, trailer_q} <= 0;
  end

endmodule

`resetall
