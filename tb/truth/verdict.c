#include "verdict.h"

#include "command.h"
#include "plan.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t judged[SUBJECTS][TRUSTS];

static uint64_t run_seed;
static char quoted[256];

void verdict_begin_run(uint64_t seed) {
    run_seed = seed;
    verdict_quote(NULL);
}

void verdict_quote(const char *line) {
    snprintf(quoted, sizeof quoted, "%s", line ? line : "");
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("FAIL truth: ");
    vprintf(format, arguments);
    va_end(arguments);
    if (quoted[0])
        printf("\n    line:    %s", quoted);
    printf("\n    command: %s\n    run:     format %d", command_latest(),
           plan.format == SONDE_FORMAT_1 ? 1 : 2);
    for (enum disturbance d = 0; d < DISTURBANCES; d++)
        if (plan.has[d])
            printf(", %s", disturbance_words[d]);
    printf("\n    repeat:  make test-truth SEED=%" PRIu64 " RUNS=1\n", run_seed);
    exit(EXIT_FAILURE);
}

void must(enum sonde_error error, const char *call) {
    REQUIRE(error == SONDE_OK, "%s: %s", call, sonde_error_text(error));
}

void judge(enum subject subject, const char *what, struct figure shown, uint64_t truth,
           bool must_be_exact) {
    judged[subject][shown.trust]++;
    REQUIRE(shown.trust == EXACT || !must_be_exact, "%s is not exact, though nothing disturbed it",
            what);
    REQUIRE(shown.trust != EXACT || shown.value == truth,
            "%s is exactly %" PRIu64 ", but the truth is %" PRIu64, what, shown.value, truth);
    REQUIRE(shown.trust != PARTIAL || shown.value <= truth,
            "%s is at least %" PRIu64 ", but the truth is %" PRIu64, what, shown.value, truth);
}
