// The report's flame graph, and its tables of the hottest functions and lines.
#include "program.h"
#include "sections.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 32, ROW_PIXELS = 18, HOTTEST = 10, MAX_EVENTS = 6, SHADES = 5 };
static const double narrowest = 0.08; // percent of the width

static double share(const struct sonde_profile_result *r, uint64_t cost) {
    return r->all ? 100 * (double)cost / (double)r->all : 0;
}

static bool is_drawn(const struct sonde_profile_result *r, const struct sonde_profile_node *node) {
    return node->depth && node->depth <= MAX_ROWS && share(r, node->cost.total) >= narrowest;
}

// A function has the same shade wherever it appears.
static struct label style_of(const struct sonde_profile_cost *cost) {
    unsigned hash = 0;
    for (const char *at = cost->name; *at; at++)
        hash = 31 * hash + (unsigned char)*at;
    if (cost->kind == SONDE_PROFILE_FUNCTION)
        return label("f f%u", hash % SHADES);
    bool nameless =
        cost->kind == SONDE_PROFILE_NO_SYMBOL || cost->kind == SONDE_PROFILE_UNATTRIBUTED;
    return label(nameless ? "nameless" : cost->kind == SONDE_PROFILE_HANDLERS ? "c3" : "c5");
}

static void draw_frame(struct output *out, const struct sonde_profile_result *r,
                       const struct sonde_profile_node *node, uint64_t left, const char *unit) {
    double width = share(r, node->cost.total);
    put_format(out, "<u class=\"%s\" style=\"left:%.2f%%;width:%.2f%%;bottom:%upx\" title=\"",
               style_of(&node->cost).text, share(r, left), width, (node->depth - 1) * ROW_PIXELS);
    put_html(out, node->cost.name);
    put_format(out, ": %s ", grouped(node->cost.total).text);
    put_html(out, unit);
    put_format(out, " (%.1f%%), %s of them its own\">", width, grouped(node->cost.self).text);
    put_html(out, width > 2.5 ? node->cost.name : "");
    put_text(out, "</u>\n");
}

static void draw_flames(struct output *out, const struct sonde_profile_result *r,
                        const char *unit) {
    unsigned rows = 1;
    bool deeper = false;
    for (const struct sonde_profile_node *node = r->node; node < r->node + r->nodes; node++) {
        rows = is_drawn(r, node) && node->depth > rows ? node->depth : rows;
        deeper |= node->depth > MAX_ROWS;
    }
    put_format(out, "<div class=\"plot flames\" style=\"height:%upx\">\n", rows * ROW_PIXELS);
    uint64_t *next_left = allocate(r->nodes, sizeof *next_left); // where a node's next child goes
    for (size_t i = 1; i < r->nodes; i++) {
        const struct sonde_profile_node *node = &r->node[i];
        next_left[i] = next_left[node->parent];
        next_left[node->parent] += node->cost.total;
        if (is_drawn(r, node))
            draw_frame(out, r, node, next_left[i], unit);
    }
    free(next_left);
    put_text(out, "</div>\n");
    if (deeper)
        put_format(out, "<p>Stacks are cut at %d frames.</p>\n", MAX_ROWS);
}

static size_t count_kind(const struct sonde_profile_result *r, enum sonde_profile_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < r->nodes; i++)
        count += r->node[i].cost.kind == kind;
    return count;
}

// Cores and tasks get a row only if there is more than one.
static void put_flame_graph(const struct page *page, const struct sonde_profile *profile,
                            const char *event) {
    struct sonde_profile_query query = {.event = event, .by_core = true, .by_task = true};
    struct sonde_profile_result *r = checked(sonde_profile_result(profile, &query));
    query.by_core = count_kind(r, SONDE_PROFILE_CORE) > 1;
    query.by_task = count_kind(r, SONDE_PROFILE_TASK) > count_kind(r, SONDE_PROFILE_CORE);
    sonde_profile_free(r);
    r = checked(sonde_profile_result(profile, &query));
    if (r->all) {
        section_begin(page, "Flame graph",
                      label("%s; a function stands on its caller%s",
                            event ? "from samples" : "from the call trace",
                            r->total_trust == SONDE_EXACT ? "" : " (partial)")
                          .text);
        draw_flames(page->out, r, event ? event : "cycles");
        section_end(page, false);
    }
    sonde_profile_free(r);
}

static void put_row(struct output *out, const struct sonde_profile_result *r,
                    const struct sonde_profile_cost *cost, bool with_total) {
    const char *slash = strrchr(cost->file, '/');
    put_text(out, "<tr><td class=\"long\" title=\"");
    put_html(out, cost->name);
    put_text(out, "\">");
    if (cost->kind == SONDE_PROFILE_LINE) {
        put_html(out, !cost->line ? "[no line]" : slash ? slash + 1 : cost->file);
        put_text(out, cost->line ? label(":%u", cost->line).text : "");
        put_text(out, " <span>");
    }
    put_html(out, cost->name);
    put_format(out, "%s<td class=\"bar\"><div style=\"width:%.0f%%\"></div><td class=\"n\">%.1f%%",
               cost->kind == SONDE_PROFILE_LINE ? "</span>" : "",
               100 * (double)cost->self / (double)r->row->cost.self, share(r, cost->self));
    if (with_total)
        put_format(out, "<td class=\"n\">%.1f%%", share(r, cost->total));
    put_format(out, "<td class=\"n\">%s\n", grouped(cost->count).text);
}

static void put_table(struct output *out, const struct sonde_profile *profile,
                      struct sonde_profile_query query) {
    struct sonde_profile_result *r = checked(sonde_profile_result(profile, &query));
    bool with_total = !query.event;
    if (r->all) {
        put_format(out, "<table><tr><th class=\"long\">%s by ",
                   query.by_line ? "line" : "function");
        put_html(out, query.event ? query.event : "cycles");
        put_format(out, "%s<th class=\"bar\"><th class=\"n\">self%s<th class=\"n\">%s\n",
                   r->self_trust == SONDE_EXACT ? "" : " (partial)",
                   !with_total ? ""
                   : r->total_trust == SONDE_EXACT || r->self_trust != SONDE_EXACT
                       ? "<th class=\"n\">total"
                       : "<th class=\"n\" title=\"partial\">total &ge;",
                   query.event ? "samples" : "calls");
        for (size_t i = 0; i < r->rows && i < HOTTEST && r->row[i].cost.self; i++)
            put_row(out, r, &r->row[i].cost, with_total);
        put_text(out, "</table>\n");
    }
    sonde_profile_free(r);
}

void report_profile(const struct page *page) {
    const struct job *job = page->job;
    if (!defines_family(job, SONDE_NAMES_CALLS) && !defines_family(job, SONDE_NAMES_SAMPLES))
        return;
    if (!job->firmware) {
        put_text(page->out, "<p>With --elf, this page also shows functions and messages.</p>\n");
        return;
    }
    struct sonde_profile *profile = read_profile(job, NULL);
    bool calls = sonde_profile_calls(profile)->events, lines = has_lines(job);
    const char *event = sonde_profile_event(profile, 0);
    if (calls || event) {
        put_flame_graph(page, profile, calls ? NULL : event);
        section_begin(page, lines && event ? "Hottest functions and lines" : "Hottest functions",
                      "");
        put_text(page->out, "<div class=\"hot\">\n");
        if (calls)
            put_table(page->out, profile, (struct sonde_profile_query){0});
        for (size_t i = 0; i < MAX_EVENTS && (event = sonde_profile_event(profile, i)); i++) {
            if (!calls || !lines || strcmp(event, "cycles") != 0)
                put_table(page->out, profile, (struct sonde_profile_query){.event = event});
            if (lines)
                put_table(page->out, profile,
                          (struct sonde_profile_query){.event = event, .by_line = true});
        }
        put_text(page->out, "</div>\n");
        section_end(page, false);
    }
    sonde_profile_close(profile);
}
