// The surroundings of a clock crossing, in a proof where a clock is high in the steps in which it has
// an edge. After the reset that power-up needs, the two clocks do whatever they like.
`default_nettype none

module sonde_two_clocks #(
    parameter integer QUIET_CYCLES = 1
) (
    input wire clk,
    input wire source_clk,
    input wire aclk,
    input wire busy,  // something enters the crossing, or its output is held up
    output wire aresetn,
    output wire carrying,  // the restart is over
    output wire quiet  // the slower clock has had QUIET_CYCLES edges since `busy`
);

  localparam integer RESET_CYCLES = 8, RESTART_CYCLES = 12;

  reg [4:0] age_q = 0;
  reg [$clog2(QUIET_CYCLES+1)-1:0] quiet_q = 0;
  reg had_source_edge_q = 1'b0, had_aclk_edge_q = 1'b0;

  wire had_source_edge = had_source_edge_q || source_clk;
  wire had_aclk_edge = had_aclk_edge_q || aclk;
  wire had_both = had_source_edge && had_aclk_edge;

  assign aresetn = age_q >= RESET_CYCLES;
  assign carrying = age_q == RESET_CYCLES + RESTART_CYCLES;
  assign quiet = carrying && quiet_q == QUIET_CYCLES;

  always @(posedge clk) begin
    {had_source_edge_q, had_aclk_edge_q} <= had_both ? 0 : {had_source_edge, had_aclk_edge};
    if (had_both && !carrying) age_q <= age_q + 1'b1;
    if (had_both && quiet_q != QUIET_CYCLES) quiet_q <= quiet_q + 1'b1;
    if (busy) {quiet_q, had_source_edge_q, had_aclk_edge_q} <= 0;
  end

  always @* assume (clk && (carrying || !busy));

endmodule

`resetall
