// Compressing loses nothing, part 1: every piece that the coder makes of a trace packet decodes, by
// the rules of docs/format.md, to the word that it came from. `joining` goes on.
//
// A decoder's state depends only on the plain words before, so the harness keeps it at the input, and
// sends a copy down the pipeline beside each word.
`default_nettype none

module sonde_prove_coding (
    input wire clk,
    input wire advance,
    input wire beat_valid,
    input wire [31:0] beat_data,
    input wire beat_last,
    input wire [4:0] beat_events
);

  localparam integer PAYLOAD_WORDS = 2, POSITIONS = 3 + PAYLOAD_WORDS;
  localparam [2:0] NOTHING = 0, HEADER = 1, EVENT = 2, TIME = 3, CODED = 4, END = 5;

  wire [35:0] piece;
  wire [31:0] word;
  wire [3:0] piece_nibbles;
  wire [2:0] position;
  wire rst, beat_used, in_packet, is_header, is_event, is_time, is_coded, is_end, piece_end, empty;

  sonde_first_cycle u_reset (.*);
  sonde_compressor_parser #(
      .AXI_DATA_WIDTH(32),
      .WORD_BITS(5),
      .POSITIONS(POSITIONS)
  ) u_parser (
      .*
  );
  sonde_compressor_coder #(.POSITIONS(POSITIONS)) u_coder (.*);

  function automatic [2:0] slot_of(input reg [31:0] value);
    slot_of = {^(value & 32'h24924924), ^(value & 32'h92492492), ^(value & 32'h49249249)};
  endfunction

  // ---- The packet so far. References 0 and 1 are of a time entry, and 2 is the previous event.

  reg [POSITIONS*32-1:0] references_q;
  reg [8*32-1:0] table_q;
  reg [7:0] filled_q;
  reg [3:0] left_q;
  reg [2:0] next_q;
  reg open_q;

  wire [3:0] entry_kind = beat_data[31:28];
  wire [2:0] first_kind = entry_kind == 4'hF ? TIME : EVENT;
  wire [2:0] inner_kind = beat_last ? END : left_q != 0 ? CODED : first_kind;
  wire [2:0] kind = !beat_valid ? NOTHING : open_q ? inner_kind : HEADER;
  wire [2:0] place = kind == TIME ? 0 : kind == EVENT ? 2 : next_q;
  wire [31:0] plain = kind == HEADER ? {beat_data[31:5], beat_events} :
      kind == TIME ? {4'd0, beat_data[27:0]} : beat_data;
  wire [31:0] earlier = references_q >> 32 * place;

  always @(posedge clk) begin
    if (advance && beat_valid) begin
      open_q <= kind != END;
      left_q <= kind == CODED ? left_q - 1'b1 : kind == EVENT ? entry_kind : kind == TIME;
      next_q <= place + 1'b1;
      if (kind == HEADER) {references_q, filled_q} <= 0;
      for (int p = 0; p < POSITIONS; p++)
      if (kind >= EVENT && kind <= CODED && place == p) references_q[32*p+:32] <= plain;
      for (int s = 0; s < 8; s++)
      if ((kind == TIME || kind == CODED) && slot_of(plain) == s) begin
        table_q[32*s+:32] <= plain;
        filled_q[s] <= 1'b1;
      end
    end
    if (rst) open_q <= 1'b0;
  end

  // What the packer writes: a time has 56 bits, and a packet holds more than a header.
  always @* begin
    if (kind == TIME) assume (beat_data[27:24] == 0);
    if (kind == EVENT) assume (entry_kind <= PAYLOAD_WORDS);
    if (kind == HEADER) assume (!beat_last);
  end

  // ---- Beside each stage: its word, its reference, and whether its slot of the table holds it.

  reg [31:0] plain1_q, plain2_q, plain3_q, earlier1_q, earlier2_q, earlier3_q;
  reg [2:0] kind1_q, kind2_q, kind3_q;
  reg known1_q, known2_q, known3_q;

  wire known = filled_q[slot_of(plain)] && 32'(table_q >> 32 * slot_of(plain)) == plain;

  always @(posedge clk) begin
    if (advance) begin
      {kind3_q, kind2_q, kind1_q} <= {kind2_q, kind1_q, kind};
      {plain3_q, plain2_q, plain1_q} <= {plain2_q, plain1_q, plain};
      {earlier3_q, earlier2_q, earlier1_q} <= {earlier2_q, earlier1_q, earlier};
      {known3_q, known2_q, known1_q} <= {known2_q, known1_q, known};
    end
    if (rst) {kind3_q, kind2_q, kind1_q} <= {3{NOTHING}};
  end

  // ---- The decoder. A piece is zero beyond its nibbles, so a number needs no mask at its end.

  wire [3:0] event_code = piece[3:0];
  wire [3:0] changed_nibbles = event_code[3:2] == 3 ? 4 : event_code[3:2] == 2 ? 2 : 0;
  wire [15:0] changed = event_code[3:2] == 0 ? 1 : piece[19:4] & ~(16'hFFFF << 4 * changed_nibbles);
  wire [15:0] step = piece >> 4 + 4 * changed_nibbles;
  wire event_decodes = event_code != 0 && piece_nibbles == 2 + changed_nibbles + event_code[1:0] &&
      plain3_q == {earlier3_q[31:16] ^ changed, 16'(earlier3_q[15:0] + step)};

  wire [35:0] coded = kind3_q == TIME ? piece >> 4 : piece;
  wire [3:0] coded_nibbles = piece_nibbles - (kind3_q == TIME);
  wire table_decodes = coded_nibbles == 1 && known3_q && coded[2:0] == slot_of(plain3_q);
  wire difference_decodes = coded_nibbles == (coded[2:0] == 7 ? 9 : 1 + coded[2:0]) &&
      plain3_q == (earlier3_q ^ coded[35:4]);
  wire word_decodes = coded[3] ? table_decodes : difference_decodes;

  sonde_coder_invariants #(.POSITIONS(POSITIONS)) u_invariants (.*);

  always @*
    if (!rst) begin
      piece_is_zero_beyond_its_nibbles : assert (piece >> 4 * piece_nibbles == 0);
      header_passes_as_compressed :
      assert (kind3_q != HEADER || piece_nibbles == 8 && piece[31:0] == (plain3_q | 1 << 15));
      event_decodes_to_itself : assert (kind3_q != EVENT || event_decodes);
      time_entry_decodes_to_itself : assert (kind3_q != TIME || piece[3:0] == 0 && word_decodes);
      word_decodes_to_itself : assert (kind3_q != CODED || word_decodes);
      nothing_else_has_nibbles :
      assert (piece_end == (kind3_q == END) &&
              (kind3_q != NOTHING && !piece_end || piece_nibbles == 0));

      word_comes_from_the_table : cover (kind3_q == CODED && coded[3] && plain3_q != earlier3_q);
      word_grows : cover (kind3_q == CODED && piece_nibbles == 9);
      event_is_a_partner : cover (kind3_q == EVENT && event_code[3:2] == 0 && earlier3_q != 0);
    end

endmodule

`resetall
