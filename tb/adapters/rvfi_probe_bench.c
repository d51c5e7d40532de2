// The RVFI probe in lockstep. Instructions come from a table that says what each one is, so the
// check decodes nothing.
#include "adapter_signals.h"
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

enum { LOAD = 1, STORE = 2, BRANCH = 4, CALL = 8, RETURN = 16, CALL_ON_RV32 = 32 };

// The encodings are the GNU assembler's. The bits of `free` may have any value.
static const struct instruction {
    uint32_t bits, free;
    unsigned bytes, is;
} instructions[] = {
    {0x00000093, 0xFFFF8000, 4, 0},            // addi ra, any, any
    {0x00008033, 0x01F00F80, 4, 0},            // add any, ra, any
    {0x00000097, 0xFFFFF000, 4, 0},            // auipc ra, any
    {0x00002003, 0xFFFF8F80, 4, LOAD},         // lw
    {0x00002023, 0xFFFF8F80, 4, STORE},        // sw
    {0x0000202F, 0x01FF8F80, 4, LOAD | STORE}, // amoadd.w
    {0x00000063, 0xFFFF9F80, 4, BRANCH},       // beq, bne
    {0x00004063, 0xFFFFBF80, 4, BRANCH},       // blt, bge, bltu, bgeu
    {0x000000EF, 0xFFFFF000, 4, CALL},         // jal ra
    {0x000002EF, 0xFFFFF000, 4, CALL},         // jal t0
    {0x0000006F, 0xFFFFFD00, 4, 0},            // jal to an even register
    {0x000001EF, 0xFFFFF000, 4, 0},            // jal gp
    {0x000000E7, 0xFFFF8000, 4, CALL},         // jalr ra, any
    {0x000082E7, 0xFFF00000, 4, CALL},         // jalr t0, ra: a coroutine swap
    {0x00008067, 0xFFF00000, 4, RETURN},       // ret
    {0x00028067, 0xFFF00000, 4, RETURN},       // jr t0
    {0x00030067, 0xFFF00000, 4, 0},            // jr t1: a tail call
    {0x30200073, 0, 4, 0},                     // mret
    {0x4000, 0x1FFC, 2, LOAD},                 // c.lw
    {0xC000, 0x1FFC, 2, STORE},                // c.sw
    {0xC002, 0x1FFC, 2, STORE},                // c.swsp
    {0xC001, 0x3FFC, 2, BRANCH},               // c.beqz, c.bnez
    {0xA001, 0x1FFC, 2, 0},                    // c.j
    {0x2081, 0x1F7C, 2, CALL_ON_RV32},         // c.jal, which is c.addiw on RV64
    {0x9082, 0x0F00, 2, CALL},                 // c.jalr an odd register
    {0x9302, 0, 2, CALL},                      // c.jalr t1
    {0x8082, 0, 2, RETURN},                    // c.jr ra
    {0x8282, 0, 2, RETURN},                    // c.jr t0
    {0x8302, 0, 2, 0},                         // c.jr t1
    {0x8086, 0x1078, 2, 0},                    // c.mv ra, c.add ra
    {0x9002, 0, 2, 0},                         // c.ebreak
    {0x0082, 0x107C, 2, 0},                    // c.slli ra
};

static uint64_t random_bits(unsigned bits) {
    return tb_random() >> (64 - bits);
}

static uint8_t random_mask(void) {
    return (uint8_t)(1U << tb_below(model.xlen / 8) | (tb_chance(1, 2) ? 0 : tb_below(16)));
}

// Chooses this cycle's inputs, and returns what the probe must show in the next.
static struct sonde_rvfi_probe_outputs choose(void) {
    const struct instruction *insn =
        &instructions[tb_below(sizeof instructions / sizeof *instructions)];
    bool jumps = tb_chance(1, 2);
    uint64_t pc = (tb_chance(1, 16) ? UINT64_MAX : tb_random()) >> (64 - model.xlen) & ~1ULL;
    uint64_t next = (pc + insn->bytes) << (64 - model.xlen) >> (64 - model.xlen);
    in = (struct sonde_rvfi_probe_inputs){
        .aresetn = !tb_chance(1, 100),
        .trace_ready = tb_chance(3, 4),
        .rvfi_valid = tb_chance(3, 4),
        .rvfi_trap = tb_chance(1, 16),
        .rvfi_insn = insn->bits | ((uint32_t)tb_random() & insn->free),
        .rvfi_pc_rdata = pc,
        .rvfi_pc_wdata = jumps ? next ^ 1ULL << tb_between(1, model.xlen - 1) : next,
        .rvfi_mem_rmask = insn->is & LOAD ? random_mask() : 0,
        .rvfi_mem_wmask = insn->is & STORE ? random_mask() : 0,
    };

    if (!in.aresetn || !in.rvfi_valid)
        return (struct sonde_rvfi_probe_outputs){0};
    if (in.rvfi_trap)
        return (struct sonde_rvfi_probe_outputs){
            .line[SONDE_RVFI_TRAPS] = 1,
            .source = {true, .trace_id = 2, .trace_payload = {(uint32_t)pc, in.rvfi_insn}}};
    bool calls = insn->is & CALL || (insn->is & CALL_ON_RV32 && model.xlen == 32);
    bool branches = insn->is & BRANCH;
    return (struct sonde_rvfi_probe_outputs){
        .line = {1, !!(insn->is & LOAD), !!(insn->is & STORE), branches, branches && jumps},
        .source = {calls || insn->is & RETURN, .trace_id = !calls,
                   .trace_payload = {(uint32_t)in.rvfi_pc_wdata, (uint32_t)pc}}};
}

static void check_outputs(const struct sonde_rvfi_probe_outputs *wanted) {
    for (unsigned line = 0; line < SONDE_RVFI_LINES; line++)
        CHECK_EQ(out.line[line], wanted->line[line]);
    CHECK_EQ(out.source.trace_valid, wanted->source.trace_valid);
    if (!out.source.trace_valid)
        return;
    CHECK_EQ(out.source.trace_channel, tb_parameter("CHANNEL"));
    CHECK_EQ(out.source.trace_class, tb_parameter("CLASS"));
    CHECK_EQ(out.source.trace_id, wanted->source.trace_id);
    CHECK_EQ(out.source.trace_length, model.trace_payload_words > 1 ? 2 : 1);
    for (unsigned word = 0; word < out.source.trace_length; word++)
        CHECK_EQ(out.source.trace_payload[word], wanted->source.trace_payload[word]);
}

TB_SCENARIO(each_instruction_gives_its_lines_and_event, .verilator = TB_EVERY, .icarus = TB_EVERY) {
    struct sonde_rvfi_probe_outputs wanted = {0};
    for (uint64_t n = tb_scaled(200000); n > 0; n--) {
        struct sonde_rvfi_probe_outputs next = choose();
        next.line[SONDE_RVFI_MISSED_EVENTS] =
            in.aresetn && wanted.source.trace_valid && !in.trace_ready;
        tb_wait(1);
        check_outputs(&wanted);
        wanted = next;
    }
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
