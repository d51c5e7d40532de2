// What the compressor's parser and coder hold, in terms of the plain words of sonde_prove_coding.
`default_nettype none

module sonde_coder_invariants #(
    parameter integer POSITIONS = 5
) (
    input wire [POSITIONS*32-1:0] references_q,
    input wire [8*32-1:0] table_q,
    input wire [7:0] filled_q,
    input wire [3:0] left_q,
    input wire [2:0] next_q,
    input wire open_q,
    input wire [31:0] plain1_q,
    input wire [31:0] plain2_q,
    input wire [31:0] earlier1_q,
    input wire [31:0] earlier2_q,
    input wire [2:0] kind1_q,
    input wire [2:0] kind2_q,
    input wire [2:0] kind3_q,
    input wire known1_q,
    input wire known2_q
);

  localparam [2:0] HEADER = 1, EVENT = 2, TIME = 3, CODED = 4, END = 5;

  (* peek = "u_parser.*" *) wire in_packet;
  (* peek = "u_parser.left_q" *) wire [3:0] parser_left;
  (* peek = "u_parser.*" *) wire [1:0] end_lane_q;
  (* peek = "u_parser.*" *) wire [2:0] position_q;
  (* peek = "u_coder.u_references.memory[]" *) wire [2*POSITIONS*32-1:0] reference_ram;
  (* peek = "u_coder.u_table.memory[]" *) wire [8*32-1:0] table_ram;
  (* peek = "u_coder.*" *) wire [POSITIONS-1:0] has_reference_q, side_q;
  (* peek = "u_coder.*" *) wire [7:0] has_recent_q;
  (* peek = "u_coder.*" *) wire [31:0] word1_q, previous1, recent1, difference2_q;
  (* peek = "u_coder.*" *) wire [2:0] slot1_q, slot2_q;
  (* peek = "u_coder.*" *) wire header1_q, event1_q, time1_q, coded1_q, end1_q, has_recent1_q;
  (* peek = "u_coder.*" *) wire header2_q, event2_q, time2_q, coded2_q, end2_q, in_table2_q;

  function automatic [2:0] slot_of(input reg [31:0] value);
    slot_of = {^(value & 32'h24924924), ^(value & 32'h92492492), ^(value & 32'h49249249)};
  endfunction

  function automatic [4:0] flags_of(input reg [2:0] kind);
    flags_of = {
      kind == HEADER, kind == EVENT, kind == TIME, kind == TIME || kind == CODED, kind == END
    };
  endfunction

  wire [31:0] event_difference = {
    plain2_q[31:16] ^ earlier2_q[31:16], 16'(plain2_q[15:0] - earlier2_q[15:0])
  };

  always @* begin
    assert (in_packet == open_q && kind1_q <= END && kind2_q <= END && kind3_q <= END);
    if (open_q) begin
      assert (parser_left == left_q && end_lane_q == 0 && has_recent_q == filled_q);
      assert (left_q == 0 || position_q == next_q);
      assert (left_q == 0 || next_q == 1 && left_q == 1 ||
              next_q >= 3 && next_q + left_q <= POSITIONS);
      assert (references_q[31:24] == 0);
      assert (!coded1_q || filled_q[slot1_q]);
    end
    for (int p = 0; p < POSITIONS; p++)
    assert (!open_q || references_q[32*p+:32] ==
            (!has_reference_q[p] ? 0 :
             side_q[p] ? reference_ram[64*p+32+:32] : reference_ram[64*p+:32]));
    for (int s = 0; s < 8; s++)
    assert (!open_q || !filled_q[s] ||
            table_q[32*s+:32] == (coded1_q && slot1_q == s ? word1_q : table_ram[32*s+:32]));

    assert ({header1_q, event1_q, time1_q, coded1_q, end1_q} == flags_of(kind1_q));
    if (header1_q) assert (word1_q == plain1_q && previous1 == 0);
    if (event1_q || coded1_q) assert (word1_q == plain1_q && previous1 == earlier1_q);
    if (time1_q) assert (plain1_q[31:24] == 0 && earlier1_q[31:24] == 0);
    if (coded1_q) assert (slot1_q == slot_of(plain1_q));
    if (coded1_q && has_recent1_q && recent1 == word1_q) assert (known1_q);

    assert ({header2_q, event2_q, time2_q, coded2_q, end2_q} == flags_of(kind2_q));
    if (header2_q) assert (difference2_q == plain2_q);
    if (event2_q) assert (difference2_q == event_difference);
    if (time2_q) assert (difference2_q[31:24] == 0);
    if (coded2_q) assert (difference2_q == (plain2_q ^ earlier2_q) && slot2_q == slot_of(plain2_q));
    if (coded2_q && in_table2_q) assert (known2_q);
  end

endmodule

`resetall
