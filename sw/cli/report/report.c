// `sonde report`: one page, with no script and nothing to fetch.
#include "analysis.h"
#include "sections.h"
#include "wording.h"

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
    "u{position:absolute;height:17px;min-width:1px;overflow:hidden;color:#fff;text-align:center;"
    "text-decoration:none;white-space:nowrap;font-size:12px;line-height:17px;border-radius:3px}\n"
    "u.no_end{mask:linear-gradient(90deg,#000 30%,#0002);text-align:left;text-indent:4px}"
    "u.gap{opacity:.55}u.no_begin{min-width:6px;margin-left:-6px;"
    "mask:linear-gradient(90deg,#0002,#000)}\n"
    "s{position:absolute;top:0;height:100%;pointer-events:none;"
    "background:repeating-linear-gradient(135deg,#d9432f55 0 1px,#d9432f10 1px 6px)}\n"
    "p s{position:static;display:inline-block;width:28px;height:12px;vertical-align:middle}\n"
    ".spread{width:240px;height:26px;fill:#2b74d9}td:has(.spread){padding-right:8px}\n"
    ".c0{background:#2b6cc4}.c1{background:#0d806b}.c2{background:#a8690a}"
    ".c3{background:#7f4fc9}.c4{background:#bf3f76}.c5{background:#56667d}\n"
    "table{border-collapse:collapse;margin-top:8px}th{font-weight:400}\n"
    "td,th{padding:3px 24px 3px 0;text-align:left;border-bottom:1px solid var(--rule)}\n"
    ".flames{background:none}.flames u{box-sizing:border-box;border-right:1px solid var(--card);"
    "text-align:left;text-indent:4px;text-overflow:ellipsis}.flames "
    "u:hover{filter:brightness(.88)}\n"
    "u.f{color:#2a1a06}.f0{background:#f6c453}.f1{background:#f3a94e}.f2{background:#ee8f55}"
    ".f3{background:#f7d57e}.f4{background:#f0b27a}\n"
    "u.nameless{color:#1b2330;background:repeating-linear-gradient(135deg,#b9c0cb 0 2px,#d9dde4 "
    "2px 6px)}\n"
    ".hot{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(440px,100%),1fr));"
    "gap:8px 40px;align-items:start}\n"
    ".hot table{width:100%;margin:0;table-layout:fixed}.hot .bar{width:20%}"
    ".hot .n{width:66px;padding-right:0}\n"
    ".long{overflow:hidden;text-overflow:ellipsis;white-space:nowrap}"
    ".text{overflow-wrap:anywhere}svg.turns{color:#2b74d9}\n"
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
    put_text(out, "</title>\n<style>\n");
    put_text(out, style);
    put_text(out, "</style></head><body>\n<h1>Sonde report <span>");
    put_html(out, name);
    put_text(out, "</span></h1>\n<div class=\"tiles\">");
    struct sonde_period span = sonde_losses_period(s);
    struct sonde_figure missing = sonde_losses_fates(s).missing;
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
    if (s->stream_bytes)
        tile(out, figure_label(missing, "Unknown"),
             label("events dropped or lost%s", partial_mark(missing.trust)),
             missing.value || missing.trust != SONDE_EXACT);
    if (s->overwritten)
        tile(out, grouped(s->overwritten), label("events overwritten"), false);
    const struct sonde_losses_found *found = page->axis.found;
    if (found->triggers == 1)
        tile(out, grouped(found->trigger->time),
             label("cycle of the trigger (%s)", trigger_causes(found->trigger->causes).text),
             false);
    else if (found->triggers)
        tile(out, grouped(found->all_triggers.value),
             label("triggers%s", partial_mark(found->all_triggers.trust)), false);
    if (s->damaged)
        tile(out, label("damaged"), label("see the losses below"), true);
    put_text(out, "</div>\n");
    if (found->gaps)
        put_text(out, "<p><s></s> Events may be missing in the hatched times.</p>\n");
}

void run_report(const struct job *job) {
    struct sonde_period span = sonde_losses_period(job->summary);
    struct page page = {
        job,
        result_file(job, job->option[OPTION_OUTPUT]),
        {span.first, job->header->rate_hz, (double)(span.last - span.first + 1), losses_of(job)}};
    report_top(&page);
    report_profile(&page);
    report_turns(&page);
    report_spans(&page);
    report_messages(&page);
    report_rates(&page);
    report_histograms(&page);
    report_counters(&page);
    report_shares(&page);
    report_fill(&page);
    report_losses(&page);
    put_text(page.out, "</body></html>\n");
    output_close(page.out);
    result_commit();
}
