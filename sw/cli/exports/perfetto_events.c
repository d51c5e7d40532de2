// The events and spans of a Perfetto export.
//
// Perfetto pairs ends by their order on a track, so a begin must be written to a track on which its
// span will nest. That is known only at the span's end, so a first pass notes where each one goes.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "perfetto_parts.h"
#include "program.h"
#include "wording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

struct place {
    bool shown;
    uint8_t status, track;
    uint8_t tier; // its depth / PERFETTO_MAX_DEPTH
};

struct timeline {
    struct trace *t;
    const struct selection *selection;
    struct place *place; // by serial
    size_t places;
    // What the event that is being added has done.
    bool began, ended;
    struct sonde_span span;
};

// They lie in an unnamed file, since there may be one for every event.
static struct place *map_places(size_t count) {
    FILE *file = tmpfile();
    size_t bytes = count * sizeof(struct place);
    if (file && (errno = posix_fallocate(fileno(file), 0, (off_t)bytes)) == 0) {
        void *places = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
        if (places != MAP_FAILED && fclose(file) == 0)
            return places;
    }
    fail(EXIT_ERROR, "a temporary file: %s", strerror(errno));
}

static struct place place_of(const struct sonde_span *span) {
    return (struct place){true, (uint8_t)span->status, span->track,
                          (uint8_t)(span->depth / PERFETTO_MAX_DEPTH)};
}

static void note_place(void *context, const struct sonde_span *span) {
    struct timeline *line = context;
    if (span->status != SONDE_SPAN_NO_BEGIN && span->serial < line->places)
        line->place[span->serial] = place_of(span);
}

static uint64_t track_of(const struct timeline *line, const struct sonde_span_lane *lane,
                         struct place place) {
    const struct job *job = line->selection->job;
    unsigned overlap = place.track == SONDE_SPANS_NO_TRACK ? 0 : place.track;
    uint64_t track = LANE_TRACKS | (uint64_t)place.tier << 56 | (uint64_t)overlap << 34 |
                     sonde_span_lane_key(lane);
    if (track_exists(line->t, track))
        return track;
    struct label name = category_name(job, lane->channel, lane->event_class);
    if (lane->has_task)
        name = label("task %s, %s", task_name(job, lane->task).text, name.text);
    if (lane->interrupts)
        name = label("%s, interrupts", name.text);
    if (overlap == SONDE_SPANS_CUT_TRACK)
        name = label("%s, cut by a loss", name.text);
    else if (overlap)
        name = label("%s, overlap %u", name.text, overlap);
    if (place.tier)
        name = label("%s, from depth %u", name.text, place.tier * PERFETTO_MAX_DEPTH);
    unsigned group = SOURCE_GROUPS + lane->source;
    track_of_slices(line->t, group, 0, name_of(job, SONDE_NAMES_SOURCE, lane->source));
    track_of_slices(line->t, track, group, name);
    return track;
}

// Perfetto shows each of ".[]" in an argument's name as "_".
static bool same_argument(const char *a, const char *b) {
    for (; *a && *b; a++, b++)
        if (*a != *b && !(strchr("._[]", *a) && strchr("._[]", *b)))
            return false;
    return *a == *b;
}

// A slice merges the arguments of both its ends, so those of the end get a prefix.
static void add_arguments(struct timeline *line, const struct sonde_decode_event *e, bool end) {
    static const char *const plain[] = {"word0", "word1", "word2", "word3",
                                        "word4", "word5", "word6", "word7"};
    const char *const *named =
        sonde_names_event(line->selection->job->names, e->event_class, e->id).words;
    const char *name[2 + SONDE_CAPTURE_MAX_PAYLOAD] = {"cycle", "id"};
    trace_argument(line->t, end ? "end cycle" : "cycle", e->time);
    trace_argument(line->t, end ? "end id" : "id", e->id);
    for (unsigned i = 0; i < e->words; i++) {
        const char *own = name[2 + i] = named && named[i] ? named[i] : plain[i];
        bool taken = false;
        for (unsigned k = 0; named && k < 2 + i; k++)
            taken |= same_argument(name[k], own);
        if (taken)
            trace_argument(line->t, label("%s%s (word %u)", end ? "end " : "", own, i).text,
                           e->payload[i]);
        else
            trace_argument(line->t, end ? label("end %s", own).text : own, e->payload[i]);
    }
}

// A span's begin, or an instant for one that has no begin or no track.
static void put_start(struct timeline *line, const struct sonde_span *span, struct place place,
                      const struct sonde_decode_event *e) {
    uint64_t track = track_of(line, &span->lane, place);
    trace_name(line->t, marked_span_name(line->selection->job, span, place.status).text);
    if (place.status != SONDE_SPAN_WHOLE)
        trace_category(line->t, sonde_span_status_name(place.status));
    add_arguments(line, e, false);
    trace_event(line->t, track, place.track == SONDE_SPANS_NO_TRACK ? INSTANT : SLICE_BEGIN,
                max_of(span->begin, line->selection->window.first));
}

static void put_end(struct timeline *line, const struct sonde_span *span,
                    const struct sonde_decode_event *e) {
    uint64_t track = track_of(line, &span->lane, place_of(span));
    if (e)
        add_arguments(line, e, true);
    trace_event(line->t, track, SLICE_END, span->end);
}

static void note_begin(void *context, const struct sonde_span *span) {
    struct timeline *line = context;
    line->began = span->serial < line->places;
    line->span = *span;
}

static void note_end(void *context, const struct sonde_span *span) {
    struct timeline *line = context;
    if (span->status != SONDE_SPAN_NO_END) {
        line->ended = true;
        line->span = *span;
    } else if (span->track != SONDE_SPANS_NO_TRACK) {
        put_end(line, span, NULL);
    }
}

static void put_instant(struct timeline *line, const struct sonde_decode_event *e) {
    struct sonde_span_lane lane = {
        .source = e->source, .channel = e->channel, .event_class = e->event_class};
    uint64_t track = track_of(line, &lane, (struct place){0});
    struct label name = event_name(line->selection->job, e->event_class, e->id);
    struct phrase subject;
    if (word_phrase(line->selection->job, e, 0, &subject))
        name = label("%s %s", name.text, subject.text);
    trace_name(line->t, name.text);
    add_arguments(line, e, false);
    trace_event(line->t, track, INSTANT, e->time);
}

static void put_event(void *context, const struct sonde_decode_event *e) {
    struct timeline *line = context;
    const struct sonde_span *span = &line->span;
    if (line->began && line->place[span->serial].shown)
        put_start(line, span, line->place[span->serial], e);
    else if (line->ended && span->status == SONDE_SPAN_NO_BEGIN)
        put_start(line, span, place_of(span), e);
    else if (line->ended && span->track != SONDE_SPANS_NO_TRACK)
        put_end(line, span, e);
    else if (selection_has(line->selection, e))
        put_instant(line, e);
    line->began = line->ended = false;
}

void perfetto_events(struct trace *t, const struct selection *selection) {
    const struct job *job = selection->job;
    struct timeline line = {.t = t, .selection = selection};
    if (job->summary->events && sonde_spans_defined(job->names)) {
        line.places = job->summary->events;
        line.place = map_places(line.places);
        for_each_span(selection, (struct sonde_spans_sink){&line, NULL, note_place}, NULL);
    }
    for_each_span(selection, (struct sonde_spans_sink){&line, note_begin, note_end}, put_event);
    if (line.place)
        munmap(line.place, line.places * sizeof *line.place);
}
