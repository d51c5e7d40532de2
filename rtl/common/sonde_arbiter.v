// Round robin. The grant is a register, so it answers the requests of the cycle before, and is
// stale in the cycle after it was taken.
`default_nettype none

module sonde_arbiter #(
    parameter integer COUNT = 2
) (
    input wire clk,
    input wire rst,
    input wire [COUNT-1:0] request,
    input wire taken,
    output reg [COUNT-1:0] grant  // one-hot or zero
);

  reg [COUNT-1:0] after_q;  // the requesters above the one served last

  // Bit i is set if some lower bit of `bits` is.
  function automatic [COUNT-1:0] above(input reg [COUNT-1:0] bits);
    integer i;
    begin
      above = 0;
      for (i = 1; i < COUNT; i = i + 1) above[i] = above[i-1] | bits[i-1];
    end
  endfunction

  wire [COUNT-1:0] eligible = |(request & after_q) ? request & after_q : request;

  always @(posedge clk) begin
    grant <= eligible & ~above(eligible);
    if (taken) after_q <= above(grant);
    if (rst) begin
      grant <= 0;
      after_q <= 0;
    end
  end

endmodule

`resetall
