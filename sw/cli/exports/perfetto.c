// `sonde export --perfetto`: a trace of track events.
#include "filter.h"
#include "output.h"
#include "protobuf.h"

#include <stdlib.h>

// Field numbers of Perfetto's messages.
enum { TRACE_PACKET = 1 };
enum { PACKET_TIME = 8, PACKET_SEQUENCE = 10, PACKET_EVENT = 11, PACKET_TRACK = 60 };
enum { TRACK_UUID = 1, TRACK_NAME = 2, TRACK_PARENT = 5, TRACK_COUNTER = 8 };
enum { EVENT_ARGUMENT = 4, EVENT_TYPE = 9, EVENT_TRACK = 11, EVENT_NAME = 23, EVENT_VALUE = 44 };
enum { ARGUMENT_NUMBER = 3, ARGUMENT_NAME = 10 };
enum event_type { SLICE_BEGIN = 1, SLICE_END, INSTANT, COUNTER };

// A track's number is its uuid.
enum {
    SOURCES = SONDE_CAPTURE_MAX_SOURCES,
    PLOTS = SONDE_CAPTURE_MAX_COUNTERS + SONDE_NAMES_MAX_RATIOS,
    TRIGGER_TRACK = 1,
    LOSS_GROUP,
    LOSS_TRACKS,
    SOURCE_GROUPS = LOSS_TRACKS + SOURCES + 2,
    SERIES_GROUPS = SOURCE_GROUPS + SOURCES,
    EVENT_TRACKS = SERIES_GROUPS + RECORD_SERIES,
    PLOT_TRACKS = EVENT_TRACKS + SOURCES * CATEGORIES,
    TRACKS = PLOT_TRACKS + RECORD_SERIES * PLOTS
};

struct trace {
    const struct job *job;
    struct selection selection;
    struct output *out;
    uint64_t rate;
    struct message argument, body, packet, framed;
    bool declared[TRACKS];
    uint32_t open_spans[SOURCES * CATEGORIES];
    uint64_t losses[SOURCES + 2];
};

static void put_packet(struct trace *t, unsigned field) {
    message_number(&t->packet, PACKET_SEQUENCE, 1);
    message_nest(&t->packet, field, &t->body);
    message_nest(&t->framed, TRACE_PACKET, &t->packet);
    put_bytes(t->out, t->framed.bytes, t->framed.size);
    t->framed.size = 0;
}

static void declare(struct trace *t, unsigned track, unsigned parent, struct label name,
                    bool counter) {
    if (t->declared[track])
        return;
    t->declared[track] = true;
    message_number(&t->body, TRACK_UUID, track);
    message_text(&t->body, TRACK_NAME, name.text);
    if (parent)
        message_number(&t->body, TRACK_PARENT, parent);
    if (counter)
        message_text(&t->body, TRACK_COUNTER, "");
    put_packet(t, PACKET_TRACK);
}

static void add_argument(struct trace *t, const char *name, uint64_t value) {
    message_text(&t->argument, ARGUMENT_NAME, name);
    message_number(&t->argument, ARGUMENT_NUMBER, value);
    message_nest(&t->body, EVENT_ARGUMENT, &t->argument);
}

static uint64_t nanoseconds(uint64_t cycle, uint64_t rate) {
    const uint64_t giga = 1000000000, part = cycle % rate;
    if (part <= UINT64_MAX / giga)
        return cycle / rate * giga + part * giga / rate;
    return cycle / rate * giga + (uint64_t)((double)part / (double)rate * 1e9);
}

// Finishes the event that `body` has begun.
static void put_event(struct trace *t, unsigned track, enum event_type type, uint64_t cycle) {
    message_number(&t->body, EVENT_TYPE, type);
    message_number(&t->body, EVENT_TRACK, track);
    message_number(&t->packet, PACKET_TIME, nanoseconds(cycle, t->rate));
    put_packet(t, PACKET_EVENT);
}

static void put_value(struct trace *t, unsigned track, uint64_t cycle, double value) {
    message_double(&t->body, EVENT_VALUE, value);
    put_event(t, track, COUNTER, cycle);
}

static void put_trace_event(struct trace *t, const struct sonde_decode_event *e) {
    static const char *const words[] = {"word0", "word1", "word2", "word3",
                                        "word4", "word5", "word6", "word7"};
    const struct job *job = t->job;
    unsigned lane = e->source * CATEGORIES + category_of(e), group = SOURCE_GROUPS + e->source;
    if (!t->declared[EVENT_TRACKS + lane]) {
        declare(t, group, 0, name_of(job, SONDE_NAMES_SOURCE, e->source), false);
        declare(t, EVENT_TRACKS + lane, group, category_name(job, e->channel, e->event_class),
                false);
    }
    // An end whose begin is not in the capture stays visible, as an instant.
    struct sonde_names_event known = sonde_names_event(job->names, e->event_class, e->id);
    enum event_type type = INSTANT;
    if (known.role == SONDE_NAMES_BEGIN) {
        type = SLICE_BEGIN;
        t->open_spans[lane]++;
    } else if (known.role == SONDE_NAMES_END && t->open_spans[lane]) {
        type = SLICE_END;
        t->open_spans[lane]--;
    }
    if (type != SLICE_END)
        message_text(&t->body, EVENT_NAME, event_name(job, e->event_class, e->id).text);
    // A slice merges the arguments of both its ends, so their names must differ.
    const char *prefix = type == SLICE_END ? "end " : "";
    add_argument(t, type == SLICE_END ? "end cycle" : "cycle", e->time);
    add_argument(t, type == SLICE_END ? "end id" : "id", e->id);
    for (unsigned i = 0; i < e->words; i++) {
        const char *name = known.words && known.words[i] ? known.words[i] : words[i];
        add_argument(t, *prefix ? label("%s%s", prefix, name).text : name, e->payload[i]);
    }
    put_event(t, EVENT_TRACKS + lane, type, e->time);
}

// Perfetto holds a value until the next, so that of an interval is placed at its start.
static void put_record(void *context, const struct sonde_decode_record *record,
                       const struct sonde_decode_count *counts) {
    struct trace *t = context;
    const struct job *job = t->job;
    if (record->time < t->selection.from || record->time > t->selection.to)
        return;
    unsigned series = series_of(record), group = SERIES_GROUPS + series;
    unsigned plots = PLOT_TRACKS + series * PLOTS;
    declare(t, group, 0, series_name(series), false);
    if (!record->sample) {
        message_text(&t->body, EVENT_NAME, "copy");
        add_argument(t, "tag", record->tag);
        put_event(t, group, INSTANT, record->time);
    }
    for (unsigned c = record->first; c < record->first + record->count; c++) {
        if (!counts[c].cycles ||
            (!counts[c].count && !t->declared[plots + c] && !job->header->counter[c].mode))
            continue;
        if (!t->declared[plots + c])
            declare(t, plots + c, group,
                    label("%s, per cycle", name_of(job, SONDE_NAMES_COUNTER, c).text), true);
        put_value(t, plots + c, record->time - counts[c].cycles,
                  (double)counts[c].count / (double)counts[c].cycles);
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(job->names, i)); i++) {
        unsigned track = plots + SONDE_CAPTURE_MAX_COUNTERS + i;
        double value;
        if (!ratio_value(ratio, counts, &value))
            continue;
        declare(t, track, group, label("%s", ratio->name), true);
        put_value(t, track, record->time - counts[ratio->denominator].cycles, value);
    }
}

static void put_loss(void *context, const struct loss *loss) {
    struct trace *t = context;
    unsigned index = loss->source;
    struct label name = label("dropped by %s", name_of(t->job, SONDE_NAMES_SOURCE, index).text);
    if (loss->kind != LOSS_DROPPED) {
        index = SOURCES + loss->kind - LOSS_LOST;
        name = label("%s", loss->kind == LOSS_LOST ? "lost" : "overwritten");
    }
    declare(t, LOSS_GROUP, 0, label("missing events"), false);
    declare(t, LOSS_TRACKS + index, LOSS_GROUP, name, true);
    put_value(t, LOSS_TRACKS + index, loss->first, (double)t->losses[index]);
    t->losses[index] += loss->events;
    put_value(t, LOSS_TRACKS + index, loss->last, (double)t->losses[index]);
}

void run_perfetto(const struct job *job) {
    struct trace *t = allocate(1, sizeof *t);
    t->job = job;
    selection_open(&t->selection, job);
    t->out = result_file(job, job->option[OPTION_PERFETTO]);
    t->rate = export_rate(job);
    for (const struct sonde_decode_event *e; (e = selection_next(&t->selection));)
        put_trace_event(t, e);
    selection_close(&t->selection);
    for_each_record(job, put_record, t, NULL);
    for_each_loss(job, put_loss, t);
    struct label causes = trigger_causes(job->summary->report.causes);
    if (*causes.text) {
        declare(t, TRIGGER_TRACK, 0, label("trigger"), false);
        message_text(&t->body, EVENT_NAME, causes.text);
        put_event(t, TRIGGER_TRACK, INSTANT, job->summary->report.trigger_time);
    }
    output_close(t->out);
    free(t);
    result_commit();
}
