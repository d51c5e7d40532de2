// The check that opens a capture, and what it found.
#include "capture_internal.h"

#include <stdlib.h>
#include <string.h>

struct sonde_capture *sondelib_check(struct sonde_capture *capture,
                                     struct sonde_decode_error *error) {
    bool usable = sondelib_read_header(capture, error);
    if (usable) {
        if (capture->header.chunked)
            sondelib_scan_chunks(capture);
        else
            sondelib_locate_ring(capture);
        sondelib_scan_trace(capture);
        sondelib_scan_records(capture);
    }
    if (capture->error)
        usable = sondelib_fail(error, "%s", strerror(capture->error));
    if (usable)
        return capture;
    sonde_capture_close(capture);
    return NULL;
}

void sondelib_finding(struct sonde_capture *capture, enum sonde_capture_finding_kind kind,
                      uint64_t offset, uint64_t bytes) {
    struct sonde_capture_summary *summary = &capture->summary;
    if (summary->findings < SONDE_CAPTURE_MAX_FINDINGS)
        summary->finding[summary->findings] = (struct sonde_capture_finding){kind, offset, bytes};
    summary->findings++;
    summary->damaged |= sonde_capture_finding_is_damage(kind);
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
    return capture->error ? strerror(capture->error) : NULL;
}

const char *sonde_capture_reason_name(enum sonde_capture_reason reason) {
    static const char *const names[SONDE_CAPTURE_REASONS] = {
        NULL, "full", "evicted", "error", "aged", "flushed", NULL, "report"};
    return (unsigned)reason < SONDE_CAPTURE_REASONS && names[reason] ? names[reason] : "unknown";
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
