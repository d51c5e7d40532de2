#include "families.h"
#include "sonde_names.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

enum column { KIND, CLASS, NUMBER, NAME, DEFINITION, PAYLOAD };
static const char *const columns[] = {"kind",       "class",   "number", "name",
                                      "definition", "payload", NULL};
static const struct table_format format = {columns, 1U << CLASS | 1U << DEFINITION | 1U << PAYLOAD,
                                           SONDE_NAMES_MAX_BYTES};

static const struct {
    const char *word;
    unsigned count;
} kinds[] = {[SONDE_NAMES_COUNTER] = {"counter", SONDE_CAPTURE_MAX_COUNTERS},
             [SONDE_NAMES_SOURCE] = {"source", SONDE_CAPTURE_MAX_SOURCES},
             [SONDE_NAMES_CHANNEL] = {"channel", SONDE_CAPTURE_MAX_CHANNELS},
             [SONDE_NAMES_CLASS] = {"class", SONDE_CAPTURE_MAX_CLASSES}};

enum { KINDS = sizeof kinds / sizeof *kinds, ANY_CLASS = SONDE_CAPTURE_MAX_CLASSES };

struct id {
    const char *name;
    enum sonde_names_role role;
    const char *words[SONDE_CAPTURE_MAX_PAYLOAD];
};

struct sonde_names {
    char *text; // holds all strings
    const char *name[KINDS][SONDE_CAPTURE_MAX_COUNTERS];
    unsigned families[SONDE_CAPTURE_MAX_CLASSES]; // a bit for each
    struct {
        bool given;
        uint8_t number;
    } core[SONDE_CAPTURE_MAX_SOURCES];
    unsigned tasks;
    struct {
        uint32_t word;
        const char *name;
    } task[SONDE_NAMES_MAX_TASKS];
    struct id id[ANY_CLASS + 1][256];
    unsigned ratios;
    struct sonde_names_ratio ratio[SONDE_NAMES_MAX_RATIOS];
    // A ratio may come before the counters that it names, so it is read last.
    struct {
        char *text;
        size_t line;
    } formula[SONDE_NAMES_MAX_RATIOS];
};

static bool unused(struct table *table, enum column column) {
    return !*table->cell[column] ||
           sondelib_table_fail(table, "a %s takes no %s, but has \"%.40s\"", table->cell[KIND],
                               columns[column], table->cell[column]);
}

static bool set_name(struct table *table, const char **name) {
    if (*name && strcmp(*name, table->cell[NAME]) != 0)
        return sondelib_table_fail(table, "%s %s is already named \"%s\"", table->cell[KIND],
                                   table->cell[NUMBER], *name);
    *name = table->cell[NAME];
    return true;
}

static bool read_families(struct table *table, unsigned *families) {
    char *at = table->cell[DEFINITION];
    while (*at) {
        char *word = at;
        size_t length = strcspn(at, " \t");
        at += length + strspn(at + length, " \t");
        word[length] = '\0';
        enum sonde_names_family family = sondelib_family_named(word);
        if (family == SONDE_NAMES_PLAIN)
            return sondelib_table_fail(table,
                                       "a class is defined as \"spans\", \"calls\", \"tasks\", "
                                       "\"samples\", \"log\", several of them or not at all, not "
                                       "as \"%.40s\"",
                                       word);
        *families |= 1U << family;
    }
    return true;
}

static bool read_core(struct sonde_names *names, struct table *table, unsigned source) {
    const char *text = table->cell[DEFINITION];
    if (!*text)
        return true;
    char word[sizeof "core"] = "";
    strncat(word, text, strlen("core"));
    const char *digits = text + strlen(word);
    digits += strspn(digits, " \t");
    uint64_t core;
    if (!sondelib_same_word(word, "core") ||
        sondelib_parse_digits(digits, strlen(digits), 10, &core) != NUMBER_OK || core > UINT8_MAX)
        return sondelib_table_fail(table,
                                   "a source is defined as \"core 0\" to \"core 255\" or not at "
                                   "all, not as \"%.40s\"",
                                   text);
    if (names->core[source].given && names->core[source].number != core)
        return sondelib_table_fail(table, "source %u already has another definition", source);
    names->core[source].given = true;
    names->core[source].number = (uint8_t)core;
    return true;
}

static bool read_plain(struct sonde_names *names, struct table *table, unsigned kind) {
    uint64_t number;
    if (!sondelib_table_number(table, NUMBER, kinds[kind].count, NULL, &number) ||
        !unused(table, CLASS) || !unused(table, PAYLOAD))
        return false;
    bool defined = kind == SONDE_NAMES_CLASS    ? read_families(table, &names->families[number])
                   : kind == SONDE_NAMES_SOURCE ? read_core(names, table, (unsigned)number)
                                                : unused(table, DEFINITION);
    return defined && set_name(table, &names->name[kind][number]);
}

static bool read_task(struct sonde_names *names, struct table *table) {
    uint64_t word;
    if (!sondelib_table_number(table, NUMBER, 1ULL << 32, NULL, &word) || !unused(table, CLASS) ||
        !unused(table, DEFINITION) || !unused(table, PAYLOAD))
        return false;
    unsigned i = 0;
    while (i < names->tasks && names->task[i].word != word)
        i++;
    if (i == SONDE_NAMES_MAX_TASKS)
        return sondelib_table_fail(table, "more than the limit of %d tasks", SONDE_NAMES_MAX_TASKS);
    names->tasks += i == names->tasks;
    names->task[i].word = (uint32_t)word;
    return set_name(table, &names->task[i].name);
}

static bool read_word_names(struct table *table, struct id *id) {
    char *at = table->cell[PAYLOAD];
    for (unsigned i = 0; *at; i++) {
        size_t length = strcspn(at, " \t");
        if (i == SONDE_CAPTURE_MAX_PAYLOAD || length > SONDE_NAMES_MAX_LENGTH)
            return sondelib_table_fail(table, "a payload has at most %d names of %d bytes",
                                       SONDE_CAPTURE_MAX_PAYLOAD, SONDE_NAMES_MAX_LENGTH);
        char *word = at;
        at += length + strspn(at + length, " \t");
        word[length] = '\0';
        id->words[i] = word;
    }
    return true;
}

static bool read_id(struct sonde_names *names, struct table *table) {
    uint64_t number, event_class = ANY_CLASS;
    if (!sondelib_table_number(table, NUMBER, 256, NULL, &number) ||
        (*table->cell[CLASS] &&
         !sondelib_table_number(table, CLASS, ANY_CLASS, NULL, &event_class)))
        return false;
    const char *definition = table->cell[DEFINITION];
    enum sonde_names_role role = SONDE_NAMES_INSTANT;
    if (sondelib_same_word(definition, "begin"))
        role = SONDE_NAMES_BEGIN;
    else if (sondelib_same_word(definition, "end"))
        role = SONDE_NAMES_END;
    else if (*definition)
        return sondelib_table_fail(table,
                                   "an id is defined as \"begin\", \"end\" or not at all, "
                                   "not as \"%.40s\"",
                                   definition);
    struct id *id = &names->id[event_class][number];
    if (id->name && id->role != role)
        return sondelib_table_fail(table, "id %s already has another definition",
                                   table->cell[NUMBER]);
    id->role = role;
    return set_name(table, &id->name) && read_word_names(table, id);
}

static bool read_ratio(struct sonde_names *names, struct table *table) {
    if (!unused(table, CLASS) || !unused(table, NUMBER) || !unused(table, PAYLOAD))
        return false;
    for (unsigned i = 0; i < names->ratios; i++)
        if (strcmp(names->ratio[i].name, table->cell[NAME]) == 0)
            return strcmp(names->formula[i].text, table->cell[DEFINITION]) == 0 ||
                   sondelib_table_fail(table, "the ratio \"%s\" already has another definition",
                                       table->cell[NAME]);
    if (names->ratios == SONDE_NAMES_MAX_RATIOS)
        return sondelib_table_fail(table, "more than the limit of %d ratios",
                                   SONDE_NAMES_MAX_RATIOS);
    names->formula[names->ratios].text = table->cell[DEFINITION];
    names->formula[names->ratios].line = table->line;
    names->ratio[names->ratios++].name = table->cell[NAME];
    return true;
}

static bool read_row(struct sonde_names *names, struct table *table) {
    const char *kind = table->cell[KIND];
    if (!*table->cell[NAME])
        return sondelib_table_fail(table, "the name is empty");
    if (strlen(table->cell[NAME]) > SONDE_NAMES_MAX_LENGTH)
        return sondelib_table_fail(table, "the name is longer than the limit of %d bytes",
                                   SONDE_NAMES_MAX_LENGTH);
    for (unsigned i = 0; i < KINDS; i++)
        if (sondelib_same_word(kind, kinds[i].word))
            return read_plain(names, table, i);
    if (sondelib_same_word(kind, "id"))
        return read_id(names, table);
    if (sondelib_same_word(kind, "ratio"))
        return read_ratio(names, table);
    if (sondelib_same_word(kind, "task"))
        return read_task(names, table);
    return sondelib_table_fail(table,
                               "unknown kind \"%.40s\"; the kinds are counter, source, "
                               "channel, class, id, ratio and task",
                               kind);
}

// Cuts the string at `at`, trims what is before, and returns what is behind.
static char *cut(const char *text, char *at) {
    char *rest = at + 1 + strspn(at + 1, " ");
    while (at > text && at[-1] == ' ')
        at--;
    *at = '\0';
    return rest;
}

// A name that differs in case alone serves where none is exact.
static bool find_counter(const struct sonde_names *names, struct table *table, const char *word,
                         unsigned *counter) {
    unsigned found = 0;
    for (int exact = 1; exact >= 0 && !found; exact--) {
        for (unsigned i = 0; i < SONDE_CAPTURE_MAX_COUNTERS; i++) {
            const char *name = names->name[SONDE_NAMES_COUNTER][i];
            if (name && (exact ? strcmp(name, word) == 0 : sondelib_same_word(name, word))) {
                *counter = i;
                found++;
            }
        }
    }
    return found == 1 || sondelib_table_fail(table, "%s counter is named \"%.120s\"",
                                             found ? "more than one" : "no", word);
}

static bool read_formula(struct sonde_names *names, struct table *table, unsigned index) {
    struct sonde_names_ratio *ratio = &names->ratio[index];
    char *numerator = names->formula[index].text;
    table->line = names->formula[index].line;
    // With spaces around the slash, the names may hold slashes of their own.
    char *spaced = strstr(numerator, " / ");
    char *slash = spaced ? spaced + 1 : strchr(numerator, '/');
    if (!slash)
        return sondelib_table_fail(table, "define a ratio as \"A / B\" or \"100 * A / B\", where A "
                                          "and B name counters");
    char *denominator = cut(numerator, slash);
    ratio->scale = 1;
    size_t digits = strspn(numerator, "0123456789");
    char *star = numerator + digits + strspn(numerator + digits, " ");
    uint64_t scale;
    if (*star == '*' && sondelib_parse_digits(numerator, digits, 10, &scale) == NUMBER_OK) {
        ratio->scale = (double)scale;
        numerator = cut(numerator, star);
    }
    return find_counter(names, table, numerator, &ratio->numerator) &&
           find_counter(names, table, denominator, &ratio->denominator);
}

struct sonde_names *sonde_names_parse(const char *name, const void *text, size_t bytes,
                                      struct sonde_decode_error *error) {
    struct sonde_names *names = calloc(1, sizeof *names);
    if (!names) {
        sondelib_fail(error, "%s: %s", name, strerror(ENOMEM));
        return NULL;
    }
    struct table table;
    sondelib_table_open(&table, &format, name, text, bytes, error);
    names->text = table.text;
    while (sondelib_table_next(&table))
        read_row(names, &table);
    for (unsigned i = 0; i < names->ratios && !table.failed; i++)
        read_formula(names, &table, i);
    if (!table.failed)
        return names;
    sonde_names_free(names);
    return NULL;
}

struct sonde_names *sonde_names_read(const char *path, struct sonde_decode_error *error) {
    char *text;
    size_t bytes;
    if (!sondelib_read_text_file(path, SONDE_NAMES_MAX_BYTES, &text, &bytes, error))
        return NULL;
    struct sonde_names *names = sonde_names_parse(path, text, bytes, error);
    free(text);
    return names;
}

void sonde_names_free(struct sonde_names *names) {
    if (names)
        free(names->text);
    free(names);
}

const char *sonde_names_get(const struct sonde_names *names, enum sonde_names_kind kind,
                            unsigned number) {
    return names && (unsigned)kind < KINDS && number < kinds[kind].count ? names->name[kind][number]
                                                                         : NULL;
}

// The row that names a sampler's event serves all of its samples, whatever their flags.
static unsigned sample_row(unsigned event) {
    return SONDE_NAMES_SAMPLE + event % SONDE_NAMES_SAMPLER_EVENTS;
}

const char *sonde_names_sampled(const struct sonde_names *names, uint8_t event_class,
                                unsigned event) {
    return names && event_class < ANY_CLASS ? names->id[event_class][sample_row(event)].name : NULL;
}

struct sonde_names_event sonde_names_event(const struct sonde_names *names, uint8_t event_class,
                                           uint8_t id) {
    struct sonde_names_event event = {.number = id};
    if (!names || event_class >= ANY_CLASS)
        return event;
    enum sonde_names_family family = sonde_names_family(names, event_class, id);
    if (family != SONDE_NAMES_PLAIN && family != SONDE_NAMES_SPANS) {
        // In a class with spans, the rows of the lowest ids name those.
        const struct id *own =
            &names->id[event_class][id < SONDE_NAMES_SAMPLE ? id : sample_row(id)];
        bool names_span = id < 64 && sonde_names_has_family(names, event_class, SONDE_NAMES_SPANS);
        event = sondelib_family_event(id);
        if (own->name && !names_span) {
            event.name = own->name;
            event.words = own->words[0] ? own->words : event.words;
        }
        return event;
    }
    if (family == SONDE_NAMES_SPANS) {
        event.role = id >> 6 == 1 ? SONDE_NAMES_BEGIN : SONDE_NAMES_END;
        event.number = id & 0x3F;
    }
    const struct id *entry = &names->id[event_class][event.number];
    if (!entry->name)
        entry = &names->id[ANY_CLASS][event.number];
    event.name = entry->name;
    event.words = entry->name ? entry->words : NULL;
    if (event.role == SONDE_NAMES_INSTANT)
        event.role = entry->role;
    return event;
}

const struct sonde_names_ratio *sonde_names_ratio(const struct sonde_names *names, unsigned index) {
    return names && index < names->ratios ? &names->ratio[index] : NULL;
}

enum sonde_names_family sonde_names_family(const struct sonde_names *names, uint8_t event_class,
                                           uint8_t id) {
    enum sonde_names_family family = family_of_id(id);
    return sonde_names_has_family(names, event_class, family) ? family : SONDE_NAMES_PLAIN;
}

bool sonde_names_has_family(const struct sonde_names *names, uint8_t event_class,
                            enum sonde_names_family family) {
    return names && event_class < ANY_CLASS && names->families[event_class] >> family & 1;
}

unsigned sonde_names_core(const struct sonde_names *names, uint8_t source, uint8_t channel) {
    return names && source < SONDE_CAPTURE_MAX_SOURCES && names->core[source].given
               ? names->core[source].number
               : channel;
}

const char *sonde_names_task(const struct sonde_names *names, uint32_t word) {
    for (unsigned i = 0; names && i < names->tasks; i++)
        if (names->task[i].word == word)
            return names->task[i].name;
    return NULL;
}
