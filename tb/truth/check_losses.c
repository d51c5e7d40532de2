#include "checks.h"

#include "command.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum row { DECODED, DROPPED, FILTERED_ROW, OUT_OF_RANGE_ROW, OVERWRITTEN, LOST, OFFERED, ROWS };

static const char *const row_names[ROWS] = {"decoded",     "dropped", "filtered", "out of range",
                                            "overwritten", "lost",    "offered"};

struct info {
    struct figure rows[ROWS];
    uint64_t first_time, report_time;
    uint64_t dropped_in_gaps[SOURCES];
    unsigned triggers;
    bool is_flushed;
};

static bool is_as_offered(const struct true_event *event) {
    return event->fate == TRACED && cell_number("cycle") == event->time &&
           cell_number("source") == event->source && cell_number("channel") == event->channel &&
           cell_number("class") == event->class && strtoul(cell("id"), NULL, 0) == event->id;
}

static unsigned check_events(struct shown_trace *shown) {
    unsigned count = 0;
    uint64_t time = 0;
    command_run("events --csv");
    for (; command_row(); count++) {
        unsigned long index = strtoul(cell("payload"), NULL, 16);
        REQUIRE(index < tracing.event_count && is_as_offered(&tracing.events[index]),
                "no such event was traced");
        REQUIRE(!shown->has_event[index], "the event comes twice");
        REQUIRE(tracing.events[index].time >= time, "the event is out of order");
        shown->has_event[index] = true;
        shown->has_category[tracing.events[index].channel][tracing.events[index].class] = true;
        time = tracing.events[index].time;
    }
    return count;
}

static void read_gap(const char *line, struct info *info, struct shown_trace *shown) {
    REQUIRE(shown->gap_count < sizeof shown->gaps / sizeof *shown->gaps, "too many gaps");
    bool is_range = starts_with(line, "cycles");
    uint64_t from = take_number(&line), to = is_range ? take_number(&line) : from;
    const char *by = strstr(line, "dropped by source");
    int source = by ? (int)take_number(&by) : -1;
    REQUIRE(from <= to && source < SOURCES, "the gap is impossible");
    if (by)
        info->dropped_in_gaps[source] += take_number(&line);
    shown->gaps[shown->gap_count].from = from;
    shown->gaps[shown->gap_count].to = to;
    shown->gaps[shown->gap_count++].source = source;
}

static void read_row(const char *line, struct info *info) {
    for (enum row row = 0; row < ROWS; row++) {
        if (!starts_with(line, row_names[row]) || strstr(line, " unknown"))
            continue;
        info->rows[row].trust = strstr(line, "partial") ? PARTIAL : EXACT;
        info->rows[row].value = take_number(&line);
        if (row == OFFERED && info->rows[row].trust == EXACT)
            info->report_time = take_number(&line);
        return;
    }
}

static void check_trigger(const char *line) {
    uint64_t time = take_number(&line);
    for (unsigned t = 0; t < tracing.trigger_count; t++)
        if (tracing.triggers[t] == time)
            return;
    fail("there was no such trigger");
}

static void read_info(struct info *info, struct shown_trace *shown) {
    for (enum row row = 0; row < ROWS; row++)
        info->rows[row].trust = UNKNOWN;
    char section[16] = "";
    command_run("info");
    for (const char *line; (line = command_line());) {
        if (*line != ' ') {
            snprintf(section, sizeof section, "%s", line);
            continue;
        }
        line += strspn(line, " ");
        if (starts_with(section, "Events")) {
            read_row(line, info);
        } else if (starts_with(section, "Gaps")) {
            read_gap(line, info, shown);
        } else if (starts_with(line, "trigger")) {
            check_trigger(line);
            info->triggers++;
        } else if (starts_with(line, "time span") && (line = strstr(line, "from cycle"))) {
            info->first_time = take_number(&line);
        }
    }
    info->is_flushed = info->rows[OFFERED].trust == EXACT;
}

// Exact totals are those of the cycle that stands beside them. While a slow timebase pauses, they
// may also hold events of that very time.
static unsigned events_reported(const struct info *info) {
    unsigned before = 0, up_to = 0;
    for (unsigned e = 0; e < tracing.event_count; e++) {
        before += tracing.events[e].time < info->report_time;
        up_to += tracing.events[e].time <= info->report_time;
    }
    uint64_t offered = info->rows[OFFERED].value;
    return plan.has[SLOW_TIME] && before <= offered && offered <= up_to ? (unsigned)offered
                                                                        : before;
}

static void check_fates(const struct info *info, unsigned decoded, unsigned offered) {
    uint64_t of_fate[WHILE_STOPPED + 1] = {0}, dropped = 0;
    for (unsigned e = 0; e < offered; e++)
        of_fate[tracing.events[e].fate]++;
    for (unsigned s = 0; s < SOURCES; s++) {
        REQUIRE(info->dropped_in_gaps[s] <= tracing.dropped[s],
                "the gaps hold more drops than source %u had", s);
        dropped += tracing.dropped[s];
    }
    // The drops up to an earlier flush are not known here, but for their bound.
    const struct figure *rows = info->rows;
    if (offered < tracing.events_before_end && rows[DROPPED].value < dropped)
        dropped = rows[DROPPED].value;

    // Where both can be the cause, only the sum of the overwritten and the lost is known.
    uint64_t missing = of_fate[TRACED] - dropped - decoded;
    uint64_t overwritten =
        !reached[RECORDER] ? 0
        : reached[FAILED_PACKETS] || !info->is_flushed
            ? (rows[OVERWRITTEN].value < missing ? rows[OVERWRITTEN].value : missing)
            : missing;
    const uint64_t truth[ROWS] = {[DECODED] = decoded,
                                  [DROPPED] = dropped,
                                  [FILTERED_ROW] = of_fate[FILTERED] + of_fate[WHILE_STOPPED],
                                  [OUT_OF_RANGE_ROW] = of_fate[OUT_OF_RANGE],
                                  [OVERWRITTEN] = overwritten,
                                  [LOST] = missing - overwritten,
                                  [OFFERED] = offered};
    // Format 2 leaves its totals even in a full ring. Only a stop waits for a recorder's late
    // drops.
    bool has_totals = !plan.has[NO_FLUSH] && (tracing.ends_with_stop || !plan_may_overflow()) &&
                      !reached[FAILED_PACKETS] &&
                      (plan.format != SONDE_FORMAT_1 || !(plan.has[FULL_RING] || plan.has[ABORTS]));
    REQUIRE(!has_totals || !info->is_flushed || info->report_time >= tracing.end_time,
            "the totals are those of an earlier flush");
    for (enum row row = 0; row < ROWS; row++)
        judge(ABOUT_FATES, row_names[row], rows[row], truth[row], has_totals);
}

bool has_gap(const struct shown_trace *shown, unsigned source, uint64_t from, uint64_t to) {
    for (unsigned g = 0; g < shown->gap_count; g++)
        if ((shown->gaps[g].source < 0 || shown->gaps[g].source == (int)source) &&
            shown->gaps[g].from <= to && from <= shown->gaps[g].to)
            return true;
    return false;
}

// An event of the capture's time is either in it, or in a gap.
static void check_gaps(const struct info *info, const struct shown_trace *shown) {

    uint64_t last_time = info->report_time;
    for (unsigned e = 0; e < tracing.event_count; e++)
        if (shown->has_event[e] && tracing.events[e].time > last_time)
            last_time = tracing.events[e].time;
    for (unsigned e = 0; e < shown->horizon; e++) {
        const struct true_event *event = &tracing.events[e];
        if (shown->has_event[e] || event->class >= FILTERED_CLASS)
            continue;
        REQUIRE(plan_loses_events(), "the event of cycle %" PRIu64 " is missing", event->time);
        // No capture can reveal the times of a category of which it holds nothing.
        if (event->time < info->first_time || event->time > last_time ||
            !shown->has_category[event->channel][event->class])
            continue;
        REQUIRE(has_gap(shown, event->source, event->time, event->time),
                "event 0x%x of cycle %" PRIu64 ", source %u, channel %u and class %u is in no gap",
                e, event->time, event->source, event->channel, event->class);
    }
    REQUIRE(plan_loses_events() || shown->gap_count == 0, "there is a gap, though nothing is lost");
}

void check_losses(struct shown_trace *shown) {
    memset(shown, 0, sizeof *shown);
    struct info info = {0};
    unsigned decoded = check_events(shown);
    read_info(&info, shown);
    unsigned offered = info.is_flushed ? events_reported(&info) : tracing.event_count;
    shown->horizon = offered < tracing.events_before_end ? offered : tracing.events_before_end;
    // What a stopped trace filtered after its last event is no part of it.
    while (shown->horizon && tracing.events[shown->horizon - 1].fate == WHILE_STOPPED)
        shown->horizon--;
    check_fates(&info, decoded, offered);
    check_gaps(&info, shown);
    REQUIRE(plan_loses_events() || info.triggers == tracing.trigger_count, "a trigger is missing");
}
