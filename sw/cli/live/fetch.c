// Dumps the capture that the region holds: firmware's, or that of the host's flight recorder.
#include "recording.h"
#include "run.h"
#include "sonde_format.h"
#include "sonde_regs.h"

#include <inttypes.h>
#include <string.h>

static _Noreturn void find_none(struct remote *remote) {
    struct page *registers = &remote->registers;
    struct label hint = {""};
    if (page_read(registers, SONDE_WINDOW_CONTROL) & SONDE_WINDOW_CONTROL_ENABLE_MASK)
        hint = label("; Sonde's window begins at 0x%" PRIx64 ", and --region names another place",
                     (uint64_t)page_read(registers, SONDE_WINDOW_FIRST_HI) << 32 |
                         page_read(registers, SONDE_WINDOW_FIRST_LO));
    session_fail(remote->session, "there is no capture at 0x%" PRIx64 "%s",
                 remote->session->target->region.value, hint.text);
}

static struct sonde_capture_header read_header(struct remote *remote) {
    struct session *session = remote->session;
    uint32_t words[BLOCK_BYTES / 4];
    if (!region_has_signature(remote))
        find_none(remote);
    region_read(remote, 0, words, SONDE_HEADER_WORDS);
    size_t count = min_of(words[SONDE_HEADER_LENGTH_WORD], sizeof words) / 4;
    if (count > SONDE_HEADER_WORDS)
        region_read(remote, SONDE_HEADER_BYTES, words + SONDE_HEADER_WORDS,
                    count - SONDE_HEADER_WORDS);
    struct sonde_decode_error error;
    struct sonde_capture *capture =
        sonde_capture_open_memory(words, 4 * max_of(count, SONDE_HEADER_WORDS), &error);
    if (!capture)
        session_fail(session, "the region: %s", error.message);
    struct sonde_capture_header header = *sonde_capture_header(capture);
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    bool is_damaged = summary->findings && summary->finding[0].kind == SONDE_CAPTURE_BAD_HEADER;
    sonde_capture_close(capture);

    // A stray store of a crashing program must not cost the rest of the capture.
    uint64_t named = session->target->region_bytes.value;
    if (is_damaged) {
        header.region_bytes = named;
        header.ring_blocks = 0;
    }
    if (header.region_bytes > named)
        session_fail(session,
                     "the capture has %s bytes, but the region that was named only %s; --region "
                     "names a larger one",
                     grouped(header.region_bytes).text, grouped(named).text);
    return header;
}

static bool is_present_run(struct remote *remote, const struct sonde_capture_header *header) {
    return page_read(&remote->registers, SONDE_RUN_ID) == header->run_id;
}

// The offset from which the ring holds nothing of this run, as far as the registers tell.
static uint64_t end_of_trace(struct remote *remote, const struct sonde_capture_header *header) {
    if (!header->ring_blocks || !remote->sonde.parameter[SONDE_PARAM_TRACE_SOURCES] ||
        !is_present_run(remote, header))
        return UINT64_MAX;
    if (page_read(&remote->registers, SONDE_TRACE_STATUS) &
        (SONDE_TRACE_STATUS_STATE_MASK | SONDE_TRACE_STATUS_FLUSHING_MASK)) {
        warn("note: the trace is running, so its latest events are still on the chip; --rescue "
             "stops it first");
        return UINT64_MAX;
    }
    struct sonde_trace_progress progress;
    remote_must(remote, sonde_trace_get_progress(&remote->sonde, &progress), "reading the head");
    // A head of 0 may be that of a reset which has not reached RUN_ID yet.
    return header->first_block || !progress.head ? UINT64_MAX : header->ring_offset + progress.head;
}

void fetch_region(struct remote *remote, struct recording *recording) {
    struct sonde_capture_header header = read_header(remote);
    uint64_t unused = end_of_trace(remote, &header);
    uint64_t ring_end = header.ring_offset + BLOCK_BYTES * (uint64_t)header.ring_blocks;
    unsigned interrupted = interruptions();
    for (uint64_t at = 0; at < header.region_bytes; at += BLOCK_BYTES) {
        uint32_t words[BLOCK_BYTES / 4] = {0};
        size_t bytes = min_of(BLOCK_BYTES, header.region_bytes - at);
        if (at < unused || at >= ring_end)
            region_read(remote, at, words, (bytes + 3) / 4);
        bytes_append(&recording->held, words, bytes);
        recording_write(recording, bytes);
        recording_show(recording, "fetching",
                       label(", %.0f%%", 100 * (double)at / (double)header.region_bytes).text);
        if (interruptions() > interrupted && at + bytes < header.region_bytes)
            fail(EXIT_ERROR, "interrupted: %s holds only the start of the region", recording->path);
    }
}

void fetch_from_firmware(struct session *session, struct recording *recording) {
    static struct remote remote;
    session_connect(session, false);
    remote_open(&remote, session);
    if (session->job->option[OPTION_RESCUE]) {
        // Another run would write its events to memory that nobody has named.
        struct sonde_capture_header header = read_header(&remote);
        if (is_present_run(&remote, &header))
            remote_must(&remote, sonde_halt(&remote.sonde), "stopping Sonde");
    }
    recording->began = link_now();
    fetch_region(&remote, recording);
    recording->ended = link_now();
}
