#include "witness.h"

#include "tb.h"

struct range {
    uint64_t position, end;
};

struct record {
    uint64_t time, hash;
};

static struct sb_queue packets, events, failures, records;
static struct witness_packet final_report;
static uint64_t answered;

static uint64_t pair(const uint32_t *word) {
    return word[0] | (uint64_t)word[1] << 32;
}

static void read_report(struct witness_packet *report, const uint32_t *word) {
    report->first_drop = word[1];
    report->time = pair(&word[2]);
    report->trigger_time = pair(&word[report->words - 3]);
    report->causes = word[report->words - 1];
    for (const uint32_t *total = &word[4]; total < &word[report->words - 3]; total += 8) {
        report->all.offered += pair(&total[0]);
        report->all.dropped += pair(&total[2]);
        report->all.filtered += pair(&total[4]);
        report->all.out_of_range += pair(&total[6]);
    }
}

static void on_packet(const struct scoreboard_packet *packet) {
    struct witness_packet *logged =
        packet->position == UINT64_MAX ? &final_report : sb_queue_push(&packets);
    *logged = (struct witness_packet){.position = packet->position,
                                      .end = packet->end,
                                      .cycle = tb_now(),
                                      .reason = packet->reason,
                                      .words = packet->words,
                                      .stored_words = packet->stored_words,
                                      .events = packet->events,
                                      .first_event = events.tail};
    if (packet->reason == SCOREBOARD_REPORT) {
        read_report(logged, packet->word);
        return;
    }
    logged->category =
        packet->event->class_id * tb_params()->trace_channels + packet->event->channel;
    for (unsigned i = 0; i < packet->events; i++) {
        *(struct scoreboard_event *)sb_queue_push(&events) = packet->event[i];
    }
}

static void on_answer(uint64_t position, unsigned bytes, bool failed) {
    answered = position;
    if (failed) {
        *(struct range *)sb_queue_push(&failures) = (struct range){position - bytes, position};
    }
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 31;
}

static void on_record(const uint32_t *word, unsigned words) {
    // Format 2 keeps its notes of changes in the upper bits of these fields.
    bool is_sample = word[0] >> 10 & 1;
    uint32_t sequence = is_sample ? word[words - 4] : word[words - 4] & 0xFFFF;
    size_t count = word[1] >> 16 & 0x7FF;
    uint64_t time = pair(&word[2]) & ((UINT64_C(1) << 56) - 1);
    uint64_t hash = mix(mix(0, word[0] >> 16), sequence);
    for (size_t i = 0; i < count; i++) {
        hash = mix(hash, pair(&word[4 + 2 * i]));
    }
    *(struct record *)sb_queue_push(&records) = (struct record){time, hash};
}

static void renew(struct sb_queue *queue, size_t item_bytes) {
    sb_queue_free(queue);
    queue->item_bytes = item_bytes;
}

void witness_begin(void) {
    renew(&packets, sizeof(struct witness_packet));
    renew(&events, sizeof(struct scoreboard_event));
    renew(&failures, sizeof(struct range));
    renew(&records, sizeof(struct record));
    final_report = (struct witness_packet){0};
    answered = 0;
    if (tb_checking()) {
        scoreboard_listen(scoreboard_main(),
                          (struct scoreboard_listener){on_packet, on_answer, on_record});
    }
}

uint64_t witness_packets(void) {
    return packets.tail;
}

const struct witness_packet *witness_packet(uint64_t number) {
    CHECK_MSG(number < packets.tail, "packet %" PRIu64 " has not reached memory", number);
    return sb_queue_at(&packets, number);
}

uint64_t witness_count(enum scoreboard_reason reason) {
    uint64_t count = 0;
    for (uint64_t n = 0; n < packets.tail; n++) {
        count += witness_packet(n)->reason == reason;
    }
    return count;
}

const struct witness_packet *witness_report(uint32_t causes) {
    for (uint64_t n = packets.tail; n-- > 0;) {
        if ((witness_packet(n)->causes & causes) != 0) {
            return witness_packet(n);
        }
    }
    return NULL;
}

const struct witness_packet *witness_final_report(void) {
    return &final_report;
}

uint64_t witness_events(void) {
    return events.tail;
}

const struct scoreboard_event *witness_event(uint64_t number) {
    CHECK_MSG(number < events.tail, "event %" PRIu64 " has not reached memory", number);
    return sb_queue_at(&events, number);
}

uint64_t witness_sent(void) {
    return packets.tail != 0 ? witness_packet(packets.tail - 1)->end : 0;
}

uint64_t witness_answered(void) {
    return answered;
}

bool witness_failed(uint64_t position, uint64_t end) {
    for (uint64_t n = 0; n < failures.tail; n++) {
        const struct range *failure = sb_queue_at(&failures, n);
        if (failure->position < end && position < failure->end) {
            return true;
        }
    }
    return false;
}

uint64_t witness_records(void) {
    return records.tail;
}

bool witness_saw_record(uint64_t time, unsigned tag, uint32_t sequence, const uint64_t *values,
                        unsigned count) {
    uint64_t hash = mix(mix(0, tag), sequence);
    for (unsigned i = 0; i < count; i++) {
        hash = mix(hash, values[i]);
    }
    for (uint64_t n = 0; n < records.tail; n++) {
        const struct record *record = sb_queue_at(&records, n);
        if (record->time == time && record->hash == hash) {
            return true;
        }
    }
    return false;
}
