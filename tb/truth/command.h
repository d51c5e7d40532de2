// Runs `sonde` on the capture, and takes its output apart.
#ifndef TRUTH_COMMAND_H
#define TRUTH_COMMAND_H

#include "verdict.h"

#include <stdio.h>

// Writes the names file into the folder, which is also where the capture goes.
void command_set_up(const char *program, const char *folder, const char *names);
FILE *command_new_capture(void);

// The arguments have one space between them. A CSV's header is taken off.
void command_run(const char *arguments);
const char *command_latest(void);

// The next line of the output, or null. A failure quotes it.
char *command_line(void);
// Goes to the next row of a CSV, if there is one.
bool command_row(void);
const char *cell(const char *column);
uint64_t cell_number(const char *column);
enum trust cell_trust(const char *column);

// Skips to the next digit and past its number, which may have commas.
uint64_t take_number(const char **text);
bool starts_with(const char *text, const char *start);

#endif
