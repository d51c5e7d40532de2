// What a record of format 2 tells beyond its values: its order, which counters were changed since
// the record before it, and whether it ends a task's time slice. docs/format.md defines the fields.
//
// The bank reports a change from stage 2 of its sweep. So the changes that precede a snapshot have
// all come by the cycle after `snap_taken`, and those that follow it come from the next cycle on.
`default_nettype none

module sonde_dma_changes #(
    parameter integer COUNTERS = 64,
    parameter integer WORD_WIDTH = 64
) (
    input wire clk,
    input wire keep_notes,  // while low, as in format 1, every field becomes zero
    // The job: see sonde_dma_engine
    input wire job_starts,
    input wire job_sample,
    input wire [31:4] packet_addr,
    input wire record_sent,
    // Its snapshot, and software's changes: see sonde_counter_bank
    input wire [$clog2(COUNTERS)-1:0] snap_first,
    input wire [$clog2(COUNTERS):0] snap_count,
    input wire snap_clear,
    input wire snap_load,
    input wire snap_taken,
    input wire word_next,
    input wire word_valid,
    input wire [WORD_WIDTH-1:0] word,
    input wire reg_cleared,
    input wire reg_loaded,
    input wire reg_configured,
    input wire [$clog2(COUNTERS)-1:0] change_index,
    // The fields, from the third cycle after `snap_taken` until the record is sent
    output reg [15:0] order,
    output reg [4:0] era,
    output reg [(COUNTERS<32?COUNTERS : 32)-1:0] changed,
    output reg [4:0] group,
    output reg all_groups,
    output reg replaced,
    output reg reconfigured,
    output reg resumed,
    output reg discarded,
    output reg [31:4] source
);

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer GROUP_SIZE = COUNTERS < 32 ? COUNTERS : 32;

  reg [2:1] taken_q;  // by cycles since `snap_taken`

  wire record_edge = taken_q[2] && !snap_load;
  wire load_edge = taken_q[2] && snap_load;
  wire dma_loaded = word_next && snap_load;
  wire reg_changed = reg_cleared || reg_loaded || reg_configured;
  wire change = dma_loaded || reg_changed;

  always @(posedge clk) taken_q <= {taken_q[1], snap_taken};

  // ---- The note. It is gathered in one set of registers while the record is sent from another.

  reg [GROUP_SIZE-1:0] changed_q;
  reg [4:0] group_q;
  reg any_q, all_groups_q, replaced_q, reconfigured_q;
  reg eventful_q;  // the record that is being sent ends an era

  wire [10:0] index = {{11 - INDEX_BITS{1'b0}}, change_index};
  wire note_goes_on = any_q && !record_edge;

  // A counter's bit is where its row meets its column, which leaves one LUT for each bit.
  (* keep *) wire [3:0] row;
  (* keep *) wire [7:0] column;
  wire [31:0] named = {{8{row[3]}}, {8{row[2]}}, {8{row[1]}}, {8{row[0]}}} & {4{column}};
  wire unused_bits = index[10] || |named;

  assign row = {3'd0, change} << index[4:3];
  assign column = 8'd1 << index[2:0];

  always @(posedge clk) begin
    if (record_edge) begin
      {changed, group, all_groups} <= {changed_q, group_q, all_groups_q};
      {replaced, reconfigured} <= {replaced_q, reconfigured_q};
      eventful_q <= any_q || snap_clear;
    end

    any_q <= note_goes_on || change;
    changed_q <= (record_edge ? 0 : changed_q) | named[GROUP_SIZE-1:0];
    if (!note_goes_on) group_q <= change ? index[9:5] : 5'd0;
    all_groups_q <= note_goes_on && (all_groups_q || change && index[9:5] != group_q);
    replaced_q <= replaced_q && !record_edge || dma_loaded || reg_loaded;
    reconfigured_q <= reconfigured_q && !record_edge || reg_configured;

    if (record_sent) order <= order + 1'b1;
    if (record_sent && eventful_q && !(&era)) era <= era + 1'b1;

    if (!keep_notes)
      {any_q, changed_q, group_q, all_groups_q, replaced_q, reconfigured_q, order, era} <= 0;
  end

  // ---- A task's time slice: one load, and then a copy of the same counters

  localparam [1:0] UNCHANGED = 0, ONE_LOAD = 1, SPOILED = 2;  // since the latest copy

  reg [1:0] slice_q;
  reg [2*INDEX_BITS:0] load_range_q;

  wire copy_edge = record_edge && !job_sample;
  wire sample_clears = record_edge && job_sample && snap_clear;

  always @(posedge clk) begin
    if (word_valid && snap_load && word != 0) discarded <= 1'b1;
    if (slice_q == UNCHANGED) begin
      if (job_starts) {source, discarded} <= {packet_addr, 1'b0};
      load_range_q <= {snap_first, snap_count};
    end
    if (record_edge)
      resumed <= copy_edge && slice_q == ONE_LOAD && load_range_q == {snap_first, snap_count};

    if (copy_edge) slice_q <= UNCHANGED;
    if (load_edge) slice_q <= slice_q == UNCHANGED ? ONE_LOAD : SPOILED;
    if (reg_changed || sample_clears && slice_q == ONE_LOAD) slice_q <= SPOILED;
    if (!keep_notes) slice_q <= UNCHANGED;
  end

endmodule

`resetall
