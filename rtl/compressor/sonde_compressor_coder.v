// Turns each word of a trace packet into a piece of up to 9 nibbles. Stage 1 has what the RAMs
// remember of earlier words, stage 2 the difference from that, and stage 3 is the piece.
`default_nettype none

module sonde_compressor_coder #(
    parameter integer POSITIONS = 6
) (
    input wire clk,
    input wire rst,
    input wire advance,  // all stages move together
    // From sonde_compressor_parser
    input wire [31:0] word,
    input wire is_header,
    input wire is_event,
    input wire is_time,
    input wire is_coded,
    input wire is_end,
    input wire [$clog2(POSITIONS)-1:0] position,
    output reg [35:0] piece,  // zero beyond its nibbles
    output reg [3:0] piece_nibbles,
    output reg piece_end,  // the packet ends; this piece has no nibbles
    output wire empty
);

  `include "sonde_format.vh"

  localparam integer SLOT_BITS = SONDE_WORD_CODE_NUMBER_WIDTH;
  localparam integer SLOTS = 1 << SLOT_BITS;

  function automatic [SLOT_BITS-1:0] slot_of(input reg [31:0] value);
    integer b;
    begin
      slot_of = 0;
      for (b = 0; b < 32; b = b + 1) slot_of[b%SLOT_BITS] = slot_of[b%SLOT_BITS] ^ value[b];
    end
  endfunction

  // The nibbles of a number, without its leading zeros.
  function automatic [3:0] nibbles_of(input reg [31:0] value);
    integer n;
    begin
      nibbles_of = 0;
      for (n = 0; n < 8; n = n + 1) if (value[4*n+:4] != 0) nibbles_of = n[3:0] + 1'b1;
    end
  endfunction

  // ---- Stage 1. RAMs cannot be emptied at once, so flags tell what this packet has written.

  reg [31:0] word1_q;
  reg [SLOT_BITS-1:0] slot1_q;
  reg [POSITIONS-1:0] has_reference_q, side_q;
  reg [SLOTS-1:0] has_recent_q;
  reg header1_q, event1_q, time1_q, coded1_q, end1_q, has_reference1_q, has_recent1_q;

  wire [31:0] reference1, recent1;
  wire [SLOT_BITS-1:0] slot = slot_of(word);
  // The word before is written to that slot on the edge that reads it, so the table is not used.
  wire slot_is_busy = coded1_q && slot1_q == slot;

  // A word replaces its reference on the edge that reads it, so each position has two sides.
  wire is_entry_word = is_event || is_coded;
  wire side = side_q[position];

  sonde_ram #(
      .WIDTH(32),
      .DEPTH(2 * POSITIONS)
  ) u_references (
      .clk(clk),
      .write(advance && is_entry_word),
      .write_addr({position, !side}),
      .write_data(word),
      .read(advance && is_entry_word),
      .read_addr({position, side}),
      .read_data(reference1)
  );

  sonde_ram #(
      .WIDTH(32),
      .DEPTH(SLOTS)
  ) u_table (
      .clk(clk),
      .write(advance && coded1_q),
      .write_addr(slot1_q),
      .write_data(word1_q),
      .read(advance && is_coded),
      .read_addr(slot),
      .read_data(recent1)
  );

  always @(posedge clk) begin
    if (advance) begin
      {word1_q, slot1_q} <= {word, slot};
      {header1_q, event1_q, time1_q} <= {is_header, is_event, is_time};
      {coded1_q, end1_q} <= {is_coded, is_end};
      has_reference1_q <= is_entry_word && has_reference_q[position];
      has_recent1_q <= is_coded && has_recent_q[slot] && !slot_is_busy;
      if (is_entry_word) has_reference_q[position] <= 1'b1;
      if (is_entry_word) side_q[position] <= !side;
      if (is_coded) has_recent_q[slot] <= 1'b1;
      if (is_header) {has_reference_q, side_q, has_recent_q} <= 0;
    end
    if (rst) {header1_q, event1_q, time1_q, coded1_q, end1_q} <= 0;
  end

  // ---- Stage 2. A header is its own difference.

  reg [31:0] difference2_q;
  reg [SLOT_BITS-1:0] slot2_q;
  reg header2_q, event2_q, time2_q, coded2_q, end2_q, in_table2_q;

  wire [31:0] previous1 = has_reference1_q ? reference1 : 32'd0;
  wire [15:0] time_step1 = word1_q[15:0] - previous1[15:0];

  always @(posedge clk) begin
    if (advance) begin
      difference2_q <= word1_q ^ previous1;
      if (event1_q) difference2_q[15:0] <= time_step1;
      in_table2_q <= has_recent1_q && recent1 == word1_q;
      slot2_q <= slot1_q;
      {header2_q, event2_q, time2_q} <= {header1_q, event1_q, time1_q};
      {coded2_q, end2_q} <= {coded1_q, end1_q};
    end
    if (rst) {header2_q, event2_q, time2_q, coded2_q, end2_q} <= 0;
  end

  // ---- Stage 3

  wire [15:0] time_step = difference2_q[15:0];
  wire [15:0] changes = difference2_q[31:16];
  wire [1:0] change = changes[15:8] != 0 ? SONDE_EVENT_CHANGE_ALL : changes[7:1] != 0 ?
      SONDE_EVENT_CHANGE_ID : changes[0] ? SONDE_EVENT_CHANGE_PARTNER : SONDE_EVENT_CHANGE_NONE;
  // A partner's step has at least two nibbles, since a code of zero would start a time entry.
  wire [1:0] step_code = time_step[15:12] != 0 ? 2'd3 : time_step[11:8] != 0 ?
      2'd2 : {1'b0, time_step[7:4] != 0 || change == SONDE_EVENT_CHANGE_PARTNER};
  wire [3:0] event_code = {change, step_code};

  wire [3:0] word_nibbles = nibbles_of(difference2_q);
  wire is_whole = word_nibbles >= 7;
  wire [3:0] word_code = in_table2_q ? {1'b1, slot2_q} : is_whole ? 4'd7 : word_nibbles;
  wire [35:0] coded_word = {in_table2_q ? 32'd0 : difference2_q, word_code};
  wire [3:0] coded_nibbles = in_table2_q ? 4'd1 : is_whole ? 4'd9 : word_nibbles + 1'b1;

  always @(posedge clk) begin
    if (advance) begin
      piece_end <= end2_q;
      if (header2_q) begin
        piece <= {4'd0, difference2_q | SONDE_PACKET_COMPRESSED_MASK};
        piece_nibbles <= 8;
      end else if (event2_q && change == SONDE_EVENT_CHANGE_ALL) begin
        piece <= {time_step, changes, event_code};
        piece_nibbles <= {2'd0, step_code} + 4'd6;
      end else if (event2_q && change == SONDE_EVENT_CHANGE_ID) begin
        piece <= {8'd0, time_step, changes[7:0], event_code};
        piece_nibbles <= {2'd0, step_code} + 4'd4;
      end else if (event2_q) begin
        piece <= {16'd0, time_step, event_code};
        piece_nibbles <= {2'd0, step_code} + 4'd2;
      end else if (time2_q) begin
        piece <= {4'd0, coded_word[27:0], 4'd0};  // the word has only 24 bits
        piece_nibbles <= coded_nibbles + 1'b1;
      end else if (coded2_q) begin
        {piece, piece_nibbles} <= {coded_word, coded_nibbles};
      end else begin
        {piece, piece_nibbles} <= 0;
      end
    end
    if (rst) {piece, piece_nibbles, piece_end} <= 0;
  end

  // A packet's header stays in a later block until the rest of the packet has followed it.
  assign empty = !header1_q && !header2_q && piece_nibbles == 0;

`ifdef SONDE_FORMAL
  always @* begin
    piece_is_short : assert (piece_nibbles <= 9);
    end_has_no_nibbles : assert (!piece_end || piece_nibbles == 0);
  end
`endif

endmodule

`resetall
