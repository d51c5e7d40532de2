// Compressing loses nothing, part 2: any nibble of any piece leaves the joiner in its place, a packet
// is padded with zeros to a whole word, and its end comes when all of it has left.
`default_nettype none

module sonde_prove_joining (
    input wire clk,
    input wire [35:0] piece,
    input wire [3:0] piece_nibbles,
    input wire piece_end,
    input wire room,
    input wire watch,
    input wire [3:0] which
);

  wire [31:0] joined_word;
  wire rst, advance, joined_valid, joined_end, empty;

  sonde_first_cycle u_reset (.*);
  sonde_compressor_joiner u_joiner (.*);

  reg [4:0] held_q, ahead_q;  // nibbles in the joiner, and those before the watched one
  reg [3:0] value_q;
  reg watching_q, ended_q;

  wire [4:0] staying = held_q - (joined_valid ? 8 : 0);
  wire [2:0] padding = -held_q[2:0];
  wire [3:0] arriving = !advance ? 0 : piece_end ? padding : piece_nibbles;
  wire leaves = watching_q && joined_valid && ahead_q < 8;

  always @(posedge clk) begin
    held_q <= staying + arriving;
    if (room) ended_q <= advance && piece_end;
    if (joined_valid) ahead_q <= ahead_q - 8;
    if (leaves) watching_q <= 1'b0;
    if (!watching_q && watch && which < arriving)
      {watching_q, ahead_q, value_q} <= {1'b1, 5'(staying + which), 4'(piece >> 4 * which)};
    if (rst) {held_q, watching_q, ended_q} <= 0;
  end

  (* peek = "u_joiner.*" *) wire [67:0] waiting_q;
  (* peek = "u_joiner.*" *) wire [4:0] nibbles_q;
  (* peek = "u_joiner.*" *) wire ending_q;

  always @* begin
    // `coding` proves this.
    assume (piece_nibbles <= (piece_end ? 0 : 9) && piece >> 4 * piece_nibbles == 0);
    if (!rst) begin
      nibble_leaves_in_its_place : assert (!leaves || 4'(joined_word >> 4 * ahead_q) == value_q);
      whole_words_leave_at_once : assert (joined_valid == (room && held_q >= 8));
      end_follows_the_last_word :
      assert (joined_end == (room && ended_q) && (!joined_end || staying == 0));

      holds_what_is_due :
      assert (nibbles_q == held_q && ending_q == ended_q && waiting_q >> 4 * held_q == 0);
      holds_the_watched_nibble :
      assert (!watching_q || ahead_q < held_q && 4'(waiting_q >> 4 * ahead_q) == value_q);

      piece_has_to_wait : cover (room && !advance && watching_q && ahead_q == 16);
      padding_leaves : cover (leaves && joined_end && ahead_q == 7);
    end
  end

endmodule

`resetall
