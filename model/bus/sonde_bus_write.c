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

// The stage that takes beats is empty, or its beat can move on.
static bool advances(const struct sonde_bus_write *bus, const struct sonde_inputs *in) {
    return !bus->taken.valid || !bus->w.valid || in->m_axi_wready;
}

// A turn is a burst, but short records are not interrupted.
static bool turn_is_over(const struct sonde_bus_write *bus) {
    bool by_burst = bus->grant == SONDE_CLIENT_TRACE || bus->split_records;
    return bus->yield && (by_burst ? bus->taken.ends_burst : bus->ends_transfer);
}

int sonde_bus_write_ready(const struct sonde_bus_write *bus, const struct sonde_inputs *in) {
    return advances(bus, in) && bus->accepting ? bus->grant : SONDE_NOBODY;
}

bool sonde_bus_write_settled(const struct sonde_bus_write *bus) {
    return !(bus->taken.valid && bus->in_packet);
}

bool sonde_bus_write_idle(const struct sonde_bus_write *bus) {
    return !bus->taken.valid && bus->phase == SONDE_NO_NEW_BURST && bus->answer.count_q == 0;
}

// A burst is planned in the cycle after its first beat was taken, and offered in the next.
static void step_address(struct sonde_bus_write *bus, const struct sonde_inputs *in,
                         const struct sonde_bus_settings *settings, bool room) {
    bool planning = bus->phase == SONDE_PLANNING;
    bus->m_axi_awvalid = bus->m_axi_awvalid && !in->m_axi_awready;
    bus->aw_free = !planning && !bus->m_axi_awvalid && room;
    bus->phase = planning ? SONDE_PLANNED : SONDE_NO_NEW_BURST;
    if (planning) {
        bus->m_axi_awvalid = sonde_burst_allowed(settings, bus->aw.addr);
        bus->aw.length = sonde_burst_length(&bus->burst, bus->aw.addr, bus->more);
        bus->aw.final = bus->aw.length == bus->more;
        bus->aw.refused = !bus->m_axi_awvalid;
    }
}

static void step_data(struct sonde_bus_write *bus, const struct sonde_inputs *in) {
    if (!bus->w.valid || in->m_axi_wready) {
        bus->w = bus->taken;
        bus->w.valid = bus->taken.valid && !bus->aw.refused;
    }
}

static void take_beat(struct sonde_bus_write *bus, const struct sonde_bus_settings *settings,
                      const struct sonde_write_request *beat) {
    bool begins_burst = bus->taken.ends_burst;
    if (begins_burst) {
        bus->aw.addr = beat->write_addr;
        bus->aw.client = bus->grant;
        bus->aw.tag = beat->write_tag;
        bus->more = beat->write_more;
        bus->aw_attributes = settings->attributes[bus->grant];
        bus->aw_free = false;
        bus->phase = SONDE_PLANNING;
    }
    sonde_bus_seal_beat(&bus->seal, settings, bus->grant, beat, bus->taken.data);
    bus->taken.ends_burst =
        sonde_burst_length(&bus->burst, beat->write_addr, beat->write_more) == 0;
    bus->ends_transfer = beat->write_more == 0;
    bus->in_packet = beat->write_packet;
}

static void step_intake(struct sonde_bus_write *bus, const struct sonde_bus_settings *settings,
                        bool advance, const struct sonde_write_request requests[SONDE_CLIENTS]) {
    const struct sonde_write_request *granted = &requests[bus->grant];
    uint8_t other = bus->grant == SONDE_CLIENT_DMA ? SONDE_CLIENT_TRACE : SONDE_CLIENT_DMA;
    bool switching = advance && turn_is_over(bus);
    bool take = advance && bus->accepting && granted->write_valid;

    if (advance) {
        bus->taken.valid = take;
    }
    if (take) {
        take_beat(bus, settings, granted);
    }
    if (switching) {
        bus->grant = other;
        bus->yield = bus->served = false;
    } else {
        // The RTL keeps no sum for a final report, so nothing may interrupt one.
        bool in_final_report = bus->grant == SONDE_CLIENT_TRACE && granted->write_valid &&
                               !granted->write_packet && granted->write_tag != 0;
        bus->yield = requests[other].write_valid && (bus->served || !granted->write_valid) &&
                     !in_final_report;
        bus->served = bus->served || take;
    }
    // A burst that has begun goes on. A new one needs the address register, and the turn.
    bus->accepting = !bus->taken.ends_burst || (bus->aw_free && !turn_is_over(bus));
}

void sonde_bus_write_step(struct sonde_bus_write *bus, const struct sonde_inputs *in,
                          const struct sonde_bus_settings *settings,
                          const struct sonde_write_request requests[SONDE_CLIENTS]) {
    bool advance = advances(bus, in);
    bool planned = bus->phase == SONDE_PLANNED;
    bool room = bus->answer.count_q + planned < bus->answer.max_outstanding;
    bool swallowing = bus->aw.refused && (bus->taken.valid || !bus->taken.ends_burst);

    // From the bus backwards, so that each stage sees the one before it as it was.
    sonde_bus_answer_step(&bus->answer, in, planned ? &bus->aw : NULL, swallowing);
    step_address(bus, in, settings, room);
    step_data(bus, in);
    step_intake(bus, settings, advance, requests);

    if (!in->aresetn) {
        *bus = (struct sonde_bus_write){.burst = bus->burst,
                                        .split_records = bus->split_records,
                                        .seal = bus->seal,
                                        .answer = bus->answer,
                                        .taken.ends_burst = true,
                                        .ends_transfer = true};
    }
}
