#define _POSIX_C_SOURCE 200809L
#include "connection.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SMALLEST_BATCH = 16, LAST_PORT = 65535 };

// Returns 0 or an errno value. A signal does not end the wait, so that an answer is never cut.
static int await(const struct connection *connection, short events) {
    for (double left; (left = connection->deadline - link_now()) > 0;) {
        struct pollfd wanted = {.fd = connection->fd, .events = events};
        int ready = poll(&wanted, 1, left < 1 ? (int)(1000 * left) + 1 : 1000);
        if (ready > 0)
            return 0;
        if (ready < 0 && errno != EINTR)
            return errno;
    }
    return ETIMEDOUT;
}

static bool explain(struct connection *connection, int error) {
    struct link *link = connection->link;
    if (error == ETIMEDOUT)
        return link_fail(link, "no answer from %s within %g s; --timeout allows more",
                         connection->server, link->timeout);
    if (error == ECONNREFUSED)
        return link_fail(link, "%s; is %s running?", strerror(error), connection->server);
    if (error == ECONNRESET || error == EPIPE)
        return link_fail(link, "%s has closed the connection", connection->server);
    return link_fail(link, "%s", strerror(error));
}

static int connect_to(struct connection *connection, const struct addrinfo *address) {
    connection->fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connection->fd < 0)
        return errno;
    int error = connect(connection->fd, address->ai_addr, address->ai_addrlen) == 0 ? 0 : errno;
    if (error == EINPROGRESS && (error = await(connection, POLLOUT)) == 0)
        getsockopt(connection->fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    if (error)
        connection_close(connection);
    else
        setsockopt(connection->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return error;
}

bool connection_open(struct connection *connection) {
    struct link *link = connection->link;
    const char *colon = strrchr(link->place, ':'), *port = colon ? colon + 1 : link->place;
    char host[256] = "127.0.0.1";
    if (colon) {
        int bracket = link->place[0] == '[' && colon[-1] == ']';
        snprintf(host, sizeof host, "%.*s", (int)(colon - link->place) - 2 * bracket,
                 link->place + bracket);
    }
    connection->fd = -1;
    connection->batch = SMALLEST_BATCH;
    unsigned long number = strtoul(port, NULL, 10);
    if (!*host || port[strspn(port, "0123456789")] || number == 0 || number > LAST_PORT)
        return link_fail(link, "give the PORT of %s, or HOST:PORT", connection->server);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *addresses;
    int error = getaddrinfo(host, port, &hints, &addresses);
    if (error)
        return link_fail(link, "%s", gai_strerror(error));
    connection_begin(connection);
    for (const struct addrinfo *a = addresses; a && connection->fd < 0; a = a->ai_next)
        error = connect_to(connection, a);
    freeaddrinfo(addresses);
    return !error || explain(connection, error);
}

void connection_close(struct connection *connection) {
    if (connection->fd >= 0)
        close(connection->fd);
    connection->fd = -1;
}

void connection_begin(struct connection *connection) {
    connection->deadline = link_now() + connection->link->timeout;
}

bool connection_send(struct connection *connection, const void *bytes, size_t count) {
    for (const char *at = bytes, *end = at + count; at < end;) {
        ssize_t sent = send(connection->fd, at, (size_t)(end - at), MSG_NOSIGNAL);
        int error = sent >= 0 ? 0 : errno == EAGAIN ? await(connection, POLLOUT) : errno;
        if (error)
            return explain(connection, error);
        at += sent > 0 ? sent : 0;
    }
    return true;
}

size_t connection_receive(struct connection *connection, void *to, size_t room) {
    int error;
    while ((error = await(connection, POLLIN)) == 0) {
        ssize_t got = recv(connection->fd, to, room, 0);
        if (got > 0)
            return (size_t)got;
        if (got == 0 || errno != EAGAIN)
            return explain(connection, got == 0 ? ECONNRESET : errno);
    }
    return explain(connection, error);
}

bool connection_is_silent(struct connection *connection) {
    char surplus[16];
    ssize_t got = recv(connection->fd, surplus, sizeof surplus, 0);
    return got <= 0 || connection_refuse(connection, "more came than the answer to a read", surplus,
                                         (size_t)got);
}

// Parts of equal size, since a small last one would cost as much as any other.
size_t connection_part(const struct connection *connection, size_t words) {
    size_t parts = (words + connection->batch - 1) / connection->batch;
    return (words + parts - 1) / parts;
}

void connection_pace(struct connection *connection, size_t words) {
    double share_used = 1 - (connection->deadline - link_now()) / connection->link->timeout;
    size_t larger = 4 * connection->batch, smaller = connection->batch / 2;
    if (share_used < 1.0 / 16 && 2 * words > connection->batch)
        connection->batch = larger < connection->largest_batch ? larger : connection->largest_batch;
    else if (share_used > 1.0 / 3)
        connection->batch = smaller > SMALLEST_BATCH ? smaller : SMALLEST_BATCH;
}

bool connection_refuse(struct connection *connection, const char *what, const void *said,
                       size_t count) {
    char text[100] = "";
    const char *bytes = said;
    while (count && (bytes[count - 1] == '\n' || bytes[count - 1] == ' '))
        count--;
    for (size_t i = 0; i < count && i + 1 < sizeof text; i++)
        text[i] = (char)(bytes[i] == '\n'                     ? ' '
                         : bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i]
                                                              : '?');
    return link_fail(connection->link, "%s: \"%s\"", what, text);
}
