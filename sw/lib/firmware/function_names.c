// Gives each function a name of its own, which stays the same from build to build where it can.
#define _POSIX_C_SOURCE 200809L
#include "program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Of the Itanium C++ ABI. Only a C++ header declares it.
char *__cxa_demangle(const char *symbol, char *buffer, size_t *bytes, int *status);

void sondelib_demangle(char to[SONDE_FIRMWARE_MAX_TEXT], const char *symbol) {
    int status;
    // Without the prefix, a function `f` would be read as the type `float`.
    char *plain =
        strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, &status) : NULL;
    const char *name = plain ? plain : symbol;
    sondelib_printable(to, name, strlen(name));
    free(plain);
}

// What may tell functions of one name apart, in the order tried.
enum origin { ORIGIN_PROGRAM, ORIGIN_SOURCE, ORIGIN_SOURCE_PATH, ORIGIN_ADDRESS, ORIGIN_INDEX };
enum { ORIGIN_BYTES = 200 };

static void origin_of(const struct function *function, enum origin origin, char to[ORIGIN_BYTES]) {
    const char *path = function->program->shown.path, *slash = strrchr(path, '/'), *text = NULL;
    if (origin == ORIGIN_PROGRAM)
        text = slash ? slash + 1 : path;
    else if (origin == ORIGIN_SOURCE)
        text = function->source;
    else if (origin == ORIGIN_SOURCE_PATH && function->unit)
        text = dwarf_diename(&unit_of(function)->entry);
    if (origin == ORIGIN_ADDRESS)
        snprintf(to, ORIGIN_BYTES, "0x%" PRIx64, function->full_address);
    else if (origin == ORIGIN_INDEX)
        snprintf(to, ORIGIN_BYTES, "#%" PRIu32, function->shown.index);
    else
        snprintf(to, ORIGIN_BYTES, "%s", text ? text : "");
}

static bool origins_differ(struct function *const *group, size_t count, enum origin origin) {
    char first[ORIGIN_BYTES], other[ORIGIN_BYTES];
    origin_of(group[0], origin, first);
    for (size_t i = 1; i < count; i++) {
        origin_of(group[i], origin, other);
        if (strcmp(first, other) != 0)
            return true;
    }
    return false;
}

static bool add_origin(struct function *function, enum origin origin) {
    char text[ORIGIN_BYTES], name[SONDE_FIRMWARE_MAX_TEXT], joined[SONDE_FIRMWARE_MAX_TEXT];
    origin_of(function, origin, text);
    if (!*text)
        return true;
    // A name at the limit gives way to its origin.
    int kept = SONDE_FIRMWARE_MAX_TEXT - ORIGIN_BYTES - 16;
    // A source's path takes the place of its bare name.
    if (origin == ORIGIN_SOURCE_PATH && function->source_at && function->source_at < kept)
        kept = function->source_at;
    function->source_at = origin == ORIGIN_SOURCE ? (int)strlen(function->shown.name) : 0;
    snprintf(joined, sizeof joined, "%.*s (%s)", kept, function->shown.name, text);
    sondelib_printable(name, joined, strlen(joined));
    free((void *)function->shown.name);
    return (function->shown.name = strdup(name)) != NULL;
}

static int by_name(const void *left, const void *right) {
    const struct function *const *a = left, *const *b = right;
    return strcmp((*a)->shown.name, (*b)->shown.name);
}

static int by_index(const void *left, const void *right) {
    const struct function *const *a = left, *const *b = right;
    return (*a)->shown.index < (*b)->shown.index ? -1 : 1;
}

static bool tell_apart(struct function **all, size_t count, enum origin origin) {
    qsort(all, count, sizeof(struct function *), by_name);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && by_name(&all[first], &all[end]) == 0;)
            end++;
        if (end - first > 1 && origins_differ(all + first, end - first, origin))
            for (size_t i = first; i < end; i++)
                if (!add_origin(all[i], origin))
                    return false;
    }
    return true;
}

bool sondelib_name_functions(struct sonde_firmware *firmware) {
    size_t count = 0;
    for (size_t i = 0; i < firmware->programs; i++)
        count += firmware->program[i].functions.count;
    struct function **all = calloc(count + 1, sizeof(struct function *));
    if (!(firmware->functions = all))
        return false;
    for (size_t i = 0; i < firmware->programs; i++)
        for (size_t k = 0; k < firmware->program[i].functions.count; k++) {
            struct function *function = &firmware->program[i].functions.items[k];
            char name[SONDE_FIRMWARE_MAX_TEXT];
            sondelib_demangle(name, function->symbol);
            if (!(function->shown.name = strdup(name)))
                return false;
            function->shown.index = (uint32_t)firmware->function_count;
            all[firmware->function_count++] = function;
        }
    for (enum origin origin = ORIGIN_PROGRAM; origin <= ORIGIN_INDEX; origin++)
        if (!tell_apart(all, count, origin))
            return false;
    qsort(all, count, sizeof(struct function *), by_index);
    return true;
}
