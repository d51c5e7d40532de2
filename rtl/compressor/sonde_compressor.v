// Compresses trace packets on their way from the unloader to the ring, a word a cycle, as
// docs/format.md describes. Four blocks in a row take a packet apart, code each word, join the
// codes into words again, and keep those until the new length is known.
//
// Reports, and all packets while compression is off, pass by at a beat a cycle. They wait until the
// blocks are empty, so packets keep their order and `compress` may change at any time.
`default_nettype none

module sonde_compressor #(
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer WORD_BITS = 6,  // to count a buffer's words
    parameter integer MORE_BITS = 7  // to count the beats of twice a buffer, or of a report
) (
    input wire clk,
    input wire rst,
    input wire compress,  // counts at each packet's first word
    output wire empty,  // no part of any packet is here
    // From the unloader. A packet has at least two beats, and room for its checksum
    input wire plain_valid,
    output wire plain_ready,
    input wire [AXI_DATA_WIDTH-1:0] plain_data,
    input wire plain_first,
    input wire plain_last,
    input wire [MORE_BITS-1:0] plain_more,  // beats after this one
    input wire plain_report,
    input wire [WORD_BITS-1:0] plain_events,  // zero but with the first beat
    // To the ring, likewise. Here a packet can be a single beat
    output reg packet_valid,
    input wire packet_ready,
    output reg [AXI_DATA_WIDTH-1:0] packet_data,
    output reg packet_first,
    output reg packet_last,
    output reg [MORE_BITS-1:0] packet_more,
    output reg packet_report,
    output reg [WORD_BITS-1:0] packet_events
);

  // The words that have a reference: two of a time entry, an event's first, and its payload.
  localparam integer POSITIONS = 3 + TRACE_PAYLOAD_WORDS;

  wire [AXI_DATA_WIDTH-1:0] stored_data;
  wire [MORE_BITS-1:0] stored_more;
  wire [WORD_BITS-1:0] stored_events;
  wire [$clog2(POSITIONS)-1:0] position;
  wire [35:0] piece;
  wire [31:0] word, joined_word;
  wire [3:0] piece_nibbles;
  wire advance, in_packet, beat_used, is_header, is_event, is_time, is_coded, is_end, piece_end;
  wire joined_valid, joined_end, room, stored_valid, stored_first, stored_last;
  wire coder_empty, joiner_empty, store_empty;

  wire blocks_empty = coder_empty && joiner_empty && store_empty;
  wire compressing = in_packet || plain_first && compress && !plain_report;
  wire passing = !compressing && blocks_empty;
  wire output_free = !packet_valid || packet_ready;

  assign plain_ready = compressing ? beat_used : passing && output_free;
  assign empty = blocks_empty && !packet_valid;

  sonde_compressor_parser #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .WORD_BITS(WORD_BITS),
      .POSITIONS(POSITIONS)
  ) u_parser (
      .clk(clk),
      .rst(rst),
      .advance(advance),
      .beat_valid(plain_valid && compressing),
      .beat_data(plain_data),
      .beat_last(plain_last),
      .beat_events(plain_events),
      .beat_used(beat_used),
      .in_packet(in_packet),
      .word(word),
      .is_header(is_header),
      .is_event(is_event),
      .is_time(is_time),
      .is_coded(is_coded),
      .is_end(is_end),
      .position(position)
  );

  sonde_compressor_coder #(
      .POSITIONS(POSITIONS)
  ) u_coder (
      .clk(clk),
      .rst(rst),
      .advance(advance),
      .word(word),
      .is_header(is_header),
      .is_event(is_event),
      .is_time(is_time),
      .is_coded(is_coded),
      .is_end(is_end),
      .position(position),
      .piece(piece),
      .piece_nibbles(piece_nibbles),
      .piece_end(piece_end),
      .empty(coder_empty)
  );

  sonde_compressor_joiner u_joiner (
      .clk(clk),
      .rst(rst),
      .advance(advance),
      .piece(piece),
      .piece_nibbles(piece_nibbles),
      .piece_end(piece_end),
      .room(room),
      .joined_valid(joined_valid),
      .joined_word(joined_word),
      .joined_end(joined_end),
      .empty(joiner_empty)
  );

  sonde_compressor_store #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .WORD_BITS(WORD_BITS),
      .MORE_BITS(MORE_BITS)
  ) u_store (
      .clk(clk),
      .rst(rst),
      .room(room),
      .joined_valid(joined_valid),
      .joined_word(joined_word),
      .joined_end(joined_end),
      .stored_valid(stored_valid),
      .stored_ready(output_free),
      .stored_data(stored_data),
      .stored_first(stored_first),
      .stored_last(stored_last),
      .stored_more(stored_more),
      .stored_events(stored_events),
      .empty(store_empty)
  );

  always @(posedge clk) begin
    if (output_free) begin
      packet_valid <= stored_valid || plain_valid && passing;
      packet_data <= stored_valid ? stored_data : plain_data;
      packet_first <= stored_valid ? stored_first : plain_first;
      packet_last <= stored_valid ? stored_last : plain_last;
      packet_more <= stored_valid ? stored_more : plain_more;
      packet_events <= stored_valid ? stored_events : plain_events;
      packet_report <= !stored_valid && plain_report;
    end
    if (rst) packet_valid <= 1'b0;
  end

endmodule

`resetall
