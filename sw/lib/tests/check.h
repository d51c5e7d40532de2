// The library's tests. A failed CHECK ends its test.
#ifndef SONDE_TEST_CHECK_H
#define SONDE_TEST_CHECK_H

#include "writer.h"

void add_test(const char *name, void (*run)(void));
_Noreturn void check_failed(const char *file, int line, const char *condition);

// Named in the message of a failure, so that a test may loop over seeds or cases.
extern uint64_t test_case;
// Room for a capture. Each test finds it empty.
extern struct bytes image;

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        add_test(#name, name);                                                                     \
    }                                                                                              \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

struct sonde_capture *open_image(const struct bytes *bytes);
const struct sonde_capture_finding *find_finding(const struct sonde_capture *capture,
                                                 enum sonde_capture_finding_kind kind);

#endif
