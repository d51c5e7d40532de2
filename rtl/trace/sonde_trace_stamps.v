// Gives the sweep the three times of a report: of the first drop, its own, and of the trigger. Each
// is a stamp plus an offset, as of the first cycle of its step. A time that has not changed since
// the last sweep is not stamped again, and stays in the sweep's RAM.
//
// The internal time needs no copy: the stamp is `now`, and the offset counts back. The sweep reads
// it in four cycles, but those lie in one epoch, since the sweep and the time start together.
`default_nettype none

module sonde_trace_stamps #(
    parameter integer EXTERNAL_TIME = 0,
    parameter integer AGE_BITS = 8,  // to count the cycles of a sweep
    parameter integer NO_RECORDER = 0  // 1 removes the trigger
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    input wire stamp_drop,  // that time becomes the one of this cycle
    input wire stamp_trigger,
    // The sweep begins with that time in the next cycle, or ends with it in this one
    input wire drop_due,
    input wire time_due,  // which is two cycles after `drop_due`. The time is that between them
    input wire trigger_due,
    input wire ends,
    output reg stamping,
    output wire [63:0] stamp,
    output wire [31:0] offset  // never positive, and zero unless stamping
);

  reg new_drop_q, new_trigger_q;
  reg of_drop_q, of_trigger_q;  // which time is being stamped, if not the report's own

  wire new_drop = new_drop_q || stamp_drop;
  wire new_trigger = NO_RECORDER == 0 && (new_trigger_q || stamp_trigger);
  wire of_trigger = NO_RECORDER == 0 && of_trigger_q;

  always @(posedge clk) begin
    new_drop_q <= new_drop && !drop_due;
    new_trigger_q <= new_trigger && !trigger_due;
    of_drop_q <= drop_due || of_drop_q && !time_due;
    of_trigger_q <= trigger_due || of_trigger_q && !ends;
    stamping <= drop_due && new_drop || time_due || trigger_due && new_trigger || stamping && !ends;
    if (rst) {new_drop_q, new_trigger_q, of_drop_q, of_trigger_q, stamping} <= 0;
  end

  generate
    if (EXTERNAL_TIME != 0) begin : g_external
      reg [55:0] time_q, trigger_q;
      reg [31:0] drop_q;
      reg [31:16] late_drop_q;  // the upper half is read a cycle after the lower
      reg takes_time_q;

      wire [55:0] chosen = of_trigger ? trigger_q : time_q;

      assign stamp = {8'd0, chosen[55:32], of_drop_q ? {late_drop_q, drop_q[15:0]} : chosen[31:0]};
      assign offset = 0;

      always @(posedge clk) begin
        if (stamp_drop) drop_q <= now[31:0];
        if (takes_time_q) time_q <= now;
        if (stamp_trigger) trigger_q <= now;
        {late_drop_q, takes_time_q} <= {drop_q[31:16], drop_due};
      end
    end else begin : g_internal
      // An age is the cycles since a time, less one, so that its complement is the offset.
      localparam [AGE_BITS-1:0] TIME_AGE = 1;

      reg [AGE_BITS-1:0] drop_age_q, trigger_age_q;

      wire [AGE_BITS-1:0] age = of_drop_q ? drop_age_q : of_trigger ? trigger_age_q : TIME_AGE;

      assign stamp = {8'd0, now};
      assign offset = stamping ? ~{{32 - AGE_BITS{1'b0}}, age} : 32'd0;

      always @(posedge clk) begin
        drop_age_q <= stamp_drop ? {AGE_BITS{1'b0}} : drop_age_q + 1'b1;
        trigger_age_q <= stamp_trigger ? {AGE_BITS{1'b0}} : trigger_age_q + 1'b1;
      end
    end
  endgenerate

endmodule

`resetall
