#define _POSIX_C_SOURCE 200809L // fileno
#include "properties.h"
#include "sonde_counts.h"
#include "sonde_losses.h"
#include "sonde_names.h"
#include "sonde_workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *refusal_properties(const struct sonde_decode_error *error) {
    return *error->message && !strchr(error->message, '\n') ? NULL : "a refusal is one line";
}

static const char *trace_properties(struct sonde_capture *capture) {
    uint64_t merged = 0, packed = 0, position = 0;
    bool ascending = true, in_range = true;
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    for (const struct sonde_decode_event *e; (e = sonde_decode_events_next(events)); merged++)
        in_range &= e->words <= SONDE_CAPTURE_MAX_PAYLOAD && e->time >> 56 == 0;
    sonde_decode_events_close(events);
    struct sonde_decode_packets *packets = sonde_decode_packets_open(capture);
    for (const struct sonde_decode_packet *p; (p = sonde_decode_packets_next(packets));) {
        packed += p->events;
        ascending &= p->position > position;
        position = p->position;
    }
    sonde_decode_packets_close(packets);
    if (!ascending || !in_range)
        return "packets ascend, and events are in range";
    return merged == packed && packed == sonde_capture_summary(capture)->events
               ? NULL
               : "summary, packets and merge have the same events";
}

static const char *record_properties(struct sonde_capture *capture) {
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    uint64_t count = 0, time = 0;
    bool ascending = true;
    struct sonde_decode_records *records = sonde_decode_records_open(capture);
    struct sonde_decode_tally *tally = sonde_decode_tally_open(capture);
    struct sonde_counts *counts = sonde_counts_of_capture(capture, NULL);
    for (const struct sonde_decode_record *r; (r = sonde_decode_records_next(records)); count++) {
        sonde_decode_tally_add(tally, r);
        sonde_counts_add(counts, r);
        ascending &= r->time >= time;
        time = r->time;
    }
    sonde_counts_close(counts);
    sonde_decode_tally_close(tally);
    sonde_decode_records_close(records);
    return ascending && count == summary->copies + summary->samples
               ? NULL
               : "all records come, in time order";
}

static const char *loss_properties(struct sonde_capture *capture) {
    struct sonde_losses *losses = sonde_losses_read(capture);
    const struct sonde_losses_found *found = sonde_losses_found(losses);
    bool ordered = true;
    for (size_t i = 0; i < found->losses; i++)
        ordered &= found->loss[i].first <= found->loss[i].last &&
                   (i == 0 || found->loss[i - 1].first <= found->loss[i].first);
    sonde_losses_close(losses);
    return ordered ? NULL : "losses are in order, and none ends before it begins";
}

static const char *content_properties(struct sonde_capture *capture) {
    const char *broken = trace_properties(capture);
    if (!broken)
        broken = record_properties(capture);
    return broken ? broken : loss_properties(capture);
}

const char *capture_properties(const uint8_t *data, size_t size) {
    struct sonde_decode_error error = {""};
    struct sonde_capture *capture = sonde_capture_open_memory(data, size, &error);
    if (!capture)
        return refusal_properties(&error);
    const char *broken = content_properties(capture);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    bool is_binary = memcmp(data, "\x89SONDE\r\n", 8) == 0; // or else offsets are of the result
    for (size_t i = 0; i < summary->findings && i < SONDE_CAPTURE_MAX_FINDINGS; i++)
        if (is_binary && summary->finding[i].offset > size)
            broken = "findings lie in the file";
    sonde_capture_close(capture);
    return broken;
}

const char *file_properties(const uint8_t *data, size_t size) {
    enum { CAPTURES_TRIED = 3 };
    FILE *file = tmpfile();
    if (!file || fwrite(data, 1, size, file) != size || fflush(file) != 0)
        abort();
    const char *broken = NULL;
    for (unsigned n = 1, captures = 1; n <= captures && n <= CAPTURES_TRIED && !broken; n++) {
        struct sonde_decode_error error = {""};
        struct sonde_capture *capture = sonde_capture_open_any(fileno(file), n, NULL, &error);
        broken = capture ? content_properties(capture) : refusal_properties(&error);
        captures = capture ? sonde_capture_summary(capture)->captures : 0;
        sonde_capture_close(capture);
    }
    fclose(file);
    return broken;
}

const char *workload_properties(const uint8_t *data, size_t size) {
    const struct sonde_workload_limits limits = {8, 16, 8, 4};
    struct sonde_decode_error error = {""};
    struct sonde_workload workload;
    if (!sonde_workload_parse(&workload, "w", data, size, &limits, &error))
        return refusal_properties(&error);
    const char *broken = NULL;
    for (size_t i = 0; i < workload.count; i++) {
        const struct sonde_decode_event *e = &workload.events[i];
        if (e->source >= 8 || e->channel >= 16 || e->event_class >= 8 || e->words > 4)
            broken = "events are within the limits";
        if (i && e[-1].time > e->time)
            broken = "events are sorted";
    }
    sonde_workload_free(&workload);
    return broken;
}

static bool is_printable(const char *name) {
    if (!name)
        return true;
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' && *c != '\t')
            return false;
    return *name && strlen(name) <= SONDE_NAMES_MAX_LENGTH;
}

const char *names_properties(const uint8_t *data, size_t size) {
    struct sonde_decode_error error = {""};
    struct sonde_names *names = sonde_names_parse("n", data, size, &error);
    if (!names)
        return refusal_properties(&error);
    bool sound = true;
    for (unsigned i = 0; i < 4096; i++) {
        sound &= is_printable(sonde_names_get(names, (enum sonde_names_kind)(i / 1024), i % 1024));
        sound &= is_printable(sonde_names_event(names, (uint8_t)(i / 256), (uint8_t)i).name);
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(names, i)); i++)
        sound &= sonde_names_get(names, SONDE_NAMES_COUNTER, ratio->numerator) &&
                 sonde_names_get(names, SONDE_NAMES_COUNTER, ratio->denominator);
    sonde_names_free(names);
    return sound ? NULL : "names are short and printable, and ratios name counters";
}
