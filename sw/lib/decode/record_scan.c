// The pass over the counter records that lists their runs and fills the summary.
#include "record_format.h"

struct area_scan {
    struct sonde_decode_record last; // `count` is 0 before the first
    size_t run;                      // the one that holds it
    bool run_is_closed;
    uint64_t records;
    uint64_t bad_slots, bad_offset; // slots since then without a record, and the first of them
    bool bad_magic;                 // one of them begins like a record
};

struct record_scan {
    struct sonde_capture *capture;
    uint64_t bad_samples;
    bool displaced; // so that no count of bad slots tells how many records were there
    struct area_scan area[SONDE_CAPTURE_MAX_AREAS];
    struct effort effort;
    struct window window;
};

// An empty slot and a spoilt one look alike, so the records on both sides have to tell.
static void judge_bad_slots(struct record_scan *scan, unsigned number,
                            const struct sonde_decode_record *next) {
    struct sonde_capture *capture = scan->capture;
    const struct sonde_capture_area *layout = &capture->header.area[number];
    struct area_scan *area = &scan->area[number];
    const struct sonde_decode_record *last = &area->last;
    uint64_t bytes = area->bad_slots * layout->slot_bytes;
    bool between = next && last->count, in_dump = !capture->header.chunked;
    if (layout->kind != SONDE_AREA_KIND_SAMPLES) {
        if (area->bad_magic && between && next->fifo == last->fifo &&
            (uint16_t)(next->sequence - last->sequence) == area->bad_slots + 1)
            sondelib_finding(capture, SONDE_CAPTURE_BAD_RECORD, area->bad_offset, bytes);
    } else if (in_dump && between && next->time < last->time) {
        sondelib_finding(capture, SONDE_CAPTURE_IN_FLIGHT, area->bad_offset, bytes);
    } else if (in_dump && next &&
               (between ? next->sequence > last->sequence + area->bad_slots + 1
                        : capture->summary.lapped)) {
        sondelib_finding_once(capture, SONDE_CAPTURE_LAPPED, area->bad_offset, 0);
    } else if (next || !in_dump) {
        // A ring fills from slot 0, and only slots that it has filled are drained.
        scan->bad_samples += area->bad_slots;
        sondelib_finding(capture, SONDE_CAPTURE_BAD_RECORD, area->bad_offset, bytes);
    }
    area->bad_slots = 0;
    area->bad_magic = false;
}

static bool comes_after(const struct sonde_capture *capture, const struct sonde_decode_record *last,
                        const struct sonde_decode_record *record) {
    if (record->time != last->time)
        return record->time > last->time;
    return is_format_2(capture) ? order_step(last->order, record->order) >= 0
                                : record_tie(record) >= record_tie(last);
}

// `run` says where the record is, in case it has to begin one.
static void add_record(struct record_scan *scan, const struct sonde_decode_record *record,
                       struct record_run run) {
    struct sonde_capture *capture = scan->capture;
    struct area_scan *area = &scan->area[run.area];
    if (area->bad_slots)
        judge_bad_slots(scan, run.area, record);
    if (!area->last.count || area->run_is_closed || !comes_after(capture, &area->last, record) ||
        capture->runs.items[area->run].records == UINT32_MAX) {
        if (!CAPTURE_APPEND(capture, capture->runs, run))
            return;
        area->run = capture->runs.count - 1;
    }
    capture->runs.items[area->run].records++;
    area->run_is_closed = false;
    area->records++;
    area->last = *record;
}

static void scan_slots(struct record_scan *scan, struct record_run slot) {
    struct sonde_capture *capture = scan->capture;
    struct area_scan *area = &scan->area[slot.area];
    uint32_t slot_bytes = capture->header.area[slot.area].slot_bytes;
    while (capture->header.area[slot.area].slots && slot.offset < slot.end && !capture->error) {
        struct sonde_decode_record record;
        if (sondelib_read_record(capture, &scan->window, slot.offset,
                                 min64(slot_bytes, slot.end - slot.offset), &record)) {
            add_record(scan, &record, slot);
        } else {
            const uint8_t *first = sondelib_window(capture, &scan->window, slot.offset, 1);
            area->bad_magic |= first && *first == SONDE_RECORD_HEAD_FLAGS_MAGIC;
            if (area->bad_slots++ == 0)
                area->bad_offset = slot.offset;
        }
        if (slot.offset == scan->window.offset)
            sondelib_progress(capture, slot.offset, capture->size);
        slot.offset += slot_bytes;
        slot.address += slot.address == NO_ADDRESS ? 0 : slot_bytes;
    }
}

// The slots in which records belong: of a chunk, or with NULL of a dump.
static bool is_slot(const struct sonde_capture_header *header, const struct chunk *chunk,
                    uint64_t offset) {
    if (chunk)
        return chunk->kind == SONDE_CHUNK_KIND_RECORDS && header->area[chunk->area].slots &&
               offset < stray_offset(chunk) &&
               (offset - chunk->offset) % header->area[chunk->area].slot_bytes == 0;
    for (const struct sonde_capture_area *a = header->area; a < header->area + header->areas; a++)
        if (offset - a->offset < (uint64_t)a->slots * a->slot_bytes)
            return (offset - a->offset) % a->slot_bytes == 0;
    return false;
}

// Searches byte by byte. Returns the record's length, or 0.
static size_t find_any_record(struct record_scan *scan, uint64_t *offset, uint64_t end,
                              const struct chunk *chunk, bool outside_slots,
                              struct sonde_decode_record *record) {
    struct sonde_capture *capture = scan->capture;
    for (;; ++*offset) {
        *offset =
            sondelib_find_byte(capture, &scan->window, *offset, end, SONDE_RECORD_HEAD_FLAGS_MAGIC);
        if (*offset == end)
            return 0;
        size_t bytes = sondelib_record_bytes(capture, &scan->window, *offset, end - *offset);
        if (!bytes || (outside_slots && is_slot(&capture->header, chunk, *offset)) ||
            !effort_allows(&scan->effort, *offset, false))
            continue;
        if (sondelib_read_record(capture, &scan->window, *offset, bytes, record))
            return bytes;
        scan->effort.debt += bytes;
    }
}

// The area that a record outside its slot most likely came from, or `areas`.
static unsigned area_for(const struct sonde_capture_header *header, const struct chunk *chunk,
                         uint64_t offset, const struct sonde_decode_record *record, size_t bytes) {
    unsigned best = header->areas;
    uint64_t best_distance = UINT64_MAX;
    for (unsigned i = 0; i < header->areas; i++) {
        const struct sonde_capture_area *area = &header->area[i];
        uint64_t end = area->offset + (uint64_t)area->slots * area->slot_bytes;
        uint64_t distance =
            chunk ? i != chunk->area : excess(area->offset, offset) + excess(offset, end);
        if ((area->kind == SONDE_AREA_KIND_SAMPLES) != record->sample)
            distance |= UINT64_C(1) << 63;
        if (area->slots && area->slot_bytes >= bytes && distance < best_distance) {
            best = i;
            best_distance = distance;
        }
    }
    return best;
}

static void close_runs(struct record_scan *scan) {
    for (unsigned i = 0; i < scan->capture->header.areas; i++)
        scan->area[i].run_is_closed = true;
}

// If any record between the offsets lies outside its slot, takes all as they are found.
static bool scan_displaced(struct record_scan *scan, const struct chunk *chunk, uint64_t first,
                           uint64_t end) {
    struct sonde_capture *capture = scan->capture;
    const struct sonde_capture_header *header = &capture->header;
    struct sonde_decode_record record;
    uint64_t offset = first;
    if (!find_any_record(scan, &offset, end, chunk, true, &record))
        return false;
    if (!chunk || offset < stray_offset(chunk))
        sondelib_finding(capture, SONDE_CAPTURE_SHIFTED, offset, 0);
    scan->displaced = true;
    close_runs(scan);
    offset = first;
    for (size_t bytes; (bytes = find_any_record(scan, &offset, end, chunk, false, &record));
         offset += bytes) {
        unsigned number = area_for(header, chunk, offset, &record, bytes);
        if (number == header->areas)
            continue;
        struct area_scan *area = &scan->area[number];
        area->run_is_closed |= record.offset != area->last.offset + header->area[number].slot_bytes;
        add_record(scan, &record, (struct record_run){offset, end, NO_ADDRESS, number, 0});
    }
    close_runs(scan);
    return true;
}

static void scan_chunks(struct record_scan *scan) {
    struct sonde_capture *capture = scan->capture;
    struct chunk_cursor cursor = {0};
    struct chunk chunk;
    while (sondelib_next_chunk(capture, &scan->window, &cursor, &chunk)) {
        bool has_records = chunk.kind == SONDE_CHUNK_KIND_RECORDS;
        uint64_t first = has_records ? chunk.offset : stray_offset(&chunk);
        if (chunk.kind == CHUNK_LEAD_IN || first == chunk.next ||
            scan_displaced(scan, &chunk, first, chunk.next) || !has_records)
            continue;
        uint64_t address = sondelib_chunk_address(capture, &scan->window, &chunk);
        scan_slots(scan, (struct record_run){first, stray_offset(&chunk), address, chunk.area, 0});
    }
}

static void scan_dump(struct record_scan *scan) {
    struct sonde_capture *capture = scan->capture;
    const struct sonde_capture_header *header = &capture->header;
    struct record_run slots[SONDE_CAPTURE_MAX_AREAS];
    uint64_t first = capture->size, end = 0, slack = dump_slack(capture);
    bool has_address = is_format_2(capture) && !capture->displaced;
    for (unsigned i = 0; i < header->areas; i++) {
        const struct sonde_capture_area *area = &header->area[i];
        slots[i] = (struct record_run){
            .offset = area->offset,
            .end = min64(area->offset + (uint64_t)area->slots * area->slot_bytes, capture->size),
            .address = has_address ? header->region_address + area->offset : NO_ADDRESS,
            .area = i};
        if (area->slots) {
            first = min64(first, excess(area->offset, slack));
            end = max64(end, min64(slots[i].end + slack, capture->size));
        }
    }
    // Firmware may keep copies of records behind the region. So one counts there only if the
    // file is longer by little.
    if (excess(capture->size, header->region_bytes) >= BLOCK_BYTES)
        end =
            min64(end, header->region_bytes + (capture->shift > 0 ? (uint64_t)capture->shift : 0));
    if (first < end && scan_displaced(scan, NULL, first, end))
        return;
    for (unsigned i = 0; i < header->areas; i++)
        scan_slots(scan, slots[i]);
}

// Of the samples that are missing, those that cannot have been overwritten.
static uint64_t count_lost(const struct record_scan *scan, uint64_t missing) {
    const struct sonde_capture *capture = scan->capture;
    const struct sonde_capture_header *header = &capture->header;
    uint64_t lost = scan->bad_samples;
    if (header->chunked && capture->summary.damaged)
        return missing;
    for (unsigned i = 0; i < header->areas && scan->displaced; i++)
        if (header->area[i].kind == SONDE_AREA_KIND_SAMPLES && scan->area[i].records)
            lost += excess(header->area[i].slots, scan->area[i].records);
    return min64(lost, missing);
}

void sondelib_scan_records(struct sonde_capture *capture) {
    struct record_scan scan = {.capture = capture};
    if (capture->header.areas)
        (capture->header.chunked ? scan_chunks : scan_dump)(&scan);
    for (unsigned i = 0; i < capture->header.areas; i++)
        if (scan.area[i].bad_slots)
            judge_bad_slots(&scan, i, NULL);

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
    summary->samples_lost = count_lost(&scan, missing);
    summary->samples_overwritten = missing - summary->samples_lost;
}
