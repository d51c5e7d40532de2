// Results that appear whole or not at all, and replace nothing unasked.
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PATH = 4096 };

// Static, so that a signal handler can reach it.
static struct {
    char path[MAX_PATH], temporary[MAX_PATH + 32];
    const char *const *members; // NULL for a file
    bool force;
    volatile sig_atomic_t pending;
} result;

static _Noreturn void give_up(void) {
    fail(EXIT_ERROR, "%s: %s", result.path, strerror(errno));
}

static _Noreturn void refuse_to_replace(void) {
    fail(EXIT_ERROR, "%s exists; use --force to replace it", result.path);
}

static void remove_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY);
    for (const char *const *member = result.members; folder >= 0 && *member; member++)
        unlinkat(folder, *member, 0);
    close(folder);
    rmdir(path);
}

void result_discard(void) {
    if (result.pending && result.members)
        remove_folder(result.temporary);
    else if (result.pending)
        unlink(result.temporary);
    result.pending = false;
}

static void discard_and_die(int number) {
    result_discard();
    raise(number);
}

static mode_t allowed(mode_t mode) {
    mode_t mask = umask(0);
    umask(mask);
    return mode & ~mask;
}

static void temporary_name(char name[static MAX_PATH + 32]) {
    const char *slash = strrchr(result.path, '/');
    snprintf(name, MAX_PATH + 32, "%.*s.sonde-XXXXXX", slash ? (int)(slash + 1 - result.path) : 0,
             result.path);
}

static void prepare(const struct job *job, const char *path) {
    size_t length = strlen(path);
    if (length == 0 || length >= MAX_PATH)
        fail(EXIT_USAGE, "the name of the result is %s", length ? "too long" : "empty");
    memcpy(result.path, path, length + 1);
    while (result.members && length > 1 && result.path[length - 1] == '/')
        result.path[--length] = '\0';
    temporary_name(result.temporary);
    result.force = job->option[OPTION_FORCE];

    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    struct sigaction action = {.sa_handler = discard_and_die, .sa_flags = SA_RESETHAND}, old;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
    atexit(result_discard);
}

static bool same_file(const char *path, const struct stat *other) {
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

struct output *result_file(const struct job *job, const char *path) {
    if (strcmp(path, "-") == 0)
        return output_stdout();
    prepare(job, path);
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode)) {
            int fd = open(path, O_WRONLY); // a device or a pipe is written, not replaced
            if (fd < 0)
                give_up();
            return output_open(fd, path);
        }
        if (same_file(job->input, &status) || same_file(job->option[OPTION_NAMES], &status))
            fail(EXIT_ERROR, "%s is an input of this command, and is not replaced", path);
        if (!result.force)
            refuse_to_replace();
    }
    int fd = mkstemp(result.temporary);
    if (fd < 0)
        give_up();
    result.pending = true;
    fchmod(fd, allowed(0666));
    return output_open(fd, path);
}

static bool is_member(const char *name) {
    const char *const *member = result.members;
    while (*member && strcmp(*member, name) != 0)
        member++;
    return *member;
}

// --force replaces an earlier export, and never a folder with anything else in it.
static void check_folder_may_go(void) {
    DIR *folder = opendir(result.path);
    if (!folder && errno != ENOENT)
        give_up();
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        if (!is_member(entry->d_name))
            fail(EXIT_ERROR, "%s holds \"%s\", which is no part of an export; name a new folder",
                 result.path, entry->d_name);
        if (!result.force)
            refuse_to_replace();
    }
    if (folder)
        closedir(folder);
}

void result_folder(const struct job *job, const char *path, const char *const *members) {
    if (strcmp(path, "-") == 0)
        fail(EXIT_USAGE, "a folder cannot go to standard output");
    result.members = members;
    prepare(job, path);
    check_folder_may_go();
    if (!mkdtemp(result.temporary))
        give_up();
    result.pending = true;
    chmod(result.temporary, allowed(0777));
}

struct output *result_member(const char *name) {
    char path[2 * MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", result.temporary, name);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (fd < 0)
        give_up();
    return output_open(fd, result.path);
}

static void commit_folder(void) {
    if (rename(result.temporary, result.path) == 0)
        return;
    if (errno != ENOTEMPTY && errno != EEXIST)
        give_up();
    check_folder_may_go();
    char old[MAX_PATH + 32];
    temporary_name(old);
    if (!mkdtemp(old))
        give_up();
    bool moved = rename(result.path, old) == 0;
    if (!moved || rename(result.temporary, result.path) != 0) {
        int cause = errno;
        (void)(moved ? rename(old, result.path) : rmdir(old));
        errno = cause;
        give_up();
    }
    remove_folder(old);
}

// Unlike rename, link fails if the name was taken meanwhile. Some file systems lack it.
static void commit_file(void) {
    if (!result.force && link(result.temporary, result.path) == 0)
        unlink(result.temporary);
    else if (!result.force && (errno == EEXIST || access(result.path, F_OK) == 0))
        refuse_to_replace();
    else if (rename(result.temporary, result.path) != 0)
        give_up();
}

void result_commit(void) {
    if (!result.pending)
        return;
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (result.members)
        commit_folder();
    else
        commit_file();
    result.pending = false;
    sigprocmask(SIG_SETMASK, &before, NULL);
}
