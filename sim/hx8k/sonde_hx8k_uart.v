// Sends bytes with no parity and one stop bit. A byte waits until the one before has left.
`default_nettype none

module sonde_hx8k_uart #(
    parameter integer CYCLES_PER_BIT = 12
) (
    input wire clk,
    input wire resetn,
    input wire valid,
    input wire [7:0] data,
    output wire ready,
    output wire tx
);
  localparam integer CYCLE_BITS = $clog2(CYCLES_PER_BIT);
  localparam integer LAST_CYCLE = CYCLES_PER_BIT - 1;

  reg [CYCLE_BITS-1:0] cycle_q;
  reg [3:0] bits_q;  // still to send, with the one on the line
  reg [8:0] shift_q;  // inverted, so that the line is idle from configuration on

  wire bit_ends = cycle_q == LAST_CYCLE[CYCLE_BITS-1:0];

  assign ready = valid && bits_q == 0;
  assign tx = !shift_q[0];

  always @(posedge clk) begin
    cycle_q <= bit_ends || bits_q == 0 ? 0 : cycle_q + 1'b1;
    if (ready) {bits_q, shift_q} <= {4'd10, ~data, 1'b1};
    if (bit_ends) {bits_q, shift_q} <= {bits_q - 1'b1, shift_q >> 1};
    if (!resetn) {cycle_q, bits_q, shift_q} <= 0;
  end
endmodule

`resetall
