#include "options.h"
#include "output.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef SONDE_COMMAND_VERSION
#error "define SONDE_COMMAND_VERSION as the release, in quotes"
#endif

static const char help_text[] =
    "Usage: sonde COMMAND [OPTION]... FILE\n"
    "Read the captures of Sonde's counters and trace. The FILE - is standard input.\n"
    "\n"
    "Commands:\n"
    "  info CAPTURE                    configuration, time span, packets, every loss\n"
    "  events CAPTURE                  the trace events, in time order\n"
    "  spans CAPTURE                   count, total and percentiles of durations\n"
    "  counters CAPTURE                counter totals and ratios\n"
    "  export --ctf DIR CAPTURE        write CTF 1.8, as for babeltrace2\n"
    "  export --perfetto FILE CAPTURE  write a timeline for Perfetto\n"
    "  report -o FILE.html CAPTURE     write one page of plots\n"
    "  profile --elf FILE CAPTURE      functions by cost, from calls or samples\n"
    "  crash --elf FILE CAPTURE        cause, call stack, last calls and messages\n"
    "  diff OLD NEW                    what changed in counters, spans and functions\n"
    "  size WORKLOAD.csv               try buffer counts, sizes and latencies\n"
    "\n"
    "All but size:\n"
    "  --names FILE         names, spans and ratios, from a CSV file with the columns\n"
    "                       kind,class,number,name,definition,payload\n"
    "                       in place of the capture's own\n"
    "  --capture N          the Nth capture of a file that holds several\n"
    "  --elf [CORE=]FILE    functions, lines, tasks and messages; may be repeated\n"
    "  --ignore-build-id    use an ELF though the capture names another build\n"
    "events, spans, counters, size:\n"
    "  --csv, --json        print CSV, or one JSON object a line: each event, span\n"
    "                       or interval\n"
    "events, spans, export:\n"
    "  --source LIST, --channel LIST, --class LIST, --id LIST\n"
    "                       only these; a LIST is such as 0,2-5,NAME\n"
    "  --from TIME, --to TIME\n"
    "                       only from or up to this cycle, or a time such as 1.5ms\n"
    "counters:\n"
    "  --tasks              each task's share\n"
    "export, report:\n"
    "  -o, --output FILE    where the report goes; - is standard output\n"
    "  -f, --force          replace an earlier result\n"
    "profile (also --csv, --json, --from, --to):\n"
    "  --by EVENT           from the samples of this event, such as cycles\n"
    "  --lines              by source line\n"
    "  --cores, --tasks     each apart; --core N and --task NAME keep only one\n"
    "  --folded             print stacks for flamegraph.pl\n"
    "  --pprof FILE         write a profile for pprof; --force replaces one\n"
    "crash:\n"
    "  --last N             this many calls and messages (12)\n"
    "  --to TIME            look at this moment, and not at the last trigger\n"
    "diff (also --csv, --json, --by):\n"
    "  --old-elf [CORE=]FILE, --new-elf [CORE=]FILE\n"
    "                       the programs, if they differ\n"
    "  --limit [KIND[.MEASURE][:NAME]=]CHANGE\n"
    "                       such as function:crc32=+5% or span.p99=+200; may be repeated\n"
    "size:\n"
    "  --config NAME        start from small, default or large\n"
    "  --param NAME=VALUE   change a parameter\n"
    "  --buffers LIST       values of TRACE_BUFFERS (4,8,16,32)\n"
    "  --buffer-bytes LIST  values of TRACE_BUFFER_BYTES (128,256,512)\n"
    "  --latency LIST       cycles until memory answers (0,64)\n"
    "  --drop               sources drop instead of stalling\n"
    "\n"
    "  -h, --help           show this text\n"
    "  -V, --version        show the version\n"
    "\n"
    "Exit status: 0 done, 1 error, 2 bad usage, 3 done with what is whole of a\n"
    "truncated or damaged capture, or with a limit undecided, 4 a limit is exceeded.\n";

static const struct {
    const char *name;
    enum { FLAG, VALUE, LIST, REPEATED } takes;
} options[OPTIONS] = {[OPTION_NAMES] = {"names", VALUE},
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
                      [OPTION_TASK] = {"task", VALUE},
                      [OPTION_FOLDED] = {"folded", FLAG},
                      [OPTION_PPROF] = {"pprof", VALUE},
                      [OPTION_LAST] = {"last", VALUE},
                      [OPTION_OLD_ELF] = {"old-elf", REPEATED},
                      [OPTION_NEW_ELF] = {"new-elf", REPEATED},
                      [OPTION_LIMIT] = {"limit", REPEATED}};

#define TRY_HELP "; see sonde --help"

static _Noreturn void print_and_exit(const char *text) {
    struct output *out = output_stdout();
    put_text(out, text);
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
    for (int c; (c = getopt_long(argc, argv, ":hVfo:", table, NULL)) != -1;) {
        if (c == 'h')
            print_and_exit(help_text);
        if (c == 'V')
            print_and_exit("sonde " SONDE_COMMAND_VERSION "\n");
        if (c == ':')
            fail(EXIT_USAGE, "%s needs a value" TRY_HELP, argv[optind - 1]);
        if (c == '?' && optopt >= FIRST_LONG)
            fail(EXIT_USAGE, "--%s takes no value" TRY_HELP, options[optopt - FIRST_LONG].name);
        if (c == '?')
            fail(EXIT_USAGE, "unknown option %s" TRY_HELP,
                 optopt ? label("-%c", optopt).text : argv[optind - 1]);
        int id = c == 'f' ? OPTION_FORCE : c == 'o' ? OPTION_OUTPUT : c - FIRST_LONG;
        set_option(job, (enum option_id)id, options[id].takes == FLAG ? "" : optarg);
    }
}

static void check_options(const struct job *job, const struct command *command) {
    char *const *option = job->option;
    uint64_t taken = command->options | (command->options & TAKES(NAMES) ? TAKES(CAPTURE) : 0);
    for (int i = 0; i < OPTIONS; i++)
        if (option[i] && !(taken >> i & 1))
            fail(EXIT_USAGE, "%s has no option --%s" TRY_HELP, command->name, options[i].name);
    if (option[OPTION_CSV] && option[OPTION_JSON])
        fail(EXIT_USAGE, "choose one of --csv and --json");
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
        print_and_exit(help_text);
    const struct command *command = commands;
    while (strcmp(argv[optind], command->name) != 0)
        if (!(++command)->name)
            fail(EXIT_USAGE, "unknown command \"%s\"" TRY_HELP, argv[optind]);
    bool compares = strcmp(command->name, "diff") == 0;
    if (compares && argc - optind != 3)
        fail(EXIT_USAGE, "diff needs two captures, the old and the new" TRY_HELP);
    if (!compares && argc - optind != 2)
        fail(EXIT_USAGE, "%s needs exactly one %s" TRY_HELP, command->name,
             command->operand ? command->operand : "capture");
    job->operand = argv[optind + 1];
    job->second_operand = argv[optind + 2];
    check_options(job, command);
    return command;
}
