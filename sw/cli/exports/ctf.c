// `sonde export --ctf`: CTF 1.8.
//
// All events share one stream, because readers open every stream file at once. Each kind of loss
// has a stream of empty packets that only count discarded events.
#include "filter.h"
#include "output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCES = SONDE_CAPTURE_MAX_SOURCES, LOSS_STREAMS = SOURCES + 2 };
enum { HEADER_BYTES = 52, MAX_EVENT_BYTES = 15 + 4 * SONDE_CAPTURE_MAX_PAYLOAD };

static const char *const files[] = {
    "dropped_0",  "dropped_1",  "dropped_2",  "dropped_3",  "dropped_4",  "dropped_5",
    "dropped_6",  "dropped_7",  "dropped_8",  "dropped_9",  "dropped_10", "dropped_11",
    "dropped_12", "dropped_13", "dropped_14", "dropped_15", "lost",       "overwritten",
    "events",     "metadata",   NULL};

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

struct stream {
    struct output *out;
    unsigned number; // its index in `files`
    uint64_t discarded;
};

static uint8_t *store(uint8_t *at, uint64_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++)
        *at++ = (uint8_t)(value >> 8 * i);
    return at;
}

static void put_packet(struct stream *stream, uint64_t begin, uint64_t end, const uint8_t *events,
                       size_t bytes) {
    uint8_t header[HEADER_BYTES], *at = store(header, 0xC1FC1FC1, 4);
    uint64_t bits = 8 * (HEADER_BYTES + (uint64_t)bytes);
    const uint64_t fields[] = {stream->number, begin, end, bits, bits, stream->discarded};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        at = store(at, fields[i], 8);
    if (!stream->out)
        stream->out = result_member(files[stream->number]);
    put_bytes(stream->out, header, sizeof header);
    put_bytes(stream->out, events, bytes);
}

// A reader places a loss between the ends of two packets, and shows no count in a first packet.
static void put_loss(void *context, const struct loss *loss) {
    struct stream *streams = context;
    struct stream *stream =
        &streams[loss->kind == LOSS_DROPPED ? loss->source : SOURCES + loss->kind - LOSS_LOST];
    put_packet(stream, loss->first, loss->first, NULL, 0);
    stream->discarded += loss->events;
    put_packet(stream, loss->first, loss->last, NULL, 0);
}

static void put_events(struct selection *selection, bool seen[][256]) {
    static uint8_t packet[65536];
    struct stream stream = {.number = LOSS_STREAMS};
    uint8_t *at = packet;
    uint64_t begin = 0, end = 0;
    for (const struct sonde_decode_event *e; (e = selection_next(selection));) {
        if (e->time < end)
            fail(EXIT_ERROR,
                 "%s: the timebase runs backwards at cycle %" PRIu64 ", which CTF cannot hold",
                 selection->job->input, end);
        if (at + MAX_EVENT_BYTES > packet + sizeof packet) {
            put_packet(&stream, begin, end, packet, (size_t)(at - packet));
            at = packet;
        }
        begin = at == packet ? e->time : begin;
        end = e->time;
        seen[e->event_class][e->id] = true;
        at = store(at, (unsigned)e->event_class << 8 | e->id, 2);
        at = store(at, e->time, 8);
        const uint8_t fields[] = {e->source, e->channel, e->event_class, e->id, e->words};
        memcpy(at, fields, sizeof fields);
        at += sizeof fields;
        for (unsigned i = 0; i < e->words; i++)
            at = store(at, e->payload[i], 4);
    }
    put_packet(&stream, begin, end, packet, (size_t)(at - packet));
    output_close(stream.out);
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
    put_text(out, "struct sonde_event {\n");
    put_field(out, job, SONDE_NAMES_SOURCE, "source");
    put_field(out, job, SONDE_NAMES_CHANNEL, "channel");
    put_field(out, job, SONDE_NAMES_CLASS, "class");
    put_text(out, "    uint8_t id;\n    uint8_t words;\n    word_t payload[words];\n};\n\n");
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
    static bool seen[SONDE_CAPTURE_MAX_CLASSES][256];
    struct selection selection;
    selection_open(&selection, job);
    result_folder(job, job->option[OPTION_CTF], files);
    uint64_t rate = export_rate(job);
    put_events(&selection, seen);
    selection_close(&selection);

    struct stream losses[LOSS_STREAMS];
    for (unsigned i = 0; i < LOSS_STREAMS; i++)
        losses[i] = (struct stream){.number = i};
    for_each_loss(job, put_loss, losses);
    for (unsigned i = 0; i < LOSS_STREAMS; i++)
        if (losses[i].out)
            output_close(losses[i].out);
    put_metadata(job, rate, seen);
    result_commit();
}
