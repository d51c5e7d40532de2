// The bank takes any snapshot and gives its words in a bounded time, as `doorbell` assumes.
`default_nettype none

module sonde_prove_sweeping (
    input wire clk,
    input wire snap_valid,
    input wire [1:0] snap_first,
    input wire [2:0] snap_count,
    input wire snap_clear,
    input wire snap_load,
    input wire reg_start,
    input wire reg_write,
    input wire [16:2] reg_addr,
    input wire [31:0] reg_wdata
);

  localparam integer COUNTERS = 4, WAIT_CYCLES = 12;

  wire [4:0] words_left;
  wire rst, snap_ready, word_next, word_valid, snap_waits, snapping, dma_legal, bank_legal, waits;

  sonde_first_cycle u_reset (.*);
  sonde_counter_bank #(
      .COUNTERS(COUNTERS),
      .EVENTS_PER_COUNTER(1),
      .INC_WIDTH(1),
      .WORD_WIDTH(32)
  ) u_bank (
      .event_lines(4'd0),
      .freeze(1'b0),
      .load_word(32'd0),
      .reg_done(),
      .reg_error(),
      .reg_rdata(),
      .snap_taken(),
      .word(),
      .loaded(),
      .reg_cleared(),
      .reg_loaded(),
      .reg_configured(),
      .change_index(),
      .irq(),
      .trigger(),
      .*
  );
  sonde_snapshot_rules #(.COUNTERS(COUNTERS)) u_snapshots (.*);
  sonde_watchdog #(
      .CYCLES(WAIT_CYCLES)
  ) u_waits (
      .stuck(snap_valid && !snap_ready || snap_waits && !word_next),
      .counts(1'b1),
      .barks(waits),
      .*
  );

  always @*
    if (!rst) begin
      assume (dma_legal);

      words_come_as_asked : assert (bank_legal);
      bank_goes_on : assert (!waits);

      all_counters_are_given : cover (words_left == 2 * COUNTERS - 1);
      last_counter_is_given : cover (word_valid && snap_first == COUNTERS - 1);
    end

endmodule

`resetall
