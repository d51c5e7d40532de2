// What `sonde record` is to set up.
#include "filter.h"
#include "recorder.h"

#include <string.h>

// The default rates, in the host's seconds. Each takes at most a quarter of the link.
enum { PC_SAMPLES_A_SECOND = 4000, COUNTER_SAMPLES_A_SECOND = 10, LINK_SHARES = 4 };
enum { PC_SAMPLE_BYTES = 10, PERIOD_OF_OTHER_EVENTS = 101 };
// The default ring is what the link drains in this time, since a stop has to wait for that.
enum { RING_SECONDS = 10, SMALLEST_RING = 64 << 10, LARGEST_RING = 64 << 20 };

static void read_trigger(struct recorder *r, char *item) {
    char *equals = strrchr(item, '=');
    if (strcmp(item, "input") == 0 || strcmp(item, "error") == 0) {
        r->triggers |= *item == 'i' ? SONDE_BY_INPUT : SONDE_BY_ERROR;
        return;
    }
    uint64_t count = 0;
    const char *end = equals ? scan_number(equals + 1, &count) : NULL;
    if (!end || *end || !count)
        fail(EXIT_USAGE, "--trigger: \"%s\" is not input, error or COUNTER=COUNT", item);
    *equals = '\0';
    unsigned counter;
    if (!find_counter(r->job, item, SONDE_CAPTURE_MAX_COUNTERS, &counter) ||
        !r->run->counters.chosen[counter])
        fail(EXIT_USAGE, "--trigger: \"%s\" is none of the chosen counters", item);
    r->threshold[counter] = count;
    r->triggers |= SONDE_BY_COUNTER;
}

void recorder_read_options(struct recorder *r) {
    const struct job *job = r->job;
    const struct adapters *adapters = &r->run->adapters;
    bool has_trace = r->run->remote.sonde.parameter[SONDE_PARAM_TRACE_SOURCES];
    const char *list = job->option[OPTION_TRIGGER], *ring = job->option[OPTION_RING];
    if (!has_trace && (list || ring || job->option[OPTION_RECORDER] || !r->run->counters.count))
        fail(EXIT_ERROR, "%s: this Sonde has no trace, so it records only counters", job->input);
    for (struct label item; next_item(&list, &item);)
        read_trigger(r, item.text);
    const char *end = ring ? scan_size(ring, &r->plan.ring_bytes) : "";
    if (!end || *end || (ring && r->plan.ring_bytes < BLOCK_BYTES))
        fail(EXIT_USAGE, "--ring: \"%s\" is no size from 4K up, such as 64K or 2M", ring);
    r->plan.recorder = job->option[OPTION_RECORDER];
    r->plan.samples = r->run->counters.count;
    r->plan.notes = true;
    r->after = (uint32_t)cycles_option(job, OPTION_AFTER, 0, UINT32_MAX - 1, 0);
    r->counter_period = (uint32_t)cycles_option(job, OPTION_COUNTER_PERIOD, 2, UINT32_MAX, 0);
    r->event = sampled_event(adapters);
    r->pc_period = (uint32_t)number_option(job, OPTION_PERIOD, 1, adapters->longest_period, 0);

    // Beside the samples, calls would fill most links and crowd them out.
    r->filter = choose_filter(&r->run->remote);
    if (adapters->samplers && !job->option[OPTION_CLASS] && !job->option[OPTION_CALLS] &&
        !r->plan.recorder)
        r->filter.classes &=
            ~classes_of(job, SONDE_NAMES_CALLS) | classes_of(job, SONDE_NAMES_SAMPLES);
}

void recorder_fit_to_link(struct recorder *r) {
    const struct run *run = r->run;
    double share = run->link_bytes_a_second / LINK_SHARES;
    double pc_samples = clamped(share / PC_SAMPLE_BYTES, 1, PC_SAMPLES_A_SECOND);
    double records =
        clamped(share / (64 + 8.0 * run->counters.count), 0.1, COUNTER_SAMPLES_A_SECOND);
    if (!r->pc_period)
        r->pc_period = r->event == SONDE_PC_SAMPLING_CYCLES
                           ? run_period_for(run, run->cycles_a_second, pc_samples)
                           : PERIOD_OF_OTHER_EVENTS;
    if (!r->counter_period)
        r->counter_period = (uint32_t)clamped(run->cycles_a_second / records, 1000, UINT32_MAX);
    if (!r->plan.ring_bytes && run->remote.sonde.parameter[SONDE_PARAM_TRACE_SOURCES])
        r->plan.ring_bytes =
            (uint64_t)clamped(run->link_bytes_a_second * RING_SECONDS, SMALLEST_RING, LARGEST_RING);
}
