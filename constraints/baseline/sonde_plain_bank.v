`default_nettype none

// The obvious counter bank, as a baseline: flip-flop counters, a shadow copy for snapshots and a
// read multiplexer. It has none of the event selection, modes, loads or thresholds of Sonde's.
module sonde_plain_bank #(
    parameter integer COUNTERS = 16  // a power of two, from 16
) (
    input wire aclk,
    input wire aresetn,
    input wire [COUNTERS-1:0] event_lines,
    input wire snapshot,
    input wire [$clog2(COUNTERS)-1:0] index,
    output reg [63:0] value_q
);
  wire [COUNTERS/16*64-1:0] values;

  genvar g;
  generate
    for (g = 0; g < COUNTERS / 16; g = g + 1) begin : g_group
      sonde_plain_group group (
          .aclk(aclk),
          .aresetn(aresetn),
          .event_lines(event_lines[16*g+:16]),
          .snapshot(snapshot),
          .index(index[3:0]),
          .value(values[64*g+:64])
      );
    end
  endgenerate

  always @(posedge aclk) value_q <= values[{index>>4, 6'd0}+:64];
endmodule

`resetall
