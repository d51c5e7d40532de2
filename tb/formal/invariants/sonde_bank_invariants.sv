// What makes sonde_prove_snapshots inductive. The count is always the word in RAM, plus what the
// low part has gained since the last visit, and that gain is too small to have wrapped.
`default_nettype none

module sonde_bank_invariants #(
    parameter integer COUNTERS = 4,
    parameter integer INC_WIDTH = 2,
    parameter integer WORD_WIDTH = 32
) (
    input wire clk,
    input wire [63:0] count_q,
    input wire [63:0] snapshot_q,
    input wire [63:0] replacement,
    input wire [$clog2(COUNTERS)+2:0] since_q,
    input wire [$clog2(COUNTERS)+2:0] first_cycle,
    input wire [$clog2(COUNTERS)+2:0] end_cycle,
    input wire [$clog2(COUNTERS)-1:0] watched,
    input wire [2:0] mode,
    input wire line,
    input wire rst,
    input wire running,
    input wire accessing,
    input wire forbidden,
    input wire reg_done,
    input wire snap_taken,
    input wire asked_q,
    input wire draining,
    input wire replaces
);

  localparam integer HALVES = 64 / WORD_WIDTH, INDEX_BITS = $clog2(COUNTERS);
  localparam integer WORD_BITS = $clog2(COUNTERS * HALVES), SLOTS = 1 << WORD_BITS;
  localparam integer MOST = (1 << INC_WIDTH) - 1, LOW_BITS = $clog2((2 * SLOTS - 1) * MOST + 1);

  (* peek = "u_bank.u_values.u_values.memory[]" *) wire [64*COUNTERS-1:0] values;
  (* peek = "u_bank.u_values.u_seen.memory[]" *) wire [LOW_BITS*16-1:0] seens;
  (* peek = "u_bank.u_chain.g_link[].*" *) wire [LOW_BITS*COUNTERS-1:0] low_q, link_q;
  (* peek = "u_bank.u_inputs.g_counter[].*" *)
  wire [COUNTERS-1:0] by_one_q, inverts_q, after_active_q, after_idle_q;
  (* peek = "u_bank.u_inputs.g_counter[].u_line.*" *) wire [COUNTERS-1:0] line_q;
  (* peek = "u_bank.u_inputs.g_counter[].u_line.*" *) wire [COUNTERS-1:0] lower_q;
  (* peek = "u_bank.u_sweep.*" *) wire [WORD_BITS-1:0] slot_q, word2_q, word3;
  (* peek = "u_bank.u_sweep.*" *) wire [INDEX_BITS:0] left_q;
  (* peek = "u_bank.u_sweep.*" *) wire [4:1] valid_q;
  (* peek = "u_bank.u_sweep.*" *) wire [3:1] accessed;
  (* peek = "u_bank.u_sweep.*" *) wire [2:0] accepted_q;
  (* peek = "u_bank.u_sweep.*" *) wire [3:2] in_range;
  (* peek = "u_bank.u_sweep.*" *) wire wiping, capture, sweeping_q, before_range_q,
      captured_since_q, served_q;
  (* peek = "u_bank.u_sweep.snapshot_q" *) wire in_snapshot;
  (* peek = "u_bank.u_regs.*" *) wire [3:0] config_step_q;
  (* peek = "u_bank.u_regs.*" *) wire run, deferred_q, start_q, access, needs_sweep;
  (* peek = "u_bank.u_regs.*" *) wire read_threshold2_q, read_value3_q, read_flags4_q,
      other_done4_q;

  // ---- As of the last capture: the low part, and the count before and after a clear or load.

  reg [63:0] before_q, after_q;
  reg [LOW_BITS-1:0] captured_q;
  reg [WORD_BITS:0] age_q;
  reg was_snapshot_q;

  wire [LOW_BITS-1:0] low = low_q >> LOW_BITS * watched;

  always @(posedge clk) begin
    age_q <= capture ? 1 : age_q + 1'b1;
    if (capture) begin
      {before_q, captured_q, was_snapshot_q} <= {count_q, low, snap_taken};
      after_q <= snap_taken && replaces ? replacement : count_q;
    end
  end

  wire [63:0] stored = values >> 64 * watched;
  wire [LOW_BITS-1:0] seen = seens >> LOW_BITS * watched;
  wire [LOW_BITS-1:0] gained_before = captured_q - seen, gained_since = low - captured_q;
  wire [INDEX_BITS-1:0] link = watched - (age_q + HALVES - 2 >> HALVES - 1);
  wire visited = age_q > HALVES * watched + 1;
  wire passing = valid_q[2] && word2_q >> HALVES - 1 == watched ||
      valid_q[3] && word3 >> HALVES - 1 == watched;
  wire sought = access && !served_q;
  wire [3:0] answering = {read_threshold2_q, read_value3_q, read_flags4_q, other_done4_q};
  wire [10:0] access_places = {start_q, config_step_q, sought, answering, reg_done};
  wire [INDEX_BITS+3:0] next = since_q + 1'b1;
  wire none_yet = &since_q && !asked_q;
  wire [3:0] wanted_rule = 32'h88_D9_FB_38 >> 4 * mode;  // a digit for each mode
  wire [3:0] rule = {
    by_one_q[watched], inverts_q[watched], after_active_q[watched], after_idle_q[watched]
  };

  always @* begin
    bank_runs : assert (!rst && running && run && !wiping && !deferred_q);
    counter_keeps_its_mode :
    assert (rule == wanted_rule && line_q[watched] == line && lower_q[watched]);

    access_is_allowed : assert (!(accessing && forbidden));
    access_is_in_one_place : assert ($countones(access_places) <= accessing);
    sought_access_is_swept : assert ((!sought || needs_sweep) && (!captured_since_q || sought));
    served_access_is_on_its_way : assert ((accessed != 0) == (access && served_q));

    captures_keep_their_distance :
    assert (age_q <= SLOTS + 3 && {capture, accepted_q} >> age_q == 0);
    age_begins_at_one : assert (age_q != 0);
    if (!capture) begin
      sweep_goes_on : assert (sweeping_q ? slot_q == age_q : age_q >= SLOTS);
      snapshot_runs_to_its_end : assert (in_snapshot == (was_snapshot_q && sweeping_q));
      snapshot_is_the_latest : assert (!in_snapshot || !asked_q && since_q == age_q);
    end
    snapshot_is_asked_for : assert ($countones({accepted_q, snap_taken}) == asked_q);

    range_is_in_the_bank : assert (none_yet || first_cycle < end_cycle && end_cycle <= SLOTS + 3);
    words_follow_the_edge : assert (!draining || since_q != 0 && (since_q >= SLOTS || in_snapshot));
    range_is_sought : assert (before_range_q == (draining && since_q + 2 <= first_cycle));
    range_is_found : assert (in_range[2] == (draining && next >= first_cycle && next < end_cycle));
    range_is_counted :
    assert (!in_range[2] || left_q == end_cycle - next + HALVES - 1 >> HALVES - 1);

    count_follows_the_low_part : assert (count_q == after_q + gained_since);
    low_part_has_not_wrapped : assert (gained_since <= age_q * MOST);
    if (visited) begin
      visit_has_stored_the_count : assert (seen == captured_q && (passing || stored == after_q));
    end else begin
      visit_will_find_the_count : assert (passing || stored + gained_before == before_q);
      chain_holds_the_low_part : assert (link_q[LOW_BITS*link+:LOW_BITS] == captured_q);
      only_a_snapshot_is_late : assert (was_snapshot_q || gained_before <= SLOTS * MOST);
      snapshot_is_of_the_capture : assert (!was_snapshot_q || snapshot_q == before_q);
      only_a_snapshot_replaces :
      assert (after_q == (was_snapshot_q && replaces ? replacement : before_q));
    end
  end

endmodule

`resetall
