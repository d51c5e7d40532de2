// The sections of the HTML report, which report.c puts in order.
#ifndef SONDE_SECTIONS_H
#define SONDE_SECTIONS_H

#include "page.h"

void report_profile(const struct page *page);
void report_turns(const struct page *page);
void report_messages(const struct page *page);
void report_spans(const struct page *page);
void report_rates(const struct page *page);
void report_counters(const struct page *page);
void report_histograms(const struct page *page);
void report_shares(const struct page *page);
void report_fill(const struct page *page);
void report_losses(const struct page *page);

#endif
