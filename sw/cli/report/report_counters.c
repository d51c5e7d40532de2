// The report's plots of ratios and counters.
#include "analysis.h"
#include "histograms.h"
#include "sections.h"
#include "wording.h"

#include <stdlib.h>

enum { COUNTERS = SONDE_CAPTURE_MAX_COUNTERS, PLOTS = COUNTERS + SONDE_NAMES_MAX_RATIOS };

// Series overlap in time, so each plot is drawn from the one that knows it most often.
struct counter_plot {
    uint64_t known[SONDE_COUNTS_SERIES];
    unsigned series;
    struct curve curve;
    struct hatching doubts;
};

struct counter_plots {
    const struct page *page;
    bool drawing; // or else choosing the series
    struct counter_plot plot[PLOTS];
};

// A quotient over the cycles before a record.
struct piece {
    enum sonde_trust trust;
    uint64_t cycles;
    double above, below;
};

static void add_piece(struct counter_plots *plots, unsigned index,
                      const struct sonde_decode_record *record, struct piece piece) {
    const struct axis *axis = &plots->page->axis;
    struct counter_plot *plot = &plots->plot[index];
    unsigned series = sonde_counts_series(record);
    uint64_t first = record->time - piece.cycles;
    if (!plots->drawing) {
        if (piece.trust != SONDE_UNKNOWN && ++plot->known[series] > plot->known[plot->series])
            plot->series = series;
    } else if (plot->series == series) {
        if (piece.trust != SONDE_UNKNOWN)
            curve_spread(&plot->curve, axis, first, record->time, piece.above, piece.below);
        if (piece.trust != SONDE_EXACT && piece.cycles)
            hatching_add(&plot->doubts, axis, first, record->time);
    }
}

static void add_record(void *context, const struct sonde_decode_record *record,
                       const struct sonde_counts *counts) {
    struct counter_plots *plots = context;
    const struct sonde_counts_interval *in = sonde_counts_intervals(counts);
    for (unsigned c = record->first; c < record->first + record->count; c++)
        add_piece(
            plots, c, record,
            (struct piece){in[c].trust, in[c].cycles, (double)in[c].count, (double)in[c].cycles});
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(plots->page->job->names, i)); i++) {
        struct sonde_counts_ratio now = sonde_counts_interval_ratio(counts, i);
        // While the denominator is zero there is no value, but nothing is missing either.
        bool idle = in[ratio->denominator].trust == SONDE_EXACT && !in[ratio->denominator].count;
        add_piece(plots, COUNTERS + i, record,
                  (struct piece){idle ? SONDE_EXACT : now.trust, now.cycles,
                                 ratio->scale * (double)now.numerator, (double)now.denominator});
    }
}

static void draw(const struct page *page, const struct counter_plot *plot, const char *name,
                 struct label note, const char *style, unsigned height) {
    plot_row_begin(page->out, name, note.text, height);
    plot_curve(page->out, &plot->curve, style);
    plot_hatching(page->out, &plot->doubts);
    plot_row_end(page->out);
}

static void plot_ratios(const struct counter_plots *plots, const struct sonde_counts *counts) {
    const struct page *page = plots->page;
    bool any = false;
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(page->job->names, i)); i++) {
        struct sonde_counts_ratio overall = sonde_counts_total_ratio(counts, i);
        if (overall.trust == SONDE_UNKNOWN)
            continue;
        if (!any)
            section_begin(page, "Ratios", "");
        any = true;
        draw(page, &plots->plot[COUNTERS + i], ratio->name,
             label("%s overall%s", short_number(overall.value).text, partial_mark(overall.trust)),
             "ratio", 48);
    }
    if (any)
        section_end(page, true);
}

static void plot_counters(const struct counter_plots *plots,
                          const struct sonde_counts_total *total) {
    const struct page *page = plots->page;
    unsigned zeros = 0;
    enum sonde_trust zeros_trust = SONDE_EXACT;
    bool any = false;
    for (unsigned c = 0; c < COUNTERS; c++) {
        if (total[c].trust == SONDE_UNKNOWN || is_histogram_counter(page->job, total, c))
            continue;
        if (!any)
            section_begin(page, "Counters", "counts per cycle; hatched where they are not exact");
        any = true;
        if (total[c].count) {
            draw(page, &plots->plot[c], name_of(page->job, SONDE_NAMES_COUNTER, c).text,
                 label(total[c].trust == SONDE_EXACT ? "%s in all" : "at least %s (partial)",
                       grouped(total[c].count).text),
                 "counter", 36);
        } else {
            zeros++;
            zeros_trust = sonde_trust_least(zeros_trust, total[c].trust);
        }
    }
    if (!any)
        return;
    plot_axis(page->out, &page->axis);
    if (zeros)
        put_format(page->out, "<p>Counters that stayed at zero%s, and are not shown: %u.</p>\n",
                   zeros_trust == SONDE_EXACT ? "" : " as far as is known", zeros);
    section_end(page, false);
}

void report_counters(const struct page *page) {
    if (page->job->summary->copies + page->job->summary->samples == 0)
        return;
    struct counter_plots *plots = allocate(1, sizeof *plots);
    plots->page = page;
    sonde_counts_close(for_each_record(page->job, add_record, plots));
    plots->drawing = true;
    struct sonde_counts *counts = for_each_record(page->job, add_record, plots);
    plot_ratios(plots, counts);
    plot_counters(plots, sonde_counts_totals(counts));
    sonde_counts_close(counts);
    free(plots);
}
