#include "device.h"

#include <string.h>

enum { OKAY = 0, SLVERR = 2, DECERR = 3 };

static uint8_t *find(const struct guest_memory *memory, uint64_t address, size_t bytes) {
    for (unsigned i = 0; i < GUEST_RANGES; i++) {
        const struct guest_range *range = &memory->range[i];
        uint64_t offset = address - range->address;
        if (offset < range->bytes && bytes <= range->bytes - offset)
            return range->memory + offset;
    }
    return NULL;
}

static uint8_t store(struct guest_memory *memory, const struct write_burst *burst) {
    uint8_t *to = find(memory, burst->address, burst->bytes);
    if (!to)
        return DECERR;
    if (memory->writes_to_fail) {
        memory->writes_to_fail--;
        return SLVERR;
    }
    memcpy(to, burst->data, burst->bytes);
    memory->writes++;
    return OKAY;
}

// Sonde sets all strobes, and its ID is always 0.
static void step_writes(struct guest_memory *memory, struct sonde_inputs *in,
                        const struct sonde_outputs *out) {
    if (out->m_axi_awvalid)
        memory->burst[memory->addressed++ % WRITE_BURSTS].address = out->m_axi_awaddr;
    if (out->m_axi_wvalid) {
        struct write_burst *burst = &memory->burst[memory->filled % WRITE_BURSTS];
        memcpy(burst->data + burst->bytes, out->m_axi_wdata, memory->beat_bytes);
        burst->bytes += memory->beat_bytes;
        memory->filled += out->m_axi_wlast;
    }
    in->m_axi_awready = in->m_axi_wready = true;
    in->m_axi_bvalid &= !out->m_axi_bready;
    if (!in->m_axi_bvalid && memory->answered < memory->addressed &&
        memory->answered < memory->filled) {
        struct write_burst *burst = &memory->burst[memory->answered++ % WRITE_BURSTS];
        in->m_axi_bvalid = true;
        in->m_axi_bresp = store(memory, burst);
        burst->bytes = 0;
    }
}

static void step_reads(struct guest_memory *memory, struct sonde_inputs *in,
                       const struct sonde_outputs *out) {
    if (in->m_axi_rvalid && out->m_axi_rready) {
        memory->read_address += memory->beat_bytes;
        memory->read_beats--;
    }
    if (in->m_axi_arready && out->m_axi_arvalid) {
        memory->read_address = out->m_axi_araddr;
        memory->read_beats = out->m_axi_arlen + 1U;
    }
    in->m_axi_rvalid = memory->read_beats != 0;
    in->m_axi_arready = !in->m_axi_rvalid;
    if (!in->m_axi_rvalid)
        return;
    const uint8_t *from = find(memory, memory->read_address, memory->beat_bytes);
    in->m_axi_rlast = memory->read_beats == 1;
    in->m_axi_rresp = from ? OKAY : DECERR;
    if (from)
        memcpy(in->m_axi_rdata, from, memory->beat_bytes);
}

void guest_memory_step(struct guest_memory *memory, struct sonde_inputs *in,
                       const struct sonde_outputs *out) {
    step_writes(memory, in, out);
    step_reads(memory, in, out);
}
