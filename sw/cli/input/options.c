#include "options.h"
#include "output.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef SONDE_COMMAND_VERSION
#error "define SONDE_COMMAND_VERSION as the release, in quotes"
#endif

static const struct {
    const char *name;
    enum { FLAG, VALUE, LIST, REPEATED } takes;
} options[OPTIONS] = {
    [OPTION_NAMES] = {"names", VALUE},
    [OPTION_CAPTURE] = {"capture", VALUE},
    [OPTION_CSV] = {"csv", FLAG},
    [OPTION_JSON] = {"json", FLAG},
    [OPTION_SOURCE] = {"source", LIST},
    [OPTION_CHANNEL] = {"channel", LIST},
    [OPTION_CLASS] = {"class", LIST},
    [OPTION_ID] = {"id", LIST},
    [OPTION_FROM] = {"from", VALUE},
    [OPTION_TO] = {"to", VALUE},
    [OPTION_CTF] = {"ctf", VALUE},
    [OPTION_PERFETTO] = {"perfetto", VALUE},
    [OPTION_OUTPUT] = {"output", VALUE},
    [OPTION_FORCE] = {"force", FLAG},
    [OPTION_CONFIG] = {"config", VALUE},
    [OPTION_PARAM] = {"param", LIST},
    [OPTION_BUFFERS] = {"buffers", LIST},
    [OPTION_BUFFER_BYTES] = {"buffer-bytes", LIST},
    [OPTION_LATENCY] = {"latency", LIST},
    [OPTION_DROP] = {"drop", FLAG},
    [OPTION_ELF] = {"elf", REPEATED},
    [OPTION_IGNORE_BUILD_ID] = {"ignore-build-id", FLAG},
    [OPTION_BY] = {"by", VALUE},
    [OPTION_LINES] = {"lines", FLAG},
    [OPTION_CORES] = {"cores", FLAG},
    [OPTION_CORE] = {"core", VALUE},
    [OPTION_TASKS] = {"tasks", FLAG},
    [OPTION_HISTOGRAMS] = {"histograms", FLAG},
    [OPTION_TASK] = {"task", VALUE},
    [OPTION_FOLDED] = {"folded", FLAG},
    [OPTION_PPROF] = {"pprof", VALUE},
    [OPTION_MAX_STACKS] = {"max-stacks", VALUE},
    [OPTION_LAST] = {"last", VALUE},
    [OPTION_OLD_ELF] = {"old-elf", REPEATED},
    [OPTION_NEW_ELF] = {"new-elf", REPEATED},
    [OPTION_LIMIT] = {"limit", REPEATED},
    [OPTION_TARGET] = {"target", VALUE},
    [OPTION_REGION] = {"region", VALUE},
    [OPTION_OPENOCD] = {"openocd", VALUE},
    [OPTION_LITEX] = {"litex", VALUE},
    [OPTION_UIO] = {"uio", VALUE},
    [OPTION_SERIAL] = {"serial", VALUE},
    [OPTION_BAUD] = {"baud", VALUE},
    [OPTION_TIMEOUT] = {"timeout", VALUE},
    [OPTION_TAKE_OVER] = {"take-over", FLAG},
    [OPTION_COUNTERS] = {"counters", LIST},
    [OPTION_TIME] = {"time", VALUE},
    [OPTION_INTERVAL] = {"interval", VALUE},
    [OPTION_PERIOD] = {"period", VALUE},
    [OPTION_COUNTER_PERIOD] = {"counter-period", VALUE},
    [OPTION_CALLS] = {"calls", FLAG},
    [OPTION_RING] = {"ring", VALUE},
    [OPTION_TRIGGER] = {"trigger", LIST},
    [OPTION_RECORDER] = {"recorder", FLAG},
    [OPTION_AFTER] = {"after", VALUE},
    [OPTION_FETCH] = {"fetch", FLAG},
    [OPTION_RESCUE] = {"rescue", FLAG},
};

static const struct {
    char letter;
    enum option_id id;
} letters[] = {{'e', OPTION_COUNTERS},
               {'f', OPTION_FORCE},
               {'g', OPTION_CALLS},
               {'I', OPTION_INTERVAL},
               {'o', OPTION_OUTPUT}};

#define TRY_HELP "; see sonde --help"

const char *option_name(enum option_id id) {
    return options[id].name;
}

static _Noreturn void print_version(void) {
    struct output *out = output_stdout();
    put_text(out, "sonde " SONDE_COMMAND_VERSION "\n");
    output_close(out);
    exit(EXIT_OK);
}

static void set_option(struct job *job, enum option_id id, const char *value) {
    char *old = job->option[id];
    if (old && options[id].takes == VALUE)
        fail(EXIT_USAGE, "--%s is given twice", options[id].name);
    size_t size = (old ? strlen(old) : 0) + strlen(value) + 2;
    job->option[id] = allocate(size, 1);
    snprintf(job->option[id], size, "%s%s%s", old ? old : "", old ? "," : "", value);
    free(old);
    struct repeated *values = &job->values[id];
    if (options[id].takes == REPEATED) {
        values->value = checked(realloc(values->value, (values->count + 1) * sizeof value));
        values->value[values->count++] = value;
    }
}

static void read_options(int argc, char **argv, struct job *job) {
    enum { FIRST_LONG = 256 };
    struct option table[OPTIONS + 3] = {{"help", no_argument, NULL, 'h'},
                                        {"version", no_argument, NULL, 'V'}};
    for (int i = 0; i < OPTIONS; i++)
        table[2 + i] = (struct option){options[i].name,
                                       options[i].takes == FLAG ? no_argument : required_argument,
                                       NULL, FIRST_LONG + i};
    for (int c; (c = getopt_long(argc, argv, ":hVe:fgI:o:", table, NULL)) != -1;) {
        if (c == 'h')
            print_help(argv[1]);
        if (c == 'V')
            print_version();
        if (c == ':')
            fail(EXIT_USAGE, "%s needs a value" TRY_HELP, argv[optind - 1]);
        if (c == '?' && optopt >= FIRST_LONG)
            fail(EXIT_USAGE, "--%s takes no value" TRY_HELP, options[optopt - FIRST_LONG].name);
        if (c == '?')
            fail(EXIT_USAGE, "unknown option %s" TRY_HELP,
                 optopt ? label("-%c", optopt).text : argv[optind - 1]);
        enum option_id id = (enum option_id)(c - FIRST_LONG);
        for (size_t i = 0; i < sizeof letters / sizeof *letters; i++)
            id = c == letters[i].letter ? letters[i].id : id;
        set_option(job, id, options[id].takes == FLAG ? "" : optarg);
    }
}

static void exclude(const struct job *job, enum option_id given, uint64_t others, const char *why) {
    for (int i = 0; job->option[given] && i < OPTIONS; i++)
        if (job->option[i] && others >> i & 1)
            fail(EXIT_USAGE, "--%s %s, so it takes no --%s", options[given].name, why,
                 options[i].name);
}

static void check_live_options(const struct job *job, const struct command *command) {
    const uint64_t set_up = TAKES(TAKE_OVER) | TAKES(PERIOD) | TAKES(COUNTER_PERIOD) |
                            TAKES(SOURCE) | TAKES(CHANNEL) | TAKES(CLASS) | TAKES(CALLS) |
                            TAKES(RING) | TAKES(TRIGGER) | TAKES(RECORDER) | TAKES(AFTER);
    // To the other commands, these choose only what is shown.
    uint64_t choices =
        strcmp(command->name, "record") == 0 ? TAKES(COUNTERS) | TAKES(BY) | TAKES(NAMES) : 0;
    exclude(job, OPTION_SERIAL, set_up | choices | TAKES(REGION) | TAKES(FETCH) | TAKES(RESCUE),
            "only listens");
    exclude(job, OPTION_FETCH, set_up | choices | TAKES(TIME) | TAKES(RESCUE), "only reads");
    exclude(job, OPTION_RESCUE, set_up | choices | TAKES(TIME), "begins no run");
    if (job->option[OPTION_BAUD] && !job->option[OPTION_SERIAL])
        fail(EXIT_USAGE, "--baud is for --serial");
    if (job->option[OPTION_AFTER] && !(job->option[OPTION_RECORDER] && job->option[OPTION_TRIGGER]))
        fail(EXIT_USAGE, "--after needs --recorder and --trigger");
}

static void check_options(const struct job *job, const struct command *command) {
    char *const *option = job->option;
    uint64_t taken = command->options;
    if (!command->operand && !command->run_live)
        taken |= TAKES(CAPTURE);
    for (int i = 0; i < OPTIONS; i++)
        if (option[i] && !(taken >> i & 1))
            fail(EXIT_USAGE, "%s has no option --%s" TRY_HELP, command->name, options[i].name);
    if (option[OPTION_CSV] && option[OPTION_JSON])
        fail(EXIT_USAGE, "choose one of --csv and --json");
    if (command->run_live) {
        check_live_options(job, command);
        return;
    }
    if (strcmp(command->name, "export") == 0 && !option[OPTION_CTF] == !option[OPTION_PERFETTO])
        fail(EXIT_USAGE, "export needs one of --ctf DIR and --perfetto FILE");
    if (strcmp(command->name, "report") == 0 && !option[OPTION_OUTPUT])
        fail(EXIT_USAGE, "report needs -o FILE.html");
    if (option[OPTION_NAMES] && strcmp(option[OPTION_NAMES], "-") == 0 &&
        strcmp(job->operand, "-") == 0)
        fail(EXIT_USAGE, "the names and the capture cannot both be standard input");
    if (job->second_operand &&
        ((option[OPTION_NAMES] && strcmp(option[OPTION_NAMES], "-") == 0) ||
         (strcmp(job->operand, "-") == 0 && strcmp(job->second_operand, "-") == 0)))
        fail(EXIT_USAGE, "diff can read only one of its captures from standard input");
}

static _Noreturn void ask_for_command(const struct command *commands) {
    struct label list = label("%s", commands->name);
    for (const struct command *c = commands + 1; c->name; c++)
        list = label("%s%s%s", list.text, c[1].name ? ", " : " or ", c->name);
    fail(EXIT_USAGE, "give a command: %s" TRY_HELP, list.text);
}

const struct command *parse_command_line(int argc, char **argv, const struct command *commands,
                                         struct job *job) {
    read_options(argc, argv, job);
    if (optind == argc)
        ask_for_command(commands);
    if (strcmp(argv[optind], "help") == 0)
        print_help(argv[optind + 1]);
    const struct command *command = commands;
    while (strcmp(argv[optind], command->name) != 0)
        if (!(++command)->name)
            fail(EXIT_USAGE, "unknown command \"%s\"" TRY_HELP, argv[optind]);
    bool compares = strcmp(command->name, "diff") == 0;
    if (compares && argc - optind != 3)
        fail(EXIT_USAGE, "diff needs two captures, the old and the new" TRY_HELP);
    if (command->run_live && argc - optind != 1)
        fail(EXIT_USAGE, "%s takes only options, and not \"%s\"" TRY_HELP, command->name,
             argv[optind + 1]);
    if (!compares && !command->run_live && argc - optind != 2)
        fail(EXIT_USAGE, "%s needs exactly one %s" TRY_HELP, command->name,
             command->operand ? command->operand : "capture");
    job->operand = argv[optind + 1];
    job->second_operand = compares ? argv[optind + 2] : NULL;
    check_options(job, command);
    return command;
}
