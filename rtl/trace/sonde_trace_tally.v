// Four 64-bit totals for each source, kept as the bank keeps its counters: a few bits in
// flip-flops, and a sweep that carries them into RAM, a word a cycle. Each sweep reads out all the
// totals as of one edge, so a report just listens to one.
`default_nettype none

module sonde_trace_tally #(
    parameter integer TRACE_SOURCES = 8
) (
    input wire clk,
    input wire rst,
    input wire [4*TRACE_SOURCES-1:0] fates,
    input wire clear,  // pulses; `done` answers these two
    input wire read,
    input wire [6:0] read_word,
    output reg done,
    output reg read_valid,  // `total` is the word to read
    output reg soon,  // a sweep begins in four cycles
    output reg [31:0] total,  // word 0 comes three cycles after that
    output wire total_last
);

  localparam integer WORDS = 8 * TRACE_SOURCES;
  localparam integer BITS = $clog2(WORDS);
  localparam integer SOON = WORDS - 5;
  localparam integer LOW_BITS = $clog2(WORDS + 1);

  reg [BITS-1:0] word0_q, word1_q, word2_q, word3_q;
  reg [31:0] value2_q;
  reg [2:0] wiping_q;  // by stage
  reg [3:1] last_q;
  reg [2:0] ending_q;
  reg capture_q, low_carry2_q, carry3_q, clear_q, zero_q, read_q, armed_q, cleared_q;

  wire [31:0] value1;
  wire [LOW_BITS-1:0] captured1;
  wire at_end = ending_q[2];
  wire found = armed_q && word2_q == read_word[BITS-1:0];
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
      .shift(word0_q[0]),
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
    {32 - LOW_BITS{1'b0}}, low_carry2_q, {LOW_BITS - 1{1'b0}}, word2_q[0] && carry3_q
  };

  always @(posedge clk) begin
    soon <= word0_q == SOON[BITS-1:0];
    ending_q <= {ending_q[1:0], soon};
    capture_q <= at_end;
    word0_q <= at_end ? {BITS{1'b0}} : word0_q + 1'b1;
    {word3_q, word2_q, word1_q} <= {word2_q, word1_q, word0_q};
    last_q <= {last_q[2:1], at_end};

    value2_q <= value1;
    if (!word1_q[0]) value2_q[LOW_BITS-1:0] <= captured1;
    low_carry2_q <= !word1_q[0] && captured1 < value1[LOW_BITS-1:0];
    {carry3_q, total} <= wiping_q[2] ? 33'd0 : {1'b0, value2_q} + carries;

    clear_q <= clear || clear_q && !at_end;
    zero_q <= clear_q && at_end;
    wiping_q <= {wiping_q[1:0], at_end ? clear_q : wiping_q[0]};

    read_q <= read || read_q && !last_q[2];
    armed_q <= read_q && last_q[2] || armed_q && !found;
    read_valid <= found;
    done <= read_valid || cleared_q;
    cleared_q <= clear_q && at_end;

    if (rst) begin
      {word0_q, word1_q, word2_q, word3_q, soon, ending_q, last_q} <= 0;
      {clear_q, cleared_q, read_q, armed_q, read_valid, done} <= 0;
      {capture_q, zero_q, wiping_q} <= 5'h1F;
    end
  end

endmodule

`resetall
