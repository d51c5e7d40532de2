// The numbers in the cells of a table.
#include "table.h"

#include <inttypes.h>
#include <string.h>

enum number_status sondelib_parse_digits(const char *text, size_t length, unsigned base,
                                         uint64_t *value) {
    bool overflow = false;
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned decimal = (unsigned)(text[i] - '0'), letter = (unsigned)((text[i] | 0x20) - 'a');
        unsigned digit = decimal < 10 ? decimal : letter < 6 ? letter + 10 : base;
        if (digit >= base)
            return NUMBER_INVALID;
        overflow |= *value > (UINT64_MAX - digit) / base;
        *value = *value * base + digit;
    }
    if (!length)
        return NUMBER_INVALID;
    return overflow ? NUMBER_TOO_LARGE : NUMBER_OK;
}

// Reads 12, 12.0, 1.2e1 or 1e+06. It takes neither 12.000, which may be twelve thousand, nor
// 1.2e3, which may have been rounded.
static enum number_status parse_decimal(const char *text, uint64_t *value) {
    static const char digits[] = "0123456789";
    size_t whole = strspn(text, digits);
    enum number_status status = sondelib_parse_digits(text, whole, 10, value);
    if (status != NUMBER_OK || !text[whole])
        return status;
    const char *fraction = text + whole + (text[whole] == '.' || text[whole] == ',');
    size_t places = strspn(fraction, digits);
    const char *rest = fraction + places;
    uint64_t exponent = 0;
    if ((*rest | 0x20) == 'e') {
        rest += 1 + (rest[1] == '+');
        if (sondelib_parse_digits(rest, strlen(rest), 10, &exponent) != NUMBER_OK || exponent > 99)
            return NUMBER_INVALID;
    } else if (*rest || places == 3) {
        return fraction == text + whole ? NUMBER_INVALID : NUMBER_AMBIGUOUS;
    }
    if (places && (places < exponent || strspn(fraction + exponent, "0") < places - exponent))
        return NUMBER_AMBIGUOUS;
    for (size_t i = 0; i < exponent; i++) {
        if (*value >= UINT64_MAX / 10)
            return NUMBER_TOO_LARGE;
        *value = *value * 10 + (places ? (unsigned)(fraction[i] - '0') : 0);
    }
    return NUMBER_OK;
}

bool sondelib_table_number(struct table *table, unsigned column, uint64_t count, const char *limit,
                           uint64_t *value) {
    const char *name = table->format->columns[column], *cell = table->cell[column];
    if (!*cell)
        return sondelib_table_fail(table, "the %s is empty", name);
    const char *digits = cell + (*cell == '+');
    enum number_status status =
        digits[0] == '0' && (digits[1] | 0x20) == 'x'
            ? sondelib_parse_digits(digits + 2, strlen(digits + 2), 16, value)
            : parse_decimal(digits, value);
    if (status == NUMBER_AMBIGUOUS)
        return sondelib_table_fail(table,
                                   "%s \"%.40s\" is ambiguous or no whole number; write "
                                   "all digits, without separators or decimals",
                                   name, cell);
    if (status == NUMBER_INVALID)
        return sondelib_table_fail(table,
                                   "%s \"%.40s\" is not a whole number from 0 up, in "
                                   "decimal or with 0x",
                                   name, cell);
    if (status == NUMBER_OK && *value < count)
        return true;
    if (limit)
        return sondelib_table_fail(table, "%s %.40s is out of range, since %s is %" PRIu64, name,
                                   cell, limit, count);
    return sondelib_table_fail(table, "%s %.40s is out of range: the largest is %" PRIu64, name,
                               cell, count - 1);
}
