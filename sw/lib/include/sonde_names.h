// Names files: CSV files that name counters, sources, channels, classes and ids, mark the events
// that begin and end spans, and define ratios of counters. All names are UTF-8.
#ifndef SONDE_NAMES_H
#define SONDE_NAMES_H

#include "sonde_decode.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_NAMES_MAX_BYTES (1u << 20)
#define SONDE_NAMES_MAX_LENGTH 120 // bytes in a name
#define SONDE_NAMES_MAX_RATIOS 64

enum sonde_names_kind {
    SONDE_NAMES_COUNTER,
    SONDE_NAMES_SOURCE,
    SONDE_NAMES_CHANNEL,
    SONDE_NAMES_CLASS
};

enum sonde_names_role { SONDE_NAMES_INSTANT, SONDE_NAMES_BEGIN, SONDE_NAMES_END };

struct sonde_names_event {
    const char *name; // or NULL
    enum sonde_names_role role;
    unsigned number;          // the id, or the span's number in a class of spans
    const char *const *words; // NULL, or for each payload word its name or NULL
};

// scale * numerator / denominator, which are counter numbers.
struct sonde_names_ratio {
    const char *name;
    unsigned numerator, denominator;
    double scale;
};

struct sonde_names;

// On failure these return NULL and say "FILE:LINE: cause". The path "-" is standard input.
struct sonde_names *sonde_names_read(const char *path, struct sonde_decode_error *error);
struct sonde_names *sonde_names_parse(const char *name, const void *text, size_t bytes,
                                      struct sonde_decode_error *error);
void sonde_names_free(struct sonde_names *names);

// `names` may be NULL, which names nothing. What has no name, or does not exist, gives NULL.
const char *sonde_names_get(const struct sonde_names *names, enum sonde_names_kind kind,
                            unsigned number);
struct sonde_names_event sonde_names_event(const struct sonde_names *names, uint8_t event_class,
                                           uint8_t id);
const struct sonde_names_ratio *sonde_names_ratio(const struct sonde_names *names, unsigned index);

#ifdef __cplusplus
}
#endif
#endif
