// Merges the runs of counter records into time order.
#include "../common/heap.h"
#include "chunks.h"
#include "record_format.h"

#include <stdlib.h>

const uint8_t *sondelib_read_record(struct sonde_capture *capture, struct window *window,
                                    unsigned area, uint64_t offset, uint64_t end,
                                    struct sonde_decode_record *record) {
    const uint8_t *p = sondelib_window(capture, window, offset, 8);
    if (!p || p[0] != RECORD_MAGIC)
        return NULL;
    unsigned first = load16(p + 4), count = load16(p + 6);
    size_t bytes = 32 + 16 * (((size_t)count + 1) / 2);
    if (!count || first + count > capture->header.parameters.counters ||
        bytes > min64(capture->header.area[area].slot_bytes, end - offset))
        return NULL;
    p = sondelib_window(capture, window, offset, bytes);
    if (!p || !checksum_holds(capture->header.run_id, p, bytes))
        return NULL;
    *record = (struct sonde_decode_record){.time = load_time(p + 8),
                                           .offset = offset,
                                           .area = area,
                                           .fifo = p[1] >> 4 & 7,
                                           .tag = load16(p + 2),
                                           .cleared = p[1] & 1,
                                           .loaded = p[1] & 2,
                                           .sample = p[1] & 4,
                                           .sequence = load32(p + bytes - 16),
                                           .missed = load32(p + bytes - 12),
                                           .first = first,
                                           .count = count};
    return p;
}

struct sonde_decode_records {
    struct sonde_capture *capture;
    min_heap heap; // of `runs`, each at its next record
    uint64_t taken, total;
    struct sonde_decode_record record;
    uint64_t values[SONDE_CAPTURE_MAX_COUNTERS];
    struct window *windows; // one for each area
    struct record_run runs[];
};

static bool next_chunk_of_area(struct sonde_capture *capture, struct window *window,
                               struct record_run *run) {
    struct chunk_cursor cursor = {run->end, 0};
    struct chunk chunk;
    while (capture->header.chunked && sondelib_next_chunk(capture, window, &cursor, &chunk)) {
        if (chunk.kind == CHUNK_RECORDS && chunk.area == run->area && chunk.bytes) {
            run->offset = chunk.offset;
            run->end = chunk.offset + chunk.bytes;
            return true;
        }
    }
    return false;
}

// Moves the run to its next whole record, from its present slot on.
static const uint8_t *find_record(struct sonde_decode_records *records, struct record_run *run,
                                  struct sonde_decode_record *record) {
    struct sonde_capture *capture = records->capture;
    struct window *window = &records->windows[run->area];
    while (!capture->error &&
           (run->offset < run->end || next_chunk_of_area(capture, window, run))) {
        const uint8_t *bytes =
            sondelib_read_record(capture, window, run->area, run->offset, run->end, record);
        if (bytes)
            return bytes;
        run->offset += capture->header.area[run->area].slot_bytes;
    }
    return NULL;
}

static void queue_run(struct sonde_decode_records *records, struct record_run *run) {
    struct sonde_decode_record next;
    if (run->records && find_record(records, run, &next) &&
        !heap_push(&records->heap, (struct heap_item){next.time, record_tie(&next), run}))
        records->capture->error = ENOMEM;
}

struct sonde_decode_records *sonde_decode_records_open(struct sonde_capture *capture) {
    size_t count = capture->runs.count;
    struct sonde_decode_records *records =
        sondelib_allocate(capture, sizeof *records + count * sizeof *records->runs);
    if (!records)
        return NULL;
    records->capture = capture;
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
    struct sonde_decode_record *record = &records->record;
    while (records->heap.count) {
        struct heap_item top = heap_pop(&records->heap);
        struct record_run *run = top.value;
        bool repeated = record->count && top.key == record->time && top.tie == record_tie(record);
        const uint8_t *bytes = find_record(records, run, record);
        if (!bytes)
            return NULL;
        for (size_t i = 0; i < record->count; i++)
            records->values[i] = load64(bytes + 16 + 8 * i);
        record->values = records->values;
        run->records--;
        run->offset += records->capture->header.area[run->area].slot_bytes;
        queue_run(records, run);
        if (++records->taken % 1024 == 0)
            sondelib_progress(records->capture, records->taken, records->total);
        if (!repeated)
            return record;
    }
    return NULL;
}

void sonde_decode_records_close(struct sonde_decode_records *records) {
    if (!records)
        return;
    free(records->heap.items);
    free(records->windows);
    free(records);
}
