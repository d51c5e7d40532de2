// Round robin. The grant is a register, so it answers the requests of the cycle before, and is
// stale in the cycle after it was taken.
`default_nettype none

module sonde_arbiter #(
    parameter integer COUNT = 2
) (
    input wire clk,
    input wire rst,
    input wire [COUNT-1:0] request,
    input wire taken,  // the granted requester is served in this cycle
    output reg [COUNT-1:0] grant  // one-hot or zero
);

  reg [COUNT-1:0] preferred_q;  // the requesters above the one served last

  wire [COUNT-1:0] preferred_request = request & preferred_q;
  wire [COUNT-1:0] grant_d;

  sonde_lowest #(
      .COUNT(COUNT)
  ) u_first (
      .bits(preferred_request != 0 ? preferred_request : request),
      .lowest(grant_d)
  );

  integer i;
  always @(posedge clk) begin
    grant <= grant_d;
    for (i = 0; i < COUNT; i = i + 1) if (taken) preferred_q[i] <= |(grant << (COUNT - i));
    if (rst) {grant, preferred_q} <= 0;
  end

`ifdef SONDE_FORMAL
  always @* one_requester_is_granted : assert ($onehot0(grant));
`endif

endmodule

`resetall
