// The pass over the counter records that lists their runs and fills the summary.
#include "chunks.h"
#include "record_format.h"

struct area_scan {
    struct sonde_decode_record last; // `count` is 0 before the first
    size_t run;                      // the one that holds it
    uint64_t bad_slots, bad_offset;  // slots since then without a record, and the first of them
    bool bad_magic;                  // one of them begins like a record
};

struct record_scan {
    struct sonde_capture *capture;
    uint64_t bad_samples;
    struct area_scan area[SONDE_CAPTURE_MAX_AREAS];
    struct window window;
};

// An empty slot and a spoilt one look alike, so the records on both sides have to tell.
static void judge_bad_slots(struct record_scan *scan, unsigned number,
                            const struct sonde_decode_record *next) {
    const struct sonde_capture_header *header = &scan->capture->header;
    struct area_scan *area = &scan->area[number];
    const struct sonde_decode_record *last = &area->last;
    enum sonde_capture_finding_kind kind = SONDE_CAPTURE_BAD_RECORD;
    bool written;
    if (header->area[number].kind == AREA_SAMPLES) {
        // A ring fills from slot 0, and only slots that it has filled are drained.
        written = next || header->chunked;
        if (!header->chunked && next && last->count && next->time < last->time)
            kind = SONDE_CAPTURE_IN_FLIGHT;
        else if (written)
            scan->bad_samples += area->bad_slots;
    } else {
        written = area->bad_magic && next && last->count && next->fifo == last->fifo &&
                  (uint16_t)(next->sequence - last->sequence) == area->bad_slots + 1;
    }
    if (written)
        sondelib_finding(scan->capture, kind, area->bad_offset,
                         area->bad_slots * header->area[number].slot_bytes);
    area->bad_slots = 0;
    area->bad_magic = false;
}

static void add_record(struct record_scan *scan, const struct sonde_decode_record *record,
                       uint64_t end) {
    struct sonde_capture *capture = scan->capture;
    struct area_scan *area = &scan->area[record->area];
    const struct sonde_decode_record *last = &area->last;
    if (area->bad_slots)
        judge_bad_slots(scan, record->area, record);
    bool follows = last->count && capture->runs.items[area->run].records < UINT32_MAX &&
                   (record->time > last->time ||
                    (record->time == last->time && record_tie(record) >= record_tie(last)));
    if (!follows) {
        struct record_run run = {record->offset, end, record->area, 0};
        if (!CAPTURE_APPEND(capture, capture->runs, run))
            return;
        area->run = capture->runs.count - 1;
    }
    capture->runs.items[area->run].records++;
    area->last = *record;
}

static void scan_slots(struct record_scan *scan, unsigned number, uint64_t offset, uint64_t end) {
    struct sonde_capture *capture = scan->capture;
    struct area_scan *area = &scan->area[number];
    uint32_t slot_bytes = capture->header.area[number].slot_bytes;
    for (; capture->header.area[number].slots && offset < end && !capture->error;
         offset += slot_bytes) {
        struct sonde_decode_record record;
        if (sondelib_read_record(capture, &scan->window, number, offset, end, &record)) {
            add_record(scan, &record, end);
        } else {
            const uint8_t *first = sondelib_window(capture, &scan->window, offset, 1);
            area->bad_magic |= first && *first == RECORD_MAGIC;
            if (area->bad_slots++ == 0)
                area->bad_offset = offset;
        }
        if (offset == scan->window.offset)
            sondelib_progress(capture, offset, capture->reader.size);
    }
}

static void find_runs(struct record_scan *scan) {
    struct sonde_capture *capture = scan->capture;
    const struct sonde_capture_header *header = &capture->header;
    struct chunk_cursor cursor = {capture->header_end, 0};
    struct chunk chunk;
    while (header->chunked && header->areas &&
           sondelib_next_chunk(capture, &scan->window, &cursor, &chunk))
        if (chunk.kind == CHUNK_RECORDS)
            scan_slots(scan, chunk.area, chunk.offset, chunk.offset + chunk.bytes);
    for (unsigned i = 0; i < header->areas; i++) {
        const struct sonde_capture_area *area = &header->area[i];
        uint64_t end = area->offset + (uint64_t)area->slots * area->slot_bytes;
        if (!header->chunked)
            scan_slots(scan, i, area->offset, min64(end, capture->reader.size));
        if (scan->area[i].bad_slots)
            judge_bad_slots(scan, i, NULL);
    }
}

void sondelib_scan_records(struct sonde_capture *capture) {
    struct record_scan scan = {.capture = capture};
    find_runs(&scan);

    struct sonde_capture_summary *summary = &capture->summary;
    struct sonde_decode_records *records = sonde_decode_records_open(capture);
    uint64_t expected[SONDE_CAPTURE_MAX_FIFOS] = {0}; // the next sequence number of each sampler
    uint64_t missing = 0;
    for (const struct sonde_decode_record *r;
         records && (r = sonde_decode_records_next(records));) {
        if (summary->copies + summary->samples == 0)
            summary->first_record_time = r->time;
        summary->last_record_time = r->time;
        if (!r->sample) {
            summary->copies++;
            continue;
        }
        summary->samples++;
        summary->ticks_missed += r->missed;
        // A number that goes back belongs to a sampler that was armed anew.
        missing += r->sequence >= expected[r->fifo] ? r->sequence - expected[r->fifo] : r->sequence;
        expected[r->fifo] = (uint32_t)(r->sequence + 1);
    }
    sonde_decode_records_close(records);
    summary->samples_lost = min64(scan.bad_samples, missing);
    summary->samples_overwritten = missing - summary->samples_lost;
}
