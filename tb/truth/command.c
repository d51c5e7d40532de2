#define _POSIX_C_SOURCE 200809L
#include "command.h"

#include "plan.h"

#include <ctype.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

enum { PATH_BYTES = 1024, MAX_WORDS = 24 };

static const char *sonde_path;
static char capture_path[PATH_BYTES], names_path[PATH_BYTES];
static char output_path[PATH_BYTES], messages_path[PATH_BYTES];
static char latest[4 * PATH_BYTES];
static FILE *output;
static char line[1024], header[sizeof line];
static char *columns[MAX_WORDS + 1], *cells[MAX_WORDS + 1];

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    REQUIRE(file, "cannot open %s", path);
    return file;
}

void command_set_up(const char *program, const char *folder, const char *names) {
    sonde_path = program;
    snprintf(capture_path, PATH_BYTES, "%s/capture.bin", folder);
    snprintf(names_path, PATH_BYTES, "%s/names.csv", folder);
    snprintf(output_path, PATH_BYTES, "%s/output.txt", folder);
    snprintf(messages_path, PATH_BYTES, "%s/messages.txt", folder);
    FILE *file = open_file(names_path, "w");
    REQUIRE(fputs(names, file) >= 0 && fclose(file) == 0, "cannot write %s", names_path);
}

FILE *command_new_capture(void) {
    return open_file(capture_path, "wb");
}

const char *command_latest(void) {
    return latest;
}

// The list ends with a null.
static void split(char *text, char separator, char **words) {
    for (unsigned n = 0; text; n++) {
        REQUIRE(n < MAX_WORDS, "too many words");
        words[n] = text;
        words[n + 1] = NULL;
        if ((text = strchr(text, separator)))
            *text++ = '\0';
    }
}

static int spawn_and_wait(char **words) {
    enum { REPLACE = O_WRONLY | O_CREAT | O_TRUNC };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, output_path, REPLACE, 0666);
    posix_spawn_file_actions_addopen(&actions, 2, messages_path, REPLACE, 0666);
    pid_t child;
    int status;
    REQUIRE(posix_spawn(&child, sonde_path, &actions, NULL, words, environ) == 0 &&
                waitpid(child, &status, 0) == child && WIFEXITED(status),
            "the command did not start, or crashed");
    posix_spawn_file_actions_destroy(&actions);
    return WEXITSTATUS(status);
}

void command_run(const char *arguments) {
    enum { DAMAGED = 3 };
    char text[sizeof latest], *words[MAX_WORDS + 1];
    snprintf(latest, sizeof latest, "%s %s --names %s %s", sonde_path, arguments, names_path,
             capture_path);
    memcpy(text, latest, sizeof text);
    split(text, ' ', words);
    verdict_quote(NULL);
    int status = spawn_and_wait(words);
    bool may_be_damaged = reached[FAILED_RECORDS] || reached[FAILED_PACKETS] || reached[ABORTS];
    REQUIRE(status == 0 || (status == DAMAGED && may_be_damaged), "exit status %d; see %s", status,
            messages_path);

    if (output)
        fclose(output);
    output = open_file(output_path, "r");
    if (strstr(arguments, "--csv") && command_line()) {
        memcpy(header, line, sizeof header);
        split(header, ',', columns);
    }
}

char *command_line(void) {
    bool has_line = fgets(line, sizeof line, output) != NULL;
    line[has_line ? strcspn(line, "\n") : 0] = '\0';
    verdict_quote(line);
    return has_line ? line : NULL;
}

bool command_row(void) {
    if (!command_line())
        return false;
    split(line, ',', cells);
    return true;
}

const char *cell(const char *column) {
    for (unsigned i = 0; columns[i] && cells[i]; i++)
        if (strcmp(columns[i], column) == 0)
            return cells[i];
    fail("there is no column %s", column);
}

uint64_t cell_number(const char *column) {
    char *end;
    const char *text = cell(column);
    uint64_t number = strtoull(text, &end, 10);
    REQUIRE(end != text && *end == '\0', "column %s holds no number", column);
    return number;
}

enum trust cell_trust(const char *column) {
    static const char *const words[TRUSTS] = {"exact", "partial", "unknown"};
    for (enum trust trust = 0; trust < TRUSTS; trust++)
        if (strcmp(cell(column), words[trust]) == 0)
            return trust;
    fail("column %s holds no trust", column);
}

uint64_t take_number(const char **text) {
    const char *at = *text + strcspn(*text, "0123456789");
    REQUIRE(*at, "a number is missing");
    uint64_t number = 0;
    for (; isdigit((unsigned char)*at) || (*at == ',' && isdigit((unsigned char)at[1])); at++)
        if (*at != ',')
            number = number * 10 + (uint64_t)(*at - '0');
    *text = at;
    return number;
}

bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}
