// The internal time counts every cycle from the reset, and tells of a new epoch as an external one
// does. `counted_times` rests on both.
`default_nettype none

module sonde_prove_timebase (
    input wire clk
);

  reg [55:0] last_q, before_q;

  wire [55:0] now;
  wire rst, new_epoch;

  sonde_first_cycle u_reset (.*);
  sonde_timebase u_timebase (
      .time_in(56'd0),
      .time_out(),
      .*
  );

  reg was_reset_q;

  always @(posedge clk)
    {was_reset_q, before_q, last_q} <= rst ? {1'b1, 112'd0} : {1'b0, last_q, now};

  always @*
    if (!rst) begin
      time_counts_every_cycle : assert (now == (was_reset_q ? 56'd0 : last_q + 1'b1));
      new_epoch_is_told : assert (new_epoch == (last_q[55:16] != before_q[55:16]));

      epoch_ends : cover (new_epoch);
    end

endmodule

`resetall
