// The command line.
#ifndef SONDE_OPTIONS_H
#define SONDE_OPTIONS_H

#include "cli.h"

_Static_assert(OPTIONS <= 64, "a set of options is one word");
#define TAKES(option) (1ULL << OPTION_##option)

struct command {
    const char *name;
    void (*run)(const struct job *job);
    uint64_t options;    // TAKES() of each that it accepts
    unsigned notes;      // what main.c tells about the capture before it runs
    const char *operand; // what it reads, if that is no capture
    // In place of `run`, for a command that has a target and no operand.
    enum exit_code (*run_live)(struct job *job);
};

const char *option_name(enum option_id id);
// help.c. Of all commands, unless `command` names one.
_Noreturn void print_help(const char *command);

// Fills the job's options and operand. `commands` ends with one that has no name. Exits on --help,
// --version and bad usage.
const struct command *parse_command_line(int argc, char **argv, const struct command *commands,
                                         struct job *job);

#endif
