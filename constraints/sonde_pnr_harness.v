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
  // A stage registers three outputs and the stage before it in one logic cell. That adds a LUT
  // to the design's output paths, so it can only lower the clock rate.
  localparam integer STAGES = OUTPUTS / 3 + 1;

  wire [3*STAGES-1:0] padded = {{3 * STAGES - OUTPUTS{1'b0}}, results};
  reg [INPUTS-1:0] shift_q;
  reg [STAGES-1:0] fold_q;
  wire [STAGES:0] chain = {fold_q, 1'b0};

  integer i;
  always @(posedge clk) begin
    shift_q <= {shift_q[INPUTS-2:0], serial_in};
    for (i = 0; i < STAGES; i = i + 1) fold_q[i] <= chain[i] ^ (^padded[3*i+:3]);
  end

  assign stimulus = shift_q;
  assign serial_out = chain[STAGES];
endmodule

`resetall
