// The command line.
#ifndef SONDE_OPTIONS_H
#define SONDE_OPTIONS_H

#include "cli.h"

enum command {
    COMMAND_INFO,
    COMMAND_EVENTS,
    COMMAND_COUNTERS,
    COMMAND_EXPORT,
    COMMAND_REPORT,
    COMMAND_SIZE,
    COMMANDS
};

// Fills the job's options and `*operand`. Exits on --help, --version and bad usage.
enum command parse_command_line(int argc, char **argv, struct job *job, const char **operand);

#endif
