// Takes the synchroniser's place in the crossings' benches. A signal that changed in the tick before
// the edge may settle to its old value, as the bench chooses. The top bit is the restart signal.
`default_nettype none

module sonde_synchronizer #(
    parameter integer WIDTH = 1
) (
    input wire clk,
    input wire [WIDTH-1:0] foreign,
    output reg [WIDTH-1:0] settled
);

  reg [WIDTH-1:0] before_q, first_q;

  wire [WIDTH-1:0] late = {tb_top.restart_late, {WIDTH - 1{tb_top.pointer_late}}};

  always @(negedge tb_top.tick) before_q <= foreign;
  always @(posedge clk) {settled, first_q} <= {first_q, late & before_q | ~late & foreign};

endmodule

`resetall
