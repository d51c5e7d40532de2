// `sonde export --perfetto`: a trace of track events.
#include "perfetto_parts.h"
#include "wording.h"

#include <stdlib.h>

struct loss_tracks {
    const struct job *job;
    struct trace *t;
    uint64_t total[LOSS_LANES];
};

static void put_loss(void *context, unsigned lane, const struct sonde_gap *loss) {
    struct loss_tracks *tracks = context;
    struct trace *t = tracks->t;
    struct label name = loss_name(tracks->job, loss);
    track_of_slices(t, LOSS_GROUP, 0, label("missing events"));
    track_of_slices(t, LOSS_SLICES + lane, LOSS_GROUP, label("when %s", name.text));
    trace_slice(t, LOSS_SLICES + lane, loss_label(tracks->job, loss).text, loss->first, loss->last);
    if (loss->events.trust == SONDE_UNKNOWN)
        return;
    track_of_values(t, LOSS_TOTALS + lane, LOSS_GROUP, name);
    trace_value(t, LOSS_TOTALS + lane, loss->first, (double)tracks->total[lane]);
    tracks->total[lane] += loss->events.value;
    trace_value(t, LOSS_TOTALS + lane, loss->last, (double)tracks->total[lane]);
}

static void put_triggers(struct trace *t, const struct sonde_losses_found *found) {
    for (size_t i = 0; i < found->triggers; i++) {
        track_of_slices(t, TRIGGER_TRACK, 0, label("trigger"));
        trace_name(t, trigger_causes(found->trigger[i].causes).text);
        trace_event(t, TRIGGER_TRACK, INSTANT, found->trigger[i].time);
    }
}

void run_perfetto(const struct job *job) {
    struct selection selection;
    selection_parse(&selection, job);
    struct trace *t = allocate(1, sizeof *t);
    t->out = result_file(job, job->option[OPTION_PERFETTO]);
    t->rate = export_rate(job);
    perfetto_events(t, &selection);
    perfetto_program(t, &selection);
    perfetto_counters(t, &selection);
    for_each_loss(job, put_loss, &(struct loss_tracks){.job = job, .t = t});
    put_triggers(t, losses_of(job));
    output_close(t->out);
    trace_free(t);
    free(t);
    result_commit();
}
