// From the sources to the packer: each queued event has one token on its way, in order.
`default_nettype none

module sonde_queue_invariants #(
    parameter integer AXI_DATA_WIDTH = 32
) (
    input wire clk,
    input wire dye,
    input wire dye_queued,
    input wire [3:0] dyed_source,
    input wire [7:0] dyed_channel,
    input wire [7:0] dyed_words,
    input wire [3:0] dyed_length,
    output reg [4:0] marks,
    output wire events_queued,
    output wire event_behind_mark,
    output wire dye_behind_mark
);

  `include "sonde_trace_sizes.vh"

  localparam integer TOKENS = SOURCES + 2, BITS = $clog2(SOURCES * DEPTH + 1);
  localparam [PAYLOAD_WORDS*32-1:0] DYES = {PAYLOAD_WORDS{32'd1 << ID_DYE | 32'd1 << PAYLOAD_DYE}};
  localparam integer SLOTS = OVERFLOW_SLOTS + DEPTH;
  localparam integer STAGES = 4 + (1 << BITS) + 1;

  (* peek = "u_trace.u_queues.g_source[].u_source.u_heads.memory[]" *)
  wire [SOURCES*SLOTS*HEAD_BITS-1:0] head_rams;
  (* peek = "u_trace.u_queues.g_source[].u_source.u_payloads.memory[]" *)
  wire [SOURCES*SLOTS*PAYLOAD_WORDS*32-1:0] payload_rams;
  (* peek = "u_trace.u_queues.g_source[].u_source.*" *)
  wire [SOURCES*SLOT_BITS-1:0] write_d, head_q, payload_d;
  (* peek = "u_trace.u_queues.g_source[].u_source.*" *) wire [SOURCES*(SLOT_BITS+1)-1:0] level_q;
  (* peek = "u_trace.u_queues.*" *) wire [SOURCES*HEAD_BITS-1:0] heads;
  (* peek = "u_trace.u_queues.*" *) wire [HEAD_BITS-1:0] next_head;
  (* peek = "u_trace.u_queues.*" *) wire [SOURCES-1:0] queued, diverted, payload_popped,
      next_source;
  (* peek = "u_trace.u_queues.*" *) wire mark, next_event, next_mark, next_epoch;
  (* peek = "u_trace.u_queues.u_order.u_tokens.memory[]" *) wire [(2*TOKENS<<BITS)-1:0] tokens_ram;
  (* peek = "u_trace.u_queues.u_order.*" *) wire [BITS-1:0] write_q, read_q, push_slot, read_slot;
  (* peek = "u_trace.u_queues.u_order.entry" *) wire [TOKENS-1:0] data;
  (* peek = "u_trace.u_queues.u_order.backlog" *) wire valid;
  (* peek = "u_trace.u_queues.u_order.*" *) wire diverting, was_diverting, mark_unsent_q;
  (* peek = "u_trace.u_queues.u_order.g_overflow.*" *) wire in_stages;
  (* peek = "u_trace.u_queues.g_source[].u_source.*" *) wire [SOURCES*5-1:0] uncounted_q;
  (* peek = "u_trace.u_queues.u_order.*" *) wire [TOKENS-1:0] picked_q;
  (* peek = "u_trace.u_queues.u_order.*" *) wire [TOKENS-1:0] unpicked_q;
  (* peek = "u_trace.u_packer.*" *) wire [CHANNEL_BITS:0] category_q;
  (* peek = "u_trace.u_packer.*" *) wire [7:0] id_q;
  (* peek = "u_trace.u_packer.*" *) wire [LENGTH_BITS-1:0] length_q;
  (* peek = "u_trace.u_packer.*" *) wire [SOURCES-1:0] source_q;
  (* peek = "u_trace.u_packer.*" *) wire event_q, mark_q, epoch_q, assigned_q;
  (* peek = "u_trace.*" *) wire [SOURCES*PAYLOAD_WORDS*32-1:0] payloads;

  wire [(TOKENS<<BITS)-1:0] entries;
  wire [(1<<BITS)-1:0] present;

  wire [(TOKENS<<BITS)-1:0] ram = tokens_ram;

  sonde_fifo_view #(
      .WIDTH(TOKENS),
      .BITS(BITS)
  ) u_view (
      .*
  );

  // The oldest come first. Within a stage, the mark is ahead of the events.
  wire [TOKENS-1:0] packing = {source_q, epoch_q, mark_q};
  wire [TOKENS-1:0] next = {next_source, next_epoch, next_mark};
  wire [STAGES*TOKENS-1:0] stages = {queued, 2'b00, entries, unpicked_q, picked_q, next, packing};
  wire [STAGES-1:0] in_use = {1'b1, present, 4'hF};

  reg [SLOT_BITS-1:0] dyed_slot_q;
  reg [STAGES-1:0] behind, empty;

  always @(posedge clk) if (dye) dyed_slot_q <= write_d >> SLOT_BITS * dyed_source;

  always @* begin
    marks = 0;
    for (int i = 0; i < STAGES; i++) begin
      marks += in_use[i] && stages[i*TOKENS];
      behind[i] = marks != 0;
      empty[i] = in_use[i] && (stages[i*TOKENS+:TOKENS] & ~2) == 0;
    end
  end

  wire [SOURCES-1:0] counted, read_in_order, payload_held, slots_right, any_queued, any_behind,
      dye_behind;

  for (genvar s = 0; s < SOURCES; s++) begin : g_source
    wire [SLOT_BITS-1:0] oldest = payload_d[s*SLOT_BITS+:SLOT_BITS];
    wire [SLOT_BITS+1:0] level = level_q[s*(SLOT_BITS+1)+:SLOT_BITS+1] + queued[s];
    wire [SLOT_BITS-1:0] dyed_rank = dyed_slot_q - oldest;
    wire [SLOT_BITS-1:0] next_slot = oldest + source_q[s], head_slot = next_slot + next_source[s];
    wire [HEAD_BITS-1:0] head[0:DEPTH-1];
    wire [DEPTH-1:0] slot_right;
    wire [PAYLOAD_WORDS*32-1:0]
        oldest_payload = payload_rams >> (s * SLOTS + OVERFLOW_SLOTS + oldest) * PAYLOAD_WORDS * 32;
    wire mine = dye_queued && dyed_source == s;

    reg [4:0] tokens, ahead;
    always @* begin
      {tokens, ahead} = 0;
      for (int i = 0; i < STAGES; i++) begin
        tokens += in_use[i] && stages[i*TOKENS+2+s];
        if (!behind[i]) ahead = tokens;
      end
    end

    for (genvar i = 0; i < DEPTH; i++) begin : g_slot
      wire [SLOT_BITS-1:0] rank = i - oldest;
      wire [LENGTH_BITS-1:0] length;
      wire [CHANNEL_BITS:0] category;
      wire [7:0] id;
      wire [PAYLOAD_WORDS-1:0] id_dye, payload_dye;
      wire dyed = mine && dyed_slot_q == i;

      assign head[i] = head_rams[(s*SLOTS+OVERFLOW_SLOTS+i)*HEAD_BITS+:HEAD_BITS];
      assign {category, id, length} = head[i];
      for (genvar w = 0; w < PAYLOAD_WORDS; w++) begin : g_word
        wire [31:0] word = payload_rams[((s*SLOTS+OVERFLOW_SLOTS+i)*PAYLOAD_WORDS+w)*32+:32];
        assign {id_dye[w], payload_dye[w]} = {word[ID_DYE], word[PAYLOAD_DYE] && w < length};
      end
      assign slot_right[i] = rank >= tokens || length <= PAYLOAD_WORDS && !category[CHANNEL_BITS] &&
          id[7] == dyed && id_dye == 0 && payload_dye == (dyed ? dyed_words : 0) &&
          (!dyed || category == dyed_channel && length == dyed_length);
    end

    assign counted[s] = level <= DEPTH && level == tokens + payload_popped[s] &&
        write_d[s*SLOT_BITS+:SLOT_BITS] == SLOT_BITS'(oldest + tokens) &&
        head_q[s*SLOT_BITS+:SLOT_BITS] == SLOT_BITS'(head_slot + picked_q[2+s]);
    assign read_in_order[s] = (!source_q[s] || {category_q, id_q, length_q} == head[oldest]) &&
        (!next_source[s] || next_head == head[next_slot]) &&
        (!picked_q[2+s] || heads[s*HEAD_BITS+:HEAD_BITS] == head[head_slot]);
    assign payload_held[s] = !source_q[s] ||
        ((payloads[s*PAYLOAD_WORDS*32+:PAYLOAD_WORDS*32] ^ oldest_payload) & DYES) == 0;
    assign slots_right[s] = &slot_right && (!mine || dyed_rank < tokens);
    assign any_queued[s] = tokens != 0;
    assign any_behind[s] = tokens != ahead;
    assign dye_behind[s] = mine && dyed_rank >= ahead;
  end

  assign events_queued = |any_queued;
  assign event_behind_mark = |any_behind;
  assign dye_behind_mark = |dye_behind;

  always @* begin
    overflow_is_at_rest :
    assert (!diverting && !was_diverting && push_slot == 0 && read_slot == 0 && diverted == 0 &&
            uncounted_q == 0 && !in_stages && !mark_unsent_q);
    stage_holds_one_source : assert ($onehot0(next_source) && $onehot0(source_q));
    stage_knows_its_event : assert (next_event == |next_source && event_q == |source_q);
    no_entry_is_empty : assert (empty[STAGES-2:4] == 0);
    each_event_has_a_token : assert (&counted);
    heads_are_read_in_order : assert (&read_in_order);
    assigned_event_has_been_read : assert (!assigned_q || event_q && &payload_held);
    dye_is_in_its_slot : assert (&slots_right);
  end

endmodule

`resetall
