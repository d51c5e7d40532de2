#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "text.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool too_large(const char *name, size_t limit, struct sonde_decode_error *error) {
    return sondelib_fail(error, "%s: larger than the limit of %zu MiB", name, limit >> 20);
}

bool sondelib_read_text_file(const char *path, size_t limit, char **bytes, size_t *size,
                             struct sonde_decode_error *error) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return sondelib_fail(error, "%s: %s", path, strerror(errno));
    struct stat status;
    bool fits = fstat(fileno(file), &status) != 0 || (uint64_t)status.st_size <= limit;
    size_t capacity = 0;
    int failure = 0;
    *bytes = NULL;
    *size = 0;
    while (fits && !failure && !feof(file)) {
        if (*size == capacity)
            *bytes = sondelib_grow(*bytes, &capacity, 1);
        if (*size == capacity) {
            failure = ENOMEM;
            break;
        }
        *size += fread(*bytes + *size, 1, min64(capacity, limit + 1) - *size, file);
        failure = ferror(file) ? errno : 0;
        fits = *size <= limit;
    }
    if (file != stdin)
        fclose(file);
    if (fits && !failure)
        return true;
    free(*bytes);
    *bytes = NULL;
    return failure ? sondelib_fail(error, "%s: %s", path, strerror(failure))
                   : too_large(path, limit, error);
}

static const char *encoding_of(const uint8_t *p, size_t size) {
    if (size >= 2 && ((p[0] == 0xFF && p[1] == 0xFE) || (p[0] && !p[1])))
        return "UTF-16LE";
    if (size >= 2 && ((p[0] == 0xFE && p[1] == 0xFF) || (!p[0] && p[1])))
        return "UTF-16BE";
    return "UTF-8";
}

// `text` has room for three bytes for each one. A byte that is no UTF-8 is taken as Windows-1252.
// Returns the end of the text, or NULL with errno set.
static char *to_utf8(const uint8_t *bytes, size_t size, char *text) {
    const char *encoding = encoding_of(bytes, size);
    iconv_t windows = iconv_open("UTF-8", "WINDOWS-1252"), from = iconv_open("UTF-8", encoding);
    bool opened = (intptr_t)from != -1;
    size_t unit = strcmp(encoding, "UTF-8") == 0 ? 1 : 2, room = 3 * size;
    char *in = (char *)bytes;
    while (opened && size && iconv(from, &in, &size, &text, &room) == (size_t)-1) {
        size_t bad = min64(unit, size);
        size -= bad;
        opened = unit == 2 || (intptr_t)windows != -1; // a small Linux system may lack it
        if (unit == 2 || !opened || iconv(windows, &in, &bad, &text, &room) == (size_t)-1) {
            text = stpcpy(text, "\uFFFD");
            in += bad;
        }
    }
    if ((intptr_t)from != -1)
        iconv_close(from);
    if ((intptr_t)windows != -1)
        iconv_close(windows);
    return opened ? text : NULL;
}

// What editors and spreadsheets put in unasked.
static const struct {
    const char *found, *meant;
} tidy[] = {{"\r\n", "\n"},  {"\r", "\n"},   {"\u00A0", " "},
            {"\u202F", " "}, {"\uFEFF", ""}, {"\u200B", ""}};

// The control character at `at`, or -1. glibc lets codes beyond Unicode through, which count too.
static int control_at(const uint8_t *at) {
    if ((*at < ' ' && *at != '\t' && *at != '\n') || *at == 0x7F || *at > 0xF4 ||
        (*at == 0xF4 && at[1] >= 0x90))
        return *at;
    return *at == 0xC2 && at[1] < 0xA0 ? at[1] : -1;
}

static bool tidy_text(const char *name, char *text, char *end, struct sonde_decode_error *error) {
    enum { END_MARK_OF_DOS = 0x1A, RULES = sizeof tidy / sizeof *tidy };
    end -= end > text && end[-1] == END_MARK_OF_DOS;
    *end = '\0';
    char *out = text;
    size_t line = 1;
    for (const char *at = text; at < end;) {
        size_t rule = *at >= ' ' && *at <= '~' ? RULES : 0;
        while (rule < RULES && strncmp(at, tidy[rule].found, strlen(tidy[rule].found)) != 0)
            rule++;
        int control = control_at((const uint8_t *)at);
        if (rule == RULES && control >= 0)
            return sondelib_fail(error,
                                 "%s:%zu: control character 0x%02x: this is not a CSV text file",
                                 name, line, control);
        const char *meant = rule < RULES ? tidy[rule].meant : at;
        at += rule < RULES ? strlen(tidy[rule].found) : 1;
        line += *meant == '\n';
        if (*meant)
            *out++ = *meant;
    }
    *out = '\0';
    return true;
}

char *sondelib_normalize_text(const char *name, const uint8_t *bytes, size_t size, size_t limit,
                              struct sonde_decode_error *error) {
    if (size > limit) {
        too_large(name, limit, error);
        return NULL;
    }
    char *text = malloc(3 * size + 1), *end = text ? to_utf8(bytes, size, text) : NULL;
    if (!end)
        sondelib_fail(error, "%s: %s", name, strerror(errno));
    if (end && tidy_text(name, text, end, error))
        return text;
    free(text);
    return NULL;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool sondelib_same_word(const char *a, const char *b) {
    for (; *a && lower(*a) == lower(*b); a++)
        b++;
    return !*a && !*b;
}
