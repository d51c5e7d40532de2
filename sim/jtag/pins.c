// The simulated SoC's pins: OpenOCD's remote_bitbang protocol on a Unix socket, and a UART.
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// Looking at the socket takes as long as simulating a few cycles.
enum { CYCLES_BETWEEN_LOOKS = 64, BUFFER_BYTES = 4096 };

static int listener = -1, client = -1;
static char requests[BUFFER_BYTES], answers[BUFFER_BYTES];
static size_t next_request, request_count, answer_count;

static _Noreturn void give_up(const char *what) {
    perror(what);
    exit(EXIT_FAILURE);
}

void pins_listen(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, 1) != 0)
        give_up(path);
}

static void look_at_socket(void) {
    if (client < 0 && (client = accept(listener, NULL, NULL)) < 0)
        return;
    ssize_t got = recv(client, requests, sizeof requests, MSG_DONTWAIT);
    next_request = 0;
    request_count = got > 0 ? (size_t)got : 0;
    if (got == 0 || (got < 0 && errno != EAGAIN)) {
        close(client);
        client = -1;
    }
}

// Called in each cycle. Returns TCK, TMS and TDI as bits 2 to 0, which is how a request has them.
int pins_jtag(unsigned char tdo) {
    static int pins = 2;
    static unsigned idle_cycles;
    if (next_request == request_count) {
        if (answer_count)
            send(client, answers, answer_count, MSG_NOSIGNAL);
        answer_count = 0;
        if (idle_cycles++ % CYCLES_BETWEEN_LOOKS == 0)
            look_at_socket();
    }
    // Lights, resets and the farewell need no answer.
    for (bool has_set_pins = false; !has_set_pins && next_request < request_count;) {
        char request = requests[next_request++];
        idle_cycles = 0;
        has_set_pins = request >= '0' && request <= '7';
        if (has_set_pins)
            pins = request - '0';
        else if (request == 'R')
            answers[answer_count++] = tdo ? '1' : '0';
    }
    return pins;
}

void pins_uart(int file, char data) {
    if (write(file, &data, 1) != 1)
        give_up("the UART");
}
