#define _POSIX_C_SOURCE 200809L
#include "link.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

bool link_fail(struct link *link, const char *format, ...) {
    if (!link->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(link->failure, sizeof link->failure, format, arguments);
        va_end(arguments);
    }
    link->failed = true;
    return false;
}

double link_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
