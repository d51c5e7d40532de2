// Figures that several commands derive from a capture.
#include "cli.h"

#include <string.h>

static void widen(struct time_span *span, uint64_t first, uint64_t last) {
    span->first = first < span->first ? first : span->first;
    span->last = last > span->last ? last : span->last;
}

struct time_span capture_span(const struct job *job) {
    const struct sonde_capture_summary *s = job->summary;
    struct time_span span = {UINT64_MAX, 0};
    if (s->events)
        widen(&span, s->first_time, s->last_time);
    if (s->copies + s->samples)
        widen(&span, s->first_record_time, s->last_record_time);
    if (s->packets[SONDE_CAPTURE_REPORT])
        widen(&span, s->report.time, s->report.time);
    return span.first <= span.last ? span : (struct time_span){0, 0};
}

uint64_t export_rate(const struct job *job) {
    const uint64_t giga = 1000000000, rate = job->header->rate_hz;
    if (rate && rate <= INT64_MAX && capture_span(job).last / rate < INT64_MAX / giga)
        return rate;
    warn("%s: note: the clock rate is %s, so one cycle is shown as 1 ns", job->input,
         rate ? "out of range for these times" : "unknown");
    return giga;
}

bool ratio_value(const struct sonde_names_ratio *ratio, const struct sonde_decode_count *counts,
                 double *value) {
    const struct sonde_decode_count *a = &counts[ratio->numerator],
                                    *b = &counts[ratio->denominator];
    if (!a->known || !b->known || !b->count)
        return false;
    *value = ratio->scale * (double)a->count / (double)b->count;
    return true;
}

double mean_fill(const struct job *job, enum sonde_capture_reason reason) {
    // A packet takes its words and its checksum.
    double packets = (double)job->summary->packets[reason];
    double room = packets * job->header->parameters.trace_buffer_bytes;
    return room > 0 ? 4 * ((double)job->summary->packet_words[reason] + packets) / room : 0;
}

void list_fates(const struct job *job, struct fate fates[FATES]) {
    const struct sonde_capture_summary *s = job->summary;
    const struct fate list[FATES] = {
        {"decoded", "in this capture", s->events},
        {"dropped", "the source's queue was full", s->report.all.dropped},
        {"filtered", "the source, channel or class was off", s->report.all.filtered},
        {"out of range", "beyond the parameters", s->report.all.out_of_range},
        {"overwritten", "older than the oldest data here", s->overwritten},
        {"lost", "bus errors, an abort, or damage to the file", s->lost}};
    memcpy(fates, list, sizeof list);
}

static struct loss loss_between(enum loss_kind kind, uint64_t events, uint64_t first,
                                uint64_t *last, uint64_t at_least) {
    first = first > *last ? first : *last;
    *last = at_least > first ? at_least : first;
    return (struct loss){.kind = kind, .events = events, .first = first, .last = *last};
}

void for_each_loss(const struct job *job, void (*take)(void *context, const struct loss *loss),
                   void *context) {
    const struct sonde_capture_summary *s = job->summary;
    struct time_span span = capture_span(job);
    uint64_t oldest = s->events ? s->first_time : span.first;
    if (s->overwritten)
        take(context, &(struct loss){LOSS_OVERWRITTEN, 0, s->overwritten, oldest, oldest});
    if (!s->lost && !s->report.all.dropped)
        return;

    uint64_t dropped[SONDE_CAPTURE_MAX_SOURCES] = {0}, drop_end[SONDE_CAPTURE_MAX_SOURCES] = {0};
    uint64_t lost = 0, lost_end = 0, reported = 0;
    // Lost events have no time of their own. They get that of the packets written around them,
    // from the block before the one whose total shows the loss.
    uint64_t block = 0, block_time = oldest, earlier_time = oldest, newest = oldest;
    struct sonde_decode_packets *packets = checked(sonde_decode_packets_open(job->capture));
    for (const struct sonde_decode_packet *p; (p = sonde_decode_packets_next(packets));) {
        if (p->position / 4096 != block) {
            block = p->position / 4096;
            earlier_time = block_time;
            block_time = newest;
        }
        newest = p->last_time > newest ? p->last_time : newest;
        if (p->lost > lost) {
            struct loss loss =
                loss_between(LOSS_LOST, p->lost - lost, earlier_time, &lost_end, newest);
            take(context, &loss);
            lost = p->lost;
        }
        if (!p->report)
            continue;
        uint64_t since = p->report->causes & SONDE_CAPTURE_CAUSE_DROP ? p->report->first_drop_time
                         : reported                                   ? reported
                         : oldest < p->report->time                   ? oldest
                                                                      : p->report->time;
        reported = p->report->time;
        for (unsigned i = 0; i < SONDE_CAPTURE_MAX_SOURCES; i++) {
            uint64_t total = p->report->source[i].dropped;
            if (total <= dropped[i])
                continue;
            struct loss loss =
                loss_between(LOSS_DROPPED, total - dropped[i], since, &drop_end[i], reported);
            loss.source = i;
            take(context, &loss);
            dropped[i] = total;
        }
    }
    sonde_decode_packets_close(packets);
    check_reading(job);
    if (s->lost > lost) {
        struct loss loss = loss_between(LOSS_LOST, s->lost - lost, newest, &lost_end, newest);
        take(context, &loss);
    }
}

void for_each_record(const struct job *job,
                     void (*take)(void *context, const struct sonde_decode_record *record,
                                  const struct sonde_decode_count *counts),
                     void *context, struct sonde_decode_count *totals) {
    struct sonde_decode_records *records = checked(sonde_decode_records_open(job->capture));
    struct sonde_decode_tally *tally = checked(sonde_decode_tally_open(job->capture));
    for (const struct sonde_decode_record *record; (record = sonde_decode_records_next(records));) {
        const struct sonde_decode_count *counts = sonde_decode_tally_add(tally, record);
        if (take)
            take(context, record, counts);
    }
    if (totals)
        memcpy(totals, sonde_decode_tally_totals(tally),
               SONDE_CAPTURE_MAX_COUNTERS * sizeof *totals);
    sonde_decode_tally_close(tally);
    sonde_decode_records_close(records);
    check_reading(job);
}
