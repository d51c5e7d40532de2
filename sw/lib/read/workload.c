#include "sonde_workload.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

enum column { CYCLE, SOURCE, CHANNEL, CLASS, ID, PAYLOAD };
static const char *const columns[] = {"cycle", "source", "channel", "class", "id", "payload", NULL};
static const struct table_format format = {columns, 1U << PAYLOAD, SONDE_WORKLOAD_MAX_BYTES};

static bool read_payload(struct table *table, unsigned most, struct sonde_decode_event *event) {
    const char *at = table->cell[PAYLOAD];
    while (*at) {
        size_t length = strcspn(at, " \t");
        size_t prefix = at[0] == '0' && (at[1] | 0x20) == 'x' ? 2 : 0;
        int shown = (int)min64(length, 40);
        uint64_t word;
        enum number_status status = sondelib_parse_digits(at + prefix, length - prefix, 16, &word);
        if (status == NUMBER_INVALID)
            return sondelib_table_fail(
                table, "payload word \"%.*s\" is not hexadecimal%s", shown, at,
                memchr(at, '+', length) ? "; a spreadsheet may have made a number of it" : "");
        if (status == NUMBER_TOO_LARGE || word > UINT32_MAX)
            return sondelib_table_fail(table, "payload word \"%.*s\" has more than 32 bits", shown,
                                       at);
        if (event->words == most)
            return sondelib_table_fail(
                table, "the payload is too long, since TRACE_PAYLOAD_WORDS is %u", most);
        event->payload[event->words++] = (uint32_t)word;
        at += length + strspn(at + length, " \t");
    }
    return true;
}

static bool read_event(struct table *table, const struct sonde_workload_limits *limits,
                       struct sonde_decode_event *event) {
    uint64_t cycle, source, channel, event_class, id;
    if (!sondelib_table_number(table, CYCLE, UINT64_C(1) << 56, NULL, &cycle) ||
        !sondelib_table_number(table, SOURCE, limits->sources, "TRACE_SOURCES", &source) ||
        !sondelib_table_number(table, CHANNEL, limits->channels, "TRACE_CHANNELS", &channel) ||
        !sondelib_table_number(table, CLASS, limits->classes, "TRACE_CLASSES", &event_class) ||
        !sondelib_table_number(table, ID, 256, NULL, &id))
        return false;
    *event = (struct sonde_decode_event){.time = cycle,
                                         .source = (uint8_t)source,
                                         .channel = (uint8_t)channel,
                                         .event_class = (uint8_t)event_class,
                                         .id = (uint8_t)id};
    return read_payload(table, min64(limits->payload_words, SONDE_CAPTURE_MAX_PAYLOAD), event);
}

// A merge sort, because qsort need not keep the order of equal rows. `spare` holds count / 2.
static void sort_by_time(struct sonde_decode_event *events, size_t count,
                         struct sonde_decode_event *spare) {
    for (size_t width = 1; width < count; width *= 2) {
        // Runs are counted from the end, so that the left one is never the longer.
        for (size_t end = count; end > width; end = excess(end, 2 * width)) {
            size_t right = end - width, out = excess(right, width), lefts = right - out;
            if (events[right - 1].time <= events[right].time)
                continue;
            memcpy(spare, events + out, lefts * sizeof *events);
            for (size_t left = 0; left < lefts;)
                events[out++] = right < end && events[right].time < spare[left].time
                                    ? events[right++]
                                    : spare[left++];
        }
    }
}

bool sonde_workload_parse(struct sonde_workload *workload, const char *name, const void *text,
                          size_t bytes, const struct sonde_workload_limits *limits,
                          struct sonde_decode_error *error) {
    static const struct sonde_workload_limits largest = {
        SONDE_CAPTURE_MAX_SOURCES, SONDE_CAPTURE_MAX_CHANNELS, SONDE_CAPTURE_MAX_CLASSES,
        SONDE_CAPTURE_MAX_PAYLOAD};
    VECTOR(struct sonde_decode_event) events = {0};
    struct sonde_decode_event event;
    struct table table;
    sondelib_table_open(&table, &format, name, text, bytes, error);
    while (sondelib_table_next(&table) && read_event(&table, limits ? limits : &largest, &event)) {
        if (events.count == SONDE_WORKLOAD_MAX_EVENTS)
            sondelib_table_fail(&table, "more than the limit of %u events",
                                SONDE_WORKLOAD_MAX_EVENTS);
        else if (!VECTOR_APPEND(events, event))
            sondelib_table_fail(&table, "%s", strerror(ENOMEM));
    }
    sondelib_table_close(&table);

    struct sonde_decode_event *spare = malloc((events.count / 2 + 1) * sizeof *spare);
    if (!spare && !table.failed)
        sondelib_table_fail(&table, "%s", strerror(ENOMEM));
    *workload = (struct sonde_workload){events.items, events.count};
    if (table.failed || !spare)
        sonde_workload_free(workload);
    else
        sort_by_time(events.items, events.count, spare);
    free(spare);
    return !table.failed;
}

bool sonde_workload_read(struct sonde_workload *workload, const char *path,
                         const struct sonde_workload_limits *limits,
                         struct sonde_decode_error *error) {
    char *text;
    size_t bytes;
    *workload = (struct sonde_workload){0};
    if (!sondelib_read_text_file(path, SONDE_WORKLOAD_MAX_BYTES, &text, &bytes, error))
        return false;
    bool read = sonde_workload_parse(workload, path, text, bytes, limits, error);
    free(text);
    return read;
}

void sonde_workload_free(struct sonde_workload *workload) {
    free(workload->events);
    *workload = (struct sonde_workload){0};
}
