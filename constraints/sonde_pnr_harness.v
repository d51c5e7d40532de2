`default_nettype none

// Lets a design with any number of ports be routed on three pins, with nothing optimised away.
// Every path into the design starts at a flip-flop, and every path out of it ends at one.
module sonde_pnr_harness #(
    parameter integer INPUTS = 2,
    parameter integer OUTPUTS = 4
) (
    input wire clk,
    input wire serial_in,
    output wire serial_out,
    output wire [INPUTS-1:0] stimulus,
    input wire [OUTPUTS-1:0] results
);
  // One shift register does both jobs, as `small` leaves few logic cells over: the LUT in front of
  // each stage folds in up to three outputs. That adds a LUT to the design's output paths, so it
  // can only lower the clock rate.
  localparam integer STAGES = INPUTS > OUTPUTS / 3 ? INPUTS : OUTPUTS / 3 + 1;

  wire [3*STAGES-1:0] padded = {{3 * STAGES - OUTPUTS{1'b0}}, results};
  reg [STAGES-1:0] shift_q;
  wire [STAGES:0] chain = {shift_q, serial_in};

  integer i;
  always @(posedge clk)
    for (i = 0; i < STAGES; i = i + 1)
      shift_q[i] <= chain[i] ^ (^padded[3*i+:3]);

  assign stimulus = shift_q[INPUTS-1:0];
  assign serial_out = chain[STAGES];
endmodule

`resetall
