// Plans the burst that starts at `page` and `beat`, for a transfer with `more` beats after its first.
`default_nettype none

module sonde_burst #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BURST_BITS = 8  // bursts do not cross a multiple of 2^BURST_BITS beats
) (
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    input wire [AXI_ADDR_WIDTH-1:12] page,
    input wire [BURST_BITS-1:0] beat,  // low bits of the address
    input wire [11:0] more,
    output wire allowed,
    output wire whole,  // the burst ends the transfer
    output reg [7:0] length  // as AxLEN
);

  wire [BURST_BITS-1:0] room = ~beat;

  assign allowed = window_enable && page >= window_first && page <= window_last;
  assign whole = more[11:BURST_BITS] == 0 && more[BURST_BITS-1:0] <= room;

  always @* begin
    length = 0;
    length[BURST_BITS-1:0] = whole ? more[BURST_BITS-1:0] : room;
  end

endmodule

`resetall
