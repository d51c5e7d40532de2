// OpenOCD's Tcl server: each command, and each answer, is text that ends with the byte 0x1A.
#include "connection.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { END_MARK = 0x1A, LARGEST_BATCH = 1024, WORD_CHARACTERS = sizeof " 0x12345678" - 1 };

// The server does not tell an error's message from a result. An error keeps `concat` from running.
#define DONE "done"
#define CHECKED "concat " DONE " ["

struct openocd {
    struct connection connection;
    char text[LARGEST_BATCH * WORD_CHARACTERS + 256]; // the command, and then its answer
    size_t length;
};

static bool refuse_answer(struct openocd *openocd, const char *access, uint64_t address) {
    char what[80];
    snprintf(what, sizeof what, "%s at 0x%" PRIx64 " failed, with the answer", access, address);
    return connection_refuse(&openocd->connection, what, openocd->text, openocd->length);
}

// Sends the command in `text`. Returns what its answer holds after DONE, or NULL.
static const char *exchange(struct openocd *openocd, const char *access, uint64_t address) {
    struct connection *connection = &openocd->connection;
    char *text = openocd->text;
    text[openocd->length] = END_MARK;
    connection_begin(connection);
    if (!connection_send(connection, text, openocd->length + 1))
        return NULL;
    const char *end = NULL;
    for (openocd->length = 0; !end && openocd->length < sizeof openocd->text;) {
        char *rest = text + openocd->length;
        size_t got = connection_receive(connection, rest, sizeof openocd->text - openocd->length);
        if (!got)
            return NULL;
        end = memchr(rest, END_MARK, got);
        openocd->length += got;
    }
    bool is_one_answer = end == text + openocd->length - 1;
    if (is_one_answer)
        text[--openocd->length] = '\0';
    if (is_one_answer && strlen(text) == openocd->length && strncmp(text, DONE, strlen(DONE)) == 0)
        return text + strlen(DONE);
    refuse_answer(openocd, access, address);
    return NULL;
}

static bool scan_words(const char *text, uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strncmp(text, " 0x", 3) != 0)
            return false;
        size_t digits = strspn(text + 3, "0123456789abcdef");
        if (digits < 1 || digits > 8)
            return false;
        words[i] = (uint32_t)strtoul(text, NULL, 16);
        text += 3 + digits;
    }
    return !text[strspn(text, " ")];
}

// `phys` keeps an MMU out of the way.
static bool read_batch(struct openocd *openocd, uint64_t address, uint32_t *words, size_t count) {
    openocd->length =
        (size_t)snprintf(openocd->text, sizeof openocd->text,
                         CHECKED "read_memory 0x%" PRIx64 " 32 %zu phys]", address, count);
    const char *answer = exchange(openocd, "a read", address);
    return answer &&
           (scan_words(answer, words, count) || refuse_answer(openocd, "a read", address));
}

static bool write_batch(struct openocd *openocd, uint64_t address, const uint32_t *words,
                        size_t count) {
    char *at = openocd->text, *end = at + sizeof openocd->text;
    at += snprintf(at, (size_t)(end - at), CHECKED "write_memory 0x%" PRIx64 " 32 {", address);
    for (size_t i = 0; i < count; i++)
        at += snprintf(at, (size_t)(end - at), " 0x%" PRIx32, words[i]);
    at += snprintf(at, (size_t)(end - at), "} phys]");
    openocd->length = (size_t)(at - openocd->text);
    const char *answer = exchange(openocd, "a write", address);
    return answer && (scan_words(answer, NULL, 0) || refuse_answer(openocd, "a write", address));
}

// One of `to` and `from` is NULL.
static bool transfer(struct openocd *openocd, uint64_t address, uint32_t *to, const uint32_t *from,
                     size_t count) {
    for (size_t done = 0, part; done < count; done += part) {
        part = connection_part(&openocd->connection, count - done);
        if (to ? !read_batch(openocd, address + 4 * done, to + done, part)
               : !write_batch(openocd, address + 4 * done, from + done, part))
            return false;
        connection_pace(&openocd->connection, part);
    }
    return true;
}

static bool read_words(struct link *link, enum link_space space, uint64_t address, uint32_t *words,
                       size_t count) {
    (void)space;
    return transfer(link->state, address, words, NULL, count);
}

static bool write_words(struct link *link, enum link_space space, uint64_t address,
                        const uint32_t *words, size_t count) {
    (void)space;
    return transfer(link->state, address, NULL, words, count);
}

static void close_link(struct link *link) {
    struct openocd *openocd = link->state;
    connection_close(&openocd->connection);
    free(openocd);
}

bool openocd_open(struct link *link, struct sonde_target *target) {
    static const struct link_calls calls = {
        .read = read_words, .write = write_words, .close = close_link};
    (void)target;
    struct openocd *openocd = link->state = malloc(sizeof *openocd);
    if (!openocd)
        return link_fail(link, "out of memory");
    link->calls = &calls;
    openocd->connection =
        (struct connection){.link = link, .server = "OpenOCD", .largest_batch = LARGEST_BATCH};
    return connection_open(&openocd->connection);
}
