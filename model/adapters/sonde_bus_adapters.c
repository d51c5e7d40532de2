#include "sonde_bus_adapters.h"

struct request {
    bool valid, write;
    uint8_t prot, wstrb;
    uint32_t address, wdata;
};

static struct sonde_axil_outputs access_outputs(const struct sonde_axil_access *access) {
    return (struct sonde_axil_outputs){
        .awvalid = access->awvalid,
        .awaddr = access->address,
        .awprot = access->prot,
        .wvalid = access->wvalid,
        .wdata = access->data,
        .wstrb = access->wstrb,
        .bready = true,
        .arvalid = access->arvalid,
        .araddr = access->address,
        .arprot = access->prot,
        .rready = true,
    };
}

static void access_step(struct sonde_axil_access *access, bool aresetn,
                        const struct request *request, const struct sonde_axil_inputs *bus) {
    if (!aresetn || access->okay || access->error) {
        *access = (struct sonde_axil_access){0};
    } else if (access->busy) {
        access->awvalid &= !bus->awready;
        access->wvalid &= !bus->wready;
        access->arvalid &= !bus->arready;
        if (bus->bvalid || bus->rvalid) {
            access->error = (bus->bvalid ? bus->bresp : bus->rresp) != 0;
            access->okay = !access->error;
        }
        if (bus->rvalid)
            access->data = bus->rdata;
    } else if (request->valid) {
        *access = (struct sonde_axil_access){
            .busy = true,
            .awvalid = request->write,
            .wvalid = request->write,
            .arvalid = !request->write,
            .prot = request->prot,
            .wstrb = request->wstrb,
            .address = request->address,
            .data = request->wdata,
        };
    }
}

void sonde_apb_outputs(const struct sonde_apb *apb, struct sonde_apb_outputs *out) {
    out->s_apb_pready = apb->access.okay || apb->access.error;
    out->s_apb_pslverr = apb->access.error;
    out->s_apb_prdata = apb->access.data;
    out->m_axil = access_outputs(&apb->access);
}

void sonde_apb_step(struct sonde_apb *apb, const struct sonde_apb_inputs *in) {
    const struct request request = {
        .valid = in->s_apb_psel && in->s_apb_penable,
        .write = in->s_apb_pwrite,
        .prot = in->s_apb_pprot,
        .wstrb = in->s_apb_pstrb,
        .address = in->s_apb_paddr,
        .wdata = in->s_apb_pwdata,
    };
    access_step(&apb->access, in->aresetn, &request, &in->m_axil);
}

void sonde_wishbone_outputs(const struct sonde_wishbone *wishbone,
                            struct sonde_wishbone_outputs *out) {
    out->s_wb_stall = wishbone->access.busy;
    out->s_wb_ack = wishbone->access.okay && !wishbone->abandoned;
    out->s_wb_err = wishbone->access.error && !wishbone->abandoned;
    out->s_wb_dat_r = wishbone->access.data;
    out->m_axil = access_outputs(&wishbone->access);
}

void sonde_wishbone_step(struct sonde_wishbone *wishbone, const struct sonde_wishbone_inputs *in) {
    const struct request request = {
        .valid = in->s_wb_cyc && in->s_wb_stb,
        .write = in->s_wb_we,
        .wstrb = in->s_wb_sel,
        .address = in->s_wb_adr,
        .wdata = in->s_wb_dat_w,
    };
    bool strobe_withdrawn = !in->s_wb_stb && (wishbone->classic || wishbone->strobe_was_stalled);
    if (!wishbone->access.busy)
        wishbone->abandoned = false;
    else if (!in->s_wb_cyc || strobe_withdrawn)
        wishbone->abandoned = true;
    wishbone->strobe_was_stalled = in->s_wb_stb && wishbone->access.busy;
    access_step(&wishbone->access, in->aresetn, &request, &in->m_axil);
}
