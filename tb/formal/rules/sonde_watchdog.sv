// Barks once something has been stuck without a break for more than CYCLES cycles that count.
`default_nettype none

module sonde_watchdog #(
    parameter integer CYCLES = 1
) (
    input wire clk,
    input wire rst,
    input wire stuck,
    input wire counts,
    output wire barks
);

  // A bit for each cycle. PDR learns less from a number, and an induction forgets these by itself.
  reg [CYCLES-1:0] stuck_q;

  assign barks = stuck && counts && stuck_q[CYCLES-1];

  always @(posedge clk) begin
    if (counts) stuck_q <= {stuck_q, 1'b1};
    if (rst || !stuck) stuck_q <= 0;
  end

endmodule

`resetall
