// Workloads: CSV files of trace events, with the columns cycle, source, channel, class, id and
// payload. `sonde events --csv` writes the same format.
#ifndef SONDE_WORKLOAD_H
#define SONDE_WORKLOAD_H

#include "sonde_decode.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SONDE_WORKLOAD_MAX_BYTES (256u << 20)
#define SONDE_WORKLOAD_MAX_EVENTS 10000000u

// TRACE_SOURCES, TRACE_CHANNELS, TRACE_CLASSES and TRACE_PAYLOAD_WORDS of the configuration.
struct sonde_workload_limits {
    unsigned sources, channels, classes, payload_words;
};

// Sorted by `time`, which is the cycle column. Rows of one cycle keep the order of the file.
// Unused payload words are zero.
struct sonde_workload {
    struct sonde_decode_event *events;
    size_t count;
};

// On failure these return false, leave `workload` empty and say "FILE:LINE: cause". The path "-"
// is standard input. Without `limits`, those of the largest configuration apply.
bool sonde_workload_read(struct sonde_workload *workload, const char *path,
                         const struct sonde_workload_limits *limits,
                         struct sonde_decode_error *error);
bool sonde_workload_parse(struct sonde_workload *workload, const char *name, const void *text,
                          size_t bytes, const struct sonde_workload_limits *limits,
                          struct sonde_decode_error *error);
void sonde_workload_free(struct sonde_workload *workload);

#ifdef __cplusplus
}
#endif
#endif
