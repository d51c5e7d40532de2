// A pipeline register that only some configurations need.
`default_nettype none

module sonde_trace_delay #(
    parameter integer WIDTH = 1,
    parameter integer CYCLES = 1  // 0 or 1
) (
    input wire clk,
    input wire enable,
    input wire [WIDTH-1:0] early,
    output wire [WIDTH-1:0] late
);

  generate
    if (CYCLES == 0) begin : g_wire
      wire unused_clock = clk || enable;

      assign late = early;
    end else begin : g_register
      reg [WIDTH-1:0] late_q;

      assign late = late_q;

      always @(posedge clk) if (enable) late_q <= early;
    end
  endgenerate

endmodule

`resetall
