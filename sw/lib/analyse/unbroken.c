#include "unbroken.h"

#include <stdlib.h>

struct moment {
    uint64_t time;
    unsigned source;
};

static bool cut_gaps(gap_list *gaps, struct sonde_trigger *trigger, struct moment from,
                     bool external_time) {
    for (size_t i = 0, count = gaps->count; i < count; i++) {
        struct sonde_gap *gap = &gaps->items[i], after = *gap;
        // Another source may have dropped an event in the very cycle of the first.
        uint64_t first = from.time + (external_time || gap->source != from.source);
        uint64_t end = external_time ? trigger->time : trigger->time + 2;
        if (gap->kind != SONDE_GAP_DROPPED || first >= end || gap->last < first ||
            gap->first >= end)
            continue;
        trigger->unbroken_from = from.time;
        after.first = end;
        if (gap->first < first) {
            gap->last = first - 1;
            if (after.last >= end && !VECTOR_APPEND(*gaps, after))
                return false;
        } else if (after.last >= end) {
            *gap = after;
        }
    }
    return true;
}

bool sondelib_cut_unbroken(struct sonde_capture *capture, struct sonde_trigger *triggers,
                           size_t count, gap_list *gaps) {
    const struct sonde_capture_parameters *p = &sonde_capture_header(capture)->parameters;
    size_t depth = max64(p->trace_queue_depth, 1);
    struct moment *recent = calloc(depth, sizeof *recent);
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    bool done = recent && events;
    const struct sonde_decode_event *e = done ? sonde_decode_events_next(events) : NULL;
    uint64_t seen = 0;
    for (struct sonde_trigger *trigger = triggers; done && trigger < triggers + count; trigger++) {
        for (; e && e->time < trigger->time; e = sonde_decode_events_next(events))
            recent[seen++ % depth] = (struct moment){e->time, e->source};
        if (seen >= depth)
            done = cut_gaps(gaps, trigger, recent[seen % depth], p->external_time);
    }
    sonde_decode_events_close(events);
    free(recent);
    sondelib_gap_sort(gaps);
    return done;
}
