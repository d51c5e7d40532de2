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
#define SONDE_NAMES_MAX_TASKS 1024
#define SONDE_NAMES_SAMPLER_EVENTS 16

enum sonde_names_kind {
    SONDE_NAMES_COUNTER,
    SONDE_NAMES_SOURCE,
    SONDE_NAMES_CHANNEL,
    SONDE_NAMES_CLASS
};

enum sonde_names_role { SONDE_NAMES_INSTANT, SONDE_NAMES_BEGIN, SONDE_NAMES_END };

// The words that define a class. Each gives a meaning to a range of its ids; see docs/events.md.
enum sonde_names_family {
    SONDE_NAMES_PLAIN,
    SONDE_NAMES_SPANS,
    SONDE_NAMES_CALLS,
    SONDE_NAMES_TASKS,
    SONDE_NAMES_SAMPLES,
    SONDE_NAMES_LOG
};

enum sonde_names_id {
    SONDE_NAMES_CALL,
    SONDE_NAMES_RETURN,
    SONDE_NAMES_TRAP,
    SONDE_NAMES_JUMP,
    SONDE_NAMES_INTERRUPT,
    SONDE_NAMES_EXCEPTION,
    SONDE_NAMES_TRAP_RETURN,
    SONDE_NAMES_CAUSE,
    SONDE_NAMES_FAULT_ADDRESS,
    SONDE_NAMES_CALLS_MISSED,
    SONDE_NAMES_TASK_SWITCH = 0x10,
    SONDE_NAMES_TASK_END,
    SONDE_NAMES_INTERRUPT_BEGIN,
    SONDE_NAMES_INTERRUPT_END,
    SONDE_NAMES_SAMPLER_SETTINGS = 0x18,
    SONDE_NAMES_SAMPLES_MISSED,
    SONDE_NAMES_LOG_FIRST = 0x20, // plus the words to come
    SONDE_NAMES_LOG_MORE = 0x30,  // likewise
    SONDE_NAMES_SAMPLE = 0xC0     // plus its event and flags
};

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
const char *sonde_names_task(const struct sonde_names *names, uint32_t word);
const char *sonde_names_sampled(const struct sonde_names *names, uint8_t event_class,
                                unsigned event);

// What an event is by its class's definition. Events of calls, tasks, samples and the log have
// names without `id` rows, and are all instants.
enum sonde_names_family sonde_names_family(const struct sonde_names *names, uint8_t event_class,
                                           uint8_t id);
bool sonde_names_has_family(const struct sonde_names *names, uint8_t event_class,
                            enum sonde_names_family family);
// The core of an event: the one in its source's definition, or else its channel.
unsigned sonde_names_core(const struct sonde_names *names, uint8_t source, uint8_t channel);

#ifdef __cplusplus
}
#endif
#endif
