// The report's spans and event rates.
#include "sections.h"

#include <stdlib.h>

enum { MAX_LANES = 8, MAX_SPANS = 400, MAX_CATEGORY_ROWS = 24, COLOURS = 6 };

// The outermost spans of one source in one category.
struct lane {
    unsigned source, category;
    uint64_t depth, spans;
    struct span {
        uint64_t first, last;
        uint8_t id;
    } span[MAX_SPANS];
};

struct category {
    unsigned number;
    uint64_t events;
    uint64_t *bins; // NULL until it has an event
};

struct event_figures {
    struct category category[CATEGORIES]; // the busiest first, once gathered
    struct curve all;
    unsigned lanes;
    bool more_lanes;
    struct lane lane[MAX_LANES];
};

static void add_span_edge(struct event_figures *f, const struct sonde_decode_event *e,
                          enum sonde_names_role role, uint64_t end_of_time) {
    struct lane *lane = f->lane;
    while (lane < f->lane + f->lanes &&
           (lane->source != e->source || lane->category != category_of(e)))
        lane++;
    if (lane == f->lane + f->lanes) {
        if (role == SONDE_NAMES_END)
            return;
        f->more_lanes = f->lanes == MAX_LANES;
        if (f->more_lanes)
            return;
        f->lanes++;
        lane->source = e->source;
        lane->category = category_of(e);
    }
    if (role == SONDE_NAMES_BEGIN) {
        if (lane->depth++ == 0 && lane->spans++ < MAX_SPANS)
            lane->span[lane->spans - 1] = (struct span){e->time, end_of_time, e->id};
    } else if (lane->depth && --lane->depth == 0 && lane->spans <= MAX_SPANS) {
        lane->span[lane->spans - 1].last = e->time;
    }
}

static int busiest_first(const void *left, const void *right) {
    const struct category *a = left, *b = right;
    if (a->events != b->events)
        return a->events > b->events ? -1 : 1;
    return (int)a->number - (int)b->number;
}

struct event_figures *gather_events(const struct page *page) {
    const struct job *job = page->job;
    struct event_figures *f = allocate(1, sizeof *f);
    uint64_t end_of_time = capture_span(job).last;
    struct sonde_decode_events *events = checked(sonde_decode_events_open(job->capture));
    for (const struct sonde_decode_event *e; (e = sonde_decode_events_next(events));) {
        struct category *category = &f->category[category_of(e)];
        if (!category->bins) {
            category->number = category_of(e);
            category->bins = allocate(BINS, sizeof *category->bins);
        }
        unsigned bin = axis_bin(&page->axis, e->time);
        category->events++;
        category->bins[bin]++;
        f->all.above[bin]++;
        enum sonde_names_role role = sonde_names_event(job->names, e->event_class, e->id).role;
        if (role != SONDE_NAMES_INSTANT)
            add_span_edge(f, e, role, end_of_time);
    }
    sonde_decode_events_close(events);
    check_reading(job);
    for (unsigned i = 0; i < BINS; i++)
        f->all.below[i] = page->axis.cycles / BINS / 1000;
    qsort(f->category, CATEGORIES, sizeof *f->category, busiest_first);
    return f;
}

void free_event_figures(struct event_figures *figures) {
    for (unsigned i = 0; i < CATEGORIES; i++)
        free(figures->category[i].bins);
    free(figures);
}

static void plot_lane(const struct page *page, const struct lane *lane) {
    const struct job *job = page->job;
    uint8_t event_class = lane->category % SONDE_CAPTURE_MAX_CLASSES;
    struct label note = name_of(job, SONDE_NAMES_CLASS, event_class);
    if (lane->spans > MAX_SPANS)
        note = label("%s, first %d of %s", note.text, MAX_SPANS, grouped(lane->spans).text);
    plot_row_begin(page->out, name_of(job, SONDE_NAMES_SOURCE, lane->source).text, note.text, 22);
    for (uint64_t i = 0; i < lane->spans && i < MAX_SPANS; i++) {
        const struct span *span = &lane->span[i];
        struct label name = event_name(job, event_class, span->id);
        double left = axis_place(&page->axis, span->first) * 100 / BINS;
        double width = axis_place(&page->axis, span->last) * 100 / BINS - left;
        put_format(page->out, "<u class=\"c%d\" style=\"left:%.2f%%;width:%.2f%%\" title=\"",
                   span->id % COLOURS, left, width);
        put_html(page->out, name.text);
        put_format(page->out, ": %s\">", duration(job, span->last - span->first).text);
        put_html(page->out, width > 0.5 + 0.9 * (double)text_width(name.text) ? name.text : "");
        put_text(page->out, "</u>");
    }
    plot_row_end(page->out);
}

void report_spans(const struct page *page, const struct event_figures *figures) {
    if (!figures->lanes)
        return;
    section_begin(page, "Spans",
                  figures->more_lanes ? "outermost, of the first tracks" : "outermost");
    for (unsigned i = 0; i < figures->lanes; i++)
        plot_lane(page, &figures->lane[i]);
    section_end(page, true);
}

void report_rates(const struct page *page, const struct event_figures *figures) {
    const struct job *job = page->job;
    if (!job->summary->events)
        return;
    uint64_t rest[BINS] = {0}, rest_events = 0, most = 0;
    unsigned categories = 0;
    for (; categories < CATEGORIES && figures->category[categories].events; categories++) {
        for (unsigned i = 0; i < BINS; i++) {
            uint64_t count = figures->category[categories].bins[i];
            if (categories >= MAX_CATEGORY_ROWS) {
                rest_events += count;
                count = rest[i] += count;
            }
            most = count > most ? count : most;
        }
    }
    section_begin(page, "Event rates",
                  label("by category; the strongest shade is %s events in %s cycles",
                        grouped(most).text, short_number(page->axis.cycles / BINS).text)
                      .text);
    plot_curve(page->out, &figures->all, "all categories", "events per 1,000 cycles", "events", 48);
    for (unsigned i = 0; i < categories && i < MAX_CATEGORY_ROWS; i++) {
        const struct category *c = &figures->category[i];
        plot_row_begin(page->out,
                       category_name(job, c->number / SONDE_CAPTURE_MAX_CLASSES,
                                     c->number % SONDE_CAPTURE_MAX_CLASSES)
                           .text,
                       grouped(c->events).text, 16);
        plot_heat(page->out, c->bins, most);
        plot_row_end(page->out);
    }
    if (rest_events) {
        plot_row_begin(page->out, label("%u more categories", categories - MAX_CATEGORY_ROWS).text,
                       grouped(rest_events).text, 16);
        plot_heat(page->out, rest, most);
        plot_row_end(page->out);
    }
    section_end(page, true);
}
