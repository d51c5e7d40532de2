// The counters' values and thresholds in RAM, and the adders that a sweep passes them through.
// A signal's digit is its stage in sonde_counter_sweep.
`default_nettype none

module sonde_counter_values #(
    parameter integer COUNTERS = 64,
    parameter integer WORD_WIDTH = 64,
    parameter integer LOW_BITS = 11,
    parameter integer PLAIN_COUNTERS = 0  // 1 removes the thresholds
) (
    input wire clk,
    // What the stages hold: see sonde_counter_sweep
    input wire wiping,
    input wire [$clog2(COUNTERS*64/WORD_WIDTH)-1:0] word0,
    input wire [$clog2(COUNTERS*64/WORD_WIDTH)-1:0] word1,
    input wire [$clog2(COUNTERS*64/WORD_WIDTH)-1:0] word3,
    input wire valid1,
    input wire valid3,
    input wire [3:1] low_word,
    input wire [LOW_BITS-1:0] captured1,  // the counter's low part, from sonde_chain
    // The words that pass
    output wire [WORD_WIDTH-1:0] threshold2,
    output reg [WORD_WIDTH-1:0] sum3,  // the value as of the capture
    // The DMA replaces that value with zero, or with its word
    input wire dma_clear3,
    input wire dma_load3,
    input wire [WORD_WIDTH-1:0] dma_word3,
    // Software does, after the DMA; or its word becomes the threshold
    input wire reg_clear3,
    input wire reg_load3,
    input wire reg_threshold3,
    input wire [WORD_WIDTH-1:0] reg_word3,
    // With the high word, for sonde_counter_flags
    output reg crossed4,  // counting has reached the threshold
    output reg wrapped4,  // it has passed 2^64 - 1
    output reg upper_changed4  // bits 63:32 have changed, or were loaded
);

  localparam integer WORDS = COUNTERS * 64 / WORD_WIDTH;
  localparam integer WORD_BITS = $clog2(WORDS);
  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer SEEN_DEPTH = COUNTERS < 16 ? 16 : COUNTERS;  // fewer become flip-flops
  localparam integer TOP = WORD_WIDTH - 1;
  localparam integer BIT_32 = WORD_WIDTH - 32;  // in the high word

  // ---- Stage 1: what the low part has gained since the last visit. Keeping the low part of that
  // visit, in place of zeroing it, makes loads and clears plain writes.

  reg [LOW_BITS-1:0] gain2_q;
  wire [LOW_BITS-1:0] seen1;
  wire [31:0] index0 = {{32 - INDEX_BITS{1'b0}}, word0[WORD_BITS-1-:INDEX_BITS]};
  wire [31:0] index1 = {{32 - INDEX_BITS{1'b0}}, word1[WORD_BITS-1-:INDEX_BITS]};
  wire unused_bits = |{index0, index1};

  sonde_ram #(
      .WIDTH(LOW_BITS),
      .DEPTH(SEEN_DEPTH)
  ) u_seen (
      .clk(clk),
      .write(valid1 && low_word[1]),
      .write_addr(index1[$clog2(SEEN_DEPTH)-1:0]),
      .write_data(captured1),
      .read(1'b1),
      .read_addr(index0[$clog2(SEEN_DEPTH)-1:0]),
      .read_data(seen1)
  );

  always @(posedge clk) gain2_q <= low_word[1] ? captured1 - seen1 : {LOW_BITS{1'b0}};

  // ---- Stage 2: the sum, and the distance, which is the old value less the threshold

  wire [WORD_WIDTH-1:0] read_value, read_not_threshold, value2, not_threshold2;
  wire [WORD_BITS-1:0] read_word = WORD_WIDTH == 64 ? word0 : word1;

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

  reg [WORD_WIDTH-1:0] distance3_q;
  reg [LOW_BITS-1:0] gain3_q;
  reg value_top3_q, not_threshold_top3_q, old_bit32_q;

  // The adders' carries are worked out from their top bits a stage later, off the longest path.
  wire sum_carry3 = value_top3_q && !sum3[TOP];
  wire distance_carry3 = value_top3_q == not_threshold_top3_q ? value_top3_q : !distance3_q[TOP];

  // A high word takes its low word's carry. Subtracting is adding the inverse and 1.
  wire [WORD_WIDTH-1:0] sum_carry2 = {{TOP{1'b0}}, !low_word[2] && sum_carry3};
  wire [WORD_WIDTH-1:0] distance_carry2 = {{TOP{1'b0}}, low_word[2] || distance_carry3};

  assign threshold2 = ~not_threshold2;

  always @(posedge clk) begin
    sum3 <= value2 + {{WORD_WIDTH - LOW_BITS{1'b0}}, gain2_q} + sum_carry2;
    distance3_q <= value2 + not_threshold2 + distance_carry2;
    {value_top3_q, not_threshold_top3_q} <= {value2[TOP], not_threshold2[TOP]};
    {gain3_q, old_bit32_q} <= {gain2_q, value2[BIT_32]};
  end

  // ---- Stage 3: the sum goes back, unless something replaces it

  wire zero3 = wiping || reg_clear3 || dma_clear3 && !reg_load3;
  wire dma_wins3 = dma_load3 && !reg_load3 && !reg_clear3;
  wire keep_sum3 = !zero3 && !reg_load3 && !dma_load3;
  wire [WORD_WIDTH-1:0] not_reg_word3 = wiping ? {WORD_WIDTH{1'b1}} : ~reg_word3;
  wire [WORD_WIDTH-1:0] new_value3;

  sonde_select #(
      .COUNT(3),
      .WIDTH(WORD_WIDTH)
  ) u_new_value (
      .select({reg_load3, dma_wins3, keep_sum3}),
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

  generate
    if (PLAIN_COUNTERS != 0) begin : g_no_thresholds
      wire unused_write = reg_threshold3;

      assign read_not_threshold = ~{WORD_WIDTH{1'b0}};
    end else begin : g_thresholds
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
    end
  endgenerate

  // Counting reaches the threshold just when adding the gain to the distance carries out of bit 63:
  // the low bits carry, and all the others are ones. A high word goes on from its low word's result.
  wire [LOW_BITS:0] low_reach3 = {1'b0, distance3_q[LOW_BITS-1:0]} + {1'b0, gain3_q};
  wire
      low_bits_carry3 = low_word[3] ? low_reach3[LOW_BITS] : crossed4 && &distance3_q[LOW_BITS-1:0];

  // A gain is too small to change the upper word without changing its lowest bit.
  wire counted_upper3 = sum3[BIT_32] != old_bit32_q;
  wire zeroed_upper3 = zero3 && sum3[BIT_32+:32] != 0;

  always @(posedge clk) begin
    crossed4 <= low_bits_carry3 && &distance3_q[TOP:LOW_BITS];
    wrapped4 <= sum_carry3;
    upper_changed4 <= counted_upper3 || zeroed_upper3 || reg_load3 || dma_load3;
  end

endmodule

`resetall
