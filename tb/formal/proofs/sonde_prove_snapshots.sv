// Any counter's snapshot equals a plain 64-bit counter, through any snapshots, clears and loads.
`default_nettype none

module sonde_prove_snapshots #(
    parameter integer WORD_WIDTH = 32
) (
    input wire clk,
    input wire [5:0] load_bits,
    input wire [3:0] lines,
    input wire [2:0] wanted_count,
    input wire [1:0] wanted_first,
    input wire wants_snap,
    input wire wants_clear,
    input wire wants_load,
    input wire freeze
);

  `include "sonde_regs.vh"

  localparam integer HALVES = 64 / WORD_WIDTH;
  localparam [31:0] SUM = 1, RUN = 1;

  (* anyconst *) reg [1:0] watched;

  // Small numbers of either sign, which carry through all 64 bits.
  wire [WORD_WIDTH-1:0] load_word = {{WORD_WIDTH - 5{load_bits[5]}}, load_bits[4:0]};
  wire [WORD_WIDTH-1:0] word;
  wire [31:0] reg_rdata;
  wire rst, reg_done, reg_error, snap_ready, snap_taken, word_next, word_valid, loaded, irq,
      trigger;

  // ---- Software sets each counter to sum its line, and then runs the bank.

  reg [2:0] step_q = 0;
  reg asked_q = 1'b0;

  wire running = step_q == 5;
  wire reg_start = !rst && !asked_q && !running;
  wire [16:0] address = step_q < 4 ? SONDE_COUNTER + SONDE_COUNTER_CONFIG + {step_q, 5'd0} :
      SONDE_COUNTER_CONTROL;

  always @(posedge clk)
    if (!rst) begin
      asked_q <= !reg_done;
      if (reg_done && !running) step_q <= step_q + 1'b1;
    end

  // ---- The DMA asks for any range, one snapshot at a time.

  reg [3:0] slot_q = 0, left_q = 0;  // the next word's place in the bank, and the words to come
  reg [2:0] snap_count = 0;
  reg [1:0] snap_first = 0;
  reg snap_clear = 1'b0, snap_load = 1'b0;

  wire in_range = wanted_count != 0 && 4'(wanted_first) + wanted_count <= 4;
  wire snap_valid = running && wants_snap && in_range && left_q == 0;

  always @(posedge clk)
    if (running) begin
      if (word_valid) {slot_q, left_q} <= {slot_q + 1'b1, left_q - 1'b1};
      if (snap_valid && snap_ready) begin
        {snap_first, snap_count} <= {wanted_first, wanted_count};
        {snap_clear, snap_load} <= {wants_clear && !wants_load, wants_load};
        slot_q <= wanted_first << HALVES - 1;
        left_q <= wanted_count << HALVES - 1;
      end
    end

  sonde_first_cycle u_reset (.*);
  sonde_counter_bank #(
      .COUNTERS(4),
      .EVENTS_PER_COUNTER(1),
      .INC_WIDTH(1),
      .WORD_WIDTH(WORD_WIDTH)
  ) u_bank (
      .reg_write(1'b1),
      .reg_addr(address[16:2]),
      .reg_wdata(step_q < 4 ? SUM : RUN),
      .event_lines(running ? lines : 4'd0),
      .*
  );

  // ---- The plain counter: its value at the last snapshot, and the events since. A load acts on the
  // snapshot's edge, though its words come later.

  reg [63:0] value_q = 0;
  reg [5:0] since_q = 0;
  reg event_q = 1'b0, was_loaded_q = 1'b0;

  wire mine = running && word_valid && slot_q >> HALVES - 1 == watched;
  wire upper = HALVES == 2 && slot_q[0];
  wire [WORD_WIDTH-1:0] expected = upper ? value_q[63-:WORD_WIDTH] : value_q[0+:WORD_WIDTH];
  wire [WORD_WIDTH-1:0] replaced = snap_load ? load_word : snap_clear ? 0 : expected;

  always @(posedge clk)
    if (running) begin
      event_q <= lines[watched] && !freeze;
      since_q <= (snap_taken ? 0 : since_q) + event_q;
      if (mine && upper) value_q[63-:WORD_WIDTH] <= replaced;
      if (mine && !upper) value_q[0+:WORD_WIDTH] <= replaced;
      if (snap_taken) value_q <= value_q + since_q;
      if (mine && snap_load) was_loaded_q <= 1'b1;
    end

  always @*
    if (!rst) begin
      snapshot_equals_plain_counter : assert (!mine || word == expected);
      set_up_is_accepted : assert (!reg_error);
      no_word_is_extra : assert (!word_valid || left_q != 0);

      loaded_value_is_read : cover (mine && was_loaded_q && !snap_load && word != 0);
      low_part_has_wrapped : cover (mine && !was_loaded_q && word >= 16);
    end

endmodule

`resetall
