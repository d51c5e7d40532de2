// The free-running low parts of a set of counters, and the shift chain that hands them, as of one
// edge, to a sweep over the upper parts in RAM. The chain holds absolute values, so a new capture
// may overwrite it at any time and lose nothing.
`default_nettype none

module sonde_chain #(
    parameter integer COUNT = 4,  // counters
    parameter integer INC_WIDTH = 1,
    parameter integer LOW_BITS = 4
) (
    input wire clk,
    input wire zero,  // clears all low parts
    input wire count,  // adds the increments
    input wire [COUNT*INC_WIDTH-1:0] increments,
    input wire capture,  // copies all low parts into the chain
    input wire shift,  // moves the next counter to the head
    output wire [LOW_BITS-1:0] head  // counter 0 in the cycle after a capture
);

  wire [LOW_BITS-1:0] link[0:COUNT-1];

  genvar c;
  generate
    for (c = 0; c < COUNT; c = c + 1) begin : g_link
      reg [LOW_BITS-1:0] low_q, link_q;

      assign link[c] = link_q;

      always @(posedge clk) begin
        if (count)
          low_q <= low_q + {{LOW_BITS - INC_WIDTH{1'b0}}, increments[c*INC_WIDTH+:INC_WIDTH]};
        if (zero) low_q <= 0;
      end

      if (c == COUNT - 1) begin : g_end
        always @(posedge clk) if (capture) link_q <= low_q;
      end else begin : g_inner
        always @(posedge clk) if (capture || shift) link_q <= capture ? low_q : link[c+1];
      end
    end
  endgenerate

  assign head = link[0];

endmodule

`resetall
