// What a capture's summary alone tells.
#include "../common/support.h"
#include "sonde_losses.h"

const char *sonde_trust_name(enum sonde_trust trust) {
    return trust == SONDE_EXACT ? "exact" : trust == SONDE_PARTIAL ? "partial" : "unknown";
}

// "At least none" says nothing.
static struct sonde_figure figure(uint64_t value, bool exact) {
    return (struct sonde_figure){value, exact   ? SONDE_EXACT
                                        : value ? SONDE_PARTIAL
                                                : SONDE_UNKNOWN};
}

struct sonde_fates sonde_losses_fates(const struct sonde_capture_summary *summary) {
    const struct sonde_capture_totals *all = &summary->report.all;
    // Only the report of a flush accounts for every event.
    bool exact = summary->flushed;
    return (struct sonde_fates){
        .offered = figure(all->offered, exact),
        .decoded = figure(summary->events, true),
        .dropped = figure(all->dropped, exact),
        .filtered = figure(all->filtered, exact),
        .out_of_range = figure(all->out_of_range, exact),
        .overwritten = figure(summary->overwritten, true),
        .lost = figure(summary->lost, exact),
        .missing = figure(all->dropped + all->out_of_range + summary->lost, exact)};
}

static void widen(struct sonde_period *period, uint64_t first, uint64_t last) {
    period->first = min64(period->first, first);
    period->last = max64(period->last, last);
}

struct sonde_period sonde_losses_period(const struct sonde_capture_summary *summary) {
    struct sonde_period period = {UINT64_MAX, 0};
    if (summary->events)
        widen(&period, summary->first_time, summary->last_time);
    if (summary->copies + summary->samples)
        widen(&period, summary->first_record_time, summary->last_record_time);
    if (summary->packets[SONDE_CAPTURE_REPORT])
        widen(&period, summary->report.time, summary->report.time);
    return period.first <= period.last ? period : (struct sonde_period){0, 0};
}
