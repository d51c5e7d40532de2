// Joins pieces of 0 to 9 nibbles into words of 8. A piece can be longer than a word, so once in a
// while the blocks before it wait a cycle.
`default_nettype none

module sonde_compressor_joiner (
    input wire clk,
    input wire rst,
    output wire advance,  // the piece is taken
    input wire [35:0] piece,  // zero beyond its nibbles
    input wire [3:0] piece_nibbles,
    input wire piece_end,  // pads the packet's last word with zeros
    input wire room,  // for a word in the store; nothing moves without it
    output wire joined_valid,  // the word is stored
    output wire [31:0] joined_word,
    output wire joined_end,  // with the packet's last word, or after it
    output wire empty
);

  localparam [4:0] MOST_NIBBLES = 17;

  reg [4*MOST_NIBBLES-1:0] waiting_q;  // zero beyond its nibbles
  reg [4:0] nibbles_q;
  reg ending_q;

  wire has_word = nibbles_q >= 8;
  wire [4*MOST_NIBBLES-1:0] rest = has_word ? waiting_q >> 32 : waiting_q;
  wire [4:0] rest_nibbles = {1'b0, nibbles_q[4], nibbles_q[2:0]};
  wire piece_fits = nibbles_q != MOST_NIBBLES;
  wire [4*MOST_NIBBLES-1:0] placed = {32'd0, piece} << 4 * rest_nibbles[3:0];

  assign advance = room && piece_fits;
  assign joined_valid = room && has_word;
  assign joined_word = waiting_q[31:0];
  assign joined_end = room && ending_q;
  assign empty = nibbles_q == 0;

  always @(posedge clk) begin
    if (room) begin
      waiting_q <= piece_fits ? rest | placed : rest;
      ending_q <= piece_fits && piece_end;
      if (!piece_fits) nibbles_q <= rest_nibbles;
      else if (piece_end) nibbles_q <= rest_nibbles != 0 ? 5'd8 : 5'd0;
      else nibbles_q <= rest_nibbles + {1'b0, piece_nibbles};
    end
    if (rst) {waiting_q, nibbles_q, ending_q} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* begin
    nibbles_fit : assert (nibbles_q <= MOST_NIBBLES);
    end_is_a_whole_word : assert (!ending_q || nibbles_q == 0 || nibbles_q == 8);
  end
`endif

endmodule

`resetall
