#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "recording.h"
#include "open.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void recording_open(struct recording *recording, const struct job *job) {
    const char *path = job->option[OPTION_OUTPUT] ? job->option[OPTION_OUTPUT] : "capture.bin";
    *recording = (struct recording){.path = path, .out = result_file(job, path)};
    if (isatty(recording->out->fd))
        fail(EXIT_USAGE, "%s is a terminal, and no place for a capture", recording->out->name);
    recording->began = link_now();
    progress_begin("recording");
}

bool recording_is_file(const struct recording *recording) {
    struct stat status;
    return recording->out->fd != STDOUT_FILENO && fstat(recording->out->fd, &status) == 0 &&
           S_ISREG(status.st_mode);
}

// Cuts off the part of a piece that had room.
static _Noreturn void give_up(struct recording *recording, size_t stray, int cause) {
    off_t end = lseek(recording->out->fd, 0, SEEK_CUR);
    bool is_whole = !stray || (end >= 0 && ftruncate(recording->out->fd, end - (off_t)stray) == 0);
    struct label kept = label("; it keeps the first %s bytes", grouped(recording->written).text);
    recording->held.size = 0;
    fail(EXIT_ERROR, "%s: %s%s", recording->out->name, strerror(cause),
         is_whole && recording->written && cause != EPIPE ? kept.text : "");
}

void recording_write(struct recording *recording, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t put = write(recording->out->fd, recording->held.data + done, bytes - done);
        if (put < 0 && errno != EINTR)
            give_up(recording, done, errno);
        done += put > 0 ? (size_t)put : 0;
    }
    bytes_remove(&recording->held, 0, bytes);
    recording->written += bytes;
    if (bytes)
        result_commit();
}

void recording_show(const struct recording *recording, const char *doing, const char *remark) {
    if (!progress_is_due())
        return;
    double seconds = link_now() - recording->began, bytes = (double)recording->written;
    progress_show(label("%s: %.0f s, %s, %s/s%s", doing, seconds, size_label(bytes).text,
                        size_label(bytes / seconds).text, remark)
                      .text);
}

enum exit_code recording_finish(struct recording *recording) {
    double seconds = recording->ended - recording->began;
    bool can_be_read = recording_is_file(recording);
    const char *name = recording->out->name;
    output_close(recording->out);
    free(recording->held.data);
    recording->held = (struct bytes){0};
    struct label size = label("%s bytes in %.2f s", grouped(recording->written).text, seconds);
    if (!can_be_read) {
        warn("%s: %s", name, size.text);
        return EXIT_OK;
    }
    struct job reading = {.operand = recording->path};
    open_capture(&reading, NOTE_EVENTS | NOTE_SAMPLES);
    const struct sonde_capture_summary *s = reading.summary;
    warn("%s: %s events and %s counter records, %s", name, grouped(s->events).text,
         grouped(s->copies + s->samples).text, size.text);
    enum exit_code code = s->damaged ? EXIT_DAMAGED : EXIT_OK;
    close_inputs(&reading);
    return code;
}
