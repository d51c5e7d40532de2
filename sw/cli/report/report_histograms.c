// The report's histograms of latency.
#include "analysis.h"
#include "histograms.h"
#include "sections.h"

static void put_bins(struct output *out, const struct sonde_histogram *histogram) {
    unsigned first, after;
    uint64_t largest = used_bins(histogram, &first, &after);
    if (!largest)
        return;
    put_text(out,
             "<table><tr><th>cycles<th class=\"n\">count<th class=\"n\">share<th class=\"bar\">");
    for (unsigned b = first; b < after; b++) {
        const struct sonde_histogram_bin *bin = &histogram->bin[b];
        double percent = 100 * (double)bin->count.value;
        put_format(out,
                   "\n<tr><td>%s<td class=\"n\">%s<td class=\"n\">%.2f%%"
                   "<td class=\"bar\"><div style=\"width:%.1f%%\"></div>",
                   latency_label(bin->least, bin->most).text, grouped(bin->count.value).text,
                   percent / (double)histogram->transactions.value, percent / (double)largest);
    }
    put_text(out, "\n</table>\n");
}

static void put_percentiles(struct output *out, const struct sonde_histogram *histogram) {
    put_text(out, "<table><tr>");
    for (unsigned p = 0; p < SONDE_HISTOGRAM_PERCENTILES; p++)
        put_format(out, "<th>%s", percentile_name(histogram->percentile[p].permille).text);
    put_text(out, "<th>maximum\n<tr>");
    for (unsigned p = 0; p < SONDE_HISTOGRAM_PERCENTILES; p++)
        put_format(out, "<td>%s", latency_range_label(histogram->percentile[p].latency).text);
    put_format(out, "<td>%s\n</table>\n", latency_range_label(histogram->maximum).text);
}

// Most captures have no adapter's note, and are spared a pass over their records.
static bool has_adapter_note(const struct job *job) {
    const struct sonde_capture_note *note;
    size_t i = 0;
    while ((note = sonde_capture_note_at(job->capture, i)) &&
           note->kind != SONDE_CAPTURE_NOTE_ADAPTER)
        i++;
    return note;
}

void report_histograms(const struct page *page) {
    if (!has_adapter_note(page->job))
        return;
    struct output *out = page->out;
    struct sonde_counts *counts = for_each_record(page->job, NULL, NULL);
    struct sonde_histogram histogram;
    for (size_t place = 0; next_histogram(page->job, counts, &place, &histogram);) {
        put_text(out, "<section><h2>");
        put_html(out, histogram_name(&histogram).text);
        put_format(out, " <span>%s</span></h2>\n", histogram_subject(&histogram).text);
        put_percentiles(out, &histogram);
        put_bins(out, &histogram);
        if (*histogram_warning(&histogram).text)
            put_format(out, "<p class=\"bad\">%s</p>\n", histogram_warning(&histogram).text);
        section_end(page, false);
    }
    sonde_counts_close(counts);
}
