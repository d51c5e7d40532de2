// Plans the burst that starts at `page` and `beat`, with `more` beats of its transfer to follow.
`default_nettype none

module sonde_burst #(
    parameter integer AXI_ADDR_WIDTH = 40,
    parameter integer BURST_BITS = 8  // bursts do not cross a multiple of 2^BURST_BITS beats
) (
    // The window, from sonde_shared_regs
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    // What is left of the transfer
    input wire [AXI_ADDR_WIDTH-1:12] page,
    input wire [BURST_BITS-1:0] beat,  // low bits of the address, in beats
    input wire [11:0] more,
    // Its next burst
    output wire allowed,  // it is inside the window
    output wire is_final,  // it ends the transfer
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

`ifdef SYNTHESIS
  assign allowed = starts_inside && !ends_outside;
`else
  // The same, but a simulator's adder turns an idle, unknown address into an unknown carry.
  assign allowed = window_enable && starts_inside && !ends_outside;
`endif

  wire [BURST_BITS-1:0] to_boundary = ~beat;  // beats after the first
  wire passes_boundary;

  sonde_exceeds #(
      .WIDTH(BURST_BITS)
  ) u_boundary (
      .a(more[BURST_BITS-1:0]),
      .b(to_boundary),
      .exceeds(passes_boundary)
  );

  assign is_final = more[11:BURST_BITS] == 0 && !passes_boundary;

  always @* begin
    length = 0;
    length[BURST_BITS-1:0] = is_final ? more[BURST_BITS-1:0] : to_boundary;
  end

endmodule

`resetall
