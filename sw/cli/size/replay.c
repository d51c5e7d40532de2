#include "replay.h"
#include "cli.h"
#include "sonde.h"
#include "sonde_model.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 4096, BURSTS = 128, MAX_BURST_BYTES = 4096, RESET_CYCLES = 2 };

// Generous bounds, in cycles: the packer's work for an event beside its payload, the way from there
// to the bus, and how long the report of a drop may wait.
enum { EVENT_CYCLES = 16, SETTLE_CYCLES = 64, DROP_REPORT_CYCLES = 4096 };

struct burst {
    uint64_t address, due;
    uint16_t id;
    size_t bytes;
    uint8_t data[MAX_BURST_BYTES];
};

struct machine {
    struct replay *replay;
    struct sonde_model *model;
    struct sonde_inputs in;
    struct sonde_outputs out; // of the cycle that ended last
    uint64_t now, steps;

    uint8_t *memory;
    size_t memory_bytes;
    // Counts of bursts whose address has come, whose data has come, and that were answered.
    uint64_t addressed, filled, answered;
    struct burst burst[BURSTS];

    uint64_t start;                // the cycle of the first event
    size_t waiting;                // events not yet taken; 0 before the start too
    size_t row[SONDE_PIN_SOURCES]; // each source's next

    uint64_t time_lag;    // of the timebase behind `now`
    uint64_t busy_until;  // by then the packer is done with all events offered
    uint64_t since_pause; // events offered since the last gap that was skipped
};

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static void land_burst(struct machine *m, uint64_t number) {
    struct burst *burst = &m->burst[number % BURSTS];
    if (number >= m->addressed || number >= m->filled)
        return;
    if (burst->address + burst->bytes > m->memory_bytes)
        fail(EXIT_ERROR, "the model wrote outside its ring");
    memcpy(m->memory + burst->address, burst->data, burst->bytes);
    burst->due = m->now + 1 + m->replay->latency;
}

// The trace writes whole beats only, so the strobes do not matter.
static void serve_memory(struct machine *m) {
    if (m->in.m_axi_bvalid && m->out.m_axi_bready)
        m->burst[m->answered++ % BURSTS].bytes = 0;
    if (m->out.m_axi_awvalid) {
        m->burst[m->addressed % BURSTS].address = m->out.m_axi_awaddr;
        m->burst[m->addressed % BURSTS].id = m->out.m_axi_awid;
        land_burst(m, m->addressed++);
    }
    if (m->out.m_axi_wvalid) {
        struct burst *burst = &m->burst[m->filled % BURSTS];
        for (unsigned i = 0; i < m->replay->params.axi_data_width / 8; i++)
            burst->data[burst->bytes++] = (uint8_t)(m->out.m_axi_wdata[i / 4] >> 8 * (i % 4));
        if (m->out.m_axi_wlast)
            land_burst(m, m->filled++);
    }
    const struct burst *oldest = &m->burst[m->answered % BURSTS];
    m->in.m_axi_bid = oldest->id;
    m->in.m_axi_bvalid =
        m->answered < m->addressed && m->answered < m->filled && oldest->due <= m->now + 1;
}

static void offer_events(struct machine *m) {
    const struct sonde_workload *workload = m->replay->workload;
    for (unsigned s = 0; m->waiting && s < m->replay->params.trace_sources; s++) {
        if (m->in.trace_valid >> s & 1)
            continue;
        while (m->row[s] < workload->count && workload->events[m->row[s]].source != s)
            m->row[s]++;
        const struct sonde_decode_event *e = &workload->events[m->row[s]];
        if (m->row[s] == workload->count || m->start + e->time - workload->events[0].time > m->now)
            continue;
        m->row[s]++;
        m->since_pause++;
        m->busy_until = later(m->busy_until, m->now) + EVENT_CYCLES + e->words;
        m->in.trace_valid |= 1U << s;
        m->in.trace_channel[s] = e->channel;
        m->in.trace_class[s] = e->event_class;
        m->in.trace_id[s] = e->id;
        m->in.trace_length[s] = e->words;
        memcpy(&m->in.trace_payload[(size_t)s * m->replay->params.trace_payload_words], e->payload,
               e->words * sizeof *e->payload);
    }
}

static void run_cycle(struct machine *m) {
    struct replay *replay = m->replay;
    offer_events(m);
    m->in.time_in = later(m->now, m->time_lag) - m->time_lag;
    sonde_model_outputs(m->model, &m->out);
    sonde_model_step(m->model, &m->in);
    if (m->in.aresetn)
        serve_memory(m);
    m->waiting -= (unsigned)__builtin_popcount(m->in.trace_valid & m->out.trace_ready);
    m->in.trace_valid &= ~m->out.trace_ready;
    replay->stall_cycles += (unsigned)__builtin_popcount(m->in.trace_valid);
    if (m->in.trace_valid || m->answered < later(m->addressed, m->filled) || m->out.m_axi_wvalid)
        m->busy_until = later(m->busy_until, m->now);
    m->now++;
    if (++m->steps % 4096 == 0 && m->waiting) {
        double done = 1 - (double)m->waiting / (double)replay->workload->count;
        progress_update(NULL, replay->progress_from + replay->progress_share * done);
    }
}

// Once all has settled, only the time and the sweep of the totals move. So the timebase, which is
// made external for this, jumps by whole sweeps to shortly before the next event.
static void skip_gap(struct machine *m) {
    const struct sonde_model_params *p = &m->replay->params;
    const struct sonde_workload *workload = m->replay->workload;
    uint64_t sweep = 28 + 16 * (uint64_t)p->trace_sources;
    uint64_t settled = m->busy_until + SETTLE_CYCLES + 3 * sweep;
    if (p->trace_compress)
        settled += 2 * (uint64_t)p->trace_buffer_bytes;
    if (m->replay->drop && m->since_pause >= p->trace_queue_depth)
        settled += 2 * (uint64_t)DROP_REPORT_CYCLES;
    if (m->now < settled || !m->waiting)
        return;
    const struct sonde_decode_event *next = &workload->events[workload->count - m->waiting];
    uint64_t due = m->start + next->time - workload->events[0].time;
    if (due > m->now + SETTLE_CYCLES)
        m->now += (due - m->now - SETTLE_CYCLES) / sweep * sweep;
    m->since_pause = 0;
}

static uint32_t read_register(void *context, uint32_t offset) {
    struct machine *m = context;
    m->in.s_axil_araddr = offset;
    m->in.s_axil_arvalid = true;
    do {
        run_cycle(m);
        m->in.s_axil_arvalid &= !m->out.s_axil_arready;
    } while (!m->out.s_axil_rvalid);
    return m->out.s_axil_rdata;
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
    struct machine *m = context;
    m->in.s_axil_awaddr = offset;
    m->in.s_axil_wdata = value;
    m->in.s_axil_awvalid = m->in.s_axil_wvalid = true;
    do {
        run_cycle(m);
        m->in.s_axil_awvalid &= !m->out.s_axil_awready;
        m->in.s_axil_wvalid &= !m->out.s_axil_wready;
    } while (!m->out.s_axil_bvalid);
}

static void must(enum sonde_error error) {
    if (error != SONDE_OK)
        fail(EXIT_ERROR, "the driver failed on the model: %s", sonde_error_text(error));
}

// At worst each event has a packet to itself. Reports of drops keep 4,096 cycles apart.
static uint32_t ring_blocks(const struct replay *replay) {
    const struct sonde_workload *w = replay->workload;
    uint64_t cycles = w->events[w->count - 1].time - w->events[0].time + w->count;
    uint64_t drop_reports =
        cycles / DROP_REPORT_CYCLES < w->count ? cycles / DROP_REPORT_CYCLES : w->count;
    uint64_t reports = 4 + (replay->drop ? drop_reports : 0);
    uint64_t bytes = w->count * (32 + 5 * (uint64_t)replay->params.trace_payload_words) +
                     reports * (32 + 32 * replay->params.trace_sources);
    return (uint32_t)(bytes / 4080 + 2 + 7); // the driver may leave out 7
}

static void start_trace(struct machine *m, struct sonde *sonde) {
    const struct sonde_platform platform = {.context = m,
                                            .register_read = read_register,
                                            .register_write = write_register,
                                            .poll_limit = UINT32_MAX};
    struct sonde_layout layout = {.trace_blocks = ring_blocks(m->replay)};
    layout.bytes = m->memory_bytes = (layout.trace_blocks + (size_t)4) * BLOCK;
    layout.memory = m->memory = allocate(m->memory_bytes, 1);
    struct sonde_filter filter;
    must(sonde_init(sonde, &platform));
    must(sonde_window_set(sonde, layout.address, layout.bytes));
    must(sonde_choose_format(sonde, SONDE_FORMAT_BEST));
    must(sonde_region_create(sonde, &layout));
    sonde_filter_all(sonde, &filter);
    filter.dropping = m->replay->drop ? filter.sources : 0;
    must(sonde_trace_set_filter(sonde, &filter));
    must(sonde_trace_start(sonde));
}

static void read_results(const struct machine *m) {
    struct replay *replay = m->replay;
    struct sonde_decode_error error;
    struct sonde_capture *capture = sonde_capture_open_memory(m->memory, m->memory_bytes, &error);
    if (!capture)
        fail(EXIT_ERROR, "the model's capture: %s", error.message);
    const struct sonde_capture_summary *s = sonde_capture_summary(capture);
    if (s->findings || s->events + s->report.all.dropped != replay->workload->count)
        fail(EXIT_ERROR, "the model's capture does not account for the workload");
    replay->events = s->events;
    replay->dropped = s->report.all.dropped;
    replay->ring_bytes = s->stream_bytes;
    replay->evicted = s->packets[SONDE_CAPTURE_EVICTED];
    for (int reason = SONDE_CAPTURE_FULL; reason <= SONDE_CAPTURE_FLUSHED; reason++)
        replay->packets += s->packets[reason];
    sonde_capture_close(capture);
}

void run_replay(struct replay *replay) {
    struct machine *m = allocate(1, sizeof *m);
    m->replay = replay;
    struct sonde_model_params params = replay->params;
    m->time_lag = params.external_time ? 0 : RESET_CYCLES;
    params.external_time = 1;
    // The ring holds the whole run, which a fixed window might not.
    params.fixed_window_pages = params.fixed_window_first = 0;
    m->model = checked(sonde_model_create(&params));
    m->in.s_axil_bready = m->in.s_axil_rready = m->in.m_axi_awready = m->in.m_axi_wready = true;
    m->in.s_axil_wstrb = 0xF;
    while (m->now < RESET_CYCLES)
        run_cycle(m);
    m->in.aresetn = true;

    struct sonde sonde;
    start_trace(m, &sonde);
    m->start = m->now;
    m->waiting = replay->workload->count;
    while (m->waiting) {
        run_cycle(m);
        skip_gap(m);
    }
    must(sonde_trace_stop(&sonde));
    must(sonde_trace_wait(&sonde));
    read_results(m);
    sonde_model_destroy(m->model);
    free(m->memory);
    free(m);
}
