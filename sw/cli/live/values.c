// Times, numbers and sizes in the options of the live commands.
#include "filter.h"
#include "options.h"
#include "session.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// A bare number is refused, since other tools take it for seconds in some places and milliseconds
// in others.
double seconds_option(const struct job *job, enum option_id id, double otherwise) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}};
    const char *text = job->option[id];
    if (!text)
        return otherwise;
    char *unit;
    double number = strtod(text, &unit);
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcmp(unit, units[i].name) == 0 && number > 0 && number < 1e9)
            return number * units[i].seconds;
    fail(EXIT_USAGE, "--%s: \"%s\" is no time such as 500ms, 2s, 10min or 1h", option_name(id),
         text);
}

uint64_t cycles_option(const struct job *job, enum option_id id, uint64_t least, uint64_t most,
                       uint64_t otherwise) {
    const char *text = job->option[id];
    return text ? option_within(id, parse_time(job, option_name(id), text), least, most, " cycles")
                : otherwise;
}

const char *scan_size(const char *text, uint64_t *bytes) {
    static const char prefixes[] = "KMG";
    const char *end = scan_number(text, bytes);
    const char *prefix = end && *end ? strchr(prefixes, toupper((unsigned char)*end)) : NULL;
    if (!prefix)
        return end;
    unsigned shift = 10 * (unsigned)(prefix + 1 - prefixes);
    if (*bytes > UINT64_MAX >> shift)
        return NULL;
    *bytes <<= shift;
    return end + (strcmp(end + 1, "iB") == 0 ? 3 : 1);
}

struct label size_label(double bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (bytes /= 1024; bytes >= 1024 && unit < 2; unit++)
        bytes /= 1024;
    return label("%.1f %s", bytes, units[unit]);
}
