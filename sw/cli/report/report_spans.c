// The report's spans: nested on the time axis, and the durations of each name.
#include "analysis.h"
#include "sections.h"
#include "wording.h"

#include <stdlib.h>

enum {
    MAX_LANES = 16,
    MAX_SPANS = 600,
    MAX_ROWS = 12,
    MAX_NAMES = 40,
    ROW_PIXELS = 18,
    COLOURS = 6
};

// Keeps its longest spans.
struct lane {
    uint64_t key, spans;
    size_t kept;
    uint64_t shortest; // no span that is shorter than this is kept any more
    struct sonde_span span[2 * MAX_SPANS];
};

struct lanes {
    unsigned count;
    bool more;
    struct lane lane[MAX_LANES];
};

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int longest_first(const void *left, const void *right) {
    const struct sonde_span *a = left, *b = right;
    int order = compare(b->end - b->begin, a->end - a->begin);
    return order ? order : compare(a->serial, b->serial);
}

static void keep_longest(struct lane *lane) {
    qsort(lane->span, lane->kept, sizeof *lane->span, longest_first);
    if (lane->kept <= MAX_SPANS)
        return;
    lane->kept = MAX_SPANS;
    lane->shortest = lane->span[MAX_SPANS - 1].end - lane->span[MAX_SPANS - 1].begin;
}

static void add_span(void *context, const struct sonde_span *span) {
    struct lanes *lanes = context;
    uint64_t key = sonde_span_lane_key(&span->lane);
    struct lane *lane = lanes->lane;
    while (lane < lanes->lane + lanes->count && lane->key != key)
        lane++;
    if (lane == lanes->lane + MAX_LANES) {
        lanes->more = true;
        return;
    }
    lanes->count += lane == lanes->lane + lanes->count;
    lane->key = key;
    lane->spans++;
    if (span->end - span->begin >= lane->shortest)
        lane->span[lane->kept++] = *span;
    if (lane->kept == 2 * (size_t)MAX_SPANS)
        keep_longest(lane);
}

static bool has_both_ends(const struct sonde_span *span) {
    return span->status != SONDE_SPAN_NO_END && span->status != SONDE_SPAN_NO_BEGIN;
}

// Spans that lack an end come last, so that none is drawn within them.
static int drawing_order(const void *left, const void *right) {
    const struct sonde_span *a = left, *b = right;
    int order = has_both_ends(b) - has_both_ends(a);
    return order ? order : longest_first(a, b);
}

// Sets each span's depth to its row: the first free one below all spans around it. Returns the
// rows.
static unsigned lay_out(struct lane *lane) {
    qsort(lane->span, lane->kept, sizeof *lane->span, drawing_order);
    unsigned rows = 1;
    for (struct sonde_span *span = lane->span; span < lane->span + lane->kept; span++) {
        unsigned taken = 0;
        for (const struct sonde_span *other = lane->span; other < span; other++) {
            if (other->begin <= span->begin && other->end >= span->end)
                taken |= (2U << other->depth) - 1;
            else if (other->begin < span->end && other->end > span->begin)
                taken |= 1U << other->depth;
        }
        for (span->depth = 0; span->depth < MAX_ROWS && taken >> span->depth & 1;)
            span->depth++;
        if (span->depth < MAX_ROWS && span->depth >= rows)
            rows = span->depth + 1U;
    }
    return rows;
}

static void draw_span(const struct page *page, const struct sonde_span *span) {
    struct output *out = page->out;
    struct label name = marked_span_name(page->job, span, span->status);
    double left = axis_place(&page->axis, span->begin) * 100 / BINS;
    double width = axis_place(&page->axis, span->end) * 100 / BINS - left;
    put_format(out, "<u class=\"c%d %s\" style=\"left:%.2f%%;width:%.2f%%;top:%dpx\" title=\"",
               span->id % COLOURS, sonde_span_status_name(span->status), left, width,
               span->depth * ROW_PIXELS);
    put_html(out, name.text);
    if (has_both_ends(span))
        put_format(out, ": %s\">", duration(page->job, span->end - span->begin).text);
    else
        put_format(out, ": cycle %s\">", grouped(span->begin).text);
    put_html(out, width > 0.5 + 0.8 * (double)text_width(name.text) ? name.text : "");
    put_text(out, "</u>");
}

static void draw_lane(const struct page *page, struct lane *lane) {
    const struct job *job = page->job;
    keep_longest(lane);
    unsigned rows = lay_out(lane);
    uint64_t drawn = 0;
    for (size_t i = 0; i < lane->kept; i++)
        drawn += lane->span[i].depth < MAX_ROWS;
    const struct sonde_span_lane *of = &lane->span->lane;
    struct label note =
        of->interrupts ? label("interrupts") : name_of(job, SONDE_NAMES_CLASS, of->event_class);
    if (of->has_task)
        note = label("%s, task %s", note.text, task_name(job, of->task).text);
    if (drawn < lane->spans)
        note = label("%s, %s of %s", note.text, grouped(drawn).text, grouped(lane->spans).text);
    plot_row_begin(page->out, name_of(job, SONDE_NAMES_SOURCE, of->source).text, note.text,
                   rows * ROW_PIXELS);
    for (size_t i = 0; i < lane->kept; i++)
        if (lane->span[i].depth < MAX_ROWS)
            draw_span(page, &lane->span[i]);
    struct hatching gaps =
        hatching_of_gaps(&page->axis, of->source, sonde_category(of->channel, of->event_class));
    plot_hatching(page->out, &gaps);
    plot_row_end(page->out);
}

static int by_key(const void *left, const void *right) {
    return compare(((const struct lane *)left)->key, ((const struct lane *)right)->key);
}

static bool draw_lanes(const struct page *page, const struct selection *selection) {
    struct lanes *lanes = allocate(1, sizeof *lanes);
    for_each_span(selection, (struct sonde_spans_sink){lanes, NULL, add_span}, NULL);
    bool any = lanes->count;
    if (any) {
        qsort(lanes->lane, lanes->count, sizeof *lanes->lane, by_key);
        section_begin(page, "Spans",
                      lanes->more ? "the longest, of the first tracks"
                                  : "the longest of each track");
        for (unsigned i = 0; i < lanes->count; i++)
            draw_lane(page, &lanes->lane[i]);
        section_end(page, true);
    }
    free(lanes);
    return any;
}

// All rows share one logarithmic scale, from bin `low` to bin `high`.
static void draw_spread(struct output *out, const struct sonde_durations_row *row, unsigned low,
                        unsigned high) {
    uint64_t most = 0;
    for (unsigned bin = low; bin <= high; bin++)
        most = max_of(most, row->bin[bin]);
    put_format(out, "<svg class=\"spread\" viewBox=\"%u 0 %u 100\" preserveAspectRatio=\"none\">",
               low, high - low + 1);
    for (unsigned bin = low; bin <= high; bin++) {
        if (!row->bin[bin])
            continue;
        double height = 8 + 92 * (double)row->bin[bin] / (double)most;
        put_format(out,
                   "<rect x=\"%u\" y=\"%.0f\" width=\".85\" height=\"%.0f\">"
                   "<title>%s of %s to %s cycles</title></rect>",
                   bin, 100 - height, height, grouped(row->bin[bin]).text,
                   grouped(sonde_durations_bin_start(bin)).text,
                   grouped(sonde_durations_bin_start(bin + 1) - 1).text);
    }
    put_text(out, "</svg>");
}

static void put_durations(const struct page *page, const struct sonde_durations_row *row,
                          unsigned low, unsigned high) {
    const struct sonde_span_lane *lane = &row->example.lane;
    const struct sonde_figure figures[] = {row->count,  row->total,         row->minimum,
                                           row->median, row->percentile_99, row->maximum};
    struct output *out = page->out;
    put_text(out, "<tr><td>");
    put_html(out, span_name(page->job, &row->example).text);
    put_text(out, " <span>");
    put_html(out, lane->has_task ? label("task %s", task_name(page->job, lane->task).text).text
                                 : name_of(page->job, SONDE_NAMES_CLASS, lane->event_class).text);
    put_text(out, "</span>");
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        put_format(out, "<td class=\"n\">%s", figure_label(figures[i], "-").text);
    put_text(out, "<td>");
    draw_spread(out, row, low, high);
    put_format(out, "<td class=\"bad\">%s\n", durations_note(row).text);
}

static void list_durations(const struct page *page, const struct selection *selection) {
    enum { FEWEST_BINS = 24 };
    struct sonde_durations *durations = durations_of(selection);
    const struct sonde_durations_row *row;
    unsigned low = SONDE_DURATIONS_BINS - 1, high = 0, rows = 0;
    for (; rows < MAX_NAMES && (row = sonde_durations_row(durations, rows)); rows++)
        for (unsigned bin = 0; bin < SONDE_DURATIONS_BINS; bin++) {
            low = row->bin[bin] && bin < low ? bin : low;
            high = row->bin[bin] && bin > high ? bin : high;
        }
    for (low = low < high ? low : high; high - low < FEWEST_BINS;) {
        low -= low > 0;
        high += high < SONDE_DURATIONS_BINS - 1;
    }
    section_begin(page, "Durations",
                  sonde_durations_row(durations, rows) ? "in cycles; the largest totals"
                                                       : "in cycles");
    put_format(
        page->out,
        "<table><tr><th>span<th class=\"n\">count<th class=\"n\">total<th class=\"n\">minimum"
        "<th class=\"n\">median<th class=\"n\">99th<th class=\"n\">maximum"
        "<th><div class=\"name\"><span>%s</span><span>logarithmic</span><span>%s</span></div>"
        "<th>\n",
        short_number((double)sonde_durations_bin_start(low)).text,
        short_number((double)sonde_durations_bin_start(high + 1)).text);
    for (unsigned i = 0; i < rows; i++)
        put_durations(page, sonde_durations_row(durations, i), low, high);
    put_text(page->out, "</table>\n");
    section_end(page, false);
    sonde_durations_close(durations);
}

void report_spans(const struct page *page) {
    struct selection selection;
    selection_parse(&selection, page->job);
    if (sonde_spans_defined(page->job->names) && draw_lanes(page, &selection))
        list_durations(page, &selection);
}
