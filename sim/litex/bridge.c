// The far end of the simulated SoC's UART bridge: a pseudo-terminal, for `litex_server --uart`.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4096, CYCLES_BETWEEN_POLLS = 256 };

static int terminal;
static unsigned char received[BUFFER_BYTES], to_send[BUFFER_BYTES];
static ssize_t received_bytes, taken_bytes;
static size_t bytes_to_send;

void bridge_open(const char *path) {
    terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
        err(EXIT_FAILURE, "pseudo-terminal");
    }
    // Held open, so that servers may come and go.
    int far_end = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    struct termios raw;
    if (far_end < 0 || tcgetattr(far_end, &raw) != 0) {
        err(EXIT_FAILURE, "%s", ptsname(terminal));
    }
    cfmakeraw(&raw);
    if (tcsetattr(far_end, TCSANOW, &raw) != 0 || symlink(ptsname(terminal), path) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
}

// As on a real line, what nobody reads is lost.
static void flush(void) {
    if (bytes_to_send != 0 && write(terminal, to_send, bytes_to_send) < 0 && errno != EAGAIN) {
        err(EXIT_FAILURE, "pseudo-terminal");
    }
    bytes_to_send = 0;
}

void bridge_send(unsigned char data) {
    to_send[bytes_to_send++] = data;
    if (bytes_to_send == sizeof to_send) {
        flush();
    }
}

// The next byte, or -1. The simulation asks in every cycle in which it has none.
int bridge_receive(void) {
    static unsigned idle_cycles;
    if (taken_bytes >= received_bytes && ++idle_cycles % CYCLES_BETWEEN_POLLS == 0) {
        flush();
        received_bytes = read(terminal, received, sizeof received);
        taken_bytes = 0;
    }
    return taken_bytes < received_bytes ? received[taken_bytes++] : -1;
}
