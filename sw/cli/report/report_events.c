// The report's event rates.
#include "sections.h"

#include <stdlib.h>

enum { CATEGORIES = SONDE_CATEGORIES, MAX_CATEGORY_ROWS = 24 };

struct category {
    unsigned number;
    uint64_t events;
    uint64_t *bins; // NULL until it has an event
};

struct event_figures {
    struct category category[CATEGORIES]; // the busiest first, once gathered
    struct curve all;
};

static int busiest_first(const void *left, const void *right) {
    const struct category *a = left, *b = right;
    if (a->events != b->events)
        return a->events > b->events ? -1 : 1;
    return (int)a->number - (int)b->number;
}

static struct event_figures *gather_events(const struct page *page) {
    const struct job *job = page->job;
    struct event_figures *f = allocate(1, sizeof *f);
    struct sonde_decode_events *events = checked(sonde_decode_events_open(job->capture));
    for (const struct sonde_decode_event *e; (e = sonde_decode_events_next(events));) {
        unsigned number = sonde_category(e->channel, e->event_class);
        struct category *category = &f->category[number];
        if (!category->bins) {
            category->number = number;
            category->bins = allocate(BINS, sizeof *category->bins);
        }
        unsigned bin = axis_bin(&page->axis, e->time);
        category->events++;
        category->bins[bin]++;
        f->all.above[bin]++;
    }
    sonde_decode_events_close(events);
    check_reading(job);
    qsort(f->category, CATEGORIES, sizeof *f->category, busiest_first);
    return f;
}

static void plot_all(const struct page *page, struct curve *all) {
    struct hatching gaps = hatching_of_gaps(&page->axis, SONDE_GAP_ANY, SONDE_GAP_ANY);
    // Where events are missing, seeing none is no rate of zero.
    for (unsigned i = 0; i < BINS; i++)
        all->below[i] = gaps.bin[i] && all->above[i] == 0 ? 0 : page->axis.cycles / BINS / 1000;
    plot_row_begin(page->out, "all categories", "events per 1,000 cycles", 48);
    plot_curve(page->out, all, "events");
    plot_hatching(page->out, &gaps);
    plot_row_end(page->out);
}

static void plot_category(const struct page *page, struct label name, const struct category *c,
                          uint64_t most) {
    struct hatching gaps = hatching_of_gaps(&page->axis, SONDE_GAP_ANY, c->number);
    plot_row_begin(page->out, name.text, grouped(c->events).text, 16);
    plot_heat(page->out, c->bins, most);
    plot_hatching(page->out, &gaps);
    plot_row_end(page->out);
}

void report_rates(const struct page *page) {
    const struct job *job = page->job;
    if (!job->summary->events)
        return;
    struct event_figures *figures = gather_events(page);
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
    plot_all(page, &figures->all);
    for (unsigned i = 0; i < categories && i < MAX_CATEGORY_ROWS; i++) {
        const struct category *c = &figures->category[i];
        plot_category(page,
                      category_name(job, c->number / SONDE_CAPTURE_MAX_CLASSES,
                                    c->number % SONDE_CAPTURE_MAX_CLASSES),
                      c, most);
    }
    if (rest_events)
        plot_category(page, label("%u more categories", categories - MAX_CATEGORY_ROWS),
                      &(struct category){SONDE_GAP_ANY, rest_events, rest}, most);
    section_end(page, true);
    for (unsigned i = 0; i < categories; i++)
        free(figures->category[i].bins);
    free(figures);
}
