#include "listener.h"

// The chunks before the first header can be decoded too. They are this many bytes at most, unless
// the names are very long.
enum { LEAD_IN_BYTES = 256 << 10 };
// What is held back beyond this many bytes has passed a checksum.
enum { LONGEST_HEAD_BYTES = 256 };

void listener_open(struct listener *listener, struct session *session) {
    session_connect(session, false);
    *listener = (struct listener){.session = session, .last_heard = link_now()};
}

bool listener_take(struct listener *listener, struct bytes *whole, double seconds) {
    struct link *link = &listener->session->link;
    struct bytes *rest = &listener->rest;
    uint8_t block[16384];
    size_t bytes = sizeof block;
    if (!link->calls->listen(link, block, &bytes, seconds < 0 ? 0 : seconds < 0.1 ? seconds : 0.1))
        session_fail(listener->session, "%s", link->failure);
    bytes_append(rest, block, bytes);
    listener->received += bytes;

    uint64_t pieces = listener->framing.pieces;
    listener->framed += framing_advance(&listener->framing, rest->data + listener->framed,
                                        rest->size - listener->framed);
    size_t done = listener->framed;
    if (listener->framing.has_header)
        bytes_append(whole, rest->data, done);
    else
        done = done > 2 * (size_t)LEAD_IN_BYTES ? done - LEAD_IN_BYTES : 0;
    bytes_remove(rest, 0, done);
    listener->framed -= done;

    // On a slow line, one chunk may take longer than the timeout.
    bool chunk_grows = listener->framing.has_header && bytes && rest->size > LONGEST_HEAD_BYTES;
    if (listener->framing.pieces != pieces || chunk_grows) {
        listener->last_heard = link_now();
        listener->received_before_silence = listener->received;
    }
    return link_now() - listener->last_heard < link->timeout;
}

void listener_give_up(const struct listener *listener) {
    double timeout = listener->session->link.timeout;
    uint64_t bytes = listener->received - listener->received_before_silence;
    if (bytes)
        session_fail(listener->session,
                     "%s bytes came, but no part of a capture among them; is the --baud right, and "
                     "does the firmware drain to this port?",
                     grouped(bytes).text);
    if (link_now() - listener->last_heard < timeout)
        session_fail(listener->session, "nothing came; does the firmware drain to this port?");
    session_fail(listener->session, "nothing has come for %g s; --timeout allows more", timeout);
}
