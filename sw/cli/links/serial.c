// A serial port that carries firmware's drain. It is opened for reading, and sends nothing.
#define _DEFAULT_SOURCE // cfmakeraw, CRTSCTS, and rates above 38,400
#include "link.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

struct serial {
    int fd;
    bool changed;
    struct termios before;
};

#define RATE(baud)                                                                                 \
    { baud, B##baud }
static const struct {
    uint64_t baud;
    speed_t speed;
} rates[] = {RATE(9600),    RATE(19200),   RATE(38400),   RATE(57600),   RATE(115200),
             RATE(230400),  RATE(460800),  RATE(500000),  RATE(576000),  RATE(921600),
             RATE(1000000), RATE(1152000), RATE(1500000), RATE(2000000), RATE(2500000),
             RATE(3000000), RATE(3500000), RATE(4000000)};

static bool set_rate(struct link *link, struct termios *settings) {
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        if (rates[i].baud == link->baud)
            return cfsetspeed(settings, rates[i].speed) == 0;
    return link_fail(link, "%" PRIu64 " is not one of the standard rates from 9600 to 4000000 baud",
                     link->baud);
}

static bool listen_for(struct link *link, void *to, size_t *bytes, double seconds) {
    const struct serial *serial = link->state;
    size_t room = *bytes;
    *bytes = 0;
    if (poll(&(struct pollfd){.fd = serial->fd, .events = POLLIN}, 1, (int)(1000 * seconds)) <= 0)
        return true;
    ssize_t got = read(serial->fd, to, room);
    if (got > 0)
        *bytes = (size_t)got;
    else if (got == 0 || errno == EIO)
        return link_fail(link, "the port has gone away");
    else if (errno != EAGAIN && errno != EINTR)
        return link_fail(link, "%s", strerror(errno));
    return true;
}

static void close_link(struct link *link) {
    struct serial *serial = link->state;
    if (serial->changed)
        tcsetattr(serial->fd, TCSANOW, &serial->before);
    if (serial->fd >= 0)
        close(serial->fd);
    free(serial);
}

bool serial_open(struct link *link, struct sonde_target *target) {
    static const struct link_calls calls = {.listen = listen_for, .close = close_link};
    (void)target;
    struct serial *serial = link->state = calloc(1, sizeof *serial);
    if (!serial)
        return link_fail(link, "out of memory");
    link->calls = &calls;
    serial->fd = open(link->place, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (serial->fd < 0)
        return link_fail(link, "%s", strerror(errno));
    if (tcgetattr(serial->fd, &serial->before) != 0)
        return link_fail(link, "this is no serial port");
    // Echo and flow control would send bytes, and any translation would spoil some.
    struct termios raw = serial->before;
    cfmakeraw(&raw);
    raw.c_iflag &= ~(tcflag_t)IXOFF;
    raw.c_cflag = (raw.c_cflag | CLOCAL | CREAD) & ~(tcflag_t)CRTSCTS;
    if (link->baud && !set_rate(link, &raw))
        return false;
    serial->changed = tcsetattr(serial->fd, TCSANOW, &raw) == 0;
    return serial->changed || link_fail(link, "%s", strerror(errno));
}
