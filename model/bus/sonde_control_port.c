// sonde_control_port: from AXI4-Lite to the register bus, one access at a time.
#include "sonde_model_bus.h"

enum { ALL_STROBES = 0xF, OKAY = 0, SLVERR = 2 };

void sonde_control_port_outputs(const struct sonde_control_port *port, struct sonde_outputs *out) {
    out->s_axil_awready = out->s_axil_wready = port->s_axil_wready;
    out->s_axil_arready = port->s_axil_arready;
    out->s_axil_bvalid = port->s_axil_bvalid;
    out->s_axil_rvalid = port->s_axil_rvalid;
    out->s_axil_bresp = out->s_axil_rresp = port->error_q ? SLVERR : OKAY;
    out->s_axil_rdata = port->s_axil_rdata;
}

void sonde_control_port_step(struct sonde_control_port *port, const struct sonde_inputs *in,
                             const struct sonde_reg_answer *answer) {
    const struct sonde_control_port q = *port;
    if (!in->aresetn) {
        *port = (struct sonde_control_port){0};
        return;
    }

    // Reads and writes take turns when both wait.
    bool write = in->s_axil_awvalid && in->s_axil_wvalid && !(in->s_axil_arvalid && q.wrote_last_q);
    bool take = !q.busy_q && (write || in->s_axil_arvalid);
    // A write without all its strobes is answered here, and refused unless it has none.
    bool skipped = q.s_axil_wready && !q.request.reg_start;
    bool answered =
        (q.s_axil_bvalid && in->s_axil_bready) || (q.s_axil_rvalid && in->s_axil_rready);

    if (take) {
        port->request.reg_write = port->wrote_last_q = write;
        port->request.reg_addr = (write ? in->s_axil_awaddr : in->s_axil_araddr) / 4;
        port->request.reg_wdata = in->s_axil_wdata;
    }
    port->request.reg_start = take && (!write || in->s_axil_wstrb == ALL_STROBES);
    port->s_axil_wready = take && write;
    port->s_axil_arready = take && !write;
    port->busy_q = take || (q.busy_q && !answered);

    if (!q.s_axil_rvalid && !q.s_axil_bvalid) {
        port->s_axil_rdata = answer->reg_rdata;
        port->error_q = answer->reg_error || (skipped && in->s_axil_wstrb != 0);
    }
    port->s_axil_bvalid = (answer->reg_done && q.request.reg_write) || skipped ||
                          (q.s_axil_bvalid && !in->s_axil_bready);
    port->s_axil_rvalid =
        (answer->reg_done && !q.request.reg_write) || (q.s_axil_rvalid && !in->s_axil_rready);
}
