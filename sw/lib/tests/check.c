#include "check.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    void (*run)(void);
} tests[300];
static size_t count, running;
static jmp_buf escape;
uint64_t test_case;
struct bytes image;

void add_test(const char *name, void (*run)(void)) {
    if (count == sizeof tests / sizeof *tests)
        abort();
    tests[count].name = name;
    tests[count++].run = run;
}

void check_failed(const char *file, int line, const char *condition) {
    printf("FAIL %s: %s:%d, case %" PRIu64 ": %s\n", tests[running].name, file, line, test_case,
           condition);
    longjmp(escape, 1);
}

struct sonde_capture *open_image(const struct bytes *bytes) {
    struct sonde_capture *capture = sonde_capture_open_memory(bytes->data, bytes->size, NULL);
    CHECK(capture);
    return capture;
}

const struct sonde_capture_finding *find_finding(const struct sonde_capture *capture,
                                                 enum sonde_capture_finding_kind kind) {
    const struct sonde_capture_summary *summary = sonde_capture_summary(capture);
    for (size_t i = 0; i < summary->findings && i < SONDE_CAPTURE_MAX_FINDINGS; i++)
        if (summary->finding[i].kind == kind)
            return &summary->finding[i];
    return NULL;
}

// An argument runs only the tests with that in their name.
int main(int argc, char **argv) {
    static int status;
    for (running = 0; running < count; running++) {
        if (argc > 1 && !strstr(tests[running].name, argv[1]))
            continue;
        test_case = 0;
        image.size = 0; // tests share their seeds, and so their run ids
        if (setjmp(escape) == 0) {
            tests[running].run();
            printf("PASS %s\n", tests[running].name);
        } else {
            status = 1;
        }
        fflush(stdout);
    }
    return status;
}
