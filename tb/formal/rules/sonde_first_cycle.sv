// One cycle of reset. The design starts in any state, so this stands for a reset at any time.
`default_nettype none

module sonde_first_cycle (
    input wire clk,
    output reg rst
);

  initial rst = 1'b1;
  always @(posedge clk) rst <= 1'b0;

endmodule

`resetall
