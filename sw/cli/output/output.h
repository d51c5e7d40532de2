// Buffered output, and results that appear whole or not at all. A failure ends the command.
#ifndef SONDE_OUTPUT_H
#define SONDE_OUTPUT_H

#include "cli.h"

struct output {
    int fd;
    const char *name;
    char *at;
    char buffer[65536];
};

struct output *output_open(int fd, const char *name);
struct output *output_stdout(void);
void output_flush(struct output *out);
void output_close(struct output *out);

// Makes room for `bytes`, at most half the buffer. Write there, then move `at`.
static inline char *output_room(struct output *out, size_t bytes) {
    if ((size_t)(out->buffer + sizeof out->buffer - out->at) < bytes)
        output_flush(out);
    return out->at;
}

void put_bytes(struct output *out, const void *bytes, size_t count);
void put_text(struct output *out, const char *text);
void put_number(struct output *out, const char *before, uint64_t number);
// For at most 4 KiB.
__attribute__((format(printf, 2, 3))) void put_format(struct output *out, const char *format, ...);
void put_padded(struct output *out, const char *text, size_t width);
size_t text_width(const char *text);

// Users' text, as a value of each format. C strings serve both JSON and CTF metadata.
void put_quoted(struct output *out, const char *text);
void put_csv(struct output *out, const char *text);
void put_html(struct output *out, const char *text);

// result.c. One result is built under a temporary name, which is removed on any exit or fatal
// signal, and moved into place by `result_commit`. The path "-" is standard output.
struct output *result_file(const struct job *job, const char *path);
// `members` lists every name that such a folder can hold, and ends with NULL.
void result_folder(const struct job *job, const char *path, const char *const *members);
struct output *result_member(const char *name);
void result_commit(void);
// A signal handler may call it.
void result_discard(void);

// exhaustion.c. From here on, a crash for lack of memory is an error like any other.
void catch_exhaustion(void);

#endif
