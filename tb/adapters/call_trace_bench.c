// The call trace in lockstep, fed by a core that runs a random program and notes what it did.
#include "adapter_signals.h"
#include "riscv_table.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

// The numbers of docs/events.md.
enum { CALL, RETURN, TRAP, JUMP, INTERRUPT, EXCEPTION, TRAP_RETURN, CAUSE, FAULT_ADDRESS, MISSED };

static struct sonde_call_trace model;
static struct sonde_call_trace_inputs in;
static struct sonde_call_trace_outputs out;

#define INPUT(group, member, bits)                                                                 \
    tb_declare(&(struct tb_signal){.name = #group "_" #member,                                     \
                                   .field = &in.group.member,                                      \
                                   .field_bytes = sizeof in.group.member,                          \
                                   .input = true,                                                  \
                                   .width = (bits)})

static void describe(void) {
    unsigned xlen = tb_parameter("XLEN");
    TB_INPUT(in, aresetn, 1);
    TB_INPUT(in, trace_ready, 1);
    INPUT(retire, valid, 1);
    INPUT(retire, trap, 1);
    INPUT(retire, interrupt, 1);
    INPUT(retire, insn, 32);
    INPUT(retire, pc, xlen);
    INPUT(retire, next_pc, xlen);
    INPUT(cause, valid, 1);
    INPUT(cause, code, 6);
    INPUT(cause, address, xlen);
    TB_OUTPUT(out, trigger, 1);
    TB_OUTPUT(out, missed_events, tb_parameter("INC_WIDTH"));
    declare_source(&out.source);
}

static void start(void) {
    model.xlen = tb_parameter("XLEN");
    model.trace_payload_words = tb_parameter("TRACE_PAYLOAD_WORDS");
    model.channel = tb_parameter("CHANNEL");
    model.event_class = tb_parameter("CLASS");
    model.events = tb_parameter("EVENTS");
    model.has_next_pc = tb_parameter("HAS_NEXT_PC");
    model.has_cause = tb_parameter("HAS_CAUSE");
    model.quiet_causes = tb_parameter("QUIET_CAUSES");
    model.custom_trap_return = tb_parameter("CUSTOM_TRAP_RETURN");
}

// ---- What the core did, and has not seen on the source yet

enum { NOTES = 1024 };
static struct note {
    unsigned id, words;
    uint32_t word[2];
    uint64_t cycle;
    bool triggers;
} notes[NOTES];
static unsigned noted, seen, triggers_wanted, triggers_seen, missed_markers, missed_on_line;
static bool checking, overloaded, trigger_due, gap_unmarked, was_refused;

static void note(unsigned id, unsigned words, uint64_t first, uint64_t second) {
    CHECK(noted - seen < NOTES);
    if (model.events >> id & 1)
        notes[noted++ % NOTES] =
            (struct note){id,
                          words < model.trace_payload_words ? words : model.trace_payload_words,
                          {(uint32_t)first, (uint32_t)second},
                          tb_now(),
                          false};
}

static bool matches(const struct note *wanted) {
    const struct sonde_source_outputs *event = &out.source;
    return event->trace_id == wanted->id && event->trace_length == wanted->words &&
           event->trace_payload[0] == wanted->word[0] &&
           (wanted->words < 2 || event->trace_payload[1] == wanted->word[1]);
}

static void check_event(void) {
    CHECK(out.source.trace_channel == model.channel && out.source.trace_class == model.event_class);
    if (out.source.trace_id == MISSED) {
        CHECK(overloaded && out.source.trace_length == 0);
        missed_markers++;
        gap_unmarked = false;
        return;
    }
    // Overload may lose events, but never invents or reorders one.
    while (overloaded && seen < noted && !matches(&notes[seen % NOTES]))
        seen++;
    const struct note *wanted = &notes[seen % NOTES];
    CHECK_MSG(seen++ < noted && matches(wanted), "event %u is not what the core did",
              out.source.trace_id);
    trigger_due = wanted->triggers;
    if (model.has_next_pc)
        CHECK_RANGE(tb_now() - wanted->cycle, 1, overloaded ? 12 : 7);
}

static void check(const void *rtl) {
    sonde_call_trace_outputs(&model, &out);
    tb_compare(rtl);
    sonde_call_trace_step(&model, &in);
    if (!checking)
        return;
    if (!overloaded) {
        CHECK_EQ(out.missed_events, 0);
        CHECK_EQ(out.trigger, trigger_due);
    }
    CHECK(out.missed_events == 1 || !was_refused);
    was_refused = out.source.trace_valid && out.source.trace_id != MISSED && !in.trace_ready;
    trigger_due = false;
    triggers_seen += out.trigger;
    missed_on_line += out.missed_events;
    gap_unmarked |= out.missed_events != 0;
    if (out.source.trace_valid && in.trace_ready)
        check_event();
}

static void drive(void) {
    in.trace_ready = (checking && !overloaded) || tb_chance(3, 4);
}

const struct tb_bench tb_bench = {.module = "sonde_call_trace",
                                  .clock = "aclk",
                                  .inputs = &in,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check,
                                  .drive = drive};

// ---- The core

static struct {
    uint64_t pc;
    bool trapped;
} core;

static uint64_t random_address(void) {
    return tb_random() >> (64 - model.xlen) & ~1ULL;
}

static void make_noise(void) {
    in.aresetn = true;
    in.retire = (struct sonde_retirement){
        false,           tb_chance(1, 2), tb_chance(1, 2), (uint32_t)tb_random(), random_address(),
        random_address()};
    in.cause = (struct sonde_trap_cause){!model.has_cause && tb_chance(1, 2), (uint8_t)tb_below(64),
                                         random_address()};
}

static void idle(unsigned cycles) {
    for (; cycles > 0; cycles--) {
        make_noise();
        tb_wait(1);
    }
}

// Puts the instruction on the pins, at a handler's address if it is a handler's first.
static void begin_instruction(uint32_t insn, bool interrupt) {
    uint64_t resume = core.pc;
    if (interrupt || core.trapped) {
        core.pc = random_address();
        note(core.trapped ? EXCEPTION : INTERRUPT, 2, core.pc, resume);
    }
    make_noise();
    in.retire = (struct sonde_retirement){true, false,   interrupt,
                                          insn, core.pc, interrupt ? resume : random_address()};
    core.trapped = false;
}

static void retire(struct instruction insn, uint64_t target, bool interrupt) {
    begin_instruction(insn.bits, interrupt);
    if (!(insn.is & (LEAVES_LINE | IS_BRANCH)))
        target = core.pc + insn.bytes;
    if (model.has_next_pc)
        in.retire.next_pc = target;
    static const unsigned ids[][2] = {
        {IS_RETURN, RETURN}, {IS_CALL, CALL}, {IS_JUMP, JUMP}, {IS_TRAP_RETURN, TRAP_RETURN}};
    for (unsigned i = 0; i < 4; i++)
        if (insn.is & ids[i][0])
            note(ids[i][1], 2, target, core.pc);
    core.pc = target;
    tb_wait(1);
}

static void trap(bool interrupt, bool cause_is_late) {
    static const struct {
        uint32_t insn;
        unsigned code;
    } kinds[] = {{0x00000073, 11}, {0x00100073, 3}, {0x9002, 3}, {0x000000EF, 2}, {0, 2}};
    unsigned kind = tb_below(5), code = kinds[kind].code;
    begin_instruction(kinds[kind].insn, interrupt);
    in.retire.trap = core.trapped = true;
    note(TRAP, 2, core.pc, in.retire.insn);
    if (model.has_cause) {
        if (cause_is_late) {
            tb_wait(1);
            idle(tb_below(3));
            make_noise();
        }
        code = tb_below(tb_chance(1, 8) ? 64 : 16);
        in.cause = (struct sonde_trap_cause){true, (uint8_t)code, random_address()};
        note(CAUSE, 1, code, 0);
        note(FAULT_ADDRESS, model.xlen / 32, in.cause.address, in.cause.address >> 32);
    }
    bool triggers = code >= 32 || !(model.quiet_causes >> code & 1);
    notes[(noted - 1) % NOTES].triggers = triggers;
    triggers_wanted += triggers;
    tb_wait(1);
}

static const struct instruction nop = {0x00000013, 4, 0};

static void begin_program(void) {
    idle(1);
    checking = true;
    retire(nop, 0, false);
}

// A pipeline loses cycles on its way to a handler, and in a swap of coroutines. Without the next
// PC, their events come an instruction later, and so does the pause. An overloading core has none.
static void run_program(uint64_t instructions) {
    bool previous_gave_several = false;
    for (; instructions > 0; instructions--) {
        bool interrupt = tb_chance(1, 16), enters_handler = interrupt || core.trapped;
        if (!overloaded && enters_handler)
            idle(3);
        if (tb_chance(1, overloaded ? 4 : 16)) {
            trap(interrupt, !previous_gave_several && tb_chance(1, 2));
            continue;
        }
        struct instruction insn = random_instruction(model.xlen);
        if (model.custom_trap_return && tb_chance(1, 32))
            insn = (struct instruction){model.custom_trap_return, 4, IS_TRAP_RETURN};
        else if (model.custom_trap_return && tb_chance(1, 32))
            insn = (struct instruction){model.custom_trap_return ^ 1U << tb_between(7, 31), 4, 0};
        retire(insn, random_address(), interrupt);
        bool swapped = insn.is & IS_CALL && insn.is & IS_RETURN;
        bool pauses = model.has_next_pc ? swapped : previous_gave_several;
        previous_gave_several = swapped || enters_handler;
        idle(overloaded ? tb_chance(1, 8) : pauses ? 2 : tb_chance(1, 4) ? tb_below(4) : 0);
    }
}

static void end_program(void) {
    idle(3);
    retire(nop, 0, false);
    retire(nop, 0, false);
    idle(40);
    CHECK(!out.source.trace_valid);
}

#define SCENARIO(name) TB_SCENARIO(name, .verilator = TB_EVERY, .icarus = TB_EVERY)

SCENARIO(a_program_gives_just_its_events_and_each_trigger_follows_its_trap) {
    begin_program();
    run_program(tb_scaled(100000));
    end_program();
    CHECK_EQ(seen, noted);
    CHECK(triggers_seen > 0 && triggers_seen == triggers_wanted);
}

SCENARIO(overload_is_marked_and_invents_no_event) {
    overloaded = true;
    begin_program();
    run_program(tb_scaled(60000));
    end_program();
    CHECK(missed_on_line > 0 && triggers_seen > 0);
    if (model.events >> MISSED & 1)
        CHECK(missed_markers > 0 && missed_markers <= missed_on_line && !gap_unmarked);
    else
        CHECK_EQ(missed_markers, 0);
}

SCENARIO(an_idle_loop_gives_one_jump_after_each_interrupt) {
    static const struct instruction jump = {0x6F, 4, IS_JUMP}, silent_jump = {0x6F, 4, IS_BRANCH};
    static const struct instruction mret = {0x30200073, 4, IS_TRAP_RETURN};
    begin_program();
    for (int interrupts = 0; interrupts < 10; interrupts++) {
        for (int laps = 0; laps < 20; laps++) {
            retire(laps == 0 ? jump : silent_jump, 0x100, false);
            retire(nop, 0, false);
            idle(tb_below(3));
        }
        retire(jump, 0x100, true);
        retire(mret, 0x104, false);
    }
    end_program();
    CHECK_EQ(seen, noted);
}

SCENARIO(a_jump_is_left_out_only_if_every_bit_of_its_target_repeats) {
    static const struct instruction jump = {0x6F, 4, IS_JUMP}, silent_jump = {0x6F, 4, IS_BRANCH};
    begin_program();
    uint64_t target = random_address();
    for (uint64_t n = 0; n < 62 + tb_scaled(1000); n++) {
        target ^= 2U << n % 31;
        retire(jump, target, false);
        idle(tb_below(3));
        retire(silent_jump, target, false);
    }
    end_program();
    CHECK_EQ(seen, noted);
}

SCENARIO(a_jump_to_where_another_event_led_is_not_left_out) {
    static const struct instruction jump = {0x6F, 4, IS_JUMP};
    static const struct instruction others[] = {
        {0xEF, 4, IS_CALL}, {0x8067, 4, IS_RETURN}, {0x30200073, 4, IS_TRAP_RETURN}};
    begin_program();
    for (unsigned n = 0; n < 30; n++) {
        uint64_t target = random_address();
        retire(others[n % 3], target, false);
        idle(tb_below(3));
        retire(jump, target, false);
    }
    end_program();
    CHECK_EQ(seen, noted);
}

// Model and RTL must agree on reserved encodings too, and after a reset in any cycle.
SCENARIO(any_input_leaves_nothing_behind_a_reset) {
    for (uint64_t n = tb_scaled(40000); n > 0; n--) {
        make_noise();
        in.retire.valid = tb_chance(3, 4);
        in.retire.trap = tb_chance(1, 8);
        in.cause.valid = tb_chance(1, 8);
        bool resets = tb_chance(1, 50);
        in.aresetn = !resets;
        tb_wait(1);
        for (int i = 0; resets && i < 3; i++) {
            idle(1);
            CHECK(!out.source.trace_valid && !out.trigger && out.missed_events == 0);
        }
    }
}
