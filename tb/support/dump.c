#include "dump.h"

#include "sonde_decode.h"
#include "tb.h"
#include "witness.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 4096, SYNC_BYTES = 16 };

static struct {
    unsigned char *bytes;
    size_t size, room;
} drained;

// The packets that a capture must hold.
struct due {
    uint64_t from, to; // positions
};

static bool is_due(const struct witness_packet *packet, struct due due) {
    // Where a sync record failed, the decoder may be unable to tell its block's number.
    uint64_t block = packet->position - packet->position % BLOCK_BYTES;
    uint64_t last_block = (packet->end - 1) - (packet->end - 1) % BLOCK_BYTES;
    return packet->position >= due.from && packet->end <= due.to &&
           !witness_failed(packet->position, packet->end) &&
           !witness_failed(block, block + SYNC_BYTES) &&
           !witness_failed(last_block, last_block + SYNC_BYTES);
}

static void check_not_due(uint64_t number, struct due due) {
    const struct witness_packet *packet = witness_packet(number);
    CHECK_MSG(!is_due(packet, due), "the capture misses the packet at position 0x%" PRIx64,
              packet->position);
}

// Lists the witness's numbers of the events in the decoded packets. Returns how many there are.
static size_t check_packets(struct sonde_capture *capture, struct due due, uint64_t *numbers) {
    struct sonde_decode_packets *packets = sonde_decode_packets_open(capture);
    CHECK(packets != NULL);
    size_t events = 0;
    uint64_t n = 0;
    for (const struct sonde_decode_packet *got; (got = sonde_decode_packets_next(packets)); n++) {
        while (n < witness_packets() && witness_packet(n)->position < got->position) {
            check_not_due(n++, due);
        }
        bool is_final = got->report != NULL && witness_final_report()->words != 0 &&
                        got->report->time == witness_final_report()->time;
        CHECK_MSG(is_final ||
                      (n < witness_packets() && witness_packet(n)->position == got->position),
                  "the capture has a packet at position 0x%" PRIx64 ", where none was written",
                  got->position);
        const struct witness_packet *sent = is_final ? witness_final_report() : witness_packet(n);
        CHECK_EQ(got->reason, sent->reason);
        CHECK_EQ(got->events, sent->events);
        if (got->report != NULL) {
            CHECK_EQ(got->report->time, sent->time);
            CHECK_EQ(got->report->causes, sent->causes);
            CHECK_EQ(got->report->trigger_time, sent->trigger_time);
            CHECK(memcmp(&got->report->all, &sent->all, sizeof sent->all) == 0);
        }
        for (unsigned i = 0; i < sent->events; i++) {
            numbers[events++] = sent->first_event + i;
        }
    }
    while (n < witness_packets()) {
        check_not_due(n++, due);
    }
    sonde_decode_packets_close(packets);
    return events;
}

static int by_time_source_and_place(const void *left, const void *right) {
    uint64_t m = *(const uint64_t *)left;
    uint64_t n = *(const uint64_t *)right;
    const struct scoreboard_event *a = witness_event(m);
    const struct scoreboard_event *b = witness_event(n);
    if (a->time != b->time) {
        return a->time < b->time ? -1 : 1;
    }
    return a->source != b->source ? a->source - b->source : (m > n) - (m < n);
}

static void check_events(struct sonde_capture *capture, uint64_t *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, by_time_source_and_place);
    struct sonde_decode_events *events = sonde_decode_events_open(capture);
    CHECK(events != NULL);
    for (size_t i = 0; i < count; i++) {
        const struct scoreboard_event *sent = witness_event(numbers[i]);
        const struct sonde_decode_event *got = sonde_decode_events_next(events);
        CHECK_MSG(got != NULL && got->time == sent->time && got->source == sent->source &&
                      got->channel == sent->channel && got->event_class == sent->class_id &&
                      got->id == sent->id && got->words == sent->length &&
                      memcmp(got->payload, sent->payload, sizeof(uint32_t) * got->words) == 0,
                  "decoded event %zu is not that of time %" PRIu64 ", source %u, id %u", i,
                  sent->time, sent->source, sent->id);
    }
    CHECK(sonde_decode_events_next(events) == NULL);
    sonde_decode_events_close(events);
}

static void check_records(struct sonde_capture *capture) {
    struct sonde_decode_records *records = sonde_decode_records_open(capture);
    CHECK(records != NULL);
    for (const struct sonde_decode_record *got; (got = sonde_decode_records_next(records));) {
        CHECK_MSG(witness_saw_record(got->time, got->tag, got->sequence, got->values, got->count),
                  "the capture has a record of time %" PRIu64 " that was never written", got->time);
    }
    sonde_decode_records_close(records);
}

static void check_losses(const struct sonde_capture_summary *summary, struct due due) {
    const struct sonde_capture_totals *all = &summary->report.all;
    if (summary->flushed) {
        CHECK_EQ(summary->events + summary->overwritten + summary->lost + all->dropped +
                     all->filtered + all->out_of_range,
                 all->offered);
    }
    if (!tb_outputs()->idle || due.to < witness_sent() || witness_packets() == 0 ||
        witness_failed(0, UINT64_MAX)) {
        return;
    }
    const struct witness_packet *last = witness_packet(witness_packets() - 1);
    uint32_t flushes =
        SONDE_CAPTURE_CAUSE_FLUSH | SONDE_CAPTURE_CAUSE_ERROR | SONDE_CAPTURE_CAUSE_STOP;
    if ((last->causes & flushes) == 0 || !is_due(last, due)) {
        return;
    }
    // Such a report does not tell how many events lie before it.
    CHECK_EQ(summary->flushed, (last->causes & SONDE_CAPTURE_CAUSE_OVERFLOW) == 0);
    if (summary->flushed) {
        CHECK_EQ(summary->lost, 0);
        CHECK_EQ(summary->events + summary->overwritten, witness_events());
    }
}

static const struct sonde_capture_summary *check(const void *bytes, size_t size, struct due due) {
    static struct sonde_capture_summary summary;
    struct sonde_decode_error error;
    struct sonde_capture *capture = sonde_capture_open_memory(bytes, size, &error);
    CHECK_MSG(capture != NULL, "%s", error.message);
    summary = *sonde_capture_summary(capture);
    if (tb_checking()) {
        uint64_t *numbers = sb_allocate(witness_events(), sizeof *numbers);
        size_t count = check_packets(capture, due, numbers);
        check_events(capture, numbers, count);
        free(numbers);
        CHECK_EQ(summary.events, count);
        check_records(capture);
        check_losses(&summary, due);
    }
    CHECK_MSG(sonde_capture_failure(capture) == NULL, "%s", sonde_capture_failure(capture));
    sonde_capture_close(capture);
    return &summary;
}

const struct sonde_capture_summary *dump_check_region(const struct sonde *sonde) {
    const struct sonde_region *region = &sonde->region;
    // The packet or report after the last whole one may have begun to overwrite a block.
    uint64_t reach = witness_sent() + (tb_outputs()->idle ? 0 : 2048 + SYNC_BYTES);
    uint64_t begun = (reach + BLOCK_BYTES - 1) / BLOCK_BYTES;
    uint64_t oldest = begun > region->trace_blocks ? begun - region->trace_blocks : 0;
    return check(tb_memory_at(region->address, region->bytes), region->bytes,
                 (struct due){oldest * BLOCK_BYTES, witness_answered()});
}

static bool gather(void *unused, const void *data, size_t bytes) {
    (void)unused;
    if (drained.size + bytes > drained.room) {
        drained.room = 2 * (drained.size + bytes);
        unsigned char *larger = realloc(drained.bytes, drained.room);
        CHECK(larger != NULL);
        drained.bytes = larger;
    }
    memcpy(drained.bytes + drained.size, data, bytes);
    drained.size += bytes;
    return true;
}

void dump_drain_begin(struct sonde_drain *drain, const struct sonde *sonde) {
    drained.size = 0;
    CHECK_OK(sonde_drain_begin(drain, sonde, gather, NULL));
}

const struct sonde_capture_summary *dump_check_drained(const struct sonde_drain *drain) {
    CHECK_EQ(drain->bytes, drained.size);
    return check(drained.bytes, drained.size, (struct due){0, drain->position});
}
