// Compressing loses nothing, part 3: any word leaves the compressor's store once, in its own packet
// and place, and that packet has its true length. The watched word is the only one with bit 31 set.
`default_nettype none

module sonde_prove_storing #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk,
    input wire has_word,
    input wire has_end,
    input wire watch,
    input wire stored_ready
);

  localparam integer WORD_BITS = 1, MORE_BITS = 3, LONGEST = 3, LANES = AXI_DATA_WIDTH / 32;

  reg [2:0] words_q, beats_q;  // so far, of the packets that come in and go out
  reg [2:0] packets_q, ahead_q;  // whole packets in the store, and those before the watched one
  reg [2:0] place_q, length_q;
  reg watching_q, measured_q;

  wire [AXI_DATA_WIDTH-1:0] stored_data;
  wire [MORE_BITS-1:0] stored_more;
  wire [WORD_BITS-1:0] stored_events;
  wire rst, room, stored_valid, stored_first, stored_last, empty;

  wire joined_valid = room && has_word && words_q < LONGEST;
  wire [2:0] words = words_q + joined_valid;
  wire joined_end = room && has_end && words != 0;
  wire marks = joined_valid && watch && !watching_q;
  wire [31:0] joined_word = {marks, 31'd0};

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
    if (marks) {watching_q, place_q} <= {1'b1, words_q};
    if (joined_end && (marks || watching_q) && !measured_q) {measured_q, length_q} <= {1'b1, words};
    if (is_watched && packet_leaves) {watching_q, measured_q} <= 0;
    if (rst) {words_q, beats_q, packets_q, watching_q, measured_q} <= 0;
  end

  reg [LANES-1:0] seen, due;

  always @* begin
    for (int lane = 0; lane < LANES; lane++) begin
      seen[lane] = stored_data[32*lane+31];
      due[lane] = is_watched && place_q == beats_q * LANES + lane;
    end
    if (!rst) begin
      word_leaves_once_in_its_place : assert (!stored_valid || seen == due);
      only_whole_packets_leave : assert (!stored_valid || packets_q != 0);
      header_has_the_length :
      assert (!is_watched || !stored_first || stored_data[WORD_BITS:0] == length_q);
      beats_leave_room_for_the_checksum :
      assert (!is_watched || beats_q + stored_more == length_q / LANES);

      store_fills : cover (!room && watching_q);
      last_word_of_a_later_packet_leaves : cover (due != 0 && place_q == 2 && packets_q > 1);
    end
  end

endmodule

`resetall
