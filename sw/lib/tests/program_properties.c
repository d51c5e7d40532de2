// What must hold for any ELF file, message format, stream of events and limit.
#define _GNU_SOURCE
#include "../firmware/program.h"
#include "properties.h"
#include "sonde_crash.h"
#include "sonde_diff.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HOLDS(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return #condition;                                                                     \
    } while (0)

static bool is_text(const char *text) {
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F)
            return false;
    return strlen(text) < SONDE_FIRMWARE_MAX_TEXT;
}

static struct sonde_firmware *open_bytes(const void *data, size_t size,
                                         struct sonde_decode_error *error) {
    int fd = memfd_create("program", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (fd < 0 || write(fd, data, size) != (ssize_t)size)
        abort();
    struct sonde_firmware *firmware = sonde_firmware_open(
        &(struct sonde_firmware_file){path, SONDE_FIRMWARE_EVERY_CORE}, 1, error);
    close(fd);
    return firmware;
}

static const char *function_properties(const struct sonde_firmware *firmware) {
    static struct sonde_firmware_place places[4];
    static struct sonde_firmware_message message;
    const struct sonde_firmware_function *function;
    for (uint32_t i = 0; i < 64 && (function = sonde_firmware_function(firmware, i)); i++) {
        HOLDS(function->index == i && is_text(function->name));
        HOLDS(sonde_firmware_function_at(firmware, 0, function->address) == function);
        for (uint32_t k = 0; k < i; k++)
            HOLDS(strcmp(sonde_firmware_function(firmware, k)->name, function->name) != 0);
        size_t count =
            sonde_firmware_places(firmware, 0, function->address + function->bytes / 2, places, 4);
        HOLDS(count && is_text(places[count - 1].function) && is_text(places[count - 1].file));
        sonde_firmware_message(firmware, 0, (const uint32_t[]){i, function->address, 0}, 3,
                               &message);
        HOLDS(is_text(message.text) && is_text(message.place));
    }
    return NULL;
}

const char *elf_properties(const uint8_t *data, size_t size) {
    struct sonde_decode_error error = {""};
    struct sonde_firmware *firmware = open_bytes(data, size, &error);
    HOLDS(firmware || *error.message);
    const char *broken = function_properties(firmware);
    sonde_firmware_close(firmware);
    return broken;
}

// A byte of choices, the words, and the format.
const char *format_properties(const uint8_t *data, size_t size) {
    uint32_t words[SONDE_MESSAGES_MAX_WORDS];
    size_t count = size ? data[0] % SONDE_MESSAGES_MAX_WORDS : 0, start = 1 + 4 * count;
    if (size < start)
        return NULL;
    memcpy(words, data + 1, 4 * count);
    char *format = strndup((const char *)data + start, size - start), text[SONDE_FIRMWARE_MAX_TEXT];
    struct constants constants = {0, (const char *)data, size};
    struct program program = {.wide = data[0] >> 7, .constants = {&constants, 1, 1}};
    enum sonde_firmware_fit fit = sondelib_format(&program, format, words, count, text);
    bool converts = strchr(format, '%');
    free(format);
    HOLDS(is_text(text));
    HOLDS(converts || fit == (count ? SONDE_FIRMWARE_TOO_MANY : SONDE_FIRMWARE_FITS));
    return NULL;
}

const char *limit_properties(const uint8_t *data, size_t size) {
    struct sonde_profile_row row = {.cost = {.name = "f", .self = 100, .total = 100, .count = 1}};
    struct sonde_profile_result profile = {
        .self_trust = SONDE_EXACT, .total_trust = SONDE_EXACT, .row = &row, .rows = 1};
    struct sonde_decode_error error = {""};
    struct sonde_diff *diff = sonde_diff_open();
    char *text = strndup(size ? (const char *)data : "", size);
    bool applied = sonde_diff_add_profile(diff, SONDE_DIFF_OLD, &profile, false) &&
                   sonde_diff_add_profile(diff, SONDE_DIFF_NEW, &profile, false) &&
                   sonde_diff_add_limit(diff, text, &error) && sonde_diff_finish(diff, &error);
    enum sonde_diff_verdict worst = SONDE_DIFF_NO_LIMIT;
    for (size_t i = 0; sonde_diff_row(diff, i); i++)
        worst = sonde_diff_row(diff, i)->verdict > worst ? sonde_diff_row(diff, i)->verdict : worst;
    free(text);
    sonde_diff_close(diff);
    HOLDS(applied ? worst == SONDE_DIFF_WITHIN : *error.message != '\0');
    return NULL;
}

// ---------------------------------------------------------------- streams of events

enum { FUNCTIONS = 6, ITEM_BYTES = 4, CORES = 2, SOURCES = 2 };

// Four addresses in each function, and some outside all.
static const struct sonde_firmware *small_program(void) {
    static struct sonde_firmware firmware;
    static struct function functions[FUNCTIONS], *by_index[FUNCTIONS];
    static uint32_t starts[FUNCTIONS];
    static const char *const names[FUNCTIONS] = {"a", "b", "c", "d", "e", "f"};
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        functions[i].shown = (struct sonde_firmware_function){names[i], 4 * i, 4, i};
        by_index[i] = &functions[i];
        starts[i] = functions[i].shown.address;
    }
    firmware.program->starts = starts;
    firmware.program->functions.items = functions;
    firmware.program->functions.count = firmware.function_count = FUNCTIONS;
    firmware.functions = by_index;
    firmware.use[0] = (struct use){.core = SONDE_FIRMWARE_EVERY_CORE, .program = firmware.program};
    firmware.uses = 1;
    return &firmware;
}

static struct sonde_decode_event event_from(const uint8_t *bytes, uint64_t time) {
    static const uint8_t ids[32] = {
        0, 0, 0, 0, 0,    1,    1,    1,    1,    1,    2,    3,    3,    4,    5,    6,
        6, 7, 8, 9, 0x10, 0x10, 0x11, 0x18, 0x19, 0x20, 0x22, 0x30, 0x31, 0xC0, 0xC0, 0xC1};
    struct sonde_decode_event event = {.time = time,
                                       .source = bytes[0] >> 5 & 1,
                                       .channel = bytes[0] >> 6 & 1,
                                       .id = ids[bytes[0] & 31],
                                       .words = bytes[1] >> 5 < 2 ? bytes[1] >> 5 : 2,
                                       .payload = {bytes[1] & 31, bytes[2] & 31}};
    if (event.id == SONDE_NAMES_SAMPLER_SETTINGS)
        event.payload[0] |= (uint32_t)(bytes[2] & 1) << 24;
    return event;
}

static const char *result_properties(const struct sonde_profile_result *r, uint64_t *all) {
    uint64_t rows = 0, nodes = 0;
    for (size_t i = 0; i < r->rows; i++) {
        HOLDS(r->row[i].cost.self <= r->row[i].cost.total && r->row[i].cost.total <= r->all);
        rows += r->row[i].cost.self;
    }
    for (size_t i = 1; i < r->nodes; i++) {
        const struct sonde_profile_node *node = &r->node[i], *parent = &r->node[node->parent];
        HOLDS(parent < node && node->depth == parent->depth + 1);
        HOLDS(node->cost.total <= parent->cost.total);
        nodes += node->cost.self;
    }
    HOLDS(rows == r->all && nodes == r->all && r->unattributed <= r->all);
    HOLDS(r->total_trust <= r->self_trust && (!r->unattributed || r->self_trust != SONDE_EXACT));
    HOLDS(*all == UINT64_MAX || *all == r->all);
    *all = r->all;
    return NULL;
}

// However a profile is split, it costs the same; and no source spends more time than there was.
static const char *profile_properties(const struct sonde_profile *profile, uint64_t time) {
    for (unsigned sampled = 0; sampled < 2; sampled++) {
        uint64_t all = UINT64_MAX;
        for (unsigned split = 0; split < 2; split++) {
            struct sonde_profile_query query = {.event = sampled ? "cycles" : NULL,
                                                .by_core = split,
                                                .by_task = split,
                                                .by_line = split};
            struct sonde_profile_result *result = sonde_profile_result(profile, &query);
            HOLDS(result);
            const char *broken = result_properties(result, &all);
            sonde_profile_free(result);
            if (broken)
                return broken;
        }
        HOLDS(sampled || all <= time * CORES * SOURCES);
    }
    return NULL;
}

static const char *feed_bytes(const uint8_t *data, size_t size, struct sonde_profile *profile,
                              struct sonde_crash *crash) {
    uint64_t time = 0;
    for (const uint8_t *at = data; size >= ITEM_BYTES; at += ITEM_BYTES, size -= ITEM_BYTES) {
        time += at[3] & 15;
        struct sonde_decode_event event = event_from(at, time);
        struct sonde_gap gap = {(enum sonde_gap_kind)(at[1] % SONDE_GAP_KINDS),
                                at[0] & 1 ? SONDE_GAP_ANY : event.source,
                                at[0] & 2 ? SONDE_GAP_ANY
                                          : (uint16_t)sonde_category(event.channel, 0),
                                time,
                                time + at[2],
                                {at[2], SONDE_EXACT}};
        bool is_gap = at[3] >> 4 == 15;
        struct sonde_feed_item item = {is_gap ? SONDE_FEED_GAP : SONDE_FEED_EVENT, time, &gap, NULL,
                                       &event};
        HOLDS(sonde_profile_add(profile, &item) && sonde_crash_add(crash, &item));
        HOLDS(!is_gap || sonde_profile_add_loss(profile, &gap));
    }
    const struct sonde_crash_result *result = sonde_crash_finish(crash);
    HOLDS(result && result->cores <= CORES && result->messages <= 3);
    for (size_t i = 0; i < result->cores; i++)
        for (size_t k = 0; k < result->core[i].calls; k++)
            HOLDS(k < 3 && result->core[i].call[k].time <= result->core[i].time);
    return profile_properties(profile, time);
}

const char *events_properties(const uint8_t *data, size_t size) {
    static const char text[] = "kind,number,name,definition\nclass,0,all,calls tasks samples log\n";
    static struct sonde_names *names;
    names = names ? names : sonde_names_parse("names", text, sizeof text - 1, NULL);
    const struct sonde_firmware *firmware = small_program();
    struct sonde_profile *profile = sonde_profile_open(names, firmware, NULL);
    struct sonde_crash *crash = sonde_crash_open(names, firmware, size, 3);
    const char *broken = feed_bytes(data, size, profile, crash);
    sonde_profile_close(profile);
    sonde_crash_close(crash);
    return broken;
}
