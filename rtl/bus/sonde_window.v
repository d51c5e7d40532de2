// Whether a range of pages is inside the window.
`default_nettype none

module sonde_window #(
    parameter integer AXI_ADDR_WIDTH = 40
) (
    // The window, from sonde_shared_regs
    input wire window_enable,
    input wire [AXI_ADDR_WIDTH-1:12] window_first,
    input wire [AXI_ADDR_WIDTH-1:12] window_last,
    // The range, both ends included
    input wire [AXI_ADDR_WIDTH-1:12] first_page,
    input wire [AXI_ADDR_WIDTH-1:12] last_page,
    output wire starts_inside,  // the window is enabled, and the range begins no lower
    output wire ends_outside  // the range ends above the window
);

  // The enable is the top bit of the comparison, where it costs no LUT after the chain.
  sonde_exceeds #(
      .WIDTH(AXI_ADDR_WIDTH - 11),
      .OR_EQUAL(1)
  ) u_first (
      .a({window_enable, first_page}),
      .b({1'b1, window_first}),
      .exceeds(starts_inside)
  );

  sonde_exceeds #(
      .WIDTH(AXI_ADDR_WIDTH - 12)
  ) u_last (
      .a(last_page),
      .b(window_last),
      .exceeds(ends_outside)
  );

endmodule

`resetall
