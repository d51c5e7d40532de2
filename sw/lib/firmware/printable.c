// An ELF's strings may hold anything, and end up on terminals and in HTML, JSON and CSV.
#include "program.h"

#include <iconv.h>
#include <stdio.h>
#include <string.h>

// The length of the printable character at `text`, or 0.
static size_t printable_bytes(const char *text, size_t bytes) {
    if ((unsigned char)*text < 0x80)
        return *text >= ' ' && *text != 0x7F;
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        return 0;
    wchar_t character = 0;
    char *in = (char *)text, *out = (char *)&character;
    size_t room = sizeof character;
    iconv(decoder, &in, &bytes, &out, &room);
    iconv_close(decoder);
    return character >= 0xA0 && character <= 0x10FFFF ? (size_t)(in - text) : 0;
}

static size_t escape(char to[5], char byte) {
    const char *name = byte == '\n' ? "n" : byte == '\r' ? "r" : byte == '\t' ? "t" : NULL;
    return (size_t)(name ? snprintf(to, 5, "\\%s", name)
                         : snprintf(to, 5, "\\x%02x", (unsigned char)byte));
}

void sondelib_printable(char to[SONDE_FIRMWARE_MAX_TEXT], const char *text, size_t bytes) {
    static const char more[] = "...";
    enum { LONGEST_CHARACTER = 4 };
    size_t used = 0;
    while (bytes && used + LONGEST_CHARACTER + sizeof more <= SONDE_FIRMWARE_MAX_TEXT) {
        size_t length = printable_bytes(text, bytes);
        memcpy(to + used, text, length);
        used += length ? length : escape(to + used, *text);
        text += max64(length, 1);
        bytes -= max64(length, 1);
    }
    snprintf(to + used, sizeof more, "%s", bytes ? more : "");
}
