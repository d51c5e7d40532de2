// What sonde_bus_write needs of a client: beats are aligned, and until a transfer or a page ends,
// each has the next address, one fewer to follow, and the same tag. The user asserts or assumes it.
`default_nettype none

module sonde_transfer_rules #(
    parameter integer AXI_DATA_WIDTH = 32,
    parameter integer AXI_ADDR_WIDTH = 32
) (
    input wire clk,
    input wire rst,
    input wire valid,
    input wire ready,
    input wire [AXI_ADDR_WIDTH-1:0] addr,
    input wire [11:0] more,
    input wire [4:0] tag,
    output wire legal
);

  localparam integer BEAT_BITS = $clog2(AXI_DATA_WIDTH / 8);

  // What the next beat must be, if `goes_on_q`.
  reg [AXI_ADDR_WIDTH-1:0] addr_q = 0;
  reg [11:0] more_q = 0;
  reg [4:0] tag_q = 0;
  reg goes_on_q = 1'b0;

  assign legal = !valid ||
      addr[BEAT_BITS-1:0] == 0 && (!goes_on_q || {addr, more, tag} == {addr_q, more_q, tag_q});

  always @(posedge clk)
    if (!rst && valid && ready) begin
      addr_q <= {addr[AXI_ADDR_WIDTH-1:12], addr[11:0] + 12'(1 << BEAT_BITS)};
      {more_q, tag_q} <= {more - 1'b1, tag};
      goes_on_q <= more != 0 && !(&addr[11:BEAT_BITS]);
    end

endmodule

`resetall
