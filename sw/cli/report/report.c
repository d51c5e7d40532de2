// `sonde report`: one page, with no script and nothing to fetch.
#include "sections.h"

#include <string.h>

static const char style[] =
    ":root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--ink:#1b2330;--dim:#5f6b7c;"
    "--rule:#e2e6ec;--well:#f7f8fa}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12161c;--card:#1b212a;--ink:#e4e8ee;"
    "--dim:#97a3b4;--rule:#2e3744;--well:#171c24}}\n"
    "body{margin:0 auto;max-width:1180px;padding:20px;background:var(--page);color:var(--ink);"
    "font:13px/1.35 system-ui,sans-serif;font-variant-numeric:tabular-nums}\n"
    "h1{font-size:22px;margin:0 0 14px;overflow-wrap:anywhere}h2{font-size:15px;margin:0 0 10px}\n"
    "h1 span,h2 span{font-weight:400;margin-left:6px}h2 span{font-size:13px}\n"
    "span,p,i,th{color:var(--dim);font-style:normal}p{margin:8px 0 0}\n"
    "section,.tiles div{background:var(--card);border:1px solid var(--rule);border-radius:8px;"
    "padding:12px 16px}section{margin-top:12px}\n"
    ".tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(150px,1fr));gap:12px}\n"
    ".tiles b{display:block;font-size:20px}.bad{color:#d9432f}\n"
    ".row{display:grid;grid-template-columns:minmax(120px,24%) 1fr;gap:12px;align-items:center;"
    "margin:0 48px 4px 0}\n"
    ".name{display:flex;justify-content:space-between;gap:8px;white-space:nowrap;overflow:hidden}\n"
    ".name b{font-weight:500;overflow:hidden;text-overflow:ellipsis}\n"
    ".row:has(.line) .name{flex-direction:column;gap:0}\n"
    ".plot{position:relative;background:var(--well)}svg{display:block;width:100%;height:100%}\n"
    ".plot i{position:absolute;left:100%;margin-left:5px;font-size:10px;line-height:1}\n"
    ".top{top:0}.zero{bottom:0}\n"
    ".line{fill:none;stroke:currentColor;stroke-width:1.4;vector-effect:non-scaling-stroke}\n"
    ".area{fill:currentColor;opacity:.16}.heat{fill:currentColor;shape-rendering:crispEdges}\n"
    ".ratio{color:#8a56d6}.counter{color:#2b74d9}.events,.heat{color:#0f9178}"
    ".fill{color:#c7810f}.loss{color:#d9432f}\n"
    ".axis>div+div{position:relative;height:16px}\n"
    ".axis i{position:absolute;transform:translateX(-50%);font-size:11px}\n"
    "u{position:absolute;height:100%;min-width:1px;overflow:hidden;color:#fff;text-align:center;"
    "text-decoration:none;white-space:nowrap;line-height:22px;border-radius:3px}\n"
    ".c0{background:#2b6cc4}.c1{background:#0d806b}.c2{background:#a8690a}"
    ".c3{background:#7f4fc9}.c4{background:#bf3f76}.c5{background:#56667d}\n"
    "table{border-collapse:collapse;margin-top:8px}th{font-weight:400}\n"
    "td,th{padding:3px 24px 3px 0;text-align:left;border-bottom:1px solid var(--rule)}\n"
    ".n{text-align:right}.bar{width:200px}.bar div{height:9px;background:#c7810f}\n";

static void tile(struct output *out, struct label value, struct label caption, bool bad) {
    put_format(out, "<div><b%s>%s</b><span>%s</span></div>", bad ? " class=\"bad\"" : "",
               value.text, caption.text);
}

static void report_top(const struct page *page) {
    const struct job *job = page->job;
    const struct sonde_capture_summary *s = job->summary;
    struct output *out = page->out;
    const char *slash = strrchr(job->input, '/'), *name = slash ? slash + 1 : job->input;
    put_text(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                  "<meta name=\"viewport\" content=\"width=device-width\"><title>Sonde report: ");
    put_html(out, name);
    put_format(out, "</title>\n<style>\n%s</style></head><body>\n<h1>Sonde report <span>", style);
    put_html(out, name);
    put_text(out, "</span></h1>\n<div class=\"tiles\">");
    struct time_span span = capture_span(job);
    uint64_t missing = s->report.all.dropped + s->report.all.out_of_range + s->lost;
    tile(out, grouped(span.last - span.first),
         job->header->rate_hz
             ? label("cycles at %sHz", short_number((double)job->header->rate_hz).text)
             : label("cycles"),
         false);
    tile(out, grouped(s->events), label("trace events"), false);
    if (s->events)
        tile(out, label("%.1f", (double)s->stream_bytes / (double)s->events),
             label("bytes an event"), false);
    tile(out, grouped(s->samples + s->copies), label("counter records"), false);
    tile(out, grouped(missing), label("events dropped or lost"), missing);
    if (s->overwritten)
        tile(out, grouped(s->overwritten), label("events overwritten"), false);
    struct label causes = trigger_causes(s->report.causes);
    if (*causes.text)
        tile(out, grouped(s->report.trigger_time), label("cycle of the trigger (%s)", causes.text),
             false);
    if (s->damaged)
        tile(out, label("damaged"), label("see the losses below"), true);
    put_text(out, "</div>\n");
}

static void report_fill(const struct page *page) {
    const struct job *job = page->job;
    if (!job->summary->events)
        return;
    struct curve fill = {0};
    unsigned buffer_bytes = job->header->parameters.trace_buffer_bytes;
    struct sonde_decode_packets *packets = checked(sonde_decode_packets_open(job->capture));
    for (const struct sonde_decode_packet *p; (p = sonde_decode_packets_next(packets));)
        if (!p->report)
            curve_spread(&fill, &page->axis, p->first_time, p->last_time, 400.0 * (p->words + 1),
                         buffer_bytes);
    sonde_decode_packets_close(packets);
    check_reading(job);

    section_begin(
        page, "Buffer fill",
        label("%u buffers of %u bytes", job->header->parameters.trace_buffers, buffer_bytes).text);
    plot_curve(page->out, &fill, "fill when unloaded", "percent, mean of the open buffers", "fill",
               48);
    plot_axis(page->out, &page->axis);
    put_text(page->out, "<table><tr><th>unloaded because<th class=\"n\">packets"
                        "<th class=\"n\">mean fill<th>\n");
    for (enum sonde_capture_reason r = SONDE_CAPTURE_FULL; r <= SONDE_CAPTURE_FLUSHED; r++) {
        double percent = 100 * mean_fill(job, r);
        if (job->summary->packets[r])
            put_format(page->out,
                       "<tr><td>%s<td class=\"n\">%s<td class=\"n\">%.0f%%"
                       "<td class=\"bar\"><div style=\"width:%.0f%%\"></div>\n",
                       sonde_capture_reason_name(r), grouped(job->summary->packets[r]).text,
                       percent, percent);
    }
    put_text(page->out, "</table>\n");
    section_end(page, false);
}

struct loss_curves {
    const struct axis *axis;
    struct curve curve[LOSS_OVERWRITTEN + 1];
};

static void add_loss(void *context, const struct loss *loss) {
    struct loss_curves *c = context;
    curve_spread(&c->curve[loss->kind], c->axis, loss->first, loss->last, (double)loss->events, 0);
}

static void plot_losses(const struct page *page) {
    const struct sonde_capture_summary *s = page->job->summary;
    struct loss_curves c = {.axis = &page->axis};
    for_each_loss(page->job, add_loss, &c);
    for (unsigned i = 0; i < BINS; i++)
        c.curve[LOSS_DROPPED].below[i] = c.curve[LOSS_LOST].below[i] =
            page->axis.cycles / BINS / 1000;
    if (s->report.all.dropped)
        plot_curve(page->out, &c.curve[LOSS_DROPPED], "dropped", "events per 1,000 cycles", "loss",
                   48);
    if (s->lost)
        plot_curve(page->out, &c.curve[LOSS_LOST], "lost", "events per 1,000 cycles", "loss", 48);
    if (s->report.all.dropped || s->lost)
        plot_axis(page->out, &page->axis);
}

static void report_losses(const struct page *page) {
    const struct job *job = page->job;
    const struct sonde_capture_summary *s = job->summary;
    struct output *out = page->out;
    section_begin(page, "Losses", "what became of the events");
    plot_losses(page);
    struct fate fates[FATES];
    list_fates(job, fates);
    put_text(out, "<table>\n");
    for (size_t i = 0; i < FATES; i++)
        put_format(out, "<tr><td>%s<td class=\"n\">%s<th>%s\n", fates[i].name,
                   grouped(fates[i].events).text, fates[i].meaning);
    put_text(out, "</table>\n");
    for (unsigned i = 0; i < SONDE_CAPTURE_MAX_SOURCES; i++) {
        const struct sonde_capture_totals *t = &s->report.source[i];
        if (!t->dropped)
            continue;
        put_text(out, "<p>");
        put_html(out, name_of(job, SONDE_NAMES_SOURCE, i).text);
        put_format(out, " dropped %s of %s.</p>\n", grouped(t->dropped).text,
                   grouped(t->offered).text);
    }
    if (s->samples)
        put_format(out, "<p>Counter samples: %s missed, %s overwritten, %s lost.</p>\n",
                   grouped(s->ticks_missed).text, grouped(s->samples_overwritten).text,
                   grouped(s->samples_lost).text);
    for (uint64_t i = 0; i < s->findings && i < SONDE_CAPTURE_MAX_FINDINGS; i++)
        put_format(out, "<p>At %s.</p>\n", finding_label(&s->finding[i]).text);
    section_end(page, false);
}

void run_report(const struct job *job) {
    struct time_span span = capture_span(job);
    struct page page = {job,
                        result_file(job, job->option[OPTION_OUTPUT]),
                        {span.first, job->header->rate_hz, (double)(span.last - span.first + 1),
                         job->summary->report.trigger_time}};
    struct event_figures *events = gather_events(&page);
    report_top(&page);
    report_spans(&page, events);
    report_rates(&page, events);
    report_counters(&page);
    report_fill(&page);
    report_losses(&page);
    put_text(page.out, "</body></html>\n");
    free_event_figures(events);
    output_close(page.out);
    result_commit();
}
