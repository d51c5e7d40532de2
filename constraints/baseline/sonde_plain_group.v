`default_nettype none

// Sixteen 64-bit counters in flip-flops, each with a shadow copy.
module sonde_plain_group (
    input wire aclk,
    input wire aresetn,
    input wire [15:0] event_lines,
    input wire snapshot,
    input wire [3:0] index,
    output wire [63:0] value
);
  wire [16*64-1:0] shadows;

  genvar c;
  generate
    for (c = 0; c < 16; c = c + 1) begin : g_counter
      reg [63:0] count_q;
      reg [63:0] shadow_q;
      always @(posedge aclk) begin
        if (!aresetn) count_q <= 64'd0;
        else if (event_lines[c]) count_q <= count_q + 64'd1;
        if (snapshot) shadow_q <= count_q;
      end
      assign shadows[64*c+:64] = shadow_q;
    end
  endgenerate

  assign value = shadows[{index, 6'd0}+:64];
endmodule

`resetall
