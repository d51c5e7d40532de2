// Plans the burst that starts at `page` and `beat`, with `more` beats of its transfer to follow.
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

  wire starts_inside, ends_outside;

  sonde_window #(
      .AXI_ADDR_WIDTH(AXI_ADDR_WIDTH)
  ) u_window (
      .window_enable(window_enable),
      .window_first(window_first),
      .window_last(window_last),
      .first_page(page),
      .last_page(page),
      .starts_inside(starts_inside),
      .ends_outside(ends_outside)
  );

  // The transfer passes the boundary if adding its other beats carries.
  wire [BURST_BITS:0] last_beat = {1'b0, beat} + {1'b0, more[BURST_BITS-1:0]};
  wire unused_beat = |last_beat[BURST_BITS-1:0];

`ifdef SYNTHESIS
  assign allowed = starts_inside && !ends_outside;
`else
  // The same, but a simulator's adder turns an idle, unknown address into an unknown carry.
  assign allowed = window_enable && starts_inside && !ends_outside;
`endif
  assign whole = more[11:BURST_BITS] == 0 && !last_beat[BURST_BITS];

  always @* begin
    length = 0;
    length[BURST_BITS-1:0] = whole ? more[BURST_BITS-1:0] : ~beat;
  end

endmodule

`resetall
