// The line crossing conserves counts: it never gives more than it was given, and when no count has
// entered or left for a while, it has given all, or has counted an overflow.
`default_nettype none

module sonde_prove_line_crossing (
    input wire clk,
    input wire source_clk,
    input wire aclk,
    input wire source_resetn,
    input wire source_lines
);

  localparam integer SUM_BITS = 2;
  localparam [3:0] TOO_MANY = 15;  // the crossing holds four sums and a line at most

  wire aresetn, carrying, quiet, lines, overflows;
  wire counted = source_clk && source_resetn && source_lines;
  wire paid = carrying && aclk && lines;

  sonde_two_clocks #(
      .QUIET_CYCLES(8)
  ) u_clocks (
      .busy(counted || paid),
      .*
  );
  sonde_line_crossing #(
      .INC_WIDTH(1),
      .SUM_BITS(SUM_BITS)
  ) u_crossing (
      .*
  );

  reg [3:0] due_q = 0;
  reg overflowed_q = 1'b0, was_full_q = 1'b0;

  always @(posedge clk) begin
    if (due_q != TOO_MANY) due_q <= due_q + counted - paid;
    if (carrying && aclk && overflows) overflowed_q <= 1'b1;
    if (due_q > 2 << SUM_BITS) was_full_q <= 1'b1;
  end

  (* peek = "u_crossing.*" *) wire [SUM_BITS-1:0] sums_q, owed_q;
  (* peek = "u_crossing.u_queue.entry_q[]" *) wire [2*(SUM_BITS+1)-1:0] entries;
  (* peek = "u_crossing.u_queue.*" *) wire [1:0] written_q, taken_q;
  (* peek = "u_crossing.overflowed_q" *) wire sum_overflowed;

  wire [1:0] batches = written_q - taken_q;
  wire [SUM_BITS:0] first = batches == 0 ? 0 : entries >> (SUM_BITS + 1) * taken_q[0];
  wire [SUM_BITS:0] second = batches != 2 ? 0 : entries >> (SUM_BITS + 1) * !taken_q[0];
  wire [3:0] held = sums_q + first[SUM_BITS-1:0] + second[SUM_BITS-1:0] + owed_q + lines;
  wire lost = sum_overflowed || first[SUM_BITS] || second[SUM_BITS] || overflows || overflowed_q;

  always @* begin
    holds_what_is_due : assert (!carrying || (lost ? held < due_q : held == due_q));
    no_count_is_invented : assert (!paid || due_q != 0);
    no_count_is_lost_unsaid : assert (!quiet || overflowed_q || due_q == 0);
    overflow_means_a_loss : assert (!overflowed_q || due_q != 0);

    three_batches_arrive_whole : cover (was_full_q && due_q == 0);
    overflow_is_counted : cover (overflowed_q);
  end

endmodule

`resetall
