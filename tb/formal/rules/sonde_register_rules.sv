// The register bus of sonde_control_port. The user asserts or assumes each side's rule.
`default_nettype none

module sonde_register_rules (
    input wire clk,
    input wire rst,
    input wire reg_start,
    input wire reg_write,
    input wire [16:2] reg_addr,
    input wire [31:0] reg_wdata,
    input wire reg_done,
    output reg accessing = 1'b0,  // from the cycle after `reg_start` to that of `reg_done`
    output wire
        request_legal,  // an access stands, and none starts, until two cycles after its answer
    output wire answer_legal
);

  wire [47:0] access = {reg_write, reg_addr, reg_wdata};

  reg [47:0] access_q = 0;
  reg [1:0] answered_q = 0;

  assign request_legal = !(accessing || answered_q != 0) || !reg_start && access == access_q;
  assign answer_legal = !reg_done || accessing;

  always @(posedge clk)
    if (!rst) begin
      access_q <= access;
      accessing <= reg_start || accessing && !reg_done;
      answered_q <= {answered_q[0], reg_done};
    end

endmodule

`resetall
