// sonde_bus_read: one burst for each request, or one failed beat if it is outside the window.
#include "sonde_model_bus.h"

void sonde_bus_read_step(struct sonde_bus_read *bus, const struct sonde_inputs *in,
                         const struct sonde_bus_settings *settings,
                         const struct sonde_read_request *request) {
    bool was_busy = bus->busy_q;
    struct sonde_read_beat beat = sonde_bus_read_beat(bus, in);
    bool ends = beat.beat_valid && beat.beat_last;

    bus->fault = ends ? beat.cause : SONDE_FAULT_CAUSE_NONE;
    if (in->m_axi_rvalid) {
        bus->cause_q = beat.cause;
    }

    bus->m_axi_arvalid = bus->m_axi_arvalid && !in->m_axi_arready;
    bus->refused_q = false;
    if (bus->planning_q) {
        bus->m_axi_arlen = sonde_burst_length(&bus->burst, bus->m_axi_araddr, bus->more_q);
        bus->m_axi_arvalid = sonde_burst_allowed(settings, bus->m_axi_araddr);
        bus->refused_q = !bus->m_axi_arvalid;
        bus->cause_q = bus->refused_q ? SONDE_FAULT_CAUSE_WINDOW : SONDE_FAULT_CAUSE_NONE;
    }

    bus->planning_q = !was_busy && request->read_valid;
    bus->busy_q = bus->planning_q || (was_busy && !ends);
    if (bus->planning_q) {
        bus->m_axi_araddr = request->read_addr;
        bus->more_q = request->read_more;
        bus->ar_attributes = settings->attributes[SONDE_CLIENT_DMA];
    }

    if (!in->aresetn) {
        *bus = (struct sonde_bus_read){.burst = bus->burst};
    }
}
