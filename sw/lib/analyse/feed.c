#include "../common/heap.h"
#include "sonde_feed.h"

#include <stdlib.h>

#define NEVER UINT64_MAX

struct sonde_feed {
    unsigned kinds;
    struct sonde_decode_events *events;
    struct sonde_decode_records *records;
    const struct sonde_gap *gap, *gaps_end; // those that have not begun
    min_heap open_gaps;                     // by their last cycle
    // Holds the next event and record. That of its own kind has been handed out.
    struct sonde_feed_item item;
    uint64_t events_until; // nothing else comes before an event that is earlier than this
};

struct sonde_feed *sonde_feed_open(struct sonde_capture *capture, unsigned kinds,
                                   const struct sonde_gap *gaps, size_t count) {
    struct sonde_feed *feed = calloc(1, sizeof *feed);
    if (!feed)
        return NULL;
    feed->kinds = kinds;
    feed->gap = feed->gaps_end = gaps;
    bool failed = false;
    if (count && kinds & (SONDE_FEED_GAP | SONDE_FEED_GAP_END)) {
        feed->gaps_end += count;
        feed->open_gaps.capacity = count;
        failed |= !(feed->open_gaps.items = calloc(count, sizeof(struct heap_item)));
    }
    if (kinds & SONDE_FEED_EVENT)
        failed |= !(feed->events = sonde_decode_events_open(capture));
    if (kinds & SONDE_FEED_RECORD)
        failed |= !(feed->records = sonde_decode_records_open(capture));
    if (failed) {
        sonde_feed_close(feed);
        return NULL;
    }
    feed->item.event = feed->events ? sonde_decode_events_next(feed->events) : NULL;
    feed->item.record = feed->records ? sonde_decode_records_next(feed->records) : NULL;
    return feed;
}

void sonde_feed_close(struct sonde_feed *feed) {
    if (!feed)
        return;
    sonde_decode_events_close(feed->events);
    sonde_decode_records_close(feed->records);
    free(feed->open_gaps.items);
    free(feed);
}

static bool choose_next(struct sonde_feed *feed) {
    struct sonde_feed_item *item = &feed->item;
    uint64_t gap = feed->gap != feed->gaps_end ? feed->gap->first : NEVER;
    uint64_t record = item->record ? item->record->time : NEVER;
    uint64_t event = item->event ? item->event->time : NEVER;
    uint64_t gap_end = feed->open_gaps.count ? feed->open_gaps.items[0].key : NEVER;
    feed->events_until = min64(min64(gap, record), gap_end);
    item->time = min64(feed->events_until, event);
    if (item->time == NEVER) {
        item->kind = SONDE_FEED_GAP_END; // so that a further call fetches nothing
        return false;
    }
    if (item->time == gap) {
        item->kind = SONDE_FEED_GAP;
        item->gap = feed->gap++;
        if (feed->kinds & SONDE_FEED_GAP_END) // it has room for all
            heap_push(&feed->open_gaps, (struct heap_item){item->gap->last, 0, (void *)item->gap});
    } else if (item->time == record) {
        item->kind = SONDE_FEED_RECORD;
    } else if (item->time == event) {
        item->kind = SONDE_FEED_EVENT;
    } else {
        item->kind = SONDE_FEED_GAP_END;
        item->gap = heap_pop(&feed->open_gaps).value;
    }
    return true;
}

const struct sonde_feed_item *sonde_feed_next(struct sonde_feed *feed) {
    struct sonde_feed_item *item = &feed->item;
    if (item->kind == SONDE_FEED_EVENT) {
        item->event = sonde_decode_events_next(feed->events);
        if (item->event && item->event->time < feed->events_until) {
            item->time = item->event->time;
            return item;
        }
    } else if (item->kind == SONDE_FEED_RECORD) {
        item->record = sonde_decode_records_next(feed->records);
    }
    while (choose_next(feed))
        if (item->kind & feed->kinds)
            return item;
    return NULL;
}
