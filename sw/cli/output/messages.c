// Warnings, errors and the progress line.
#define _POSIX_C_SOURCE 200809L
#include "cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static struct {
    const char *work; // NULL if no line is wanted
    double due;
    bool shown;
} progress;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void progress_begin(const char *work) {
    progress_clear();
    progress.work = isatty(STDERR_FILENO) ? work : NULL;
    if (progress.due == 0)
        progress.due = now() + 0.25;
}

bool progress_is_wanted(void) {
    return progress.work;
}

bool progress_is_due(void) {
    return progress.work && now() >= progress.due;
}

void progress_show(const char *text) {
    fprintf(stderr, "\rsonde: %s\033[K", text);
    progress.due = now() + 0.1;
    progress.shown = true;
}

void progress_update(void *unused, double done) {
    (void)unused;
    if (progress_is_due())
        progress_show(label("%s %3.0f%%", progress.work, 100 * done).text);
}

void progress_clear(void) {
    if (progress.shown)
        fputs("\r\033[K", stderr);
    progress.shown = false;
}

static void say(const char *format, va_list arguments) {
    progress_clear();
    fputs("sonde: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fail(enum exit_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit((int)code);
}

void need_memory(bool had_enough) {
    if (!had_enough)
        fail(EXIT_ERROR, "out of memory");
}

void *checked(void *memory) {
    need_memory(memory);
    return memory;
}

void *allocate(size_t count, size_t bytes) {
    return checked(calloc(count ? count : 1, bytes));
}

void check_reading(const struct job *job) {
    const char *failure = sonde_capture_failure(job->capture);
    if (failure)
        fail(EXIT_ERROR, "%s: %s", job->input, failure);
}
