// Counts what each total gains in one sweep. A capture takes all gains on one edge, so the totals
// that a sweep passes are those of one moment. They then leave by a shift chain.
`default_nettype none

module sonde_trace_tally #(
    parameter integer TOTALS = 32,
    parameter integer GAIN_BITS = 8  // to count the cycles of a sweep
) (
    input wire clk,
    input wire rst,
    input wire [TOTALS-1:0] fates,  // each bit adds one to a total
    input wire capture,  // takes what came before this cycle
    input wire shift,  // moves on to the next total
    output wire [GAIN_BITS-1:0] gain  // of total 0 after a capture
);

  wire [GAIN_BITS-1:0] link[0:TOTALS-1];

  genvar t;
  generate
    for (t = 0; t < TOTALS; t = t + 1) begin : g_total
      reg [GAIN_BITS-1:0] count_q, link_q;

      wire [GAIN_BITS-1:0] increment = {{GAIN_BITS - 1{1'b0}}, fates[t]};

      assign link[t] = link_q;

      always @(posedge clk) begin
        count_q <= capture ? increment : count_q + increment;
        if (rst) count_q <= 0;
      end

      if (t == TOTALS - 1) begin : g_end
        always @(posedge clk) if (capture) link_q <= count_q;
      end else begin : g_inner
        always @(posedge clk) if (capture || shift) link_q <= capture ? count_q : link[t+1];
      end
    end
  endgenerate

  assign gain = link[0];

endmodule

`resetall
