// Takes the beats of a trace packet apart, and says what each word is. The place of the checksum
// becomes a word of its own, the end, which gives the later blocks a cycle to finish the packet.
`default_nettype none

module sonde_compressor_parser #(
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer WORD_BITS = 6,
    parameter integer POSITIONS = 6
) (
    input wire clk,
    input wire rst,
    input wire advance,  // the coder takes the word, if there is one
    input wire beat_valid,
    input wire [AXI_DATA_WIDTH-1:0] beat_data,
    input wire beat_last,
    input wire [WORD_BITS-1:0] beat_events,  // of the packet, with its first beat
    output wire beat_used,  // this is the beat's last word, and it is taken
    output reg in_packet,  // after a header, and up to its packet's end
    output reg [31:0] word,
    output wire is_header,  // its length is still unknown, so that field carries the events instead
    output wire is_event,  // an event's first word
    output wire is_time,  // a time entry's first word, without its kind
    output wire is_coded,  // any word of a time entry or a payload
    output wire is_end,
    output wire [$clog2(POSITIONS)-1:0] position  // 0, 1 in a time entry; from 2 in an event
);

  `include "sonde_format.vh"

  localparam integer BEAT_WORDS = AXI_DATA_WIDTH / 32;
  localparam integer LAST_LANE = BEAT_WORDS - 1;
  localparam integer POSITION_BITS = $clog2(POSITIONS);
  localparam [POSITION_BITS-1:0] EVENT_POSITION = SONDE_TIME_ENTRY_WORDS[POSITION_BITS-1:0];

  reg [1:0] lane_q, end_lane_q;
  reg [3:0] left_q;  // words of the entry that have not come yet
  reg [POSITION_BITS-1:0] position_q;

  wire [1:0] lane = lane_q & LAST_LANE[1:0];
  wire [31:0] raw = beat_data[32*lane+:32];
  wire [3:0] kind = raw[SONDE_ENTRY_KIND_LSB+:SONDE_ENTRY_KIND_WIDTH];
  wire in_entries = beat_valid && in_packet && !is_end;
  wire starts_entry = in_entries && left_q == 0;

  assign is_header = beat_valid && !in_packet;
  assign is_end = beat_valid && beat_last && lane == end_lane_q;
  assign is_time = starts_entry && kind == SONDE_ENTRY_KIND_TIME;
  assign is_event = starts_entry && !is_time;
  assign is_coded = in_entries && !is_event;
  assign position = left_q != 0 ? position_q : kind == SONDE_ENTRY_KIND_TIME ? 0 : EVENT_POSITION;
  assign beat_used = advance && (lane == LAST_LANE[1:0] || is_end);

  always @* begin
    word = raw;
    if (is_time) word[SONDE_ENTRY_KIND_LSB+:SONDE_ENTRY_KIND_WIDTH] = 0;
    if (!in_packet) word[SONDE_PACKET_WORDS_LSB+:WORD_BITS] = beat_events;
  end

  always @(posedge clk) begin
    if (advance && beat_valid) begin
      lane_q <= is_end ? 2'd0 : lane + 1'b1;
      in_packet <= !is_end;
      if (is_header) begin
        end_lane_q <= raw[SONDE_PACKET_WORDS_LSB+:2] & LAST_LANE[1:0];
        left_q <= 0;
      end else if (is_time) begin
        left_q <= SONDE_TIME_ENTRY_WORDS[3:0] - 1'b1;
        position_q <= 1;
      end else if (is_event) begin
        left_q <= kind;
        position_q <= EVENT_POSITION + 1'b1;
      end else begin
        left_q <= left_q - 1'b1;
        position_q <= position_q + 1'b1;
      end
    end
    if (rst) {lane_q, in_packet} <= 0;
  end

endmodule

`resetall
