// Ctrl-C, the key q, and sleep. A command that is interrupted still has to tidy up the target.
#define _POSIX_C_SOURCE 200809L
#include "session.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

// One ends the run, the next gives up on the rest of the ring, and this one ends the command.
enum { LAST_INTERRUPTION = 3 };

static volatile sig_atomic_t count;
static struct termios keyboard_before;
static int keyboard = -1;

static void restore_keyboard(void) {
    if (keyboard >= 0)
        tcsetattr(keyboard, TCSANOW, &keyboard_before);
}

static void interrupt(int number) {
    if (++count < LAST_INTERRUPTION)
        return;
    restore_keyboard();
    signal(number, SIG_DFL);
    raise(number);
}

// A script's background job begins with SIGINT ignored, and `kill -INT` should still end its run.
void catch_interruptions(void) {
    struct sigaction action = {.sa_handler = interrupt}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

unsigned interruptions(void) {
    return (unsigned)count;
}

void watch_keys(void) {
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &keyboard_before) != 0)
        return;
    keyboard = STDIN_FILENO;
    atexit(restore_keyboard);
    struct termios unbuffered = keyboard_before;
    unbuffered.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    unbuffered.c_cc[VMIN] = 1;
    tcsetattr(keyboard, TCSANOW, &unbuffered);
}

void doze(double seconds) {
    char key = 0;
    int milliseconds = seconds > 1 ? 1000 : seconds > 0 ? (int)(1000 * seconds) + 1 : 0;
    if (poll(&(struct pollfd){.fd = keyboard, .events = POLLIN}, 1, milliseconds) > 0 &&
        (read(keyboard, &key, 1) <= 0 || key == 'q') && !count)
        count = 1;
}
