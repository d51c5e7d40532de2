// Compressing loses nothing, part 3: any word leaves the store in its own packet and place, and that
// packet has its true length. A whole packet is offered without delay.
`default_nettype none

module sonde_prove_storing #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk,
    input wire has_word,
    input wire has_end,
    input wire [31:0] joined_word,
    input wire watch,
    input wire stored_ready
);

  localparam integer LANES = AXI_DATA_WIDTH / 32, ROW_BITS = 2, ROWS = 1 << ROW_BITS;
  localparam integer WORD_BITS = ROW_BITS - 1 + $clog2(LANES), MORE_BITS = ROW_BITS + 1;
  localparam integer SHORTEST = 2;  // a header, and a word of codes
  localparam integer LONGEST = (ROWS - 1) * LANES;  // more than a buffer's 9/8
  localparam [31:0] LENGTH_FIELD = (2 << WORD_BITS) - 1;

  `include "sonde_lanes.vh"

  reg [4:0] words_q, beats_q;  // so far, of the packets that come in and go out
  reg [2:0] packets_q, ahead_q;  // whole packets in the store, and those before the watched one
  reg [4:0] place_q, length_q;
  reg [31:0] value_q;
  reg [1:0] delay_q;
  reg watching_q, measured_q;

  wire [AXI_DATA_WIDTH-1:0] stored_data;
  wire [MORE_BITS-1:0] stored_more;
  wire [WORD_BITS-1:0] stored_events;
  wire rst, room, stored_valid, stored_first, stored_last, empty;

  wire joined_valid = room && has_word && words_q < LONGEST;
  wire [4:0] words = words_q + joined_valid;
  wire joined_end = room && has_end && words >= SHORTEST;
  wire marks = joined_valid && watch && !watching_q;

  sonde_first_cycle u_reset (.*);
  sonde_compressor_store #(
      .AXI_DATA_WIDTH(AXI_DATA_WIDTH),
      .WORD_BITS(WORD_BITS),
      .MORE_BITS(MORE_BITS)
  ) u_store (
      .*
  );

  wire sends = stored_valid && stored_ready;
  wire packet_leaves = sends && stored_last;
  wire is_watched = stored_valid && watching_q && ahead_q == 0;

  always @(posedge clk) begin
    words_q <= joined_end ? 0 : words;
    beats_q <= packet_leaves ? 0 : beats_q + sends;
    packets_q <= packets_q + joined_end - packet_leaves;
    ahead_q <= (watching_q ? ahead_q : packets_q) - packet_leaves;
    delay_q <= packets_q != 0 && !stored_valid ? delay_q + 1'b1 : 0;
    if (marks) {watching_q, place_q, value_q} <= {1'b1, words_q, joined_word};
    if (joined_end && (marks || watching_q) && !measured_q) {measured_q, length_q} <= {1'b1, words};
    if (is_watched && packet_leaves) {watching_q, measured_q} <= 0;
    if (rst) {words_q, beats_q, packets_q, delay_q, watching_q, measured_q} <= 0;
  end

  // A header brings the number of its events in the field where it takes its length away.
  wire [31:0] wanted = place_q == 0 ? value_q & ~LENGTH_FIELD | length_q : value_q;
  wire [31:0] word = stored_data >> {lane(place_q), 5'd0};
  wire is_due = is_watched && beats_q == beat(place_q);

  sonde_store_invariants #(
      .LANES(LANES),
      .ROW_BITS(ROW_BITS),
      .SHORTEST(SHORTEST),
      .LONGEST(LONGEST)
  ) u_invariants (
      .*
  );

  always @*
    if (!rst) begin
      word_leaves_in_its_place : assert (!is_due || word == wanted);
      only_whole_packets_leave : assert (!stored_valid || packets_q != 0);
      whole_packet_is_offered : assert (delay_q <= 2);
      full_store_has_a_whole_packet : assert (room || packets_q != 0);
      first_and_last_are_marked :
      assert (!stored_valid || stored_first == (beats_q == 0) && stored_last == (stored_more == 0));
      events_are_passed_on :
      assert (!is_due || place_q != 0 || stored_events == value_q[WORD_BITS-1:0]);
      beats_leave_room_for_the_checksum :
      assert (!is_watched || beats_q + stored_more == beat(length_q));
      last_beat_ends_in_zeros :
      assert (!is_watched || !stored_last || stored_data >> {lane(length_q), 5'd0} == 0);
      is_empty_without_words : assert (empty == (packets_q == 0 && words_q == 0));

      store_fills : cover (!room && watching_q);
      longest_packet_leaves_before_another :
      cover (is_due && place_q == LONGEST - 1 && packets_q > 1);
    end

endmodule

`resetall
