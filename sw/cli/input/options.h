// The command line.
#ifndef SONDE_OPTIONS_H
#define SONDE_OPTIONS_H

#include "cli.h"

#define TAKES(option) (1ULL << OPTION_##option)

struct command {
    const char *name;
    void (*run)(const struct job *job);
    uint64_t options;    // TAKES() of each that it accepts
    unsigned notes;      // what main.c tells about the capture before it runs
    const char *operand; // what it reads, if that is no capture
};

// Fills the job's options and operand. `commands` ends with one that has no name. Exits on --help,
// --version and bad usage.
const struct command *parse_command_line(int argc, char **argv, const struct command *commands,
                                         struct job *job);

#endif
