#include "filter.h"
#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *scan_number(const char *text, uint64_t *number) {
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, text[0] == '0' && tolower(text[1]) == 'x' ? 16 : 10);
    return errno ? NULL : end;
}

uint64_t option_within(enum option_id id, uint64_t value, uint64_t least, uint64_t most,
                       const char *unit) {
    if (value < least || value > most)
        fail(EXIT_USAGE, "--%s: %s%s is not within %s to %s", option_name(id), grouped(value).text,
             unit, grouped(least).text, grouped(most).text);
    return value;
}

uint64_t number_option(const struct job *job, enum option_id id, uint64_t least, uint64_t most,
                       uint64_t otherwise) {
    if (!job->option[id])
        return otherwise;
    uint64_t number;
    const char *end = scan_number(job->option[id], &number);
    if (!end || *end)
        fail(EXIT_USAGE, "--%s: \"%s\" is no whole number", option_name(id), job->option[id]);
    return option_within(id, number, least, most, "");
}

bool next_item(const char **list, struct label *item) {
    if (!*list)
        return false;
    const char *start = *list + strspn(*list, " ");
    size_t length = strcspn(start, ",");
    *item = label("%.*s", (int)length, start);
    *list = start[length] ? start + length + 1 : NULL;
    return true;
}

bool mark_numbers(const char *option, const char *item, bool *set, unsigned count) {
    uint64_t low = 0;
    const char *end = scan_number(item, &low);
    uint64_t high = low;
    if (end && *end == '-')
        end = scan_number(end + 1, &high);
    if (!end || *end)
        return false;
    if (low > high || high >= count)
        fail(EXIT_USAGE, "--%s %s is not within 0-%u", option, item, count - 1);
    while (low <= high)
        set[low++] = true;
    return true;
}

static _Noreturn void unknown_item(const struct job *job, const char *option, const char *item) {
    fail(EXIT_USAGE, "--%s: \"%s\" is no number, range or %s", option, item,
         job->names ? "name from the names file" : "known name (see --names)");
}

static void select_plain(const struct job *job, const char *option, const char *list,
                         enum sonde_names_kind kind, bool *set, unsigned count) {
    memset(set, !list, count);
    for (struct label item; next_item(&list, &item);) {
        if (mark_numbers(option, item.text, set, count))
            continue;
        bool found = false;
        for (unsigned i = 0; i < count; i++) {
            const char *name = sonde_names_get(job->names, kind, i);
            if (name && strcmp(name, item.text) == 0)
                found = set[i] = true;
        }
        if (!found)
            unknown_item(job, option, item.text);
    }
}

// The name of an id holds within its class, and covers both ends of a span.
static void select_ids(struct selection *selection, const char *list) {
    const struct job *job = selection->job;
    memset(selection->id, !list, sizeof selection->id);
    for (struct label item; next_item(&list, &item);) {
        bool found = false;
        for (unsigned c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++) {
            if (mark_numbers("id", item.text, selection->id[c], 256)) {
                found = true;
                continue;
            }
            for (unsigned id = 0; id < 256; id++) {
                const char *name = sonde_names_event(job->names, (uint8_t)c, (uint8_t)id).name;
                if (name && strcmp(name, item.text) == 0)
                    found = selection->id[c][id] = true;
            }
        }
        if (!found)
            unknown_item(job, "id", item.text);
    }
}

uint64_t parse_time(const struct job *job, const char *option, const char *text) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    uint64_t cycle;
    const char *end = scan_number(text, &cycle);
    if (end && !*end)
        return cycle;
    char *unit;
    long double time = strtold(text, &unit) * (long double)job->header->rate_hz;
    for (size_t i = 0; i < 4 && isdigit((unsigned char)*text); i++, time /= 1000) {
        if (strcmp(unit, units[i]) != 0)
            continue;
        if (!job->header->rate_hz)
            fail(EXIT_USAGE, "--%s: the capture has no clock rate, so give a cycle", option);
        return time < 0x1p63L ? (uint64_t)(time + 0.5L) : UINT64_MAX;
    }
    fail(EXIT_USAGE, "--%s: \"%s\" is no cycle, nor a time such as 1.5ms", option, text);
}

struct sonde_period selected_window(const struct job *job) {
    const char *from = job->option[OPTION_FROM], *to = job->option[OPTION_TO];
    struct sonde_period window = {from ? parse_time(job, "from", from) : 0,
                                  to ? parse_time(job, "to", to) : UINT64_MAX};
    if (window.first > window.last)
        fail(EXIT_USAGE, "--from is later than --to");
    return window;
}

void selection_parse(struct selection *selection, const struct job *job) {
    char *const *option = job->option;
    bool classes[SONDE_CAPTURE_MAX_CLASSES];
    selection->job = job;
    select_plain(job, "source", option[OPTION_SOURCE], SONDE_NAMES_SOURCE, selection->source,
                 SONDE_CAPTURE_MAX_SOURCES);
    select_plain(job, "channel", option[OPTION_CHANNEL], SONDE_NAMES_CHANNEL, selection->channel,
                 SONDE_CAPTURE_MAX_CHANNELS);
    select_plain(job, "class", option[OPTION_CLASS], SONDE_NAMES_CLASS, classes,
                 SONDE_CAPTURE_MAX_CLASSES);
    select_ids(selection, option[OPTION_ID]);
    for (unsigned c = 0; c < SONDE_CAPTURE_MAX_CLASSES; c++)
        if (!classes[c])
            memset(selection->id[c], false, sizeof selection->id[c]);
    selection->window = selected_window(job);
}

void selection_open(struct selection *selection, const struct job *job) {
    selection_parse(selection, job);
    selection->events = checked(sonde_decode_events_open(job->capture));
}

void selection_close(struct selection *selection) {
    sonde_decode_events_close(selection->events);
    check_reading(selection->job);
}
