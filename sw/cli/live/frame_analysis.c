// Runs the library's analysis over what is new in an interval's capture.
#include "frames.h"
#include "open.h"
#include "program.h"

#include <string.h>

static void forget_profile(struct frames *frames) {
    sonde_profile_free(frames->profile);
    sonde_profile_close(frames->analysis);
    frames->profile = NULL;
    frames->analysis = NULL;
}

void forget_analysis(struct frames *frames) {
    forget_profile(frames);
    sonde_counts_close(frames->counts);
    frames->counts = NULL;
    frames->cycle = frames->next_event = 0;
    memset(frames->before, 0, sizeof frames->before);
}

// ---------------------------------------------------------------- counts

// A counter's first record only marks the beginning.
static void add_records(struct frames *frames, struct sonde_capture *capture) {
    const struct sonde_counts_total *totals = sonde_counts_totals(frames->counts);
    struct sonde_decode_records *records = checked(sonde_decode_records_open(capture));
    uint64_t seen = frames->cycle;
    for (const struct sonde_decode_record *r; (r = sonde_decode_records_next(records));) {
        if (r->time <= seen && !frames->run)
            continue;
        need_memory(sonde_counts_add(frames->counts, r));
        frames->cycle = r->time;
        for (unsigned c = r->first; c < r->first + r->count; c++)
            if (frames->before[c].trust == SONDE_UNKNOWN)
                frames->before[c] = totals[c];
    }
    sonde_decode_records_close(records);
}

static struct sonde_counts_interval count_between(const struct sonde_counts_total *before,
                                                  const struct sonde_counts_total *now) {
    if (now->cycles <= before->cycles || now->count < before->count ||
        now->restarted != before->restarted)
        return (struct sonde_counts_interval){0};
    return (struct sonde_counts_interval){now->doubts == before->doubts ? SONDE_EXACT
                                                                        : SONDE_PARTIAL,
                                          now->count - before->count, now->cycles - before->cycles};
}

static struct sonde_counts_ratio ratio_of(const struct frames *frames,
                                          const struct sonde_names_ratio *ratio) {
    struct sonde_counts_interval a = frames->count[ratio->numerator];
    struct sonde_counts_interval b = frames->count[ratio->denominator];
    if (!b.count || a.cycles != b.cycles)
        return (struct sonde_counts_ratio){0};
    return (struct sonde_counts_ratio){sonde_trust_least(a.trust, b.trust),
                                       ratio->scale * (double)a.count / (double)b.count, a.count,
                                       b.count, b.cycles};
}

static void find_counts(struct frames *frames, struct sonde_capture *capture) {
    const struct job *job = frames->session->job;
    add_records(frames, capture);
    const struct sonde_counts_total *totals = sonde_counts_totals(frames->counts);
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS; c++) {
        // Firmware's records may hold counters that are off.
        if (frames->shown.chosen[c] && (frames->run || job->header->counter[c].mode))
            frames->count[c] = count_between(&frames->before[c], &totals[c]);
        frames->cycles = max_of(frames->cycles, frames->count[c].cycles);
        frames->before[c] = totals[c];
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(job->names, i)); i++)
        frames->ratio[i] = ratio_of(frames, ratio);
}

// ---------------------------------------------------------------- functions

static void find_profile(struct frames *frames, struct sonde_capture *capture) {
    const struct job *job = frames->session->job;
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    if (!summary->events || summary->last_time < frames->next_event)
        return;
    struct sonde_period window = {frames->next_event, summary->last_time};
    frames->next_event = window.last + 1;
    struct sonde_losses *losses = checked(sonde_losses_read(capture));
    frames->analysis = checked(sonde_profile_open(job->names, job->firmware, &window));
    need_memory(sonde_profile_read(frames->analysis, capture, sonde_losses_found(losses)));
    sonde_losses_close(losses);
    struct sonde_profile_query query = {.event = frames->run
                                                     ? sonde_profile_event(frames->analysis, 0)
                                                     : choose_event(job, frames->analysis, false)};
    frames->event = label("%s", query.event ? query.event : "");
    frames->profile = checked(sonde_profile_result(frames->analysis, &query));
}

// ---------------------------------------------------------------- both

// Firmware's drain brings its own names, settings and build ids.
static void meet_run(struct frames *frames, struct sonde_capture *capture) {
    struct job *job = frames->session->job;
    struct sonde_decode_error error;
    job->capture = capture;
    if (!job->names)
        take_own_names(job);
    job->capture = NULL;
    if (job->firmware && !job->option[OPTION_IGNORE_BUILD_ID] &&
        !sonde_firmware_match(job->firmware, capture, &error))
        fail(EXIT_ERROR, "%s; --ignore-build-id uses it all the same", error.message);
    choose_counters(job, job->header->parameters.counters, &frames->shown);
}

void analyse_frame(struct frames *frames) {
    struct session *session = frames->session;
    forget_profile(frames);
    memset(frames->count, 0, sizeof frames->count);
    memset(frames->ratio, 0, sizeof frames->ratio);
    frames->cycles = 0;
    struct sonde_decode_error error;
    struct sonde_capture *capture =
        sonde_capture_open_memory(frames->capture.data, frames->capture.size, &error);
    if (!capture && frames->run)
        session_fail(session, "%s", error.message);
    if (!capture)
        return;
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    if (frames->run && (summary->damaged || (frames->run->counters.count && !summary->copies)))
        session_fail(session, "what came from the region is damaged; is there a cache between?");
    session->header = *sonde_capture_header(capture);
    // The notes come before the first record or event, unless the listener joined late.
    bool has_content = summary->events || summary->copies || summary->samples;
    if (!frames->counts && (has_content || frames->run)) {
        if (!frames->run)
            meet_run(frames, capture);
        frames->counts = checked(sonde_counts_open(&session->header, NULL));
    }
    if (frames->counts)
        find_counts(frames, capture);
    if (frames->counts && frames->profiles)
        find_profile(frames, capture);
    sonde_capture_close(capture);
}
