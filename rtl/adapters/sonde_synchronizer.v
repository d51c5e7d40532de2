// Brings signals of which only one changes at a time into another clock domain. Every signal that
// crosses, but for a queue's stored data, passes through here. Replace this file to use a
// technology's own cells; they must take two edges too.
`default_nettype none

module sonde_synchronizer #(
    parameter integer WIDTH = 1
) (
    input wire clk,
    input wire [WIDTH-1:0] foreign,  // straight from flip-flops of the other clock
    output wire [WIDTH-1:0] settled
);

  (* ASYNC_REG = "TRUE" *) reg [WIDTH-1:0] first_q, second_q;

  assign settled = second_q;

  always @(posedge clk) {second_q, first_q} <= {first_q, foreign};

endmodule

`resetall
