// The sections of the HTML report, which report.c puts in order.
#ifndef SONDE_SECTIONS_H
#define SONDE_SECTIONS_H

#include "page.h"

// report_events.c: one pass over the events serves two sections.
struct event_figures;
struct event_figures *gather_events(const struct page *page);
void report_spans(const struct page *page, const struct event_figures *figures);
void report_rates(const struct page *page, const struct event_figures *figures);
void free_event_figures(struct event_figures *figures);

void report_counters(const struct page *page);

#endif
