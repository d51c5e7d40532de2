#include "listing_line.h"

#include <string.h>

// Simulators print x and z for memory that was never written.
static int digit_value(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : c == 'x' || c == 'z' ? 0 : -1;
}

static const char *after_blanks(const char *at) {
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

struct number {
    const char *digits, *end;
    size_t length;
    bool prefixed;
};

static struct number number_at(const char *at) {
    bool prefixed = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    struct number number = {.digits = prefixed ? at + 2 : at, .prefixed = prefixed};
    for (number.end = number.digits; digit_value(*number.end) >= 0; number.end++)
        number.length++;
    return number;
}

static uint64_t value_of(struct number number) {
    uint64_t value = 0;
    for (const char *at = number.digits; at < number.end; at++)
        value = value << 4 | (unsigned)digit_value(*at);
    return value;
}

static bool is_value(struct number number) {
    return number.length && number.length % 2 == 0 && strchr(" \t", *number.end);
}

static void append(struct listing_line *line, struct number number) {
    for (const char *at = number.digits; at < number.end; at += 2)
        line->data[line->bytes++] = (uint8_t)(16 * digit_value(at[0]) + digit_value(at[1]));
}

// Reads the bytes of a record, and gives their sum, or -1.
static int read_record(const char *text, struct listing_line *line) {
    struct number number = number_at(text);
    if (!is_value(number) || *after_blanks(number.end))
        return -1;
    append(line, number);
    unsigned sum = 0;
    for (size_t i = 0; i < line->bytes; i++)
        sum += line->data[i];
    return (int)(sum % 256);
}

static uint64_t big_endian(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    while (count--)
        value = value << 8 | *bytes++;
    return value;
}

// Leaves the data that lies between `head` bytes and the checksum.
static void keep_record(struct listing_line *line, size_t address_bytes, size_t head) {
    line->kind = LINE_CHECKED;
    line->address = big_endian(line->data + 1, address_bytes);
    line->bytes -= head + 1;
    memmove(line->data, line->data + head, line->bytes);
}

static void parse_intel_hex(const char *text, struct listing_line *line) {
    enum { HEAD = 4, DATA = 0, SEGMENT = 2, LINEAR = 4 };
    if (read_record(text, line) != 0 || line->bytes != line->data[0] + (size_t)HEAD + 1)
        return;
    unsigned type = line->data[3];
    if (type == DATA) {
        keep_record(line, 2, HEAD);
    } else if ((type == SEGMENT || type == LINEAR) && line->data[0] == 2) {
        line->kind = LINE_UPPER;
        line->address = big_endian(line->data + HEAD, 2) << (type == LINEAR ? 16 : 4);
    }
}

static void parse_s_record(const char *text, size_t address_bytes, struct listing_line *line) {
    if (read_record(text, line) == 0xFF && line->bytes == line->data[0] + (size_t)1 &&
        line->bytes >= address_bytes + 2)
        keep_record(line, address_bytes, address_bytes + 1);
}

// Values of one width, of which the last may be short. Returns what follows them.
static const char *read_values(const char *at, struct listing_line *line) {
    line->width = number_at(after_blanks(at)).length / 2;
    for (;;) {
        const char *next = after_blanks(at);
        struct number number = number_at(next);
        // The column of characters stands apart, has one for each byte, and may look like digits.
        bool characters = next - at > 1 && strlen(next) <= line->bytes;
        if (characters || !is_value(number) || number.length > 2 * line->width)
            return next;
        append(line, number);
        at = number.end;
        if (number.length < 2 * line->width)
            return after_blanks(at);
    }
}

// An address ends with a colon, after GDB's <symbol>, or has another length than the values.
static const char *after_address(struct number first) {
    if (first.length > 16 || first.length < (first.prefixed ? 1 : 4))
        return NULL;
    const char *next = after_blanks(first.end);
    const char *symbol_end = *next == '<' ? strstr(next, ">:") : NULL;
    if (symbol_end)
        return symbol_end + 2;
    if (*next == ':')
        return next + 1;
    struct number second = number_at(next);
    return next > first.end && is_value(second) && second.length != first.length ? next : NULL;
}

static void parse_values(const char *text, struct listing_line *line) {
    struct number first = number_at(text);
    const char *values = after_address(first);
    const char *rest = read_values(values ? values : text, line);
    line->address = value_of(first);
    if (line->bytes && values)
        line->kind = LINE_ADDRESSED;
    else if (line->bytes && (!*rest || strncmp(rest, "//", 2) == 0))
        line->kind = LINE_BARE;
}

void sondelib_parse_line(const char *text, struct listing_line *line) {
    line->kind = LINE_OTHER;
    line->bytes = 0;
    text = after_blanks(text);
    if (*text == '[' && strchr(text, ']')) // the time stamp of a terminal's log
        text = after_blanks(strchr(text, ']') + 1);
    if (*text == ':') {
        parse_intel_hex(text + 1, line);
    } else if (*text == 'S' && text[1] >= '1' && text[1] <= '3') {
        parse_s_record(text + 2, (size_t)(text[1] - '0') + 1, line);
    } else if (*text == '@' && number_at(text + 1).length) {
        line->kind = LINE_WORD_INDEX;
        line->address = value_of(number_at(text + 1));
    } else if (*text == '*' && !*after_blanks(text + 1)) {
        line->kind = LINE_REPEAT;
    } else {
        parse_values(text, line);
    }
}
