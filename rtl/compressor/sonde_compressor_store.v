// Keeps compressed packets until each is whole, since a burst must name its length first, and then
// sends them as beats. Each lane of a beat has a queue of its own, and every packet starts in lane
// 0, so padding is never stored. The queues hold two buffers, and a packet takes 9/8 of one at most.
`default_nettype none

module sonde_compressor_store #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer WORD_BITS = 6,
    parameter integer MORE_BITS = 7
) (
    input wire clk,
    input wire rst,
    // From sonde_compressor_joiner
    output wire room,
    input wire joined_valid,
    input wire [31:0] joined_word,
    input wire joined_end,
    // Beats, as at the ports of sonde_compressor
    output reg stored_valid,
    input wire stored_ready,
    output reg [AXI_DATA_WIDTH-1:0] stored_data,
    output reg stored_first,
    output wire stored_last,
    output reg [MORE_BITS-1:0] stored_more,
    output wire [WORD_BITS-1:0] stored_events,
    output wire empty
);

  `include "sonde_format.vh"

  localparam integer LANES = AXI_DATA_WIDTH / 32;
  localparam integer LANE_BITS = $clog2(LANES);
  localparam integer ROW_BITS = WORD_BITS + 1 - LANE_BITS;
  localparam [WORD_BITS:0] LANE_MASK = LANES[WORD_BITS:0] - 1'b1;

  reg [WORD_BITS:0] words_q;  // of the packet that is coming in
  reg [ROW_BITS:0] rows_q;  // words in lane 0, which is never behind another

  wire [AXI_DATA_WIDTH-1:0] heads;
  wire [LANES-1:0] push, has_word, unused_valid;
  wire [LANES:0] unused_empty;
  wire [WORD_BITS:0] length;
  wire [WORD_BITS:0] words_d = words_q + {{WORD_BITS{1'b0}}, joined_valid};
  wire length_valid;
  wire send = stored_valid && stored_ready;
  wire row_sent = send && has_word[0];

  assign room = !rows_q[ROW_BITS];
  assign empty = rows_q == 0 && !stored_valid;
  assign stored_last = stored_more == 0;
  assign stored_events = stored_first ? heads[SONDE_PACKET_WORDS_LSB+:WORD_BITS] : 0;

  genvar l;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : g_lane
      assign push[l] = joined_valid && (words_q & LANE_MASK) == l;
      assign has_word[l] = !stored_last || (length & LANE_MASK) > l;

      sonde_fifo #(
          .WIDTH(32),
          .ENTRIES(1 << ROW_BITS)
      ) u_words (
          .clk(clk),
          .rst(rst),
          .push(push[l]),
          .push_data(joined_word),
          .pop(send && has_word[l]),
          .valid(unused_valid[l]),
          .data(heads[32*l+:32]),
          .empty(unused_empty[l])
      );
    end
  endgenerate

  sonde_fifo #(
      .WIDTH(WORD_BITS + 1),
      .ENTRIES(1 << ROW_BITS)
  ) u_lengths (
      .clk(clk),
      .rst(rst),
      .push(joined_end),
      .push_data(words_d),
      .pop(send && stored_last),
      .valid(length_valid),
      .data(length),
      .empty(unused_empty[LANES])
  );

  integer w;
  always @* begin
    for (w = 0; w < LANES; w = w + 1) stored_data[32*w+:32] = has_word[w] ? heads[32*w+:32] : 0;
    if (stored_first) stored_data[SONDE_PACKET_WORDS_LSB+:WORD_BITS+1] = length;
  end

  always @(posedge clk) begin
    words_q <= joined_end ? 0 : words_d;
    if (push[0] != row_sent) rows_q <= row_sent ? rows_q - 1'b1 : rows_q + 1'b1;

    if (!stored_valid) begin
      stored_valid <= length_valid;
      stored_first <= 1'b1;
      stored_more <= 0;
      stored_more[ROW_BITS-1:0] <= length[WORD_BITS:LANE_BITS];
    end else if (stored_ready) begin
      stored_valid <= !stored_last;
      stored_first <= 1'b0;
      stored_more <= stored_more - 1'b1;
    end

    if (rst) {words_q, rows_q, stored_valid} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* queues_never_overflow : assert (rows_q <= 1 << ROW_BITS);
`endif

endmodule

`resetall
