// The command's connection to a running target. A failure in any of these calls ends the command.
#ifndef SONDE_SESSION_H
#define SONDE_SESSION_H

#include "cli.h"
#include "link.h"

// A growing array. Zero it to begin.
struct bytes {
    uint8_t *data;
    size_t size, room;
};
void bytes_append(struct bytes *bytes, const void *data, size_t size);
void bytes_remove(struct bytes *bytes, size_t first, size_t size);

struct session {
    struct job *job;
    struct sonde_target *target;
    struct sonde_capture_header header; // of the job, with only the clock rate until a capture's
    struct bytes names_text;
    struct link link;
    struct label name; // the link's option with its value
    bool exiting;      // a failure must not call exit again
};

// Reads the target file and the names, and reaches nothing yet. There is only one session.
struct session *session_prepare(struct job *job);
void session_open_firmware(struct session *session);
bool session_only_listens(const struct session *session);
// From here on, Ctrl-C only counts in `interruptions`.
void session_connect(struct session *session, bool wants_counters);

__attribute__((format(printf, 2, 3))) _Noreturn void session_fail(struct session *session,
                                                                  const char *format, ...);
void session_read(struct session *session, enum link_space space, uint64_t address, uint32_t *words,
                  size_t count);
void session_write(struct session *session, enum link_space space, uint64_t address,
                   const uint32_t *words, size_t count);

// waiting.c
void catch_interruptions(void);
unsigned interruptions(void);
// Makes the key q an interruption, if standard input is a terminal.
void watch_keys(void);
// Sleeps for at most this long. An interruption may end it.
void doze(double seconds);

// values.c. Each reads an option, and gives `otherwise` if that is absent.
double seconds_option(const struct job *job, enum option_id id, double otherwise);
// Cycles, or a time by the target's clock.
uint64_t cycles_option(const struct job *job, enum option_id id, uint64_t least, uint64_t most,
                       uint64_t otherwise);
// Reads such as 4096, 64K or 2M. Returns what follows, or NULL.
const char *scan_size(const char *text, uint64_t *bytes);
struct label size_label(double bytes); // "1.5 MiB"

#endif
