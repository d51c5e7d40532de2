// The pass over the trace that fills the summary and lists the stragglers.
#include "event_order.h"
#include "trace_walk.h"

#include <stdlib.h>

static int compare_stragglers(const void *left, const void *right) {
    const struct straggler *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static void count_packet(struct sonde_capture_summary *summary,
                         const struct sonde_decode_packet *packet) {
    summary->packets[packet->reason]++;
    summary->packet_words[packet->reason] += packet->plain_words;
    if (packet->report) {
        summary->report = *packet->report;
        summary->flushed = report_is_flush(packet->report);
        return;
    }
    if (!summary->events || packet->first_time < summary->first_time)
        summary->first_time = packet->first_time;
    summary->last_time = max64(summary->last_time, packet->last_time);
    summary->events += packet->events;
    summary->flushed = false;
}

static void note_straggler(struct sonde_capture *capture, struct look_ahead *ahead,
                           const struct raw_packet *raw) {
    struct entries entries = entries_of(raw);
    entries_find_event(&entries);
    struct straggler straggler = {event_key(capture, &entries), raw->position};
    if (is_straggler(ahead, straggler.key))
        (void)CAPTURE_APPEND(capture, capture->stragglers, straggler);
}

// An earlier run with the very same id leaves packets that pass. They show by lying behind a flush
// with times from before it. Where time itself may go back, that also takes a gap.
static bool is_left_over(const struct sonde_capture *capture,
                         const struct sonde_decode_packet *packet) {
    const struct sonde_capture_summary *summary = &capture->summary;
    bool may_go_back =
        capture->header.parameters.external_time || summary->report.time >> (SONDE_TIME_BITS - 1);
    return summary->flushed && packet->last_time < summary->report.time &&
           (packet->after_gap || !may_go_back);
}

static bool is_latest(const struct sonde_capture_summary *summary,
                      const struct sonde_decode_packets *walk) {
    const struct sonde_capture_report *report = &walk->report;
    const struct sonde_capture_totals *all = &report->all;
    uint64_t accepted = all->offered - all->dropped - all->filtered - all->out_of_range;
    bool same_time = report->time == summary->report.time;
    bool says_more = !summary->flushed || report->all.offered > summary->report.all.offered;
    // The events of a later start have no place before it, even if only a sync record tells of
    // them.
    return (report->time > summary->report.time || (same_time && says_more)) &&
           report->time >= summary->last_time &&
           accepted >= walk->decoded + walk->overwritten + walk->lost;
}

static void count_final_report(struct sonde_capture *capture, struct sonde_decode_packets *walk) {
    capture->final_report_counts = capture->final_report_found &&
                                   sondelib_walk_to_final_report(walk) &&
                                   is_latest(&capture->summary, walk);
    if (capture->final_report_counts && sonde_decode_packets_next(walk))
        count_packet(&capture->summary, &walk->packet);
}

// Returns the end of the last packet.
static uint64_t count_packets(struct sonde_capture *capture, struct sonde_decode_packets *walk) {
    struct sonde_capture_summary *summary = &capture->summary;
    struct look_ahead ahead = {0};
    uint64_t first = 0, end = 0, lost = 0;
    for (const struct sonde_decode_packet *packet; (packet = sonde_decode_packets_next(walk));) {
        if (is_left_over(capture, packet)) {
            sondelib_finding(capture, SONDE_CAPTURE_OTHER_RUN,
                             sondelib_walk_offset(walk, packet->position), 0);
            walk->decoded -= packet->events;
            walk->lost = lost;
            walk->last_sync = 0;
            walk->packet_end = end;
            break;
        }
        if (!end)
            first = packet->position;
        else
            summary->gaps += packet->after_gap;
        if (summary->lapped)
            summary->stream_bytes += walk->raw.end - packet->position;
        end = walk->raw.end;
        lost = packet->lost;
        count_packet(summary, packet);
        if (!packet->report)
            note_straggler(capture, &ahead, &walk->raw);
    }
    capture->gapless_from = summary->gaps || !end ? NO_POSITION : first;
    if (!summary->lapped)
        summary->stream_bytes = end - first + (first % BLOCK_BYTES == SYNC_BYTES ? SYNC_BYTES : 0);
    return end;
}

void sondelib_scan_trace(struct sonde_capture *capture) {
    struct sonde_capture_summary *summary = &capture->summary;
    capture->stragglers.count = 0;
    capture->final_report_counts = false;
    struct sonde_decode_packets *walk =
        sondelib_walk_open(capture, WALK_EXPLAIN, capture->trace.start);
    if (!walk)
        return;
    uint64_t end = count_packets(capture, walk);
    uint64_t end_offset = end ? sondelib_walk_offset(walk, end - 1) + 1 : 0;
    capture->trace.end = end;
    summary->flushed &= walk->last_sync < end;
    count_final_report(capture, walk);
    summary->overwritten = walk->overwritten;
    summary->lost = walk->lost;
    if (!summary->flushed && end)
        sondelib_finding(capture, SONDE_CAPTURE_UNFLUSHED, min64(end_offset, capture->size), 0);
    sonde_decode_packets_close(walk);
    if (capture->stragglers.count)
        qsort(capture->stragglers.items, capture->stragglers.count, sizeof(struct straggler),
              compare_stragglers);
}
