// The report's plots of ratios and counters.
#include "sections.h"

#include <stdlib.h>

enum { COUNTERS = SONDE_CAPTURE_MAX_COUNTERS };

struct counter_figures {
    const struct page *page;
    // Each counter is drawn from the series that holds it most often, since series overlap in time.
    uint64_t intervals[COUNTERS][RECORD_SERIES];
    uint8_t series[COUNTERS];
    struct sonde_decode_count totals[COUNTERS];
    struct curve counter[COUNTERS], ratio[SONDE_NAMES_MAX_RATIOS];
};

static void choose_series(void *context, const struct sonde_decode_record *record,
                          const struct sonde_decode_count *counts) {
    struct counter_figures *f = context;
    unsigned series = series_of(record);
    for (unsigned c = record->first; c < record->first + record->count; c++)
        if (counts[c].known && ++f->intervals[c][series] > f->intervals[c][f->series[c]])
            f->series[c] = (uint8_t)series;
}

static void add_record(void *context, const struct sonde_decode_record *record,
                       const struct sonde_decode_count *counts) {
    struct counter_figures *f = context;
    const struct axis *axis = &f->page->axis;
    unsigned series = series_of(record);
    for (unsigned c = record->first; c < record->first + record->count; c++)
        if (counts[c].known && f->series[c] == series)
            curve_spread(&f->counter[c], axis, record->time - counts[c].cycles, record->time,
                         (double)counts[c].count, (double)counts[c].cycles);
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(f->page->job->names, i)); i++) {
        const struct sonde_decode_count *a = &counts[ratio->numerator];
        const struct sonde_decode_count *b = &counts[ratio->denominator];
        if (a->known && b->known && f->series[ratio->numerator] == series)
            curve_spread(&f->ratio[i], axis, record->time - b->cycles, record->time,
                         ratio->scale * (double)a->count, (double)b->count);
    }
}

static void plot_ratios(const struct page *page, const struct counter_figures *f) {
    bool any = false;
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(page->job->names, i)); i++) {
        double overall;
        if (!ratio_value(ratio, f->totals, &overall))
            continue;
        if (!any)
            section_begin(page, "Ratios", "");
        any = true;
        plot_curve(page->out, &f->ratio[i], ratio->name,
                   label("%s overall", short_number(overall).text).text, "ratio", 48);
    }
    if (any)
        section_end(page, true);
}

static void plot_counters(const struct page *page, const struct counter_figures *f) {
    unsigned zeros = 0;
    section_begin(page, "Counters", "counts per cycle");
    for (unsigned c = 0; c < COUNTERS; c++) {
        zeros += f->totals[c].known && !f->totals[c].count;
        if (f->totals[c].count)
            plot_curve(page->out, &f->counter[c], name_of(page->job, SONDE_NAMES_COUNTER, c).text,
                       label("%s in all", grouped(f->totals[c].count).text).text, "counter", 36);
    }
    plot_axis(page->out, &page->axis);
    if (zeros)
        put_format(page->out, "<p>Counters that stayed at zero, and are not shown: %u.</p>\n",
                   zeros);
    section_end(page, false);
}

void report_counters(const struct page *page) {
    if (page->job->summary->copies + page->job->summary->samples == 0)
        return;
    struct counter_figures *f = allocate(1, sizeof *f);
    f->page = page;
    for_each_record(page->job, choose_series, f, f->totals);
    for_each_record(page->job, add_record, f, NULL);
    plot_ratios(page, f);
    plot_counters(page, f);
    free(f);
}
