// Reads closed buffers and the report, in the order in which they closed, as trace packets. It puts
// the header in word 0, and zeroes the last beat from the end of the data on, where the memory port
// then puts the checksum.
//
//   next     describes the next trace packet, and stays until stage 2 has used its header
//   stage 1  reads the pool
//   stage 2  has the pool's data, and makes a beat of it
//   packet_* is that beat, or holds it where OUTPUT_DELAY asks for a third stage
//
// The stages move together. Since `next` is filled ahead, trace packets follow with no gap.
`default_nettype none

module sonde_trace_unloader #(
    parameter integer TRACE_BUFFERS = 16,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer CHANNEL_BITS = 4,
    parameter integer CLASS_BITS = 3,
    parameter integer WORD_BITS = 6,  // of a word's place in a buffer
    parameter integer POOL_WORDS = 1168,
    parameter integer REPORT_ADDR = 1024,  // in the pool
    parameter integer REPORT_WORDS = 71,  // as in its header
    parameter integer MORE_BITS = 6,
    parameter integer OUTPUT_DELAY = 1  // 0 or 1
) (
    input wire clk,
    input wire rst,
    // As on sonde_trace_packer, sonde_trace_report and sonde_trace_pool
    input wire composing,
    input wire closing,
    input wire [2:0] closing_reason,
    input wire [$clog2(TRACE_BUFFERS)-1:0] closing_buffer,
    input wire pool_lent,  // to sonde_trace_final, which overwrites `pool_data`
    input wire may_be_lent,  // at some time
    output wire pool_read,
    output wire [$clog2(POOL_WORDS)-1:$clog2(AXI_DATA_WIDTH/32)] pool_addr,
    input wire [AXI_DATA_WIDTH-1:0] pool_data,
    // As on sonde_trace_packer
    output wire [$clog2(TRACE_BUFFERS)-1:0] closed_buffer,
    input wire [CHANNEL_BITS+CLASS_BITS-1:0] closed_category,
    input wire [WORD_BITS-1:0] closed_words,
    input wire [WORD_BITS-1:0] closed_events,
    output wire [TRACE_BUFFERS-1:0] unloaded,
    // The beats of the trace packets. Each stands until taken. Only a loan makes a gap in one
    output wire packet_valid,
    input wire packet_ready,
    output wire [AXI_DATA_WIDTH-1:0] packet_data,
    output wire packet_first,  // it holds the header
    output wire packet_last,  // its top word is zero, for the checksum
    output wire [MORE_BITS-1:0] packet_more,  // beats that follow in this trace packet
    output wire packet_report,  // the trace packet is a report
    output wire [WORD_BITS-1:0] packet_events  // that it holds; zero but with the first beat
);

  `include "sonde_format.vh"

  localparam integer BUFFER_BITS = $clog2(TRACE_BUFFERS);
  localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32;
  localparam integer BEAT_BITS = $clog2(BEAT_WORDS);
  localparam integer ADDR_BITS = $clog2(POOL_WORDS);
  localparam integer DETAIL_BITS = CLASS_BITS + CHANNEL_BITS + WORD_BITS;
  localparam [BEAT_WORDS-1:0] ALL_WORDS = {BEAT_WORDS{1'b1}};

  reg [BUFFER_BITS-1:0] buffer_q;
  reg [CHANNEL_BITS-1:0] channel_q;
  reg [CLASS_BITS-1:0] class_q;
  reg [WORD_BITS-1:0] events_q;
  reg [11:0] words_q;
  reg [2:0] reason_q;
  reg report_q;
  reg next_q;  // the above describe a trace packet
  reg unstarted_q;  // that stage 1 has not begun

  reg [ADDR_BITS-1:BEAT_BITS] addr1_q, addr2_q;
  reg [MORE_BITS-1:0] more1_q, more2_q;
  reg [BEAT_WORDS-1:0] keep1_q, keep2_q;  // the words with data: of the last beat, and of this one
  reg valid1_q, first1_q, last1_q, report1_q, valid2_q, first2_q, last2_q, report2_q;
  reg frees2_q;  // stage 2 has the last beat of a buffer, which is not yet free
  reg was_lent_q;  // so stage 2 must read its beat again

  wire [2:0] closed_reason;
  wire closed, unused_empty;
  wire closed_report = closed_reason == SONDE_REASON_REPORT;
  wire output_free = !packet_valid || packet_ready;
  wire has_pool = !pool_lent && !was_lent_q;
  wire advance = output_free && has_pool;
  wire rereads = was_lent_q && !pool_lent;
  wire refill = !next_q || advance && first2_q;
  wire stage1_free = !valid1_q || last1_q;
  wire starts = unstarted_q && stage1_free && !(report_q && composing);
  wire frees = frees2_q && (advance || !may_be_lent);  // only once nothing can be read again
  wire [ADDR_BITS:0] first_word = report_q ? REPORT_ADDR[ADDR_BITS:0] :
      {{ADDR_BITS + 1 - BUFFER_BITS - WORD_BITS{1'b0}}, buffer_q, {WORD_BITS{1'b0}}};
  wire [11:0] words_in_last_beat = words_q & (BEAT_WORDS[11:0] - 1'b1);
  wire unused_bits = |first_word;

  assign pool_read = advance || rereads;
  assign pool_addr = was_lent_q ? addr2_q : addr1_q;
  assign unloaded = frees ? 1 << addr2_q[WORD_BITS+:BUFFER_BITS] : 0;

  sonde_fifo #(
      .WIDTH(3 + BUFFER_BITS),
      .ENTRIES(TRACE_BUFFERS)  // the report is one more, but `next` holds one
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
    beat = pool_data;
    for (w = 0; w < BEAT_WORDS; w = w + 1) if (!keep2_q[w]) beat[32*w+:32] = 0;
    if (first2_q) begin
      beat[31:0] = 0;
      beat[SONDE_PACKET_WORDS_LSB+:SONDE_PACKET_WORDS_WIDTH] = words_q;
      beat[SONDE_PACKET_REASON_LSB+:SONDE_PACKET_REASON_WIDTH] = reason_q;
      beat[SONDE_PACKET_CHANNEL_LSB+:CHANNEL_BITS] = channel_q;
      beat[SONDE_PACKET_CLASS_LSB+:CLASS_BITS] = class_q;
      beat[SONDE_PACKET_MAGIC_LSB+:SONDE_PACKET_MAGIC_WIDTH] = SONDE_PACKET_MAGIC;
    end
  end

  always @(posedge clk) begin
    if (refill) begin
      {next_q, report_q} <= {closed, closed_report};
      {buffer_q, reason_q} <= {closed_buffer, closed_reason};
      {class_q, channel_q, events_q} <= {closed_category, closed_events} &
          {DETAIL_BITS{!closed_report}};
      words_q <= REPORT_WORDS[11:0] & {12{closed_report}} |
          {{12 - WORD_BITS{1'b0}}, closed_words & {WORD_BITS{!closed_report}}};
    end
    unstarted_q <= refill ? closed : unstarted_q && !(advance && starts);
    was_lent_q <= pool_lent;
    if (frees) frees2_q <= 1'b0;

    if (advance) begin
      valid1_q <= starts || !stage1_free;
      first1_q <= starts;
      if (stage1_free) begin
        addr1_q <= first_word[ADDR_BITS-1:BEAT_BITS];
        more1_q <= words_q[BEAT_BITS+:MORE_BITS];
        last1_q <= 1'b0;  // no trace packet fits in one beat
        keep1_q <= ~(ALL_WORDS << words_in_last_beat);
        report1_q <= report_q;
      end else begin
        addr1_q <= addr1_q + 1'b1;
        more1_q <= more1_q - 1'b1;
        last1_q <= more1_q == 1;
      end

      {valid2_q, first2_q, last2_q} <= {valid1_q, first1_q, last1_q};
      {more2_q, report2_q, addr2_q} <= {more1_q, report1_q, addr1_q};
      frees2_q <= valid1_q && last1_q && !report1_q;
      keep2_q <= last1_q ? keep1_q : ALL_WORDS;
    end

    if (rst) begin
      {next_q, unstarted_q, was_lent_q, frees2_q} <= 0;
      {valid1_q, first1_q, valid2_q, first2_q} <= 0;
    end
  end

  // The beat may also leave the third stage during a loan, and then none follows it.
  sonde_trace_delay #(
      .WIDTH(1),
      .CYCLES(OUTPUT_DELAY)
  ) u_valid (
      .clk(clk),
      .enable(rst || output_free),
      .early(valid2_q && (OUTPUT_DELAY == 0 || !rst && has_pool)),
      .late(packet_valid)
  );

  sonde_trace_delay #(
      .WIDTH(3 + MORE_BITS + WORD_BITS + AXI_DATA_WIDTH),
      .CYCLES(OUTPUT_DELAY)
  ) u_beat (
      .clk(clk),
      .enable(advance),
      .early({
        first2_q, last2_q, report2_q, more2_q, first2_q ? events_q : {WORD_BITS{1'b0}}, beat
      }),
      .late({packet_first, packet_last, packet_report, packet_more, packet_events, packet_data})
  );

`ifdef SONDE_FORMAL
  wire follows2 = valid1_q && !first1_q && more1_q + 1'b1 == more2_q && report1_q == report2_q;
  wire follows3 = valid2_q && !first2_q && more2_q + 1'b1 == packet_more &&
      report2_q == packet_report;

  always @* begin
    header_is_used_once : assert ({1'b0, unstarted_q} + first1_q + first2_q == next_q);
    first_beat_is_valid : assert (first1_q <= valid1_q && first2_q <= valid2_q);
    first_beat_is_not_last : assert (!(first1_q && last1_q) && !(first2_q && last2_q));
    stage_1_follows_stage_2 : assert (valid2_q && !last2_q ? follows2 : valid1_q == first1_q);
    stage_2_follows_stage_3 :
    assert (OUTPUT_DELAY == 0 || !packet_valid || (packet_last ? valid2_q == first2_q : follows3));
    stages_know_their_last :
    assert ((!valid1_q || last1_q == (more1_q == 0)) && (!valid2_q || last2_q == (more2_q == 0)) &&
            (!packet_valid || packet_last == (packet_more == 0)));
  end
`endif

endmodule

`resetall
