// The check that opens a capture, and what it found.
#include "../read/storage.h"
#include "capture_internal.h"

#include <stdlib.h>

// A trace that is whole and ends with a flush is taken as it lies. Any other is mended, and checked
// anew if that has changed something.
static void check_trace(struct sonde_capture *capture) {
    const struct sonde_capture_header *header = &capture->header;
    struct sonde_capture_summary before = capture->summary;
    struct trace_span span = capture->trace;
    if (!header->chunked)
        sondelib_find_ring(capture);
    sondelib_scan_trace(capture);
    if (capture->summary.flushed && !capture->summary.findings && !capture->final_report_counts &&
        (header->chunked || capture->size == header->region_bytes))
        return;

    struct sonde_capture_summary as_it_lies = capture->summary;
    struct trace_span span_as_it_lies = capture->trace;
    capture->summary = before;
    capture->trace = span;
    if (sondelib_mend(capture, as_it_lies.flushed)) {
        sondelib_scan_trace(capture);
    } else {
        capture->summary = as_it_lies;
        capture->trace = span_as_it_lies;
    }
}

static void check_dump_length(struct sonde_capture *capture) {
    uint64_t lost_before = capture->shift < 0 ? (uint64_t)-capture->shift : 0;
    uint64_t missing = excess(capture->header.region_bytes, capture->size + lost_before);
    if (missing)
        sondelib_finding(capture, SONDE_CAPTURE_TRUNCATED, capture->size, missing);
}

struct sonde_capture *sondelib_check(struct sonde_capture *capture,
                                     struct sonde_decode_error *error) {
    bool usable = sondelib_read_header(capture, error);
    if (usable) {
        (capture->header.chunked ? sondelib_scan_chunks : sondelib_scan_notes)(capture);
        check_trace(capture);
        if (!capture->header.chunked)
            check_dump_length(capture);
        sondelib_scan_records(capture);
    }
    if (capture->error)
        usable = sondelib_fail(error, "%s", sonde_capture_failure(capture));
    if (usable)
        return capture;
    sonde_capture_close(capture);
    return NULL;
}

void sonde_capture_close(struct sonde_capture *capture) {
    if (!capture)
        return;
    sondelib_storage_close(capture->storage);
    for (size_t i = 0; i < capture->notes; i++)
        free((void *)capture->note[i].data);
    free(capture->pieces.items);
    free(capture->checkpoints.items);
    free(capture->stragglers.items);
    free(capture->runs.items);
    free(capture);
}

void sondelib_finding(struct sonde_capture *capture, enum sonde_capture_finding_kind kind,
                      uint64_t offset, uint64_t bytes) {
    struct sonde_capture_summary *summary = &capture->summary;
    if (summary->findings < SONDE_CAPTURE_MAX_FINDINGS)
        summary->finding[summary->findings] =
            (struct sonde_capture_finding){kind, capture->base + offset, bytes};
    summary->findings++;
    summary->damaged |= sonde_capture_finding_is_damage(kind);
}

void sondelib_finding_once(struct sonde_capture *capture, enum sonde_capture_finding_kind kind,
                           uint64_t offset, uint64_t bytes) {
    struct sonde_capture_summary *summary = &capture->summary;
    for (size_t i = 0; i < min64(summary->findings, SONDE_CAPTURE_MAX_FINDINGS); i++) {
        if (summary->finding[i].kind == kind) {
            summary->finding[i].bytes += bytes;
            return;
        }
    }
    sondelib_finding(capture, kind, offset, bytes);
}

void sondelib_progress(struct sonde_capture *capture, uint64_t done, uint64_t total) {
    if (capture->progress.update && total)
        capture->progress.update(capture->progress.context,
                                 (double)min64(done, total) / (double)total);
}

void *sondelib_allocate(struct sonde_capture *capture, size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        capture->error = ENOMEM;
    return memory;
}

const struct sonde_capture_header *sonde_capture_header(const struct sonde_capture *capture) {
    return &capture->header;
}

const struct sonde_capture_summary *sonde_capture_summary(const struct sonde_capture *capture) {
    return &capture->summary;
}

const char *sonde_capture_failure(const struct sonde_capture *capture) {
    return capture->error ? sondelib_storage_error(capture->error) : NULL;
}

const char *sonde_capture_reason_name(enum sonde_capture_reason reason) {
#define REASON_NAME(constant, value, name) [value] = (name),
    static const char *const names[SONDE_CAPTURE_REASONS] = {SONDE_FOR_EACH_REASON(REASON_NAME)};
#undef REASON_NAME
    bool known = reason && (unsigned)reason < SONDE_CAPTURE_REASONS && names[reason];
    return known ? names[reason] : "unknown";
}

bool sonde_capture_finding_is_damage(enum sonde_capture_finding_kind kind) {
    return kind != SONDE_CAPTURE_UNFLUSHED && kind != SONDE_CAPTURE_IN_FLIGHT &&
           kind != SONDE_CAPTURE_TEXT && kind != SONDE_CAPTURE_LAPPED;
}

const char *sonde_capture_finding_text(enum sonde_capture_finding_kind kind) {
    switch (kind) {
    case SONDE_CAPTURE_UNFLUSHED:
        return "the trace ends here without a flush, so later events and losses are unknown";
    case SONDE_CAPTURE_IN_FLIGHT:
        return "not yet valid, as when a write is in flight";
    case SONDE_CAPTURE_BAD_PACKET:
        return "no valid packet (a bus error, or the file is damaged)";
    case SONDE_CAPTURE_BAD_SYNC:
        return "no valid sync record (a bus error, or the file is damaged)";
    case SONDE_CAPTURE_BAD_RECORD:
        return "no valid counter record (a bus error, or the file is damaged)";
    case SONDE_CAPTURE_BAD_HEADER:
        return "the header fails its checksum, so any of its fields may be wrong";
    case SONDE_CAPTURE_BAD_COUNTER_TABLE:
        return "a counter's line and mode are damaged";
    case SONDE_CAPTURE_BAD_CHUNK:
        return "no valid chunk header";
    case SONDE_CAPTURE_MISSING_CHUNK:
        return "trace data is missing before this chunk";
    case SONDE_CAPTURE_TRUNCATED:
        return "the file is truncated";
    case SONDE_CAPTURE_INCONSISTENT:
        return "the running totals here are below the events decoded";
    case SONDE_CAPTURE_SHIFTED:
        return "bytes were lost or added before this place";
    case SONDE_CAPTURE_OTHER_RUN:
        return "packets of an earlier run are left out from here on; its run id is too like this "
               "run's, so give each run a random one";
    case SONDE_CAPTURE_BAD_GZIP:
        return "the gzip data is damaged or cut off";
    case SONDE_CAPTURE_BAD_NOTE:
        return "no valid note, so names or a build id may be missing";
    case SONDE_CAPTURE_BAD_CONTENT:
        return "a packet has a valid checksum, but its contents are corrupt";
    case SONDE_CAPTURE_TEXT:
        return "text among the chunks is left out";
    case SONDE_CAPTURE_LAPPED:
        return "the ring was overwritten while it was dumped, which leaves gaps; stop it first";
    }
    return "unknown";
}
