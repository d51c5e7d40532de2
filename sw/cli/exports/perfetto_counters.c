// The counters and ratios of a Perfetto export.
//
// Perfetto holds a value until the next. So that of an interval is placed at its start, and NaN
// stands where there is none.
#include "perfetto_parts.h"

#include <math.h>
#include <stdlib.h>

struct plot {
    bool holds_value;
    uint64_t until;
};

struct plots {
    struct trace *t;
    const struct selection *selection;
    struct plot plot[SONDE_COUNTS_SERIES * PLOTS];
    uint64_t latest[SONDE_COUNTS_SERIES]; // the time of each series' latest record
};

static void end_value(struct plots *p, unsigned index) {
    if (p->plot[index].holds_value)
        trace_value(p->t, PLOT_TRACKS + index, p->plot[index].until, NAN);
    p->plot[index].holds_value = false;
}

static void put_value(struct plots *p, unsigned index, uint64_t first, uint64_t last,
                      double value) {
    if (p->plot[index].until < first)
        end_value(p, index);
    trace_value(p->t, PLOT_TRACKS + index, first, value);
    p->plot[index] = (struct plot){true, last};
}

static void mark_doubts(struct plots *p, const struct sonde_decode_record *record,
                        const struct sonde_counts_interval *interval) {
    const struct job *job = p->selection->job;
    unsigned series = sonde_counts_series(record), doubtful = 0, worst = 0;
    for (unsigned c = record->first; c < record->first + record->count; c++)
        if (interval[c].cycles && interval[c].trust != SONDE_EXACT &&
            (!doubtful++ || interval[c].trust < interval[worst].trust))
            worst = c;
    if (!doubtful)
        return;
    struct label more = doubtful > 1 ? label(" and %u more", doubtful - 1) : (struct label){""};
    track_of_slices(p->t, SERIES_DOUBTS + series, SERIES_GROUPS + series, label("not exact"));
    trace_slice(p->t, SERIES_DOUBTS + series,
                label("%s: %s%s", sonde_trust_name(interval[worst].trust),
                      name_of(job, SONDE_NAMES_COUNTER, worst).text, more.text)
                    .text,
                max_of(p->latest[series], record->time - interval[worst].cycles), record->time);
}

static void put_record(void *context, const struct sonde_decode_record *record,
                       const struct sonde_counts *counts) {
    struct plots *p = context;
    const struct job *job = p->selection->job;
    if (!selection_has_time(p->selection, record->time))
        return;
    const struct sonde_counts_interval *interval = sonde_counts_intervals(counts);
    unsigned series = sonde_counts_series(record), group = SERIES_GROUPS + series;
    track_of_slices(p->t, group, 0, series_name(series));
    if (!record->sample) {
        trace_name(p->t, "copy");
        trace_argument(p->t, "tag", record->tag);
        trace_event(p->t, group, INSTANT, record->time);
    }
    mark_doubts(p, record, interval);
    p->latest[series] = record->time;
    for (unsigned c = record->first; c < record->first + record->count; c++) {
        unsigned index = series * PLOTS + c;
        bool begun = p->plot[index].until;
        if (interval[c].trust == SONDE_UNKNOWN || !interval[c].cycles ||
            (!begun && !interval[c].count && !job->header->counter[c].mode))
            continue;
        if (!begun)
            track_of_values(p->t, PLOT_TRACKS + index, group,
                            label("%s, per cycle", name_of(job, SONDE_NAMES_COUNTER, c).text));
        put_value(p, index, record->time - interval[c].cycles, record->time,
                  (double)interval[c].count / (double)interval[c].cycles);
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(job->names, i)); i++) {
        unsigned index = series * PLOTS + SONDE_CAPTURE_MAX_COUNTERS + i;
        struct sonde_counts_ratio now = sonde_counts_interval_ratio(counts, i);
        if (now.trust == SONDE_UNKNOWN)
            continue;
        track_of_values(p->t, PLOT_TRACKS + index, group, label("%s", ratio->name));
        put_value(p, index, record->time - now.cycles, record->time, now.value);
    }
}

void perfetto_counters(struct trace *t, const struct selection *selection) {
    const struct sonde_capture_summary *s = selection->job->summary;
    struct plots *p = allocate(1, sizeof *p);
    p->t = t;
    p->selection = selection;
    sonde_counts_close(for_each_record(selection->job, put_record, p));
    for (unsigned i = 0; i < SONDE_COUNTS_SERIES * PLOTS; i++)
        if (p->plot[i].until < max_of(s->last_time, s->last_record_time))
            end_value(p, i);
    free(p);
}
