// Finds the times that missing events cover, from the packets and reports around them.
//
// A missing event has no time of its own. But each category's packets come in time order, so what
// a hole in the stream took from a category lies between its packets on either side of the hole.
// And events are packed in time order, so the packets after a hole give a time that none of the
// missing events can have passed: the hole's horizon.
#include "../decode/capture_internal.h"
#include "losses_state.h"
#include "unbroken.h"

#include <stdlib.h>
#include <string.h>

struct sonde_losses *sonde_losses_open(const struct sonde_capture_header *header) {
    struct sonde_losses *l = calloc(1, sizeof *l);
    if (l) {
        l->buffers = header->parameters.trace_buffers;
        l->external_time = header->parameters.external_time;
        l->gives_way = header->format_version >= 2 && header->recorder;
        l->may_end_outside = header->format_version >= 2 && !header->recorder;
    }
    return l;
}

void sonde_losses_close(struct sonde_losses *losses) {
    if (!losses)
        return;
    free(losses->losses.items);
    free(losses->gaps.items);
    free(losses->narrow.items);
    free(losses->wide.items);
    free(losses->triggers.items);
    free(losses);
}

uint64_t sondelib_whole_until(const struct sonde_losses *l) {
    uint64_t time = l->newest;
    for (unsigned i = 0; i < l->categories; i++)
        time = min64(time, l->category[l->seen[i]].last);
    return max64(time, l->flushed);
}

static bool is_start_uncounted(const struct sonde_losses *l) {
    return l->start_missing && !l->lost_total && !l->overwritten_total && !l->flushed;
}

static void open_hole(struct sonde_losses *l) {
    if (l->holes++ == 0)
        l->flushed_at_first_hole = l->flushed;
    l->packets_since_report = l->report_written = 0;
    l->horizon = (struct horizon){l->newest, l->buffers + 1};
    if (l->lost.open || !l->begun)
        return;
    l->lost.open = true;
    l->lost.flushed = l->flushed;
    // The next total counts the events of both holes.
    l->lost.first = is_start_uncounted(l) ? l->flushed : sondelib_whole_until(l);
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

static void hold_loss(struct sonde_losses *l, enum sonde_gap_kind kind, uint64_t last,
                      uint64_t events) {
    struct sonde_gap loss = {kind,          SONDE_GAP_ANY,
                             SONDE_GAP_ANY, l->flushed,
                             last,          {events, events ? SONDE_EXACT : SONDE_UNKNOWN}};
    loss.first = l->lost.open ? l->lost.first : l->flushed;
    l->out_of_memory |= !sondelib_gap_add(&l->narrow, loss);
    loss.first = l->lost.open ? l->lost.flushed : l->flushed;
    l->out_of_memory |= !sondelib_gap_add(&l->wide, loss);
}

static void settle_losses(struct sonde_losses *l, const gap_list *held) {
    for (size_t i = 0; i < held->count; i++)
        l->out_of_memory |= !sondelib_gap_add(&l->losses, held->items[i]);
    l->narrow.count = l->wide.count = 0;
}

static void list_lost(struct sonde_losses *l, uint64_t last) {
    if (!l->lost.events && !l->lost.overtaken && !l->lost.in_start)
        return;
    if (l->lost.in_start)
        hold_loss(l, SONDE_GAP_UNREPORTED, last, 0);
    if (l->lost.events)
        hold_loss(l, SONDE_GAP_LOST, last, l->lost.events);
    if (l->lost.overtaken)
        hold_loss(l, SONDE_GAP_OVERWRITTEN, last, l->lost.overtaken);
    memset(&l->lost, 0, sizeof l->lost);
}

// The running totals tell of a hole's events only some packets after it.
static void count_missing(struct sonde_losses *l, uint64_t lost, uint64_t overwritten) {
    uint64_t more = excess(overwritten, l->overwritten_total);
    bool at_start = !l->lost.open || (l->start_missing && !l->overwritten_total);
    *(at_start ? &l->overwritten_at_start : &l->lost.overtaken) += more;
    l->overwritten_total += more;
    l->lost.in_start |= at_start && more && l->lost.open;
    l->lost.events += excess(lost, l->lost_total);
    l->lost_total = max64(l->lost_total, lost);
}

static void mend_category(struct sonde_losses *l, unsigned number, uint64_t whole_from) {
    struct category *category = &l->category[number];
    if (category->holes != l->holes)
        add_gap(l, SONDE_GAP_LOST, SONDE_GAP_ANY, number, just_after(l, category->last),
                horizon_or(l, whole_from));
}

// Any hole so far may have held packets of it, and their buffer may have been open since a flush.
static void meet_category(struct sonde_losses *l, unsigned number, uint64_t time) {
    l->seen[l->categories++] = (uint16_t)number;
    l->category[number] = (struct category){.seen = true,
                                            .first = time,
                                            .early_holes = l->holes,
                                            .early_until = horizon_or(l, just_before(l, time))};
    l->lost.first = l->lost.flushed;
    settle_losses(l, &l->wide);
}

static void add_events(struct sonde_losses *l, const struct sonde_decode_packet *packet) {
    unsigned number = sonde_category(packet->channel, packet->event_class);
    struct category *category = &l->category[number];
    if (category->seen)
        mend_category(l, number, just_before(l, packet->first_time));
    else
        meet_category(l, number, packet->first_time);
    category->last = packet->last_time;
    category->holes = l->holes;
    l->newest_event = max64(l->newest_event, packet->last_time);
    if (l->stop.open)
        l->stop.resumed = min64(l->stop.resumed, packet->first_time);
    // The pool cannot hold this many packets behind a report that still waits.
    if (++l->packets_since_report == 2 * (uint64_t)l->buffers)
        l->report_written = l->newest_event;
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
        sondelib_add_report(l, packet->report);
    else
        add_events(l, packet);
    sondelib_advance_untold(l);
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

// No total tells of events in these holes. They may have held some, or the report of a stop.
static void list_uncounted(struct sonde_losses *l, bool flushed, struct sonde_period period) {
    if (l->lost.open || (!flushed && is_start_uncounted(l)))
        hold_loss(l, SONDE_GAP_UNREPORTED, horizon_or(l, period.last), 0);
}

bool sonde_losses_finish(struct sonde_losses *l, const struct sonde_capture_summary *summary) {
    struct sonde_period period = sonde_losses_period(summary);
    if (summary->lost > l->lost_total)
        open_hole(l);
    count_missing(l, summary->lost, summary->overwritten);
    list_lost(l, horizon_or(l, period.last));
    list_uncounted(l, summary->flushed, period);
    settle_losses(l, &l->narrow);
    for (unsigned i = 0; i < l->categories; i++) {
        const struct category *category = &l->category[l->seen[i]];
        // An overwritten start has a gap of its own.
        if (category->early_holes > (l->overwritten_at_start != 0) &&
            category->early_until >= l->flushed_at_first_hole)
            add_gap(l, SONDE_GAP_LOST, SONDE_GAP_ANY, l->seen[i], l->flushed_at_first_hole,
                    category->early_until);
        mend_category(l, l->seen[i], period.last);
    }
    if (l->overwritten_at_start)
        list_overwritten(l, l->overwritten_at_start, period);
    sondelib_end_reports(l, summary->flushed, period);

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
        sondelib_add_report(l, &s->report);
        return true;
    }
    struct sonde_decode_packets *packets = sonde_decode_packets_open(capture);
    bool added = packets;
    for (const struct sonde_decode_packet *p; added && (p = sonde_decode_packets_next(packets));)
        added = sonde_losses_add(l, p);
    sonde_decode_packets_close(packets);
    return added;
}

static bool find_unbroken(struct sonde_losses *l, struct sonde_capture *capture) {
    if (!l->gives_way || !l->triggers.count || !l->report.all.dropped ||
        l->holes > l->start_missing)
        return true;
    bool done = sondelib_cut_unbroken(capture, l->triggers.items, l->triggers.count, &l->gaps);
    l->found.gap = l->gaps.items;
    l->found.gaps = l->gaps.count;
    return done;
}

struct sonde_losses *sonde_losses_read(struct sonde_capture *capture) {
    struct sonde_losses *l = sonde_losses_open(sonde_capture_header(capture));
    if (l && add_packets(l, capture) && sonde_losses_finish(l, sonde_capture_summary(capture)) &&
        find_unbroken(l, capture) && !sonde_capture_failure(capture))
        return l;
    sonde_losses_close(l);
    return NULL;
}
