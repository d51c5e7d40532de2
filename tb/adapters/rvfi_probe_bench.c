// The RVFI probe in lockstep. Instructions come from a table that says what each one is, so the
// check decodes nothing.
#include "adapter_signals.h"
#include "riscv_table.h"
#include "tb_check.h"
#include "tb_cores.h"
#include "tb_random.h"
#include "tb_scenario.h"

static struct sonde_rvfi_probe model;
static struct sonde_rvfi_probe_inputs in;
static struct sonde_rvfi_probe_outputs out;

static void describe(void) {
    static const char *const names[SONDE_RVFI_LINES] = {
        "instructions", "loads", "stores", "branches", "taken_branches", "traps", "missed_events"};
    unsigned xlen = tb_parameter("XLEN");
    TB_INPUT(in, aresetn, 1);
    TB_INPUT(in, trace_ready, 1);
    TB_INPUT(in, rvfi_valid, 1);
    TB_INPUT(in, rvfi_insn, 32);
    TB_INPUT(in, rvfi_trap, 1);
    TB_INPUT(in, rvfi_pc_rdata, xlen);
    TB_INPUT(in, rvfi_pc_wdata, xlen);
    TB_INPUT(in, rvfi_mem_rmask, xlen / 8);
    TB_INPUT(in, rvfi_mem_wmask, xlen / 8);
    declare_lines(out.line, names, SONDE_RVFI_LINES);
    declare_source(&out.source);
}

static void start(void) {
    model.xlen = tb_parameter("XLEN");
    model.trace_payload_words = tb_parameter("TRACE_PAYLOAD_WORDS");
    model.channel = tb_parameter("CHANNEL");
    model.event_class = tb_parameter("CLASS");
    model.events = tb_parameter("EVENTS");
}

static void check(const void *rtl) {
    sonde_rvfi_probe_outputs(&model, &out);
    tb_compare(rtl);
    sonde_rvfi_probe_step(&model, &in);
}

const struct tb_bench tb_bench = {.module = "sonde_rvfi_probe",
                                  .clock = "aclk",
                                  .inputs = &in,
                                  .expected = &out,
                                  .expected_bytes = sizeof out,
                                  .describe = describe,
                                  .start = start,
                                  .check = check};

enum { CALL, RETURN, TRAP, JUMP, INTERRUPT, EXCEPTION, TRAP_RETURN };

static uint64_t random_bits(unsigned bits) {
    return tb_random() >> (64 - bits);
}

static uint8_t random_mask(void) {
    return (uint8_t)(1U << tb_below(model.xlen / 8) | (tb_chance(1, 2) ? 0 : tb_below(16)));
}

// What the probe must show for one cycle's inputs.
struct wanted {
    uint8_t line[SONDE_RVFI_LINES];
    unsigned events;
    struct event {
        uint32_t id, word[2];
        uint64_t retired;
    } event[6];
};

static void want(struct wanted *wanted, unsigned id, uint64_t first, uint64_t second) {
    if ((model.events ? model.events : 7) >> id & 1)
        wanted->event[wanted->events++] =
            (struct event){id, {(uint32_t)first, (uint32_t)second}, tb_now()};
}

// The latest instruction since reset.
static struct sonde_rvfi_probe_inputs previous;

// Chooses this cycle's inputs. As on Ibex, an instruction that loads nothing may have a read mask.
static struct wanted choose(void) {
    static const struct instruction swap = {0x000280E7, 4, IS_RETURN | IS_CALL}; // jalr ra, t0
    struct instruction insn = tb_chance(1, 4) ? swap : random_instruction(model.xlen);
    bool jumps = insn.is & LEAVES_LINE || (insn.is & IS_BRANCH && tb_chance(1, 2));
    bool interrupted = tb_chance(1, 8);
    uint64_t anywhere = (tb_chance(1, 16) ? UINT64_MAX : tb_random()) >> (64 - model.xlen) & ~1ULL;
    uint64_t pc = interrupted ? anywhere : previous.rvfi_pc_wdata;
    uint64_t next = (pc + insn.bytes) << (64 - model.xlen) >> (64 - model.xlen);
    uint64_t target = insn.is & IS_BRANCH ? next ^ 1ULL << tb_between(1, model.xlen - 1)
                                          : random_bits(model.xlen) & ~1ULL;
    in = (struct sonde_rvfi_probe_inputs){
        .aresetn = !tb_chance(1, 100),
        .trace_ready = tb_chance(3, 4),
        .rvfi_valid = tb_chance(3, 4),
        .rvfi_trap = tb_chance(1, 16),
        .rvfi_insn = insn.bits,
        .rvfi_pc_rdata = pc,
        .rvfi_pc_wdata = jumps ? target : next,
        .rvfi_mem_rmask = insn.is & IS_LOAD || tb_chance(1, 2) ? random_mask() : 0,
        .rvfi_mem_wmask = insn.is & IS_STORE ? random_mask() : 0,
    };

    struct wanted wanted = {0};
    if (!in.aresetn)
        previous = (struct sonde_rvfi_probe_inputs){0};
    if (!in.aresetn || !in.rvfi_valid)
        return wanted;
    if (previous.rvfi_trap)
        want(&wanted, EXCEPTION, pc, previous.rvfi_pc_rdata);
    else if (previous.rvfi_valid && (uint32_t)pc != (uint32_t)previous.rvfi_pc_wdata)
        want(&wanted, INTERRUPT, pc, previous.rvfi_pc_wdata);
    previous = in;
    if (in.rvfi_trap) {
        wanted.line[SONDE_RVFI_TRAPS] = 1;
        want(&wanted, TRAP, pc, insn.bits);
        return wanted;
    }
    wanted.line[SONDE_RVFI_INSTRUCTIONS] = 1;
    wanted.line[SONDE_RVFI_LOADS] = (insn.is & IS_LOAD) != 0;
    wanted.line[SONDE_RVFI_STORES] = (insn.is & IS_STORE) != 0;
    wanted.line[SONDE_RVFI_BRANCHES] = (insn.is & IS_BRANCH) != 0;
    wanted.line[SONDE_RVFI_TAKEN_BRANCHES] = insn.is & IS_BRANCH && jumps;
    static const unsigned ids[][2] = {
        {IS_RETURN, RETURN}, {IS_CALL, CALL}, {IS_JUMP, JUMP}, {IS_TRAP_RETURN, TRAP_RETURN}};
    for (unsigned i = 0; i < 4; i++)
        if (insn.is & ids[i][0])
            want(&wanted, ids[i][1], target, pc);
    return wanted;
}

static void check_outputs(const struct wanted *wanted) {
    for (unsigned line = 0; line < SONDE_RVFI_LINES; line++)
        CHECK_EQ(out.line[line], wanted->line[line]);
    CHECK_EQ(out.source.trace_valid, wanted->events > 0);
    if (!out.source.trace_valid)
        return;
    CHECK_EQ(out.source.trace_channel, tb_parameter("CHANNEL"));
    CHECK_EQ(out.source.trace_class, tb_parameter("CLASS"));
    CHECK_EQ(out.source.trace_id, wanted->event[0].id);
    CHECK_EQ(out.source.trace_length, model.trace_payload_words > 1 ? 2 : 1);
    for (unsigned word = 0; word < out.source.trace_length; word++)
        CHECK_EQ(out.source.trace_payload[word], wanted->event[0].word[word]);
}

// An instruction's events are lost whole if those of two others are still to go out.
TB_SCENARIO(each_instruction_gives_its_lines_and_events, .verilator = TB_EVERY,
            .icarus = TB_EVERY) {
    struct wanted wanted = {0};
    unsigned without_room = 0;
    for (uint64_t n = tb_scaled(200000); n > 0; n--) {
        struct wanted fresh = choose(), next = fresh;
        next.events = 0;
        for (unsigned i = 1; i < wanted.events && in.aresetn; i++)
            next.event[next.events++] = wanted.event[i];
        bool full = next.events > 0 && next.event[0].retired != next.event[next.events - 1].retired;
        for (unsigned i = 0; i < fresh.events && !full; i++)
            next.event[next.events++] = fresh.event[i];
        bool lost = full && fresh.events > 0, refused = wanted.events > 0 && !in.trace_ready;
        next.line[SONDE_RVFI_MISSED_EVENTS] = in.aresetn && (lost || refused);
        without_room += lost;
        tb_wait(1);
        check_outputs(&wanted);
        wanted = next;
    }
    CHECK(without_room > 0);
}

// Cores report reserved encodings too, and model and RTL must agree on those.
TB_SCENARIO(any_word_counts_as_one_instruction, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    for (uint64_t n = 0; n < tb_scaled(100000); n++) {
        choose();
        in.aresetn = in.rvfi_valid = true;
        in.rvfi_trap = false;
        in.rvfi_insn = (uint32_t)random_bits(tb_chance(1, 2) ? 16 : 32);
        tb_wait(1);
        CHECK_EQ(out.line[SONDE_RVFI_INSTRUCTIONS], n > 0);
    }
}
