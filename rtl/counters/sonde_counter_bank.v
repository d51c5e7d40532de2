// The counter bank: 64-bit counters whose low bits are flip-flops and whose values are in RAM.
//
// A snapshot is accepted with snap_valid and snap_ready, and the other snap_ inputs hold from the
// next cycle until its last word. `snap_taken` marks its edge: it holds the events of all cycles
// up to two before. Its words then come one a cycle, lowest first, and cannot be stalled. With
// `snap_load`, each word also replaces its counter with that cycle's `load_word`.
`default_nettype none

module sonde_counter_bank #(
    parameter integer COUNTERS = 64,
    parameter integer EVENTS_PER_COUNTER = 4,
    parameter integer INC_WIDTH = 4,
    parameter integer WORD_WIDTH = 64,  // of the RAMs and the snapshot's words: 32 or 64
    parameter integer PLAIN_COUNTERS = 0  // 1 removes thresholds, loads, LOW, RISE and FALL
) (
    input wire clk,
    input wire rst,
    // The register bus of sonde_control_port
    input wire reg_start,
    input wire reg_write,
    input wire [16:2] reg_addr,
    input wire [31:0] reg_wdata,
    output wire reg_done,
    output wire reg_error,
    output wire [31:0] reg_rdata,
    // Events
    input wire [COUNTERS*EVENTS_PER_COUNTER*INC_WIDTH-1:0] event_lines,
    input wire freeze,
    // Snapshots and loads
    input wire snap_valid,
    output wire snap_ready,
    input wire [$clog2(COUNTERS)-1:0] snap_first,  // the range of counters
    input wire [$clog2(COUNTERS):0] snap_count,  // at least 1
    input wire snap_clear,  // zero these counters on the snapshot's edge
    input wire snap_load,  // or load them
    output wire snap_taken,
    output wire word_next,  // word_valid, a cycle early
    output wire word_valid,
    output wire [WORD_WIDTH-1:0] word,
    input wire [WORD_WIDTH-1:0] load_word,
    // Software has loaded or cleared a counter, before any snapshot that is taken from now on
    output wire loaded,
    // A cycle later, its changes one by one. They precede any snapshot taken in the cycle before
    output wire reg_cleared,
    output wire reg_loaded,
    output wire reg_configured,  // it gave another line or mode to a counter that was not OFF
    output wire [$clog2(COUNTERS)-1:0] change_index,  // their counter, or that of `word_next`
    // Thresholds
    output wire irq,  // COUNTER_ALERT.PENDING
    output wire trigger  // a pulse for the trace
);

  localparam integer HALVES = 64 / WORD_WIDTH;
  localparam integer SLOTS = COUNTERS * HALVES < 8 ? 8 : COUNTERS * HALVES;
  localparam integer INDEX_BITS = $clog2(COUNTERS);
  localparam integer WORD_BITS = $clog2(COUNTERS * HALVES);
  localparam integer LINE_BITS = EVENTS_PER_COUNTER == 1 ? 1 : $clog2(EVENTS_PER_COUNTER);

  // Wide enough for the largest increment in each of the 2 * SLOTS - 1 cycles between visits.
  localparam integer LOW_BITS = $clog2((2 * SLOTS - 1) * ((1 << INC_WIDTH) - 1) + 1);

  wire [COUNTERS*INC_WIDTH-1:0] increments;
  wire [COUNTERS-1:0] adds;
  wire [WORD_WIDTH-1:0] threshold2, reg_word3;
  wire [WORD_BITS-1:0] word0, word1, word3;
  wire [INDEX_BITS-1:0] reg_index, index2, index4, alert_index;
  wire [LOW_BITS-1:0] captured1;
  wire [LINE_BITS-1:0] new_line;
  wire [31:0] flags_register4;
  wire [4:1] high_word;
  wire [3:1] low_word, accessed;
  wire [2:0] new_mode, last_mode;
  wire valid1, valid3, valid4, range_ahead;
  wire run, configure, line_changes, wiping, capture, shift, access, clear_alert;
  wire reg_clear3, reg_load3, reg_threshold3, reg_flags4, crossed4, wrapped4, upper_changed4;

  wire dma_loads = snap_load && PLAIN_COUNTERS == 0;

  assign change_index = reg_configured ? reg_index : index2;

  // The low parts are zeroed a cycle late, which saves a gate in the enable of each.
  reg was_reset_q;
  always @(posedge clk) was_reset_q <= rst;

  sonde_counter_inputs #(
      .COUNTERS(COUNTERS),
      .EVENTS_PER_COUNTER(EVENTS_PER_COUNTER),
      .INC_WIDTH(INC_WIDTH),
      .LINE_BITS(LINE_BITS),
      .PLAIN_COUNTERS(PLAIN_COUNTERS)
  ) u_inputs (
      .clk(clk),
      .rst(rst),
      .configure(configure),
      .index(reg_index),
      .new_line(new_line),
      .new_mode(new_mode),
      .line_changes(line_changes),
      .last_mode(last_mode),
      .counting(run && !freeze),
      .event_lines(event_lines),
      .adds(adds),
      .increments(increments)
  );

  sonde_chain #(
      .COUNT(COUNTERS),
      .INC_WIDTH(INC_WIDTH),
      .LOW_BITS(LOW_BITS)
  ) u_chain (
      .clk(clk),
      .zero(was_reset_q),
      .adds(adds),
      .increments(increments),
      .capture(capture),
      .shift(shift),
      .head(captured1)
  );

  sonde_counter_sweep #(
      .COUNTERS(COUNTERS),
      .HALVES(HALVES),
      .SLOTS(SLOTS)
  ) u_sweep (
      .clk(clk),
      .rst(rst),
      .snap_valid(snap_valid),
      .snap_ready(snap_ready),
      .snap_first(snap_first),
      .snap_count(snap_count),
      .snap_taken(snap_taken),
      .access(access),
      .access_index(reg_index),
      .wiping(wiping),
      .capture(capture),
      .shift(shift),
      .word0(word0),
      .word1(word1),
      .word3(word3),
      .index2(index2),
      .index4(index4),
      .valid1(valid1),
      .valid3(valid3),
      .valid4(valid4),
      .low_word(low_word),
      .high_word(high_word),
      .accessed(accessed),
      .in_range({word_valid, word_next}),
      .range_ahead(range_ahead)
  );

  sonde_counter_values #(
      .COUNTERS(COUNTERS),
      .WORD_WIDTH(WORD_WIDTH),
      .LOW_BITS(LOW_BITS),
      .PLAIN_COUNTERS(PLAIN_COUNTERS)
  ) u_values (
      .clk(clk),
      .wiping(wiping),
      .word0(word0),
      .word1(word1),
      .word3(word3),
      .valid1(valid1),
      .valid3(valid3),
      .low_word(low_word),
      .captured1(captured1),
      .threshold2(threshold2),
      .sum3(word),
      .dma_clear3(word_valid && snap_clear),
      .dma_load3(word_valid && dma_loads),
      .dma_word3(load_word),
      .reg_clear3(reg_clear3),
      .reg_load3(reg_load3),
      .reg_threshold3(reg_threshold3),
      .reg_word3(reg_word3),
      .crossed4(crossed4),
      .wrapped4(wrapped4),
      .upper_changed4(upper_changed4)
  );

  generate
    if (PLAIN_COUNTERS == 0) begin : g_flags
      sonde_counter_flags #(
          .COUNTERS(COUNTERS)
      ) u_flags (
          .clk(clk),
          .rst(rst),
          .wiping(wiping),
          .index3(word3[WORD_BITS-1-:INDEX_BITS]),
          .index4(index4),
          .visit4(valid4 && high_word[4]),
          .crossed4(crossed4),
          .wrapped4(wrapped4),
          .upper_changed4(upper_changed4),
          .reg_flags4(reg_flags4),
          .reg_wdata(reg_wdata),
          .flags_register4(flags_register4),
          .clear_alert(clear_alert),
          .alert(irq),
          .alert_index(alert_index),
          .trigger(trigger)
      );
    end else begin : g_no_flags
      assign {flags_register4, irq, alert_index, trigger} = 0;

      wire unused_findings =
          |{valid4, high_word[4], crossed4, wrapped4, upper_changed4, reg_flags4, clear_alert};
    end
  endgenerate

  sonde_counter_regs #(
      .COUNTERS(COUNTERS),
      .EVENTS_PER_COUNTER(EVENTS_PER_COUNTER),
      .WORD_WIDTH(WORD_WIDTH),
      .LINE_BITS(LINE_BITS),
      .PLAIN_COUNTERS(PLAIN_COUNTERS)
  ) u_regs (
      .clk(clk),
      .rst(rst),
      .reg_start(reg_start),
      .reg_write(reg_write),
      .reg_addr(reg_addr),
      .reg_wdata(reg_wdata),
      .reg_done(reg_done),
      .reg_error(reg_error),
      .reg_rdata(reg_rdata),
      .run(run),
      .configure(configure),
      .new_line(new_line),
      .new_mode(new_mode),
      .line_changes(line_changes),
      .last_mode(last_mode),
      .index(reg_index),
      .wiping(wiping),
      .index4(index4),
      .access(access),
      .accessed(accessed),
      .low_word(low_word),
      .high_word(high_word[3:1]),
      .loaded(loaded),
      .reg_cleared(reg_cleared),
      .reg_loaded(reg_loaded),
      .reg_configured(reg_configured),
      .dma_loading(range_ahead && dma_loads),
      .threshold2(threshold2),
      .sum3(word),
      .reg_clear3(reg_clear3),
      .reg_load3(reg_load3),
      .reg_threshold3(reg_threshold3),
      .reg_word3(reg_word3),
      .reg_flags4(reg_flags4),
      .flags_register4(flags_register4),
      .clear_alert(clear_alert),
      .alert(irq),
      .alert_index(alert_index)
  );

endmodule

`resetall
