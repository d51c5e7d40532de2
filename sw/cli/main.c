// The `sonde` command.
#include "open.h"
#include "options.h"
#include "output.h"

#define FIRMWARE (TAKES(ELF) | TAKES(IGNORE_BUILD_ID))
#define NAMING (TAKES(NAMES) | FIRMWARE)
#define TABLES (TAKES(CSV) | TAKES(JSON))
#define FILTERS                                                                                    \
    (TAKES(SOURCE) | TAKES(CHANNEL) | TAKES(CLASS) | TAKES(ID) | TAKES(FROM) | TAKES(TO))
#define SIZES                                                                                      \
    (TAKES(CONFIG) | TAKES(PARAM) | TAKES(BUFFERS) | TAKES(BUFFER_BYTES) | TAKES(LATENCY) |        \
     TAKES(DROP))
#define PROFILES                                                                                   \
    (TAKES(BY) | TAKES(LINES) | TAKES(CORES) | TAKES(CORE) | TAKES(TASKS) | TAKES(TASK) |          \
     TAKES(FOLDED) | TAKES(PPROF) | TAKES(FORCE) | TAKES(FROM) | TAKES(TO) | TAKES(MAX_STACKS))
#define DIFFS (TAKES(BY) | TAKES(OLD_ELF) | TAKES(NEW_ELF) | TAKES(LIMIT) | TAKES(MAX_STACKS))
#define LINKS                                                                                      \
    (TAKES(TARGET) | TAKES(REGION) | TAKES(OPENOCD) | TAKES(LITEX) | TAKES(UIO) | TAKES(SERIAL) |  \
     TAKES(BAUD) | TAKES(TIMEOUT))
#define LIVE (LINKS | TAKES(NAMES) | TAKES(COUNTERS) | TAKES(TIME) | TAKES(TAKE_OVER))
#define SAMPLING (TAKES(BY) | TAKES(PERIOD))
#define RECORDS                                                                                    \
    (TAKES(OUTPUT) | TAKES(FORCE) | TAKES(SOURCE) | TAKES(CHANNEL) | TAKES(CLASS) | TAKES(CALLS) | \
     TAKES(COUNTER_PERIOD) | TAKES(RING) | TAKES(TRIGGER) | TAKES(RECORDER) | TAKES(AFTER) |       \
     TAKES(FETCH) | TAKES(RESCUE))

static void run_counter_view(const struct job *job) {
    if (job->option[OPTION_HISTOGRAMS])
        run_histograms(job);
    else
        (job->option[OPTION_TASKS] ? run_shares : run_counters)(job);
}

static void run_export(const struct job *job) {
    (job->option[OPTION_CTF] ? run_ctf : run_perfetto)(job);
}

static const struct command commands[] = {
    {"info", run_info, NAMING, NOTE_ALL_FINDINGS, NULL, NULL},
    {"events", run_events, NAMING | TABLES | FILTERS, NOTE_EVENTS, NULL, NULL},
    {"spans", run_spans, NAMING | TABLES | FILTERS, NOTE_EVENTS, NULL, NULL},
    {"counters", run_counter_view, NAMING | TAKES(TASKS) | TAKES(HISTOGRAMS) | TABLES, NOTE_SAMPLES,
     NULL, NULL},
    {"export", run_export, NAMING | FILTERS | TAKES(CTF) | TAKES(PERFETTO) | TAKES(FORCE),
     NOTE_EVENTS | NOTE_SAMPLES, NULL, NULL},
    {"report", run_report, NAMING | TAKES(OUTPUT) | TAKES(FORCE) | TAKES(MAX_STACKS), 0, NULL,
     NULL},
    {"profile", run_profile, NAMING | TABLES | PROFILES, NOTE_EVENTS, NULL, NULL},
    {"crash", run_crash, NAMING | TAKES(LAST) | TAKES(TO), NOTE_EVENTS, NULL, NULL},
    {"diff", NULL, NAMING | TABLES | DIFFS, 0, NULL, NULL},
    {"size", run_size, TABLES | SIZES, 0, "workload", NULL},
    {"stat", NULL, LIVE | TABLES | TAKES(INTERVAL), 0, NULL, run_stat},
    {"record", NULL, LIVE | SAMPLING | RECORDS, 0, NULL, run_record},
    {"top", NULL, LIVE | SAMPLING | FIRMWARE | TAKES(INTERVAL), 0, NULL, run_top},
    {0},
};

static void open_side(struct job *job) {
    open_capture(job, NOTE_EVENTS | NOTE_SAMPLES);
}

static enum exit_code read_capture(struct job *job, const struct command *command) {
    open_capture(job, command->notes);
    command->run(job);
    need_memory(!sonde_firmware_lacked_memory(job->firmware));
    enum exit_code code = job->summary->damaged ? EXIT_DAMAGED : EXIT_OK;
    close_inputs(job);
    return code;
}

int main(int argc, char **argv) {
    static struct job job;
    catch_exhaustion();
    const struct command *command = parse_command_line(argc, argv, commands, &job);
    enum exit_code code = EXIT_OK;
    if (command->run_live)
        code = command->run_live(&job);
    else if (command->operand)
        command->run(&job);
    else if (job.second_operand)
        code = run_diff(&job, open_side);
    else
        code = read_capture(&job, command);
    progress_clear();
    return (int)code;
}
