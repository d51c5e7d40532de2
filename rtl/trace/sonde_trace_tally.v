// Four 64-bit totals for each source, kept as the bank keeps its counters: a few low bits in
// flip-flops, and an endless sweep that carries them into RAM, a word a cycle. Each sweep passes
// all the totals as of one edge, so a report or a register read just listens to one.
//
//   stage 0  reads a word of the RAM
//   stage 1  puts the captured low bits into it, and sees whether they have wrapped
//   stage 2  adds that carry, or the one from the total's lower word
//   stage 3  is `total`, and is written back
`default_nettype none

module sonde_trace_tally #(
    parameter integer TRACE_SOURCES = 8
) (
    input wire clk,
    input wire rst,
    input wire [4*TRACE_SOURCES-1:0] fates,  // each bit adds one to a total
    // From the registers
    input wire clear,  // a pulse: zero all totals
    input wire read,  // a pulse: find a word of them
    input wire [6:0] read_word,  // which, until `done`
    output reg read_valid,  // `total` is that word
    output reg done,  // a pulse that answers either
    // The sweep
    output reg sweep_due,  // the next sweep takes its totals in four cycles
    output reg [31:0] total,  // its word 0 comes three cycles after that
    output wire total_last  // and this is its last word
);

  `include "sonde_format.vh"

  localparam integer WORDS = SONDE_REPORT_SOURCE_WORDS * TRACE_SOURCES;
  localparam integer BITS = $clog2(WORDS);
  localparam integer BEFORE_DUE = WORDS - 5;
  localparam integer LOW_BITS = $clog2(WORDS + 1);  // so they wrap at most once in a sweep

  reg [BITS-1:0] word0_q, word1_q, word2_q, word3_q;  // the word that each stage holds
  reg [2:0] due_q;  // `sweep_due`, 1 to 3 cycles later
  reg [3:1] last_q;  // by stage: it holds the last word
  reg [2:0] wiping_q;  // by stage: its sweep clears the totals
  reg [31:0] value2_q;
  reg wrapped2_q, carry3_q;
  reg capture_q, zero_q, cleared_q;  // pulses at the start of a sweep
  reg clear_waits_q, read_waits_q, searching_q;

  wire [31:0] value1;
  wire [LOW_BITS-1:0] captured1;
  wire sweep_ends = due_q[2];
  wire upper0 = word0_q[0], upper1 = word1_q[0], upper2 = word2_q[0];
  wire found = searching_q && word2_q == read_word[BITS-1:0];
  wire unused_word = |read_word;

  assign total_last = last_q[3];

  sonde_chain #(
      .COUNT(4 * TRACE_SOURCES),
      .INC_WIDTH(1),
      .LOW_BITS(LOW_BITS)
  ) u_chain (
      .clk(clk),
      .zero(zero_q),
      .count(1'b1),
      .increments(fates),
      .capture(capture_q),
      .shift(upper0),
      .head(captured1)
  );

  sonde_ram #(
      .WIDTH(32),
      .DEPTH(WORDS)
  ) u_totals (
      .clk(clk),
      .write(1'b1),
      .write_addr(word3_q),
      .write_data(total),
      .read(1'b1),
      .read_addr(word0_q),
      .read_data(value1)
  );

  // Totals are only ever zeroed together with their low parts, so their low bits equal those.
  wire [32:0] carries = {
    {32 - LOW_BITS{1'b0}}, wrapped2_q, {LOW_BITS - 1{1'b0}}, upper2 && carry3_q
  };

  always @(posedge clk) begin
    sweep_due <= word0_q == BEFORE_DUE[BITS-1:0];
    due_q <= {due_q[1:0], sweep_due};
    capture_q <= sweep_ends;
    word0_q <= sweep_ends ? {BITS{1'b0}} : word0_q + 1'b1;
    {word3_q, word2_q, word1_q} <= {word2_q, word1_q, word0_q};
    last_q <= {last_q[2:1], sweep_ends};

    value2_q <= value1;
    if (!upper1) value2_q[LOW_BITS-1:0] <= captured1;
    wrapped2_q <= !upper1 && captured1 < value1[LOW_BITS-1:0];
    {carry3_q, total} <= wiping_q[2] ? 33'd0 : {1'b0, value2_q} + carries;

    clear_waits_q <= clear || clear_waits_q && !sweep_ends;
    {zero_q, cleared_q} <= {2{clear_waits_q && sweep_ends}};
    wiping_q <= {wiping_q[1:0], sweep_ends ? clear_waits_q : wiping_q[0]};

    // A read waits for the next sweep, so that its total is no older than its request.
    read_waits_q <= read || read_waits_q && !last_q[2];
    searching_q <= read_waits_q && last_q[2] || searching_q && !found;
    read_valid <= found;
    done <= read_valid || cleared_q;

    // Reset begins a sweep that clears, since the RAM starts with anything.
    if (rst) begin
      {word0_q, word1_q, word2_q, word3_q, sweep_due, due_q, last_q} <= 0;
      {clear_waits_q, cleared_q, read_waits_q, searching_q, read_valid, done} <= 0;
      {capture_q, zero_q, wiping_q} <= 5'h1F;
    end
  end

`ifdef SONDE_FORMAL
  wire [31:0] since_due = (word0_q + 4) % WORDS;

  always @* tally_sweeps : assert ({last_q, due_q, sweep_due} == (1 << since_due) % 128);
`endif

endmodule

`resetall
