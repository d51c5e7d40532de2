// Commands and flushes, and the contents of packets and reports.
#include "sb_trigger.h"

#include <stdlib.h>

enum { CAUSE_BITS = 5, MAX_EVENTS = 2048 / 4, TIME_ENTRY = 0xF };
enum { OVERFLOW = 1 << CAUSE_BITS };
enum { STOPPED = 0, STOPPING = 3 };

// Requests for reports of one cause.
struct requests {
    uint64_t open; // at least as many as reports may still come
    bool owed;
    uint64_t owed_from; // a report of this time or later settles all
};

struct sb_trace {
    struct sb_trigger trigger;
    struct requests requests[CAUSE_BITS];
    bool error_in;
    uint32_t age, least_age; // the latter since the last idle; both UINT32_MAX for never
    uint64_t flush_position; // where the report ends that settled software's latest request
    uint64_t report_time;
    struct scoreboard_event event[MAX_EVENTS];
};

static struct requests *requests_for(const struct scoreboard *sb, enum sb_cause cause) {
    return &sb->trace->requests[__builtin_ctz(cause)];
}

static void request(struct scoreboard *sb, enum sb_cause cause, bool sure, uint64_t time) {
    struct requests *requests = requests_for(sb, cause);
    requests->open++;
    if (sure) {
        // It covers the events of its own cycle, so the report is of a later one.
        requests->owed = true;
        requests->owed_from = time + !sb->params.external_time;
    }
}

static void require_answered(const struct scoreboard *sb, unsigned causes, const char *claim) {
    const struct sb_stream_state *stream = sb_stream_state(sb);
    for (unsigned bit = 0; bit < CAUSE_BITS && !stream->may_have_gaps; bit++) {
        SB_REQUIRE((causes >> bit & 1) == 0 || !sb->trace->requests[bit].owed,
                   "%s, but no report with cause 0x%x covers the request of time %" PRIu64, claim,
                   1U << bit, sb->trace->requests[bit].owed_from);
    }
    SB_REQUIRE(stream->may_have_gaps || stream->answered >= sb->trace->flush_position,
               "%s before memory has answered the report", claim);
}

static void settle_requests(struct scoreboard *sb, const struct sb_report *report, uint64_t end) {
    for (unsigned bit = 1; bit < CAUSE_BITS; bit++) {
        struct requests *requests = &sb->trace->requests[bit];
        if ((report->causes >> bit & 1) == 0) {
            continue;
        }
        SB_REQUIRE(requests->open-- != 0,
                   "the report of time %" PRIu64 " has cause 0x%x, which nothing asked for",
                   report->time, 1U << bit);
        if (requests->owed && report->time >= requests->owed_from) {
            requests->owed = false;
            if ((1U << bit & (SB_CAUSE_FLUSH | SB_CAUSE_STOP)) != 0) {
                sb->trace->flush_position = end;
            }
        }
    }
}

static struct sb_report read_report(const struct scoreboard *sb, const uint32_t *word) {
    unsigned words = 7 + 8 * sb->params.trace_sources;
    SB_REQUIRE(word[0] == (0xA0007000U | words), "a report has the header 0x%08x", word[0]);
    uint32_t causes = word[words - 1];
    struct sb_report report = {.time = sb_pair(&word[2]),
                               .trigger_time = sb_pair(&word[words - 3]),
                               .first_drop = word[1],
                               .causes = causes & (OVERFLOW - 1),
                               .trigger_causes = causes >> 8,
                               .follows_previous = !sb_stream_state(sb)->may_have_gaps,
                               .early_drop_time = sb_sources_keep_newest(sb),
                               .overflow = (causes & OVERFLOW) != 0};
    SB_REQUIRE(report.causes != 0 && (causes & ~0xF3FU) == 0 &&
                   (report.first_drop == 0 || (causes & SB_CAUSE_DROP) != 0),
               "a report has causes 0x%x and first drop %u", causes, report.first_drop);
    SB_REQUIRE(!report.overflow || (sb_sources_keep_newest(sb) && (causes & SB_CAUSE_STOP) == 0),
               "a report with causes 0x%x cannot be inexact", causes);
    SB_REQUIRE(report.time >= sb->trace->report_time && report.time <= sb->time,
               "a report has time %" PRIu64 ", which is out of order", report.time);
    for (unsigned source = 0; source < sb->params.trace_sources; source++) {
        for (unsigned k = 0; k < SB_TOTALS; k++) {
            report.total[source][k] = sb_pair(&word[4 + 8 * source + 2 * k]);
        }
    }
    return report;
}

void sb_trace_final_report(struct scoreboard *sb, const uint32_t *word) {
    struct sb_report report = read_report(sb, word);
    const struct requests *stops = requests_for(sb, SB_CAUSE_STOP);
    SB_REQUIRE(report.causes == SB_CAUSE_STOP && stops->open != 0 &&
                   (!stops->owed || report.time >= stops->owed_from),
               "the final report of time %" PRIu64 " follows no stop", report.time);
    sb_ledger_final_report(sb, &report);
    sb_trigger_check_report(&sb->trace->trigger, &report);
    if (sb->listener.packet != NULL) {
        sb->listener.packet(&(struct scoreboard_packet){.position = SB_NEVER,
                                                        .reason = SCOREBOARD_REPORT,
                                                        .word = word,
                                                        .words = word[0] & 0xFFF});
    }
}

static void check_report(struct scoreboard *sb, const struct scoreboard_packet *packet) {
    const struct sb_stream_state *stream = sb_stream_state(sb);
    struct sb_report report = read_report(sb, packet->word);
    sb->trace->report_time = report.time;

    uint64_t accepted = 0;
    for (unsigned source = 0; source < sb->params.trace_sources; source++) {
        for (unsigned k = 0; k < SB_TOTALS; k++) {
            accepted += k == 0 ? report.total[source][k] : -report.total[source][k];
        }
    }
    if ((report.causes & SB_CAUSES_THAT_FLUSH) != 0) {
        sb_sources_flushed(sb, report.time);
        SB_REQUIRE(accepted == stream->events || report.overflow,
                   "the report of time %" PRIu64 " has %" PRIu64 " events accepted, but the "
                   "packets before it hold %" PRIu64,
                   report.time, accepted, stream->events);
    }
    sb_ledger_report(sb, &report);
    sb_trigger_check_report(&sb->trace->trigger, &report);
    settle_requests(sb, &report, packet->end);
    sb->totals.reports++;
}

// "Full" means no room for a time entry and the longest event, beside the header and checksum.
static bool is_full(const struct scoreboard *sb, unsigned words) {
    return words + 2 + 1 + sb->params.trace_payload_words + 1 > sb->params.trace_buffer_bytes / 4;
}

static uint32_t age_written(const struct sb_access *access) {
    uint32_t age = access->data & SONDE_TRACE_AGE_VALUE_MASK;
    return age != 0 ? age : UINT32_MAX;
}

// A new age may count before its write has been answered.
static uint64_t least_age(const struct scoreboard *sb) {
    bool changing = sb->writing != NULL && sb->writing->address == SONDE_TRACE_AGE;
    return sb_min(sb->trace->least_age, changing ? age_written(sb->writing) : UINT32_MAX);
}

static bool reason_applies(const struct scoreboard *sb, const struct scoreboard_packet *packet,
                           uint64_t first_offered) {
    switch (packet->reason) {
    case SCOREBOARD_FULL:
        return is_full(sb, packet->words);
    case SCOREBOARD_EVICTED:
        return sb_sources_crowded(sb);
    case SCOREBOARD_ERROR:
        return requests_for(sb, SB_CAUSE_ERROR)->open != 0;
    case SCOREBOARD_AGED:
        return sb->cycle - first_offered >= least_age(sb);
    case SCOREBOARD_FLUSHED:
        return requests_for(sb, SB_CAUSE_FLUSH)->open + requests_for(sb, SB_CAUSE_STOP)->open != 0;
    default:
        return false;
    }
}

// Returns the words of the entry. `event` carries the category and the upper time from one to the
// next.
static unsigned read_entry(const struct scoreboard *sb, const uint32_t *word,
                           struct scoreboard_event *event) {
    if (word[0] >> 28 == TIME_ENTRY) {
        SB_REQUIRE((word[0] & 0x0F000000) == 0 && word[1] >> 16 == 0,
                   "a time entry has reserved bits set");
        event->time = (uint64_t)word[1] << 40 | (uint64_t)(word[0] & 0xFFFFFF) << 16;
        return 2;
    }
    event->time = (event->time & ~UINT64_C(0xFFFF)) | (word[0] & 0xFFFF);
    event->id = word[0] >> 16 & 0xFF;
    event->source = word[0] >> 24 & 0xF;
    event->length = word[0] >> 28;
    SB_REQUIRE(event->length <= sb->params.trace_payload_words, "an event has %u words",
               event->length);
    for (unsigned i = 0; i < SONDE_PIN_PAYLOAD_WORDS; i++) {
        event->payload[i] = i < event->length ? word[1 + i] : 0;
    }
    return 1 + event->length;
}

static void check_events(struct scoreboard *sb, struct scoreboard_packet *packet) {
    const uint32_t *word = packet->word;
    struct scoreboard_event event = {.channel = word[0] >> 16 & 0xFF,
                                     .class_id = word[0] >> 24 & 0xF};
    SB_REQUIRE(
        event.channel < sb->params.trace_channels && event.class_id < sb->params.trace_classes &&
            packet->words <= sb->params.trace_buffer_bytes / 4 && packet->words >= 4 &&
            word[1] >> 28 == TIME_ENTRY,
        "the packet at 0x%" PRIx64 " begins 0x%08x 0x%08x", packet->position, word[0], word[1]);
    uint64_t first_offered = SB_NEVER;
    unsigned at = 1;
    unsigned before_last_event = 0;
    for (unsigned end_of_event = 1; at < packet->words;) {
        bool is_event = word[at] >> 28 != TIME_ENTRY;
        at += read_entry(sb, &word[at], &event);
        if (is_event) {
            first_offered = sb_min(first_offered, sb_sources_match(sb, &event));
            sb->trace->event[packet->events++] = event;
            before_last_event = end_of_event;
            end_of_event = at;
        }
    }
    SB_REQUIRE(at == packet->words && packet->events != 0,
               "the entries of the packet at 0x%" PRIx64 " do not fill it", packet->position);
    SB_REQUIRE(reason_applies(sb, packet, first_offered),
               "the packet at 0x%" PRIx64 ", of %u words, has reason %u, which does not apply",
               packet->position, packet->words, packet->reason);
    SB_REQUIRE(packet->events == 1 || !is_full(sb, before_last_event),
               "the packet at 0x%" PRIx64 " took an event when it was full, at %u words",
               packet->position, before_last_event);
    packet->event = sb->trace->event;
    sb->totals.packets++;
    sb->totals.events += packet->events;
}

unsigned sb_trace_packet(struct scoreboard *sb, struct scoreboard_packet *packet) {
    if (packet->reason == SCOREBOARD_REPORT) {
        check_report(sb, packet);
    } else {
        check_events(sb, packet);
    }
    if (sb->listener.packet != NULL) {
        sb->listener.packet(packet);
    }
    return packet->events;
}

static void require_all_done(struct scoreboard *sb, const char *claim) {
    struct sb_trace *trace = sb->trace;
    require_answered(sb, UINT32_MAX, claim);
    sb_stream_idle(sb);
    sb_sources_idle(sb);
    sb_ledger_idle(sb);
    trace->least_age = trace->age;
    for (unsigned bit = 0; bit < CAUSE_BITS; bit++) {
        // A recorder that has been triggered may be idle before it stops.
        bool stop_to_come = 1U << bit == SB_CAUSE_STOP && trace->requests[bit].open != 0;
        trace->requests[bit] = (struct requests){.open = stop_to_come};
    }
}

static void command(struct scoreboard *sb, const struct sb_access *access) {
    if ((access->data & SONDE_TRACE_COMMAND_CLEAR_MASK) != 0) {
        require_all_done(sb, "CLEAR was accepted");
        sb_stream_clear(sb);
        sb_ledger_clear(sb, access);
        sb->trace->flush_position = 0;
    }
    if ((access->data & (SONDE_TRACE_COMMAND_START_MASK | SONDE_TRACE_COMMAND_FLUSH_MASK)) != 0) {
        sb_stream_start(sb);
    }
    if ((access->data & SONDE_TRACE_COMMAND_FLUSH_MASK) != 0) {
        request(sb, SB_CAUSE_FLUSH, sb_stream_state(sb)->has_ring, access->time);
    }
    if ((access->data & (SONDE_TRACE_COMMAND_STOP_MASK | SONDE_TRACE_COMMAND_ABORT_MASK)) != 0) {
        request(sb, SB_CAUSE_STOP, sb_sources_surely_running(sb), access->time);
    }
    if ((access->data & SONDE_TRACE_COMMAND_ABORT_MASK) != 0) {
        sb_stream_abort(sb);
    }
}

static void check_status(struct scoreboard *sb, uint32_t status) {
    unsigned state = status & SONDE_TRACE_STATUS_STATE_MASK;
    if ((status & SONDE_TRACE_STATUS_FLUSHING_MASK) == 0) {
        require_answered(sb, SB_CAUSE_FLUSH, "FLUSHING is low");
    }
    if (state == STOPPED) {
        SB_REQUIRE(sb_stream_state(sb)->may_have_gaps || !requests_for(sb, SB_CAUSE_STOP)->owed,
                   "the trace is stopped before its last report");
    }
    if (state == STOPPED || state == STOPPING) {
        SB_REQUIRE(!sb_sources_surely_running(sb), "the trace has stopped without a cause");
        sb_sources_write(sb, &(struct sb_access){.address = SONDE_TRACE_COMMAND,
                                                 .data = SONDE_TRACE_COMMAND_STOP_MASK});
    }
}

void sb_trace_access(struct scoreboard *sb, const struct sb_access *access) {
    struct sb_trace *trace = sb->trace;
    sb_stream_access(sb, access);
    if (!access->write) {
        if (access->address == SONDE_TRACE_STATUS) {
            check_status(sb, access->data);
        } else if (access->address >= SONDE_TRACE_TOTAL) {
            sb_ledger_read(sb, access);
        }
        return;
    }
    if (access->address == SONDE_TRACE_COMMAND) {
        command(sb, access);
    } else if (access->address == SONDE_TRACE_AGE) {
        trace->age = age_written(access);
        trace->least_age = (uint32_t)sb_min(trace->least_age, trace->age);
    }
    sb_sources_write(sb, access);
    sb_trigger_write(sb, &trace->trigger, access);
}

void sb_trace_cycle(struct scoreboard *sb, const struct tb_pins *pins) {
    struct sb_trace *trace = sb->trace;
    bool error_rose = pins->in->error_in && !trace->error_in;
    trace->error_in = pins->in->error_in;
    if (error_rose) {
        request(sb, SB_CAUSE_ERROR, sb_sources_surely_running(sb), sb->time);
    }
    if (sb_trigger_cycle(sb, &trace->trigger, pins, error_rose)) {
        sb->stirred = sb->cycle;
        request(sb, SB_CAUSE_TRIGGER, false, 0);
        requests_for(sb, SB_CAUSE_TRIGGER)->owed = true;
        requests_for(sb, SB_CAUSE_STOP)->open += sb_stream_state(sb)->recorder;
    }
    sb_sources_cycle(sb, pins);
}

void sb_trace_idle(struct scoreboard *sb) {
    require_all_done(sb, "idle is high");
}

void sb_trace_open(struct scoreboard *sb) {
    sb->trace = sb_allocate(1, sizeof *sb->trace);
    sb->trace->age = sb->trace->least_age = UINT32_MAX;
    sb_trigger_declare_bins();
    sb_stream_open(sb);
    sb_sources_open(sb);
    sb_ledger_open(sb);
}

void sb_trace_close(struct scoreboard *sb) {
    sb_ledger_close(sb);
    sb_sources_close(sb);
    sb_stream_close(sb);
    free(sb->trace);
}
