// Cycle-accurate models of the stimulus port, the AXI4 monitor, the call trace, the RVFI probe and
// the PC sampler.
//
// Zero a state struct and set its parameters, which come first in it. Then call `outputs` for what
// the adapter drives in this cycle and `step` for the edge that ends it. Fields are named as in the
// RTL, and outputs mean nothing until one step with aresetn low.
#ifndef SONDE_ADAPTERS_H
#define SONDE_ADAPTERS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// What an adapter offers to a trace source. Payload words beyond the parameter are zero.
struct sonde_source_outputs {
    bool trace_valid;
    uint8_t trace_channel, trace_class, trace_id, trace_length;
    uint32_t trace_payload[8];
};

// ---- sonde_amount_line: the state is the line's value times its unit, plus a remainder

// What one count on the line stands for.
unsigned sonde_amount_line_unit(unsigned inc_width, unsigned largest);
void sonde_amount_line_step(unsigned *sum, unsigned unit, unsigned amount);

// ---- sonde_stimulus

struct sonde_stimulus_inputs {
    bool aresetn, trace_ready;
    bool s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready;
    uint8_t s_axil_wstrb;
    uint32_t s_axil_awaddr, s_axil_wdata, s_axil_araddr;
};

struct sonde_stimulus_outputs {
    bool s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
    uint8_t s_axil_bresp, s_axil_rresp;
    uint32_t s_axil_rdata;
    struct sonde_source_outputs source;
};

struct sonde_stimulus {
    unsigned trace_payload_words, stack_words, timeout;

    unsigned state, pops_left, waited;
    bool refused, rvalid;
    struct sonde_source_outputs event;
    uint32_t stack[256]; // the oldest word first
    unsigned staged;
    uint32_t given_up, stood_in; // events, and the stand-ins that Sonde has taken for them
    uint32_t rdata;
    bool read_allowed;
};

void sonde_stimulus_outputs(const struct sonde_stimulus *port, struct sonde_stimulus_outputs *out);
void sonde_stimulus_step(struct sonde_stimulus *port, const struct sonde_stimulus_inputs *in);

// ---- sonde_axi_monitor

enum sonde_axi_monitor_line {
    SONDE_AXI_READS,
    SONDE_AXI_WRITES,
    SONDE_AXI_READ_BYTES,
    SONDE_AXI_WRITE_BYTES,
    SONDE_AXI_READS_OUTSTANDING,
    SONDE_AXI_WRITES_OUTSTANDING,
    SONDE_AXI_READ_ERRORS,
    SONDE_AXI_WRITE_ERRORS,
    SONDE_AXI_AR_STALLS,
    SONDE_AXI_R_STALLS,
    SONDE_AXI_AW_STALLS,
    SONDE_AXI_W_STALLS,
    SONDE_AXI_B_STALLS,
    SONDE_AXI_LINES
};

struct sonde_axi_monitor_inputs {
    bool aresetn;
    bool axi_awvalid, axi_awready, axi_wvalid, axi_wready, axi_bvalid, axi_bready;
    bool axi_arvalid, axi_arready, axi_rvalid, axi_rready, axi_rlast;
    uint8_t axi_bresp, axi_rresp, axi_arlen, axi_arsize;
    uint32_t axi_wstrb[4];
};

struct sonde_axi_monitor_outputs {
    uint8_t line[SONDE_AXI_LINES];
};

struct sonde_axi_monitor {
    unsigned data_width, max_outstanding, inc_width;

    unsigned open_reads, open_writes, backlog;
    unsigned sum[SONDE_AXI_LINES];
};

void sonde_axi_monitor_outputs(const struct sonde_axi_monitor *monitor,
                               struct sonde_axi_monitor_outputs *out);
void sonde_axi_monitor_step(struct sonde_axi_monitor *monitor,
                            const struct sonde_axi_monitor_inputs *in);

// ---- sonde_call_trace

// The ports `retire_*` and `cause_*`.
struct sonde_retirement {
    bool valid, trap, interrupt;
    uint32_t insn;
    uint64_t pc, next_pc;
};

struct sonde_trap_cause {
    bool valid;
    uint8_t code;
    uint64_t address;
};

struct sonde_call_trace_inputs {
    bool aresetn, trace_ready;
    struct sonde_retirement retire;
    struct sonde_trap_cause cause;
};

struct sonde_call_trace_outputs {
    bool trigger;
    uint8_t missed_events;
    struct sonde_source_outputs source;
};

struct sonde_call_event {
    uint8_t id, length;
    uint32_t word[2];
};

// The events of one cycle that have not gone out yet.
struct sonde_call_group {
    unsigned count;
    struct sonde_call_event event[6];
    bool triggers;
};

struct sonde_call_trace {
    unsigned xlen, trace_payload_words, channel, event_class, events;
    bool has_next_pc, has_cause;
    uint32_t quiet_causes, custom_trap_return;

    struct sonde_call_trace_inputs held;
    bool after_trap, last_was_jump, just_missed, owes_missed, trigger;
    uint32_t resume_pc, last_target;
    unsigned groups;
    struct sonde_call_group group[2];
};

void sonde_call_trace_outputs(const struct sonde_call_trace *trace,
                              struct sonde_call_trace_outputs *out);
void sonde_call_trace_step(struct sonde_call_trace *trace,
                           const struct sonde_call_trace_inputs *in);

// ---- sonde_rvfi_probe

enum sonde_rvfi_probe_line {
    SONDE_RVFI_INSTRUCTIONS,
    SONDE_RVFI_LOADS,
    SONDE_RVFI_STORES,
    SONDE_RVFI_BRANCHES,
    SONDE_RVFI_TAKEN_BRANCHES,
    SONDE_RVFI_TRAPS,
    SONDE_RVFI_MISSED_EVENTS,
    SONDE_RVFI_LINES
};

enum sonde_rvfi_probe_id { SONDE_RVFI_CALL, SONDE_RVFI_RETURN, SONDE_RVFI_TRAP };

struct sonde_rvfi_probe_inputs {
    bool aresetn, trace_ready, rvfi_valid, rvfi_trap;
    uint8_t rvfi_mem_rmask, rvfi_mem_wmask;
    uint32_t rvfi_insn;
    uint64_t rvfi_pc_rdata, rvfi_pc_wdata;
};

struct sonde_rvfi_probe_outputs {
    uint8_t line[SONDE_RVFI_LINES];
    struct sonde_source_outputs source;
};

struct sonde_rvfi_probe {
    unsigned xlen, trace_payload_words, channel, event_class;
    unsigned events; // or 0 for the default

    uint8_t line[SONDE_RVFI_LINES];
    bool has_retired;
    uint32_t expected_pc;
    struct sonde_call_trace calls;
};

void sonde_rvfi_probe_outputs(const struct sonde_rvfi_probe *probe,
                              struct sonde_rvfi_probe_outputs *out);
void sonde_rvfi_probe_step(struct sonde_rvfi_probe *probe,
                           const struct sonde_rvfi_probe_inputs *in);

// ---- sonde_pc_sampler

struct sonde_pc_sampler_inputs {
    bool aresetn, trace_ready, retire_valid;
    uint16_t lines;
    uint32_t retire_pc;
    bool s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready;
    uint8_t s_axil_awaddr, s_axil_wstrb, s_axil_araddr;
    uint32_t s_axil_wdata;
};

struct sonde_pc_sampler_outputs {
    bool s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
    uint8_t s_axil_bresp, s_axil_rresp;
    uint32_t s_axil_rdata;
    struct sonde_source_outputs source;
};

struct sonde_pc_sampler {
    unsigned lines, period_bits, channel, event_class;

    bool takes_write, bvalid, rvalid;
    uint8_t bresp, rresp;
    uint32_t rdata;

    bool enabled, series, restart;
    uint32_t event, period;
    uint32_t random, left; // occurrences until the next sample falls due

    unsigned waiting; // samples that are due
    bool sample, stalled, settings_due;
    uint32_t pc, samples, missed;
};

void sonde_pc_sampler_outputs(const struct sonde_pc_sampler *sampler,
                              struct sonde_pc_sampler_outputs *out);
void sonde_pc_sampler_step(struct sonde_pc_sampler *sampler,
                           const struct sonde_pc_sampler_inputs *in);

#ifdef __cplusplus
}
#endif
#endif
