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
    summary->packet_words[packet->reason] += packet->words;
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
    struct entries entries = entries_of(raw->data, raw->words);
    entries_find_event(&entries);
    struct straggler straggler = {event_key(capture, &entries), raw->position};
    if (is_straggler(ahead, straggler.key))
        (void)CAPTURE_APPEND(capture, capture->stragglers, straggler);
}

void sondelib_scan_trace(struct sonde_capture *capture) {
    struct sonde_capture_summary *summary = &capture->summary;
    struct sonde_decode_packets *walk =
        sondelib_walk_open(capture, WALK_EXPLAIN, capture->trace.start);
    if (!walk)
        return;
    struct look_ahead ahead = {0};
    uint64_t first = 0, end = 0;
    for (const struct sonde_decode_packet *packet; (packet = sonde_decode_packets_next(walk));) {
        if (!end)
            first = packet->position;
        else
            summary->gaps += packet->after_gap;
        end = walk->raw.end;
        count_packet(summary, packet);
        if (!packet->report)
            note_straggler(capture, &ahead, &walk->raw);
    }
    capture->gapless_from = summary->gaps || !end ? NO_POSITION : first;
    summary->overwritten = walk->overwritten;
    summary->lost = walk->lost;
    summary->stream_bytes = end - (first % BLOCK_BYTES == SYNC_BYTES ? first - SYNC_BYTES : first);
    summary->flushed &= walk->last_sync < end;
    if (!summary->flushed && end)
        sondelib_finding(capture, SONDE_CAPTURE_UNFLUSHED, sondelib_walk_offset(walk, end - 1) + 1,
                         0);
    capture->trace.end = end;
    sonde_decode_packets_close(walk);
    if (capture->stragglers.count)
        qsort(capture->stragglers.items, capture->stragglers.count, sizeof(struct straggler),
              compare_stragglers);
}
