// What sonde_bus_write needs of a client: beats are aligned, and each is one beat nearer to the end
// of its burst, which is the end of the transfer or a boundary. The user asserts or assumes it.
`default_nettype none

module sonde_transfer_rules #(
    parameter integer AXI_DATA_WIDTH = 32,
    parameter integer BURST_BITS = 4
) (
    input wire clk,
    input wire rst,
    input wire valid,
    input wire ready,
    input wire [11:0] offset,
    input wire [11:0] more,
    output wire legal
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  reg [BURST_BITS-1:0] left_q = 0;

  wire [BURST_BITS-1:0] to_boundary = ~offset[BEAT_BITS+:BURST_BITS];
  wire [BURST_BITS-1:0] left = more < to_boundary ? more : to_boundary;

  assign legal = !valid || offset[BEAT_BITS-1:0] == 0 && (left_q == 0 || left == left_q - 1'b1);

  always @(posedge clk) if (!rst && valid && ready) left_q <= left;

endmodule

`resetall
