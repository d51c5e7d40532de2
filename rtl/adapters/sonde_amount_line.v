// Puts an amount of up to LARGEST a cycle on an event line that may be too narrow for it.
//
// The line counts in units of the smallest power of two that makes LARGEST fit. The remainder is
// carried, so the line's sum is always the amounts' sum divided by the unit, rounded down.
`default_nettype none

module sonde_amount_line #(
    // As Sonde's
    parameter integer INC_WIDTH = 4,
    // The largest amount
    parameter integer LARGEST = 15
) (
    input wire aclk,
    input wire aresetn,
    // What happened in this cycle
    input wire [$clog2(LARGEST+1)-1:0] amount,
    // The same in whole units, a cycle later
    output wire [INC_WIDTH-1:0] line
);
  localparam integer AMOUNT_BITS = $clog2(LARGEST + 1);
  localparam integer LINE_MAX = (1 << INC_WIDTH) - 1;
  localparam integer UNIT_BITS = $clog2((LARGEST + LINE_MAX - 1) / LINE_MAX);
  localparam integer SUM_BITS = UNIT_BITS + INC_WIDTH;

  // The line above, and the remainder in the low UNIT_BITS
  reg [SUM_BITS-1:0] sum_q;
  wire [SUM_BITS-1:0] remainder = sum_q & ~({SUM_BITS{1'b1}} << UNIT_BITS);
  wire [SUM_BITS-1:0] addend = {{SUM_BITS - AMOUNT_BITS{1'b0}}, amount};

  always @(posedge aclk) sum_q <= aresetn ? remainder + addend : 0;

  assign line = sum_q[UNIT_BITS+:INC_WIDTH];
endmodule

`resetall
