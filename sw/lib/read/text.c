#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "text.h"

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

enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG };

struct decoder {
    const uint8_t *at, *end;
    enum encoding encoding;
};

static uint32_t utf16_unit(struct decoder *d) {
    if (d->end - d->at < 2) {
        d->at = d->end;
        return 0xFFFD;
    }
    const uint8_t *p = d->at;
    d->at += 2;
    return d->encoding == UTF16_BIG ? p[0] << 8 | p[1] : p[1] << 8 | p[0];
}

static uint32_t utf16_character(struct decoder *d) {
    uint32_t unit = utf16_unit(d);
    if (unit < 0xD800 || unit > 0xDFFF)
        return unit;
    struct decoder ahead = *d;
    uint32_t low = utf16_unit(&ahead);
    if (unit > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
        return 0xFFFD;
    *d = ahead;
    return 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF);
}

// A byte that begins no valid UTF-8 sequence is taken as Windows-1252.
static uint32_t utf8_character(struct decoder *d) {
    static const uint16_t windows[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    static const uint32_t smallest[4] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = *d->at++;
    if (lead < 0x80)
        return lead;
    int more = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t c = lead & 0x3FU >> more;
    bool valid = more && lead < 0xF8 && d->end - d->at >= more;
    for (int i = 0; valid && i < more; i++) {
        valid = (d->at[i] & 0xC0) == 0x80;
        c = c << 6 | (d->at[i] & 0x3F);
    }
    if (!valid || c < smallest[more] || c > 0x10FFFF || (c >= 0xD800 && c <= 0xDFFF))
        return lead < 0xA0 ? windows[lead - 0x80] : lead;
    d->at += more;
    return c;
}

static char *put_utf8(char *out, uint32_t c) {
    int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    *out++ = (char)(more ? 0xFF80U >> more | c >> 6 * more : c);
    while (more--)
        *out++ = (char)(0x80 | (c >> 6 * more & 0x3F));
    return out;
}

static enum encoding guess_encoding(const uint8_t *p, size_t size) {
    if (size >= 2 && ((p[0] == 0xFF && p[1] == 0xFE) || (p[0] && !p[1])))
        return UTF16_LITTLE;
    if (size >= 2 && ((p[0] == 0xFE && p[1] == 0xFF) || (!p[0] && p[1])))
        return UTF16_BIG;
    return UTF8;
}

char *sondelib_normalize_text(const char *name, const uint8_t *bytes, size_t size, size_t limit,
                              struct sonde_decode_error *error) {
    if (size > limit) {
        too_large(name, limit, error);
        return NULL;
    }
    char *text = malloc(3 * size + 1), *out = text;
    if (!text) {
        sondelib_fail(error, "%s: %s", name, strerror(ENOMEM));
        return NULL;
    }
    struct decoder d = {bytes, size ? bytes + size : bytes, guess_encoding(bytes, size)};
    size_t line = 1;
    for (uint32_t c, previous = 0; d.at != d.end; previous = c) {
        c = d.encoding == UTF8 ? utf8_character(&d) : utf16_character(&d);
        if (c == '\r' || (c == '\n' && previous != '\r')) {
            *out++ = '\n';
            line++;
        } else if (c == 0xA0 || c == 0x202F) {
            *out++ = ' ';
        } else if (c == '\n' || c == 0xFEFF || c == 0x200B || (c == 0x1A && d.at == d.end)) {
            continue; // a byte-order mark, a zero-width space, or the end mark of DOS
        } else if ((c < ' ' && c != '\t') || (c >= 0x7F && c < 0xA0)) {
            sondelib_fail(error, "%s:%zu: control character 0x%02x: this is not a CSV text file",
                          name, line, (unsigned)c);
            free(text);
            return NULL;
        } else {
            out = put_utf8(out, c);
        }
    }
    *out = '\0';
    return text;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool sondelib_same_word(const char *a, const char *b) {
    for (; *a && lower(*a) == lower(*b); a++)
        b++;
    return !*a && !*b;
}
