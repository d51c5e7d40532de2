// The time that stamps samples and events.
`default_nettype none

module sonde_timebase #(
    parameter integer EXTERNAL_TIME = 0
) (
    input wire clk,
    input wire rst,
    input wire [55:0] time_in,  // used only with EXTERNAL_TIME
    output wire [55:0] now,  // the time of this cycle
    output reg [55:0] time_out,  // the same, or with EXTERNAL_TIME a cycle late
    output reg new_epoch  // bits 55:16 of `now` changed in the cycle before
);

  generate
    if (EXTERNAL_TIME != 0) begin : g_external
      assign now = time_in;

      always @(posedge clk) begin
        time_out <= time_in;
        new_epoch <= !rst && time_in[55:16] != time_out[55:16];
      end
    end else begin : g_internal
      // Carries are found ahead, to keep the chains short.
      reg carry_q;  // bits 15:0 are all ones
      reg middle_full_q;  // so are bits 31:16
      reg carried_q;  // this is the first cycle of an epoch
      wire unused_time = |time_in;

      assign now = time_out;

      always @(posedge clk) begin
        time_out[15:0] <= time_out[15:0] + 1'b1;
        if (carry_q) time_out[31:16] <= time_out[31:16] + 1'b1;
        if (carry_q && middle_full_q) time_out[55:32] <= time_out[55:32] + 1'b1;
        middle_full_q <= &time_out[31:16];
        {new_epoch, carried_q, carry_q} <= {carried_q, carry_q, time_out[15:0] == 16'hFFFE};
        if (rst) {time_out, new_epoch, carried_q, carry_q} <= 0;
      end
    end
  endgenerate

endmodule

`resetall
