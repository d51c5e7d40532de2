// Frames a job's values as a record. The head, the values, their padding and the tail go into the
// queue of sonde_dma_values, a word a cycle, so the fields need no registers to wait in for the bus.
//
// The head's time is that of the third cycle after the bank accepts the snapshot, and is queued in
// that cycle. The note on changes is known only later, and joins the head as that leaves the queue.
`default_nettype none

module sonde_dma_record #(
    parameter integer COUNTERS = 64,
    parameter integer INJECTION_FIFOS = 2,
    parameter integer AXI_DATA_WIDTH = 64,
    parameter integer WORD_WIDTH = 64,
    parameter integer PLAIN_COUNTERS = 0  // 1 removes loads
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    // The job: see sonde_dma_engine
    input wire job_starts,
    input wire [INJECTION_FIFOS-1:0] job_fifo,
    input wire [2:0] job_fifo_index,
    input wire job_sample,
    // The fields of its injection packet or its sampler
    input wire job_clear,
    input wire [15:0] job_tag,
    input wire [$clog2(COUNTERS)-1:0] job_first,
    input wire [$clog2(COUNTERS):0] job_count,
    input wire [15:0] packet_number,
    input wire [23:0] sample_missed,
    output wire fields_read,  // those may change after the next cycle
    input wire [31:0] sample_number,
    output wire number_read,  // and that after this one
    // To sonde_counter_bank
    output reg [$clog2(COUNTERS)-1:0] snap_first,
    output reg [$clog2(COUNTERS):0] snap_count,
    output reg snap_clear,
    input wire snap_accepted,
    input wire snap_load,
    input wire snap_taken,
    input wire word_next,
    input wire word_valid,
    input wire [WORD_WIDTH-1:0] word,
    input wire loaded,
    // The fields of format 2, from sonde_dma_changes
    input wire [15:0] order,
    input wire [4:0] era,
    input wire [(COUNTERS<32?COUNTERS : 32)-1:0] changed,
    input wire [4:0] group,
    input wire all_groups,
    input wire replaced,
    input wire reconfigured,
    input wire resumed,
    input wire discarded,
    input wire [31:4] source,
    // Into the queue, and out of it
    output wire record_valid,
    output wire [WORD_WIDTH-1:0] record_word,  // zero unless valid
    input wire [AXI_DATA_WIDTH-1:0] oldest,
    // To sonde_bus_write
    input wire beat_written,
    output wire [AXI_DATA_WIDTH-1:0] write_data,
    output wire write_first
);

  `include "sonde_format.vh"

  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer SERIES = 2 * INJECTION_FIFOS;
  localparam integer UNIT_WORDS = 8 * SONDE_UNIT_BYTES / WORD_WIDTH;
  localparam integer PAD_WORDS = UNIT_WORDS / 2;  // after an odd number of values
  localparam integer GROUP_SIZE = COUNTERS < 32 ? COUNTERS : 32;
  localparam NARROW = WORD_WIDTH == 32;
  // Without these, some fields stay zero. Synthesis cannot tell, and would keep their logic.
  localparam HAS_LOADS = PLAIN_COUNTERS == 0, HAS_GROUPS = COUNTERS > GROUP_SIZE;

  // ---- Which word is queued

  reg [4:1] accepted_q;  // by cycles since then
  reg [PAD_WORDS+UNIT_WORDS-1:0] ending_q;  // one-hot: a word of the padding or the tail

  wire [UNIT_WORDS-1:0] in_head = accepted_q[(NARROW?1 : 2)+:UNIT_WORDS];
  wire [UNIT_WORDS-1:0] in_tail = ending_q[PAD_WORDS+:UNIT_WORDS];
  wire in_values = word_valid && !snap_load;
  wire last_value = in_values && !word_next;

  assign record_valid = in_head != 0 || in_values || ending_q != 0;
  assign fields_read = accepted_q[NARROW?4 : 1];
  assign number_read = in_tail[0];

  always @(posedge clk) begin
    accepted_q <= {accepted_q[3:1], snap_accepted && !snap_load};
    ending_q <= ending_q << 1;
    ending_q[0] <= last_value && snap_count[0];
    ending_q[PAD_WORDS] <= ending_q[PAD_WORDS-1] || last_value && !snap_count[0];
    if (rst) {accepted_q, ending_q} <= 0;
  end

  // ---- The fields

  // The tail's missed ticks, or its packet's number. Before that, the upper part of the time waits
  // here for a cycle if it needs a word of its own.
  reg [23:0] held_q;
  reg [SERIES-1:0] untold_load_q;  // by series, samples above copies: its next record is LOADED
  reg after_load_q;

  wire [SERIES-1:0]
      series = {{INJECTION_FIFOS{job_sample}}, {INJECTION_FIFOS{!job_sample}}} & {2{job_fifo}};
  wire [SERIES-1:0] untold_load = untold_load_q | {SERIES{loaded}};

  always @(posedge clk) begin
    if (job_starts)
      {snap_first, snap_count, snap_clear} <= {job_first, job_count, job_clear && !snap_load};

    if (fields_read)
      held_q <= {sample_missed[23:16], job_sample ? sample_missed[15:0] : packet_number};
    else if (NARROW && accepted_q[3]) held_q <= now[55:32];

    untold_load_q <= untold_load;
    if (snap_taken) begin
      after_load_q <= |(untold_load & series);
      untold_load_q <= snap_load ? {SERIES{1'b1}} : untold_load & ~series;
    end
    if (rst) untold_load_q <= 0;
  end

  reg [31:0] flags_word, range_word, time_word, sequence_word, missed_word, changed_word;
  always @* begin
    {flags_word, range_word, time_word, sequence_word, missed_word, changed_word} = 0;
    flags_word[SONDE_RECORD_HEAD_FLAGS_MAGIC_LSB+:8] = SONDE_RECORD_HEAD_FLAGS_MAGIC;
    flags_word[SONDE_RECORD_HEAD_FLAGS_CLEARED_LSB] = snap_clear;
    flags_word[SONDE_RECORD_HEAD_FLAGS_SAMPLE_LSB] = job_sample;
    flags_word[SONDE_RECORD_HEAD_FLAGS_FIFO_LSB+:3] = job_fifo_index;
    flags_word[SONDE_RECORD_HEAD_FLAGS_TAG_LSB+:16] = job_tag;
    range_word[SONDE_RECORD_HEAD_RANGE_FIRST_LSB+:INDEX_BITS] = snap_first;
    range_word[SONDE_RECORD_HEAD_RANGE_COUNT_LSB+:INDEX_BITS+1] = snap_count;
    range_word[SONDE_RECORD_HEAD_RANGE_ERA_LSB+:5] = era;
    time_word[SONDE_RECORD_HEAD_TIME_HI_VALUE_LSB+:24] = NARROW ? held_q : now[55:32];
    time_word[SONDE_RECORD_HEAD_TIME_HI_ORDER_LO_LSB+:8] = order[7:0];
    missed_word[SONDE_RECORD_TAIL_MISSED_ORDER_HI_LSB+:8] = order[15:8];
    changed_word[GROUP_SIZE-1:0] = changed;

    if (job_sample) begin
      sequence_word = sample_number;
      missed_word[SONDE_RECORD_TAIL_MISSED_COUNT_LSB+:24] = held_q;
    end else begin
      sequence_word[SONDE_COPY_TAIL_SEQUENCE_NUMBER_LSB+:16] = held_q[15:0];
      if (HAS_LOADS && resumed) begin
        sequence_word[SONDE_COPY_TAIL_SEQUENCE_SOURCE_HI_LSB+:16] = source[31:16];
        missed_word[SONDE_COPY_TAIL_LOAD_SOURCE_LO_LSB+:12] = source[15:4];
        missed_word[SONDE_COPY_TAIL_LOAD_RESUMED_LSB] = 1'b1;
        missed_word[SONDE_COPY_TAIL_LOAD_DISCARDED_LSB] = discarded;
      end
    end
  end

  wire [127:0] head = {time_word, now[31:0], range_word, flags_word};
  // sonde_bus_seal fills the zero.
  wire [127:0] tail = {32'd0, changed_word, missed_word, sequence_word};

  sonde_select #(
      .COUNT(2 * UNIT_WORDS + 1),
      .WIDTH(WORD_WIDTH)
  ) u_word (
      .select({in_values, in_tail, in_head}),
      .elements({word, tail, head}),
      .element(record_word)
  );

  // ---- The note joins the first two words

  reg [1:0] beat_q;  // one-hot: the first or the second beat is the oldest

  reg [31:0] flags_note, range_note;
  always @* begin
    {flags_note, range_note} = 0;
    flags_note[SONDE_RECORD_HEAD_FLAGS_LOADED_LSB] = after_load_q;
    flags_note[SONDE_RECORD_HEAD_FLAGS_RECONFIGURED_LSB] = reconfigured;
    flags_note[SONDE_RECORD_HEAD_FLAGS_REPLACED_LSB] = HAS_LOADS && replaced;
    if (HAS_GROUPS) begin
      range_note[SONDE_RECORD_HEAD_RANGE_GROUP_LSB+:5] = group;
      range_note[SONDE_RECORD_HEAD_RANGE_ALL_GROUPS_LSB] = all_groups;
    end
  end

  wire [255:0] note = {192'd0, range_note, flags_note};
  wire [AXI_DATA_WIDTH-1:0] beat_note;
  wire unused_note = |note;

  sonde_select #(
      .COUNT(2),
      .WIDTH(AXI_DATA_WIDTH)
  ) u_note (
      .select(beat_q),
      .elements(note[2*AXI_DATA_WIDTH-1:0]),
      .element(beat_note)
  );

  assign write_data = oldest | beat_note;
  assign write_first = beat_q[0];

  always @(posedge clk) if (job_starts || beat_written) beat_q <= job_starts ? 2'd1 : beat_q << 1;

endmodule

`resetall
