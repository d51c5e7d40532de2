// How much memory a number of counters takes, in the 16-byte units that records are made of.
`default_nettype none

module sonde_dma_length #(
    parameter integer INDEX_BITS = 6
) (
    input wire [INDEX_BITS:0] count,  // 1 to 2^INDEX_BITS
    input wire values_only,  // a load's array; otherwise a record, with its head and tail
    output wire [INDEX_BITS-1:0] last_unit  // the units, less one
);

  `include "sonde_format.vh"

  // In 8-byte halves of a unit, so that dropping the lowest bit of the last one rounds up.
  localparam integer FRAME_HALVES = (SONDE_RECORD_HEAD_BYTES + SONDE_RECORD_TAIL_BYTES) / 8;
  localparam [INDEX_BITS:0] ARRAY_EXTRA = {INDEX_BITS + 1{1'b1}};  // -1
  localparam [INDEX_BITS:0] RECORD_EXTRA = FRAME_HALVES[INDEX_BITS:0] - 1'b1;

  wire unused_half;

  assign {last_unit, unused_half} = count + (values_only ? ARRAY_EXTRA : RECORD_EXTRA);

endmodule

`resetall
