// The counters' values and thresholds in RAM, and the adders that a sweep passes them through.
// A signal's digit is its stage in sonde_counter_sweep.
`default_nettype none

module sonde_counter_values #(
    parameter integer COUNTERS = 64,
    parameter integer WORD_WIDTH = 64,
    parameter integer LOW_BITS = 11
) (
    input wire clk,
    input wire wiping,
    input wire [$clog2(COUNTERS*64/WORD_WIDTH)-1:0] word0,
    input wire [$clog2(COUNTERS*64/WORD_WIDTH)-1:0] word1,
    input wire [$clog2(COUNTERS*64/WORD_WIDTH)-1:0] word3,
    input wire valid1,
    input wire valid3,
    input wire [3:1] low,
    input wire [LOW_BITS-1:0] captured1,
    output wire [WORD_WIDTH-1:0] threshold2,
    output reg [WORD_WIDTH-1:0] sum3,
    input wire clear3,
    input wire dma_load3,
    input wire [WORD_WIDTH-1:0] dma_word3,
    input wire reg_clear3,
    input wire reg_load3,
    input wire reg_threshold3,
    input wire [WORD_WIDTH-1:0] reg_word3,
    output reg crossed4,  // these three with the high word
    output reg wrapped4,
    output reg upper_changed4
);

  localparam integer WORDS = COUNTERS * 64 / WORD_WIDTH;
  localparam integer WORD_BITS = $clog2(WORDS);
  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer TOP = WORD_WIDTH - 1;
  localparam integer BIT_32 = WORD_WIDTH - 32;  // in the high word

  wire [WORD_WIDTH-1:0] read_value, read_not_threshold, value2, not_threshold2;
  wire [WORD_BITS-1:0] read_word = WORD_WIDTH == 64 ? word0 : word1;
  wire [LOW_BITS-1:0] seen1;
  reg [WORD_WIDTH-1:0] distance3_q;
  reg [LOW_BITS-1:0] delta2_q, delta3_q;
  reg value_top3_q, not_threshold_top3_q, old_bit32_q;

  // What replaces the sum, in order: a clear or load by the DMA, then one by software.
  wire zero3 = wiping || reg_clear3 || clear3 && !reg_load3;
  wire [WORD_WIDTH-1:0] not_reg_word3 = wiping ? {WORD_WIDTH{1'b1}} : ~reg_word3;
  wire [WORD_WIDTH-1:0] new_value3;

  sonde_select #(
      .COUNT(3),
      .WIDTH(WORD_WIDTH)
  ) u_new_value (
      .select({
        reg_load3, dma_load3 && !reg_load3 && !reg_clear3, !zero3 && !reg_load3 && !dma_load3
      }),
      .elements({~not_reg_word3, dma_word3, sum3}),
      .element(new_value3)
  );

  sonde_ram #(
      .WIDTH(WORD_WIDTH),
      .DEPTH(WORDS)
  ) u_values (
      .clk(clk),
      .write(valid3),
      .write_addr(word3),
      .write_data(new_value3),
      .read(1'b1),
      .read_addr(read_word),
      .read_data(read_value)
  );

  // Stored inverted, so that subtracting it needs no inverters.
  sonde_ram #(
      .WIDTH(WORD_WIDTH),
      .DEPTH(WORDS)
  ) u_thresholds (
      .clk(clk),
      .write(valid3 && wiping || reg_threshold3),
      .write_addr(word3),
      .write_data(not_reg_word3),
      .read(1'b1),
      .read_addr(read_word),
      .read_data(read_not_threshold)
  );

  // Each counter's low part at its last visit. With it, loads and clears are plain writes.
  sonde_ram #(
      .WIDTH(LOW_BITS),
      .DEPTH(COUNTERS)
  ) u_seen (
      .clk(clk),
      .write(valid1 && low[1]),
      .write_addr(word1[WORD_BITS-1-:INDEX_BITS]),
      .write_data(captured1),
      .read(1'b1),
      .read_addr(word0[WORD_BITS-1-:INDEX_BITS]),
      .read_data(seen1)
  );

  // A 32-bit adder is quick enough to follow a RAM. For a 64-bit one the RAM is read a stage early.
  generate
    if (WORD_WIDTH == 64) begin : g_early
      reg [2*WORD_WIDTH-1:0] read_q;
      always @(posedge clk) read_q <= {read_value, read_not_threshold};
      assign {value2, not_threshold2} = read_q;
    end else begin : g_direct
      assign {value2, not_threshold2} = {read_value, read_not_threshold};
    end
  endgenerate

  assign threshold2 = ~not_threshold2;

  // The adders' carries are worked out from their top bits a stage later, off the longest path.
  wire sum_carry3 = value_top3_q && !sum3[TOP];
  wire distance_carry3 = value_top3_q == not_threshold_top3_q ? value_top3_q : !distance3_q[TOP];

  // The distance is value - threshold. Counting reaches the threshold just when adding the
  // delta to it carries out of bit 63: the low bits carry, and all the others are ones.
  wire [LOW_BITS:0] reach3 = {1'b0, distance3_q[LOW_BITS-1:0]} + {1'b0, delta3_q};
  wire near3 = low[3] ? reach3[LOW_BITS] : crossed4 && &distance3_q[LOW_BITS-1:0];

  always @(posedge clk) begin
    delta2_q <= low[1] ? captured1 - seen1 : {LOW_BITS{1'b0}};

    sum3 <= value2 + {{WORD_WIDTH - LOW_BITS{1'b0}}, delta2_q} +
        {{WORD_WIDTH - 1{1'b0}}, !low[2] && sum_carry3};
    distance3_q <= value2 + not_threshold2 + {{WORD_WIDTH - 1{1'b0}}, low[2] || distance_carry3};
    {value_top3_q, not_threshold_top3_q} <= {value2[TOP], not_threshold2[TOP]};
    delta3_q <= delta2_q;
    old_bit32_q <= value2[BIT_32];

    crossed4 <= near3 && &distance3_q[WORD_WIDTH-1:LOW_BITS];
    wrapped4 <= sum_carry3;
    upper_changed4 <= sum3[BIT_32] != old_bit32_q || reg_load3 || dma_load3 ||
        zero3 && sum3[BIT_32+:32] != 0;
  end

endmodule

`resetall
