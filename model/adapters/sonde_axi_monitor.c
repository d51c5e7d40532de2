// Model of rtl/adapters/sonde_axi_monitor.v, for a port that keeps to MAX_OUTSTANDING.
#include "sonde_adapters.h"

static unsigned unit_of(const struct sonde_axi_monitor *monitor, unsigned line) {
    switch (line) {
    case SONDE_AXI_READ_BYTES:
    case SONDE_AXI_WRITE_BYTES:
        return sonde_amount_line_unit(monitor->inc_width, monitor->data_width / 8);
    case SONDE_AXI_READS_OUTSTANDING:
    case SONDE_AXI_WRITES_OUTSTANDING:
        return sonde_amount_line_unit(monitor->inc_width, monitor->max_outstanding);
    default:
        return 1;
    }
}

void sonde_axi_monitor_outputs(const struct sonde_axi_monitor *monitor,
                               struct sonde_axi_monitor_outputs *out) {
    for (unsigned line = 0; line < SONDE_AXI_LINES; line++)
        out->line[line] = (uint8_t)(monitor->sum[line] / unit_of(monitor, line));
}

void sonde_axi_monitor_step(struct sonde_axi_monitor *monitor,
                            const struct sonde_axi_monitor_inputs *in) {
    bool read_begins = in->axi_arvalid && in->axi_arready;
    bool read_beat = in->axi_rvalid && in->axi_rready;
    bool write_begins = in->axi_awvalid && in->axi_awready;
    bool write_ends = in->axi_bvalid && in->axi_bready;

    // The backlog is the requested bytes that no line has carried yet. A beat's worth leaves a
    // cycle.
    unsigned beat = monitor->data_width / 8;
    unsigned counted_bytes = monitor->backlog < beat ? monitor->backlog : beat;
    unsigned strobes = 0;
    for (unsigned lane = 0; lane < beat; lane++)
        strobes += in->axi_wstrb[lane / 32] >> lane % 32 & 1;

    const unsigned amount[SONDE_AXI_LINES] = {
        [SONDE_AXI_READS] = read_begins,
        [SONDE_AXI_WRITES] = write_begins,
        [SONDE_AXI_READ_BYTES] = counted_bytes,
        [SONDE_AXI_WRITE_BYTES] = in->axi_wvalid && in->axi_wready ? strobes : 0,
        [SONDE_AXI_READS_OUTSTANDING] = monitor->open_reads,
        [SONDE_AXI_WRITES_OUTSTANDING] = monitor->open_writes,
        [SONDE_AXI_READ_ERRORS] = read_beat && in->axi_rresp & 2,
        [SONDE_AXI_WRITE_ERRORS] = write_ends && in->axi_bresp & 2,
        [SONDE_AXI_AR_STALLS] = in->axi_arvalid && !in->axi_arready,
        [SONDE_AXI_R_STALLS] = in->axi_rvalid && !in->axi_rready,
        [SONDE_AXI_AW_STALLS] = in->axi_awvalid && !in->axi_awready,
        [SONDE_AXI_W_STALLS] = in->axi_wvalid && !in->axi_wready,
        [SONDE_AXI_B_STALLS] = in->axi_bvalid && !in->axi_bready,
    };
    for (unsigned line = 0; line < SONDE_AXI_LINES; line++) {
        sonde_amount_line_step(&monitor->sum[line], unit_of(monitor, line), amount[line]);
        if (!in->aresetn)
            monitor->sum[line] = 0;
    }

    monitor->backlog -= counted_bytes;
    if (read_begins)
        monitor->backlog += (in->axi_arlen + 1U) << in->axi_arsize;
    monitor->open_reads += read_begins - (read_beat && in->axi_rlast);
    monitor->open_writes += write_begins - write_ends;
    if (!in->aresetn)
        monitor->backlog = monitor->open_reads = monitor->open_writes = 0;
}
