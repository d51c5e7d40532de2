// CSV tables with named columns, as people and spreadsheets save them.
#ifndef SONDE_TABLE_H
#define SONDE_TABLE_H

#include "text.h"

enum { TABLE_MAX_CELLS = 64, TABLE_MAX_COLUMNS = 8 };

struct table_format {
    const char *const *columns; // ends with NULL
    unsigned optional;          // a bit for each column that may be absent
    size_t max_bytes;
};

struct table {
    const struct table_format *format;
    const char *name;
    struct sonde_decode_error *error;
    bool failed;
    char *text, *at;
    char separator;
    size_t line, next_line;
    int column_of[TABLE_MAX_CELLS]; // for each place in a row, or -1
    size_t width;                   // places that every row must have
    char *cell[TABLE_MAX_COLUMNS];  // the present row by column, trimmed; "" if absent
};

// Finds the header. Close the table also after a failure.
bool sondelib_table_open(struct table *table, const struct table_format *format, const char *name,
                         const void *bytes, size_t size, struct sonde_decode_error *error);
// Moves to the next row with content. False at the end, or with `failed` set.
bool sondelib_table_next(struct table *table);
void sondelib_table_close(struct table *table);

// Says "FILE:LINE: ..." and returns false.
__attribute__((format(printf, 2, 3))) bool sondelib_table_fail(struct table *table,
                                                               const char *format, ...);

enum number_status { NUMBER_OK, NUMBER_INVALID, NUMBER_AMBIGUOUS, NUMBER_TOO_LARGE };
enum number_status sondelib_parse_digits(const char *text, size_t length, unsigned base,
                                         uint64_t *value);
// A whole number below `count`, in decimal or with 0x. `limit` may name what sets `count`.
bool sondelib_table_number(struct table *table, unsigned column, uint64_t count, const char *limit,
                           uint64_t *value);

#endif
