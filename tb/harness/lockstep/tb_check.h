// Checks and functional coverage. They work in cores, hooks and observers alike.
#ifndef TB_CHECK_H
#define TB_CHECK_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#define TB_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

// Ends the run with the cycle, the message and the command that repeats it.
_Noreturn void tb_fail(const char *format, ...) TB_PRINTF(1);
_Noreturn void tb_fail_at(const char *file, int line, const char *format, ...) TB_PRINTF(3);
// Ends the run with the message alone. It is for what the user gave, such as a bad workload.
_Noreturn void tb_refuse(const char *message);

#define CHECK_MSG(condition, ...)                                                                  \
    ((condition) ? (void)0 : tb_fail_at(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(condition) CHECK_MSG(condition, "%s is false", #condition)

// These compare as uint64_t, and print the values.
#define CHECK_EQ(value, wanted)                                                                    \
    tb_check_equal(__FILE__, __LINE__, #value, (uint64_t)(value), (uint64_t)(wanted))
#define CHECK_RANGE(value, low, high)                                                              \
    tb_check_range(__FILE__, __LINE__, #value, (uint64_t)(value), (uint64_t)(low), (uint64_t)(high))

void tb_check_equal(const char *file, int line, const char *what, uint64_t value, uint64_t wanted);
void tb_check_range(const char *file, int line, const char *what, uint64_t value, uint64_t low,
                    uint64_t high);

// For tests of checks: the run passes at a failure whose message contains the text, and only then.
void tb_expect_failure(const char *text);

// realloc that fails the run when memory is short.
void *tb_resize(void *data, size_t bytes);

// The counter of a coverage bin, whose name has no spaces. Asking for it declares the bin, so that
// one that is never hit is listed with 0. Keep the pointer where speed matters.
uint64_t *tb_bin(const char *format, ...) TB_PRINTF(1);
#define TB_COVER(...) ((void)++*tb_bin(__VA_ARGS__))

// For run.c. Within a cycle, `stop` ends the run and does not return. With NULL the process exits.
void tb_stop_with(void (*stop)(bool passed));
void tb_check_all_failed_as_expected(void);
void tb_write_bins(const char *path);

#endif
