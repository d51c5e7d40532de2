// The sections of the HTML report.
#ifndef SONDE_REPORT_H
#define SONDE_REPORT_H

#include "plot.h"

struct page {
    const struct job *job;
    struct output *out;
    struct axis axis;
};

static inline void section_begin(const struct page *page, const char *title, const char *remark) {
    put_format(page->out, "<section><h2>%s <span>%s</span></h2>\n", title, remark);
}

static inline void section_end(const struct page *page, bool with_axis) {
    if (with_axis)
        plot_axis(page->out, &page->axis);
    put_text(page->out, "</section>\n");
}

// report_events.c: one pass over the events serves two sections.
struct event_figures;
struct event_figures *gather_events(const struct page *page);
void report_spans(const struct page *page, const struct event_figures *figures);
void report_rates(const struct page *page, const struct event_figures *figures);
void free_event_figures(struct event_figures *figures);

void report_counters(const struct page *page);

#endif
