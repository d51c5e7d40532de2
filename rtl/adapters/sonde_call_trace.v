// Call trace: the calls, returns, jumps, traps and handlers of a RISC-V core that retires at most
// one instruction a cycle, as the events of one trace source. docs/events.md defines them.
//
// One instruction can give several events, and a source takes one a cycle. So each instruction's
// events form a group, and a second group can wait while the first goes out.
`default_nettype none

module sonde_call_trace #(
    // Of the core: 32 or 64
    parameter integer XLEN = 32,
    // As Sonde's: 1 to 8
    parameter integer INC_WIDTH = 4,
    // As Sonde's: 1 to 8
    parameter integer TRACE_PAYLOAD_WORDS = 4,
    // Of the events: 0 to 255
    parameter integer CHANNEL = 0,
    // Of the events: 0 to 15
    parameter integer CLASS = 0,
    // A bit for each id to emit: 1 to 'h3FF
    parameter integer EVENTS = 'h3FF,
    // Whether the core shows where each instruction goes: 0 or 1
    parameter integer HAS_NEXT_PC = 1,
    // Whether the core drives `cause_*`: 0 or 1
    parameter integer HAS_CAUSE = 0,
    // A bit for each exception code that does not pulse `trigger`. These are the kinds of ecall.
    parameter [31:0] QUIET_CAUSES = 32'h0000_0F00,
    // A core's own instruction that returns from a handler, or 0
    parameter [31:0] CUSTOM_TRAP_RETURN = 0
) (
    input wire aclk,
    input wire aresetn,

    // An instruction retires, or with `retire_trap` raises an exception
    input wire retire_valid,
    input wire retire_trap,
    // It is the first of an interrupt's handler
    input wire retire_interrupt,
    input wire [31:0] retire_insn,
    input wire [XLEN-1:0] retire_pc,
    // Without HAS_NEXT_PC this is read only with `retire_interrupt`, as the interrupted address
    input wire [XLEN-1:0] retire_next_pc,

    // For one cycle: that of the trap, or a later one before the next trap
    input wire cause_valid,
    input wire [5:0] cause_code,
    input wire [XLEN-1:0] cause_address,

    // For Sonde's `trigger_in`: a pulse after the trap's last event
    output wire trigger,
    output wire [INC_WIDTH-1:0] missed_events,

    output wire trace_valid,
    input wire trace_ready,
    output wire [7:0] trace_channel,
    output wire [3:0] trace_class,
    output wire [7:0] trace_id,
    output wire [3:0] trace_length,
    output wire [TRACE_PAYLOAD_WORDS*32-1:0] trace_payload
);
  `include "sonde_events.vh"

  generate
    if (XLEN != 32 && XLEN != 64) begin : g_bad_xlen
      XLEN_must_be_32_or_64 unsupported ();
    end
    if (INC_WIDTH < 1 || INC_WIDTH > 8) begin : g_bad_inc_width
      INC_WIDTH_must_be_1_to_8 unsupported ();
    end
    if (TRACE_PAYLOAD_WORDS < 1 || TRACE_PAYLOAD_WORDS > 8) begin : g_bad_payload_words
      TRACE_PAYLOAD_WORDS_must_be_1_to_8 unsupported ();
    end
    if (CHANNEL < 0 || CHANNEL > 255) begin : g_bad_channel
      CHANNEL_must_be_0_to_255 unsupported ();
    end
    if (CLASS < 0 || CLASS > 15) begin : g_bad_class
      CLASS_must_be_0_to_15 unsupported ();
    end
    if (EVENTS < 1 || EVENTS > 'h3FF) begin : g_bad_events
      EVENTS_must_be_1_to_1023 unsupported ();
    end
    if (HAS_NEXT_PC != 0 && HAS_NEXT_PC != 1) begin : g_bad_has_next_pc
      HAS_NEXT_PC_must_be_0_or_1 unsupported ();
    end
    if (HAS_CAUSE != 0 && HAS_CAUSE != 1) begin : g_bad_has_cause
      HAS_CAUSE_must_be_0_or_1 unsupported ();
    end
  endgenerate

  // The ids, as narrow as an index into a set of them
  localparam [3:0] CALL = SONDE_CALLS_CALL[3:0];
  localparam [3:0] RETURN = SONDE_CALLS_RETURN[3:0];
  localparam [3:0] TRAP = SONDE_CALLS_TRAP[3:0];
  localparam [3:0] JUMP = SONDE_CALLS_JUMP[3:0];
  localparam [3:0] INTERRUPT = SONDE_CALLS_INTERRUPT[3:0];
  localparam [3:0] EXCEPTION = SONDE_CALLS_EXCEPTION[3:0];
  localparam [3:0] TRAP_RETURN = SONDE_CALLS_TRAP_RETURN[3:0];
  localparam [3:0] CAUSE = SONDE_CALLS_CAUSE[3:0];
  localparam [3:0] FAULT_ADDRESS = SONDE_CALLS_FAULT_ADDRESS[3:0];
  localparam [3:0] MISSED = SONDE_CALLS_MISSED[3:0];
  localparam [9:0] OF_CAUSE = 10'd1 << CAUSE | 10'd1 << FAULT_ADDRESS;
  localparam [9:0] WANTED = HAS_CAUSE == 1 ? EVENTS[9:0] : EVENTS[9:0] & ~OF_CAUSE;

  // ---- The instruction to describe. Without its target, it is held until the next one shows that.

  wire valid, trap, interrupted, has_cause;
  wire [31:0] insn, pc, next_pc;
  wire [5:0] code;
  wire [XLEN-1:0] address;

  generate
    if (HAS_NEXT_PC == 1) begin : g_at_once
      assign {valid, trap, interrupted} = {retire_valid, retire_trap, retire_interrupt};
      assign {insn, pc, next_pc} = {retire_insn, retire_pc[31:0], retire_next_pc[31:0]};
      assign {has_cause, code, address} = {cause_valid, cause_code, cause_address};
    end else begin : g_held
      reg held_q, trap_q, interrupted_q, has_cause_q;
      reg [31:0] insn_q, pc_q;
      reg [5:0] code_q;
      reg [XLEN-1:0] address_q;

      // A trap has no target, and the core may halt, so it waits one cycle only. So does its cause.
      always @(posedge aclk) begin
        held_q <= aresetn && (retire_valid || (held_q && !trap_q));
        if (retire_valid) begin
          {trap_q, interrupted_q} <= {retire_trap, retire_interrupt};
          {insn_q, pc_q} <= {retire_insn, retire_pc[31:0]};
        end
        {has_cause_q, code_q, address_q} <= {aresetn && cause_valid, cause_code, cause_address};
      end

      assign valid = held_q && (retire_valid || trap_q);
      assign {trap, interrupted, insn, pc} = {trap_q, interrupted_q, insn_q, pc_q};
      assign next_pc = retire_interrupt ? retire_next_pc[31:0] : retire_pc[31:0];
      assign {has_cause, code, address} = {has_cause_q, code_q, address_q};
    end
  endgenerate

  // ---- Its group of events

  wire pops, pushes, jumps, standard_trap_return;

  sonde_jump_decode #(
      .XLEN(XLEN)
  ) decode (
      .insn(insn),
      .leaves_line(next_pc != pc + 32'd2),
      .pops(pops),
      .pushes(pushes),
      .jumps(jumps),
      .returns_from_trap(standard_trap_return)
  );

  // What a handler that began now would have broken into
  reg after_trap_q;
  reg [31:0] resume_pc_q;
  always @(posedge aclk) begin
    if (valid) {after_trap_q, resume_pc_q} <= {trap, trap ? pc : next_pc};
    if (!aresetn) {after_trap_q, resume_pc_q} <= {1'b0, SONDE_UNKNOWN_ADDRESS};
  end

  wire retired = valid && !trap;
  wire custom_trap_return = CUSTOM_TRAP_RETURN != 0 && insn == CUSTOM_TRAP_RETURN;
  wire cause_given = HAS_CAUSE == 1 && has_cause;

  // A jump that only repeats the last event tells nothing, and an idle loop would flood the trace.
  reg last_was_jump_q;
  reg [31:0] last_target_q;
  wire plain_jump = retired && jumps && !pushes && !pops;
  wire enters_handler = valid && (interrupted || after_trap_q);
  wire repeats_jump = last_was_jump_q && next_pc == last_target_q && !enters_handler;

  // A bit for each id but MISSED
  localparam integer IDS = 9;
  wire [IDS-1:0] happened;
  assign happened[CALL] = retired && pushes;
  assign happened[RETURN] = retired && pops;
  assign happened[TRAP] = valid && trap;
  assign happened[JUMP] = plain_jump && !repeats_jump;
  assign happened[INTERRUPT] = enters_handler && !after_trap_q;
  assign happened[EXCEPTION] = enters_handler && after_trap_q;
  assign happened[TRAP_RETURN] = retired && (standard_trap_return || custom_trap_return);
  assign happened[CAUSE] = cause_given;
  assign happened[FAULT_ADDRESS] = cause_given;
  wire [IDS-1:0] new_ids = happened & WANTED[IDS-1:0];

  always @(posedge aclk) begin
    if (happened != 0) {last_was_jump_q, last_target_q} <= {plain_jump && !cause_given, next_pc};
    if (!aresetn) last_was_jump_q <= 1'b0;
  end

  // Where the core gives no cause, the instruction tells two kinds, and the rest count as illegal.
  localparam [31:0] ECALL = 32'h0000_0073, EBREAK = 32'h0010_0073;
  localparam [15:0] C_EBREAK = 16'h9002;
  localparam [5:0] ILLEGAL_INSTRUCTION = 6'd2, BREAKPOINT = 6'd3, MACHINE_ECALL = 6'd11;
  function automatic is_quiet(input reg [5:0] cause);
    is_quiet = !cause[5] && QUIET_CAUSES[cause[4:0]];
  endfunction
  wire is_ebreak = insn == EBREAK || insn[15:0] == C_EBREAK;
  wire [5:0]
      likely_code = insn == ECALL ? MACHINE_ECALL : is_ebreak ? BREAKPOINT : ILLEGAL_INSTRUCTION;
  wire given_cause_triggers = has_cause && !is_quiet(code);
  wire likely_cause_triggers = valid && trap && !is_quiet(likely_code);
  wire new_triggers = HAS_CAUSE == 1 ? given_cause_triggers : likely_cause_triggers;

  // What the events will say: the two words of the instruction's own, and those of the others
  localparam integer FACT_BITS = 2 + 64 + 32 + 6 + XLEN;
  wire [63:0] own_words = trap ? {insn, pc} : {pc, next_pc};
  wire [FACT_BITS-1:0] new_facts = {new_triggers, trap, own_words, resume_pc_q, code, address};

  // ---- The group that goes out, and the one that waits. No ids means no group.

  reg [IDS-1:0] ids_q, waiting_ids_q;
  reg [FACT_BITS-1:0] facts_q, waiting_facts_q;
  // Masking again lets synthesis drop what only unwanted events need.
  wire [IDS-1:0] ids = ids_q & WANTED[IDS-1:0];

  wire group_triggers, group_trapped;
  wire [63:0] group_words;
  wire [31:0] group_resume_pc;
  wire [5:0] group_code;
  wire [XLEN-1:0] group_address;
  assign {group_triggers, group_trapped, group_words, group_resume_pc, group_code, group_address} =
      facts_q;
  wire [31:0] group_pc = group_trapped ? group_words[31:0] : group_words[63:32];

  // A group's events go in the order of these lines.
  reg [3:0] id;
  always @* begin
    if (ids[INTERRUPT]) id = INTERRUPT;
    else if (ids[EXCEPTION]) id = EXCEPTION;
    else if (ids[RETURN]) id = RETURN;
    else if (ids[CALL]) id = CALL;
    else if (ids[JUMP]) id = JUMP;
    else if (ids[TRAP_RETURN]) id = TRAP_RETURN;
    else if (ids[TRAP]) id = TRAP;
    else if (ids[CAUSE]) id = CAUSE;
    else if (ids[FAULT_ADDRESS]) id = FAULT_ADDRESS;
    else id = MISSED;
  end

  // The core cannot wait, so an event is on offer for one cycle only.
  wire offers_event = ids != 0;
  wire [IDS-1:0] later_ids = ids & ~({{IDS - 1{1'b0}}, 1'b1} << id);
  wire group_ends = later_ids == 0;
  wire one_waits = (waiting_ids_q & WANTED[IDS-1:0]) != 0;
  wire no_room = one_waits && !group_ends;
  wire misses = (offers_event && !trace_ready) || (no_room && new_ids != 0);
  wire triggers_without_group = new_triggers && (no_room || new_ids == 0);

  reg missed_q, trigger_q;
  always @(posedge aclk) begin
    if (!group_ends) ids_q <= later_ids;
    else if (one_waits) {ids_q, facts_q} <= {waiting_ids_q, waiting_facts_q};
    else {ids_q, facts_q} <= {new_ids, new_facts};

    if (!no_room) begin
      waiting_ids_q <= group_ends && !one_waits ? 0 : new_ids;
      waiting_facts_q <= new_facts;
    end

    // MISSED is on offer in every free cycle, until it is taken.
    if (misses) missed_q <= 1'b1;
    else if (!offers_event && trace_ready) missed_q <= 1'b0;

    trigger_q <= (offers_event && group_ends && group_triggers) || triggers_without_group;
    if (!aresetn) {ids_q, waiting_ids_q, missed_q, trigger_q} <= 0;
  end

  sonde_amount_line #(
      .INC_WIDTH(INC_WIDTH),
      .LARGEST(1)
  ) missed_line (
      .aclk(aclk),
      .aresetn(aresetn),
      .amount(misses),
      .line(missed_events)
  );

  // ---- The event's words

  localparam [3:0] BOTH_WORDS = TRACE_PAYLOAD_WORDS < 2 ? 4'd1 : 4'd2;
  reg [3:0] length;
  reg [255:0] words;
  always @* begin
    {length, words} = {BOTH_WORDS, 256'd0};
    if (ids[INTERRUPT] || ids[EXCEPTION]) begin
      words[63:0] = {group_resume_pc, group_pc};
    end else if (WANTED[CAUSE] && id == CAUSE) begin
      {length, words[5:0]} = {4'd1, group_code};
    end else if (WANTED[FAULT_ADDRESS] && id == FAULT_ADDRESS) begin
      {length, words[XLEN-1:0]} = {XLEN == 32 ? 4'd1 : BOTH_WORDS, group_address};
    end else if (WANTED[MISSED] && id == MISSED) begin
      length = 4'd0;
    end else begin
      words[63:0] = group_words;
    end
  end

  assign trigger = trigger_q;
  assign trace_valid = offers_event || (WANTED[MISSED] && missed_q);
  assign trace_channel = CHANNEL[7:0];
  assign trace_class = CLASS[3:0];
  assign trace_id = {4'd0, id};
  assign trace_length = length;
  assign trace_payload = words[TRACE_PAYLOAD_WORDS*32-1:0];

  // Addresses are cut to 32 bits, and the words to the payload.
  wire unused = &{1'b0, retire_pc, retire_next_pc, words};

endmodule

`resetall
