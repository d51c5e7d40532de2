// `sonde info`
#include "analysis.h"
#include "output.h"
#include "sonde_format.h"
#include "sonde_regs.h"
#include "wording.h"

#include <inttypes.h>

static void row(struct output *out, const char *name, struct label value) {
    put_format(out, "  %-22s%s\n", name, value.text);
}

static void print_notes(struct output *out, const struct sonde_capture *capture) {
    const struct sonde_capture_note *note;
    for (size_t n = 0; (note = sonde_capture_note_at(capture, n)); n++) {
        if (note->kind == SONDE_CAPTURE_NOTE_NAMES)
            row(out, "own names", label("%s bytes", grouped(note->bytes).text));
        if (note->kind != SONDE_CAPTURE_NOTE_BUILD_ID)
            continue;
        bool any_core = note->index == SONDE_CAPTURE_ANY_CORE;
        put_format(out, "  %-22s",
                   any_core ? "build id" : label("build id, core %u", note->index).text);
        for (size_t i = 0; i < note->bytes; i++)
            put_format(out, "%02x", note->data[i]);
        put_text(out, "\n");
    }
}

static void print_capture(struct output *out, const struct job *job) {
    const struct sonde_capture_header *h = job->header;
    struct sonde_period span = sonde_losses_period(job->summary);
    put_text(out, "Capture\n");
    row(out, "format", label("%u, %s", h->format_version, h->chunked ? "chunks" : "memory dump"));
    row(out, "hardware version",
        label("%" PRIu32 ".%" PRIu32, h->hardware_version >> 16, h->hardware_version & 0xFFFF));
    row(out, "run id", label("0x%08" PRIx32, h->run_id));
    row(out, "region",
        label("%s bytes at 0x%" PRIx64, grouped(h->region_bytes).text, h->region_address));
    row(out, "clock rate",
        h->rate_hz ? label("%s Hz", grouped(h->rate_hz).text) : label("unknown"));
    row(out, "time span",
        label("%s, from cycle %s to %s", duration(job, span.last - span.first).text,
              grouped(span.first).text, grouped(span.last).text));
    print_notes(out, job->capture);
}

static void print_configuration(struct output *out, const struct sonde_capture_parameters *p) {
    const struct {
        const char *name;
        unsigned value;
    } list[] = {{"COUNTERS", p->counters},
                {"EVENTS_PER_COUNTER", p->events_per_counter},
                {"INC_WIDTH", p->inc_width},
                {"INJECTION_FIFOS", p->injection_fifos},
                {"TRACE_SOURCES", p->trace_sources},
                {"TRACE_CHANNELS", p->trace_channels},
                {"TRACE_CLASSES", p->trace_classes},
                {"TRACE_PAYLOAD_WORDS", p->trace_payload_words},
                {"TRACE_QUEUE_DEPTH", p->trace_queue_depth},
                {"TRACE_BUFFERS", p->trace_buffers},
                {"TRACE_BUFFER_BYTES", p->trace_buffer_bytes},
                {"AXI_DATA_WIDTH", p->axi_data_width},
                {"AXI_ADDR_WIDTH", p->axi_addr_width},
                {"AXI_ID_WIDTH", p->axi_id_width},
                {"AXI_MAX_BURST", p->axi_max_burst},
                {"AXI_MAX_OUTSTANDING", p->axi_max_outstanding},
                {"EXTERNAL_TIME", p->external_time}};
    const size_t count = sizeof list / sizeof *list;
    put_text(out, "\nConfiguration\n");
    for (size_t i = 0; i < count; i++) {
        bool last = i % 3 == 2 || i + 1 == count;
        put_format(out, last ? "  %s\n" : "  %-24s",
                   label("%s=%u", list[i].name, list[i].value).text);
    }
}

// Format 1 does not hold FEATURES. A build of major version 1 lacks nothing, whatever that says.
static void print_features(struct output *out, const struct sonde_capture_header *h) {
    if (!(h->features & SONDE_FEATURES_FORMAT_2_MASK))
        return;
    uint32_t absent = h->hardware_version >> SONDE_VERSION_MAJOR_LSB == 1 ? 0 : ~h->features;
    put_format(out, "  TRACE_COMPRESS=%-9d  NO_FORMAT_1=%-12d  NO_RECORDER=%d\n",
               !!(h->features & SONDE_FEATURES_COMPRESS_MASK),
               !!(absent & SONDE_FEATURES_FORMAT_1_MASK),
               !!(absent & SONDE_FEATURES_RECORDER_MASK));
    put_format(out, "  PLAIN_COUNTERS=%-9d  FIXED_WINDOW_PAGES%s\n",
               !!(absent & SONDE_FEATURES_ALL_MODES_MASK),
               absent & SONDE_FEATURES_SET_WINDOW_MASK ? ">0" : "=0");
}

static void print_triggers(struct output *out, const struct sonde_losses_found *found) {
    if (found->all_triggers.value > found->triggers)
        row(out, "earlier triggers", grouped(found->all_triggers.value - found->triggers));
    for (size_t i = 0; i < found->triggers; i++) {
        const struct sonde_trigger *trigger = &found->trigger[i];
        row(out, "trigger",
            label("%s, in cycle %s", trigger_causes(trigger->causes).text,
                  grouped(trigger->time).text));
        if (trigger->unbroken_from)
            row(out, "unbroken before it",
                label("from cycle %s", grouped(trigger->unbroken_from).text));
    }
}

static void print_packets(struct output *out, const struct job *job) {
    const struct sonde_capture_header *h = job->header;
    const struct sonde_capture_summary *s = job->summary;
    put_text(out, "\nTrace\n");
    row(out, "ring",
        label("%s bytes, %s", grouped(SONDE_BLOCK_BYTES * (uint64_t)h->ring_blocks).text,
              h->recorder ? "flight recorder" : "stream"));
    if (h->format_version >= 2)
        row(out, "compression", label("%s", h->compressed ? "on" : "off"));
    row(out, "data", label("%s bytes", grouped(s->stream_bytes).text));
    if (s->events)
        row(out, "bytes an event", label("%.2f", (double)s->stream_bytes / (double)s->events));
    print_triggers(out, losses_of(job));
    row(out, "end", label("%s", s->flushed ? "flushed" : "not flushed"));
    put_format(out, "\n%-22s%14s%12s\n", "Packets", "count", "mean fill");
    for (enum sonde_capture_reason r = SONDE_CAPTURE_FULL; r <= SONDE_CAPTURE_FLUSHED; r++) {
        put_format(out, "  %-20s%14s", sonde_capture_reason_name(r), grouped(s->packets[r]).text);
        put_text(out, s->packets[r] ? label("%11.0f%%\n", 100 * mean_fill(job, r)).text : "\n");
    }
    put_format(out, "  %-20s%14s\n", "report", grouped(s->packets[SONDE_CAPTURE_REPORT]).text);
}

static void print_events(struct output *out, const struct job *job) {
    const struct sonde_capture_summary *s = job->summary;
    struct fate fates[FATES];
    list_fates(job, fates);
    put_text(out, "\nEvents\n");
    for (size_t i = 0; i < FATES; i++)
        put_format(out, "  %-20s%14s  %s%s\n", fates[i].name,
                   figure_label(fates[i].events, "unknown").text, fates[i].meaning,
                   partial_mark(fates[i].events.trust));
    if (!s->packets[SONDE_CAPTURE_REPORT]) {
        put_text(out, "  There is no report, so drops and filtered events are unknown.\n");
        return;
    }
    struct sonde_figure offered = sonde_losses_fates(s).offered;
    put_format(out, "  %-20s%14s  before cycle %s%s\n", "offered",
               figure_label(offered, "unknown").text, grouped(s->report.time).text,
               partial_mark(offered.trust));
    put_format(out, "\n%-22s%14s%14s%14s%14s\n", "Sources", "offered", "dropped", "filtered",
               "out of range");
    for (unsigned i = 0; i < job->header->parameters.trace_sources; i++) {
        const struct sonde_capture_totals *t = &s->report.source[i];
        if (!t->offered)
            continue;
        put_text(out, "  ");
        put_padded(out, name_of(job, SONDE_NAMES_SOURCE, i).text, 20);
        put_format(out, "%14s%14s%14s%14s%s\n", grouped(t->offered).text, grouped(t->dropped).text,
                   grouped(t->filtered).text, grouped(t->out_of_range).text,
                   partial_mark(offered.trust));
    }
}

static void print_losses(struct output *out, const struct job *job) {
    const struct sonde_losses_found *found = losses_of(job);
    if (found->losses)
        put_text(out, "\nGaps\n");
    for (size_t i = 0; i < found->losses; i++) {
        const struct sonde_gap *loss = &found->loss[i];
        put_format(out, "  cycles %s to %s: %s\n", grouped(loss->first).text,
                   grouped(loss->last).text, loss_label(job, loss).text);
    }
}

static void print_records(struct output *out, const struct sonde_capture_summary *s) {
    put_text(out, "\nCounter records\n");
    put_format(out, "  %-20s%14s\n", "copies", grouped(s->copies).text);
    put_format(out, "  %-20s%14s\n", "samples", grouped(s->samples).text);
    put_format(out, "  %-20s%14s\n", "samples overwritten", grouped(s->samples_overwritten).text);
    put_format(out, "  %-20s%14s\n", "samples lost", grouped(s->samples_lost).text);
    put_format(out, "  %-20s%14s\n", "ticks missed", grouped(s->ticks_missed).text);
}

void run_info(const struct job *job) {
    struct output *out = output_stdout();
    print_capture(out, job);
    print_configuration(out, &job->header->parameters);
    print_features(out, job->header);
    if (job->header->ring_blocks || job->summary->stream_bytes) {
        print_packets(out, job);
        print_events(out, job);
    }
    if (job->header->areas)
        print_records(out, job->summary);
    print_losses(out, job);
    output_close(out);
}
