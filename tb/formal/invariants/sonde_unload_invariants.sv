// From the pool to the bus: each stage holds the beat that follows the one in the next stage.
`default_nettype none

module sonde_unload_invariants #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire dye_pooled,
    input wire [7:0] dyed_buffer,
    input wire [7:0] dyed_word,
    input wire [7:0] dyed_words,
    input wire [7:0] dyed_channel,
    input wire [7:0] next_channel,  // these two after the unloader's last stage
    input wire [7:0] next_due,
    output wire [2:0] dyes_unread,  // in the pool and in stage 2
    output wire [7:0] due,  // after stage 2
    output wire [2:0] beats,  // of buffers, in stage 2, stage 3 and the ring
    output wire [2:0] reports  // their last beats, likewise
);

  `include "sonde_trace_sizes.vh"

  localparam integer BEAT_BITS = $clog2(BEAT_WORDS);
  localparam integer SYNC_BEATS = 4 / BEAT_WORDS;

  (* peek = "u_trace.u_packer.g_buffer[].u_buffer.*" *)
  wire [BUFFERS*(CHANNEL_BITS+1)-1:0] category;
  (* peek = "u_trace.u_packer.g_buffer[].words" *) wire [BUFFERS*WORD_BITS-1:0] lengths;
  (* peek = "u_trace.u_unloader.*" *) wire [AXI_DATA_WIDTH-1:0] beat;
  (* peek = "u_trace.u_unloader.*" *) wire [ADDR_BITS-1:BEAT_BITS] addr1_q;
  (* peek = "u_trace.u_unloader.*" *) wire [MORE_BITS-1:0] more1_q, packet_more;
  (* peek = "u_trace.u_unloader.*" *) wire [BUFFER_BITS-1:0] buffer_q;
  (* peek = "u_trace.u_unloader.*" *) wire [BEAT_WORDS-1:0] keep1_q;
  (* peek = "u_trace.u_unloader.*" *) wire [CHANNEL_BITS-1:0] channel_q;
  (* peek = "u_trace.u_unloader.*" *) wire [11:0] words_q;
  (* peek = "u_trace.u_unloader.*" *) wire class_q, unstarted_q, report_q;
  (* peek = "u_trace.u_unloader.*" *)
  wire valid1_q, first1_q, last1_q, report1_q, valid2_q, first2_q, last2_q, report2_q;
  (* peek = "u_trace.u_unloader.*" *) wire packet_valid, packet_first, packet_last, packet_report;
  (* peek = "u_trace.u_ring.*" *) wire [31:0] write_addr;
  (* peek = "u_trace.u_ring.*" *) wire [11:0] write_more;
  (* peek = "u_trace.u_ring.*" *) wire [SYNC_BEATS-1:0] sync_q;
  (* peek = "u_trace.u_ring.*" *)
  wire write_valid, write_report, write_packet, body_q;
  (* peek = "u_transfers.*" *) wire [31:0] addr_q;
  (* peek = "u_transfers.*" *) wire [11:0] more_q;
  (* peek = "u_transfers.*" *) wire [4:0] tag_q;
  (* peek = "u_transfers.*" *) wire goes_on_q;

  // ---- The unloader. Without a third stage, the second is the one that the proof itself watches.

  wire [BUFFER_BITS-1:0] buffer1 = addr1_q[WORD_BITS+:BUFFER_BITS];
  wire inner_valid = valid2_q && DELAY != 0;

  function automatic [WORD_BITS-1:0] words_of(input reg [BUFFER_BITS-1:0] buffer);
    words_of = lengths[WORD_BITS*buffer+:WORD_BITS];
  endfunction

  wire [7:0] channel;
  wire [2:0] dyed_headers;
  wire payload_is_right;

  sonde_packet_reader #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH)
  ) u_reader (
      .valid(inner_valid && !report2_q),
      .first(first2_q),
      .data(beat),
      .channel(next_channel),
      .due(next_due),
      .next_channel(channel),
      .next_due(due),
      .*
  );

  wire [WORD_BITS-1:0] word = addr1_q << BEAT_BITS;
  wire [WORD_BITS-1:0] next_words = words_of(buffer_q), words = words_of(buffer1);
  wire [CHANNEL_BITS:0] next_category = category >> (CHANNEL_BITS + 1) * buffer_q;
  wire [CHANNEL_BITS:0] category1 = category >> (CHANNEL_BITS + 1) * buffer1;
  wire reading = valid1_q && !report1_q;
  wire dye_read = dye_pooled && reading && buffer1 == dyed_buffer && word > dyed_word;

  assign dyes_unread = 3'(dye_pooled && !dye_read) + dyed_headers;
  assign beats = {
    write_valid && write_packet && !write_report,
    packet_valid && !packet_report,
    inner_valid && !report2_q
  };
  assign reports = {
    write_valid && write_report && write_more == 0,
    packet_valid && packet_report && packet_last,
    inner_valid && report2_q && last2_q
  };

  always @* begin
    header_has_its_words :
    assert (!unstarted_q || words_q == (report_q ? 7 + 8 * SOURCES : next_words));
    header_has_its_category :
    assert (!unstarted_q || report_q || {class_q, channel_q} == next_category);
    if (reading) begin
      packet_has_its_category : assert ((first1_q ? {class_q, channel_q} : channel) == category1);
      stage_1_reads_its_buffer : assert (addr1_q >> WORD_BITS - BEAT_BITS < BUFFERS);
      stage_1_begins_at_word_0 : assert (first1_q == (word == 0));
      stage_1_ends_with_the_words :
      assert (32'(more1_q) + (word >> BEAT_BITS) == words >> BEAT_BITS);
      last_beat_keeps_its_words : assert (keep1_q + 1 == 1 << (words & BEAT_WORDS - 1));
    end
    stage_2_has_its_dye :
    assert (payload_is_right && (dyed_headers == 0 || channel == dyed_channel));
    payload_follows_its_header :
    assert (due == (dye_read ? dyed_words >> word - dyed_word - 1 : 0));
  end

  // ---- The ring

  wire [9:BEAT_BITS] offset = write_addr[11:2+BEAT_BITS], next_offset = offset + 1'b1;
  wire goes_on = write_valid ? write_more != 0 && !(&offset) : goes_on_q;
  wire packet_follows = body_q && packet_valid &&
      (write_valid ? packet_more + 1 == write_more && packet_report == write_report :
       packet_more == more_q && packet_report == tag_q &&
       addr_q == {write_addr[31:12], next_offset, {2 + BEAT_BITS{1'b0}}});

  always @* burst_goes_on : assert (!goes_on || sync_q >> 1 != 0 || packet_follows);

endmodule

`resetall
