// What a capture of format 2 holds beside its rings: notes, and the final report. Both are searched
// for byte by byte, so that a shifted file keeps them.
#include "trace_format.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NOTE_BYTES = 2 << 20, MAX_KEPT_BYTES = 8 << 20 };

const struct sonde_capture_note *sonde_capture_note_at(const struct sonde_capture *capture,
                                                       size_t number) {
    return number < capture->notes ? &capture->note[number] : NULL;
}

static size_t number_of(const struct sonde_capture *capture, unsigned kind, unsigned index) {
    size_t number = 0;
    while (number < capture->notes &&
           (capture->note[number].kind != kind || capture->note[number].index != index))
        number++;
    return number;
}

const struct sonde_capture_note *sonde_capture_note(const struct sonde_capture *capture,
                                                    unsigned kind, unsigned index) {
    return sonde_capture_note_at(capture, number_of(capture, kind, index));
}

// Takes over `bytes`, unless there is no room for it.
static bool keep(struct sonde_capture *capture, uint8_t *bytes) {
    struct sonde_capture_note note = {.kind = FIELD(bytes, SONDE_NOTE_HEAD_CONTENT, KIND),
                                      .index = FIELD(bytes, SONDE_NOTE_HEAD_CONTENT, INDEX),
                                      .bytes = load32(bytes + SONDE_NOTE_HEAD_LENGTH),
                                      .data = bytes};
    size_t number = number_of(capture, note.kind, note.index);
    if (number == MAX_NOTES)
        return false;
    struct sonde_capture_note *slot = &capture->note[number];
    uint64_t kept = capture->notes_kept_bytes - slot->bytes + note.bytes;
    if (kept > MAX_KEPT_BYTES)
        return false;
    memmove(bytes, bytes + SONDE_NOTE_HEAD_BYTES, note.bytes);
    free((void *)slot->data);
    *slot = note;
    capture->notes_kept_bytes = kept;
    capture->notes += number == capture->notes;
    return true;
}

static bool read_note(struct sonde_capture *capture, uint64_t offset, size_t size) {
    uint8_t *bytes = sondelib_allocate(capture, size);
    if (bytes && sondelib_read(capture, offset, bytes, size) &&
        checksum_holds(capture->header.run_id, 0, bytes, size) && keep(capture, bytes))
        return true;
    free(bytes);
    return false;
}

uint64_t sondelib_find_notes(struct sonde_capture *capture, uint64_t offset, uint64_t end) {
    enum { MAGIC_AT = SONDE_NOTE_HEAD_CONTENT + SONDE_NOTE_HEAD_CONTENT_MAGIC_LSB / 8 };
    struct window window;
    window.offset = window.bytes = 0;
    struct effort effort = {.reached = offset};
    uint64_t found = 0;
    for (const uint8_t *head;; offset++) {
        offset = sondelib_find_byte(capture, &window, offset + MAGIC_AT, end + MAGIC_AT,
                                    SONDE_NOTE_HEAD_CONTENT_MAGIC) -
                 MAGIC_AT;
        if (offset >= end ||
            !(head = sondelib_window(capture, &window, offset, SONDE_NOTE_HEAD_BYTES)))
            return found;
        uint64_t data = load32(head + SONDE_NOTE_HEAD_LENGTH);
        uint64_t size = SONDE_NOTE_HEAD_BYTES + (data + 3) / 4 * 4 + CHECKSUM_BYTES;
        if (data > MAX_NOTE_BYTES || size > end - offset || !effort_allows(&effort, offset, false))
            continue;
        if (read_note(capture, offset, size)) {
            found += size;
            offset += size - 1;
        } else {
            effort.debt += size;
        }
    }
}

void sondelib_find_final_report(struct sonde_capture *capture, uint64_t offset, uint64_t end) {
    size_t size = report_bytes(capture);
    struct window window = {0};
    struct effort effort = {.reached = offset};
    for (const uint8_t *p;
         offset + size <= end && (p = sondelib_window(capture, &window, offset, size)); offset++) {
        if (packet_reason(p) != SONDE_CAPTURE_REPORT || !sondelib_packet_bytes(capture, p) ||
            !effort_allows(&effort, offset, false))
            continue;
        if (run_checksum_holds(capture, p, size)) {
            memcpy(capture->final_report, p, size);
            capture->final_report_found = true;
            return;
        }
        effort.debt += size;
    }
}

void sondelib_scan_notes(struct sonde_capture *capture) {
    uint64_t slack = dump_slack(capture), ring = capture->header.ring_offset;
    if (capture->final_report_reserved && capture->header.ring_blocks)
        sondelib_find_final_report(capture, excess(ring, report_bytes(capture) + slack),
                                   min64(ring + slack, capture->size));
    if (!capture->notes_bytes)
        return;
    uint64_t first = min64(capture->notes_offset, capture->size);
    uint64_t end = min64(first + capture->notes_bytes, capture->size);
    if (sondelib_find_notes(capture, first, end) < capture->notes_bytes &&
        sondelib_find_notes(capture, excess(first, slack), min64(end + slack, capture->size)) <
            capture->notes_bytes)
        sondelib_finding(capture, SONDE_CAPTURE_BAD_NOTE, first, 0);
}
