#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "open.h"
#include "filter.h"
#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static unsigned capture_number(const struct job *job) {
    const char *text = job->option[OPTION_CAPTURE];
    uint64_t number = 1;
    const char *end = text ? scan_number(text, &number) : "";
    if (!end || *end || number < 1 || number > UINT32_MAX)
        fail(EXIT_USAGE, "--capture: \"%s\" is no number from 1 up", text);
    return (unsigned)number;
}

// Faulty names in a capture cannot be put right any more, so they only get a note.
void take_own_names(struct job *job) {
    const struct sonde_capture_note *note =
        sonde_capture_note(job->capture, SONDE_CAPTURE_NOTE_NAMES, 0);
    struct sonde_decode_error error;
    errno = 0;
    if (!note || (job->names = sonde_names_parse("names", note->data, note->bytes, &error)))
        return;
    need_memory(errno != ENOMEM);
    warn("%s: note: its own names are left out; give --names. %s", job->input, error.message);
}

static void open_inputs(struct job *job) {
    const char *path = job->operand;
    struct sonde_decode_error error;
    const char *names = job->option[OPTION_NAMES];
    if (names && !(job->names = sonde_names_read(names, &error)))
        fail(EXIT_ERROR, "%s", error.message);

    bool piped = strcmp(path, "-") == 0;
    job->input = piped ? "standard input" : path;
    int fd = piped ? STDIN_FILENO : open(path, O_RDONLY);
    if (fd < 0)
        fail(EXIT_ERROR, "%s: %s", path, strerror(errno));
    if (isatty(fd))
        fail(EXIT_USAGE, "%s is a terminal, not a capture", job->input);
    progress_begin("checking");
    job->capture = sonde_capture_open_any(
        fd, capture_number(job), &(struct sonde_capture_progress){NULL, progress_update}, &error);
    if (!job->capture)
        fail(EXIT_ERROR, "%s: %s", job->input, error.message);
    if (!piped)
        close(fd);
    job->header = sonde_capture_header(job->capture);
    job->summary = sonde_capture_summary(job->capture);
    if (!names)
        take_own_names(job);
    if (job->summary->captures > 1 && !job->option[OPTION_CAPTURE])
        warn("%s: note: this is the first of %u captures in the file; --capture N gives another",
             job->input, job->summary->captures);
}

static void tell_findings(const struct job *job, unsigned notes) {
    const struct sonde_capture_summary *s = job->summary;
    uint64_t most = notes & NOTE_ALL_FINDINGS ? SONDE_CAPTURE_MAX_FINDINGS : 10;
    for (uint64_t i = 0; i < s->findings && i < most; i++) {
        enum sonde_capture_finding_kind kind = s->finding[i].kind;
        bool normal = !sonde_capture_finding_is_damage(kind);
        if (kind != SONDE_CAPTURE_UNFLUSHED || notes != NOTE_SAMPLES)
            warn("%s: %s: %s", job->input, normal ? "note" : "warning",
                 finding_label(&s->finding[i]).text);
    }
    if (s->findings > most)
        warn("%s: warning: and %s more such places", job->input, grouped(s->findings - most).text);
}

static void add_count(struct label *list, uint64_t count, const char *what) {
    if (count)
        *list = label("%s%s%s %s", list->text, *list->text ? ", " : "", grouped(count).text, what);
}

// `info` and the report show these in their results.
static void tell_losses(const struct job *job, unsigned notes) {
    const struct sonde_capture_summary *s = job->summary;
    struct label events = {""}, samples = {""};
    if (notes & NOTE_EVENTS) {
        add_count(&events, s->report.all.dropped, "dropped");
        add_count(&events, s->report.all.out_of_range, "out of range");
        add_count(&events, s->overwritten, "overwritten");
        add_count(&events, s->lost, "lost");
    }
    if (notes & NOTE_SAMPLES) {
        add_count(&samples, s->ticks_missed, "missed");
        add_count(&samples, s->samples_overwritten, "overwritten");
        add_count(&samples, s->samples_lost, "lost");
    }
    if (*events.text)
        warn("%s: note: events not in the capture: %s", job->input, events.text);
    if (*samples.text)
        warn("%s: note: samples not in the capture: %s", job->input, samples.text);
}

static void tell_why_empty(const struct job *job, unsigned notes) {
    const struct sonde_capture_summary *s = job->summary;
    if (notes == NOTE_EVENTS && !s->stream_bytes)
        warn("%s: note: there is no trace packet of this run; was the trace started, and then "
             "stopped or flushed?",
             job->input);
    else if (notes == NOTE_EVENTS && !s->events && s->report.all.filtered)
        warn("%s: note: %s events were filtered: the trace, or their source, channel or class, was "
             "off",
             job->input, grouped(s->report.all.filtered).text);
    if (notes == NOTE_SAMPLES && !s->copies && !s->samples)
        warn("%s: note: there is no counter record of this run; only a copy or a sample puts "
             "counters in a capture",
             job->input);
}

void open_capture(struct job *job, unsigned notes) {
    open_inputs(job);
    open_firmware(job);
    // Before the output, since a reader such as `head` may end the command early.
    tell_findings(job, notes);
    tell_losses(job, notes);
    tell_why_empty(job, notes);
    progress_begin("decoding");
}

void close_inputs(struct job *job) {
    sonde_capture_close(job->capture);
    sonde_firmware_close(job->firmware);
    sonde_names_free(job->names);
}
