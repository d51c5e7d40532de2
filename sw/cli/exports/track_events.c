#define _XOPEN_SOURCE 700
#include "track_events.h"

#include <search.h>
#include <stdlib.h>

// Field numbers of Perfetto's messages.
enum { TRACE_PACKET = 1 };
enum { PACKET_TIME = 8, PACKET_SEQUENCE = 10, PACKET_EVENT = 11, PACKET_TRACK = 60 };
enum { TRACK_UUID = 1, TRACK_NAME = 2, TRACK_PARENT = 5, TRACK_COUNTER = 8 };
enum { EVENT_ARGUMENT = 4, EVENT_TYPE = 9, EVENT_TRACK = 11 };
enum { EVENT_CATEGORY = 22, EVENT_NAME = 23, EVENT_VALUE = 44 };
enum { ARGUMENT_NUMBER = 3, ARGUMENT_NAME = 10 };

static void put_packet(struct trace *t, unsigned field) {
    message_number(&t->packet, PACKET_SEQUENCE, 1);
    message_nest(&t->packet, field, &t->body);
    message_nest(&t->framed, TRACE_PACKET, &t->packet);
    put_bytes(t->out, t->framed.bytes, t->framed.size);
    t->framed.size = 0;
}

static int compare_tracks(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool track_exists(const struct trace *t, uint64_t track) {
    return tfind(&track, &t->declared, compare_tracks);
}

static void declare(struct trace *t, uint64_t track, uint64_t parent, const char *name,
                    bool of_values) {
    if (track_exists(t, track))
        return;
    uint64_t *kept = allocate(1, sizeof *kept);
    *kept = track;
    checked(tsearch(kept, &t->declared, compare_tracks));
    message_number(&t->body, TRACK_UUID, track);
    message_text(&t->body, TRACK_NAME, name);
    if (parent)
        message_number(&t->body, TRACK_PARENT, parent);
    if (of_values)
        message_text(&t->body, TRACK_COUNTER, "");
    put_packet(t, PACKET_TRACK);
}

void track_of_slices(struct trace *t, uint64_t track, uint64_t parent, struct label name) {
    declare(t, track, parent, name.text, false);
}

void track_of_values(struct trace *t, uint64_t track, uint64_t parent, struct label name) {
    declare(t, track, parent, name.text, true);
}

void trace_free(struct trace *t) {
    while (t->declared) {
        uint64_t *track = *(uint64_t **)t->declared;
        tdelete(track, &t->declared, compare_tracks);
        free(track);
    }
}

void trace_name(struct trace *t, const char *name) {
    message_text(&t->body, EVENT_NAME, name);
}

void trace_category(struct trace *t, const char *category) {
    message_text(&t->body, EVENT_CATEGORY, category);
}

void trace_argument(struct trace *t, const char *name, uint64_t value) {
    message_text(&t->argument, ARGUMENT_NAME, name);
    message_number(&t->argument, ARGUMENT_NUMBER, value);
    message_nest(&t->body, EVENT_ARGUMENT, &t->argument);
}

static uint64_t nanoseconds(uint64_t cycle, uint64_t rate) {
    const uint64_t giga = 1000000000, part = cycle % rate;
    if (part <= UINT64_MAX / giga)
        return cycle / rate * giga + part * giga / rate;
    return cycle / rate * giga + (uint64_t)((double)part / (double)rate * 1e9);
}

void trace_event(struct trace *t, uint64_t track, enum event_type type, uint64_t cycle) {
    message_number(&t->body, EVENT_TYPE, type);
    message_number(&t->body, EVENT_TRACK, track);
    message_number(&t->packet, PACKET_TIME, nanoseconds(cycle, t->rate));
    put_packet(t, PACKET_EVENT);
}

void trace_value(struct trace *t, uint64_t track, uint64_t cycle, double value) {
    message_double(&t->body, EVENT_VALUE, value);
    trace_event(t, track, COUNTER, cycle);
}

void trace_slice(struct trace *t, uint64_t track, const char *name, uint64_t first, uint64_t last) {
    trace_name(t, name);
    trace_event(t, track, SLICE_BEGIN, first);
    trace_event(t, track, SLICE_END, last);
}
