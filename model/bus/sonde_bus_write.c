// sonde_bus_write: seals two clients' transfers, cuts them into bursts, and lets them take turns.
#include "sonde_model_bus.h"

bool sonde_bus_write_init(struct sonde_bus_write *bus, struct sonde_burst burst,
                          unsigned max_outstanding, unsigned longest_record) {
    *bus = (struct sonde_bus_write){
        .burst = burst,
        .split_records = longest_record > burst.max_beats << burst.beat_bits,
        .seal.beat_words = (1U << burst.beat_bits) / 4,
        .answer = {.beat_bits = burst.beat_bits, .max_outstanding = max_outstanding}};
    return sonde_model_fifo_init(&bus->answer.bursts, sizeof bus->aw, max_outstanding);
}

void sonde_bus_write_free(struct sonde_bus_write *bus) {
    sonde_model_fifo_free(&bus->answer.bursts);
}

static bool advances(const struct sonde_bus_write *bus) {
    return !bus->valid_q || !bus->skid_valid_q;
}

// A turn is a burst, but short records are not interrupted.
static bool turn_is_over(const struct sonde_bus_write *bus) {
    bool by_burst = bus->grant_q == SONDE_CLIENT_TRACE || bus->split_records;
    return bus->switch_q && (by_burst ? bus->last_q : bus->final_q);
}

int sonde_bus_write_ready(const struct sonde_bus_write *bus) {
    return advances(bus) && bus->open_q ? bus->grant_q : SONDE_NOBODY;
}

bool sonde_bus_write_settled(const struct sonde_bus_write *bus) {
    return !(bus->valid_q && bus->seal.in_packet);
}

bool sonde_bus_write_idle(const struct sonde_bus_write *bus) {
    return !bus->valid_q && !bus->plan_q && !bus->begun_q && bus->answer.count_q == 0;
}

// The AW register: a burst is planned in the cycle after its first beat was taken.
static void step_address(struct sonde_bus_write *bus, const struct sonde_inputs *in,
                         const struct sonde_bus_settings *settings, bool room) {
    bus->m_axi_awvalid = bus->m_axi_awvalid && !in->m_axi_awready;
    bus->aw_free_q = !bus->plan_q && !bus->m_axi_awvalid && room;
    bus->begun_q = bus->plan_q;
    if (bus->plan_q) {
        bus->plan_q = false;
        bus->m_axi_awvalid = sonde_burst_allowed(settings, bus->aw.addr);
        bus->aw.length = sonde_burst_length(&bus->burst, bus->aw.addr, bus->more_q);
        bus->aw.final = bus->aw.length == bus->more_q;
        bus->aw.refused = !bus->m_axi_awvalid;
    }
}

// Stage 2: the W register, with a skid buffer behind it. The beat of stage 1 goes to either.
static void step_data(struct sonde_bus_write *bus, const struct sonde_inputs *in, bool send) {
    if (send) {
        memcpy(bus->skid_data_q, bus->data_q, sizeof bus->data_q);
        if (bus->final_q) {
            sonde_bus_seal_beat(&bus->seal, bus->skid_data_q);
        }
        bus->skid_last_q = bus->last_q;
        bus->skid_valid_q = true;
    }
    if (!bus->m_axi_wvalid || in->m_axi_wready) {
        memcpy(bus->m_axi_wdata, bus->skid_data_q, sizeof bus->m_axi_wdata);
        bus->m_axi_wlast = bus->skid_last_q;
        bus->m_axi_wvalid = bus->skid_valid_q;
        bus->skid_valid_q = false;
    }
}

// A burst's first beat also fills the AW register.
static void take_beat(struct sonde_bus_write *bus, const struct sonde_bus_settings *settings,
                      const struct sonde_write_request *beat) {
    if (bus->last_q) {
        bus->aw.addr = beat->write_addr;
        bus->aw.client = bus->grant_q;
        bus->aw.tag = beat->write_tag;
        bus->more_q = beat->write_more;
        bus->aw_attributes = settings->attributes[bus->grant_q];
        bus->aw_free_q = false;
        bus->plan_q = true;
    }
    memcpy(bus->data_q, beat->write_data, sizeof bus->data_q);
    bus->final_q = beat->write_more == 0;
    bus->last_q = sonde_burst_length(&bus->burst, beat->write_addr, beat->write_more) == 0;
}

// Stage 1: one beat of the granted client.
static void step_intake(struct sonde_bus_write *bus, const struct sonde_bus_settings *settings,
                        bool advance, const struct sonde_write_request requests[SONDE_CLIENTS]) {
    const struct sonde_write_request *granted = &requests[bus->grant_q];
    bool other_waits = requests[!bus->grant_q].write_valid;
    bool switching = advance && turn_is_over(bus);
    bool take = advance && bus->open_q && granted->write_valid;

    sonde_bus_seal_step(&bus->seal, settings->run_id, advance && bus->valid_q ? bus->data_q : NULL,
                        take ? granted : NULL, bus->grant_q != SONDE_CLIENT_TRACE);
    if (advance) {
        bus->valid_q = take;
    }
    if (take) {
        take_beat(bus, settings, granted);
    }
    bus->switch_q = !switching && other_waits && (bus->served_q || !granted->write_valid);
    bus->served_q = !switching && (bus->served_q || take);
    bus->grant_q ^= switching;
    bus->open_q = !bus->last_q || (bus->aw_free_q && !turn_is_over(bus));
}

void sonde_bus_write_step(struct sonde_bus_write *bus, const struct sonde_inputs *in,
                          const struct sonde_bus_settings *settings,
                          const struct sonde_write_request requests[SONDE_CLIENTS]) {
    bool advance = advances(bus);
    bool room = bus->answer.count_q + bus->begun_q < bus->answer.max_outstanding;
    bool swallowing = bus->aw.refused && (bus->valid_q || !bus->last_q);

    // From the bus backwards, so that each stage sees the one before it as it was.
    sonde_bus_answer_step(&bus->answer, in, bus->begun_q ? &bus->aw : NULL, swallowing);
    step_address(bus, in, settings, room);
    step_data(bus, in, advance && bus->valid_q && !bus->aw.refused);
    step_intake(bus, settings, advance, requests);

    if (!in->aresetn) {
        *bus = (struct sonde_bus_write){.burst = bus->burst,
                                        .split_records = bus->split_records,
                                        .seal = bus->seal,
                                        .answer = bus->answer,
                                        .last_q = true,
                                        .final_q = true};
    }
}
