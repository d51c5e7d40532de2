// Model of rtl/adapters/sonde_axi_latency.v, sonde_wishbone_latency.v and the modules that they
// hold.
#include "sonde_latency_adapters.h"
#include "sonde_latency_regs.h"

#include <string.h>

#define CONTROL_FIELD(core, name)                                                                  \
    (((core)->control & SONDE_LATENCY_CONTROL_##name##_MASK) >> SONDE_LATENCY_CONTROL_##name##_LSB)

enum { OKAY = 0, SLVERR = 2, ALL_BYTES = 15, REGISTERS = SONDE_LATENCY_LAST_HI / 4 + 1 };
enum { READS = 1, WRITES = 2, TOGETHER = 4 };

// What differs between the buses.
struct bus {
    unsigned can_time, slots[2];
    bool ends_at_once;
    struct sonde_latency_news news[2]; // without `watched` and `chosen`
    bool is_write[2];
    uint64_t address[2];
};

// ---- The trackers

static uint32_t older(const struct sonde_latency_core *core, uint32_t age) {
    return age < 1U << core->latency_bits ? age + 1 : age;
}

static void end_oldest(struct sonde_latency_tracker *tracker, uint16_t id) {
    unsigned i = 0;
    while (i < tracker->tracked && tracker->open[i].id != id)
        i++;
    if (i == tracker->tracked) {
        tracker->untracked -= tracker->untracked > 0;
        return;
    }
    tracker->result.timed = tracker->open[i].timed;
    tracker->result.latency = tracker->open[i].age;
    memmove(&tracker->open[i], &tracker->open[i + 1],
            (--tracker->tracked - i) * sizeof *tracker->open);
}

static void step_tracker(struct sonde_latency_core *core, const struct bus *bus, unsigned channel,
                         bool watching) {
    struct sonde_latency_tracker *tracker = &core->tracker[channel];
    const struct sonde_latency_news *request = &tracker->seen[0];
    const struct sonde_latency_news *answer = &tracker->seen[bus->ends_at_once];
    bool watched = watching && request->watched;
    bool follows_untracked = tracker->untracked > 0 && !answer->aborts;

    for (unsigned i = 0; !watching && i < tracker->tracked; i++)
        tracker->open[i].can_hang = tracker->open[i].timed = false;
    tracker->result = (struct sonde_latency_result){0};
    if (answer->ends)
        end_oldest(tracker, answer->end_id);
    if (answer->aborts)
        tracker->tracked = tracker->untracked = 0;

    bool hangs = request->stalls && watched && tracker->stalled == core->hang_cycles;
    tracker->stalled = request->stalls ? older(core, tracker->stalled) : 0;
    for (unsigned i = 0; i < tracker->tracked; i++) {
        hangs |= tracker->open[i].can_hang && tracker->open[i].age == core->hang_cycles;
        tracker->open[i].age = older(core, tracker->open[i].age);
    }
    tracker->result.hang = hangs && core->hang_cycles > 0;

    if (request->begins && (follows_untracked || tracker->tracked == bus->slots[channel])) {
        tracker->untracked++;
        tracker->result.untimed = watched && request->chosen;
    } else if (request->begins) {
        tracker->open[tracker->tracked++] = (struct sonde_latency_transaction){
            request->begin_id, watched, watched && request->chosen, bus->ends_at_once ? 0 : 1};
    }

    uint64_t address = bus->address[channel];
    tracker->seen[1] = tracker->seen[0];
    tracker->seen[0] = bus->news[channel];
    tracker->seen[0].watched =
        watching && (!core->has_range || (core->first <= address && address <= core->last));
    tracker->seen[0].chosen = core->control & (bus->is_write[channel] ? WRITES : READS);
}

// ---- The bins

// The fewest steps that fall into a bin.
static uint32_t edge_of(const struct sonde_latency_core *core, unsigned bin) {
    return CONTROL_FIELD(core, LINEAR) || bin < 2 ? bin : (2 + bin % 2) << (bin / 2 - 1);
}

static void step_bins(struct sonde_latency_core *core) {
    unsigned bin = 0;
    while (core->sorting && bin + 1 < core->bins && edge_of(core, bin + 1) <= core->steps)
        bin++;
    core->lines = (uint32_t)core->sorting << bin;
    core->sorting = false;
    for (unsigned channel = 0; channel < 2; channel++) {
        const struct sonde_latency_result *result = &core->tracker[channel].result;
        core->lines |= (uint32_t)result->untimed << core->bins;
        core->lines |= (uint32_t)result->hang << (core->bins + 1);
        core->hung |= result->hang;
        if (!result->timed)
            continue;
        uint32_t steps = result->latency >> CONTROL_FIELD(core, SHIFT);
        core->steps = steps < CONTROL_FIELD(core, OFFSET) ? 0 : steps - CONTROL_FIELD(core, OFFSET);
        core->sorting = true;
        if (result->latency > core->longest)
            core->longest = result->latency;
    }
}

// ---- The registers

static uint64_t range_mask(const struct sonde_latency_core *core) {
    return core->has_range ? UINT64_MAX >> (64 - core->addr_width) : 0;
}

static void step_reads(struct sonde_latency_core *core, const struct bus *bus,
                       const struct sonde_latency_page_inputs *in) {
    if (core->rvalid) {
        core->rvalid = !in->s_axil_rready;
        return;
    }
    const uint32_t registers[REGISTERS] = {
        [SONDE_LATENCY_ID / 4] = SONDE_LATENCY_ID_RESET,
        [SONDE_LATENCY_VERSION / 4] = SONDE_LATENCY_VERSION_RESET,
        [SONDE_LATENCY_PARAMETERS / 4] =
            core->bins << SONDE_LATENCY_PARAMETERS_BINS_LSB |
            core->latency_bits << SONDE_LATENCY_PARAMETERS_LATENCY_BITS_LSB |
            (core->has_range ? core->addr_width : 0) << SONDE_LATENCY_PARAMETERS_RANGE_BITS_LSB |
            bus->can_time << SONDE_LATENCY_PARAMETERS_READS_LSB,
        [SONDE_LATENCY_CONTROL / 4] = core->control,
        [SONDE_LATENCY_HANG / 4] = core->hang_cycles,
        [SONDE_LATENCY_LONGEST / 4] =
            core->longest | (core->hung ? SONDE_LATENCY_LONGEST_HUNG_MASK : 0),
        [SONDE_LATENCY_FIRST_LO / 4] = (uint32_t)core->first,
        [SONDE_LATENCY_FIRST_HI / 4] = (uint32_t)(core->first >> 32),
        [SONDE_LATENCY_LAST_LO / 4] = (uint32_t)core->last,
        [SONDE_LATENCY_LAST_HI / 4] = (uint32_t)(core->last >> 32),
    };
    bool mapped = in->s_axil_araddr / 4 < REGISTERS;
    core->rvalid = in->s_axil_arvalid;
    core->rresp = mapped ? OKAY : SLVERR;
    core->rdata = mapped ? registers[in->s_axil_araddr / 4] : 0;
}

static bool allows(const struct sonde_latency_core *core, const struct bus *bus, unsigned offset,
                   uint32_t word) {
    unsigned directions = word & (READS | WRITES);
    if (offset == SONDE_LATENCY_CONTROL)
        return directions == (READS | WRITES) ? bus->can_time & TOGETHER
                                              : (directions & bus->can_time) == directions;
    if (offset == SONDE_LATENCY_HANG)
        return (word & SONDE_LATENCY_HANG_CYCLES_MASK) < 1U << core->latency_bits;
    return offset >= SONDE_LATENCY_LONGEST && offset <= SONDE_LATENCY_LAST_HI;
}

static void write_register(struct sonde_latency_core *core, unsigned offset, uint32_t word) {
    if (offset == SONDE_LATENCY_CONTROL) {
        core->control =
            word &
            (READS | WRITES | SONDE_LATENCY_CONTROL_LINEAR_MASK | SONDE_LATENCY_CONTROL_SHIFT_MASK |
             SONDE_LATENCY_CONTROL_OFFSET_MASK | SONDE_LATENCY_CONTROL_ENABLE_MASK);
    } else if (offset == SONDE_LATENCY_HANG) {
        core->hang_cycles = word & SONDE_LATENCY_HANG_CYCLES_MASK;
    } else if (offset == SONDE_LATENCY_LONGEST) {
        core->longest = 0;
        core->hung = false;
    } else {
        uint64_t *address = offset < SONDE_LATENCY_LAST_LO ? &core->first : &core->last;
        unsigned place = offset % 8 * 8;
        *address = (*address & ~((uint64_t)UINT32_MAX << place)) | (uint64_t)word << place;
        *address &= range_mask(core);
    }
}

void sonde_latency_outputs(const struct sonde_latency_core *core,
                           struct sonde_latency_outputs *out) {
    *out = (struct sonde_latency_outputs){
        .s_axil_awready = core->takes_write,
        .s_axil_wready = core->takes_write,
        .s_axil_bvalid = core->bvalid,
        .s_axil_bresp = core->bresp,
        .s_axil_arready = !core->rvalid,
        .s_axil_rvalid = core->rvalid,
        .s_axil_rresp = core->rresp,
        .s_axil_rdata = core->rdata,
        .hang = core->lines >> (core->bins + 1) & 1,
    };
    for (unsigned line = 0; line < core->bins + 2; line++)
        out->lines[line] = core->lines >> line & 1;
}

static void step_core(struct sonde_latency_core *core, bool aresetn, const struct bus *bus,
                      const struct sonde_latency_page_inputs *in) {
    if (!aresetn) {
        *core = (struct sonde_latency_core){.addr_width = core->addr_width,
                                            .bins = core->bins,
                                            .latency_bits = core->latency_bits,
                                            .has_range = core->has_range,
                                            .last = range_mask(core)};
        return;
    }
    unsigned offset = in->s_axil_awaddr & ~3U;
    bool writes = core->takes_write && in->s_axil_wstrb == ALL_BYTES &&
                  allows(core, bus, offset, in->s_axil_wdata);
    bool watching = CONTROL_FIELD(core, ENABLE) && !(writes && offset == SONDE_LATENCY_CONTROL);

    step_reads(core, bus, in);
    step_bins(core);
    for (unsigned channel = 0; channel < 2; channel++)
        if (bus->slots[channel] > 0)
            step_tracker(core, bus, channel, watching);
    if (writes)
        write_register(core, offset, in->s_axil_wdata);

    if (core->takes_write) {
        core->bresp = writes || in->s_axil_wstrb == 0 ? OKAY : SLVERR;
        core->takes_write = false;
        core->bvalid = true;
    } else if (core->bvalid) {
        core->bvalid = !in->s_axil_bready;
    } else {
        core->takes_write = in->s_axil_awvalid && in->s_axil_wvalid;
    }
}

// ---- The buses

void sonde_axi_latency_step(struct sonde_axi_latency *monitor,
                            const struct sonde_axi_latency_inputs *in) {
    const struct bus bus = {
        .can_time = (monitor->read_slots ? READS : 0) | (monitor->write_slots ? WRITES : 0),
        .slots = {monitor->read_slots, monitor->write_slots},
        .news = {{.begins = in->axi_arvalid && in->axi_arready,
                  .stalls = in->axi_arvalid && !in->axi_arready,
                  .begin_id = in->axi_arid,
                  .ends = in->axi_rvalid && in->axi_rready && in->axi_rlast,
                  .end_id = in->axi_rid},
                 {.begins = in->axi_awvalid && in->axi_awready,
                  .stalls = in->axi_awvalid && !in->axi_awready,
                  .begin_id = in->axi_awid,
                  .ends = in->axi_bvalid && in->axi_bready,
                  .end_id = in->axi_bid}},
        .is_write = {false, true},
        .address = {in->axi_araddr, in->axi_awaddr},
    };
    step_core(&monitor->core, in->aresetn, &bus, &in->page);
}

void sonde_wishbone_latency_step(struct sonde_wishbone_latency *monitor,
                                 const struct sonde_wishbone_latency_inputs *in) {
    bool pipelined = monitor->watch.pipelined;
    struct sonde_wishbone_news news =
        sonde_wishbone_watch_step(&monitor->watch, in->aresetn, &in->bus);
    const struct bus bus = {
        .can_time = READS | WRITES | TOGETHER,
        .slots = {pipelined ? monitor->max_outstanding : 1},
        .ends_at_once = true,
        .news = {{.begins = news.begins,
                  .stalls = news.stalls && pipelined,
                  .ends = news.ends,
                  .aborts = news.aborts}},
        .is_write = {in->bus.wb_we},
        .address = {in->wb_adr},
    };
    step_core(&monitor->core, in->aresetn, &bus, &in->page);
}
