// The time that stamps samples and events. Both halves register their inputs first, so they use
// `stamp`, the time of the cycle before.
`default_nettype none

module sonde_timebase #(
    parameter integer EXTERNAL_TIME = 0
) (
    input wire clk,
    input wire rst,
    input wire [55:0] time_in,
    output wire [55:0] time_out,
    output reg [55:0] stamp,
    output reg new_epoch  // bits 55:16 of `stamp` have just changed
);

  generate
    if (EXTERNAL_TIME != 0) begin : g_external
      assign time_out = stamp;

      always @(posedge clk) begin
        stamp <= time_in;
        new_epoch <= rst || time_in[55:16] != stamp[55:16];
      end
    end else begin : g_internal
      reg [39:0] epoch_q;
      reg [15:0] low_q;
      reg carry_q, carried_q;  // the carry is found a cycle ahead, to keep the chain short
      wire unused_time = |time_in;

      assign time_out = {epoch_q, low_q};

      always @(posedge clk) begin
        low_q <= low_q + 1'b1;
        if (carry_q) epoch_q <= epoch_q + 1'b1;
        carry_q <= low_q == 16'hFFFE;
        carried_q <= carry_q;
        stamp <= time_out;
        new_epoch <= rst || carried_q;
        if (rst) begin
          {epoch_q, low_q} <= 0;
          {carry_q, carried_q} <= 0;
        end
      end
    end
  endgenerate

endmodule

`resetall
