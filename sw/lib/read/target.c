// Target files, and LiteX's csr.csv in their place.
#define _POSIX_C_SOURCE 200809L
#include "../../driver/sonde_regs.h"
#include "sonde_target.h"
#include "table.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096, LINES = 16 };

enum column { SETTING, NUMBER, VALUE };
static const char *const columns[] = {"setting", "number", "value", NULL};
static const struct table_format format = {columns, 1U << NUMBER, SONDE_TARGET_MAX_BYTES};

// Words stand for their places, from 1: as in COUNTER_CONFIG.MODE, and in enum sonde_target_timed.
#define MODE_NAME(name, number, text) text,
static const char *const modes_from_off[] = {SONDE_FOR_EACH_COUNTER_MODE(MODE_NAME) NULL};
static const char *const timings[] = {"reads", "writes", "both", NULL};

static const struct setting {
    const char *name;
    size_t offset;
    enum { WHOLE_NUMBER, WORD, PATH } kind;
    unsigned numbers; // 0 if it takes none
    uint64_t multiple_of, end;
    const char *const *words;
} settings[] = {
#define AT(member) offsetof(struct sonde_target, member)
    {"registers", AT(registers), WHOLE_NUMBER, 0, 4, UINT64_MAX, NULL},
    {"region", AT(region), WHOLE_NUMBER, 0, PAGE_BYTES, UINT64_MAX, NULL},
    {"region_bytes", AT(region_bytes), WHOLE_NUMBER, 0, PAGE_BYTES, UINT64_MAX, NULL},
    {"region_on_link", AT(region_on_link), WHOLE_NUMBER, 0, 4, UINT64_MAX, NULL},
    {"clock_hz", AT(clock_hz), WHOLE_NUMBER, 0, 1, UINT64_MAX, NULL},
    {"address_bits", AT(address_bits), WHOLE_NUMBER, 0, 32, 65, NULL},
    {"csr_base", AT(csr_base), WHOLE_NUMBER, 0, 4, UINT64_MAX, NULL},
    {"sampler", AT(sampler), WHOLE_NUMBER, SONDE_TARGET_MAX_SAMPLERS, 4, UINT64_MAX, NULL},
    {"monitor", AT(monitor), WHOLE_NUMBER, SONDE_CAPTURE_MAX_COUNTERS, 4, UINT64_MAX, NULL},
    {"timed", AT(timed), WORD, SONDE_CAPTURE_MAX_COUNTERS, 1, 0, timings},
    {"line", AT(line), WHOLE_NUMBER, SONDE_CAPTURE_MAX_COUNTERS, 1, LINES, NULL},
    {"mode", AT(mode), WORD, SONDE_CAPTURE_MAX_COUNTERS, 1, 0, &modes_from_off[1]},
    {"names", AT(names), PATH, 0, 1, 0, NULL},
    {"elf", AT(elf_of_core), PATH, SONDE_TARGET_MAX_CORES, 1, 0, NULL},
#undef AT
    {0},
};

static const struct setting *find_setting(const char *name) {
    for (const struct setting *setting = settings; setting->name; setting++)
        if (sondelib_same_word(name, setting->name))
            return setting;
    return NULL;
}

static bool given_twice(struct table *table) {
    return sondelib_table_fail(table, "%s%s%s already has another value", table->cell[SETTING],
                               *table->cell[NUMBER] ? " " : "", table->cell[NUMBER]);
}

static bool set_path(struct table *table, char **path) {
    const char *value = table->cell[VALUE], *slash = strrchr(table->name, '/');
    if (!*value)
        return sondelib_table_fail(table, "the value is empty");
    size_t folder = slash && *value != '/' ? (size_t)(slash + 1 - table->name) : 0;
    size_t bytes = folder + strlen(value) + 1;
    char *joined = malloc(bytes);
    if (!joined)
        return sondelib_table_fail(table, "%s", strerror(ENOMEM));
    snprintf(joined, bytes, "%.*s%s", (int)folder, table->name, value);
    bool differs = *path && strcmp(*path, joined) != 0;
    free(*path);
    *path = joined;
    return !differs || given_twice(table);
}

static bool read_word(struct table *table, const struct setting *setting, uint64_t *place) {
    char list[64] = "";
    for (*place = 1; setting->words[*place - 1]; ++*place) {
        const char *word = setting->words[*place - 1];
        if (sondelib_same_word(table->cell[VALUE], word))
            return true;
        size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s, ", word);
    }
    return sondelib_table_fail(table, "%s is one of %sand not \"%.40s\"", setting->name, list,
                               table->cell[VALUE]);
}

static bool set_number(struct table *table, const struct setting *setting,
                       struct sonde_target_number *number) {
    uint64_t value;
    if (setting->kind == WORD ? !read_word(table, setting, &value)
                              : !sondelib_table_number(table, VALUE, setting->end, NULL, &value))
        return false;
    if (value % setting->multiple_of)
        return sondelib_table_fail(table, "%s %.40s is no multiple of %" PRIu64, setting->name,
                                   table->cell[VALUE], setting->multiple_of);
    if (number->given && number->value != value)
        return given_twice(table);
    *number = (struct sonde_target_number){true, value};
    return true;
}

static bool read_row(struct sonde_target *target, struct table *table) {
    const struct setting *setting = find_setting(table->cell[SETTING]);
    if (!setting)
        return sondelib_table_fail(table,
                                   "unknown setting \"%.40s\"; the settings are registers, region, "
                                   "region_bytes, region_on_link, clock_hz, names, elf, sampler, "
                                   "monitor, timed, line, mode, address_bits and csr_base",
                                   table->cell[SETTING]);
    bool numbered = *table->cell[NUMBER];
    if (numbered && !setting->numbers)
        return sondelib_table_fail(table, "%s takes no number, but has \"%.40s\"", setting->name,
                                   table->cell[NUMBER]);
    if (setting->kind == PATH && setting->numbers && !numbered)
        return set_path(table, &target->elf);
    uint64_t number = 0;
    if (setting->numbers && !sondelib_table_number(table, NUMBER, setting->numbers, NULL, &number))
        return false;
    void *member = (char *)target + setting->offset;
    return setting->kind == PATH
               ? set_path(table, (char **)member + number)
               : set_number(table, setting, (struct sonde_target_number *)member + number);
}

// ---------------------------------------------------------------- LiteX's csr.csv

// It has no header, and its constants may hold anything, so no table reader would take it.
enum litex_cell { LITEX_KIND, LITEX_NAME, LITEX_VALUE, LITEX_SIZE, LITEX_CELLS };
static const char separators[] = ",;\t|", padding[] = " \"";

static bool is_litex(const char *text) {
    static const char *const kinds[] = {"csr_register", "constant", "memory_region"};
    for (const char *line = text; *line; line += strspn(line, "\n")) {
        line += strspn(line, padding);
        size_t length = strcspn(line, ",;\t|\" \n");
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
            if (length == strlen(kinds[i]) && strncmp(line, kinds[i], length) == 0)
                return true;
        line += strcspn(line, "\n");
    }
    return false;
}

static void split_litex_row(char *line, char *cell[LITEX_CELLS]) {
    const char separator[] = {line[strcspn(line, separators)], '\0'};
    for (int i = 0; i < LITEX_CELLS; i++) {
        cell[i] = line + strspn(line, padding);
        char *end = cell[i] + strcspn(cell[i], separator);
        line = end + (*end != '\0');
        while (end > cell[i] && strchr(padding, end[-1]))
            end--;
        *end = '\0';
    }
}

// Reads NAME or NAME_NUMBER as a row of a target file, if it is a setting.
static void read_as_row(struct sonde_target *target, struct table *table, char *name, char *value) {
    char *last = strrchr(name, '_');
    table->cell[NUMBER] = strchr(name, '\0');
    if (last && last[1] && !last[1 + strspn(last + 1, "0123456789")]) {
        *last = '\0';
        table->cell[NUMBER] = last + 1;
    }
    table->cell[SETTING] = name;
    table->cell[VALUE] = value;
    if (find_setting(name))
        read_row(target, table);
}

static void read_litex_region(struct sonde_target *target, struct table *table, char **cell) {
    static const char prefix[] = "sonde_";
    char *name = cell[LITEX_NAME];
    if (strcmp(name, "sonde") == 0)
        read_as_row(target, table, (char[]){"registers"}, cell[LITEX_VALUE]);
    else if (strcmp(name, "csr") == 0)
        read_as_row(target, table, (char[]){"csr_base"}, cell[LITEX_VALUE]);
    else if (strncmp(name, prefix, strlen(prefix)) == 0)
        read_as_row(target, table, name + strlen(prefix), cell[LITEX_VALUE]);
    uint64_t bytes;
    table->cell[VALUE] = cell[LITEX_SIZE];
    if (strcmp(name, "sonde_region") == 0 && !table->failed &&
        sondelib_table_number(table, VALUE, UINT64_MAX, NULL, &bytes))
        target->region_bytes = (struct sonde_target_number){true, bytes - bytes % PAGE_BYTES};
}

static void read_litex(struct sonde_target *target, struct table *table) {
    static const char prefix[] = "sonde_";
    struct sonde_target_number clock = {0};
    for (char *line = table->text, *next; *line && !table->failed; line = next, table->line++) {
        char *end = line + strcspn(line, "\n"), *cell[LITEX_CELLS];
        next = end + (*end != '\0');
        *end = '\0';
        split_litex_row(line, cell);
        char *name = cell[LITEX_NAME];
        if (strcmp(cell[LITEX_KIND], "memory_region") == 0)
            read_litex_region(target, table, cell);
        if (strcmp(cell[LITEX_KIND], "constant") != 0)
            continue;
        table->cell[VALUE] = cell[LITEX_VALUE];
        if (strcmp(name, "config_clock_frequency") == 0)
            clock.given = sondelib_table_number(table, VALUE, UINT64_MAX, NULL, &clock.value);
        else if (strcmp(name, "config_bus_address_width") == 0)
            read_as_row(target, table, (char[]){"address_bits"}, cell[LITEX_VALUE]);
        else if (strncmp(name, prefix, strlen(prefix)) == 0)
            read_as_row(target, table, name + strlen(prefix), cell[LITEX_VALUE]);
    }
    if (!target->clock_hz.given)
        target->clock_hz = clock;
    if (!table->failed && !target->registers.given)
        table->failed = !sondelib_fail(table->error, "%s: this SoC has no memory region \"sonde\"",
                                       table->name);
}

// ---------------------------------------------------------------- the whole

struct range {
    char name[16];
    uint64_t first, bytes;
};

static void add_range(struct range *ranges, size_t *count, const char *name, int number,
                      struct sonde_target_number first, uint64_t bytes) {
    if (!first.given)
        return;
    struct range *range = &ranges[(*count)++];
    *range = (struct range){.first = first.value, .bytes = bytes};
    snprintf(range->name, sizeof range->name, number < 0 ? "%s" : "%s %d", name, number);
}

// A slip in one digit must not send a write into another device's registers.
static bool check_ranges(const struct sonde_target *t, struct sonde_decode_error *error) {
    struct range ranges[2 + SONDE_TARGET_MAX_SAMPLERS + SONDE_TARGET_MAX_MONITORS];
    size_t count = 0;
    add_range(ranges, &count, "registers", -1, t->registers, SONDE_TARGET_REGISTER_BYTES);
    add_range(ranges, &count, "region", -1, t->region_on_link, t->region_bytes.value);
    for (int i = 0; i < SONDE_TARGET_MAX_SAMPLERS; i++)
        add_range(ranges, &count, "sampler", i, t->sampler[i], SONDE_TARGET_ADAPTER_BYTES);
    for (int i = 0, monitors = 0; i < SONDE_CAPTURE_MAX_COUNTERS; i++) {
        if ((monitors += t->monitor[i].given) > SONDE_TARGET_MAX_MONITORS)
            return sondelib_fail(error, "more than the limit of %d monitors",
                                 SONDE_TARGET_MAX_MONITORS);
        add_range(ranges, &count, "monitor", i, t->monitor[i], SONDE_TARGET_ADAPTER_BYTES);
    }
    for (const struct range *a = ranges; a < ranges + count; a++) {
        if (a->bytes > UINT64_MAX - a->first)
            return sondelib_fail(error, "%s reaches past the last address", a->name);
        for (const struct range *b = ranges; b < a; b++)
            if (a->first < b->first + b->bytes && b->first < a->first + a->bytes)
                return sondelib_fail(error, "%s and %s overlap", b->name, a->name);
    }
    return true;
}

static bool complete(struct sonde_target *t, struct sonde_decode_error *error) {
    if (t->region.given != t->region_bytes.given || (t->region_on_link.given && !t->region.given))
        return sondelib_fail(error, "a region needs both region and region_bytes");
    if (t->region.given &&
        (!t->region_bytes.value || t->region_bytes.value > UINT64_MAX - t->region.value))
        return sondelib_fail(error, "the region is empty, or reaches past the last address");
    if (t->address_bits.given && !t->address_bits.value)
        return sondelib_fail(error, "address_bits is 32 or 64");
    if (!t->region_on_link.given)
        t->region_on_link = t->region;
    return check_ranges(t, error);
}

bool sonde_target_move_region(struct sonde_target *target, uint64_t address, uint64_t bytes,
                              struct sonde_decode_error *error) {
    if ((address | bytes) % PAGE_BYTES)
        return sondelib_fail(error, "address and size are multiples of %d", PAGE_BYTES);
    target->region_on_link.value += address - target->region.value;
    target->region = (struct sonde_target_number){true, address};
    target->region_bytes = (struct sonde_target_number){true, bytes};
    return complete(target, error);
}

static bool read_text(struct sonde_target *target, const char *path, const void *text, size_t bytes,
                      struct sonde_decode_error *error) {
    struct table table = {.format = &format, .name = path, .error = error, .line = 1};
    table.text = sondelib_normalize_text(path, text, bytes, SONDE_TARGET_MAX_BYTES, error);
    if (!table.text)
        return false;
    if (is_litex(table.text)) {
        read_litex(target, &table);
    } else {
        sondelib_table_close(&table);
        if (!sondelib_table_open(&table, &format, path, text, bytes, error))
            table.failed = true;
        while (sondelib_table_next(&table))
            read_row(target, &table);
    }
    sondelib_table_close(&table);
    struct sonde_decode_error cause;
    return !table.failed &&
           (complete(target, &cause) || sondelib_fail(error, "%s: %s", path, cause.message));
}

struct sonde_target *sonde_target_parse(const char *path, const void *text, size_t bytes,
                                        struct sonde_decode_error *error) {
    struct sonde_target *target = calloc(1, sizeof *target);
    if (!target)
        sondelib_fail(error, "%s: %s", path, strerror(ENOMEM));
    else if (read_text(target, path, text, bytes, error))
        return target;
    sonde_target_free(target);
    return NULL;
}

struct sonde_target *sonde_target_read(const char *path, struct sonde_decode_error *error) {
    char *text;
    size_t bytes;
    if (!sondelib_read_text_file(path, SONDE_TARGET_MAX_BYTES, &text, &bytes, error))
        return NULL;
    struct sonde_target *target = sonde_target_parse(path, text, bytes, error);
    free(text);
    return target;
}

void sonde_target_free(struct sonde_target *target) {
    if (!target)
        return;
    free(target->names);
    free(target->elf);
    for (int core = 0; core < SONDE_TARGET_MAX_CORES; core++)
        free(target->elf_of_core[core]);
    free(target);
}
