// What makes sonde_prove_overflow inductive. A queue's level is the number of its tokens, a source's
// uncounted events are at least its tokens in the overflow, and no slot is written while it is in use.
`default_nettype none

module sonde_overflow_invariants (
    input wire rst,
    input wire [55:0] event_time,
    input wire [11:0] balances,
    input wire [10:0] next_head,
    input wire [1:0] next_source,
    input wire [1:0] payload_popped,
    input wire [1:0] open,
    input wire marked_q,
    input wire next_event,
    input wire next_epoch,
    input wire next_mark,
    input wire gave_way,
    input wire backlog
);

  localparam integer SOURCES = 2, DEPTH = 2, SLOTS = 16, BITS = 4, HEAD_BITS = 11, ID = 1;
  localparam integer TOKENS = SOURCES + 2,
      MARK = 0, MOST_USED = 10, MOST_STORED = SOURCES * DEPTH + 1;
  localparam integer WAITING = 0, NEXT = 1, PICKED = 2, STAGES = 5;

  (* peek = "u_queues.g_source[].u_source.u_heads.memory[]" *)
  wire [SOURCES*(SLOTS+DEPTH)*HEAD_BITS-1:0] head_rams;
  (* peek = "u_queues.g_source[].u_source.*" *) wire [SOURCES*2-1:0] level_q;
  (* peek = "u_queues.g_source[].u_source.*" *) wire [SOURCES*5-1:0] uncounted_q;
  (* peek = "u_queues.*" *) wire [SOURCES*HEAD_BITS-1:0] heads;
  (* peek = "u_queues.*" *) wire [SOURCES-1:0] queued, diverted;
  (* peek = "u_queues.*" *) wire popped_diverted;
  (* peek = "u_queues.u_order.u_tokens.memory[]" *) wire [2*SLOTS*TOKENS-1:0] token_ram;
  (* peek = "u_queues.u_order.u_times.memory[]" *) wire [2*SLOTS*56-1:0] time_ram;
  (* peek = "u_queues.u_order.*" *) wire [BITS-1:0] write_q, read_q, push_slot, read_slot;
  (* peek = "u_queues.u_order.*" *) wire [TOKENS-1:0] entry, unpicked_q, picked_q;
  (* peek = "u_queues.u_order.*" *)
  wire [BITS:0] entry_slot_q, unpicked_slot_q, picked_slot_q, next_slot_q, waiting_slot_q;
  (* peek = "u_queues.u_order.*" *) wire mark_unsent_q, was_diverting;
  (* peek = "u_packer.*" *) wire [7:0] id_q;
  (* peek = "u_packer.*" *) wire [SOURCES-1:0] source_q;
  (* peek = "u_packer.*" *) wire [1:0] target_q, candidate;
  (* peek = "u_packer.used" *) wire [1:0] used_buffers;
  (* peek = "u_packer.*" *) wire event_q, mark_q, assigned_q, close;

  wire [TOKENS-1:0] next = {next_source & {SOURCES{next_event}}, next_epoch, next_mark};
  wire [TOKENS-1:0] waiting = {source_q & {SOURCES{event_q}}, 2'b00};
  wire [STAGES*TOKENS-1:0] stages = {
    entry & {TOKENS{backlog}}, unpicked_q, picked_q, next, waiting
  };
  wire [STAGES*(BITS+1)-1:0] slots = {
    entry_slot_q, unpicked_slot_q, picked_slot_q, next_slot_q, waiting_slot_q
  };
  wire [BITS-1:0] stored = write_q - read_q, used = push_slot - read_slot;

  // ---- The RAMs, each from its oldest slot on

  wire [SLOTS-1:0] times;
  wire [SLOTS*TOKENS-1:0] queue = {2{token_ram[0+:SLOTS*TOKENS]}} >> {read_q, 2'b00};
  wire [SLOTS*TOKENS-1:0]
      overflow = {2{token_ram[SLOTS*TOKENS+:SLOTS*TOKENS]}} >> {read_slot, 2'b00};

  for (genvar j = 0; j < SLOTS; j++) begin : g_slot
    assign times[j] = time_ram[(SLOTS+j)*56];
  end

  reg [3:0] marks;
  reg [BITS-1:0] slot;
  reg entries_right, slots_near, is_diverted;

  always @* begin
    {marks, entries_right, slots_near} = {4'(mark_unsent_q), 2'b11};
    for (int i = 0; i < STAGES; i++) begin
      {is_diverted, slot} = slots[i*(BITS+1)+:BITS+1];
      marks += stages[i*TOKENS+MARK];
      entries_right &= !(is_diverted && stages[i*TOKENS+MARK]);
      if (is_diverted && stages[i*TOKENS+2+:SOURCES] != 0 && !(i == WAITING && assigned_q))
        slots_near &= BITS'(read_slot - slot - 1'b1) <
            (i == WAITING && gave_way ? STAGES + 1 : STAGES - i - !backlog);
    end
    for (int j = 0; j < MOST_STORED; j++)
    if (j < stored) begin
      marks += queue[j*TOKENS+MARK];
      entries_right &= queue[j*TOKENS+2+:SOURCES] != 0 || queue[j*TOKENS+MARK];
    end
    for (int j = 0; j < MOST_USED; j++) entries_right &= j >= used || !overflow[j*TOKENS+MARK];
  end

  wire [SOURCES-1:0] level_right, uncounted_right, balance_right, ids_right;

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    wire [SLOTS-1:0] ids;
    wire [SLOTS-1:0] agrees = ~(ids ^ times);
    wire [SLOTS-1:0] oldest_agrees = {agrees, agrees} >> read_slot;
    wire [5:0] level = level_q[2*s+:2], uncounted = uncounted_q[5*s+:5];
    wire [PICKED:0] read_ids = {heads[s*HEAD_BITS+ID], next_head[ID], id_q[0]};

    for (genvar j = 0; j < SLOTS; j++) begin : g_slot
      assign ids[j] = head_rams[(s*(SLOTS+DEPTH)+j)*HEAD_BITS+ID];
    end

    reg [3:0] in_queue, in_overflow;
    reg [BITS:0] at;
    reg right;

    always @* begin
      {in_queue, in_overflow, right} = 1;
      for (int i = 0; i < STAGES; i++) begin
        at = slots[i*(BITS+1)+:BITS+1];
        in_queue += stages[i*TOKENS+2+s] && !at[BITS];
        in_overflow += stages[i*TOKENS+2+s] && at[BITS];
        if (stages[i*TOKENS+2+s] && at[BITS]) begin
          if (i == WAITING && assigned_q) right &= id_q[0] == event_time[0];
          else if (i <= PICKED) right &= 1'(read_ids >> i) == times[at[BITS-1:0]];
          else right &= agrees[at[BITS-1:0]];
        end
      end
      for (int j = 0; j < MOST_STORED; j++) in_queue += j < stored && queue[j*TOKENS+2+s];
      for (int j = 0; j < MOST_USED; j++)
      if (j < used && overflow[j*TOKENS+2+s])
        {in_overflow, right} = {4'(in_overflow + 1'b1), right && oldest_agrees[j]};
    end

    assign level_right[s] = level + queued[s] <= DEPTH &&
        level == 6'(in_queue) + (payload_popped[s] && !popped_diverted);
    assign uncounted_right[s] = uncounted <= SLOTS + !was_diverting &&
        uncounted >= 6'(in_overflow) + (payload_popped[s] && popped_diverted);
    assign balance_right[s] = balances[6*s+:6] ==
        6'(level + uncounted + queued[s] + diverted[s] - payload_popped[s]);
    assign ids_right[s] = right;
  end

  always @* begin
    reset_is_over : assert (!rst);
    stage_holds_one_event :
    assert ($onehot(next_source) >= next_event && $onehot(source_q) >= event_q);
    open_buffer_is_used : assert ((open & ~used_buffers) == 0);
    assigned_event_has_its_buffer :
    assert (!assigned_q || (target_q & ~(close ? candidate : 2'b00)) != 0);
    rams_never_fill : assert (stored <= MOST_STORED && used <= MOST_USED && entries_right);
    waiting_mark_is_not_diverted : assert (!(mark_q && waiting_slot_q[BITS]));
    mark_is_in_one_place : assert (marks == marked_q);
    queued_events_have_tokens : assert (&level_right);
    diverted_tokens_are_uncounted : assert (&uncounted_right);
    balance_is_what_is_held : assert (&balance_right);
    slots_are_not_reused : assert (slots_near);
    slot_has_its_id_and_time : assert (&ids_right);
  end

endmodule

`resetall
