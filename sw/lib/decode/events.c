// Merges the packets of all categories into time order. See event_order.h.
#include "../common/heap.h"
#include "event_order.h"
#include "trace_walk.h"

#include <stdlib.h>
#include <string.h>

// Events of one time that are sorted by source together, where the timebase is external.
enum { MAX_TIES = 65536 };

#define LAST_KEY (UINT64_C(1) << 62)

struct open_packet {
    struct entries entries;
    uint8_t data[]; // with room behind it to copy the longest payload from any event
};

struct sonde_decode_events {
    struct sonde_capture *capture;
    struct sonde_decode_packets *walk; // NULL once it has ended
    struct look_ahead ahead;
    size_t stragglers_fetched;
    // Packets whose first event is not due yet stay out of `merging`, which keeps it shallow.
    min_heap waiting, merging;
    struct heap_item limit; // no event before this is outside `merging`
    struct sonde_decode_event event;

    VECTOR(struct sonde_decode_event) ties;
    unsigned tie_sources; // a bit for each source that is still to be handed out
    size_t tie_at;

    struct raw_packet straggler;
    struct trace_stream straggler_stream;
};

struct sonde_decode_events *sonde_decode_events_open(struct sonde_capture *capture) {
    struct sonde_decode_events *events = sondelib_allocate(capture, sizeof *events);
    if (!events)
        return NULL;
    events->capture = events->straggler_stream.capture = capture;
    events->walk = capture->gapless_from == NO_POSITION
                       ? sonde_decode_packets_open(capture)
                       : sondelib_walk_open(capture, WALK_TRUST, capture->gapless_from);
    return events;
}

static void free_heap(min_heap *heap) {
    for (size_t i = 0; i < heap->count; i++)
        free(heap->items[i].value);
    free(heap->items);
}

void sonde_decode_events_close(struct sonde_decode_events *events) {
    if (!events)
        return;
    sonde_decode_packets_close(events->walk);
    free_heap(&events->waiting);
    free_heap(&events->merging);
    free(events->ties.items);
    free(events);
}

static void push(struct sonde_decode_events *events, min_heap *heap, struct heap_item item) {
    if (!item.value || !heap_push(heap, item)) {
        free(item.value);
        events->capture->error = ENOMEM;
    }
}

// Copies the packet, unless it is a straggler that the walk has met. These bytes may have changed
// since they were checked, so nothing here relies on them.
static void take_packet(struct sonde_decode_events *events, const struct raw_packet *raw,
                        struct look_ahead *ahead) {
    struct entries entries = entries_of(raw);
    if (packet_reason(raw->data) == SONDE_CAPTURE_REPORT || !entries_find_event(&entries))
        return;
    uint64_t key = event_key(events->capture, &entries);
    if (ahead && is_straggler(ahead, key))
        return;
    size_t bytes = 4 * (size_t)raw->plain_words;
    struct open_packet *packet = malloc(sizeof *packet + bytes + sizeof events->event.payload);
    if (packet) {
        memcpy(packet->data, raw->plain, bytes);
        packet->entries = (struct entries){packet->data + (entries.at - raw->plain),
                                           packet->data + bytes, entries.time};
    }
    push(events, &events->waiting, (struct heap_item){key, raw->position, packet});
}

static void read_ahead(struct sonde_decode_events *events) {
    if (sonde_decode_packets_next(events->walk)) {
        take_packet(events, &events->walk->raw, &events->ahead);
    } else {
        sonde_decode_packets_close(events->walk);
        events->walk = NULL;
    }
}

// Brings packets into `merging` until its top is the next event. False if there is none.
static bool refill(struct sonde_decode_events *events) {
    struct sonde_capture *capture = events->capture;
    while (!capture->error) {
        enum { NONE, WALK, STRAGGLER, WAITING } next = NONE;
        struct heap_item limit = {.key = LAST_KEY};
        if (events->walk) {
            next = WALK;
            limit = (struct heap_item){events->ahead.floor, events->walk->position, NULL};
        }
        if (events->stragglers_fetched < capture->stragglers.count) {
            const struct straggler *s = &capture->stragglers.items[events->stragglers_fetched];
            struct heap_item straggler = {s->key, s->position, NULL};
            if (heap_before(&straggler, &limit)) {
                next = STRAGGLER;
                limit = straggler;
            }
        }
        if (events->waiting.count && heap_before(events->waiting.items, &limit)) {
            next = WAITING;
            limit = events->waiting.items[0];
        }
        events->limit = limit;
        if (events->merging.count && heap_before(events->merging.items, &limit))
            return true;

        switch (next) {
        case NONE:
            return false;
        case WALK:
            read_ahead(events);
            break;
        case STRAGGLER:
            events->stragglers_fetched++;
            if (sondelib_read_packet(&events->straggler_stream, limit.tie, &events->straggler) &&
                sondelib_unpack(capture, &events->straggler))
                take_packet(events, &events->straggler, NULL);
            break;
        case WAITING:
            push(events, &events->merging, heap_pop(&events->waiting));
            break;
        }
    }
    return false;
}

static inline bool event_is_ready(struct sonde_decode_events *events) {
    return (events->merging.count && heap_before(events->merging.items, &events->limit)) ||
           refill(events);
}

static inline void take_event(struct sonde_decode_events *events) {
    struct heap_item top = events->merging.items[0];
    struct open_packet *packet = top.value;
    struct entries *entries = &packet->entries;
    struct sonde_decode_event *event = &events->event;
    event->time = entries->time;
    event->source = (uint8_t)entries_source(entries);
    event->channel = (uint8_t)BITS(load32(packet->data), SONDE_PACKET_CHANNEL);
    event->event_class = BITS(load32(packet->data), SONDE_PACKET_CLASS);
    event->id = (uint8_t)BITS(load32(entries->at), SONDE_ENTRY_ID);
    event->words = (uint8_t)entries_payload_words(entries);
    // A copy of fixed length costs less than a loop whose length is hard to predict.
    uint8_t payload[sizeof event->payload];
    memcpy(payload, entries->at + 4, sizeof payload);
    for (size_t i = 0; i < SONDE_CAPTURE_MAX_PAYLOAD; i++)
        event->payload[i] = load32(payload + 4 * i);

    if (entries_next_event(entries)) {
        top.key = event_key(events->capture, entries);
        heap_replace_top(&events->merging, top);
    } else {
        free(heap_pop(&events->merging).value);
    }
}

static bool gather_ties(struct sonde_decode_events *events) {
    events->ties.count = events->tie_at = 0;
    while (events->ties.count < MAX_TIES && event_is_ready(events) &&
           (!events->ties.count || events->merging.items[0].key >> 4 == events->event.time)) {
        take_event(events);
        if (!CAPTURE_APPEND(events->capture, events->ties, events->event))
            break;
        events->tie_sources |= 1U << events->event.source;
    }
    return events->ties.count;
}

// Goes through the events of one time once for each of their sources.
static const struct sonde_decode_event *next_tie(struct sonde_decode_events *events) {
    while (events->tie_sources || gather_ties(events)) {
        unsigned lowest = events->tie_sources & -events->tie_sources;
        while (events->tie_at < events->ties.count) {
            const struct sonde_decode_event *event = &events->ties.items[events->tie_at++];
            if (1U << event->source == lowest)
                return event;
        }
        events->tie_sources ^= lowest;
        events->tie_at = 0;
    }
    return NULL;
}

const struct sonde_decode_event *sonde_decode_events_next(struct sonde_decode_events *events) {
    if (events->capture->header.parameters.external_time)
        return next_tie(events);
    if (!event_is_ready(events))
        return NULL;
    take_event(events);
    return &events->event;
}
