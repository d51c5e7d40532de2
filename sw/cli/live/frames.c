// Gets the bytes of each interval's capture, from a run of the host or from firmware's drain.
#define _GNU_SOURCE // memmem
#include "frames.h"
#include "filter.h"
#include "sonde_regs.h"

#include <string.h>

enum { MOST_SAMPLES = 4000, SAMPLE_BYTES = 12, LARGEST_RING = 4 << 20 };

// ---------------------------------------------------------------- a run of the host

static bool collect(void *capture, const void *data, size_t bytes) {
    bytes_append(capture, data, bytes);
    return true;
}

static void drain_frame(struct frames *frames) {
    struct run *run = frames->run;
    struct remote *remote = &run->remote;
    frames->capture.size = 0;
    remote_must(remote, sonde_drain_begin(&run->drain, &remote->sonde, collect, &frames->capture),
                "the header");
    if (run->counters.count)
        remote_must(remote, sonde_drain_slots(&run->drain, &run->area[AREA_COPIES], 0, 1),
                    "a copy");
    if (frames->profiles)
        remote_must(remote, sonde_drain_finish(&run->drain), "draining the trace");
}

static void plan_profile(struct frames *frames, struct run_plan *plan, double seconds) {
    const struct run *run = frames->run;
    // Fetching an interval takes up to half as long as measuring it.
    double bytes = run->link_bytes_a_second * seconds / 2;
    frames->samples_wanted =
        bytes / SAMPLE_BYTES < MOST_SAMPLES ? bytes / SAMPLE_BYTES : MOST_SAMPLES;
    plan->ring_bytes =
        BLOCK_BYTES + (2 * bytes < LARGEST_RING ? (uint64_t)(2 * bytes) : LARGEST_RING);
}

static void set_profile_up(struct frames *frames, uint32_t classes, double seconds) {
    struct run *run = frames->run;
    struct sonde_filter filter = choose_filter(&run->remote);
    filter.classes &= classes;
    remote_must(&run->remote, sonde_trace_set_filter(&run->remote.sonde, &filter), "the filter");
    double room = 0.5 * BLOCK_BYTES * run->remote.sonde.region.trace_blocks / SAMPLE_BYTES;
    if (frames->samples_wanted > room)
        frames->samples_wanted = room;
    if (!frames->period)
        frames->period =
            run_period_for(run, run->cycles_a_second * seconds, frames->samples_wanted);
}

static void begin_own_run(struct frames *frames, double seconds) {
    const struct job *job = frames->session->job;
    struct run *run = frames->run = run_open(frames->session, false);
    struct remote *remote = &run->remote;
    uint32_t classes =
        classes_of(job, run->adapters.samplers ? SONDE_NAMES_SAMPLES : SONDE_NAMES_CALLS);
    if (frames->profiles && !(classes && remote->sonde.parameter[SONDE_PARAM_TRACE_SOURCES])) {
        warn("note: functions need a PC sampler in the target file and a class of \"samples\" in "
             "the names, or else a class of \"calls\"");
        frames->profiles = false;
    }
    if (!frames->profiles && !run->counters.count)
        session_fail(frames->session, "there are no counters to show");
    frames->shown = run->counters;
    frames->sampled = sampled_event(&run->adapters);
    frames->period =
        (uint32_t)number_option(job, OPTION_PERIOD, 1, run->adapters.longest_period, 0);
    run_claim(run);

    struct run_plan plan = {0};
    if (frames->profiles)
        plan_profile(frames, &plan, seconds);
    run_begin(run, &plan);
    if (frames->profiles)
        set_profile_up(frames, classes, seconds);
    if (!run->counters.count)
        return;
    run_start_counters(run);
    drain_frame(frames);
    analyse_frame(frames);
}

static void wait_watching(struct run *run, double until) {
    do {
        doze(until - link_now());
        run_check(run);
    } while (!interruptions() && link_now() < until);
}

// Each interval has a trace of its own, so that a slow link cannot fall behind. A full ring keeps
// the interval's beginning.
static void measure_interval(struct frames *frames, double until) {
    struct run *run = frames->run;
    struct remote *remote = &run->remote;
    if (frames->profiles) {
        remote_must(remote, sonde_trace_start(&remote->sonde), "starting the trace");
        samplers_start(&run->adapters, frames->sampled, frames->period);
    }
    wait_watching(run, until);
    if (run->counters.count)
        run_copy(run, 0);
    if (frames->profiles) {
        samplers_stop(&run->adapters);
        remote_must(remote, sonde_trace_abort(&remote->sonde), "stopping the trace");
        remote_must(remote, sonde_trace_wait(&remote->sonde), "stopping the trace");
    }
    drain_frame(frames);
    if (frames->profiles) {
        page_write(&remote->registers, SONDE_TRACE_COMMAND, SONDE_TRACE_COMMAND_CLEAR_MASK);
        page_write(&remote->registers, SONDE_TRACE_INDEX, 0);
    }
}

// Follows the event's rate. The longest period bounds each step, and this factor one downwards.
static void adapt_period(struct frames *frames) {
    enum { MOST_STEP = 16 };
    const struct sonde_profile_result *profile = frames->profile;
    if (!profile || !frames->run->adapters.samplers || frames->session->job->option[OPTION_PERIOD])
        return;
    double occurrences = (double)profile->all / frames->run->adapters.samplers;
    if (profile->self_trust == SONDE_PARTIAL)
        occurrences *= 2;
    frames->period =
        (uint32_t)max_of(run_period_for(frames->run, occurrences, frames->samples_wanted),
                         frames->period / MOST_STEP);
}

// ---------------------------------------------------------------- firmware's drain

static const char signature[8] = "\x89SONDE\r\n";

// Keeps the first preamble, which format 1 never repeats, and the latest bytes.
static void forget_the_middle(struct bytes *capture) {
    enum { FIRST_BYTES = 16 << 10, LAST_BYTES = 1 << 20 };
    if (capture->size < FIRST_BYTES + 2 * LAST_BYTES)
        return;
    const uint8_t *header = memmem(capture->data, capture->size, signature, sizeof signature);
    bytes_remove(capture, 0, header ? min_of((size_t)(header - capture->data), LAST_BYTES) : 0);
    bytes_remove(capture, FIRST_BYTES, capture->size - FIRST_BYTES - LAST_BYTES);
}

static void listen_once(struct frames *frames, double seconds) {
    struct listener *listener = &frames->listener;
    struct framing before = listener->framing;
    size_t size = frames->capture.size;
    if (!listener_take(listener, &frames->capture, seconds))
        listener_give_up(listener);
    // The target has begun another run.
    if (before.has_header && listener->framing.run_id != before.run_id) {
        frames->capture.size = size = 0;
        forget_analysis(frames);
    }
    if (frames->capture.size != size)
        forget_the_middle(&frames->capture);
    doze(0);
}

static void begin_listening(struct frames *frames) {
    listener_open(&frames->listener, frames->session);
    while (!frames->listener.framing.has_header && !interruptions())
        listen_once(frames, 1);
}

// ---------------------------------------------------------------- either

struct frames *frames_open(struct session *session, bool profiles, double seconds) {
    static struct frames frames;
    frames.session = session;
    frames.profiles = profiles;
    if (session_only_listens(session))
        begin_listening(&frames);
    else
        begin_own_run(&frames, seconds);
    return &frames;
}

void frames_next(struct frames *frames, double until) {
    if (frames->run)
        measure_interval(frames, until);
    while (!frames->run && !interruptions() && link_now() < until)
        listen_once(frames, until - link_now());
    analyse_frame(frames);
    if (frames->run)
        adapt_period(frames);
}

void frames_close(struct frames *frames) {
    if (frames->run)
        run_end(frames->run);
    forget_analysis(frames);
}
