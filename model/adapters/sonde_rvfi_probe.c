// Model of rtl/adapters/sonde_rvfi_probe.v.
#include "sonde_adapters.h"

enum { BRANCH = 0x63, JALR = 0x67, JAL = 0x6F };

struct decoded {
    bool branches, calls, returns;
    unsigned bytes;
};

static bool is_link(uint32_t number) {
    return number == 1 || number == 5;
}

static struct decoded decode(uint32_t insn, unsigned xlen) {
    uint32_t opcode = insn & 0x7F, quadrant = insn & 3, funct3 = insn >> 13 & 7;
    uint32_t rd = insn >> 7 & 31, rs1 = insn >> 15 & 31;
    bool c_jal = quadrant == 1 && funct3 == 1 && xlen == 32;
    bool c_jump = opcode == 2 && funct3 == 4 && rd != 0;
    return (struct decoded){
        .branches = opcode == BRANCH || (quadrant == 1 && funct3 >= 6),
        .calls = ((opcode == JAL || opcode == JALR) && is_link(rd)) || c_jal ||
                 (c_jump && insn >> 12 & 1),
        .returns = (opcode == JALR && is_link(rs1)) || (c_jump && is_link(rd)),
        .bytes = quadrant == 3 ? 4 : 2,
    };
}

void sonde_rvfi_probe_outputs(const struct sonde_rvfi_probe *probe,
                              struct sonde_rvfi_probe_outputs *out) {
    *out = probe->registered;
    out->source.trace_channel = (uint8_t)probe->channel;
    out->source.trace_class = (uint8_t)probe->event_class;
    out->source.trace_length = probe->trace_payload_words < 2 ? 1 : 2;
    if (probe->trace_payload_words < 2)
        out->source.trace_payload[1] = 0;
}

static struct sonde_source_outputs event(enum sonde_rvfi_probe_id id, uint64_t first,
                                         uint64_t second) {
    return (struct sonde_source_outputs){
        .trace_valid = true,
        .trace_id = id,
        .trace_payload = {(uint32_t)first, (uint32_t)second},
    };
}

void sonde_rvfi_probe_step(struct sonde_rvfi_probe *probe,
                           const struct sonde_rvfi_probe_inputs *in) {
    struct sonde_rvfi_probe_outputs *next = &probe->registered;
    bool missed = next->source.trace_valid && !in->trace_ready;
    *next = (struct sonde_rvfi_probe_outputs){0};
    if (!in->aresetn)
        return;
    next->line[SONDE_RVFI_MISSED_EVENTS] = missed;
    if (!in->rvfi_valid)
        return;
    if (in->rvfi_trap) {
        next->line[SONDE_RVFI_TRAPS] = 1;
        next->source = event(SONDE_RVFI_TRAP, in->rvfi_pc_rdata, in->rvfi_insn);
        return;
    }

    struct decoded insn = decode(in->rvfi_insn, probe->xlen);
    uint64_t next_in_line = (in->rvfi_pc_rdata + insn.bytes) & UINT64_MAX >> (64 - probe->xlen);
    next->line[SONDE_RVFI_INSTRUCTIONS] = 1;
    next->line[SONDE_RVFI_LOADS] = in->rvfi_mem_rmask != 0;
    next->line[SONDE_RVFI_STORES] = in->rvfi_mem_wmask != 0;
    next->line[SONDE_RVFI_BRANCHES] = insn.branches;
    next->line[SONDE_RVFI_TAKEN_BRANCHES] = insn.branches && in->rvfi_pc_wdata != next_in_line;
    if (insn.calls || insn.returns)
        next->source = event(insn.calls ? SONDE_RVFI_CALL : SONDE_RVFI_RETURN, in->rvfi_pc_wdata,
                             in->rvfi_pc_rdata);
}
