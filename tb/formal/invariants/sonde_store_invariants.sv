// What makes sonde_prove_storing inductive. Each lane holds its share of the packets whose lengths are
// queued, and the watched word is behind the shares of the packets ahead of it.
`default_nettype none

module sonde_store_invariants #(
    parameter integer LANES = 1,
    parameter integer ROW_BITS = 2,
    parameter integer SHORTEST = 2,
    parameter integer LONGEST = 3
) (
    input wire [31:0] value_q,
    input wire [4:0] words_q,
    input wire [4:0] beats_q,
    input wire [4:0] place_q,
    input wire [4:0] length_q,
    input wire [2:0] packets_q,
    input wire [2:0] ahead_q,
    input wire [ROW_BITS:0] stored_more,
    input wire rst,
    input wire watching_q,
    input wire measured_q,
    input wire stored_valid
);

  localparam integer ROWS = 1 << ROW_BITS, BITS = ROW_BITS + $clog2(LANES);

  `include "sonde_lanes.vh"

  (* peek = "u_store.u_lengths.u_ram.memory[]" *) wire [ROWS*BITS-1:0] ram;
  (* peek = "u_store.u_lengths.*" *) wire [ROW_BITS-1:0] write_q, read_q;
  (* peek = "u_store.u_lengths.*" *) wire [BITS-1:0] data;
  (* peek = "u_store.u_lengths.*" *) wire valid;
  (* peek = "u_store.g_lane[].u_words.u_ram.memory[]" *) wire [LANES*ROWS*32-1:0] rams;
  (* peek = "u_store.g_lane[].u_words.write_q" *) wire [LANES*ROW_BITS-1:0] writes;
  (* peek = "u_store.g_lane[].u_words.read_q" *) wire [LANES*ROW_BITS-1:0] reads;
  (* peek = "u_store.g_lane[].u_words.valid" *) wire [LANES-1:0] valids;
  (* peek = "u_store.*" *) wire [LANES*32-1:0] heads;
  (* peek = "u_store.*" *) wire [ROW_BITS:0] rows_q;
  (* peek = "u_store.words_q" *) wire [BITS-1:0] counted_words;

  // The words of so many that fall in a lane.
  function automatic [4:0] share(input reg [4:0] words, input integer index);
    share = beat(words) + (lane(words) > index);
  endfunction

  wire [ROWS*BITS-1:0] entries;
  wire [ROWS-1:0] present;

  sonde_fifo_view #(
      .WIDTH(BITS),
      .BITS(ROW_BITS)
  ) u_lengths (
      .*
  );

  // The oldest is first, even while it is on its way to the head.
  wire [ROWS*BITS-1:0] lengths = valid ? entries : entries >> BITS;
  wire [BITS-1:0] length[0:ROWS-1];
  wire [4:0] watched_length = measured_q ? length[ahead_q] : words_q;
  wire [LANES-1:0] holds_its_share, holds_the_word;
  wire [ROWS-1:0] length_is_legal;

  for (genvar p = 0; p < ROWS; p++) begin : g_packet
    assign length[p] = lengths[p*BITS+:BITS];
    assign length_is_legal[p] = p >= packets_q || length[p] >= SHORTEST && length[p] <= LONGEST;
  end

  for (genvar l = 0; l < LANES; l++) begin : g_lane
    wire [ROWS*32-1:0] words;
    wire [ROWS-1:0] held;

    sonde_fifo_view #(
        .WIDTH(32),
        .BITS(ROW_BITS)
    ) u_words (
        .ram(rams[l*ROWS*32+:ROWS*32]),
        .write_q(writes[l*ROW_BITS+:ROW_BITS]),
        .read_q(reads[l*ROW_BITS+:ROW_BITS]),
        .data(heads[32*l+:32]),
        .valid(valids[l]),
        .entries(words),
        .present(held)
    );

    reg [5:0] due, rank;
    always @* begin
      due = share(words_q, l) - beats_q;
      rank = beat(place_q) - beats_q + !valids[l];
      for (int p = 0; p < ROWS; p++) begin
        if (p < packets_q) due += share(length[p], l);
        if (p < ahead_q) rank += share(length[p], l);
      end
    end

    wire has_left = ahead_q == 0 && beats_q > beat(place_q);

    assign holds_its_share[l] = $countones(held) == due && (l != 0 || rows_q == due);
    assign holds_the_word[l] = lane(
        place_q
    ) != l || has_left || 32'(words >> {rank, 5'd0}) == value_q;
  end

  always @* begin
    reset_is_over : assert (!rst);
    words_are_counted : assert (counted_words == words_q && words_q <= LONGEST);
    each_packet_has_a_length : assert ($countones(present) == packets_q && &length_is_legal);
    beats_are_counted :
    assert (stored_valid ? valid && 6'(beats_q) + stored_more == beat(data) : beats_q == 0);
    lanes_hold_their_shares : assert (&holds_its_share);
    watched_packet_is_queued :
    assert (!watching_q ? !measured_q :
            measured_q ? ahead_q < packets_q && length_q == watched_length : ahead_q == packets_q);
    watched_word_is_queued : assert (!watching_q || place_q < watched_length && &holds_the_word);
  end

endmodule

`resetall
