// `sonde export --ctf`: CTF 1.8.
//
// All events share one stream, because readers open every stream file at once. Counters, triggers
// and each lane of losses have a stream of their own.
#include "output.h"
#include "program.h"
#include "timeline.h"
#include "wording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EVENT_STREAM = LOSS_LANES, COUNTER_STREAM, TRIGGER_STREAM, STREAMS };
enum { HEADER_BYTES = 52, MAX_EVENT_BYTES = 128 + sizeof(struct phrase) };

// Below these, an event's number is its class and id.
enum {
    COUNTER_EVENT = SONDE_CAPTURE_MAX_CLASSES * 256,
    RATIO_EVENT,
    LOSS_BEGIN,
    LOSS_END,
    TRIGGER
};

static const char *const files[] = {
    "dropped_0",  "dropped_1",  "dropped_2",    "dropped_3",  "dropped_4",  "dropped_5",
    "dropped_6",  "dropped_7",  "dropped_8",    "dropped_9",  "dropped_10", "dropped_11",
    "dropped_12", "dropped_13", "dropped_14",   "dropped_15", "lost",       "overwritten",
    "stopped",    "unreported", "out_of_range", "events",     "counters",   "triggers",
    "metadata",   NULL};
_Static_assert(sizeof files / sizeof *files == STREAMS + 2, "a file for each stream");

static const char layout[] =
    "/* CTF 1.8 */\n\n"
    "typealias integer { size = 8; align = 8; signed = false; } := uint8_t;\n"
    "typealias integer { size = 16; align = 8; signed = false; } := uint16_t;\n"
    "typealias integer { size = 32; align = 8; signed = false; } := uint32_t;\n"
    "typealias integer { size = 64; align = 8; signed = false; } := uint64_t;\n"
    "typealias integer { size = 32; align = 8; signed = false; base = 16; } := word_t;\n\n"
    "trace {\n"
    "    major = 1;\n"
    "    minor = 8;\n"
    "    byte_order = le;\n"
    "    packet.header := struct { uint32_t magic; uint64_t stream_instance_id; };\n"
    "};\n\n"
    "env { tracer_name = \"sonde\"; };\n\n"
    "clock { name = timebase; freq = %" PRIu64 "; };\n"
    "typealias integer {\n"
    "    size = 64; align = 8; signed = false; map = clock.timebase.value;\n"
    "} := cycle_t;\n\n"
    "stream {\n"
    "    packet.context := struct {\n"
    "        cycle_t timestamp_begin;\n"
    "        cycle_t timestamp_end;\n"
    "        uint64_t content_size;\n"
    "        uint64_t packet_size;\n"
    "        uint64_t events_discarded;\n"
    "    };\n"
    "    event.header := struct { uint16_t id; cycle_t timestamp; };\n"
    "};\n\n";

static const char own_events[] =
    "typealias enum : uint8_t { unknown, partial, exact } := trust_t;\n"
    "typealias enum : uint8_t { copy, sample } := kind_t;\n"
    "typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := double_t;\n\n"
    "event { name = \"sonde:counter\"; id = %d; fields := struct {\n"
    "    uint8_t fifo; kind_t kind; uint16_t tag; uint16_t counter; string name; uint64_t value;\n"
    "    uint64_t delta; uint64_t interval; trust_t trust; uint64_t total; trust_t total_trust;\n"
    "}; };\n"
    "event { name = \"sonde:ratio\"; id = %d; fields := struct {\n"
    "    uint8_t fifo; kind_t kind; uint16_t tag; string name; double_t value;\n"
    "    uint64_t interval; trust_t trust;\n"
    "}; };\n"
    "struct sonde_loss { string loss; uint64_t events; trust_t trust; };\n"
    "event { name = \"sonde:loss_begin\"; id = %d; fields := struct sonde_loss; };\n"
    "event { name = \"sonde:loss_end\"; id = %d; fields := struct sonde_loss; };\n"
    "event { name = \"sonde:trigger\"; id = %d; fields := struct { string causes; }; };\n\n";

// Gathers a packet. The file appears with the first.
struct stream {
    struct output *out;
    unsigned number; // its index in `files`
    uint64_t discarded, begin, end;
    uint8_t *at;
    uint8_t packet[65536];
};

struct export {
    const struct job *job;
    struct selection selection;
    bool seen[SONDE_CAPTURE_MAX_CLASSES][256];
    struct stream stream[STREAMS];
};

static uint8_t *store(uint8_t *at, uint64_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++)
        *at++ = (uint8_t)(value >> 8 * i);
    return at;
}

static uint8_t *store_text(uint8_t *at, const char *text) {
    size_t bytes = strlen(text) + 1;
    memcpy(at, text, bytes);
    return at + bytes;
}

static void put_packet(struct stream *stream) {
    uint8_t header[HEADER_BYTES], *at = store(header, 0xC1FC1FC1, 4);
    size_t bytes = (size_t)(stream->at - stream->packet);
    uint64_t bits = 8 * (HEADER_BYTES + (uint64_t)bytes);
    const uint64_t fields[] = {stream->number, stream->begin, stream->end,
                               bits,           bits,          stream->discarded};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        at = store(at, fields[i], 8);
    if (!stream->out)
        stream->out = result_member(files[stream->number]);
    put_bytes(stream->out, header, sizeof header);
    put_bytes(stream->out, stream->packet, bytes);
    stream->at = stream->packet;
}

// Returns where the event's fields go. Move `at` past them.
static uint8_t *begin_event(const struct job *job, struct stream *stream, unsigned number,
                            uint64_t time) {
    if (time < stream->end)
        fail(EXIT_ERROR,
             "%s: the timebase runs backwards at cycle %" PRIu64 ", which CTF cannot hold",
             job->input, stream->end);
    if (stream->at + MAX_EVENT_BYTES > stream->packet + sizeof stream->packet)
        put_packet(stream);
    if (stream->at == stream->packet)
        stream->begin = time;
    stream->end = time;
    return store(store(stream->at, number, 2), time, 8);
}

static void put_event(void *context, const struct sonde_decode_event *e,
                      const struct sonde_message *message) {
    struct export *x = context;
    struct stream *stream = &x->stream[EVENT_STREAM];
    x->seen[e->event_class][e->id] = true;
    uint8_t *at = begin_event(x->job, stream, (unsigned)e->event_class << 8 | e->id, e->time);
    const uint8_t fields[] = {e->source, e->channel, e->event_class, e->id, e->words};
    memcpy(at, fields, sizeof fields);
    at += sizeof fields;
    for (unsigned i = 0; i < e->words; i++)
        at = store(at, e->payload[i], 4);
    if (x->job->firmware) {
        struct phrase text;
        if (message)
            text = message_phrase(x->job, message, NULL);
        at = store_text(at, message || word_phrase(x->job, e, 0, &text) ? text.text : "");
    }
    stream->at = at;
}

static uint8_t *begin_row(struct export *x, unsigned number,
                          const struct sonde_decode_record *record) {
    uint8_t *at = begin_event(x->job, &x->stream[COUNTER_STREAM], number, record->time);
    return store(store(store(at, record->fifo, 1), record->sample, 1), record->tag, 2);
}

static void put_record(void *context, const struct sonde_decode_record *record,
                       const struct sonde_counts *counts) {
    struct export *x = context;
    struct stream *stream = &x->stream[COUNTER_STREAM];
    if (!selection_has_time(&x->selection, record->time))
        return;
    for (unsigned i = 0; i < record->count; i++) {
        unsigned c = record->first + i;
        const struct sonde_counts_interval *interval = &sonde_counts_intervals(counts)[c];
        const struct sonde_counts_total *total = &sonde_counts_totals(counts)[c];
        const char *name = sonde_names_get(x->job->names, SONDE_NAMES_COUNTER, c);
        uint8_t *at = store(begin_row(x, COUNTER_EVENT, record), c, 2);
        at = store(store_text(at, name ? name : ""), record->values[i], 8);
        at = store(at, interval->count, 8);
        at = store(at, interval->trust == SONDE_UNKNOWN ? 0 : interval->cycles, 8);
        at = store(at, interval->trust, 1);
        stream->at = store(store(at, total->count, 8), total->trust, 1);
    }
    const struct sonde_names_ratio *ratio;
    for (unsigned i = 0; (ratio = sonde_names_ratio(x->job->names, i)); i++) {
        struct sonde_counts_ratio now = sonde_counts_interval_ratio(counts, i);
        if (now.trust == SONDE_UNKNOWN)
            continue;
        uint64_t bits;
        memcpy(&bits, &now.value, sizeof bits);
        uint8_t *at = store_text(begin_row(x, RATIO_EVENT, record), ratio->name);
        stream->at = store(store(store(at, bits, 8), now.cycles, 8), now.trust, 1);
    }
}

// A reader places a loss between the ends of two packets, and shows no count in a first packet.
// Trace Compass also skips a packet that holds no event.
static void put_loss(void *context, unsigned lane, const struct sonde_gap *loss) {
    struct export *x = context;
    struct stream *stream = &x->stream[lane];
    for (unsigned edge = LOSS_BEGIN; edge <= LOSS_END; edge++) {
        uint8_t *at =
            begin_event(x->job, stream, edge, edge == LOSS_END ? loss->last : loss->first);
        at = store_text(at, loss_name(x->job, loss).text);
        stream->at = store(store(at, loss->events.value, 8), loss->events.trust, 1);
        stream->begin = loss->first;
        stream->discarded += edge == LOSS_END ? loss->events.value : 0;
        put_packet(stream);
    }
}

static void put_triggers(struct export *x) {
    const struct sonde_losses_found *found = losses_of(x->job);
    struct stream *stream = &x->stream[TRIGGER_STREAM];
    for (size_t i = 0; i < found->triggers; i++)
        stream->at = store_text(begin_event(x->job, stream, TRIGGER, found->trigger[i].time),
                                trigger_causes(found->trigger[i].causes).text);
}

// A field whose values have names is an enumeration.
static void put_field(struct output *out, const struct job *job, enum sonde_names_kind kind,
                      const char *field) {
    bool named = false;
    for (unsigned i = 0; i < 256; i++) {
        const char *name = sonde_names_get(job->names, kind, i);
        if (!name)
            continue;
        put_text(out, named ? ", " : "    enum : uint8_t { ");
        put_quoted(out, name);
        put_number(out, " = ", i);
        named = true;
    }
    put_format(out, "%s %s;\n", named ? " }" : "    uint8_t", field);
}

static void put_metadata(const struct job *job, uint64_t rate, bool seen[][256]) {
    struct output *out = result_member("metadata");
    put_format(out, layout, rate);
    put_format(out, own_events, COUNTER_EVENT, RATIO_EVENT, LOSS_BEGIN, LOSS_END, TRIGGER);
    put_text(out, "struct sonde_event {\n");
    put_field(out, job, SONDE_NAMES_SOURCE, "source");
    put_field(out, job, SONDE_NAMES_CHANNEL, "channel");
    put_field(out, job, SONDE_NAMES_CLASS, "class");
    put_text(out, "    uint8_t id;\n    uint8_t words;\n    word_t payload[words];\n");
    put_text(out, job->firmware ? "    string text;\n};\n\n" : "};\n\n");
    for (unsigned number = 0; number < SONDE_CAPTURE_MAX_CLASSES * 256; number++) {
        uint8_t event_class = (uint8_t)(number >> 8), id = (uint8_t)number;
        if (!seen[event_class][id])
            continue;
        struct sonde_names_event known = sonde_names_event(job->names, event_class, id);
        const char *edge = known.role == SONDE_NAMES_BEGIN ? ":begin" : ":end";
        put_text(out, "event { name = ");
        put_quoted(out, label("%s:%s%s", name_of(job, SONDE_NAMES_CLASS, event_class).text,
                              event_name(job, event_class, id).text, known.number == id ? "" : edge)
                            .text);
        put_format(out, "; id = %u; fields := struct sonde_event; };\n", number);
    }
    output_close(out);
}

void run_ctf(const struct job *job) {
    struct export *x = allocate(1, sizeof *x);
    x->job = job;
    for (unsigned i = 0; i < STREAMS; i++) {
        x->stream[i].number = i;
        x->stream[i].at = x->stream[i].packet;
    }
    selection_parse(&x->selection, job);
    result_folder(job, job->option[OPTION_CTF], files);
    uint64_t rate = export_rate(job);
    for_each_event(&x->selection, put_event, x);
    put_packet(&x->stream[EVENT_STREAM]); // even if it is empty, since a trace needs a stream
    sonde_counts_close(for_each_record(job, put_record, x));
    for_each_loss(job, put_loss, x);
    put_triggers(x);
    for (struct stream *stream = x->stream; stream < x->stream + STREAMS; stream++) {
        if (stream->at != stream->packet)
            put_packet(stream);
        if (stream->out)
            output_close(stream->out);
    }
    put_metadata(job, rate, x->seen);
    free(x);
    result_commit();
}
