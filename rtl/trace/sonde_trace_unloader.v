// Reads closed buffers, in the order in which they closed, as packets: it puts the header in word
// 0, and zeroes the last beat from the end of the data on. All stages move together.
`default_nettype none

module sonde_trace_unloader #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer TRACE_BUFFERS = 16,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer CHANNEL_BITS = 4,
    parameter integer CLASS_BITS = 3,
    parameter integer WORD_BITS = 6,
    parameter integer LANES = 4,
    parameter integer POOL_WORDS = 1096,
    parameter integer MORE_BITS = 6
) (
    input wire clk,
    input wire rst,
    input wire closing,
    input wire [2:0] closing_reason,
    input wire [$clog2(TRACE_BUFFERS)-1:0] closing_buffer,
    output wire [$clog2(TRACE_BUFFERS)-1:0] closed_buffer,
    input wire [CHANNEL_BITS+CLASS_BITS-1:0] closed_category,
    input wire [WORD_BITS-1:0] closed_words,
    input wire [WORD_BITS-1:0] closed_events,
    output reg [TRACE_BUFFERS-1:0] unloaded,
    output wire pool_read,
    output wire [$clog2(POOL_WORDS/LANES)-1:0] pool_row,
    input wire [32*LANES-1:0] pool_data,
    output reg packet_valid,
    input wire packet_ready,
    output reg [AXI_DATA_WIDTH-1:0] packet_data,
    output reg packet_first,
    output reg packet_last,
    output reg [MORE_BITS-1:0] packet_more,
    output reg packet_report,
    output reg [WORD_BITS-1:0] packet_events  // zero but with the first beat
);

  `include "sonde_reason.vh"

  localparam integer BUFFER_BITS = $clog2(TRACE_BUFFERS);
  localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32;
  localparam integer BEAT_BITS = $clog2(BEAT_WORDS);
  localparam integer ADDR_BITS = $clog2(POOL_WORDS);
  localparam integer REPORT_ADDR = TRACE_BUFFERS << WORD_BITS;
  localparam integer REPORT_WORDS = 7 + 8 * TRACE_SOURCES;
  localparam [3:0] MAGIC = 4'hA;

  // ---- The next packet. It stays here until its header has been used.

  reg [BUFFER_BITS-1:0] buffer_q;
  reg [CHANNEL_BITS-1:0] channel_q;
  reg [CLASS_BITS-1:0] class_q;
  reg [WORD_BITS-1:0] events_q;
  reg [11:0] words_q;
  reg [2:0] reason_q;
  reg next_q, waiting_q, report_q;

  // ---- Stage 1 reads the pool, and stage 2 has the data.

  reg [ADDR_BITS-1:BEAT_BITS] addr1_q;
  reg [MORE_BITS-1:0] more1_q, more2_q;
  reg [BUFFER_BITS-1:0] buffer1_q;
  reg [BEAT_WORDS-1:0] keep1_q, keep2_q;
  reg valid1_q, first1_q, last1_q, report1_q, valid2_q, first2_q, last2_q, report2_q, upper2_q;

  wire [2:0] closed_reason;
  wire closed, unused_empty;
  wire advance = !packet_valid || packet_ready;
  wire refill = !next_q || advance && first2_q;
  wire start = waiting_q && (!valid1_q || last1_q);
  wire is_report = closed_reason == REPORT;
  wire [ADDR_BITS:0] first_word = report_q ? REPORT_ADDR[ADDR_BITS:0] :
      {{ADDR_BITS + 1 - BUFFER_BITS - WORD_BITS{1'b0}}, buffer_q, {WORD_BITS{1'b0}}};
  wire unused_bits = |{first_word, upper2_q};

  assign pool_read = advance;
  assign pool_row = addr1_q[ADDR_BITS-1:$clog2(LANES)];

  sonde_fifo #(
      .WIDTH(3 + BUFFER_BITS),
      .ENTRIES(TRACE_BUFFERS)  // and one more, the report, makes up for the next packet
  ) u_closed (
      .clk(clk),
      .rst(rst),
      .push(closing),
      .push_data({closing_reason, closing_buffer}),
      .pop(refill),
      .valid(closed),
      .data({closed_reason, closed_buffer}),
      .empty(unused_empty)
  );

  reg [AXI_DATA_WIDTH-1:0] beat;
  integer w;
  always @* begin
    for (w = 0; w < BEAT_WORDS; w = w + 1) begin
      beat[32*w+:32] = pool_data[32*((BEAT_WORDS==2&&upper2_q?2 : 0)+w)+:32];
      if (!keep2_q[w]) beat[32*w+:32] = 0;
    end
    if (first2_q) begin
      beat[31:0] = {MAGIC, 13'd0, reason_q, words_q};
      beat[16+:CHANNEL_BITS] = channel_q;
      beat[24+:CLASS_BITS] = class_q;
    end
  end

  always @(posedge clk) begin
    if (refill) begin
      {next_q, buffer_q, reason_q, report_q} <= {closed, closed_buffer, closed_reason, is_report};
      {class_q, channel_q, events_q} <= is_report ? 0 : {closed_category, closed_events};
      words_q <= is_report ? REPORT_WORDS[11:0] : {{12 - WORD_BITS{1'b0}}, closed_words};
    end
    waiting_q <= refill ? closed : waiting_q && !(advance && start);

    unloaded <= advance && valid1_q && last1_q && !report1_q ? 1 << buffer1_q : 0;
    if (advance) begin
      valid1_q <= start || valid1_q && !last1_q;
      first1_q <= start;
      if (!valid1_q || last1_q) begin
        addr1_q <= first_word[ADDR_BITS-1:BEAT_BITS];
        more1_q <= words_q[BEAT_BITS+:MORE_BITS];
        last1_q <= 1'b0;  // no packet fits in one beat
        keep1_q <= ~({BEAT_WORDS{1'b1}} << (words_q & BEAT_WORDS[11:0] - 1'b1));
        {buffer1_q, report1_q} <= {buffer_q, report_q};
      end else begin
        addr1_q <= addr1_q + 1'b1;
        more1_q <= more1_q - 1'b1;
        last1_q <= more1_q == 1;
      end

      {valid2_q, first2_q, last2_q, more2_q, report2_q} <= {
        valid1_q, first1_q, last1_q, more1_q, report1_q
      };
      keep2_q <= last1_q ? keep1_q : {BEAT_WORDS{1'b1}};
      upper2_q <= addr1_q[BEAT_BITS];

      {packet_valid, packet_first, packet_last} <= {valid2_q, first2_q, last2_q};
      {packet_data, packet_more, packet_report} <= {beat, more2_q, report2_q};
      packet_events <= first2_q ? events_q : {WORD_BITS{1'b0}};
    end

    if (rst)
      {next_q, waiting_q, unloaded, valid1_q, first1_q, valid2_q, first2_q, packet_valid} <= 0;
  end

endmodule

`resetall
