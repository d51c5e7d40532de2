// sonde_bus_write: cuts two clients' transfers into bursts, and switches clients between bursts.
#include "sonde_model_bus.h"

bool sonde_bus_write_init(struct sonde_bus_write *bus, struct sonde_burst burst,
                          unsigned max_outstanding) {
    *bus = (struct sonde_bus_write){
        .burst = burst,
        .answer = {.beat_bits = burst.beat_bits, .max_outstanding = max_outstanding}};
    return sonde_model_fifo_init(&bus->answer.bursts, sizeof bus->aw, max_outstanding);
}

void sonde_bus_write_free(struct sonde_bus_write *bus) {
    sonde_model_fifo_free(&bus->answer.bursts);
}

// Whether stage 2 has room for the beat in stage 1.
static bool may_leave(const struct sonde_bus_write *bus) {
    return !bus->skid_valid_q && (!bus->first_q || bus->aw_free_q);
}

static bool switching(const struct sonde_bus_write *bus) {
    return bus->switch_q && bus->last_q;
}

int sonde_bus_write_ready(const struct sonde_bus_write *bus) {
    return (!bus->valid_q || may_leave(bus)) && !switching(bus) ? bus->grant_q : SONDE_NOBODY;
}

bool sonde_bus_write_idle(const struct sonde_bus_write *bus) {
    return !bus->valid_q && !bus->begun_q && bus->answer.count_q == 0;
}

// Stage 1: one beat of the granted client.
static void step_intake(struct sonde_bus_write *bus, bool advance,
                        const struct sonde_write_request requests[SONDE_CLIENTS]) {
    const struct sonde_write_request *granted = &requests[bus->grant_q];
    bool other_waits = requests[!bus->grant_q].write_valid;
    bool switches = switching(bus);
    bool take = advance && !switches && granted->write_valid;

    if (advance) {
        bus->valid_q = take;
    }
    if (take) {
        bus->client_q = bus->grant_q;
        bus->addr_q = granted->write_addr;
        bus->more_q = granted->write_more;
        bus->tag_q = granted->write_tag;
        memcpy(bus->data_q, granted->write_data, sizeof bus->data_q);
        bus->first_q = bus->last_q;
        bus->last_q = sonde_burst_length(&bus->burst, bus->addr_q, bus->more_q) == 0;
    }
    bus->switch_q = !switches && other_waits && (bus->served_q || !granted->write_valid);
    bus->served_q = !switches && (bus->served_q || take);
    bus->grant_q ^= switches;
}

// Stage 2: the AW register.
static void step_address(struct sonde_bus_write *bus, const struct sonde_inputs *in,
                         const struct sonde_bus_settings *settings, bool begin_burst, bool room) {
    bus->m_axi_awvalid = bus->m_axi_awvalid && !in->m_axi_awready;
    bus->aw_free_q = !begin_burst && !bus->m_axi_awvalid && room;
    bus->begun_q = begin_burst;
    if (begin_burst) {
        uint8_t length = sonde_burst_length(&bus->burst, bus->addr_q, bus->more_q);
        bus->m_axi_awvalid = sonde_burst_allowed(settings, bus->addr_q);
        bus->aw_attributes = settings->attributes[bus->client_q];
        bus->aw = (struct sonde_sent_burst){.addr = bus->addr_q,
                                            .length = length,
                                            .client = bus->client_q,
                                            .tag = bus->tag_q,
                                            .final = length == bus->more_q,
                                            .refused = !bus->m_axi_awvalid};
    }
}

// Stage 2: the W register, with a skid buffer behind it.
static void step_data(struct sonde_bus_write *bus, const struct sonde_inputs *in, bool send) {
    if (bus->m_axi_wvalid && !in->m_axi_wready) {
        if (send) {
            memcpy(bus->skid_data_q, bus->data_q, sizeof bus->data_q);
            bus->skid_last_q = bus->last_q;
            bus->skid_valid_q = true;
        }
        return;
    }
    bus->m_axi_wvalid = bus->skid_valid_q || send;
    if (bus->m_axi_wvalid) {
        memcpy(bus->m_axi_wdata, bus->skid_valid_q ? bus->skid_data_q : bus->data_q,
               sizeof bus->m_axi_wdata);
        bus->m_axi_wlast = bus->skid_valid_q ? bus->skid_last_q : bus->last_q;
    }
    bus->skid_valid_q = false;
}

void sonde_bus_write_step(struct sonde_bus_write *bus, const struct sonde_inputs *in,
                          const struct sonde_bus_settings *settings,
                          const struct sonde_write_request requests[SONDE_CLIENTS]) {
    bool leaves = bus->valid_q && may_leave(bus);
    bool room = bus->answer.count_q + bus->begun_q < bus->answer.max_outstanding;
    bool swallowing = bus->aw.refused && (bus->valid_q ? !bus->first_q : !bus->last_q);

    // From the bus backwards, so that each stage sees the one before it as it was.
    sonde_bus_answer_step(&bus->answer, in, bus->begun_q ? &bus->aw : NULL, swallowing);
    step_address(bus, in, settings, leaves && bus->first_q, room);
    step_data(bus, in, leaves && !bus->aw.refused);
    step_intake(bus, !bus->valid_q || leaves, requests);

    if (!in->aresetn) {
        *bus = (struct sonde_bus_write){.burst = bus->burst, .answer = bus->answer, .last_q = true};
    }
}
