// Cycle-accurate models of the APB and Wishbone adapters, used as those of sonde_adapters.h are.
#ifndef SONDE_BUS_ADAPTERS_H
#define SONDE_BUS_ADAPTERS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- sonde_axil_access, which both adapters hold

struct sonde_axil_inputs {
    bool awready, wready, bvalid, arready, rvalid;
    uint8_t bresp, rresp;
    uint32_t rdata;
};

struct sonde_axil_outputs {
    bool awvalid, wvalid, bready, arvalid, rready;
    uint8_t awprot, arprot, wstrb;
    uint32_t awaddr, araddr, wdata;
};

struct sonde_axil_access {
    bool busy, okay, error, awvalid, wvalid, arvalid;
    uint8_t prot, wstrb;
    uint32_t address, data;
};

// ---- sonde_apb

struct sonde_apb_inputs {
    bool aresetn, s_apb_psel, s_apb_penable, s_apb_pwrite;
    uint8_t s_apb_pprot, s_apb_pstrb;
    uint32_t s_apb_paddr, s_apb_pwdata;
    struct sonde_axil_inputs m_axil;
};

struct sonde_apb_outputs {
    bool s_apb_pready, s_apb_pslverr;
    uint32_t s_apb_prdata;
    struct sonde_axil_outputs m_axil;
};

struct sonde_apb {
    struct sonde_axil_access access;
};

void sonde_apb_outputs(const struct sonde_apb *apb, struct sonde_apb_outputs *out);
void sonde_apb_step(struct sonde_apb *apb, const struct sonde_apb_inputs *in);

// ---- sonde_wishbone

struct sonde_wishbone_inputs {
    bool aresetn, s_wb_cyc, s_wb_stb, s_wb_we;
    uint8_t s_wb_sel;
    uint32_t s_wb_adr, s_wb_dat_w;
    struct sonde_axil_inputs m_axil;
};

struct sonde_wishbone_outputs {
    bool s_wb_stall, s_wb_ack, s_wb_err;
    uint32_t s_wb_dat_r;
    struct sonde_axil_outputs m_axil;
};

struct sonde_wishbone {
    bool classic;

    struct sonde_axil_access access;
    bool abandoned, strobe_was_stalled;
};

void sonde_wishbone_outputs(const struct sonde_wishbone *wishbone,
                            struct sonde_wishbone_outputs *out);
void sonde_wishbone_step(struct sonde_wishbone *wishbone, const struct sonde_wishbone_inputs *in);

#ifdef __cplusplus
}
#endif
#endif
