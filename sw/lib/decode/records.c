// Merges the runs of counter records into time order.
#include "../common/heap.h"
#include "record_format.h"

#include <stdlib.h>

struct sonde_decode_records {
    struct sonde_capture *capture;
    min_heap heap; // of `runs`, each at its next record
    uint64_t taken, total;
    struct sonde_decode_record record;
    // Format 2's `order` wraps. Within the time of `record`, ties count on from it without doing
    // so.
    uint64_t tie;
    min_heap same_time;
    uint64_t values[SONDE_CAPTURE_MAX_COUNTERS];
    struct window *windows; // one for each area
    struct record_run runs[];
};

static bool next_chunk_of_area(struct sonde_capture *capture, struct window *window,
                               struct record_run *run) {
    struct chunk_cursor cursor = {run->end, 0};
    struct chunk chunk;
    while (capture->header.chunked && sondelib_next_chunk(capture, window, &cursor, &chunk)) {
        if (chunk.kind == SONDE_CHUNK_KIND_RECORDS && chunk.area == run->area && chunk.bytes) {
            run->offset = chunk.offset;
            run->end = chunk.offset + chunk.bytes;
            run->address = sondelib_chunk_address(capture, window, &chunk);
            return true;
        }
    }
    return false;
}

static void next_slot(const struct sonde_capture *capture, struct record_run *run) {
    uint32_t slot_bytes = capture->header.area[run->area].slot_bytes;
    run->offset += slot_bytes;
    if (run->address != NO_ADDRESS)
        run->address += slot_bytes;
}

// Moves the run to its next whole record, from its present slot on.
static const uint8_t *find_record(struct sonde_decode_records *records, struct record_run *run,
                                  struct sonde_decode_record *record) {
    struct sonde_capture *capture = records->capture;
    struct window *window = &records->windows[run->area];
    while (!capture->error &&
           (run->offset < run->end || next_chunk_of_area(capture, window, run))) {
        uint64_t room = min64(capture->header.area[run->area].slot_bytes, run->end - run->offset);
        const uint8_t *bytes = sondelib_read_record(capture, window, run->offset, room, record);
        if (bytes) {
            record->area = run->area;
            if (run->address != NO_ADDRESS)
                record->values_address = run->address + SONDE_RECORD_HEAD_BYTES;
            return bytes;
        }
        next_slot(capture, run);
    }
    return NULL;
}

static void push(struct sonde_decode_records *records, min_heap *heap, struct heap_item item) {
    if (!heap_push(heap, item))
        records->capture->error = ENOMEM;
}

// Its low 16 bits stay the order.
static uint64_t tie_near(uint64_t tie, uint16_t order) {
    return tie + (uint64_t)order_step((uint16_t)tie, order);
}

static void queue_run(struct sonde_decode_records *records, struct record_run *run) {
    struct sonde_decode_record next;
    if (run->records && find_record(records, run, &next)) {
        uint64_t tie =
            is_format_2(records->capture) ? tie_near(records->tie, next.order) : record_tie(&next);
        push(records, &records->heap, (struct heap_item){next.time, tie, run});
    }
}

// The runs that are at the next time were queued long ago, and are now ordered among themselves.
static void enter_time(struct sonde_decode_records *records) {
    min_heap *heap = &records->heap;
    struct heap_item first = heap->items[0];
    while (heap->count && heap->items[0].key == first.key) {
        struct heap_item item = heap_pop(heap);
        item.tie = tie_near(first.tie, (uint16_t)item.tie);
        push(records, &records->same_time, item);
    }
    while (records->same_time.count)
        push(records, heap, heap_pop(&records->same_time));
}

struct sonde_decode_records *sonde_decode_records_open(struct sonde_capture *capture) {
    size_t count = capture->runs.count;
    struct sonde_decode_records *records =
        sondelib_allocate(capture, sizeof *records + count * sizeof *records->runs);
    if (!records)
        return NULL;
    records->capture = capture;
    records->tie = UINT64_C(1) << 62;
    records->windows =
        sondelib_allocate(capture, max64(capture->header.areas, 1) * sizeof(struct window));
    if (!records->windows) {
        free(records);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        records->runs[i] = capture->runs.items[i];
        records->total += records->runs[i].records;
        queue_run(records, &records->runs[i]);
    }
    return records;
}

const struct sonde_decode_record *sonde_decode_records_next(struct sonde_decode_records *records) {
    struct sonde_capture *capture = records->capture;
    struct sonde_decode_record *record = &records->record;
    while (records->heap.count) {
        bool same_time = record->count && records->heap.items[0].key == record->time;
        if (!same_time && is_format_2(capture))
            enter_time(records);
        if (capture->error)
            break;
        struct heap_item top = heap_pop(&records->heap);
        struct record_run *run = top.value;
        bool repeated = same_time && top.tie == records->tie;
        records->tie = top.tie;
        const uint8_t *bytes = find_record(records, run, record);
        if (!bytes)
            break;
        for (size_t i = 0; i < record->count; i++)
            records->values[i] = load64(bytes + SONDE_RECORD_HEAD_BYTES + 8 * i);
        record->values = records->values;
        run->records--;
        next_slot(capture, run);
        queue_run(records, run);
        if (++records->taken % 1024 == 0)
            sondelib_progress(capture, records->taken, records->total);
        if (!repeated)
            return record;
    }
    return NULL;
}

void sonde_decode_records_close(struct sonde_decode_records *records) {
    if (!records)
        return;
    free(records->heap.items);
    free(records->same_time.items);
    free(records->windows);
    free(records);
}
