// A record's note names every counter that was changed since the record before it, and no other
// unless the changes lie in several groups. RESUMED follows exactly one load and no other change.
`default_nettype none

module sonde_prove_changes #(
    parameter integer COUNTERS = 64
) (
    input wire clk,
    input wire [31:4] packet_addr,
    input wire [31:0] word,
    input wire [$clog2(COUNTERS)-1:0] snap_first,
    input wire [$clog2(COUNTERS):0] snap_count,
    input wire [$clog2(COUNTERS)-1:0] change_index,
    input wire job_starts,
    input wire job_sample,
    input wire record_sent,
    input wire snap_clear,
    input wire snap_load,
    input wire snap_taken,
    input wire word_next,
    input wire word_valid,
    input wire reg_cleared,
    input wire reg_loaded,
    input wire reg_configured
);

  (* anyconst *) reg [$clog2(COUNTERS)-1:0] watched;

  wire [31:4] source;
  wire [31:0] changed;
  wire [15:0] order;
  wire [4:0] era, group;
  wire all_groups, replaced, reconfigured, resumed, discarded;

  // As after the selection of format 2, the notes begin once the bank's reports have settled.
  reg [2:0] started_q = 0;
  reg [2:1] taken_q = 0;

  wire keep_notes = started_q[2];

  sonde_dma_changes #(
      .COUNTERS(COUNTERS),
      .WORD_WIDTH(32)
  ) u_changes (
      .*
  );

  wire by_software = reg_cleared || reg_loaded || reg_configured;
  wire hit = (by_software || word_next && snap_load) && change_index == watched;
  wire at_edge = keep_notes && taken_q[2];
  wire at_record = at_edge && !snap_load;
  wire at_copy = at_record && !job_sample;

  reg [1:0] loads_q = 0;  // since the latest copy, up to 2
  reg touched_q = 1'b0, hit_q = 1'b0, was_hit_q = 1'b0, noted_q = 1'b0, one_load_q = 1'b0;

  always @(posedge clk) begin
    {started_q, taken_q} <= {started_q[1:0], 1'b1, taken_q[1], snap_taken};
    if (keep_notes) begin
      hit_q <= hit || hit_q && !at_record;
      if (at_record) {noted_q, was_hit_q} <= {1'b1, hit_q};
      touched_q <= by_software || touched_q && !at_copy;
      if (at_edge && snap_load && loads_q != 2) loads_q <= loads_q + 1'b1;
      if (at_copy) loads_q <= 0;
    end
    if (at_record) one_load_q <= at_copy && loads_q == 1 && !touched_q;
  end

  wire named = changed[watched[4:0]] && (all_groups || group == watched >> 5);

  always @*
    if (keep_notes) begin
      changed_counter_is_named : assert (!noted_q || !was_hit_q || named);
      other_counter_is_not : assert (!noted_q || was_hit_q || all_groups || !named);
      resumed_follows_one_load : assert (!noted_q || !resumed || one_load_q);

      changes_in_two_groups : cover (noted_q && all_groups && was_hit_q);
      slice_ends : cover (noted_q && resumed && discarded);
    end

endmodule

`resetall
