#include "wording.h"
#include "sonde_regs.h"

#include <inttypes.h>
#include <string.h>

struct label figure_label(struct sonde_figure figure, const char *unknown) {
    return figure.trust == SONDE_UNKNOWN ? label("%s", unknown) : grouped(figure.value);
}

const char *partial_mark(enum sonde_trust trust) {
    return trust == SONDE_PARTIAL ? " (partial)" : "";
}

struct label span_name(const struct job *job, const struct sonde_span *span) {
    if (span->lane.interrupts)
        return label("interrupt %" PRIu32, span->word);
    return event_name(job, span->lane.event_class, span->id);
}

struct label marked_span_name(const struct job *job, const struct sonde_span *span,
                              enum sonde_span_status status) {
    static const char *const marks[SONDE_SPAN_STATUSES] = {[SONDE_SPAN_WHOLE] = "",
                                                           [SONDE_SPAN_CLIPPED] = "",
                                                           [SONDE_SPAN_GAP] = " (across a gap)",
                                                           [SONDE_SPAN_NO_END] = " (no end)",
                                                           [SONDE_SPAN_NO_BEGIN] = " (no begin)"};
    return label("%s%s", span_name(job, span).text, marks[status]);
}

struct label task_name(const struct job *job, uint32_t task) {
    char object[SONDE_FIRMWARE_MAX_TEXT];
    const char *name = sonde_names_task(job->names, task);
    if (name || sonde_firmware_object(job->firmware, SONDE_FIRMWARE_EVERY_CORE, task, object))
        return label("%s", name ? name : object);
    return task < 0x10000 ? label("%" PRIu32, task) : label("0x%" PRIx32, task);
}

struct label share_name(const struct job *job, const struct sonde_share *share) {
    return share->has_task ? label("task %s", task_name(job, share->task).text) : label("no task");
}

struct label durations_note(const struct sonde_durations_row *row) {
    if (row->count.trust == SONDE_EXACT)
        return (struct label){""};
    struct label list = {""};
    for (enum sonde_span_status s = SONDE_SPAN_CLIPPED; s < SONDE_SPAN_STATUSES; s++)
        if (row->spans[s])
            list = label("%s%s%s %s", list.text, *list.text ? ", " : "",
                         grouped(row->spans[s]).text, sonde_span_status_name(s));
    return label("partial: %s", *list.text ? list.text : "a loss may hide more");
}

struct label loss_name(const struct job *job, const struct sonde_gap *loss) {
    if (loss->kind == SONDE_GAP_DROPPED)
        return label("dropped by %s", name_of(job, SONDE_NAMES_SOURCE, loss->source).text);
    return label("%s", sonde_gap_name(loss->kind));
}

struct label loss_label(const struct job *job, const struct sonde_gap *loss) {
    if (loss->kind == SONDE_GAP_STOPPED)
        return label("the trace was stopped");
    if (loss->kind == SONDE_GAP_OUT_OF_RANGE)
        return label("some events were out of range");
    if (loss->kind == SONDE_GAP_UNREPORTED)
        return label("losses are unknown");
    return label("%s event%s %s", grouped(loss->events.value).text,
                 loss->events.value == 1 ? "" : "s", loss_name(job, loss).text);
}

struct label counter_label(const struct job *job, unsigned counter) {
#define MODE_NAME(name, number, text) [number] = (text),
    static const char *const modes[8] = {SONDE_FOR_EACH_COUNTER_MODE(MODE_NAME)};
    const struct sonde_capture_counter *setting = &job->header->counter[counter];
    struct label name = name_of(job, SONDE_NAMES_COUNTER, counter);
    if (sonde_names_get(job->names, SONDE_NAMES_COUNTER, counter) || !setting->known)
        return name;
    const char *mode = modes[setting->mode];
    return label("%s (line %u, %s)", name.text, setting->line, mode ? mode : "off");
}

bool counter_is_in_use(const struct job *job, unsigned counter, uint64_t count) {
    return count || job->header->counter[counter].mode ||
           sonde_names_get(job->names, SONDE_NAMES_COUNTER, counter);
}

void list_fates(const struct job *job, struct fate fates[FATES]) {
    struct sonde_fates all = sonde_losses_fates(job->summary);
    bool gives_way = job->header->recorder && job->header->format_version >= 2;
    const struct fate list[FATES] = {
        {"decoded", "in this capture", all.decoded},
        {"dropped",
         gives_way ? "a queue was full, or they gave way to newer ones"
                   : "the source's queue was full",
         all.dropped},
        {"filtered", "the source, channel or class was off", all.filtered},
        {"out of range", "beyond the parameters", all.out_of_range},
        {"overwritten",
         job->summary->lapped ? "the recorder overtook the dump"
                              : "older than the oldest data here",
         all.overwritten},
        {"lost", "bus errors, an abort, or damage to the file", all.lost}};
    memcpy(fates, list, sizeof list);
}

double mean_fill(const struct job *job, enum sonde_capture_reason reason) {
    // A packet takes its words and its checksum.
    double packets = (double)job->summary->packets[reason];
    double room = packets * job->header->parameters.trace_buffer_bytes;
    return room > 0 ? 4 * ((double)job->summary->packet_words[reason] + packets) / room : 0;
}
