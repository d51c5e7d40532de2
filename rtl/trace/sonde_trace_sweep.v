// The trace's slow state: totals, times and wide settings. They are words of one RAM, which pass
// one adder in an endless sweep. Each step of the sweep takes two cycles, one for each half word:
//
//   step         word of the RAM                    plus
//   ACCESS       the register that software names
//   DROP_TIME    that time, or a new stamp          the stamp's offset
//   TIME_*       a new stamp                        its offset
//   POST_*       that limit, or what is left of it  a borrow
//   AGE          that setting
//   BEGUN        TRACE_TAIL                         ~block
//   FREE         TRACE_BLOCKS                       the sum before
//   INDEX        TRACE_BLOCKS                       ~index
//   UNREAD       TRACE_TAIL                         ~head_block
//   EXCESS       TRACE_WATERMARK                    the sum before
//   TOTALS       each word of each total            what it has gained
//   TRIGGER_*    that time, or a new stamp          the stamp's offset
//
// A step's sum is whole at the end of the next step. Reports, timers and the ring just listen.
`default_nettype none

module sonde_trace_sweep #(
    parameter integer TRACE_SOURCES = 8,
    parameter integer EXTERNAL_TIME = 0,
    parameter integer BLOCK_BITS = 28,
    parameter integer LIMIT_BITS = 12,  // below 16
    parameter integer NO_RECORDER = 0
) (
    input wire clk,
    input wire rst,
    input wire [55:0] now,
    input wire [4*TRACE_SOURCES-1:0] fates,  // each bit adds one to a total
    input wire stamp_drop,  // these two as on sonde_trace_stamps
    input wire stamp_trigger,
    // Software. Each request is a pulse, and its access stands until `done`
    input wire clear,  // zeroes the totals and the tail
    input wire reads_total,
    input wire accesses_setting,
    input wire reg_write,
    input wire [9:2] reg_addr,
    input wire [31:0] reg_wdata,
    input wire [31:0] setting_bits,  // those that the setting has
    output reg done,
    // As on sonde_trace_control
    input wire triggered,
    input wire [1:0] borrow,
    output wire [1:0] borrow_taken,
    // As on sonde_trace_room
    input wire [BLOCK_BITS:0] block,
    input wire [BLOCK_BITS:0] head_block,
    input wire [BLOCK_BITS-1:0] index,
    output wire comparisons_due,  // they begin in the next cycle
    output wire clearing,  // they mean nothing
    // The sum, and pulses that say of which step it is
    output wire [31:0] sum,
    output wire is_answer,  // to software's read
    output wire [1:0] is_limit,
    output wire is_begun,
    output wire is_free,
    output wire is_index,
    output wire is_unread,
    output wire is_excess,
    // For a report, such pulses come a cycle ahead
    output wire report_due,  // the sweep's time is that of the next cycle
    output wire drop_time_due,
    output wire count_due,  // a word of the time or of a total
    output wire trigger_time_due,
    output wire causes_due  // the cycle is free for the last word of the previous sweep's report
);

  `include "sonde_format.vh"
  `include "sonde_regs.vh"

  // The bits of `step_q`, which is one-hot.
  localparam integer ACCESS = 0, DROP_TIME = 1, TIME_LO = 2, TIME_HI = 3;
  localparam integer POST_BYTES = 4, POST_CYCLES = 5, AGE = 6;
  localparam integer BEGUN = 7, FREE = 8, INDEX = 9, UNREAD = 10, EXCESS = 11;
  localparam integer TOTALS = 12, TRIGGER_LO = 13, TRIGGER_HI = 14;

  localparam integer TOTAL_WORDS = SONDE_REPORT_SOURCE_WORDS * TRACE_SOURCES;
  localparam integer CYCLES = 2 * (TRIGGER_HI + TOTAL_WORDS);  // of a sweep; a multiple of 4
  localparam integer GAIN_BITS = $clog2(CYCLES + 1);

  // The RAM has the totals, and then 16 other words. A setting has the number of its register,
  // modulo 16, and the times have numbers that no setting needs. So has what is left of a limit:
  // the limit's own, without one bit.
  localparam integer OTHER = TOTAL_WORDS <= 16 ? 4 : $clog2(TOTAL_WORDS);  // a bit of the number
  localparam integer LAST_TOTAL = TOTAL_WORDS - 1;
  localparam [3:0] DROP_WORD = 1, TIME_WORD = 8, TRIGGER_WORD = 12;
  localparam integer SETTING_BIT = 1;

  function automatic [OTHER:0] other(input reg [3:0] number);
    begin
      other = 1 << OTHER;
      other[3:0] = number;
    end
  endfunction

  // ---- The steps

  reg [TRIGGER_HI:ACCESS] step_q;
  reg upper_q;  // the second cycle of a step
  reg wiping_q, resetting_q;  // this sweep zeroes the totals and the tail, or every word
  reg after_total_q;  // the step before was one of TOTALS
  reg [OTHER:0] read_word_q, word_q, write_word_q;  // each is a cycle behind the one before
  reg [OTHER:0] next_word;

  wire [TRIGGER_HI:ACCESS] previous = {
    step_q[ACCESS],
    step_q[TRIGGER_HI],
    after_total_q,
    step_q[TOTALS] && !after_total_q,
    step_q[EXCESS:DROP_TIME]
  };
  wire [TRIGGER_HI:ACCESS] due = upper_q ? 0 : previous;
  wire [TRIGGER_HI:ACCESS] summed = upper_q ? previous : 0;
  wire total_follows = !read_word_q[OTHER];  // in a step's second cycle
  wire totals_end = step_q[TOTALS] && !total_follows;
  wire sweep_ends = step_q[TRIGGER_HI] && upper_q;
  wire captures = step_q[DROP_TIME] && upper_q;  // the fates lag their events by a cycle
  wire is_total = reg_addr[9] == SONDE_TRACE_TOTAL[9];
  wire [OTHER:0] named_word = is_total ? {1'b0, reg_addr[2+:OTHER]} : other(reg_addr[5:2]);
  wire unused_addr = |reg_addr;
  wire more_totals = read_word_q[OTHER-1:0] != LAST_TOTAL[OTHER-1:0];

  always @* begin
    (* parallel_case *)
    case (1'b1)
      step_q[TRIGGER_HI]: next_word = named_word;
      step_q[ACCESS]: next_word = other(DROP_WORD);
      step_q[DROP_TIME]: next_word = other(TIME_WORD);
      step_q[TIME_LO]: next_word = other(TIME_WORD + 1'b1);
      step_q[TIME_HI]: next_word = other(SONDE_TRACE_POST_BYTES[5:2]);
      step_q[POST_BYTES]: next_word = other(SONDE_TRACE_POST_CYCLES[5:2]);
      step_q[POST_CYCLES]: next_word = other(SONDE_TRACE_AGE[5:2]);
      step_q[AGE], step_q[INDEX]: next_word = other(SONDE_TRACE_TAIL[5:2]);
      step_q[BEGUN], step_q[FREE]: next_word = other(SONDE_TRACE_BLOCKS[5:2]);
      step_q[UNREAD]: next_word = other(SONDE_TRACE_WATERMARK[5:2]);
      step_q[TOTALS]: next_word = more_totals ? read_word_q + 1'b1 : other(TRIGGER_WORD);
      step_q[TRIGGER_LO]: next_word = other(TRIGGER_WORD + 1'b1);
      default: next_word = 0;
    endcase
    if (triggered && (step_q[TIME_HI] || step_q[POST_BYTES])) next_word[SETTING_BIT] = 1'b0;
  end

  always @(posedge clk) begin
    upper_q <= !upper_q;
    if (upper_q) begin
      step_q <= {step_q[TRIGGER_LO:ACCESS], step_q[TRIGGER_HI]};
      step_q[TOTALS] <= step_q[EXCESS] || step_q[TOTALS] && total_follows;
      step_q[TRIGGER_LO] <= totals_end;
      after_total_q <= step_q[TOTALS];
      write_word_q <= word_q;
      if (step_q[POST_CYCLES:POST_BYTES] != 0 && !resetting_q) write_word_q[SETTING_BIT] <= 1'b0;
    end else {read_word_q, word_q} <= {next_word, read_word_q};
    if (rst) {step_q, upper_q, after_total_q} <= {15'd1 << ACCESS, 2'b00};
  end

  assign is_limit = summed[POST_CYCLES:POST_BYTES];
  assign {is_excess, is_unread, is_index, is_free, is_begun} = summed[EXCESS:BEGUN];
  assign comparisons_due = summed[POST_CYCLES];
  assign report_due = summed[TRIGGER_HI];
  assign {drop_time_due, causes_due} = {due[DROP_TIME], due[ACCESS]};
  assign count_due = due[TIME_LO] || due[TIME_HI] || due[TOTALS];
  assign trigger_time_due = due[TRIGGER_LO] || due[TRIGGER_HI];

  // ---- Software. A write is answered once the sweep has used it.

  reg waits_q, clear_waits_q, serving_q;
  reg needs_capture_q;  // the totals are older than the request

  wire serves = sweep_ends && waits_q && !needs_capture_q;
  wire writes_setting = serving_q && reg_write && !is_total && !wiping_q;
  wire ends = is_answer || serving_q && is_excess;

  assign clearing = clear_waits_q || wiping_q;
  assign is_answer = serving_q && !reg_write && summed[ACCESS];

  always @(posedge clk) begin
    waits_q <= clear || reads_total || accesses_setting || waits_q && !serves;
    clear_waits_q <= clear || clear_waits_q && !serves;
    needs_capture_q <= clear || reads_total || needs_capture_q && !captures;
    serving_q <= serves || serving_q && !ends;
    done <= ends;
    if (sweep_ends) {wiping_q, resetting_q} <= {serves && clear_waits_q, 1'b0};

    // Reset begins a sweep that wipes every word, since the RAM starts with anything.
    if (rst) begin
      {waits_q, clear_waits_q, needs_capture_q, serving_q, done} <= 0;
      {wiping_q, resetting_q} <= 2'b11;
    end
  end

  // ---- The operands

  wire [63:0] stamp;
  wire [31:0] offset;
  wire [15:0] stored;
  wire [GAIN_BITS-1:0] gain;
  wire stamping;
  wire high_word = step_q[TIME_HI] || step_q[TRIGGER_HI] || step_q[TOTALS] && read_word_q[0];
  wire continues = upper_q || high_word;  // the number of the cycle before
  wire adds_gain = step_q[TOTALS] && !continues;

  sonde_trace_tally #(
      .TOTALS(4 * TRACE_SOURCES),
      .GAIN_BITS(GAIN_BITS)
  ) u_tally (
      .clk(clk),
      .rst(rst),
      .fates(fates),
      .capture(captures),
      .shift(adds_gain),
      .gain(gain)
  );

  sonde_trace_stamps #(
      .EXTERNAL_TIME(EXTERNAL_TIME),
      .AGE_BITS(GAIN_BITS),
      .NO_RECORDER(NO_RECORDER)
  ) u_stamps (
      .clk(clk),
      .rst(rst),
      .now(now),
      .stamp_drop(stamp_drop),
      .stamp_trigger(stamp_trigger),
      .drop_due(report_due),
      .time_due(captures),
      .trigger_due(totals_end && upper_q),
      .ends(upper_q && (step_q[TIME_HI] || step_q[TRIGGER_HI])),
      .stamping(stamping),
      .stamp(stamp),
      .offset(offset)
  );

  wire [1:0] half = {upper_q, !upper_q};
  wire [3:0] quarter = step_q[TIME_HI] || step_q[TRIGGER_HI] ? {half, 2'b00} : {2'b00, half};
  wire wiped = resetting_q || wiping_q && (step_q[BEGUN] || step_q[TOTALS]);
  wire replaced = step_q[ACCESS] && writes_setting;
  wire kept = !wiped && !replaced && !stamping;
  wire [EXCESS:BEGUN] compares = wiping_q ? 5'd0 : step_q[EXCESS:BEGUN];

  function automatic [31:0] complement(input reg [BLOCK_BITS:0] count);
    begin
      complement = 0;
      complement[BLOCK_BITS:0] = ~count;
    end
  endfunction

  reg [15:0] word_half_q, addend_half_q, sum_q, lower_sum_q;
  reg carry_q, writes_q, borrowing_q;

  wire [31:0] written_bits = setting_bits & {{16{replaced && upper_q}}, {16{replaced && !upper_q}}};
  wire [31:0] written = reg_wdata & written_bits;
  wire [15:0] word_half, addend_half;
  wire borrows = (borrow_taken & borrow) != 0;
  wire [15:0] borrow_half = {16{borrowing_q}} | {16{borrows}} << LIMIT_BITS;  // it is negative
  wire [15:0] offset_half = continues ? offset[31:16] : offset[15:0];  // the rest is its sign
  wire [16:0] sum_d = {1'b0, word_half_q} + {1'b0, addend_half_q} + {16'd0, carry_q};

  assign sum = {sum_q, lower_sum_q};
  assign borrow_taken = upper_q ? 2'd0 : step_q[POST_CYCLES:POST_BYTES];

  sonde_select #(
      .COUNT(5),
      .WIDTH(16)
  ) u_word (
      .select({stamping ? quarter : 4'd0, kept}),
      .elements({stamp, stored}),
      .element(word_half)
  );

  sonde_select #(
      .COUNT(8),
      .WIDTH(16)
  ) u_addend (
      .select({
        {2{compares[BEGUN]}} & half,
        {2{compares[INDEX]}} & half,
        {2{compares[UNREAD]}} & half,
        compares[FREE] || compares[EXCESS],
        adds_gain
      }),
      .elements({
        complement(block),
        complement({1'b0, index}),
        complement(head_block),
        sum_q,
        {{16 - GAIN_BITS{1'b0}}, gain}
      }),
      .element(addend_half)
  );

  always @(posedge clk) begin
    word_half_q <= word_half | written[31:16] | written[15:0];
    addend_half_q <= addend_half | offset_half | borrow_half;
    borrowing_q <= borrows;
    carry_q <= continues && sum_d[16];
    {sum_q, lower_sum_q} <= {sum_d[15:0], sum_q};
    if (upper_q) writes_q <= step_q[ACCESS] ? replaced : compares == 0;
    if (rst) writes_q <= 1'b0;
  end

  sonde_ram #(
      .WIDTH(16),
      .DEPTH(2 * ((1 << OTHER) + 16))
  ) u_words (
      .clk(clk),
      .write(writes_q),
      .write_addr({write_word_q, upper_q}),
      .write_data(sum_q),
      .read(1'b1),
      .read_addr({read_word_q, !upper_q}),
      .read_data(stored)
  );

`ifdef SONDE_FORMAL
  always @* begin
    sweep_takes_one_step : assert ($onehot(step_q) && $onehot(previous));
    totals_are_passed_in_order :
    assert (step_q[TOTALS] && !upper_q ? read_word_q < TOTAL_WORDS &&
            after_total_q == (read_word_q != 0) : !step_q[EXCESS] || !upper_q || read_word_q == 0);
  end
`endif

endmodule

`resetall
