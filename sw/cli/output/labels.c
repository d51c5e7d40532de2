// How numbers and names are shown to people.
#include "cli.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct label label(const char *format, ...) {
    struct label result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct label grouped(uint64_t number) {
    struct label digits = label("%" PRIu64, number), result;
    char *out = result.text;
    size_t left = strlen(digits.text);
    for (const char *in = digits.text; left;) {
        *out++ = *in++;
        if (--left % 3 == 0 && left)
            *out++ = ',';
    }
    *out = '\0';
    return result;
}

struct label duration(const struct job *job, uint64_t cycles) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    if (!job->header->rate_hz)
        return label("%s cycles", grouped(cycles).text);
    double time = (double)cycles / (double)job->header->rate_hz;
    size_t unit = 0;
    for (; cycles && time < 1 && unit < 3; unit++)
        time *= 1000;
    return label("%s cycles (%.3f %s)", grouped(cycles).text, time, units[unit]);
}

struct label name_of(const struct job *job, enum sonde_names_kind kind, unsigned number) {
    static const char *const kinds[] = {"counter", "source", "channel", "class"};
    const char *name = sonde_names_get(job->names, kind, number);
    return name ? label("%s", name) : label("%s %u", kinds[kind], number);
}

struct label event_name(const struct job *job, uint8_t event_class, uint8_t id) {
    struct sonde_names_event event = sonde_names_event(job->names, event_class, id);
    if (event.name)
        return label("%s", event.name);
    return label("%s %u", event.number == id ? "id" : "span", event.number);
}

struct label category_name(const struct job *job, unsigned channel, unsigned event_class) {
    return label("%s / %s", name_of(job, SONDE_NAMES_CHANNEL, channel).text,
                 name_of(job, SONDE_NAMES_CLASS, event_class).text);
}

struct label series_name(unsigned series) {
    return label("FIFO %u %s", series / 2, series % 2 ? "samples" : "copies");
}

struct label trigger_causes(uint32_t causes) {
    static const char *const names[] = {"input", "error", "counter", "software"};
    struct label list = {""};
    for (unsigned i = 0; i < 4; i++)
        if (causes & SONDE_CAPTURE_TRIGGER_INPUT << i)
            list = label("%s%s%s", list.text, *list.text ? ", " : "", names[i]);
    return list;
}

struct label finding_label(const struct sonde_capture_finding *finding) {
    struct label bytes = {""};
    if (finding->bytes)
        bytes = label(", %s byte%s%s", grouped(finding->bytes).text, finding->bytes == 1 ? "" : "s",
                      finding->kind == SONDE_CAPTURE_TRUNCATED ? " short" : "");
    return label("offset %" PRIu64 " (0x%" PRIx64 ")%s: %s", finding->offset, finding->offset,
                 bytes.text, sonde_capture_finding_text(finding->kind));
}
