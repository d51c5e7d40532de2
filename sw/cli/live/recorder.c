// Runs Sonde for `sonde record`, and drains it.
#include "recorder.h"
#include "sonde_regs.h"

#include <math.h>
#include <stdlib.h>

// ---------------------------------------------------------------- start and stop

static void set_trace_up(struct recorder *r) {
    struct remote *remote = &r->run->remote;
    const struct sonde *sonde = &remote->sonde;
    const struct link *link = &remote->session->link;
    remote_must(remote, sonde_trace_set_filter(sonde, &r->filter), "setting the filter");
    // Quiet categories should reach the file too, in case the link dies.
    enum sonde_error error = sonde_trace_set_age(
        sonde, (uint32_t)clamped(r->run->cycles_a_second, 1024, SONDE_TRACE_AGE_VALUE_MASK));
    remote_must(remote, error == SONDE_ERROR_ABSENT ? SONDE_OK : error, "setting the age");
    if (r->triggers || r->plan.recorder)
        remote_must(remote, sonde_trace_set_triggers(sonde, r->triggers, SONDE_NO_LIMIT, r->after),
                    "setting the triggers");
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++)
        if (r->threshold[c])
            remote_must(remote,
                        sonde_counter_set_threshold(sonde, c, r->threshold[c], SONDE_ALERT_TRIGGER),
                        "setting a threshold");
    if (!link->calls->wait || r->plan.recorder)
        return;
    remote_must(remote, sonde_trace_set_watermark(sonde, (sonde->region.trace_blocks + 3) / 4),
                "setting the watermark");
    remote_must(remote, sonde_trace_irq_enable(sonde, SONDE_TRACE_ABOVE_WATERMARK),
                "enabling the watermark");
    if (!(link->kept & LINK_KEEPS_WINDOW))
        remote_must(remote, sonde_irq_enable(sonde, SONDE_ON_TRACE), "enabling the interrupt");
}

// The trace runs before the counters do, or it could miss a threshold.
static void start(struct recorder *r) {
    struct run *run = r->run;
    struct remote *remote = &run->remote;
    struct sonde_sampling sampling = {.area = &run->area[AREA_SAMPLES],
                                      .first = run->counters.first,
                                      .period = r->counter_period,
                                      .options = r->plan.recorder ? SONDE_WITH_OVERWRITE : 0};
    if (r->plan.ring_bytes) {
        set_trace_up(r);
        remote_must(remote, sonde_trace_start(&remote->sonde), "starting the trace");
    }
    r->file.began = link_now();
    if (r->plan.samples) {
        run_start_counters(run);
        remote_must(remote, sonde_sample_start(&run->fifo, &sampling), "sampling the counters");
    }
    r->stop_at = link_now() + seconds_option(r->job, OPTION_TIME, INFINITY);
    samplers_start(&run->adapters, r->event, r->pc_period);
}

// It fetches no memory, so the drain's sink may call it.
static void stop(struct recorder *r) {
    struct remote *remote = &r->run->remote;
    if (r->stopped)
        return;
    r->stopped = true;
    run_check(r->run);
    samplers_stop(&r->run->adapters);
    monitors_stop(&r->run->adapters);
    if (r->plan.samples)
        remote_must(remote, sonde_counters_stop(&remote->sonde), "stopping the counters");
    if (r->plan.ring_bytes)
        remote_must(remote, sonde_trace_stop(&remote->sonde), "stopping the trace");
    if (r->plan.samples)
        remote_must(remote, sonde_sample_stop(&r->run->fifo), "stopping the samples");
    r->interruptions_at_stop = interruptions();
}

static void stop_if_due(struct recorder *r) {
    if (interruptions() || link_now() >= r->stop_at)
        stop(r);
}

// Also follows the trigger and the drops.
static struct sonde_trace_progress look_at_trace(struct recorder *r) {
    struct page *registers = &r->run->remote.registers;
    if (!r->plan.ring_bytes)
        return (struct sonde_trace_progress){0};
    uint32_t status = page_read(registers, SONDE_TRACE_STATUS);
    struct sonde_trace_progress progress = {
        .phase = (enum sonde_phase)(status & SONDE_TRACE_STATUS_STATE_MASK),
        .triggers = status & SONDE_TRACE_STATUS_TRIGGER_MASK,
        .flushing = status & SONDE_TRACE_STATUS_FLUSHING_MASK};
    if (progress.phase == SONDE_PHASE_STOPPED || (progress.triggers && !r->plan.recorder))
        stop(r);
    if (!r->dropping && progress_is_wanted())
        r->dropping = page_read(registers, SONDE_TRACE_FLAGS) & SONDE_TRACE_FLAGS_DROPPED_MASK;
    return progress;
}

// ---------------------------------------------------------------- a stream

static struct recorder *streaming;

// Also at an exit, since the driver may have finished a chunk just before the link failed.
static void write_whole_chunks(void) {
    struct recorder *r = streaming;
    uint64_t whole = r->run->drain.bytes;
    if (whole > r->file.written && r->file.held.size)
        recording_write(&r->file, (size_t)(whole - r->file.written));
}

// It refuses the next chunk once the trace has had its turn, which the driver takes up again.
static bool take(void *context, const void *data, size_t bytes) {
    struct recorder *r = context;
    write_whole_chunks();
    // The clock is read once in a block, since a link to memory is as fast as that.
    if (r->file.held.size % BLOCK_BYTES < bytes) {
        stop_if_due(r);
        recording_show(&r->file, r->stopped ? "draining the rest; Ctrl-C leaves it" : "recording",
                       r->dropping ? ", events were dropped" : "");
        if (r->stopped && interruptions() > r->interruptions_at_stop)
            fail(EXIT_ERROR, "interrupted: %s lacks the end of the run", r->file.path);
    }
    if (!r->file.held.size && link_now() > r->turn_ends)
        return false;
    bytes_append(&r->file.held, data, bytes);
    return true;
}

// Returns whether the trace had more to give than one turn takes.
static bool drain_once(struct recorder *r) {
    const double turn = 1;
    struct run *run = r->run;
    r->turn_ends = link_now() + turn;
    enum sonde_error error = r->plan.ring_bytes ? sonde_drain_trace(&run->drain) : SONDE_OK;
    r->turn_ends = INFINITY;
    write_whole_chunks();
    if (error == SONDE_ERROR_BAD_RING)
        run_check(run);
    remote_must(&run->remote, error == SONDE_ERROR_SINK ? SONDE_OK : error, "draining the trace");
    if (r->plan.samples)
        remote_must(&run->remote, sonde_drain_samples(&run->drain, &run->fifo), "draining samples");
    write_whole_chunks();
    return error == SONDE_ERROR_SINK;
}

// The pause grows while little comes, and shrinks before the ring could fill.
static void pause_between(struct recorder *r, uint64_t drained, double *pause) {
    struct link *link = &r->run->remote.session->link;
    uint64_t ring = BLOCK_BYTES * (uint64_t)r->run->remote.sonde.region.trace_blocks;
    bool is_busy = drained > ring / 8;
    *pause = clamped(*pause * (is_busy ? 0.25 : 2), 1e-4, 0.1);
    if (r->stopped || (is_busy && !link->calls->wait))
        return;
    double left = r->stop_at - link_now();
    if (!link->calls->wait)
        doze(clamped(left, 0, *pause));
    else if (!link->calls->wait(link, clamped(left, 0, 0.1)))
        session_fail(r->run->remote.session, "%s", link->failure);
}

static void drain_until_stopped(struct recorder *r) {
    struct run *run = r->run;
    const struct sonde_platform *platform = &run->remote.registers.platform;
    double pause = 0, waiting_since = 0;
    for (bool ended = false; !ended;) {
        stop_if_due(r);
        run_check(run);
        bool was_stopped = r->stopped;
        struct sonde_trace_progress progress = look_at_trace(r);
        uint64_t position = run->drain.position;
        bool has_more = drain_once(r);
        ended =
            was_stopped && progress.phase == SONDE_PHASE_STOPPED && !progress.flushing && !has_more;
        recording_show(&r->file, "recording", r->dropping ? ", events were dropped" : "");
        if (was_stopped && !ended && run->drain.position == position) {
            run->remote.wait_began = waiting_since;
            platform->relax(platform->context);
        }
        waiting_since = run->remote.wait_began;
        if (!has_more)
            pause_between(r, run->drain.position - position, &pause);
    }
}

static void record_stream(struct recorder *r) {
    struct run *run = r->run;
    struct remote *remote = &run->remote;
    r->turn_ends = INFINITY;
    streaming = r;
    atexit(write_whole_chunks);
    start(r);
    remote_must(remote, sonde_drain_begin(&run->drain, &remote->sonde, take, r), "the header");
    const struct sonde_area *copies = &run->area[AREA_COPIES];
    if (r->plan.samples)
        remote_must(remote, sonde_drain_slots(&run->drain, copies, 0, 1), "the first copy");
    drain_until_stopped(r);
    if (r->plan.samples) {
        run_copy(run, 1);
        remote_must(remote, sonde_drain_slots(&run->drain, copies, 1, 1), "the last copy");
    }
    // Each ends with the notes, which now have the monitors' maxima.
    remote_must(remote,
                (r->plan.ring_bytes ? sonde_drain_finish : sonde_drain_preamble)(&run->drain),
                "the end of the capture");
    write_whole_chunks();
}

// ---------------------------------------------------------------- a flight recorder

static void record_in_flight(struct recorder *r) {
    struct run *run = r->run;
    start(r);
    run->holds_capture = true;
    while (stop_if_due(r), !r->stopped) {
        run_check(run);
        bool has_fired = look_at_trace(r).triggers;
        if (progress_is_due())
            progress_show(label("%s: %.0f s", has_fired ? "triggered" : "recording in flight",
                                link_now() - r->file.began)
                              .text);
        doze(r->stopped ? 0 : clamped(r->stop_at - link_now(), 0, 0.05));
    }
    remote_must(&run->remote, sonde_trace_wait(&run->remote.sonde), "the end of the trace");
    if (r->plan.samples)
        run_copy(run, 1);
    r->file.began = link_now();
    fetch_region(&run->remote, &r->file);
    run->holds_capture = false;
}

// ---------------------------------------------------------------- either

static void tell_bus_error(struct remote *remote) {
    struct sonde_bus_error error;
    if (sonde_bus_error_take(&remote->sonde, &error))
        warn("warning: Sonde's memory port met an error at 0x%llx",
             (unsigned long long)error.address);
}

void record_own_run(struct recorder *r, struct session *session) {
    r->run = run_open(session, true);
    recorder_read_options(r);
    run_claim(r->run);
    recorder_fit_to_link(r);
    run_begin(r->run, &r->plan);
    (r->plan.recorder ? record_in_flight : record_stream)(r);
    r->file.ended = link_now();
    tell_bus_error(&r->run->remote);
    if (r->triggers && !look_at_trace(r).triggers)
        warn("note: the trigger has not fired");
    run_end(r->run);
}
