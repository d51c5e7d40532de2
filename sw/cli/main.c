// The `sonde` command.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "options.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void open_inputs(struct job *job, const char *path) {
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
    job->capture =
        sonde_capture_open_fd(fd, &(struct sonde_capture_progress){NULL, progress_update}, &error);
    if (!job->capture)
        fail(EXIT_ERROR, "%s: %s", job->input, error.message);
    if (!piped)
        close(fd);
    job->header = sonde_capture_header(job->capture);
    job->summary = sonde_capture_summary(job->capture);
}

static void tell_findings(const struct job *job, enum command command) {
    const struct sonde_capture_summary *s = job->summary;
    uint64_t most = command == COMMAND_INFO ? SONDE_CAPTURE_MAX_FINDINGS : 10;
    for (uint64_t i = 0; i < s->findings && i < most; i++) {
        enum sonde_capture_finding_kind kind = s->finding[i].kind;
        bool normal = kind == SONDE_CAPTURE_UNFLUSHED || kind == SONDE_CAPTURE_IN_FLIGHT;
        if (kind != SONDE_CAPTURE_UNFLUSHED || command != COMMAND_COUNTERS)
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
static void tell_losses(const struct job *job, enum command command) {
    const struct sonde_capture_summary *s = job->summary;
    struct label events = {""}, samples = {""};
    if (command == COMMAND_EVENTS || command == COMMAND_EXPORT) {
        add_count(&events, s->report.all.dropped, "dropped");
        add_count(&events, s->report.all.out_of_range, "out of range");
        add_count(&events, s->overwritten, "overwritten");
        add_count(&events, s->lost, "lost");
    }
    if (command == COMMAND_COUNTERS || job->option[OPTION_PERFETTO]) {
        add_count(&samples, s->ticks_missed, "missed");
        add_count(&samples, s->samples_overwritten, "overwritten");
        add_count(&samples, s->samples_lost, "lost");
    }
    if (*events.text)
        warn("%s: note: events not in the capture: %s", job->input, events.text);
    if (*samples.text)
        warn("%s: note: samples not in the capture: %s", job->input, samples.text);
}

static void tell_why_empty(const struct job *job, enum command command) {
    const struct sonde_capture_summary *s = job->summary;
    if (command == COMMAND_EVENTS && !s->stream_bytes)
        warn("%s: note: there is no trace packet of this run; was the trace started, and then "
             "stopped or flushed?",
             job->input);
    else if (command == COMMAND_EVENTS && !s->events && s->report.all.filtered)
        warn("%s: note: %s events were filtered: the trace, or their source, channel or class, was "
             "off",
             job->input, grouped(s->report.all.filtered).text);
    if (command == COMMAND_COUNTERS && !s->copies && !s->samples)
        warn("%s: note: there is no counter record of this run; only a copy or a sample puts "
             "counters in a capture",
             job->input);
}

static enum exit_code read_capture(struct job *job, enum command command, const char *path) {
    static void (*const run[])(const struct job *) = {[COMMAND_INFO] = run_info,
                                                      [COMMAND_EVENTS] = run_events,
                                                      [COMMAND_COUNTERS] = run_counters,
                                                      [COMMAND_EXPORT] = run_perfetto,
                                                      [COMMAND_REPORT] = run_report};
    open_inputs(job, path);
    // Before the output, since a reader such as `head` may end the command early.
    tell_findings(job, command);
    tell_losses(job, command);
    tell_why_empty(job, command);
    progress_begin("decoding");
    (job->option[OPTION_CTF] ? run_ctf : run[command])(job);
    enum exit_code code = job->summary->damaged ? EXIT_DAMAGED : EXIT_OK;
    sonde_capture_close(job->capture);
    sonde_names_free(job->names);
    return code;
}

int main(int argc, char **argv) {
    static struct job job;
    const char *path;
    enum command command = parse_command_line(argc, argv, &job, &path);
    enum exit_code code = EXIT_OK;
    if (command == COMMAND_SIZE)
        run_size(&job, path);
    else
        code = read_capture(&job, command, path);
    progress_clear();
    return (int)code;
}
