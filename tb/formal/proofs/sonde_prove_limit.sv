// A post-trigger limit is reached after exactly as many steps as it says, though only its low bits
// count at once. The harness plays the sweep, which keeps the upper bits.
`default_nettype none

module sonde_prove_limit (
    input wire clk,
    input wire wants_trigger,
    input wire step
);

  // A lap of the low bits is as long as a sweep, and the way of a borrow through it.
  localparam integer LOW_BITS = 3, BITS = 6, SWEEP_CYCLES = 4;

  (* anyconst *) reg [BITS-1:0] limit;

  reg [BITS-1:LOW_BITS] upper_q = 0;
  reg [BITS-1:0] steps_q = 0;
  reg [SWEEP_CYCLES-1:0] phase_q = 1;
  reg loaded_q = 1'b0, triggered = 1'b0, passed_q = 1'b0;

  wire reached, borrow;
  wire borrow_taken = phase_q[0], summed = phase_q[SWEEP_CYCLES-1];

  sonde_trace_limit #(
      .LOW_BITS(LOW_BITS)
  ) u_limit (
      .low_sum(limit[LOW_BITS-1:0]),
      .upper_is_zero(upper_q == 0),
      .*
  );

  wire due = steps_q == limit;

  always @(posedge clk) begin
    phase_q <= {phase_q[SWEEP_CYCLES-2:0], summed};
    if (borrow_taken) upper_q <= triggered ? upper_q - borrow : limit[BITS-1:LOW_BITS];
    if (summed) loaded_q <= 1'b1;
    if (loaded_q && wants_trigger) triggered <= 1'b1;
    if (triggered) {passed_q, steps_q} <= {passed_q || due, steps_q + step};
  end

  always @*
    if (triggered && !passed_q) begin
      limit_is_reached_on_time : assert (reached == due);

      limit_of_two_laps : cover (reached && limit > 2 << LOW_BITS);
    end

endmodule

`resetall
