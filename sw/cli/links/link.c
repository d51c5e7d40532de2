#include "link.h"

#include <stdarg.h>
#include <stdio.h>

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
