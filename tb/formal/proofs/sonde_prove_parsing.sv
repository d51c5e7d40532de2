// Compressing loses nothing, part 4: from the beats of a wider bus, the parser gives each word of a
// packet once and in order, and says of it what the parser of a 32-bit bus says. `coding` has that one.
`default_nettype none

module sonde_prove_parsing #(
    parameter integer AXI_DATA_WIDTH = 64
) (
    input wire clk,
    input wire advance,
    input wire beat_valid,
    input wire [AXI_DATA_WIDTH-1:0] beat_data,
    input wire [4:0] beat_events
);

  localparam integer LANES = AXI_DATA_WIDTH / 32;

  `include "sonde_lanes.vh"

  reg [4:0] place_q, length_q;  // words of the packet: those that have been taken, and all

  wire [4:0] length = place_q == 0 ? beat_data[4:0] : length_q;
  wire is_checksum = place_q == length;
  wire rst;

  sonde_first_cycle u_reset (.*);

  // Parser 0 has the wide bus, and parser 1 gets the same words one by one.
  wire [63:0] words;
  wire [11:0] kinds;
  wire [5:0] positions;
  wire [1:0] used;

  for (genvar p = 0; p < 2; p++) begin : g_parser
    localparam integer WIDTH = p == 0 ? AXI_DATA_WIDTH : 32;

    sonde_compressor_parser #(
        .AXI_DATA_WIDTH(WIDTH),
        .WORD_BITS(5),
        .POSITIONS(7)
    ) u_parser (
        .beat_data(WIDTH'(p == 0 ? beat_data : beat_data >> {lane(place_q), 5'd0})),
        .beat_last(p == 0 ? beat(place_q) == beat(length) : is_checksum),
        .beat_used(used[p]),
        .word(words[32*p+:32]),
        .in_packet(kinds[6*p]),
        .is_header(kinds[6*p+1]),
        .is_event(kinds[6*p+2]),
        .is_time(kinds[6*p+3]),
        .is_coded(kinds[6*p+4]),
        .is_end(kinds[6*p+5]),
        .position(positions[3*p+:3]),
        .*
    );
  end

  always @(posedge clk) begin
    if (advance && beat_valid) {place_q, length_q} <= {is_checksum ? 5'd0 : place_q + 1'b1, length};
    if (rst) place_q <= 0;
  end

  wire is_entry_word = kinds[2] || kinds[4];
  wire ends = beat_valid && kinds[5];

  always @*
    if (!rst) begin
      assume (!beat_valid || length >= LANES);  // a packet has at least two beats

      word_is_the_next : assert (!beat_valid || words[31:0] == words[63:32]);
      word_is_of_the_same_kind :
      assert (kinds[5:0] == kinds[11:6] && (!is_entry_word || positions[2:0] == positions[5:3]));
      end_follows_the_last_word : assert (!beat_valid || ends == is_checksum);
      beat_is_used_with_its_last_word :
      assert (!beat_valid || used[0] == (advance && (is_checksum || lane(place_q) == LANES - 1)));

      packet_ends_in_the_first_lane : cover (ends && place_q == 2 * LANES);
      packet_ends_in_the_last_lane : cover (ends && place_q == 2 * LANES - 1);
    end

endmodule

`resetall
