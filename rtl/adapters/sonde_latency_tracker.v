// Times the open transactions of one channel, a slot each. Those of one ID end in the order in
// which they began, and others in any order.
//
// A transaction that finds no slot is untracked, and so is every later one until the untracked have
// all ended. The tracked are then always the oldest, so no end is ever given to the wrong one.
`default_nettype none

module sonde_latency_tracker #(
    parameter integer SLOTS = 4,
    parameter integer ID_WIDTH = 4,
    parameter integer LATENCY_BITS = 16,
    // Enough for all transactions that are ever open, as those in the slots may end first
    parameter integer UNTRACKED_BITS = 10,
    // 1 if a transaction may end in the cycle in which it begins
    parameter integer ENDS_AT_ONCE = 0
) (
    input wire aclk,
    input wire aresetn,
    // While this is low, all open transactions stop being watched
    input wire watching,
    input wire [LATENCY_BITS-1:0] hang_cycles,  // or 0

    // A request, which begins a transaction or waits to
    input wire begins,
    input wire stalls,
    input wire [ID_WIDTH-1:0] begin_id,
    input wire in_range,  // it can hang
    input wire chosen,  // if in range, it is also timed
    input wire ends,
    input wire [ID_WIDTH-1:0] end_id,
    input wire aborts,  // all that are open

    output reg timed,
    output reg [LATENCY_BITS:0] latency,  // with `timed`. It stops once its top bit is set
    output reg untimed,
    output reg hang
);
  localparam integer AHEAD_BITS = SLOTS < 2 ? 1 : $clog2(SLOTS);
  localparam [LATENCY_BITS:0] FIRST_AGE = ENDS_AT_ONCE == 1 ? 0 : 1;

  function automatic [LATENCY_BITS:0] older(input reg [LATENCY_BITS:0] age);
    older = age + {{LATENCY_BITS{1'b0}}, !age[LATENCY_BITS]};
  endfunction

  // ---- The bus, a cycle later. An end that may come at once waits another, for its slot.

  reg begins_q, stalls_q, watched_q, chosen_q;
  reg [1:0] ends_q, aborts_q;
  reg [ID_WIDTH-1:0] begin_id_q, end_id_q;

  always @(posedge aclk) begin
    {begins_q, stalls_q, begin_id_q} <= {begins, stalls, begin_id};
    {watched_q, chosen_q} <= {watching && in_range, chosen};
    {ends_q, aborts_q, end_id_q} <= {ends_q[0], ends, aborts_q[0], aborts, end_id};
    if (!aresetn) {begins_q, stalls_q, ends_q, aborts_q} <= 0;
  end

  // Buses with such ends have no IDs, so end_id_q needs no second stage.
  wire ending = ends_q[ENDS_AT_ONCE];
  wire aborting = aborts_q[ENDS_AT_ONCE];
  wire watched = watched_q && watching;

  // ---- The slots

  wire [SLOTS-1:0] finishes, stays, shares_id, is_timed, hangs;
  wire [SLOTS*(LATENCY_BITS+1)-1:0] ages;
  reg [UNTRACKED_BITS-1:0] untracked_q;

  wire tracks = begins_q && !(&stays) && (untracked_q == 0 || aborting);
  wire [SLOTS-1:0] lowest_free = ~stays & (stays + 1'b1);

  integer i;
  reg [AHEAD_BITS-1:0] ahead;  // of the new transaction, with its ID
  reg [LATENCY_BITS:0] finished_age;
  always @* begin
    ahead = 0;
    finished_age = 0;
    for (i = 0; i < SLOTS; i = i + 1) begin
      ahead = ahead + {{AHEAD_BITS - 1{1'b0}}, shares_id[i]};
      if (finishes[i]) finished_age = finished_age | ages[i*(LATENCY_BITS+1)+:LATENCY_BITS+1];
    end
  end

  genvar s;
  generate
    for (s = 0; s < SLOTS; s = s + 1) begin : g_slot
      reg busy_q, can_hang_q, timed_q;
      reg [ID_WIDTH-1:0] id_q;
      reg [AHEAD_BITS-1:0] ahead_q;
      reg [LATENCY_BITS:0] age_q;

      wire fills = tracks && lowest_free[s];
      wire its_id_ends = busy_q && ending && id_q == end_id_q;

      assign finishes[s] = its_id_ends && ahead_q == 0;
      assign stays[s] = busy_q && !finishes[s] && !aborting;
      assign shares_id[s] = stays[s] && id_q == begin_id_q;
      assign is_timed[s] = timed_q;
      assign hangs[s] = stays[s] && can_hang_q && age_q == {1'b0, hang_cycles};
      assign ages[s*(LATENCY_BITS+1)+:LATENCY_BITS+1] = age_q;

      always @(posedge aclk) begin
        busy_q <= aresetn && (stays[s] || fills);
        age_q <= older(age_q);
        if (its_id_ends) ahead_q <= ahead_q - 1'b1;
        if (!watching) {can_hang_q, timed_q} <= 2'b00;
        if (fills) begin
          {id_q, ahead_q, age_q} <= {begin_id_q, ahead, FIRST_AGE};
          {can_hang_q, timed_q} <= {watched, watched && chosen_q};
        end
      end
    end
  endgenerate

  wire untracked_begins = begins_q && !tracks;
  wire untracked_ends = ending && finishes == 0 && untracked_q != 0;

  always @(posedge aclk) begin
    if (untracked_begins && !untracked_ends) untracked_q <= untracked_q + 1'b1;
    if (untracked_ends && !untracked_begins) untracked_q <= untracked_q - 1'b1;
    if (aborting || !aresetn) untracked_q <= 0;
  end

  // ---- The results. A request that is never taken hangs too.

  reg [LATENCY_BITS:0] stalled_q;
  wire request_hangs = stalls_q && watched && stalled_q == {1'b0, hang_cycles};

  always @(posedge aclk) begin
    stalled_q <= stalls_q ? older(stalled_q) : 0;
    timed <= watching && (finishes & is_timed) != 0;
    latency <= finished_age;
    untimed <= untracked_begins && watched && chosen_q;
    hang <= watching && hang_cycles != 0 && (hangs != 0 || request_hangs);
    if (!aresetn) {timed, untimed, hang} <= 3'b000;
  end
endmodule

`resetall
