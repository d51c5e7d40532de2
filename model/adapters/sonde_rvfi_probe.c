// Model of rtl/adapters/sonde_rvfi_probe.v.
#include "sonde_adapters.h"

#include <string.h>

enum { LOAD = 0x03, LOAD_FP = 0x07, AMO = 0x2F, BRANCH = 0x63, SYSTEM = 0x73 };
enum { CUSTOM_0 = 0x0B, CUSTOM_1 = 0x2B, CUSTOM_2 = 0x5B, CUSTOM_3 = 0x7B };
enum { STORE_CONDITIONAL = 3, DEFAULT_EVENTS = 7 };

static bool can_load(uint32_t insn, bool writes) {
    unsigned funct3 = insn >> 13 & 7;
    bool plain_compressed_load = funct3 >= 1 && funct3 <= 3;
    if ((insn & 3) == 0)
        return plain_compressed_load || (insn & 0xF800) == 0x8000; // c.lbu, c.lhu, c.lh
    if ((insn & 3) == 2) // cm.pop and its returning forms, unless this is c.fsdsp
        return plain_compressed_load || ((insn & 0xF800) == 0xB800 && insn & 0x600 && !writes);
    switch (insn & 0x7F) {
    case LOAD:
    case LOAD_FP:
    case CUSTOM_0:
    case CUSTOM_1:
    case CUSTOM_2:
    case CUSTOM_3:
        return true;
    case AMO:
        return insn >> 27 != STORE_CONDITIONAL;
    case SYSTEM:
        return (insn & 0xF2007000) == 0x60004000; // hlv
    default:
        return false;
    }
}

static void count_instruction(struct sonde_rvfi_probe *probe,
                              const struct sonde_rvfi_probe_inputs *in) {
    uint32_t insn = in->rvfi_insn;
    bool branches = (insn & 0x7F) == BRANCH || (insn & 0xC003) == 0xC001;
    unsigned bytes = (insn & 3) == 3 ? 4 : 2;
    uint64_t next_in_line = (in->rvfi_pc_rdata + bytes) & UINT64_MAX >> (64 - probe->xlen);
    probe->line[SONDE_RVFI_INSTRUCTIONS] = 1;
    probe->line[SONDE_RVFI_LOADS] = in->rvfi_mem_rmask != 0 && can_load(insn, in->rvfi_mem_wmask);
    probe->line[SONDE_RVFI_STORES] = in->rvfi_mem_wmask != 0;
    probe->line[SONDE_RVFI_BRANCHES] = branches;
    probe->line[SONDE_RVFI_TAKEN_BRANCHES] = branches && in->rvfi_pc_wdata != next_in_line;
}

static void step_calls(struct sonde_rvfi_probe *probe, const struct sonde_rvfi_probe_inputs *in) {
    struct sonde_call_trace *calls = &probe->calls;
    calls->xlen = probe->xlen;
    calls->trace_payload_words = probe->trace_payload_words;
    calls->channel = probe->channel;
    calls->event_class = probe->event_class;
    calls->events = probe->events ? probe->events : DEFAULT_EVENTS;
    calls->has_next_pc = true;

    bool interrupt = probe->has_retired && (uint32_t)in->rvfi_pc_rdata != probe->expected_pc;
    sonde_call_trace_step(calls, &(struct sonde_call_trace_inputs){
                                     .aresetn = in->aresetn,
                                     .trace_ready = in->trace_ready,
                                     .retire = {.valid = in->rvfi_valid,
                                                .trap = in->rvfi_trap,
                                                .interrupt = interrupt,
                                                .insn = in->rvfi_insn,
                                                .pc = in->rvfi_pc_rdata,
                                                .next_pc = in->rvfi_pc_wdata},
                                 });
    probe->has_retired = in->aresetn && (probe->has_retired || in->rvfi_valid);
    if (in->rvfi_valid)
        probe->expected_pc = (uint32_t)in->rvfi_pc_wdata;
}

void sonde_rvfi_probe_outputs(const struct sonde_rvfi_probe *probe,
                              struct sonde_rvfi_probe_outputs *out) {
    struct sonde_call_trace_outputs calls;
    sonde_call_trace_outputs(&probe->calls, &calls);
    memcpy(out->line, probe->line, sizeof out->line);
    out->line[SONDE_RVFI_MISSED_EVENTS] = calls.missed_events;
    out->source = calls.source;
}

void sonde_rvfi_probe_step(struct sonde_rvfi_probe *probe,
                           const struct sonde_rvfi_probe_inputs *in) {
    step_calls(probe, in);
    memset(probe->line, 0, sizeof probe->line);
    if (!in->aresetn || !in->rvfi_valid)
        return;
    if (in->rvfi_trap)
        probe->line[SONDE_RVFI_TRAPS] = 1;
    else
        count_instruction(probe, in);
}
