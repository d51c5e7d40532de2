// Follows a drain that firmware sends, and tells where its chunks end.
#ifndef SONDE_LISTENER_H
#define SONDE_LISTENER_H

#include "session.h"

// Zero it to begin.
struct framing {
    bool has_header;
    uint32_t run_id;
    uint64_t pieces; // headers, and chunks after the first header
};
// How many of the bytes end with a whole header or chunk, or with what is neither. The next call
// begins with the rest.
size_t framing_advance(struct framing *framing, const uint8_t *bytes, size_t size);

struct listener {
    struct session *session;
    struct framing framing;
    struct bytes rest; // not passed on yet
    size_t framed;     // of those
    uint64_t received, received_before_silence;
    double last_heard;
};

void listener_open(struct listener *listener, struct session *session);
// Waits for at most that long, and appends what has become whole. Until there is a header, that is
// nothing. False once no header or chunk has come for the link's timeout.
bool listener_take(struct listener *listener, struct bytes *whole, double seconds);
_Noreturn void listener_give_up(const struct listener *listener);

#endif
