// The running checksum of docs/format.md, for the beat in the first stage of sonde_bus_write. Every
// transfer is one structure, and gets its checksum in the top word of its last beat, which its
// client leaves zero. The structure's seal waits in that word until the sum is added to it.
//
// A transfer may be interrupted, by a sync record or by the other client, but never without an empty
// cycle first. Its sum is kept meanwhile.
`default_nettype none

module sonde_bus_seal #(
    parameter integer WIDTH = 64,
    parameter integer SPLIT_RECORDS = 0  // 0 if the DMA is never interrupted
) (
    input wire clk,
    input wire [31:0] run_id,
    input wire format_2,
    // The next beat
    input wire advance,  // the stage takes it, if there is one
    input wire next_valid,
    input wire next_first,  // of its transfer
    input wire next_last,
    input wire next_packet,  // it belongs to a trace packet
    input wire next_record,  // or to one of the DMA's records
    input wire [31:0] next_place,  // in a trace packet, that of its lowest word
    output wire [31:0] next_seal,  // for its top word; zero unless it is the last
    // The beat in the stage
    input wire valid,
    input wire [WIDTH-1:0] beat,
    input wire last,
    output reg [WIDTH-1:0] sealed,  // the same, with the checksum if it is the last
    output reg in_packet  // the latest beat belongs to a trace packet
);

  `include "sonde_format.vh"

  localparam integer TOP = WIDTH - 32;  // the top word's lowest bit
  localparam [31:0] TOP_PLACE = TOP / 8 << SONDE_PLACE_OFFSET_LSB;  // its place within the beat

  function automatic [31:0] step(input reg [31:0] state);
    begin
      step = state ^ state << SONDE_CHECKSUM_SHIFT_1;
      step = step ^ step >> SONDE_CHECKSUM_SHIFT_2;
      step = step ^ step << SONDE_CHECKSUM_SHIFT_3;
    end
  endfunction

  reg [31:0] sum_q;  // of all beats before the one in the stage
  reg [31:0] packet_sum_q, record_sum_q;  // kept for an interrupted transfer
  reg in_record_q;

  reg [31:0] with_top;  // the sum, one step short of taking in the whole beat
  integer i;
  always @* begin
    with_top = sum_q;
    for (i = 0; i < TOP; i = i + 32) with_top = step(with_top ^ beat[i+:32]);
    with_top = with_top ^ beat[TOP+:32];
    sealed = beat;
    if (last) sealed[TOP+:32] = with_top;
  end

  // Format 1 puts a trace packet's place into its seed, and format 2 into its seal. One XOR serves
  // both, unless a beat is wide enough to be a whole packet.
  wire is_seed = next_first && WIDTH < 128;
  wire is_placed = next_packet && !(format_2 && is_seed);
  wire [31:0] keyed = run_id ^ (is_placed ? next_place : 32'd0);
  wire [31:0] seed = format_2 && WIDTH == 128 ? run_id : keyed;
  wire [31:0] seal = keyed ^ (next_packet ? TOP_PLACE : 32'd0);

  wire resume_packet = next_packet && !in_packet;
  wire resume_record = SPLIT_RECORDS != 0 && next_record && !in_record_q;
  wire restart = next_valid && (next_first || resume_packet || resume_record);
  wire [31:0] kept = resume_record ? record_sum_q : packet_sum_q;

  assign next_seal = format_2 && next_last ? seal : 32'd0;

  always @(posedge clk) begin
    if (in_packet) packet_sum_q <= sum_q;
    if (in_record_q) record_sum_q <= sum_q;
    if (advance && next_valid) {in_packet, in_record_q} <= {next_packet, next_record};
    if (advance && (valid || restart))
      sum_q <= !restart ? step(with_top) : next_first ? seed : kept;
  end

endmodule

`resetall
