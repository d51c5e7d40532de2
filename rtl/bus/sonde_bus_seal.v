// The running checksum of docs/format.md, for the beat in the first stage of sonde_bus_write. Every
// transfer is one structure, and gets its checksum in the top word of its last beat. It may be
// interrupted, by a sync record or by the other client, but never without an empty cycle first.
`default_nettype none

module sonde_bus_seal #(
    parameter integer WIDTH = 64,
    parameter integer SPLIT_RECORDS = 0  // 0 if the DMA is never interrupted
) (
    input wire clk,
    input wire [31:0] run_id,
    input wire advance,  // the stage takes the next beat, if there is one
    input wire next_valid,
    input wire next_first,  // of its transfer
    input wire next_packet,  // it belongs to a trace packet
    input wire next_record,  // or to one of the DMA's records
    input wire [31:0] next_place,  // what a packet adds to its seed
    input wire valid,
    input wire [WIDTH-1:0] beat,
    input wire seal,  // this is the last beat, and its top word is zero
    output reg [WIDTH-1:0] sealed,
    output reg in_packet  // the latest beat belongs to a trace packet
);

  function automatic [31:0] step(input reg [31:0] state);
    begin
      step = state ^ state << 13;
      step = step ^ step >> 17;
      step = step ^ step << 5;
    end
  endfunction

  reg [31:0] sum_q, packet_sum_q, record_sum_q, before_top;
  reg in_record_q;

  integer i;
  always @* begin
    before_top = sum_q;
    for (i = 0; i < WIDTH - 32; i = i + 32) before_top = step(before_top ^ beat[i+:32]);
    sealed = beat;
    if (seal) sealed[WIDTH-32+:32] = before_top;
  end

  wire resume_record = SPLIT_RECORDS != 0 && next_record && !in_record_q;
  wire restart = next_valid && (next_first || next_packet && !in_packet || resume_record);
  wire [31:0] kept = resume_record ? record_sum_q : packet_sum_q;
  wire [31:0] seed = run_id ^ (next_packet ? next_place : 32'd0);

  always @(posedge clk) begin
    if (in_packet) packet_sum_q <= sum_q;
    if (in_record_q) record_sum_q <= sum_q;
    if (advance && next_valid) {in_packet, in_record_q} <= {next_packet, next_record};
    if (advance && (valid || restart))
      sum_q <= !restart ? step(before_top ^ beat[WIDTH-32+:32]) : next_first ? seed : kept;
  end

endmodule

`resetall
