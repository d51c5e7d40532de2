#include "analysis.h"

// The library fails for one of two reasons.
static void require(const struct job *job, bool done) {
    check_reading(job);
    if (!done)
        checked(NULL);
}

const struct sonde_losses_found *losses_of(const struct job *job) {
    static struct sonde_losses *losses;
    static const struct sonde_capture *capture;
    if (capture != job->capture) {
        sonde_losses_close(losses);
        capture = job->capture;
        losses = sonde_losses_read(job->capture);
        require(job, losses);
    }
    return sonde_losses_found(losses);
}

struct sonde_counts *for_each_record(const struct job *job,
                                     void (*take)(void *context,
                                                  const struct sonde_decode_record *record,
                                                  const struct sonde_counts *counts),
                                     void *context) {
    struct sonde_counts *counts = sonde_counts_of_capture(job->capture, job->names);
    require(job, counts);
    struct sonde_decode_records *records = checked(sonde_decode_records_open(job->capture));
    for (const struct sonde_decode_record *record; (record = sonde_decode_records_next(records));) {
        require(job, sonde_counts_add(counts, record));
        if (take)
            take(context, record, counts);
    }
    sonde_decode_records_close(records);
    check_reading(job);
    return counts;
}

bool has_tasks(const struct job *job) {
    bool any = false;
    for (uint8_t c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        any |= sonde_names_has_family(job->names, c, SONDE_NAMES_TASKS);
    return any;
}

struct sonde_shares *shares_of(const struct job *job) {
    const struct sonde_losses_found *found = losses_of(job);
    struct sonde_counts *counts = sonde_counts_of_capture(job->capture, job->names);
    require(job, counts);
    struct sonde_shares *shares = checked(sonde_shares_open(job->header, job->names));
    struct sonde_feed *feed =
        checked(sonde_feed_open(job->capture, SONDE_FEED_EVENT | SONDE_FEED_GAP | SONDE_FEED_RECORD,
                                found->gap, found->gaps));
    for (const struct sonde_feed_item *item; (item = sonde_feed_next(feed));) {
        if (item->kind == SONDE_FEED_RECORD)
            require(job, sonde_counts_add(counts, item->record));
        require(job, sonde_shares_add(shares, item, counts));
    }
    require(job, sonde_shares_finish(shares));
    sonde_feed_close(feed);
    sonde_counts_close(counts);
    return shares;
}

struct span_filter {
    const struct selection *selection;
    struct sonde_spans_sink sink;
};

static void pass_begin(void *context, const struct sonde_span *span) {
    const struct span_filter *filter = context;
    if (filter->sink.began)
        filter->sink.began(filter->sink.context, span);
}

static void pass_if_selected(void *context, const struct sonde_span *span) {
    const struct span_filter *filter = context;
    const struct selection *s = filter->selection;
    const bool *id = s->id[span->lane.event_class];
    if (s->source[span->lane.source] && s->channel[span->lane.channel] &&
        (id[span->id] || id[span->end_id]))
        filter->sink.ended(filter->sink.context, span);
}

void for_each_span(const struct selection *selection, struct sonde_spans_sink sink,
                   void (*take_event)(void *context, const struct sonde_decode_event *event)) {
    const struct job *job = selection->job;
    const struct sonde_losses_found *found = losses_of(job);
    struct span_filter filter = {selection, sink};
    struct sonde_spans *spans =
        checked(sonde_spans_open(job->names, selection->window,
                                 (struct sonde_spans_sink){&filter, pass_begin, pass_if_selected}));
    struct sonde_feed *feed = checked(
        sonde_feed_open(job->capture, SONDE_FEED_EVENT | SONDE_FEED_GAP, found->gap, found->gaps));
    for (const struct sonde_feed_item *item; (item = sonde_feed_next(feed));) {
        if (!sonde_spans_add(spans, item))
            checked(NULL);
        if (take_event && item->kind == SONDE_FEED_EVENT)
            take_event(sink.context, item->event);
    }
    check_reading(job);
    sonde_spans_finish(spans, max_of(job->summary->last_time, job->summary->report.time));
    sonde_feed_close(feed);
    sonde_spans_close(spans);
}

static void add_duration(void *durations, const struct sonde_span *span) {
    if (!sonde_durations_add(durations, span))
        checked(NULL);
}

struct sonde_durations *durations_of(const struct selection *selection) {
    const struct sonde_losses_found *found = losses_of(selection->job);
    struct sonde_durations *durations = checked(sonde_durations_open(selection->job->names));
    do
        for_each_span(selection, (struct sonde_spans_sink){durations, NULL, add_duration}, NULL);
    while (sonde_durations_again(durations, found->gap, found->gaps, selection->window));
    return durations;
}
