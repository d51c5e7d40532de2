// Finds the times that missing events cover, from the packets and reports around them.
//
// A missing event has no time of its own. But each category's packets come in time order, so what
// a hole in the stream took from a category lies between its packets on either side of the hole.
// And events are packed in time order, so the packets after a hole give a time that none of the
// missing events can have passed: the hole's horizon.
#include "../decode/capture_internal.h"
#include "gap_list.h"

#include <stdlib.h>
#include <string.h>

enum {
    SOURCES = SONDE_CAPTURE_MAX_SOURCES,
    REPORT_PAUSE = 4096, // cycles between reports of drops
    REPORT_DELAY = 256,  // at most this many from a drop to its report otherwise
    FLUSH_CAUSES = SONDE_CAPTURE_CAUSE_FLUSH | SONDE_CAPTURE_CAUSE_ERROR | SONDE_CAPTURE_CAUSE_STOP,
    TRIGGER_CAUSES = SONDE_CAPTURE_TRIGGER_INPUT | SONDE_CAPTURE_TRIGGER_ERROR |
                     SONDE_CAPTURE_TRIGGER_COUNTER | SONDE_CAPTURE_TRIGGER_SOFTWARE
};

struct category {
    bool seen;
    uint64_t first, last; // of its events
    uint64_t holes;       // before its latest packet
};

struct horizon {
    uint64_t time;    // it holds once `packets` is 0, and grows until then
    unsigned packets; // still to be seen
};

struct sonde_losses {
    unsigned buffers;
    bool external_time, out_of_memory;
    gap_list losses, gaps;
    VECTOR(struct sonde_trigger) triggers;
    struct sonde_losses_found found;

    bool begun;
    uint64_t newest;  // of all events and reports so far
    uint64_t flushed; // the time of the latest flush, before which later packets hold nothing
    uint64_t holes;   // the missing start of a stream is one
    bool start_missing;
    struct horizon horizon; // of the latest hole
    uint64_t start_horizon;

    struct {
        bool open;
        uint64_t first;
        uint64_t events, overtaken; // not yet listed; the second by a recorder's next lap
    } lost;
    uint64_t lost_total, overwritten_total, overwritten_at_start;

    struct sonde_capture_report report; // the latest, or all zero
    uint64_t holes_at_report;
    uint64_t packets_since_report;
    uint64_t report_written; // a time by which `report` has surely reached memory, or 0

    struct {
        bool open;
        uint64_t first, resumed;
        uint64_t filtered[SOURCES]; // as reported before the stop
    } stop;
    uint64_t newest_event;

    unsigned categories;
    uint16_t seen[SONDE_CATEGORIES];
    struct category category[SONDE_CATEGORIES];
};

struct sonde_losses *sonde_losses_open(const struct sonde_capture_header *header) {
    struct sonde_losses *l = calloc(1, sizeof *l);
    if (l) {
        l->buffers = header->parameters.trace_buffers;
        l->external_time = header->parameters.external_time;
    }
    return l;
}

void sonde_losses_close(struct sonde_losses *losses) {
    if (!losses)
        return;
    free(losses->losses.items);
    free(losses->gaps.items);
    free(losses->triggers.items);
    free(losses);
}

static void add_gap(struct sonde_losses *l, enum sonde_gap_kind kind, unsigned source,
                    unsigned category, uint64_t first, uint64_t last) {
    l->out_of_memory |= !sondelib_gap_add(
        &l->gaps, (struct sonde_gap){kind, (uint16_t)source, (uint16_t)category, first, last, {0}});
}

static void add_loss(struct sonde_losses *l, enum sonde_gap_kind kind, unsigned source,
                     uint64_t first, uint64_t last, uint64_t events) {
    struct sonde_figure count = {events, events ? SONDE_EXACT : SONDE_UNKNOWN};
    l->out_of_memory |= !sondelib_gap_add(
        &l->losses, (struct sonde_gap){kind, (uint16_t)source, SONDE_GAP_ANY, first, last, count});
}

// A source offers one event a cycle, but an external time may last for many cycles.
static uint64_t just_after(const struct sonde_losses *l, uint64_t time) {
    return time + !l->external_time;
}

static uint64_t just_before(const struct sonde_losses *l, uint64_t time) {
    return excess(time, !l->external_time);
}

// ---------------------------------------------------------------- holes in the stream

static void open_hole(struct sonde_losses *l) {
    l->holes++;
    l->horizon = (struct horizon){l->newest, l->buffers + 1};
    if (l->lost.open || !l->begun)
        return;
    l->lost.open = true;
    l->lost.first = l->newest;
    for (unsigned i = 0; i < l->categories; i++)
        l->lost.first = min64(l->lost.first, l->category[l->seen[i]].last);
    l->lost.first = max64(l->lost.first, l->flushed);
}

// A report, and a packet that its last event filled, leave at once. Other buffers may have been
// open for long, but of more packets than there are buffers, one began after the hole.
static void approach_horizon(struct sonde_losses *l, const struct sonde_decode_packet *packet) {
    if (!l->horizon.packets)
        return;
    bool left_at_once = packet->report || packet->reason == SONDE_CAPTURE_FULL;
    l->horizon.time = max64(l->horizon.time, left_at_once ? packet->last_time : packet->first_time);
    l->horizon.packets = left_at_once ? 0 : l->horizon.packets - 1;
    if (!l->horizon.packets && !l->start_horizon)
        l->start_horizon = l->horizon.time;
}

static uint64_t horizon_or(const struct sonde_losses *l, uint64_t otherwise) {
    return l->horizon.packets ? otherwise : min64(l->horizon.time, otherwise);
}

static void list_lost(struct sonde_losses *l, uint64_t last) {
    if (!l->lost.events && !l->lost.overtaken)
        return;
    uint64_t first = l->lost.open ? l->lost.first : l->flushed;
    if (l->lost.events)
        add_loss(l, SONDE_GAP_LOST, SONDE_GAP_ANY, first, last, l->lost.events);
    if (l->lost.overtaken)
        add_loss(l, SONDE_GAP_OVERWRITTEN, SONDE_GAP_ANY, first, last, l->lost.overtaken);
    memset(&l->lost, 0, sizeof l->lost);
}

// The running totals tell of a hole's events only some packets after it.
static void count_missing(struct sonde_losses *l, uint64_t lost, uint64_t overwritten) {
    uint64_t more = excess(overwritten, l->overwritten_total);
    bool at_start = !l->lost.open || (l->start_missing && !l->overwritten_total);
    *(at_start ? &l->overwritten_at_start : &l->lost.overtaken) += more;
    l->overwritten_total += more;
    l->lost.events += excess(lost, l->lost_total);
    l->lost_total = max64(l->lost_total, lost);
}

static void mend_category(struct sonde_losses *l, unsigned number, uint64_t whole_from) {
    struct category *category = &l->category[number];
    if (category->holes != l->holes)
        add_gap(l, SONDE_GAP_LOST, SONDE_GAP_ANY, number, just_after(l, category->last),
                horizon_or(l, whole_from));
}

static void add_events(struct sonde_losses *l, const struct sonde_decode_packet *packet) {
    unsigned number = sonde_category(packet->channel, packet->event_class);
    struct category *category = &l->category[number];
    if (category->seen) {
        mend_category(l, number, just_before(l, packet->first_time));
    } else {
        l->seen[l->categories++] = (uint16_t)number;
        category->seen = true;
        category->first = packet->first_time;
    }
    category->last = packet->last_time;
    category->holes = l->holes;
    l->newest_event = max64(l->newest_event, packet->last_time);
    if (l->stop.open)
        l->stop.resumed = min64(l->stop.resumed, packet->first_time);
    // The pool cannot hold this many packets behind a report that still waits.
    if (++l->packets_since_report == 2 * (uint64_t)l->buffers)
        l->report_written = l->newest_event;
}

// ---------------------------------------------------------------- reports

static void list_drops(struct sonde_losses *l, const struct sonde_capture_report *report) {
    bool tells_first = report->causes & SONDE_CAPTURE_CAUSE_DROP;
    // A report that is missing may have told of earlier drops.
    bool may_be_earlier = l->holes != l->holes_at_report || !tells_first;
    uint64_t since = l->report.time;
    uint64_t until = l->holes != l->holes_at_report ? horizon_or(l, report->time) : report->time;
    for (unsigned s = 0; s < SOURCES; s++) {
        uint64_t events = excess(report->source[s].dropped, l->report.source[s].dropped);
        if (!events)
            continue;
        if (may_be_earlier)
            add_gap(l, SONDE_GAP_DROPPED, s, SONDE_GAP_ANY, since, until);
        if (tells_first)
            add_gap(l, SONDE_GAP_DROPPED, s, SONDE_GAP_ANY, report->first_drop_time, report->time);
        add_loss(l, SONDE_GAP_DROPPED, s, may_be_earlier ? since : report->first_drop_time,
                 tells_first ? report->time : until, events);
    }
}

// Nothing tells when these came, or of which category they were meant to be.
static void list_out_of_range(struct sonde_losses *l, const struct sonde_capture_report *report) {
    if (report->all.out_of_range <= l->report.all.out_of_range)
        return;
    for (unsigned s = 0; s < SOURCES; s++)
        if (report->source[s].out_of_range > l->report.source[s].out_of_range)
            add_gap(l, SONDE_GAP_OUT_OF_RANGE, s, SONDE_GAP_ANY, l->report.time, report->time);
    add_loss(l, SONDE_GAP_OUT_OF_RANGE, SONDE_GAP_ANY, l->report.time, report->time, 0);
}

// With no report, any source may have offered events while the trace stood still.
static void list_stop(struct sonde_losses *l, const struct sonde_capture_report *report) {
    uint64_t last = just_before(l, l->stop.resumed);
    bool any = false;
    for (unsigned s = 0; s < SOURCES; s++) {
        if (report && report->source[s].filtered == l->stop.filtered[s])
            continue;
        add_gap(l, SONDE_GAP_STOPPED, s, SONDE_GAP_ANY, l->stop.first, last);
        any = true;
    }
    if (any)
        add_loss(l, SONDE_GAP_STOPPED, SONDE_GAP_ANY, l->stop.first, last, 0);
    l->stop.open = false;
}

static bool has_resumed(const struct sonde_losses *l) {
    return l->stop.open && l->stop.resumed != UINT64_MAX;
}

static void follow_stops(struct sonde_losses *l, const struct sonde_capture_report *report) {
    if (has_resumed(l))
        list_stop(l, report);
    if (l->stop.open || !(report->causes & SONDE_CAPTURE_CAUSE_STOP))
        return;
    l->stop.open = true;
    l->stop.first = l->categories ? just_after(l, l->newest_event) : report->time;
    l->stop.resumed = UINT64_MAX;
    for (unsigned s = 0; s < SOURCES; s++)
        l->stop.filtered[s] = l->report.source[s].filtered;
}

// Every report repeats the trigger until the next start.
static void list_trigger(struct sonde_losses *l, const struct sonde_capture_report *report) {
    struct sonde_trigger trigger = {report->trigger_time, report->causes & TRIGGER_CAUSES};
    bool repeated = (l->report.causes & TRIGGER_CAUSES) == trigger.causes &&
                    l->report.trigger_time == trigger.time;
    if (!trigger.causes || repeated)
        return;
    if (l->triggers.count == 2 * (size_t)SONDE_LOSSES_MAX_TRIGGERS) {
        l->triggers.count /= 2;
        memcpy(l->triggers.items, l->triggers.items + l->triggers.count,
               l->triggers.count * sizeof trigger);
    }
    l->out_of_memory |= !VECTOR_APPEND(l->triggers, trigger);
    l->found.all_triggers.value++;
}

static void add_report(struct sonde_losses *l, const struct sonde_capture_report *report) {
    list_drops(l, report);
    list_out_of_range(l, report);
    follow_stops(l, report);
    list_trigger(l, report);
    l->report = *report;
    l->holes_at_report = l->holes;
    l->packets_since_report = l->report_written = 0;
    if (report->causes & FLUSH_CAUSES)
        l->flushed = report->time;
}

bool sonde_losses_add(struct sonde_losses *l, const struct sonde_decode_packet *packet) {
    // An abort can end a block with a whole packet, and only the next block's total tells of it.
    bool unseen_hole = packet->lost > l->lost_total &&
                       (!l->lost.open || packet->position % BLOCK_BYTES == SYNC_BYTES);
    if (!l->begun)
        l->start_missing = packet->position != SYNC_BYTES;
    if (l->begun ? packet->after_gap || unseen_hole : l->start_missing)
        open_hole(l);
    l->begun = true;
    l->newest = max64(l->newest, packet->last_time);
    count_missing(l, packet->lost, packet->overwritten);
    approach_horizon(l, packet);
    if (!l->horizon.packets)
        list_lost(l, l->horizon.time);
    if (packet->report)
        add_report(l, packet->report);
    else
        add_events(l, packet);
    return !l->out_of_memory;
}

// ---------------------------------------------------------------- the end

// They end where every category that the capture holds is whole.
static void list_overwritten(struct sonde_losses *l, uint64_t events, struct sonde_period period) {
    uint64_t last = 0;
    for (unsigned i = 0; i < l->categories; i++)
        last = max64(last, l->category[l->seen[i]].first);
    last = min64(last, l->start_horizon ? l->start_horizon : period.last);
    add_gap(l, SONDE_GAP_OVERWRITTEN, SONDE_GAP_ANY, SONDE_GAP_ANY, 0, last);
    add_loss(l, SONDE_GAP_OVERWRITTEN, SONDE_GAP_ANY, 0, last, events);
}

// A drop is reported soon, unless the report before it still waits for memory or for its pause.
static void list_unreported(struct sonde_losses *l, struct sonde_period period) {
    uint64_t recent = excess(l->newest, REPORT_DELAY), first = l->report.time;
    uint64_t pause = l->report.causes & SONDE_CAPTURE_CAUSE_DROP ? REPORT_PAUSE : 0;
    bool ready = !l->report.causes || (l->report_written && l->report_written + pause < recent);
    if (ready && !l->external_time && l->holes == l->holes_at_report)
        first = max64(first, recent);
    add_gap(l, SONDE_GAP_UNREPORTED, SONDE_GAP_ANY, SONDE_GAP_ANY, first, period.last);
    add_loss(l, SONDE_GAP_UNREPORTED, SONDE_GAP_ANY, first, period.last, 0);
}

bool sonde_losses_finish(struct sonde_losses *l, const struct sonde_capture_summary *summary) {
    struct sonde_period period = sonde_losses_period(summary);
    if (summary->lost > l->lost_total)
        open_hole(l);
    count_missing(l, summary->lost, summary->overwritten);
    list_lost(l, horizon_or(l, period.last));
    for (unsigned i = 0; i < l->categories; i++)
        mend_category(l, l->seen[i], period.last);
    if (l->overwritten_at_start)
        list_overwritten(l, l->overwritten_at_start, period);
    if (has_resumed(l))
        list_stop(l, NULL);
    if (l->begun && !summary->flushed)
        list_unreported(l, period);

    // What began before the capture is shown from the capture's start.
    for (size_t i = 0; i < l->losses.count; i++) {
        struct sonde_gap *loss = &l->losses.items[i];
        if (!loss->first)
            loss->first = min64(period.first, loss->last);
    }
    sondelib_gap_sort(&l->losses);
    sondelib_gap_sort(&l->gaps);
    bool every_report = summary->flushed && !l->holes;
    l->found = (struct sonde_losses_found){
        .loss = l->losses.items,
        .losses = l->losses.count,
        .gap = l->gaps.items,
        .gaps = l->gaps.count,
        .trigger = l->triggers.items,
        .triggers = l->triggers.count,
        .all_triggers = {l->found.all_triggers.value, every_report ? SONDE_EXACT : SONDE_PARTIAL}};
    return !l->out_of_memory;
}

const struct sonde_losses_found *sonde_losses_found(const struct sonde_losses *losses) {
    return &losses->found;
}

static bool add_packets(struct sonde_losses *l, struct sonde_capture *capture) {
    const struct sonde_capture_summary *s = sonde_capture_summary(capture);
    // Most traces have one report and nothing missing, and need not be read again.
    if (s->flushed && s->packets[SONDE_CAPTURE_REPORT] == 1 && !s->findings && !s->lost &&
        !s->overwritten && !s->report.all.dropped) {
        add_report(l, &s->report);
        return true;
    }
    struct sonde_decode_packets *packets = sonde_decode_packets_open(capture);
    bool added = packets;
    for (const struct sonde_decode_packet *p; added && (p = sonde_decode_packets_next(packets));)
        added = sonde_losses_add(l, p);
    sonde_decode_packets_close(packets);
    return added;
}

struct sonde_losses *sonde_losses_read(struct sonde_capture *capture) {
    struct sonde_losses *l = sonde_losses_open(sonde_capture_header(capture));
    if (l && add_packets(l, capture) && sonde_losses_finish(l, sonde_capture_summary(capture)) &&
        !sonde_capture_failure(capture))
        return l;
    sonde_losses_close(l);
    return NULL;
}
