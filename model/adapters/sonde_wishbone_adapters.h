// Cycle-accurate models of the Wishbone master, stimulus port and monitor, used as those of
// sonde_adapters.h are.
#ifndef SONDE_WISHBONE_ADAPTERS_H
#define SONDE_WISHBONE_ADAPTERS_H

#include "sonde_adapters.h"
#include "sonde_bus_adapters.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- sonde_wishbone_master. Data words beyond the parameter are zero.

struct sonde_wishbone_master_inputs {
    bool aresetn;
    bool s_axi_awvalid, s_axi_wlast, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready;
    bool m_wb_stall, m_wb_ack, m_wb_err;
    uint8_t s_axi_arlen;
    uint64_t s_axi_awaddr, s_axi_araddr;
    uint32_t s_axi_wdata[4], m_wb_dat_r[4];
};

struct sonde_wishbone_master_outputs {
    bool s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rlast, s_axi_rvalid;
    bool m_wb_cyc, m_wb_stb, m_wb_we;
    uint8_t s_axi_bresp, s_axi_rresp, m_wb_cti, m_wb_bte;
    uint16_t m_wb_sel;
    uint64_t m_wb_adr;
    uint32_t s_axi_rdata[4], m_wb_dat_w[4];
};

struct sonde_wishbone_master {
    unsigned data_width, burst_beats, pause, timeout;
    bool pipelined;

    unsigned state, response;
    bool writing, cyc;
    unsigned reads_left;      // beats of the burst that are in no piece yet
    unsigned resting, silent; // cycles
    struct {
        uint64_t address;
        bool final;
        unsigned beats, taken, answered, handed_on;
        uint32_t data[256][4];
    } piece;
};

void sonde_wishbone_master_outputs(const struct sonde_wishbone_master *master,
                                   struct sonde_wishbone_master_outputs *out);
void sonde_wishbone_master_step(struct sonde_wishbone_master *master,
                                const struct sonde_wishbone_master_inputs *in);

// ---- sonde_wishbone_stimulus. Its parameters are those of its two parts.

struct sonde_wishbone_stimulus_inputs {
    bool aresetn, trace_ready, s_wb_cyc, s_wb_stb, s_wb_we;
    uint8_t s_wb_sel;
    uint32_t s_wb_adr, s_wb_dat_w;
};

struct sonde_wishbone_stimulus_outputs {
    bool s_wb_stall, s_wb_ack, s_wb_err;
    uint32_t s_wb_dat_r;
    struct sonde_source_outputs source;
};

struct sonde_wishbone_stimulus {
    struct sonde_wishbone bridge;
    struct sonde_stimulus port;
};

void sonde_wishbone_stimulus_outputs(const struct sonde_wishbone_stimulus *stimulus,
                                     struct sonde_wishbone_stimulus_outputs *out);
void sonde_wishbone_stimulus_step(struct sonde_wishbone_stimulus *stimulus,
                                  const struct sonde_wishbone_stimulus_inputs *in);

// ---- sonde_wishbone_watch, which both Wishbone monitors hold

struct sonde_wishbone_bus {
    bool wb_cyc, wb_stb, wb_we, wb_stall, wb_ack, wb_err;
    uint8_t wb_cti;
};

struct sonde_wishbone_news {
    bool begins, stalls, moves, ends, ends_write, aborts;
};

struct sonde_wishbone_watch {
    bool pipelined;

    bool in_burst;
    unsigned open;
    bool is_write[256]; // the oldest first
};

// Gives what happens in this cycle, and steps.
struct sonde_wishbone_news sonde_wishbone_watch_step(struct sonde_wishbone_watch *watch,
                                                     bool aresetn,
                                                     const struct sonde_wishbone_bus *bus);

// ---- sonde_wishbone_monitor

enum sonde_wishbone_monitor_line {
    SONDE_WISHBONE_READS,
    SONDE_WISHBONE_WRITES,
    SONDE_WISHBONE_READ_BYTES,
    SONDE_WISHBONE_WRITE_BYTES,
    SONDE_WISHBONE_READS_OUTSTANDING,
    SONDE_WISHBONE_WRITES_OUTSTANDING,
    SONDE_WISHBONE_READ_ERRORS,
    SONDE_WISHBONE_WRITE_ERRORS,
    SONDE_WISHBONE_STALLS,
    SONDE_WISHBONE_ABORTS,
    SONDE_WISHBONE_BUSY,
    SONDE_WISHBONE_LINES
};

struct sonde_wishbone_monitor_inputs {
    bool aresetn;
    struct sonde_wishbone_bus bus;
    uint32_t wb_sel[4];
};

struct sonde_wishbone_monitor_outputs {
    uint8_t line[SONDE_WISHBONE_LINES];
};

struct sonde_wishbone_monitor {
    unsigned data_width, max_outstanding, inc_width;
    struct sonde_wishbone_watch watch; // has the parameter `pipelined`

    unsigned sum[SONDE_WISHBONE_LINES];
};

void sonde_wishbone_monitor_outputs(const struct sonde_wishbone_monitor *monitor,
                                    struct sonde_wishbone_monitor_outputs *out);
void sonde_wishbone_monitor_step(struct sonde_wishbone_monitor *monitor,
                                 const struct sonde_wishbone_monitor_inputs *in);

#ifdef __cplusplus
}
#endif
#endif
