#include "table.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TITLE_LINES = 100, MAX_HEADER_BYTES = 1024 };

struct row {
    size_t count; // cells, without empty ones beyond TABLE_MAX_CELLS
    bool blank;
    char *cell[TABLE_MAX_CELLS];
};

// Messages quote only the start of a long cell, which may cut a character in two.
static void drop_cut_characters(char *text) {
    char *out = text;
    for (const char *in = text; *in;) {
        unsigned lead = (unsigned char)*in;
        size_t wanted = 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0), found = 1;
        while (found < wanted && (in[found] & 0xC0) == 0x80)
            found++;
        memmove(out, in, found);
        out += found == wanted ? found : 0;
        in += found;
    }
    *out = '\0';
}

bool sondelib_table_fail(struct table *table, const char *format, ...) {
    char cause[sizeof table->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    drop_cut_characters(cause);
    table->failed = true;
    return sondelib_fail(table->error, "%s:%zu: %s", table->name, table->line, cause);
}

static bool is_padding(char c, char separator) {
    return (c == ' ' || c == '\t') && c != separator;
}

// Unquotes and trims a cell in place, and leaves `*at` on what ends it. NULL if a quote stays open.
static char *cut_cell(char **at, char separator, size_t *lines, char **end) {
    char *in = *at;
    while (is_padding(*in, separator))
        in++;
    char *cell = in, *out = in;
    if (*in == '"') {
        for (in++; *in != '"' || *++in == '"'; in++) {
            if (!*in)
                return NULL;
            *lines += *in == '\n';
            *out++ = (char)(*in == '\n' ? ' ' : *in);
        }
    }
    while (*in && *in != separator && *in != '\n')
        *out++ = *in++;
    while (out > cell && is_padding(out[-1], 0))
        out--;
    while (cell < out && is_padding(*cell, 0))
        cell++;
    *at = in;
    *end = out;
    return cell;
}

// Splits one row in place. Returns what is wrong with it, or NULL.
static const char *cut_row(char **at, char separator, size_t *lines, struct row *row) {
    row->count = 0;
    row->blank = true;
    for (char ending = separator; ending == separator;) {
        char *end, *cell = cut_cell(at, separator, lines, &end);
        if (!cell)
            return "a quote is not closed";
        ending = **at;
        *at += ending != '\0';
        *end = '\0';
        row->blank &= !*cell;
        if (row->count < TABLE_MAX_CELLS)
            row->cell[row->count++] = cell;
        else if (*cell)
            return "too many columns";
    }
    ++*lines;
    return NULL;
}

static int find_column(const struct table_format *format, const char *name) {
    for (int i = 0; format->columns[i]; i++)
        if (sondelib_same_word(name, format->columns[i]))
            return i;
    return -1;
}

// How many column names a line holds when it is split at `separator`.
static unsigned known_names(const struct table_format *format, const char *line, char separator) {
    char copy[MAX_HEADER_BYTES + 1], *at = copy;
    size_t length = min64(strcspn(line, "\n"), MAX_HEADER_BYTES), lines = 0;
    memcpy(copy, line, length);
    copy[length] = '\0';
    struct row row;
    unsigned known = 0;
    if (!cut_row(&at, separator, &lines, &row))
        for (size_t i = 0; i < row.count; i++)
            known += find_column(format, row.cell[i]) >= 0;
    return known;
}

static void skip_line(struct table *table) {
    table->at += strcspn(table->at, "\n");
    table->at += *table->at != '\0';
    table->next_line++;
}

// A spreadsheet's error, such as #N/A or #REF!, is no comment: its row must not vanish.
static bool is_comment(const char *line) {
    line += strspn(line, " \t\"");
    return line[0] == '#' && (line[1] < 'A' || line[1] > 'Z');
}

static const char *column_list(const struct table_format *format, char list[static 128]) {
    size_t length = 0;
    for (size_t i = 0; format->columns[i]; i++)
        length +=
            (size_t)snprintf(list + length, 128 - length, "%s%s", i ? "," : "", format->columns[i]);
    return list;
}

// The header is the first line with two known names. Lines above it are titles.
static bool find_header(struct table *table) {
    for (unsigned titles = 0; *table->at && titles < MAX_TITLE_LINES; skip_line(table)) {
        if (is_comment(table->at))
            continue;
        titles++;
        unsigned most = 1;
        for (const char *separator = ",;\t|"; *separator; separator++) {
            unsigned known = known_names(table->format, table->at, *separator);
            if (known > most) {
                most = known;
                table->separator = *separator;
            }
        }
        if (table->separator)
            return true;
    }
    char list[128];
    return sondelib_table_fail(table, "no header line; expected the columns %s",
                               column_list(table->format, list));
}

static bool read_row(struct table *table, struct row *row) {
    table->line = table->next_line;
    const char *fault = cut_row(&table->at, table->separator, &table->next_line, row);
    return !fault || sondelib_table_fail(table, "%s", fault);
}

static bool read_header(struct table *table) {
    const struct table_format *format = table->format;
    struct row row;
    if (!read_row(table, &row))
        return false;
    unsigned present = 0;
    for (size_t i = 0; i < TABLE_MAX_CELLS; i++) {
        table->column_of[i] = -1;
        if (i >= row.count || !*row.cell[i])
            continue;
        char list[128];
        int column = table->column_of[i] = find_column(format, row.cell[i]);
        if (column < 0)
            return sondelib_table_fail(table, "unknown column \"%.40s\"; the columns are %s",
                                       row.cell[i], column_list(format, list));
        if (present >> column & 1)
            return sondelib_table_fail(table, "the column \"%s\" appears twice", row.cell[i]);
        present |= 1U << column;
        if (!(format->optional >> column & 1))
            table->width = i + 1;
    }
    for (unsigned i = 0; format->columns[i]; i++)
        if (!((present | format->optional) >> i & 1))
            return sondelib_table_fail(table, "the column \"%s\" is missing", format->columns[i]);
    return true;
}

bool sondelib_table_open(struct table *table, const struct table_format *format, const char *name,
                         const void *bytes, size_t size, struct sonde_decode_error *error) {
    *table =
        (struct table){.format = format, .name = name, .error = error, .line = 1, .next_line = 1};
    table->at = table->text = sondelib_normalize_text(name, bytes, size, format->max_bytes, error);
    table->failed = !table->text;
    return table->text && find_header(table) && read_header(table);
}

// Files that were joined have their header more than once.
static bool repeats_header(const struct table *table, const struct row *row) {
    for (size_t i = 0; i < row->count; i++) {
        int column = table->column_of[i];
        if (!sondelib_same_word(row->cell[i], column < 0 ? "" : table->format->columns[column]))
            return false;
    }
    return true;
}

bool sondelib_table_next(struct table *table) {
    while (!table->failed && *table->at) {
        struct row row;
        if (is_comment(table->at)) {
            skip_line(table);
            continue;
        }
        if (!read_row(table, &row))
            return false;
        if (row.blank || (row.count >= table->width && repeats_header(table, &row)))
            continue;
        if (row.count < table->width)
            return sondelib_table_fail(table, "only %zu of at least %zu cells, separated by '%c'",
                                       row.count, table->width, table->separator);
        for (size_t i = 0; i < TABLE_MAX_COLUMNS; i++)
            table->cell[i] = strchr(row.cell[0], '\0');
        for (size_t i = 0; i < row.count; i++) {
            if (table->column_of[i] >= 0)
                table->cell[table->column_of[i]] = row.cell[i];
            else if (*row.cell[i])
                return sondelib_table_fail(table, "cell %zu, \"%.40s\", is under no column name",
                                           i + 1, row.cell[i]);
        }
        return true;
    }
    return false;
}

void sondelib_table_close(struct table *table) {
    free(table->text);
}
