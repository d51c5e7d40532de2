// Every structure ends with the checksum of docs/format.md, in either format, however records, trace
// packets and sync records interrupt each other. The harness is stage 1 of sonde_bus_write.
`default_nettype none

module sonde_prove_checksums #(
    parameter integer WIDTH = 32
) (
    input wire clk,
    input wire [WIDTH-1:0] next_data,
    input wire [31:0] next_place,
    input wire [1:0] next_kind,
    input wire next_valid,
    input wire next_last,
    input wire can_move
);

  localparam integer TOP = WIDTH - 32;
  localparam [1:0] RECORD = 0, PACKET = 1, SYNC = 2;

  (* anyconst *) reg [31:0] run_id;
  (* anyconst *) reg format_2;

  reg [WIDTH-1:0] beat;
  reg [2:0] unfinished_q = 0;  // by kind
  reg [1:0] kind_q = RECORD;
  reg valid = 1'b0, last, was_interrupted_q = 1'b0;

  wire [WIDTH-1:0] sealed;
  wire [31:0] next_seal;
  wire in_packet;
  wire advance = !valid || can_move;
  wire take = advance && next_valid;
  wire next_first = !unfinished_q[next_kind];
  wire next_packet = next_kind == PACKET, next_record = next_kind == RECORD;

  sonde_bus_seal #(
      .WIDTH(WIDTH),
      .SPLIT_RECORDS(1)
  ) u_seal (
      .*
  );

  function automatic [31:0] fold(input reg [31:0] sum, input reg [WIDTH-1:0] words,
                                 input integer count);
    fold = sum;
    for (int i = 0; i < count; i++) begin
      fold = fold ^ words[32*i+:32];
      fold = fold ^ fold << 13;
      fold = fold ^ fold >> 17;
      fold = fold ^ fold << 5;
    end
  endfunction

  // A plain sum for each kind of structure, and the seal of the beat in the stage.
  reg [3*32-1:0] sums_q;
  reg [31:0] seal_q;

  wire [31:0] sum = sums_q[32*kind_q+:32];
  wire [31:0] first_place = next_packet ? next_place : 0;
  wire [31:0] last_place = next_packet ? next_place ^ TOP / 8 << 20 : 0;

  always @(posedge clk) begin
    if (advance) valid <= next_valid;
    for (int k = RECORD; k <= SYNC; k++) begin
      if (advance && valid && kind_q == k) sums_q[32*k+:32] <= fold(sum, beat, WIDTH / 32);
      if (take && next_kind == k) begin
        unfinished_q[k] <= !next_last;
        if (next_first) sums_q[32*k+:32] <= format_2 ? run_id : run_id ^ first_place;
      end
    end
    if (take) begin
      beat <= next_data | WIDTH'(next_seal) << TOP;
      {kind_q, last} <= {next_kind, next_last};
      seal_q <= format_2 ? run_id ^ last_place : 0;
      was_interrupted_q <= !next_first && next_kind != kind_q;
    end
  end

  (* peek = "u_seal.*" *) wire [31:0] sum_q, packet_sum_q, record_sum_q;
  (* peek = "u_seal.*" *) wire in_record_q;

  wire under_way = valid || unfinished_q != 0;

  always @* begin
    assume (next_kind <= SYNC && (!next_last || next_data[TOP+:32] == 0));
    // A trace packet has three words at least.
    assume (WIDTH == 128 || !(next_packet && next_first && next_last));
    // A sync record is never interrupted, and anything else only when the stage is empty.
    if (next_valid && next_kind != kind_q && unfinished_q[kind_q])
      assume (kind_q != SYNC && !valid);

    checksum_is_that_of_the_format :
    assert (!(valid && last) || sealed[TOP+:32] == (fold(sum, beat, TOP / 32) ^ seal_q));
    other_words_pass_unchanged :
    assert (!valid || (last ? WIDTH'(sealed << 32) == WIDTH'(beat << 32) : sealed == beat));

    kind_is_known : assert (kind_q <= SYNC && (!unfinished_q[SYNC] || kind_q == SYNC));
    stage_knows_its_kind :
    assert (!under_way || {in_packet, in_record_q} == {kind_q == PACKET, kind_q == RECORD});
    last_beat_holds_its_seal :
    assert (!valid || last != unfinished_q[kind_q] && (!last || beat[TOP+:32] == seal_q));
    running_sum_is_plain : assert (!(valid || unfinished_q[kind_q]) || sum_q == sum);
    packet_sum_is_kept :
    assert (!unfinished_q[PACKET] || kind_q == PACKET || packet_sum_q == sums_q[32*PACKET+:32]);
    record_sum_is_kept :
    assert (!unfinished_q[RECORD] || kind_q == RECORD || record_sum_q == sums_q[32*RECORD+:32]);

    packet_ends_after_an_interruption :
    cover (valid && last && kind_q == PACKET && was_interrupted_q && format_2);
    record_ends_after_an_interruption :
    cover (valid && last && kind_q == RECORD && was_interrupted_q && !format_2);
  end

endmodule

`resetall
