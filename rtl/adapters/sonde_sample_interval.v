// Counts occurrences in intervals that vary at random about a period, so that a sampler cannot lock
// onto a loop. The mean interval is the period, and none is further than half a period from it.
`default_nettype none

module sonde_sample_interval #(
    // 8 to 24
    parameter integer PERIOD_BITS = 24
) (
    input wire aclk,
    input wire aresetn,
    // At least 1
    input wire [PERIOD_BITS-1:0] period,
    // Begins an interval. It must come before the first occurrence, and never with one.
    input wire restart,
    input wire occurs,
    // This occurrence is the last of its interval
    output wire ends
);
  // A maximal LFSR with a bit for the sign, and one for each bit of the widest offset. It steps once
  // an interval, so the intervals go through all its states, whatever the core does.
  localparam integer RANDOM_BITS = PERIOD_BITS <= 16 ? 15 : 23;
  localparam integer TAP = PERIOD_BITS <= 16 ? 14 : 18;
  localparam [22:0] SEED = 23'h2D_5A93;
  reg [RANDOM_BITS-1:0] random_q;
  wire negative = random_q[RANDOM_BITS-1];

  // The offset's magnitude is the LFSR's low bits: two fewer than the period has, but for periods
  // of 2 and 3, which get one. The sum negates it by inverting and adding 1.
  wire [PERIOD_BITS:0] magnitude;
  assign magnitude[0] = random_q[0] && period >= 2;
  assign magnitude[PERIOD_BITS-2+:3] = 3'd0;
  genvar i;
  generate
    for (i = 1; i < PERIOD_BITS - 2; i = i + 1) begin : g_magnitude
      assign magnitude[i] = random_q[i] && period[PERIOD_BITS-1:i+2] != 0;
    end
  endgenerate
  wire [PERIOD_BITS:0] length = {1'b0, period} + (magnitude ^ {PERIOD_BITS + 1{negative}}) +
      {{PERIOD_BITS{1'b0}}, negative};

  reg [PERIOD_BITS:0] left_q;
  assign ends = occurs && left_q == 1;

  always @(posedge aclk) begin
    if (restart || ends) begin
      left_q <= length;
      random_q <= {random_q[RANDOM_BITS-2:0], random_q[RANDOM_BITS-1] ^ random_q[TAP-1]};
    end else if (occurs) begin
      left_q <= left_q - 1'b1;
    end
    if (!aresetn) random_q <= SEED[RANDOM_BITS-1:0];
  end
endmodule

`resetall
