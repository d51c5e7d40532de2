// The report's table of each task's share of the counters.
#include "analysis.h"
#include "histograms.h"
#include "sections.h"
#include "wording.h"

enum { MAX_TASKS = 32, MAX_COLUMNS = 8 };

// The first counters that some task counted.
static unsigned choose_columns(const struct sonde_shares *shares, unsigned column[MAX_COLUMNS]) {
    unsigned columns = 0;
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_COUNTERS && columns < MAX_COLUMNS; c++) {
        const struct sonde_share *share;
        size_t i = 0;
        while ((share = sonde_shares_get(shares, i)) && !share->count[c].value)
            i++;
        if (share)
            column[columns++] = c;
    }
    return columns;
}

static void put_table(const struct page *page, const struct sonde_shares *shares) {
    struct output *out = page->out;
    unsigned column[MAX_COLUMNS], columns = choose_columns(shares, column);
    put_text(out,
             "<table><tr><th>core<th>task<th class=\"n\">slices<th class=\"n\">time in cycles");
    for (unsigned k = 0; k < columns; k++) {
        put_text(out, "<th class=\"n\">");
        put_html(out,
                 bin_label(page->job, column[k], name_of(page->job, SONDE_NAMES_COUNTER, column[k]))
                     .text);
    }
    const struct sonde_share *share;
    for (size_t i = 0; i < MAX_TASKS && (share = sonde_shares_get(shares, i)); i++) {
        put_format(out, "\n<tr><td>%u<td>", share->core);
        put_html(out, share_name(page->job, share).text);
        put_format(out, "<td class=\"n\">%s<td class=\"n\">%s", grouped(share->slices).text,
                   grouped(share->cycles).text);
        for (unsigned k = 0; k < columns; k++)
            put_format(out, "<td class=\"n\">%s%s", figure_label(share->count[column[k]], "-").text,
                       partial_mark(share->count[column[k]].trust));
    }
    put_text(out, "\n</table>\n");
}

void report_shares(const struct page *page) {
    if (!has_tasks(page->job) || !page->job->summary->copies)
        return;
    struct sonde_shares *shares = shares_of(page->job);
    if (sonde_shares_get(shares, 0)) {
        section_begin(page, "Tasks",
                      "their shares of the counters; sonde counters --tasks has all");
        put_table(page, shares);
        section_end(page, false);
    }
    sonde_shares_close(shares);
}
