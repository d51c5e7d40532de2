// What makes sonde_prove_times inductive. A walk along the order's stages, from the pool's order back
// to the newest slot, meets each event that is owed, and finds its id, its time and its epoch.
`default_nettype none

module sonde_time_invariants #(
    parameter integer EXTERNAL_TIME = 1
) (
    input wire rst,
    input wire [55:0] time_out,
    input wire [55:0] event_time,
    input wire [23:0] stamps,
    input wire [10:0] next_head,
    input wire [7:0] arriving,
    input wire [3:0] counts,
    input wire [3:0] passed_q,
    input wire [2:0] rests_q,
    input wire [3:0] placed,
    input wire [2:0] halves_q,
    input wire [1:0] half_age_q,
    input wire [1:0] accepted,
    input wire [1:0] last_epoch_q,
    input wire [1:0] place_source,
    input wire [1:0] next_source,
    input wire [1:0] payload_popped,
    input wire changed_q,
    input wire marked_q,
    input wire place_event,
    input wire next_event,
    input wire next_epoch,
    input wire next_mark,
    input wire backlog
);

  `include "sonde_time_sizes.vh"

  localparam integer SLOTS = 1 << SLOT_BITS, TIME_BITS = EXTERNAL_TIME != 0 ? 56 : 16;
  localparam integer TOKENS = SOURCES + 2, MARK = 0, EPOCH = 1, HEAD_BITS = 11, ID = 1;
  localparam integer PLACED = 0, WAITING = 1, NEXT = 2, PICKED = 3, UNPICKED = 4, ENTRY = 5;
  localparam integer STAGES = ENTRY + SLOTS;
  // The bits of a stamp that the order's RAM keeps.
  localparam [STAMP_BITS-1:0] KEPT = EXTERNAL_TIME != 0 ? ~1 : 2;

  (* peek = "u_queues.g_source[].u_source.u_heads.memory[]" *)
  wire [SOURCES*DEPTH*HEAD_BITS-1:0] head_rams;
  (* peek = "u_queues.g_source[].u_source.write_q" *) wire [SOURCES-1:0] head_writes;
  (* peek = "u_queues.g_source[].u_source.*" *) wire [SOURCES-1:0] head_q;
  (* peek = "u_queues.g_source[].u_source.*" *) wire [SOURCES*2-1:0] level_q;
  (* peek = "u_queues.*" *) wire [SOURCES*HEAD_BITS-1:0] heads;
  (* peek = "u_queues.u_order.u_tokens.memory[]" *) wire [SLOTS*TOKENS-1:0] ram;
  (* peek = "u_queues.u_order.u_times.memory[]" *) wire [SLOTS*TIME_BITS-1:0] times;
  (* peek = "u_queues.u_order.*" *) wire [SLOT_BITS-1:0] write_q, read_q;
  (* peek = "u_queues.u_order.*" *) wire [TOKENS-1:0] entry, unpicked_q, picked_q;
  (* peek = "u_queues.u_order.*" *)
  wire [SLOT_BITS:0] entry_slot_q, unpicked_slot_q, picked_slot_q, next_slot_q, waiting_slot_q;
  (* peek = "u_queues.u_order.*" *) wire epoch_unsent;
  (* peek = "u_packer.*" *) wire [7:0] id_q;
  (* peek = "u_packer.*" *) wire [SOURCES-1:0] source_q;
  (* peek = "u_packer.*" *) wire event_q, epoch_q, assigned_q;

  // ---- The stages, each with its tokens and its slot

  wire [SLOTS*TOKENS-1:0] entries;
  wire [SLOTS-1:0] present;

  sonde_fifo_view #(
      .WIDTH(TOKENS),
      .BITS(SLOT_BITS)
  ) u_view (
      .data(entry),
      .valid(backlog),
      .*
  );

  wire [TOKENS-1:0] next = {next_source & {SOURCES{next_event}}, next_epoch, next_mark};
  wire [TOKENS-1:0] waiting = {source_q & {SOURCES{event_q}}, epoch_q, 1'b0};
  wire [STAGES*TOKENS-1:0] tokens = {
    entries, unpicked_q, picked_q, next, waiting, place_source, 2'b00
  };
  wire [STAGES-1:0] in_use = {present, 4'hF, place_event};
  wire [4*(SLOT_BITS+1)-1:0] slots = {unpicked_slot_q, picked_slot_q, next_slot_q, waiting_slot_q};
  wire [SLOT_BITS-1:0] slot[0:STAGES-1];
  wire [STAMP_BITS-1:0] kept[0:SLOTS-1];

  assign slot[PLACED] = 0;
  for (genvar i = WAITING; i < STAGES; i++) begin : g_stage
    if (i < ENTRY) assign slot[i] = slots[(i-WAITING)*(SLOT_BITS+1)+:SLOT_BITS];
    else assign slot[i] = read_q + (i - ENTRY - 1);
  end
  for (genvar i = 0; i < SLOTS; i++) begin : g_slot
    assign kept[i] = stamp_of(times[i*TIME_BITS+:TIME_BITS], 1'b0);
  end

  // ---- The walk

  wire known;  // the next change of epoch is no step

  reg [SOURCES*OWED*STAMP_BITS-1:0] unmet;
  reg [SOURCES*OWED-1:0] left;  // a bit for each of those
  reg [SOURCES-1:0] unread;  // the place of the next head in its source's RAM
  reg [STAMP_BITS-1:0] stamp;
  reg [EPOCH_BITS-1:0] told, counted;  // the epoch of the event before, and as the changes count it
  reg [TOKENS-1:0] stage;
  reg [4:0] ahead;  // tokens on their way to the packer before the mark
  reg [2:0] behind, gap;  // the gap is of empty stages before the first token on that way
  reg id, has_mark, changed, skips, has_events, ends_in_a_change;
  reg tokens_right, ids_right, times_right, changes_right, steps_right, slots_right;

  always @* begin
    {unmet, unread} = {stamps, head_q};
    {has_mark, has_events, ends_in_a_change, stamp, id, ahead, gap} = 0;
    {told, changed, counted, skips} = {last_epoch_q, changed_q, event_time[16+:EPOCH_BITS], known};
    {tokens_right, ids_right, times_right, changes_right, steps_right, slots_right} = -1;
    for (int s = 0; s < SOURCES; s++) left[s*OWED+:OWED] = ~({OWED{1'b1}} << counts[2*s+:2]);
    for (int i = 0; i < STAGES; i++) begin
      stage = in_use[i] ? tokens[i*TOKENS+:TOKENS] : 0;
      if (i >= ENTRY && in_use[i]) tokens_right &= stage >> 2 != 0 || stage == 1 << MARK;
      if (stage[MARK]) {tokens_right, has_mark} = {tokens_right && marked_q && !has_mark, 1'b1};
      if (i >= NEXT && !has_mark) ahead += $countones(stage);
      if (i >= NEXT && !has_mark && ahead == 0) gap += 1'b1;
      if (stage[EPOCH])
        {changed, ends_in_a_change, counted, skips} = {2'b11, EPOCH_BITS'(counted + !skips), 1'b0};
      for (int s = 0; s < SOURCES; s++)
      if (stage[2+s]) begin
        stamp = unmet[s*OWED*STAMP_BITS+:STAMP_BITS];
        case (i)
          PLACED: id = placed[0];
          WAITING: id = id_q[0];
          NEXT: id = next_head[ID];
          PICKED: id = heads[s*HEAD_BITS+ID];
          default: id = unread[s] ? head_rams[(2*s+1)*HEAD_BITS+ID] : head_rams[2*s*HEAD_BITS+ID];
        endcase
        tokens_right &= left[s*OWED];
        ids_right &= id == stamp[0];
        if (i != PLACED) times_right &= ((kept[slot[i]] ^ stamp) & KEPT) == 0;
        if (i == WAITING && assigned_q) times_right &= ((placed ^ stamp) & KEPT) == 0;
        changes_right &= changed || told == stamp >> 2;
        steps_right &= !skips && counted == stamp >> 2;
        {told, changed, ends_in_a_change, has_events} = {stamp[2+:EPOCH_BITS], 3'b001};
        if (i >= UNPICKED) unread[s] = !unread[s];
        unmet[s*OWED*STAMP_BITS+:OWED*STAMP_BITS] >>= STAMP_BITS;
        left[s*OWED+:OWED] >>= 1;
      end
      // Each newer slot holds a token, so the order's pointer cannot come round to this one.
      behind = $countones({left, marked_q && !has_mark});
      if (i >= WAITING && i < ENTRY && stage >> 2 != 0)
        slots_right &= SLOT_BITS'(write_q - slot[i] - 1'b1) <= behind;
    end
  end

  // ---- The events of the cycle before, which have no token yet

  wire [EPOCH_BITS-1:0] newest = time_out[16+:EPOCH_BITS];
  wire [SOURCES-1:0] level_right, arrives_right;

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    wire [STAMP_BITS-1:0] offered = arriving[s*STAMP_BITS+:STAMP_BITS];
    wire [2:0] level = level_q[2*s+:2];
    wire
        written_id = head_writes[s] ? head_rams[(2*s+1)*HEAD_BITS+ID] : head_rams[2*s*HEAD_BITS+ID];
    wire is_placed = place_event && place_source[s];

    assign level_right[s] = level + accepted[s] <= DEPTH && payload_popped[s] <= is_placed &&
        level + is_placed == 3'(counts[2*s+:2]) + payload_popped[s] && unread[s] == head_writes[s];
    assign arrives_right[s] = !accepted[s] || offered == stamp_of(
        time_out, written_id
    ) && ((kept[write_q] ^ offered) & KEPT) == 0;
  end

  if (EXTERNAL_TIME != 0) begin : g_whole_times
    assign known = 1'b0;
  end else begin : g_counted_epochs
    (* peek = "u_queues.u_order.g_epoch.u_epoch.*" *) wire known_q, closed, followed_q, drained_q;
    (* peek = "u_queues.u_order.*" *) wire epoch_unsent_q;

    assign known = known_q;

    always @* begin
      time_is_in_its_half : assert (time_out[17:15] == 3'(halves_q - (half_age_q == 0)));
      changes_count_the_epochs : assert (steps_right && (has_events || !known_q));
      change_goes_with_an_event : assert (!ends_in_a_change);
      drained_queues_are_empty : assert (!drained_q || !has_events);
      queues_close_in_time : assert (closed || followed_q || !epoch_unsent_q || !time_out[15]);
      newest_epoch_is_counted :
      assert (closed && accepted == 0 || drained_q && accepted == 0 ||
              newest == EPOCH_BITS'(counted + (epoch_unsent && !followed_q)));
    end
  end

  always @* begin
    reset_is_over : assert (!rst);
    stage_holds_one_event :
    assert ($onehot(
        next_source
    ) >= next_event && $onehot(
        source_q
    ) >= event_q && event_q >= assigned_q);
    nothing_is_diverted :
    assert (!entry_slot_q[SLOT_BITS] && (slots & {4{1'b1, {SLOT_BITS{1'b0}}}}) == 0);
    each_event_has_a_token : assert (tokens_right && left == 0 && &level_right);
    mark_is_on_its_way :
    assert (!marked_q ||
            has_mark && passed_q + ahead <= TOKENS_AHEAD && rests_q + gap <= STAGES_AHEAD);
    each_event_has_its_id : assert (ids_right && &arrives_right);
    each_slot_has_its_time : assert (times_right);
    slots_are_not_reused : assert (slots_right && (!backlog || entry_slot_q == slot[ENTRY]));
    each_change_has_a_token : assert (changes_right && (changed || epoch_unsent || newest == told));
  end

endmodule

`resetall
