// What the commands of `sonde` share.
#ifndef SONDE_CLI_H
#define SONDE_CLI_H

#include "sonde_firmware.h"
#include "sonde_losses.h"
#include "sonde_names.h"

enum exit_code { EXIT_OK, EXIT_ERROR, EXIT_USAGE, EXIT_DAMAGED, EXIT_EXCEEDED };

enum option_id {
    OPTION_NAMES,
    OPTION_CAPTURE,
    OPTION_CSV,
    OPTION_JSON,
    OPTION_SOURCE,
    OPTION_CHANNEL,
    OPTION_CLASS,
    OPTION_ID,
    OPTION_FROM,
    OPTION_TO,
    OPTION_TASKS,
    OPTION_HISTOGRAMS,
    OPTION_CTF,
    OPTION_PERFETTO,
    OPTION_OUTPUT,
    OPTION_FORCE,
    OPTION_CONFIG,
    OPTION_PARAM,
    OPTION_BUFFERS,
    OPTION_BUFFER_BYTES,
    OPTION_LATENCY,
    OPTION_DROP,
    OPTION_ELF,
    OPTION_IGNORE_BUILD_ID,
    OPTION_BY,
    OPTION_LINES,
    OPTION_CORES,
    OPTION_CORE,
    OPTION_TASK,
    OPTION_FOLDED,
    OPTION_PPROF,
    OPTION_MAX_STACKS,
    OPTION_LAST,
    OPTION_OLD_ELF,
    OPTION_NEW_ELF,
    OPTION_LIMIT,
    OPTION_TARGET,
    OPTION_REGION,
    OPTION_OPENOCD,
    OPTION_LITEX,
    OPTION_UIO,
    OPTION_SERIAL,
    OPTION_BAUD,
    OPTION_TIMEOUT,
    OPTION_TAKE_OVER,
    OPTION_COUNTERS,
    OPTION_TIME,
    OPTION_INTERVAL,
    OPTION_PERIOD,
    OPTION_COUNTER_PERIOD,
    OPTION_CALLS,
    OPTION_RING,
    OPTION_TRIGGER,
    OPTION_RECORDER,
    OPTION_AFTER,
    OPTION_FETCH,
    OPTION_RESCUE,
    OPTIONS
};

// Of an option that may be repeated, and whose values may hold commas.
struct repeated {
    const char **value;
    size_t count;
};

// One run of a command.
struct job {
    // NULL if absent, "" for a flag. The values of a repeated list are joined with commas.
    char *option[OPTIONS];
    struct repeated values[OPTIONS];
    const char *second_operand;
    const char *operand; // as given
    const char *input;   // the operand, as messages call it
    struct sonde_names *names;
    struct sonde_firmware *firmware;
    struct sonde_capture *capture;
    const struct sonde_capture_header *header;
    const struct sonde_capture_summary *summary;
};

void run_info(const struct job *job);
void run_events(const struct job *job);
void run_spans(const struct job *job);
void run_counters(const struct job *job);
void run_shares(const struct job *job);
void run_histograms(const struct job *job);
void run_ctf(const struct job *job);
void run_perfetto(const struct job *job);
void run_report(const struct job *job);
void run_size(const struct job *job);
void run_profile(const struct job *job);
void run_crash(const struct job *job);
// `open_side` opens the inputs of a copy of the job, which close_inputs closes.
enum exit_code run_diff(const struct job *job, void (*open_side)(struct job *job));
void close_inputs(struct job *job);
enum exit_code run_stat(struct job *job);
enum exit_code run_record(struct job *job);
enum exit_code run_top(struct job *job);

// messages.c. All of these go to standard error.
__attribute__((format(printf, 1, 2))) void warn(const char *format, ...);
__attribute__((format(printf, 2, 3))) _Noreturn void fail(enum exit_code code, const char *format,
                                                          ...);
// Ends the command if `memory` is NULL.
void *checked(void *memory);
void need_memory(bool had_enough);
void *allocate(size_t count, size_t bytes);
// Ends the command if the capture could not be read to its end.
void check_reading(const struct job *job);
// The progress line, which appears on a terminal once the work has taken a while.
void progress_begin(const char *work);
void progress_update(void *unused, double done);
bool progress_is_wanted(void);
// In place of progress_update: when a line is due, show one.
bool progress_is_due(void);
void progress_show(const char *text);
void progress_clear(void);

// labels.c. The results are values, so that several can be used in one call.
struct label {
    char text[2 * SONDE_NAMES_MAX_LENGTH + 16];
};
__attribute__((format(printf, 1, 2))) struct label label(const char *format, ...);
struct label grouped(uint64_t number);                         // 1,234,567
struct label duration(const struct job *job, uint64_t cycles); // "1,200 cycles (12 us)"
// The name, or else such as "channel 3".
struct label name_of(const struct job *job, enum sonde_names_kind kind, unsigned number);
struct label event_name(const struct job *job, uint8_t event_class, uint8_t id);
struct label category_name(const struct job *job, unsigned channel, unsigned event_class);
struct label series_name(unsigned series);
struct label trigger_causes(uint32_t causes); // "" before the trigger
struct label finding_label(const struct sonde_capture_finding *finding);

static inline uint64_t min_of(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_of(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
