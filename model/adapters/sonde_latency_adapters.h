// Cycle-accurate models of the AXI4 and Wishbone latency monitors, used as those of
// sonde_adapters.h are.
#ifndef SONDE_LATENCY_ADAPTERS_H
#define SONDE_LATENCY_ADAPTERS_H

#include "sonde_wishbone_adapters.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- sonde_latency_tracker

// What one channel shows in a cycle.
struct sonde_latency_news {
    bool begins, stalls, ends, aborts;
    bool watched, chosen; // of the request
    uint16_t begin_id, end_id;
};

struct sonde_latency_result {
    bool timed, untimed, hang;
    uint32_t latency;
};

struct sonde_latency_tracker {
    struct sonde_latency_news seen[2]; // one and two cycles ago
    unsigned tracked, untracked;
    struct sonde_latency_transaction {
        uint16_t id;
        bool can_hang, timed;
        uint32_t age;
    } open[64]; // the oldest first
    uint32_t stalled;
    struct sonde_latency_result result;
};

// ---- sonde_latency, which both monitors hold

struct sonde_latency_page_inputs {
    bool s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready;
    uint8_t s_axil_awaddr, s_axil_wstrb, s_axil_araddr;
    uint32_t s_axil_wdata;
};

struct sonde_latency_outputs {
    bool s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid, hang;
    uint8_t s_axil_bresp, s_axil_rresp;
    uint32_t s_axil_rdata;
    uint8_t lines[32];
};

struct sonde_latency_core {
    unsigned addr_width, bins, latency_bits;
    bool has_range;

    bool takes_write, bvalid, rvalid;
    uint8_t bresp, rresp;
    uint32_t rdata;
    uint32_t control, hang_cycles, longest;
    bool hung;
    uint64_t first, last;

    struct sonde_latency_tracker tracker[2];
    bool sorting;
    uint32_t steps, lines;
};

void sonde_latency_outputs(const struct sonde_latency_core *core,
                           struct sonde_latency_outputs *out);

// ---- sonde_axi_latency

struct sonde_axi_latency_inputs {
    bool aresetn;
    bool axi_awvalid, axi_awready, axi_bvalid, axi_bready;
    bool axi_arvalid, axi_arready, axi_rlast, axi_rvalid, axi_rready;
    uint16_t axi_awid, axi_bid, axi_arid, axi_rid;
    uint64_t axi_awaddr, axi_araddr;
    struct sonde_latency_page_inputs page;
};

struct sonde_axi_latency {
    unsigned read_slots, write_slots;
    struct sonde_latency_core core; // has the other parameters, and gives the outputs
};

void sonde_axi_latency_step(struct sonde_axi_latency *monitor,
                            const struct sonde_axi_latency_inputs *in);

// ---- sonde_wishbone_latency

struct sonde_wishbone_latency_inputs {
    bool aresetn;
    struct sonde_wishbone_bus bus;
    uint64_t wb_adr;
    struct sonde_latency_page_inputs page;
};

struct sonde_wishbone_latency {
    unsigned max_outstanding;
    struct sonde_wishbone_watch watch; // has the parameter `pipelined`
    struct sonde_latency_core core;    // has the other parameters, and gives the outputs
};

void sonde_wishbone_latency_step(struct sonde_wishbone_latency *monitor,
                                 const struct sonde_wishbone_latency_inputs *in);

#ifdef __cplusplus
}
#endif
#endif
