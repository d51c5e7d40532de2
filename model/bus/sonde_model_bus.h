// The models of rtl/bus. Their outputs are registers, read straight from these structs, or are
// given by the functions beside them. A payload is loaded only when its valid is set.
#ifndef SONDE_MODEL_BUS_H
#define SONDE_MODEL_BUS_H

#include "sonde_format.h"
#include "sonde_model_common.h"
#include "sonde_regs.h"

enum { SONDE_CLIENT_DMA, SONDE_CLIENT_TRACE, SONDE_CLIENTS, SONDE_PAGE_BITS = 12 };

// The cause of BUS_ERROR for an AXI response. Those of SLVERR and DECERR are the response itself.
static inline uint8_t sonde_fault_of(uint8_t response) {
    return response >= SONDE_FAULT_CAUSE_SLVERR ? response : SONDE_FAULT_CAUSE_NONE;
}

// ---- sonde_control_port

struct sonde_control_port {
    struct sonde_reg_request request;
    uint32_t s_axil_rdata;
    bool s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
    bool busy_q, wrote_last_q, error_q;
};

void sonde_control_port_outputs(const struct sonde_control_port *port, struct sonde_outputs *out);
void sonde_control_port_step(struct sonde_control_port *port, const struct sonde_inputs *in,
                             const struct sonde_reg_answer *answer);

// ---- sonde_shared_regs

// The registers that the master's bursts follow.
struct sonde_bus_settings {
    bool window_enable;
    uint64_t window_first, window_last; // pages
    uint16_t attributes[SONDE_CLIENTS]; // laid out as their registers
    uint32_t run_id;
    bool format_2;
};

struct sonde_shared_regs {
    struct sonde_model_reg_page page;
    struct sonde_bus_settings settings;
    uint64_t fault_addr_q;
    uint32_t irq_enable_q;
    uint8_t cause_q;
    uint8_t origin_q;
    bool compress, keep_notes, lock_q, more_q, irq;
};

struct sonde_shared_regs_inputs {
    bool rst;
    struct sonde_reg_request request;
    uint64_t now;
    uint8_t read_fault, write_fault;
    uint64_t read_fault_addr, write_fault_addr;
    bool write_fault_trace, counter_irq, trace_irq;
    uint8_t fifo_irq;
};

void sonde_shared_regs_step(struct sonde_shared_regs *regs, const struct sonde_model_params *params,
                            const struct sonde_shared_regs_inputs *in);

// ---- sonde_burst

struct sonde_burst {
    unsigned beat_bits, max_beats;
};

// As AxLEN, for a transfer with `more` beats after the one at `addr`.
static inline uint8_t sonde_burst_length(const struct sonde_burst *burst, uint64_t addr,
                                         unsigned more) {
    unsigned beats_before = (addr >> burst->beat_bits) % burst->max_beats;
    unsigned to_boundary = burst->max_beats - 1 - beats_before;
    return (uint8_t)(more < to_boundary ? more : to_boundary);
}

static inline bool sonde_burst_allowed(const struct sonde_bus_settings *settings, uint64_t addr) {
    uint64_t page = addr >> SONDE_PAGE_BITS;
    return settings->window_enable && page >= settings->window_first &&
           page <= settings->window_last;
}

// ---- sonde_bus_read

struct sonde_bus_read {
    struct sonde_burst burst;
    uint64_t m_axi_araddr;
    uint16_t more_q, ar_attributes;
    uint8_t m_axi_arlen;
    uint8_t cause_q, fault;
    bool m_axi_arvalid, busy_q, planning_q, refused_q;
};

struct sonde_read_request {
    bool read_valid;
    uint16_t read_more;
    uint64_t read_addr;
};

// The beat that passes in this cycle, straight from the R channel. Its data is m_axi_rdata.
struct sonde_read_beat {
    bool beat_valid, beat_last;
    uint8_t cause; // of this or an earlier beat of the burst
};

static inline struct sonde_read_beat sonde_bus_read_beat(const struct sonde_bus_read *bus,
                                                         const struct sonde_inputs *in) {
    return (struct sonde_read_beat){
        .beat_valid = in->m_axi_rvalid || bus->refused_q,
        .beat_last = in->m_axi_rlast || bus->refused_q,
        .cause =
            bus->cause_q != SONDE_FAULT_CAUSE_NONE ? bus->cause_q : sonde_fault_of(in->m_axi_rresp),
    };
}

void sonde_bus_read_step(struct sonde_bus_read *bus, const struct sonde_inputs *in,
                         const struct sonde_bus_settings *settings,
                         const struct sonde_read_request *request);

// ---- sonde_bus_answer

// A write burst that waits for its response.
struct sonde_sent_burst {
    uint64_t addr;
    uint8_t length, client, tag;
    bool final, refused;
};

struct sonde_bus_answer {
    unsigned beat_bits, max_outstanding;
    struct sonde_model_fifo bursts;
    unsigned count_q;
    uint8_t response_q;
    bool responded_q, pop_q;
    uint8_t fault; // of the burst at the head of `bursts`
    bool answer_valid[SONDE_CLIENTS], answer_error, answer_final;
    uint8_t answer_tag;
    uint16_t answer_end;
};

// `burst` is NULL while burst_valid is low.
void sonde_bus_answer_step(struct sonde_bus_answer *answer, const struct sonde_inputs *in,
                           const struct sonde_sent_burst *burst, bool swallowing);

// ---- sonde_bus_seal

// A client's beat. Only the trace has packets, and a place for them.
struct sonde_write_request {
    bool write_valid, write_first, write_packet;
    uint8_t write_tag;
    uint16_t write_more;
    uint32_t write_place;
    uint64_t write_addr;
    const uint32_t *write_data;
};

// The running checksums of the structures that can be under way together.
struct sonde_bus_seal {
    unsigned beat_words;
    uint32_t record_sum, packet_sum, sync_sum;
};

// Adds a client's beat to its checksum, and copies it to `sealed`, with the checksum if it is last.
void sonde_bus_seal_beat(struct sonde_bus_seal *seal, const struct sonde_bus_settings *settings,
                         int client, const struct sonde_write_request *beat, uint32_t *sealed);

// ---- sonde_bus_write

struct sonde_write_beat {
    uint32_t data[SONDE_PIN_BEAT_WORDS];
    bool valid, ends_burst;
};

enum sonde_burst_phase { SONDE_NO_NEW_BURST, SONDE_PLANNING, SONDE_PLANNED };

struct sonde_bus_write {
    struct sonde_burst burst;
    bool split_records;
    struct sonde_bus_seal seal;
    struct sonde_bus_answer answer;

    struct sonde_write_beat taken, w; // stages 1 and 2
    bool ends_transfer, in_packet;    // of the latest beat taken

    // The latest burst.
    struct sonde_sent_burst aw;
    enum sonde_burst_phase phase;
    uint16_t more, aw_attributes;
    bool m_axi_awvalid, aw_free;

    // Taking turns.
    uint8_t grant;
    bool accepting; // the granted client's beat may be taken
    bool served;    // it has sent one since it was granted
    bool yield;     // the other client waits, and it is its turn
};

// False if memory is short.
bool sonde_bus_write_init(struct sonde_bus_write *bus, struct sonde_burst burst,
                          unsigned max_outstanding, unsigned longest_record);
void sonde_bus_write_free(struct sonde_bus_write *bus);

// The client whose write_ready is high, or SONDE_NOBODY.
int sonde_bus_write_ready(const struct sonde_bus_write *bus, const struct sonde_inputs *in);
bool sonde_bus_write_settled(const struct sonde_bus_write *bus);
bool sonde_bus_write_idle(const struct sonde_bus_write *bus);
void sonde_bus_write_step(struct sonde_bus_write *bus, const struct sonde_inputs *in,
                          const struct sonde_bus_settings *settings,
                          const struct sonde_write_request requests[SONDE_CLIENTS]);

#endif
