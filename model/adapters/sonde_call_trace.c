// Model of rtl/adapters/sonde_call_trace.v and sonde_jump_decode.v.
#include "sonde_adapters.h"
#include "sonde_events.h"

#include <string.h>

enum { JALR = 0x67, JAL = 0x6F, ZERO = 0, RA = 1, T0 = 5 };
enum { ILLEGAL_INSTRUCTION = 2, BREAKPOINT = 3, MACHINE_ECALL = 11 };

// A jump in any of its forms, as the JALR that would do the same.
struct jump {
    bool jumps;
    unsigned rd, rs1;
};

static struct jump decode_jump(const struct sonde_retirement *retire, unsigned xlen) {
    uint32_t insn = retire->insn, opcode = insn & 0x7F, rd = insn >> 7 & 31;
    if (opcode == JAL)
        return (struct jump){true, rd, ZERO};
    if (opcode == JALR)
        return (struct jump){true, rd, insn >> 15 & 31};
    if ((insn & 0xE003) == 0xA001) // c.j
        return (struct jump){true, ZERO, ZERO};
    if ((insn & 0xE003) == 0x2001 && xlen == 32) // c.jal
        return (struct jump){true, RA, ZERO};
    if ((insn & 0xE07F) == 0x8002 && rd != ZERO) // c.jr, c.jalr
        return (struct jump){true, insn >> 12 & 1 ? RA : ZERO, rd};
    if ((uint32_t)retire->next_pc == (uint32_t)retire->pc + 2) // what follows could be c.fsdsp
        return (struct jump){0};
    if ((insn & 0xFD03) == 0xBC02) // cm.popret, cm.popretz
        return (struct jump){true, ZERO, RA};
    if ((insn & 0xFC03) == 0xA002) // cm.jt, cm.jalt
        return (struct jump){true, (insn >> 2 & 0xFF) >= 32 ? RA : ZERO, ZERO};
    return (struct jump){0};
}

static bool is_link(unsigned number) {
    return number == RA || number == T0;
}

static bool is_trap_return(const struct sonde_call_trace *trace, uint32_t insn) {
    static const uint32_t standard[] = {0x00200073, 0x10200073, 0x30200073, 0x70200073, 0x7B200073};
    for (unsigned i = 0; i < sizeof standard / sizeof *standard; i++)
        if (insn == standard[i])
            return true;
    return trace->custom_trap_return != 0 && insn == trace->custom_trap_return;
}

static unsigned likely_cause(uint32_t insn) {
    if (insn == 0x00000073)
        return MACHINE_ECALL;
    return insn == 0x00100073 || (insn & 0xFFFF) == 0x9002 ? BREAKPOINT : ILLEGAL_INSTRUCTION;
}

static bool triggers(const struct sonde_call_trace *trace, unsigned cause) {
    return cause >= 32 || !(trace->quiet_causes >> cause & 1);
}

static void add(struct sonde_call_trace *trace, struct sonde_call_group *group, unsigned id,
                unsigned length, uint64_t first, uint64_t second) {
    if (length > trace->trace_payload_words)
        length = trace->trace_payload_words;
    trace->last_was_jump = id == SONDE_CALLS_JUMP;
    trace->last_target = (uint32_t)first;
    if (trace->events >> id & 1)
        group->event[group->count++] = (struct sonde_call_event){
            (uint8_t)id, (uint8_t)length, {(uint32_t)first, length > 1 ? (uint32_t)second : 0}};
}

static void add_instruction(struct sonde_call_trace *trace, struct sonde_call_group *group,
                            const struct sonde_retirement *retire) {
    if (trace->after_trap || retire->interrupt)
        add(trace, group, trace->after_trap ? SONDE_CALLS_EXCEPTION : SONDE_CALLS_INTERRUPT, 2,
            retire->pc, trace->resume_pc);
    trace->after_trap = retire->trap;
    trace->resume_pc = (uint32_t)(retire->trap ? retire->pc : retire->next_pc);
    if (retire->trap) {
        add(trace, group, SONDE_CALLS_TRAP, 2, retire->pc, retire->insn);
        group->triggers = !trace->has_cause && triggers(trace, likely_cause(retire->insn));
        return;
    }

    struct jump jump = decode_jump(retire, trace->xlen);
    bool pushes = is_link(jump.rd), pops = is_link(jump.rs1) && jump.rs1 != jump.rd;
    if (pops)
        add(trace, group, SONDE_CALLS_RETURN, 2, retire->next_pc, retire->pc);
    if (pushes)
        add(trace, group, SONDE_CALLS_CALL, 2, retire->next_pc, retire->pc);
    bool repeats = trace->last_was_jump && trace->last_target == (uint32_t)retire->next_pc;
    if (jump.jumps && !pops && !pushes && !repeats)
        add(trace, group, SONDE_CALLS_JUMP, 2, retire->next_pc, retire->pc);
    if (is_trap_return(trace, retire->insn))
        add(trace, group, SONDE_CALLS_TRAP_RETURN, 2, retire->next_pc, retire->pc);
}

static void add_cause(struct sonde_call_trace *trace, struct sonde_call_group *group,
                      const struct sonde_trap_cause *cause) {
    add(trace, group, SONDE_CALLS_CAUSE, 1, cause->code, 0);
    add(trace, group, SONDE_CALLS_FAULT_ADDRESS, trace->xlen / 32, cause->address,
        cause->address >> 32);
    group->triggers = triggers(trace, cause->code);
}

// Without the next PC, an instruction is known only when its successor retires. A trap and a cause
// are known a cycle late.
static struct sonde_call_trace_inputs look_ahead(struct sonde_call_trace *trace,
                                                 const struct sonde_call_trace_inputs *in) {
    struct sonde_call_trace_inputs known = trace->held;
    known.retire.valid = trace->held.retire.valid && (in->retire.valid || trace->held.retire.trap);
    known.retire.next_pc = in->retire.interrupt ? in->retire.next_pc : in->retire.pc;
    if (in->retire.valid || known.retire.valid)
        trace->held.retire = in->retire;
    trace->held.cause = in->cause;
    return known;
}

void sonde_call_trace_outputs(const struct sonde_call_trace *trace,
                              struct sonde_call_trace_outputs *out) {
    static const struct sonde_call_event missed = {.id = SONDE_CALLS_MISSED};
    const struct sonde_call_event *event = trace->groups > 0 ? trace->group[0].event : &missed;
    *out = (struct sonde_call_trace_outputs){
        .trigger = trace->trigger,
        .missed_events = trace->just_missed,
        .source = {.trace_valid = trace->groups > 0 || trace->owes_missed,
                   .trace_channel = (uint8_t)trace->channel,
                   .trace_class = (uint8_t)trace->event_class,
                   .trace_id = event->id,
                   .trace_length = event->length,
                   .trace_payload = {event->word[0], event->word[1]}},
    };
}

// The first event leaves, whether it was taken or not.
static void drop_first_event(struct sonde_call_trace *trace) {
    struct sonde_call_group *first = &trace->group[0];
    memmove(first->event, first->event + 1, --first->count * sizeof *first->event);
    if (first->count == 0) {
        trace->trigger = first->triggers;
        *first = trace->group[1];
        trace->groups--;
    }
}

void sonde_call_trace_step(struct sonde_call_trace *trace,
                           const struct sonde_call_trace_inputs *in) {
    trace->trigger = false;
    trace->just_missed = in->aresetn && trace->groups > 0 && !in->trace_ready;
    if (!in->aresetn) {
        trace->groups = 0;
        trace->held = (struct sonde_call_trace_inputs){0};
        trace->after_trap = trace->last_was_jump = trace->owes_missed = false;
        trace->resume_pc = SONDE_UNKNOWN_ADDRESS;
        return;
    }
    if (trace->groups > 0)
        drop_first_event(trace);
    else if (in->trace_ready)
        trace->owes_missed = false;

    struct sonde_call_trace_inputs known = trace->has_next_pc ? *in : look_ahead(trace, in);
    struct sonde_call_group group = {0};
    if (known.retire.valid)
        add_instruction(trace, &group, &known.retire);
    if (trace->has_cause && known.cause.valid)
        add_cause(trace, &group, &known.cause);

    if (group.count > 0 && trace->groups < 2) {
        trace->group[trace->groups++] = group;
    } else {
        trace->just_missed |= group.count > 0;
        trace->trigger |= group.triggers;
    }
    if (trace->just_missed && trace->events >> SONDE_CALLS_MISSED & 1)
        trace->owes_missed = true;
}
