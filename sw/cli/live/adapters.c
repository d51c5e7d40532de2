#include "adapters.h"
#include "sonde_latency_regs.h"
#include "sonde_pc_sampler_regs.h"

#include <inttypes.h>
#include <string.h>

static void open_sampler(struct adapters *adapters, uint64_t address) {
    struct page *page = &adapters->sampler[adapters->samplers].page;
    struct sonde_pc_sampling *driver = &adapters->sampler[adapters->samplers++].driver;
    remote_open_adapter(adapters->remote, page, address);
    if (sonde_pc_sampling_init(driver, &page->platform) != SONDE_OK)
        session_fail(adapters->remote->session,
                     "0x%" PRIx64 ": no PC sampler of a known version; nothing was written",
                     address);
    adapters->last_event = (uint32_t)min_of(adapters->last_event, driver->last_event);
    adapters->longest_period = (uint32_t)min_of(adapters->longest_period, driver->longest_period);
}

static void open_monitor(struct adapters *adapters, unsigned first_counter, uint64_t address) {
    struct remote *remote = adapters->remote;
    struct monitor *monitor = &adapters->monitor[adapters->monitors++];
    monitor->first_counter = first_counter;
    remote_open_adapter(remote, &monitor->page, address);
    if (sonde_latency_init(&monitor->driver, &monitor->page.platform) != SONDE_OK)
        session_fail(remote->session,
                     "0x%" PRIx64 ": no latency monitor of a known version; nothing was written",
                     address);
    if (first_counter + monitor->driver.counters > remote->sonde.parameter[SONDE_PARAM_COUNTERS])
        session_fail(remote->session, "the %" PRIu32 " counters of monitor %u go past Sonde's last",
                     monitor->driver.counters, first_counter);
}

void adapters_open(struct adapters *adapters, struct remote *remote) {
    const struct sonde_target *target = remote->session->target;
    *adapters =
        (struct adapters){.remote = remote, .last_event = UINT32_MAX, .longest_period = UINT32_MAX};
    for (unsigned i = 0; i < SONDE_TARGET_MAX_SAMPLERS; i++)
        if (target->sampler[i].given)
            open_sampler(adapters, target->sampler[i].value);
    // A link may hide the counters.
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
        if (target->monitor[c].given && remote->sonde.parameter[SONDE_PARAM_COUNTERS])
            open_monitor(adapters, c, target->monitor[c].value);
}

bool adapters_are_on(struct adapters *adapters) {
    for (unsigned i = 0; i < adapters->samplers; i++)
        if (page_read(&adapters->sampler[i].page, SONDE_PC_SAMPLER_CONTROL) &
            SONDE_PC_SAMPLER_CONTROL_ENABLE_MASK)
            return true;
    for (unsigned i = 0; i < adapters->monitors; i++)
        if (page_read(&adapters->monitor[i].page, SONDE_LATENCY_CONTROL) &
            SONDE_LATENCY_CONTROL_ENABLE_MASK)
            return true;
    return false;
}

void adapters_turn_off(struct adapters *adapters) {
    samplers_stop(adapters);
    for (unsigned i = 0; i < adapters->monitors; i++)
        sonde_latency_stop(&adapters->monitor[i].driver, NULL);
}

// ---------------------------------------------------------------- PC samplers

static struct label event_label(const struct job *job, uint32_t event) {
    for (uint8_t c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        if (sonde_names_has_family(job->names, c, SONDE_NAMES_SAMPLES) &&
            sonde_names_sampled(job->names, c, event))
            return label("%s", sonde_names_sampled(job->names, c, event));
    return event == SONDE_PC_SAMPLING_CYCLES ? label("cycles") : label("event %" PRIu32, event);
}

uint32_t sampled_event(const struct adapters *adapters) {
    const struct job *job = adapters->remote->session->job;
    const char *wanted = job->option[OPTION_BY];
    if (!adapters->samplers && (wanted || job->option[OPTION_PERIOD]))
        fail(EXIT_USAGE, "--by and --period need a PC sampler, and the target file names none");
    if (!wanted)
        return SONDE_PC_SAMPLING_CYCLES;
    struct label known = {""};
    for (uint32_t event = 0; event <= adapters->last_event; event++) {
        struct label name = event_label(job, event);
        if (strcmp(wanted, name.text) == 0 || strcmp(wanted, grouped(event).text) == 0)
            return event;
        known = label("%s%s\"%s\"", known.text, event ? ", " : "", name.text);
    }
    fail(EXIT_USAGE, "--by: the sampler has no event \"%s\", only %s", wanted, known.text);
}

void samplers_start(const struct adapters *adapters, uint32_t event, uint32_t period) {
    for (unsigned i = 0; i < adapters->samplers; i++)
        remote_must(adapters->remote,
                    sonde_pc_sampling_start(&adapters->sampler[i].driver, event, period),
                    "starting a PC sampler");
}

void samplers_stop(const struct adapters *adapters) {
    for (unsigned i = 0; i < adapters->samplers; i++)
        sonde_pc_sampling_stop(&adapters->sampler[i].driver);
}

// ---------------------------------------------------------------- latency monitors

static unsigned end_of(const struct monitor *monitor) {
    return monitor->first_counter + monitor->driver.counters;
}

static void widen(struct counter_choice *choice, const struct monitor *monitor) {
    unsigned end = (unsigned)max_of(choice->first + choice->count, end_of(monitor));
    if (!choice->count || monitor->first_counter < choice->first)
        choice->first = monitor->first_counter;
    choice->count = end - choice->first;
}

void choose_monitors(struct adapters *adapters, struct counter_choice *choice, bool all) {
    for (struct monitor *m = adapters->monitor; m < adapters->monitor + adapters->monitors; m++) {
        m->chosen =
            all || (m->first_counter < choice->first + choice->count && choice->first < end_of(m));
        if (m->chosen)
            widen(choice, m);
    }
}

bool is_monitors_counter(const struct adapters *adapters, unsigned counter) {
    for (const struct monitor *m = adapters->monitor; m < adapters->monitor + adapters->monitors;
         m++)
        if (counter >= m->first_counter && counter < end_of(m))
            return true;
    return false;
}

// By default, all that the monitor can time at once.
static unsigned what_to_time(const struct monitor *monitor, struct sonde_target_number timed) {
    uint32_t can = monitor->driver.parameters;
    if (timed.given)
        return (unsigned)timed.value;
    if (can & SONDE_LATENCY_PARAMETERS_TOGETHER_MASK)
        return SONDE_TARGET_READS | SONDE_TARGET_WRITES;
    return can & SONDE_LATENCY_PARAMETERS_READS_MASK ? SONDE_TARGET_READS : SONDE_TARGET_WRITES;
}

void monitors_start(struct adapters *adapters) {
    struct remote *remote = adapters->remote;
    const struct sonde_target *target = remote->session->target;
    for (struct monitor *m = adapters->monitor; m < adapters->monitor + adapters->monitors; m++) {
        unsigned timed = what_to_time(m, target->timed[m->first_counter]);
        struct sonde_latency_settings settings = {
            .first_counter = m->first_counter,
            .line = (uint32_t)target->line[m->first_counter].value,
            .reads = timed & SONDE_TARGET_READS,
            .writes = timed & SONDE_TARGET_WRITES};
        if (m->chosen)
            remote_must(remote, sonde_latency_start(&m->driver, &remote->sonde, &settings),
                        label("starting monitor %u", m->first_counter).text);
    }
}

void monitors_stop(struct adapters *adapters) {
    struct remote *remote = adapters->remote;
    for (struct monitor *m = adapters->monitor; m < adapters->monitor + adapters->monitors; m++)
        remote_must(remote, sonde_latency_stop(&m->driver, &remote->sonde), "stopping a monitor");
}
