// What the reports in a trace tell of drops, stops and triggers, and what no report tells.
#include "losses_state.h"

#include <string.h>

// A drop is reported soon, unless the report before it still waits for memory or for its pause.
void sondelib_advance_untold(struct sonde_losses *l) {
    uint64_t recent = excess(l->newest, REPORT_DELAY);
    bool hole = l->holes != l->holes_at_report;
    uint64_t pause = hole || l->report.causes & SONDE_CAPTURE_CAUSE_DROP ? REPORT_PAUSE : 0;
    bool ready =
        (!hole && !l->report.causes) || (l->report_written && l->report_written + pause < recent);
    if (!ready || l->external_time || recent < l->paused_until)
        return;
    l->tail_from = max64(l->tail_from, recent);
    if (!hole)
        l->untold_from = l->tail_from;
}

static void list_drops(struct sonde_losses *l, const struct sonde_capture_report *report) {
    bool tells_first = report->causes & SONDE_CAPTURE_CAUSE_DROP;
    // A report that is missing may have told of earlier drops.
    bool may_be_earlier = l->holes != l->holes_at_report || !tells_first;
    bool may_be_final =
        l->may_end_outside && report->causes & SONDE_CAPTURE_CAUSE_STOP && !tells_first;
    uint64_t since = tells_first ? min64(l->untold_from, report->first_drop_time) : l->untold_from;
    if (l->report.causes & SONDE_CAPTURE_CAUSE_OVERFLOW)
        since = min64(since, l->overflow_from);
    uint64_t until = l->holes != l->holes_at_report && !may_be_final ? horizon_or(l, report->time)
                                                                     : report->time;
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
    l->stop.first = l->categories ? just_after(l, l->newest_event) : l->flushed;
    l->stop.resumed = UINT64_MAX;
    for (unsigned s = 0; s < SOURCES; s++)
        l->stop.filtered[s] = l->report.source[s].filtered;
}

// Every report repeats the trigger until the next start.
static void list_trigger(struct sonde_losses *l, const struct sonde_capture_report *report) {
    struct sonde_trigger trigger = {.time = report->trigger_time,
                                    .causes = report->causes & TRIGGER_CAUSES};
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

void sondelib_add_report(struct sonde_losses *l, const struct sonde_capture_report *report) {
    list_drops(l, report);
    list_out_of_range(l, report);
    follow_stops(l, report);
    list_trigger(l, report);
    if (!(l->report.causes & SONDE_CAPTURE_CAUSE_OVERFLOW))
        l->overflow_from =
            report->causes & SONDE_CAPTURE_CAUSE_DROP && l->holes == l->holes_at_report
                ? report->first_drop_time
                : l->untold_from;
    // Another kind of report does not end the pause.
    if (l->report.causes & SONDE_CAPTURE_CAUSE_DROP || l->holes != l->holes_at_report)
        l->paused_until = report->time + REPORT_PAUSE;
    l->report = *report;
    l->holes_at_report = l->holes;
    l->tail_from = l->untold_from =
        l->gives_way ? min64(report->time, l->newest_event) : report->time;
    l->packets_since_report = l->report_written = 0;
    if (report->causes & FLUSH_CAUSES)
        l->flushed = report->time;
}

// With no flush, each category's latest events may still be in its buffer.
static void list_unflushed(struct sonde_losses *l, struct sonde_period period) {
    for (unsigned i = 0; i < l->categories; i++) {
        uint64_t first = max64(just_after(l, l->category[l->seen[i]].last), l->flushed);
        if (first <= period.last)
            add_gap(l, SONDE_GAP_UNREPORTED, SONDE_GAP_ANY, l->seen[i], first, period.last);
    }
}

static void list_unreported(struct sonde_losses *l, struct sonde_period period) {
    uint64_t first = l->untold_from, horizon = horizon_or(l, period.last);
    if (l->report.causes & SONDE_CAPTURE_CAUSE_OVERFLOW) {
        first = min64(first, l->overflow_from);
    } else if (l->holes != l->holes_at_report && l->tail_from > horizon) {
        add_gap(l, SONDE_GAP_UNREPORTED, SONDE_GAP_ANY, SONDE_GAP_ANY, first, horizon);
        add_loss(l, SONDE_GAP_UNREPORTED, SONDE_GAP_ANY, first, horizon, 0);
        first = l->tail_from;
    }
    add_gap(l, SONDE_GAP_UNREPORTED, SONDE_GAP_ANY, SONDE_GAP_ANY, first, period.last);
    add_loss(l, SONDE_GAP_UNREPORTED, SONDE_GAP_ANY, min64(first, sondelib_whole_until(l)),
             period.last, 0);
    list_unflushed(l, period);
}

void sondelib_end_reports(struct sonde_losses *l, bool flushed, struct sonde_period period) {
    // With no flush at its end, the trace went on after its last stop, though no event shows when.
    if (l->stop.open && !flushed)
        l->stop.resumed = min64(l->stop.resumed, just_after(l, period.last));
    if (has_resumed(l))
        list_stop(l, NULL);
    if (l->begun && !flushed)
        list_unreported(l, period);
}
