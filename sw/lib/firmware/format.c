// printf for a target's format and words. The format is only ever parsed: what reaches snprintf is
// one conversion at a time, put together here from known characters.
#include "program.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Room for more than is shown, so that a cut is seen.
enum { ROOM = SONDE_FIRMWARE_MAX_TEXT + 8 };

struct formatter {
    const struct program *program;
    const char *at;
    const uint32_t *words;
    size_t count, taken;
    size_t used;
    char text[ROOM];
};

static const char flag_characters[] = "-+ #0";
enum { FLAG_LEFT = 1 };

struct conversion {
    unsigned flags; // a bit for each of flag_characters
    int width, precision;
    unsigned bits; // of the argument; 0 without a length modifier
    char letter;
};

static void put(struct formatter *f, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(f->text + f->used, ROOM - f->used, format, arguments);
    va_end(arguments);
    f->used = min64(f->used + (size_t)(length > 0 ? length : 0), ROOM - 1);
}

static uint64_t take(struct formatter *f, unsigned bits) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < bits; shift += 32, f->taken++)
        value |= (uint64_t)(f->taken < f->count ? f->words[f->taken] : 0) << shift;
    return bits < 64 ? value & ((1ULL << bits) - 1) : value;
}

static int64_t with_sign(uint64_t value, unsigned bits) {
    uint64_t sign = 1ULL << (bits - 1);
    return (int64_t)((value ^ sign) - sign);
}

static bool skip(struct formatter *f, const char *text) {
    bool found = strncmp(f->at, text, strlen(text)) == 0;
    f->at += found ? strlen(text) : 0;
    return found;
}

// A width or precision, cut to what can be shown.
static int read_size(struct formatter *f) {
    int64_t size = 0;
    if (skip(f, "*"))
        size = with_sign(take(f, 32), 32);
    else
        for (; *f->at >= '0' && *f->at <= '9'; f->at++)
            size = (int64_t)min64((uint64_t)(10 * size + *f->at - '0'), ROOM);
    return (int)(size > ROOM ? ROOM : size < -ROOM ? -ROOM : size);
}

static unsigned pointer_bits(const struct formatter *f) {
    return f->program->wide ? 64 : 32;
}

static struct conversion read_conversion(struct formatter *f) {
    struct conversion c = {0};
    for (const char *flag; *f->at && (flag = strchr(flag_characters, *f->at)); f->at++)
        c.flags |= 1U << (flag - flag_characters);
    c.width = read_size(f);
    c.precision = skip(f, ".") ? read_size(f) : -1;
    if (skip(f, "hh"))
        c.bits = 8;
    else if (skip(f, "h"))
        c.bits = 16;
    else if (skip(f, "ll") || skip(f, "j"))
        c.bits = 64;
    else if (skip(f, "l") || skip(f, "z") || skip(f, "t"))
        c.bits = pointer_bits(f);
    c.letter = *f->at;
    f->at += c.letter != '\0';
    return c;
}

static void put_number(struct formatter *f, const struct conversion *c, bool real, uint64_t value,
                       unsigned bits) {
    char format[16] = "%", *end = format + 1;
    for (unsigned i = 0; flag_characters[i]; i++)
        if (c->flags >> i & 1)
            *end++ = flag_characters[i];
    snprintf(end, 8, "*.*%s%c", real ? "" : "ll", c->letter);
    double number;
    memcpy(&number, &value, sizeof number);
    if (real)
        put(f, format, c->width, c->precision, number);
    else if (strchr("di", c->letter))
        put(f, format, c->width, c->precision, (long long)with_sign(value, bits));
    else
        put(f, format, c->width, c->precision, (unsigned long long)value);
}

static void put_pointer(struct formatter *f, const struct conversion *c, int width,
                        uint64_t value) {
    const char *text = c->letter == 's' ? sondelib_string_at(f->program, value) : NULL;
    char address[24];
    snprintf(address, sizeof address, "0x%" PRIx64, value);
    if (text)
        put(f, "%*.*s", width, c->precision < 0 ? ROOM : c->precision, text);
    else
        put(f, "%*s", width, address);
}

// False if the conversion is not supported.
static bool convert(struct formatter *f) {
    struct conversion c = read_conversion(f);
    if (!c.letter)
        return false;
    bool integer = strchr("diuoxX", c.letter), real = strchr("fFeEgGaA", c.letter);
    bool pointer = strchr("ps", c.letter) && !c.bits, character = c.letter == 'c' && !c.bits;
    if (!integer && !real && !pointer && !character)
        return false;
    unsigned bits = real ? 64 : pointer ? pointer_bits(f) : c.bits ? c.bits : 32;
    uint64_t value = take(f, bits);
    int width = c.flags & FLAG_LEFT ? -abs(c.width) : c.width;
    if (f->taken > f->count)
        put(f, "?");
    else if (pointer)
        put_pointer(f, &c, width, value);
    else if (character)
        put(f, "%*c", width, (int)(value & 0xFF));
    else
        put_number(f, &c, real, value, bits);
    return true;
}

enum sonde_firmware_fit sondelib_format(const struct program *program, const char *format,
                                        const uint32_t *words, size_t count,
                                        char text[SONDE_FIRMWARE_MAX_TEXT]) {
    struct formatter f = {.program = program, .at = format, .words = words, .count = count};
    bool supported = true;
    while (*f.at && supported) {
        const char *start = f.at;
        if (skip(&f, "%%")) {
            put(&f, "%%");
        } else if (skip(&f, "%")) {
            if (!(supported = convert(&f)))
                put(&f, "%.*s", ROOM, start);
        } else {
            f.at += strcspn(f.at, "%");
            put(&f, "%.*s", (int)min64((size_t)(f.at - start), ROOM), start);
        }
    }
    while (f.used && (f.text[f.used - 1] == '\n' || f.text[f.used - 1] == '\r'))
        f.used--;
    sondelib_printable(text, f.text, f.used);
    return !supported          ? SONDE_FIRMWARE_UNSUPPORTED
           : f.taken > f.count ? SONDE_FIRMWARE_TOO_FEW
           : f.taken < f.count ? SONDE_FIRMWARE_TOO_MANY
                               : SONDE_FIRMWARE_FITS;
}
