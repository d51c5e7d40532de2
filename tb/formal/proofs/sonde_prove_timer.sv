// A timer ticks after exactly as many cycles as its period says, for periods that no simulation can
// wait for. It holds the countdown that also counts a sampler's records.
`default_nettype none

module sonde_prove_timer #(
    parameter integer WIDTH = 32
) (
    input wire clk,
    input wire [WIDTH-1:0] period,
    input wire wants_restart
);

  wire rst, tick;
  wire restart = rst || wants_restart;

  sonde_first_cycle u_reset (.*);
  sonde_timer #(.WIDTH(WIDTH)) u_timer (.*);

  (* peek = "u_timer.u_upper.*" *) wire [WIDTH-3:0] left_q;
  (* peek = "u_timer.*" *) wire [1:0] lower_q;
  (* peek = "u_timer.*" *) wire counting_q;

  reg [WIDTH-1:0] period_q = 0, steps_q = 0;
  reg loading_q = 1'b1, due_q = 1'b0;

  wire [WIDTH-1:0] left = period_q - steps_q;
  wire over = !loading_q && left == 2;

  always @(posedge clk) begin
    if (loading_q) period_q <= period;
    steps_q <= loading_q ? 0 : steps_q + 1'b1;
    {loading_q, due_q} <= {restart || over, !restart && over};
  end

  always @*
    if (!rst) begin
      ticks_when_the_period_is_over : assert (tick == due_q);
      holds_what_is_left :
      assert (counting_q != loading_q && (loading_q || {left_q, lower_q} == left));

      tick_after_a_borrow : cover (tick && period_q > 8);
    end

endmodule

`resetall
