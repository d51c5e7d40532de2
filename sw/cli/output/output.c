#define _POSIX_C_SOURCE 200809L
#include "output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct output *output_open(int fd, const char *name) {
    struct output *out = allocate(1, sizeof *out);
    out->fd = fd;
    out->name = name;
    out->at = out->buffer;
    return out;
}

struct output *output_stdout(void) {
    return output_open(STDOUT_FILENO, "standard output");
}

void output_flush(struct output *out) {
    if (out->fd == STDOUT_FILENO && isatty(out->fd))
        progress_begin(NULL);
    for (const char *from = out->buffer; from < out->at;) {
        ssize_t put = write(out->fd, from, (size_t)(out->at - from));
        if (put >= 0)
            from += put;
        else if (errno != EINTR)
            fail(EXIT_ERROR, "%s: %s", out->name, strerror(errno));
    }
    out->at = out->buffer;
}

void output_close(struct output *out) {
    output_flush(out);
    if (out->fd != STDOUT_FILENO && close(out->fd) != 0)
        fail(EXIT_ERROR, "%s: %s", out->name, strerror(errno));
    free(out);
}

void put_bytes(struct output *out, const void *bytes, size_t count) {
    for (const char *from = bytes; count;) {
        size_t part = count < sizeof out->buffer / 2 ? count : sizeof out->buffer / 2;
        memcpy(output_room(out, part), from, part);
        out->at += part;
        from += part;
        count -= part;
    }
}

void put_text(struct output *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

void put_number(struct output *out, const char *before, uint64_t number) {
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    put_text(out, before);
    put_bytes(out, first, (size_t)(digits + sizeof digits - first));
}

void put_format(struct output *out, const char *format, ...) {
    enum { MOST = 4096 };
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(output_room(out, MOST), MOST, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= MOST)
        fail(EXIT_ERROR, "%s: a line is too long", out->name);
    out->at += length;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

void put_padded(struct output *out, const char *text, size_t width) {
    put_text(out, text);
    for (size_t used = text_width(text); used < width; used++)
        put_bytes(out, " ", 1);
}

static void put_escaped(struct output *out, const char *text, const char *special,
                        const char *const *escapes) {
    for (;;) {
        size_t plain = strcspn(text, special);
        put_bytes(out, text, plain);
        if (!text[plain])
            return;
        put_text(out, escapes[strchr(special, text[plain]) - special]);
        text += plain + 1;
    }
}

// A tab is the only control character that a name can hold.
void put_quoted(struct output *out, const char *text) {
    put_text(out, "\"");
    put_escaped(out, text, "\"\\\t", (const char *const[]){"\\\"", "\\\\", "\\t"});
    put_text(out, "\"");
}

void put_csv(struct output *out, const char *text) {
    // A spreadsheet would run these as formulas, quoted or not.
    bool formula = *text && strchr("=+-@", *text);
    bool quoted = formula || strpbrk(text, ",;\"\t");
    put_text(out, formula ? "\"'" : quoted ? "\"" : "");
    put_escaped(out, text, "\"", (const char *const[]){"\"\""});
    put_text(out, quoted ? "\"" : "");
}

void put_html(struct output *out, const char *text) {
    put_escaped(out, text, "&<>\"", (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}
