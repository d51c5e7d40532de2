#include "checks.h"

#include "command.h"
#include "tb_random.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// As in the names file.
static const char *const names[SPAN_NAMES] = {"frame", "decode", "parse", "draw", "call"};

static struct {
    uint64_t from, to;
    char options[64];
} window;

static struct {
    bool has_span[MAX_EVENTS];
    uint64_t durations[SPAN_NAMES][MAX_EVENTS]; // of the whole ones
    unsigned whole[SPAN_NAMES];
} rows;

static uint64_t time_of(uint32_t event) {
    return tracing.events[event].time;
}

static uint64_t clip(uint64_t time) {
    return time < window.from ? window.from : time > window.to ? window.to : time;
}

static bool is_in_window(const struct true_span *span) {
    return time_of(span->begin) <= window.to &&
           (span->end == NO_EVENT || time_of(span->end) >= window.from);
}

static bool is_clipped(const struct true_span *span) {
    return time_of(span->begin) < window.from || time_of(span->end) > window.to;
}

static unsigned name_in(const char *text) {
    for (unsigned n = 0; n < SPAN_NAMES; n++)
        if (starts_with(text, names[n]))
            return n;
    fail("there is no such name");
}

static bool is_in_gap(const struct shown_trace *shown, const struct true_span *span) {
    return has_gap(shown, tracing.events[span->begin].source, time_of(span->begin),
                   time_of(span->end));
}

static bool has_both_ends(const struct shown_trace *shown, const struct true_span *span) {
    return span->end != NO_EVENT && shown->has_event[span->begin] && shown->has_event[span->end];
}

// Each true span serves for one row only. A window or a slow timebase makes several look alike, and
// those that no loss touches go first.
static void check_complete_row(const struct shown_trace *shown, bool says_clipped) {
    uint64_t begin = cell_number("begin"), end = cell_number("end");
    uint64_t source = cell_number("source"), channel = cell_number("channel");
    unsigned name = name_in(cell("name")), match = tracing.span_count;
    for (unsigned s = 0; s < tracing.span_count; s++) {
        const struct true_span *span = &tracing.spans[s];
        const struct true_event *event = &tracing.events[span->begin];
        if (span->name != name || clip(event->time) != begin || event->source != source ||
            event->channel != channel || !has_both_ends(shown, span) ||
            clip(time_of(span->end)) != end || !is_in_window(span) ||
            is_clipped(span) != says_clipped || rows.has_span[s])
            continue;
        match = s;
        if (!is_in_gap(shown, span))
            break;
    }
    REQUIRE(match < tracing.span_count, "there was no such span");
    judged[ABOUT_SPANS][EXACT]++;
    rows.has_span[match] = true;
    if (!says_clipped)
        rows.durations[name][rows.whole[name]++] = end - begin;
}

static void check_rows(const struct shown_trace *shown) {
    char arguments[128];
    snprintf(arguments, sizeof arguments, "spans --csv%s", window.options);
    command_run(arguments);
    while (command_row()) {
        bool says_clipped = strcmp(cell("status"), "clipped") == 0;
        if (says_clipped || strcmp(cell("status"), "whole") == 0)
            check_complete_row(shown, says_clipped);
        else
            REQUIRE(plan_loses_events() || strcmp(cell("status"), "no_end") == 0,
                    "a span is marked, though no event is lost");
    }
    // A loss elsewhere is no reason to doubt a span. A hole is, though it may have held no event.
    for (unsigned s = 0; s < tracing.span_count && !reached[FAILED_PACKETS] && !reached[ABORTS];
         s++) {
        const struct true_span *span = &tracing.spans[s];
        REQUIRE(rows.has_span[s] || !has_both_ends(shown, span) || !is_in_window(span) ||
                    is_in_gap(shown, span),
                "no loss touches %s of cycles %" PRIu64 " to %" PRIu64 ", but it is not whole",
                names[span->name], time_of(span->begin), time_of(span->end));
    }
}

struct sums {
    uint64_t count, total;
    bool is_complete; // each span of the name is whole
};

static struct sums true_sums(const struct shown_trace *shown, unsigned name) {
    struct sums sums = {.is_complete = !plan_loses_events()};
    for (unsigned s = 0; s < tracing.span_count; s++) {
        const struct true_span *span = &tracing.spans[s];
        if (span->name != name || !is_in_window(span))
            continue;
        sums.is_complete &= span->end != NO_EVENT && !is_clipped(span);
        // No capture can reveal whether a category of which it holds nothing was in a window.
        const struct true_event *begin = &tracing.events[span->begin];
        bool is_hidden = window.options[0] && !shown->has_category[begin->channel][begin->class];
        if (span->end < shown->horizon && !is_hidden) {
            sums.count++;
            sums.total += clip(time_of(span->end)) - clip(time_of(span->begin));
        }
    }
    return sums;
}

static int compare_durations(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void check_percentiles(const char *text, unsigned name) {
    static const struct {
        const char *name;
        unsigned percent;
    } columns[] = {{"the minimum", 0}, {"the median", 50}, {"the 99th", 99}, {"the maximum", 100}};
    unsigned count = rows.whole[name];
    qsort(rows.durations[name], count, sizeof(uint64_t), compare_durations);
    for (unsigned c = 0; c < sizeof columns / sizeof *columns && count; c++) {
        unsigned rank = (count * columns[c].percent + 99) / 100;
        judge(ABOUT_SPANS, columns[c].name, (struct figure){take_number(&text), EXACT},
              rows.durations[name][rank ? rank - 1 : 0], true);
    }
}

static void check_text(const struct shown_trace *shown) {
    bool has_line[SPAN_NAMES] = {false};
    char arguments[128];
    snprintf(arguments, sizeof arguments, "spans%s", window.options);
    command_run(arguments);
    command_line(); // the header
    for (const char *line; (line = command_line());) {
        // An end without a number or a begin can only go by its own name.
        if (starts_with(line, "return") && strstr(line, "partial"))
            continue;
        unsigned name = name_in(line);
        struct sums truth = true_sums(shown, name);
        enum trust trust = strstr(line, "partial") ? PARTIAL : EXACT;
        judge(ABOUT_SPANS, "the count", (struct figure){take_number(&line), trust}, truth.count,
              truth.is_complete);
        judge(ABOUT_SPANS, "the total", (struct figure){take_number(&line), trust}, truth.total,
              truth.is_complete);
        check_percentiles(line, name);
        has_line[name] = true;
    }
    for (unsigned n = 0; n < SPAN_NAMES; n++)
        REQUIRE(has_line[n] || rows.whole[n] == 0, "%s has no line", names[n]);
}

static void check_window(const struct shown_trace *shown) {
    memset(rows.has_span, 0, sizeof rows.has_span);
    memset(rows.whole, 0, sizeof rows.whole);
    check_rows(shown);
    check_text(shown);
}

void check_spans(const struct shown_trace *shown) {
    window.from = 0;
    window.to = UINT64_MAX;
    window.options[0] = '\0';
    check_window(shown);
    if (shown->horizon == 0)
        return;

    // The edges are times of events, where a cut is most easily off by one.
    unsigned first = tb_below(shown->horizon);
    window.from = time_of(first);
    window.to = time_of(tb_between(first, shown->horizon - 1));
    snprintf(window.options, sizeof window.options, " --from %" PRIu64 " --to %" PRIu64,
             window.from, window.to);
    check_window(shown);
}
