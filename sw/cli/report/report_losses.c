// What became of the events, when some went missing, and the triggers.
#include "sections.h"
#include "wording.h"

enum { MAX_LISTED = 20 };

static bool plot_losses(const struct page *page, enum sonde_gap_kind kind) {
    const struct sonde_losses_found *found = page->axis.found;
    struct curve curve = {0};
    bool any = false;
    for (const struct sonde_gap *loss = found->loss; loss < found->loss + found->losses; loss++) {
        if (loss->kind != kind || loss->last <= page->axis.first)
            continue;
        curve_spread(&curve, &page->axis, loss->first, loss->last, (double)loss->events.value, 0);
        any = true;
    }
    if (!any)
        return false;
    for (unsigned i = 0; i < BINS; i++)
        curve.below[i] = page->axis.cycles / BINS / 1000;
    plot_row_begin(page->out, sonde_gap_name(kind), "events per 1,000 cycles, spread evenly", 48);
    plot_curve(page->out, &curve, "loss");
    plot_row_end(page->out);
    return true;
}

static void put_rest(struct output *out, uint64_t all) {
    put_text(out, "</table>\n");
    if (all > MAX_LISTED)
        put_format(out, "<p>And %s more; see sonde info.</p>\n", grouped(all - MAX_LISTED).text);
}

static void list_losses(const struct page *page) {
    const struct sonde_losses_found *found = page->axis.found;
    struct output *out = page->out;
    if (!found->losses)
        return;
    put_text(out, "<table><tr><th>gap<th class=\"n\">from cycle<th class=\"n\">to cycle\n");
    for (size_t i = 0; i < found->losses && i < MAX_LISTED; i++) {
        put_text(out, "<tr><td>");
        put_html(out, loss_label(page->job, &found->loss[i]).text);
        put_format(out, "<td class=\"n\">%s<td class=\"n\">%s\n",
                   grouped(found->loss[i].first).text, grouped(found->loss[i].last).text);
    }
    put_rest(out, found->losses);
}

static void list_triggers(const struct page *page) {
    const struct sonde_losses_found *found = page->axis.found;
    if (found->triggers < 2)
        return;
    section_begin(page, "Triggers", "");
    put_text(page->out, "<table><tr><th>cause<th class=\"n\">cycle\n");
    for (size_t i = 0; i < found->triggers && i < MAX_LISTED; i++)
        put_format(page->out, "<tr><td>%s<td class=\"n\">%s\n",
                   trigger_causes(found->trigger[i].causes).text,
                   grouped(found->trigger[i].time).text);
    put_rest(page->out, found->all_triggers.value);
    section_end(page, false);
}

static void list_events(const struct page *page) {
    const struct job *job = page->job;
    struct output *out = page->out;
    struct fate fates[FATES];
    list_fates(job, fates);
    put_text(out, "<table>\n");
    for (size_t i = 0; i < FATES; i++)
        put_format(out, "<tr><td>%s<td class=\"n\">%s<th>%s%s\n", fates[i].name,
                   figure_label(fates[i].events, "unknown").text, fates[i].meaning,
                   partial_mark(fates[i].events.trust));
    put_text(out, "</table>\n");
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_SOURCES; i++) {
        const struct sonde_capture_totals *t = &job->summary->report.source[i];
        if (!t->dropped)
            continue;
        put_text(out, "<p>");
        put_html(out, name_of(job, SONDE_NAMES_SOURCE, i).text);
        put_format(out, " dropped %s of %s%s.</p>\n", grouped(t->dropped).text,
                   grouped(t->offered).text,
                   partial_mark(sonde_losses_fates(job->summary).dropped.trust));
    }
}

void report_losses(const struct page *page) {
    const struct sonde_capture_summary *s = page->job->summary;
    struct output *out = page->out;
    list_triggers(page);
    if (!s->stream_bytes && !s->samples && !s->findings)
        return;
    section_begin(page, "Losses", s->stream_bytes ? "what became of the events" : "");
    bool plotted = false;
    for (enum sonde_gap_kind kind = SONDE_GAP_DROPPED; kind <= SONDE_GAP_OVERWRITTEN; kind++)
        plotted |= plot_losses(page, kind);
    if (plotted)
        plot_axis(out, &page->axis);
    if (s->stream_bytes)
        list_events(page);
    list_losses(page);
    if (s->samples)
        put_format(out, "<p>Counter samples: %s missed, %s overwritten, %s lost.</p>\n",
                   grouped(s->ticks_missed).text, grouped(s->samples_overwritten).text,
                   grouped(s->samples_lost).text);
    for (uint64_t i = 0; i < s->findings && i < SONDE_CAPTURE_MAX_FINDINGS; i++)
        put_format(out, "<p>At %s.</p>\n", finding_label(&s->finding[i]).text);
    section_end(page, false);
}
