// libFuzzer's entry point for what the live commands parse. The first byte chooses the parser:
// a target file, a drain, or the answers of one of the two servers.
#define _POSIX_C_SOURCE 200809L
#include "connection.h"
#include "listener.h"

#include <stdlib.h>
#include <string.h>

#define HOLDS(condition) ((condition) ? (void)0 : abort())

// In place of connection.c: the server says the input, in pieces whose sizes the input gives.
static const uint8_t *unsaid, *end;

bool connection_open(struct connection *connection) {
    connection->batch = 16;
    return true;
}

void connection_close(struct connection *connection) {
    (void)connection;
}

void connection_begin(struct connection *connection) {
    (void)connection;
}

bool connection_send(struct connection *connection, const void *bytes, size_t count) {
    HOLDS(!connection->link->failed && bytes && count);
    return true;
}

size_t connection_receive(struct connection *connection, void *to, size_t room) {
    HOLDS(room);
    if (end - unsaid < 2)
        return link_fail(connection->link, "closed");
    size_t count = *unsaid++ + (size_t)1;
    count = min_of(min_of(count, room), (size_t)(end - unsaid));
    memcpy(to, unsaid, count);
    unsaid += count;
    return count;
}

size_t connection_part(const struct connection *connection, size_t words) {
    return min_of(words, connection->batch);
}

void connection_pace(struct connection *connection, size_t words) {
    (void)words;
    connection->batch = connection->largest_batch;
}

bool connection_refuse(struct connection *connection, const char *what, const void *said,
                       size_t count) {
    return link_fail(connection->link, "%s: %.*s", what, (int)count, (const char *)said);
}

static void converse(link_open *open) {
    static struct sonde_target target = {.csr_base = {true, 0x1000}};
    static uint32_t words[1100];
    struct link link = {0};
    bool works = open(&link, &target) &&
                 link.calls->read(&link, LINK_REGISTERS, 0x1000, words, 1) &&
                 link.calls->write(&link, LINK_MEMORY, 0x2000, words, 1100) &&
                 link.calls->read(&link, LINK_MEMORY, 0x2000, words, 1100);
    HOLDS(works != link.failed);
    link.calls->close(&link);
}

static void read_target(const uint8_t *text, size_t size) {
    struct sonde_decode_error error = {""};
    struct sonde_target *t = sonde_target_parse("folder/file", text, size, &error);
    HOLDS(t || strncmp(error.message, "folder/file:", strlen("folder/file:")) == 0);
    HOLDS(!t || !t->region.given ||
          (t->region_on_link.given && t->region_bytes.value && t->region.value % 4096 == 0 &&
           t->region_on_link.value + t->region_bytes.value > t->region_on_link.value));
    HOLDS(!t || !t->region.given || !t->registers.given ||
          t->registers.value - t->region_on_link.value >= t->region_bytes.value);
    sonde_target_free(t);
}

// Where the reads happen to end makes no difference.
static void frame(const uint8_t *bytes, size_t size) {
    struct framing at_once = {0}, in_pieces = {0};
    size_t whole = framing_advance(&at_once, bytes, size), done = 0;
    for (size_t came = 0; came < size;) {
        came = min_of(size, came + 1 + bytes[came] % 64);
        done += framing_advance(&in_pieces, bytes + done, came - done);
    }
    HOLDS(whole <= size && done == whole && in_pieces.pieces == at_once.pieces);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    unsaid = data + 1;
    end = data + size;
    if (*data == 't')
        read_target(unsaid, size - 1);
    else if (*data == 'd')
        frame(unsaid, size - 1);
    else
        converse(*data == 'o' ? openocd_open : litex_open);
    return 0;
}
