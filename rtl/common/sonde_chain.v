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
    input wire zero,  // with `adds` and `capture`, clears the low parts and the chain
    input wire [COUNT-1:0] adds,  // that counter's increment
    input wire [COUNT*INC_WIDTH-1:0] increments,
    input wire capture,  // copies all low parts into the chain
    input wire shift,  // moves the next counter to the head
    output wire [LOW_BITS-1:0] head  // counter 0 in the cycle after a capture
);

  // An iCE40's flip-flop resets only while it is enabled, and most others whatever their enable.
  // Either will do here, so wide lines, which need a larger device, get the form that is free there.
  localparam RESET_OVERRIDES = INC_WIDTH > 1;

  wire [LOW_BITS-1:0] link[0:COUNT-1];

  genvar c;
  generate
    for (c = 0; c < COUNT; c = c + 1) begin : g_link
      reg [LOW_BITS-1:0] low_q, link_q;

      assign link[c] = link_q;

      wire [LOW_BITS-1:0] increment = {
        {LOW_BITS - INC_WIDTH{1'b0}}, increments[c*INC_WIDTH+:INC_WIDTH]
      };

      always @(posedge clk)
        if (RESET_OVERRIDES && zero) low_q <= 0;
        else if (adds[c]) low_q <= zero ? 0 : low_q + increment;

      if (c == COUNT - 1) begin : g_end
        always @(posedge clk) if (capture) link_q <= zero ? 0 : low_q;
      end else begin : g_inner
        always @(posedge clk)
          if (capture || shift)
            link_q <= zero ? 0 : capture ? low_q : link[c+1];
      end
    end
  endgenerate

  assign head = link[0];

endmodule

`resetall
