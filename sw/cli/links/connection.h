// A TCP connection to a link's server, on which nothing waits for longer than the link's timeout.
#ifndef SONDE_CONNECTION_H
#define SONDE_CONNECTION_H

#include "link.h"

struct connection {
    struct link *link;
    const char *server; // as messages call it
    int fd;
    double deadline;
    size_t batch, largest_batch; // words in one request
};

// The link's place is PORT on this machine, HOST:PORT or [IPV6]:PORT.
bool connection_open(struct connection *connection);
void connection_close(struct connection *connection);

// Begins the time within which the server has to take a request, or to give a whole answer.
void connection_begin(struct connection *connection);
bool connection_send(struct connection *connection, const void *bytes, size_t count);
// Returns how many bytes came, at least one, or 0 on a failure.
size_t connection_receive(struct connection *connection, void *to, size_t room);
// Fails if more has come after an answer, which the next request would take for its own.
bool connection_is_silent(struct connection *connection);

// A server answers only once it has all words, so on a slow link a large request would look like a
// stall. The first of these tells how many of `words` to ask for. Call the second after the answer.
size_t connection_part(const struct connection *connection, size_t words);
void connection_pace(struct connection *connection, size_t words);

// Fails with what the server said, in printable characters.
bool connection_refuse(struct connection *connection, const char *what, const void *said,
                       size_t count);

#endif
