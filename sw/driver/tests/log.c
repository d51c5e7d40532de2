// Makes messages with SONDE_LOG, takes their stores as a stimulus port would, and compares the
// events with docs/events.md. It is built as C and as C++, with each SONDE_LOG_WORDS.
#include "sonde_stimulus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (printf("line %d: %s is false\n", __LINE__, #condition), exit(1)))

static volatile uint32_t fake_port[4 << 16];
static uint32_t stored[16], word_count, staged, promised, evaluations;

static void take_store(volatile uint32_t *address, uint32_t value);
#define sonde_stimulus_store take_store
#define SONDE_LOG_PORT fake_port
#define SONDE_LOG_CHANNEL 3
#define SONDE_LOG_CLASS 9
#include "sonde_log.h"

static void take_store(volatile uint32_t *address, uint32_t value) {
    uint32_t word = (uint32_t)(address - fake_port), length = word & 15, id = word >> 4 & 255;
    REQUIRE(word >> 12 == 0x39 && word_count < 16);
    stored[word_count++] = value;
    if (length == 15) {
        staged++;
        return;
    }
    bool first = length == word_count;
    REQUIRE(length == staged + 1 && length <= SONDE_LOG_WORDS);
    REQUIRE(id >> 4 == (first ? 2U : 3U) && (first || promised == length + (id & 15)));
    promised = id & 15;
    REQUIRE(length == SONDE_LOG_WORDS || promised == 0);
    staged = 0;
}

// This program is linked with its formats loaded, at addresses that fit a word.
static void expect(const char *format, const uint32_t *arguments, size_t count) {
    REQUIRE(promised == 0 && staged == 0 && word_count == 1 + count);
    const char *entry = (const char *)(uintptr_t)stored[0]; // NOLINT(performance-no-int-to-ptr)
    REQUIRE(strcmp(entry, format) == 0);
    const char *place = entry + strlen(entry) + 1;
    REQUIRE(strncmp(place, __FILE__ ":", sizeof __FILE__) == 0);
    REQUIRE(strtol(place + sizeof __FILE__, NULL, 10) > 50);
    REQUIRE(count == 0 || memcmp(stored + 1, arguments, 4 * count) == 0);
    word_count = 0;
}

#define EXPECT(format, ...)                                                                        \
    do {                                                                                           \
        const uint32_t wanted[] = {__VA_ARGS__};                                                   \
        expect(format, wanted, sizeof wanted / sizeof *wanted);                                    \
    } while (0)

int main(void) {
    SONDE_LOG("no arguments");
    expect("no arguments", NULL, 0);

    signed char small = -2;
    struct {
        unsigned bits : 3;
    } field = {5};
    SONDE_LOG("%hhd %c %d %d %*u", small, 'x', field.bits, small < 0, 4, ++evaluations);
    EXPECT("%hhd %c %d %d %*u", 0xFFFFFFFE, 'x', 5, 1, 4, 1);
    REQUIRE(evaluations == 1);

    SONDE_LOG("%lld %f %g", -0x100000002LL, 1.5F, -2.0);
    EXPECT("%lld %f %g", 0xFFFFFFFE, 0xFFFFFFFE, 0, 0x3FF80000, 0, 0xC0000000);

    static const char text[] = "an array";
    REQUIRE(sizeof(void *) == 8);
    SONDE_LOG("%s %p %zu", text, (void *)0, sizeof text);
    EXPECT("%s %p %zu", (uint32_t)(uintptr_t)text, 0, 0, 0, 9, 0);

    SONDE_LOG("%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    EXPECT("%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return 0;
}
