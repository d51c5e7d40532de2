// Any counter's snapshot equals a plain 64-bit counter, in any mode, through any snapshots, clears
// and loads, and whatever software does meanwhile to the other counters.
`default_nettype none

module sonde_prove_snapshots #(
    parameter integer COUNTERS = 4,
    parameter integer INC_WIDTH = 2,
    parameter integer WORD_WIDTH = 32
) (
    input wire clk,
    input wire [2*COUNTERS*INC_WIDTH-1:0] event_lines,
    input wire [63:0] wanted_value,
    input wire [WORD_WIDTH-1:0] other_word,
    input wire [31:0] reg_wdata,
    input wire [16:2] reg_addr,
    input wire [$clog2(COUNTERS):0] wanted_count,
    input wire [$clog2(COUNTERS)-1:0] wanted_first,
    input wire reg_start,
    input wire reg_write,
    input wire wants_snap,
    input wire wants_clear,
    input wire wants_load,
    input wire freeze,
    input wire guided
);

  `include "sonde_regs.vh"

  localparam integer HALVES = 64 / WORD_WIDTH, INDEX_BITS = $clog2(COUNTERS);
  localparam integer LATENCY = 3;  // from a snapshot's edge to the word of counter 0
  localparam [2:0] SUM = 1, HIGH = 2, LOW = 3, RISE = 4, FALL = 5;

  (* anyconst *) reg [INDEX_BITS-1:0] watched;
  (* anyconst *) reg [2:0] mode;
  (* anyconst *) reg line;

  wire [WORD_WIDTH-1:0] word, load_word;
  wire [31:0] reg_rdata;
  wire rst, reg_done, reg_error, accessing, request_legal, answer_legal;
  wire snap_valid, snap_ready, snap_taken, word_next, word_valid, loaded, irq, trigger;
  wire reg_cleared, reg_loaded, reg_configured;
  wire [INDEX_BITS-1:0] change_index;

  reg [INDEX_BITS:0] snap_count = 0;
  reg [INDEX_BITS-1:0] snap_first = 0;
  reg snap_clear = 1'b0, snap_load = 1'b0;

  sonde_first_cycle u_reset (.*);
  sonde_register_rules u_registers (.*);
  sonde_counter_bank #(
      .COUNTERS(COUNTERS),
      .EVENTS_PER_COUNTER(2),
      .INC_WIDTH(INC_WIDTH),
      .WORD_WIDTH(WORD_WIDTH)
  ) u_bank (
      .*
  );

  // ---- Software sets the counter up and runs the bank, at once. Then it changes neither.

  reg [1:0] step_q = 0;
  reg [2:0] answered_q = 3'b100;

  wire running = step_q == 2;
  wire [16:0] address = {reg_addr, 2'd0};
  wire [16:0] counter = SONDE_COUNTER + SONDE_COUNTER_STRIDE * watched;
  wire sets_mode = address == counter + SONDE_COUNTER_CONFIG;
  wire sets_run = address == SONDE_COUNTER_CONTROL;
  wire sets_value = address == counter + SONDE_COUNTER_VALUE_HI ||
      address == counter + SONDE_COUNTER_CLEAR;
  wire sets_up = step_q == 0 ? sets_mode && reg_wdata == {line, 1'b0, mode} :
      sets_run && reg_wdata[0];
  wire forbidden = reg_write && (sets_mode || sets_run || sets_value);

  always @(posedge clk)
    if (!rst) begin
      answered_q <= {answered_q[1:0], reg_done};
      if (reg_done && !running) step_q <= step_q + 1'b1;
    end

  always @*
    if (!rst) begin
      assume (request_legal);
      if (!running) assume (reg_start == answered_q[2]);
      if (reg_start) assume (running ? !forbidden : reg_write && sets_up);
    end

  // ---- The DMA asks for any range, one snapshot at a time. A load acts on the snapshot's edge.

  reg [63:0] load_q = 0;
  reg [INDEX_BITS+2:0] since_q = '1;  // cycles since that edge
  reg asked_q = 1'b0;

  wire [INDEX_BITS+2:0] first_cycle = LATENCY + HALVES * snap_first;
  wire [INDEX_BITS+2:0] end_cycle = first_cycle + HALVES * snap_count;
  wire [INDEX_BITS+2:0] slot = since_q - LATENCY;
  wire draining = !asked_q && since_q < end_cycle;
  wire word_due = draining && since_q >= first_cycle;
  wire mine = word_due && slot >> HALVES - 1 == watched;
  wire upper = HALVES == 2 && slot[0];
  wire in_range = watched >= snap_first && watched - snap_first < snap_count;

  assign snap_valid = running && wants_snap && !asked_q && !draining && wanted_count != 0 &&
      wanted_first + wanted_count <= COUNTERS;
  assign load_word = mine ? load_q >> 32 * upper : other_word;

  always @(posedge clk)
    if (!rst) begin
      if (snap_valid && snap_ready) begin
        {snap_first, snap_count, load_q} <= {wanted_first, wanted_count, wanted_value};
        {snap_clear, snap_load, asked_q} <= {wants_clear && !wants_load, wants_load, 1'b1};
      end
      if (!(&since_q)) since_q <= since_q + 1'b1;
      if (snap_taken) {asked_q, since_q} <= 1;
    end

  // ---- The plain counter

  reg [63:0] count_q = 0, snapshot_q = 0;
  reg [INC_WIDTH-1:0] increment, increment_q = 0;
  reg was_high_q = 1'b0, was_loaded_q = 1'b0;

  wire [INC_WIDTH-1:0] value = event_lines >> INC_WIDTH * {watched, line};
  wire counting = (running || step_q == 1 && reg_done) && !freeze;
  wire replaces = in_range && (snap_load || snap_clear);
  wire [63:0] replacement = snap_load ? load_q : 0;

  always @*
    case (mode)
      SUM: increment = value;
      HIGH: increment = value != 0;
      LOW: increment = value == 0;
      RISE: increment = value != 0 && !was_high_q;
      FALL: increment = value == 0 && was_high_q;
      default: increment = 0;
    endcase

  always @(posedge clk)
    if (!rst) begin
      was_high_q <= value != 0;
      increment_q <= counting ? increment : 0;
      count_q <= (snap_taken && replaces ? replacement : count_q) + increment_q;
      if (snap_taken) snapshot_q <= count_q;
      if (mine && snap_load) was_loaded_q <= 1'b1;
    end

  always @*
    if (!rst) begin
      snapshot_equals_plain_counter :
      assert (!mine || word == WORD_WIDTH'(snapshot_q >> 32 * upper));
      words_come_in_their_cycles : assert (word_valid == word_due);
      answer_has_an_access : assert (answer_legal);

      if (guided) assume (&watched && mode == SUM && !freeze && &value && !(running && reg_start));

      loaded_value_carries_through_all_bits :
      cover (mine && load_q == '1 && was_loaded_q && !snap_load && snapshot_q < 64);
      count_exceeds_the_low_part : cover (mine && !was_loaded_q && snapshot_q >= 16 << INC_WIDTH);
    end

  sonde_bank_invariants #(
      .COUNTERS(COUNTERS),
      .INC_WIDTH(INC_WIDTH),
      .WORD_WIDTH(WORD_WIDTH)
  ) u_invariants (
      .*
  );

endmodule

`resetall
