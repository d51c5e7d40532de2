// Reporting a failure, and counting coverage bins.
#include "tb_check.h"
#include "tb_settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 2048, BIN_NAME_BYTES = 120, BIN_BUCKETS = 1024 };

static const char *expected_failure;
static void (*stop_cycle)(bool passed);

void tb_stop_with(void (*stop)(bool passed)) {
    stop_cycle = stop;
}

static _Noreturn void end_run(bool passed) {
    if (stop_cycle != NULL) {
        stop_cycle(passed);
    }
    exit(passed ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void print_repeat_command(void) {
    const char *command = tb_option("REPEAT");
    if (command == NULL || tb_passive()) {
        return;
    }
    printf("Repeat it with: %s SCENARIO=%s SEED=%s", command, tb_option("SCENARIO"),
           tb_option("SEED") != NULL ? tb_option("SEED") : "1");
    static const char *const others[] = {"LENGTH", "EVENTS"};
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        if (tb_option(others[i]) != NULL) {
            printf(" %s='%s'", others[i], tb_option(others[i]));
        }
    }
    printf("%s\n", tb_built_with(TB_BUILD_MODEL) ? "" : " WAVES=1");
}

void tb_refuse(const char *message) {
    fprintf(stderr, "%s\n", message);
    end_run(false);
}

static _Noreturn void report(const char *message) {
    if (expected_failure != NULL && strstr(message, expected_failure) != NULL) {
        end_run(true);
    }
    if (stop_cycle == NULL) {
        tb_refuse(message);
    }
    printf("Failed in cycle %" PRIu64 ": %s\n", tb_now(), message);
    print_repeat_command();
    end_run(false);
}

void tb_fail(const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report(message);
}

void tb_fail_at(const char *file, int line, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tb_fail("%s:%d: %s", file, line, message);
}

void tb_check_equal(const char *file, int line, const char *what, uint64_t value, uint64_t wanted) {
    if (value != wanted) {
        tb_fail_at(file, line, "%s is %" PRIu64 " (0x%" PRIx64 "), not %" PRIu64 " (0x%" PRIx64 ")",
                   what, value, value, wanted, wanted);
    }
}

void tb_check_range(const char *file, int line, const char *what, uint64_t value, uint64_t low,
                    uint64_t high) {
    if (value < low || value > high) {
        tb_fail_at(file, line, "%s is %" PRIu64 ", not in %" PRIu64 " to %" PRIu64, what, value,
                   low, high);
    }
}

void tb_expect_failure(const char *text) {
    expected_failure = text;
}

void tb_check_all_failed_as_expected(void) {
    const char *text = expected_failure;
    expected_failure = NULL;
    if (text != NULL) {
        tb_fail("the expected failure did not come: %s", text);
    }
}

void *tb_resize(void *data, size_t bytes) {
    data = realloc(data, bytes);
    CHECK_MSG(data != NULL, "no memory for %zu bytes", bytes);
    return data;
}

struct bin {
    struct bin *next;
    uint64_t hits;
    char name[BIN_NAME_BYTES];
};

static struct bin *bins[BIN_BUCKETS];

uint64_t *tb_bin(const char *format, ...) {
    struct bin wanted = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(wanted.name, sizeof wanted.name, format, arguments);
    va_end(arguments);

    unsigned hash = 0;
    for (const char *c = wanted.name; *c != '\0'; c++) {
        hash = hash * 31 + (unsigned char)*c;
    }
    struct bin **link = &bins[hash % BIN_BUCKETS];
    while (*link != NULL && strcmp((*link)->name, wanted.name) != 0) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = tb_resize(NULL, sizeof wanted);
        **link = wanted;
    }
    return &(*link)->hits;
}

void tb_write_bins(const char *path) {
    // What a planted fault reaches is no evidence.
    if (expected_failure != NULL) {
        return;
    }
    FILE *file = fopen(path, "a");
    CHECK_MSG(file != NULL, "cannot append to %s", path);
    // Whole lines, so that runs can append side by side.
    setvbuf(file, NULL, _IOLBF, BUFSIZ);
    for (unsigned i = 0; i < BIN_BUCKETS; i++) {
        for (const struct bin *bin = bins[i]; bin != NULL; bin = bin->next) {
            fprintf(file, "%s %" PRIu64 "\n", bin->name, bin->hits);
        }
    }
    CHECK_MSG(fclose(file) == 0, "cannot write %s", path);
}
